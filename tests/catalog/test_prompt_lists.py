import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.catalog.prompt_lists import read_prompts
from mediastudio.errors import StudioError

PROMPTS = ["Hills, at dusk", "Café; rain"]


def read(folder, name, text):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_prompts(folder / name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeffHills, at dusk\r\n\r\n  Café; rain  "),
        ("a.csv", '"Hills, at dusk"\nCafé; rain\n'),
        ("a.csv", "prompt\nHills, at dusk\nCafé; rain\n"),
        ("a.CSV", '\ufeffid,Prompt ,notes\r\n1,"Hills, at dusk",x\r\n,,\r\n2,Café; rain\r\n'),
        ("a.csv", 'sep=;\nMy shot list\n\nid;PROMPT\r1;Hills, at dusk\r2;"Café; rain"'),
        ("a.tsv", "text\tseed\nHills, at dusk\t1\nCafé; rain\t2\n"),
    ],
)
def test_lists_as_people_save_them(tmp_path, name, text):
    assert read(tmp_path, name, text) == PROMPTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,Hills\n2,Sea\n", "several columns"),
        ("id,prompt\n1,Hills, at dusk\n", "line 2 has more columns"),
        ("prompt\n\n", "no prompts"),
        ("Café".encode("latin-1"), "not UTF-8"),
    ],
)
def test_an_unclear_list_names_its_cause(tmp_path, text, message):
    with pytest.raises(StudioError, match=message):
        read(tmp_path, "a.csv", text)


@given(
    st.lists(st.text('ab ,;\t"\né', min_size=1).map(str.strip).filter(bool), min_size=1),
    st.sampled_from(",;\t"),
)
def test_whatever_a_spreadsheet_writes_is_read_back(tmp_path, prompts, separator):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows([("id", "prompt"), *enumerate(prompts)])
    assert read(tmp_path, "a.csv", file.getvalue()) == prompts
