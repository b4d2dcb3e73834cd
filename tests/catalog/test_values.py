import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.backends.models import Model, Price
from mediastudio.catalog.carry import carry
from mediastudio.catalog.estimate import estimate
from mediastudio.catalog.form import Form
from mediastudio.catalog.money import credits_text, dollars_text
from mediastudio.catalog.parsing import parse_number, parse_text
from mediastudio.catalog.search import ModelIndex
from mediastudio.catalog.validation import Unparsed

TEXT, INTEGER, NUMBER = ({"type": name} for name in ("string", "integer", "number"))
TEXTS = {"type": "array", "items": TEXT}
SIZE = {
    "anyOf": [
        {"enum": ["square_hd"]},
        {"properties": {"width": INTEGER, "height": INTEGER | {"default": 500}}},
    ]
}

pytestmark = pytest.mark.fast


def form(**properties):
    return Form({"properties": properties})


@pytest.mark.parametrize(
    ("schema", "text", "value"),
    [
        (TEXT, "007", "007"),
        (TEXT | {"nullable": True}, "null", "null"),
        (INTEGER | {"nullable": True}, "null", None),
        (INTEGER, " 1,024 ", 1024),
        (INTEGER, "４２", 42),
        (INTEGER, "1e3", 1000),
        (NUMBER, "0,125", 0.125),
        (NUMBER, "−2", -2),
        ({"type": "boolean"}, "Yes", True),
        ({"enum": ["5", "10"]}, "5", "5"),
        ({"enum": [5, 10]}, "5.0", 5),
        ({"enum": ["zoom_in"]}, "Zoom in", "zoom_in"),
        (TEXTS, "a, b", ["a, b"]),
        (TEXTS, '["a", "b"]', ["a", "b"]),
        (SIZE, "SQUARE_HD", "square_hd"),
        (SIZE, '{"width": 3}', {"width": 3}),
        ({"anyOf": [TEXT, TEXTS]}, "a", "a"),
        ({"anyOf": [TEXT, TEXTS]}, '["a"]', ["a"]),
        ({"anyOf": [TEXT, NUMBER]}, "0.5", 0.5),
    ],
)
def test_text_is_typed_by_the_schema(schema, text, value):
    assert json.dumps(parse_text(form(a=schema).fields[0], text)) == json.dumps(value)


@pytest.mark.parametrize(
    ("schema", "text", "reason"),
    [
        (NUMBER, "1,500", "1500 or 1.500"),
        (NUMBER, "nan", "a number"),
        (INTEGER, "2.5", "whole number"),
        (INTEGER, "9" * 5000, "4000 digits"),
        (SIZE, "{width: 3}", "Not valid JSON"),
        ({}, "[" * 100_000, "nested too deeply"),
        ({}, "[NaN]", "finite"),
    ],
    ids=lambda part: str(part)[:20],
)
def test_unreadable_text_names_its_cause(schema, text, reason):
    assert reason in parse_text(form(a=schema).fields[0], text).reason


@given(st.integers(-(10**300), 10**300) | st.floats(allow_nan=False, allow_infinity=False))
def test_any_number_survives_being_typed(number):
    assert parse_number(json.dumps(number), whole=isinstance(number, int)) == number


@given(
    st.text("0123456789.,eE+- _'[]{}\"ñ٣", max_size=12), st.sampled_from([INTEGER, NUMBER, SIZE, TEXTS, {}])
)
def test_any_text_is_a_value_or_keeps_its_words(text, schema):
    value = parse_text(form(a=schema).fields[0], text)
    assert (value == text and value.reason) if isinstance(value, Unparsed) else json.dumps(value)


def test_carrying_adapts_what_it_can_and_names_the_rest():
    old = form(prompt=TEXT, duration=INTEGER, image_url=TEXT, steps=INTEGER, negative_prompt=TEXT)
    new = form(text=TEXT, duration={"enum": ["5", "10"]}, image_urls=TEXTS, steps=INTEGER | {"maximum": 4})
    values = {"prompt": "Hills", "duration": 5, "image_url": "a", "steps": 30, "negative_prompt": "fog"}
    carried = carry(values, old, new)
    assert carried.values == {"text": "Hills", "duration": "5", "image_urls": ["a"]}
    assert carried.summary() == (
        "Kept prompt, duration and image. Left out negative prompt, which this model does not take. "
        "Dropped steps: this model takes other values."
    )


@pytest.mark.parametrize(
    ("unit", "values", "credits"),
    [
        ("image", {}, "20"),
        ("images", {"num_images": 4}, "40"),
        ("call", {"num_images": 4}, "10"),
        ("megapixel", {"image_size": "square_hd", "num_images": 1}, "20"),
        ("megapixel", {"image_size": {"width": 1000}}, "20"),
        ("megapixel", {}, None),
        ("second", {"duration": "8s", "num_images": 1}, "80"),
        ("second", {"duration": "auto"}, None),
        ("minute", {"num_frames": 720, "fps": 24, "num_images": 1}, "10"),
        ("1,000 bytes", {"text": "字" * 100, "num_images": 1}, "3"),
        ("1k characters", {"text": "字" * 100, "num_images": 1}, "1"),
        ("compute second", {"duration": 5}, None),
    ],
)
def test_estimates(unit, values, credits):
    made = form(text=TEXT, image_size=SIZE, num_images=INTEGER | {"default": 2})
    assert estimate(Price(Decimal(10), unit), made, values) == (credits and Decimal(credits))


def test_money_in_words():
    amounts = [Decimal(amount) for amount in ("1", "16", "0.045", "1250.5", "1000")]
    assert [credits_text(a) for a in amounts] == [
        "1 credit",
        "16 credits",
        "0.045 credits",
        "1,250.5 credits",
        "1,000 credits",
    ]
    assert [dollars_text(a) for a in amounts] == ["$0.001", "$0.016", "$0.000045", "$1.26", "$1.00"]


def test_search_ranks_names_first_and_forgives_spelling():
    names = {
        "a/redux": "Flux Schnell Redux",
        "a/fast": "FLUX.1 [schnell]",
        "b/flux-schnell": "Other",
        "c/n": "Náno Banana",
    }
    index = ModelIndex(Model(key, name, "image", "text-to-image") for key, name in names.items())

    def ids(query, **more):
        return [model.id for model in index.search(query, **more)]

    assert ids("schnell FLUX")[2:] == ["b/flux-schnell"]
    assert ids("nanobanana") == ids("c/n")[:1] == ["c/n"]
    assert ids("(*") == ids("flux", kind="video") == []
    assert ids("fruit", suggested=["c/n"]) == ["c/n"]
