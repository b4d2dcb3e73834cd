import json

import pytest

from mediastudio.voices.chapters import chapters_of, headings_above, paragraphs_of
from mediastudio.voices.script import NARRATOR, Line, Script
from mediastudio.voices.script_pages import listed_names, pages_of

pytestmark = pytest.mark.fast

LINES = (
    Line(NARRATOR, "For the keepers."),
    Line(NARRATOR, "Part One", role="heading"),
    Line(NARRATOR, "Landfall", role="heading"),
    Line("Tom", "“You are late,”", attribution="named", respellings=(("late", "lait"),)),
    Line(NARRATOR, "said Tom.", role="run_on"),
    Line(NARRATOR, "Slack water", role="heading"),
    Line(NARRATOR, "The lamp was lit.", pause=2),
)


def test_headings_make_chapters_and_run_on_lines_make_paragraphs():
    assert chapters_of(LINES) == [("", range(1)), ("Landfall", range(1, 5)), ("Slack water", range(5, 7))]
    assert headings_above(LINES) == [None, "Part One", *["Landfall"] * 3, *["Slack water"] * 2]
    assert paragraphs_of(LINES)[3] == range(3, 5)
    assert chapters_of([]) == paragraphs_of([]) == []


def test_a_pause_is_short_inside_a_paragraph_and_long_around_a_heading():
    assert Script("script_1", "Tides", LINES).pauses() == [1.5, 1.5, 1.5, 0.2, 1.5, 1.5, 2]


def test_a_book_is_stored_whole_and_a_script_of_the_first_version_opens():
    book = Script("script_1", "Tides", LINES, author="A keeper", cover="ast_1")
    assert Script.from_json(json.loads(json.dumps(book.as_json()))) == book
    old = {"id": "s", "title": "T", "lines": [["Ann", "Hi", "", None]], "cast": {}, "delivery": {}}
    assert Script.from_json(old).lines == (Line("Ann", "Hi"),)


@pytest.mark.parametrize(("between", "pause"), [("* * *", 2), ("#", 2), ("⁂", 2), ("", 0.5), ("…", 0.5)])
def test_a_scene_break_is_a_long_pause(between, pause):
    lines = tuple(Line(NARRATOR, text) for text in ("Dusk.", between, "Dawn."))
    assert Script("script_1", "Tides", lines).pauses()[0] == pause


@pytest.mark.parametrize(
    ("titles", "names"),
    [
        (["I Went Home", "1984"], ["1 · I Went Home", "2 · 1984"]),
        (["1. Frost", "2. Thaw"], None),
        (["Thanks", "Chapter One"], None),
        (["Act I", "Act II"], None),
        (["I", "II"], None),
    ],
)
def test_chapters_are_numbered_unless_the_book_numbers_them(titles, names):
    lines = [line for title in titles for line in (Line(NARRATOR, title, role="heading"), LINES[0])]
    assert listed_names(pages_of(lines)) == (names or titles)
