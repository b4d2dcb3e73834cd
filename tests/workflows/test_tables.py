"""Reading rows from text, as people save and paste it."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.errors import StudioError
from mediastudio.workflows.row_files import read_rows
from mediastudio.workflows.tables import cells_in_text, table_of_objects
from mediastudio.workflows.text_tables import table_in_csv, table_in_pasted
from mediastudio.workflows.workflow import MOST_COLUMNS, MOST_ROWS
from tests.support import samples

pytestmark = pytest.mark.fast

CLEAN = [("name", "tagline"), ("Mug", "Warm, always"), ("Lamp", "Bright")]


def lines_of(table):
    return [table.columns, *(row.cells for row in table.rows)]


def read(tmp_path, content, name="rows.csv"):
    content = content.encode() if isinstance(content, str) else content
    return lines_of(read_rows(samples.saved(tmp_path / name, content)))


@pytest.mark.parametrize(
    "text",
    [
        'name,tagline\nMug,"Warm, always"\nLamp,Bright',
        "\ufeffname;tagline\r\nMug;Warm, always\r\n\r\n;\r\nLamp;Bright\r\n",
        "name\ttagline\rMug\tWarm, always\rLamp\tBright\r",
        "name|tagline\nMug|Warm, always\nLamp|Bright\n",
        'name, tagline \nMug , "Warm, always"\nLamp,\xa0Bright\n',
        "sep=;\nname;tagline\nMug;Warm, always\nLamp;Bright\n",
        '"sep=,"\nname,tagline\nMug,"Warm, always"\nLamp,Bright\n',
        ',,,,\n,name,,tagline,\n,Mug,,"Warm, always",\n,Lamp,,Bright,\n,,,,\n',
        'Products\nname,tagline\nMug,"Warm, always"\nLamp,Bright\n',
        'Products,\nAutumn,\n,\nname,tagline\nMug,"Warm, always"\nLamp,Bright\n',
        "Products, autumn\n\nname;tagline\nMug;Warm, always\nLamp;Bright\n",
        'Products\n\nname, tagline\nMug, "Warm, always"\nLamp, Bright\n',
        '```csv\nname,tagline\nMug,"Warm, always"\nLamp,Bright\n```\n',
        'name,tagline\n\nMug,"Warm, always"\nname,tagline\nLamp,Bright\n',
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(tmp_path, text):
    assert read(tmp_path, text) == CLEAN


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("prompt\nA cat, asleep\nA dog, awake\n", [("prompt",), ("A cat, asleep",), ("A dog, awake",)]),
        ('prompt\n"A cat, asleep"\nA dog; awake\n', [("prompt",), ("A cat, asleep",), ("A dog; awake",)]),
        ("prompt\n\nA cat, asleep\nA dog\n", [("prompt",), ("A cat, asleep",), ("A dog",)]),
        ("price\n1,50\n2,25\n", [("price",), ("1,50",), ("2,25",)]),
        ("name,\nMug,\n", [("name",), ("Mug",)]),
        ('a,b\r\n"One\r\ntwo",x\r\n', [("a", "b"), ("One\ntwo", "x")]),
        (",name\n0,Mug\n", [("column 1", "name"), ("0", "Mug")]),
        ("a,b,c\n1\n2,3\n", [("a", "b", "c"), ("1", "", ""), ("2", "3", "")]),
        ("Printed,Monday\n\na,b,c,d\n1,2,3,4\n", [("a", "b", "c", "d"), ("1", "2", "3", "4")]),
        ("a\tb\n1\tx,y,z\n2\tu,v,w\n", [("a", "b"), ("1", "x,y,z"), ("2", "u,v,w")]),
        ("idea\nA\tcat\nA dog\nA fox\n", [("idea",), ("A\tcat",), ("A dog",), ("A fox",)]),
        ("a;b\nx;1.200,50\ny;7\nTotal;1.207,50\n", [("a", "b"), ("x", "1.200,50"), ("y", "7")]),
        ('a,b\nx,"$1,200"\ny,$7.5\nTotal,"$1,207.50"\n', [("a", "b"), ("x", "$1,200"), ("y", "$7.5")]),
        ("a,b\nx,1\ny,2\nTotal,4\n", [("a", "b"), ("x", "1"), ("y", "2"), ("Total", "4")]),
        ("name,size\n", [("name", "size")]),
    ],
)
def test_tables_of_other_shapes(tmp_path, text, lines):
    assert read(tmp_path, text) == lines


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "it is empty"),
        ("name,Name \na,b\n", "two of its columns are called Name"),
        ("a,b\n1,2\n3,4,5\n", "line 3 has more columns than the heading"),
        ('a,b\n1,2\n3,"4\n5,6\n', "a quote after line 2 is never closed"),
        ("name\nCafé\n".encode("cp1252"), "not UTF-8"),
        ("name\nMug\n".encode("utf-16-le"), "not UTF-8"),
        pytest.param("a,b\n" + "1,2\n" * (MOST_ROWS + 1), "over 20,000 rows", id="rows"),
        pytest.param(",".join(f"c{n}" for n in range(MOST_COLUMNS + 1)), "over 200 columns", id="columns"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, content, words):
    with pytest.raises(StudioError, match=words) as refusal:
        read(tmp_path, content)
    assert "rows.csv" in refusal.value.message


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Ideas for March\n\nPrompt\nA cat, asleep\n", [("Prompt",), ("A cat, asleep",)]),
        ("prompt\nred,blue\nold,new\n", [("prompt",), ("red,blue",), ("old,new",)]),
        ("Words,,Numbers\nprompt,style,seed\nA,B,1\n", [("prompt", "style", "seed"), ("A", "B", "1")]),
        ("Ideas\nprompt, style\nA, B\n", [("prompt", "style"), ("A", "B")]),
    ],
)
def test_the_names_that_a_workflow_uses_settle_which_line_is_the_heading(text, lines):
    assert lines_of(table_in_csv(text, wanted=["prompt"])) == lines


def test_a_folder_gives_its_media_in_natural_order(tmp_path):
    for name in ("Shot 10.png", "shot 2.png", "~draft.png", ".hidden.png", "scan"):
        samples.saved(tmp_path / name, samples.picture())
    (tmp_path / "notes.txt").write_text("Not media")
    (tmp_path / "out.png").mkdir()

    table = read_rows(tmp_path)

    assert table.folder == tmp_path
    assert lines_of(table) == [
        ("file", "name"),
        ("scan", "scan"),
        ("shot 2.png", "shot 2"),
        ("Shot 10.png", "Shot 10"),
        ("./~draft.png", "~draft"),
    ]


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("one", [["one"]]),
        ("", [[""]]),
        ("a\tb\r\nc\r\n", [["a", "b"], ["c", ""]]),
        ("a\n\nb, c\n", [["a"], [""], ["b, c"]]),
        ('"Two\nlines"\t"Hi," she said\t\n', [["Two\nlines", '"Hi," she said', ""]]),
        ('"Quoted"\t12" pipe\n"open\tb', [['"Quoted"', '12" pipe'], ['"open', "b"]]),
    ],
)
def test_pasted_cells_keep_their_own_quotes_and_places(text, cells):
    assert cells_in_text(text) == cells


def test_pasted_text_is_a_table_of_one_column_unless_its_heading_has_separators():
    assert lines_of(table_in_pasted("name\ttagline\nMug\tWarm, always\nLamp\tBright\n")) == CLEAN
    assert lines_of(table_in_pasted('name,tagline\nMug,"Warm, always"\nLamp,Bright\n')) == CLEAN
    assert lines_of(table_in_pasted("tags\nred,blue\nold,new")) == [("tags",), ("red,blue",), ("old,new",)]


def test_objects_share_their_columns_in_any_letter_case():
    table = table_of_objects([{"Name": "Mug", "count": 2}, {"name ": "Lamp", "tags": ["a"], "count": None}])
    assert lines_of(table) == [("Name", "count", "tags"), ("Mug", "2", ""), ("Lamp", "", '["a"]')]
    with pytest.raises(StudioError, match="Row 1 has a blank key, or one key in two spellings"):
        table_of_objects([{"name": "a", "NAME": "b"}])


_CELLS = st.text('ab1 ,;|\t\n"é{}', max_size=8).map(lambda text: f"x{text}x")


@st.composite
def tables(draw):
    width = draw(st.integers(2, 5))
    rows = draw(st.lists(st.tuples(*[_CELLS] * width), min_size=1, max_size=6))
    return [tuple(f"Heading {number}" for number in range(width)), *rows]


def written(lines, separator, **options):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n", **options).writerows(lines)
    return text.getvalue()


@given(tables(), st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), st.booleans())
def test_any_table_is_read_as_it_was_written(lines, separator, quoting, has_title):
    title = [("Title", *[""] * (len(lines[0]) - 1)), ()] if has_title else []
    assert lines_of(table_in_csv(written([*title, *lines], separator, quoting=quoting))) == lines


@given(tables())
def test_any_copied_block_is_pasted_as_it_was(lines):
    assert cells_in_text(written(lines, "\t")) == [list(cells) for cells in lines]


@given(st.text('ab1 ,;\t\n"=sep', max_size=40), st.sampled_from([table_in_csv, table_in_pasted]))
def test_any_text_gives_an_even_table_or_a_reason(text, reader):
    try:
        table = reader(text)
    except ValueError as error:
        assert str(error).startswith(("it ", "line ", "a quote ", "two of "))
    else:
        assert table.columns and {len(row.cells) for row in table.rows} <= {len(table.columns)}
