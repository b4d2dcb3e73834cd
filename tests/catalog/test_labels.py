import re

import pytest

from mediastudio.catalog.form import Form
from mediastudio.catalog.labels import field_label, in_order_of_size
from tests.support.shared import needs_schemas, schema_rows


def fields_under(field):
    for child in field.children:
        yield child
        yield from fields_under(child)


@pytest.mark.parametrize(
    ("name", "title", "is_file", "label"),
    [
        ("image_url", "Image URL", True, "Image"),
        ("image_urls", "", True, "Images"),
        ("url", "Url", True, "File"),
        ("urls", "", True, "Files"),
        ("voice_id", "Voice Id", False, "Voice"),
        ("webhook_url", "", False, "Webhook URL"),
    ],
)
def test_a_label_names_the_thing_and_not_its_address(name, title, is_file, label):
    assert field_label(name, title, is_file) == label


@needs_schemas
def test_no_real_field_that_takes_a_file_is_called_a_url():
    fields = (field for row in schema_rows() for field in fields_under(Form(row["input_schema"]).root))
    labels = {field.label for field in fields if field.file_media is not None}
    assert len(labels) > 50
    assert [label for label in labels if re.search(r"\bur[li]s?\b", label, re.IGNORECASE)] == []


@pytest.mark.parametrize(
    ("given", "ordered"),
    [
        (["1080p", "720p", "480p", "2160p"], ["480p", "720p", "1080p", "2160p"]),
        (["4K", "1080P", "auto", "0.5k"], ["auto", "0.5k", "1080P", "4K"]),
        (["wide", "720p", "tall", "480p"], ["wide", "720p", "tall", "480p"]),
        ([10, 5], [10, 5]),
        ([{"width": 1}, "720p", "480p"], [{"width": 1}, "720p", "480p"]),
    ],
)
def test_resolutions_are_listed_from_the_smallest_up(given, ordered):
    assert in_order_of_size(given) == ordered
