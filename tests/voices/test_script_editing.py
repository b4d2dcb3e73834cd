import itertools
import random

import pytest

from mediastudio.voices.chapters import paragraphs_of
from mediastudio.voices.script import Line
from mediastudio.voices.script_editing import (
    TextSpot,
    break_paragraph,
    lines_between,
    make_quote,
    paste_lines,
    toggle_heading,
    type_text,
)
from mediastudio.voices.script_pages import PAGE_LINES, page_number_of, pages_of

pytestmark = pytest.mark.fast

BOOK = (
    Line("Narrator", "Landfall", role="heading"),
    Line("Tom", "“You are late,”", "job_1", 2.0, attribution="named", respellings=(("late", "layt"),)),
    Line("Narrator", "said Tom, at last.", "job_2", role="run_on"),
    Line("Ann", "“So I am.”", "job_3", attribution="guessed"),
    Line("Narrator", "It rained all day.", "job_4"),
    Line("Narrator", "Then it stopped.", "job_5"),
)


def end_of(place):
    return TextSpot(place, len(BOOK[place].text))


def typed(start, end, text="", lines=BOOK):
    return type_text(lines, start, end, text, in_prose=True)


def test_typing_changes_the_words_of_one_line_and_nothing_else():
    for place, line in enumerate(BOOK):
        for offset in range(len(line.text) + 1):
            spot = TextSpot(place, offset)
            changed = line._replace(text=f"{line.text[:offset]}x{line.text[offset:]}")
            assert typed(spot, spot, "x") == (
                (*BOOK[:place], changed, *BOOK[place + 1 :]),
                (place, offset + 1),
            )


def test_backspace_between_paragraphs_keeps_both_lines_and_enter_parts_them_again():
    for place in (3, 4, 5):
        joined = typed(end_of(place - 1), TextSpot(place, 0))
        assert joined.lines == (*BOOK[:place], BOOK[place]._replace(role="run_on"), *BOOK[place + 1 :])
        for spot in (joined.caret, TextSpot(place, 0)):
            assert break_paragraph(joined.lines, spot, in_prose=True) == (BOOK, (place, 0))


def test_neither_a_heading_nor_another_voice_swallows_the_line_after_it():
    assert typed(end_of(0), TextSpot(1, 0)).lines == BOOK
    assert typed(end_of(1), TextSpot(2, 0)).lines == BOOK


def test_enter_within_a_line_and_then_backspace_gives_the_line_back():
    for place, line in enumerate(BOOK):
        for offset in range(1, len(line.text)):
            broken = break_paragraph(BOOK, TextSpot(place, offset), in_prose=True)
            assert [each.speaker for each in broken.lines[place : place + 2]] == [line.speaker] * 2
            mended = typed(TextSpot(place, offset), broken.caret, lines=broken.lines)
            assert mended.lines == BOOK, (place, offset)


def test_what_is_typed_after_a_closing_quote_is_narration():
    assert typed(end_of(3), end_of(3), " ").lines[3:5] == (BOOK[3], Line("Narrator", "", role="run_on"))
    assert break_paragraph(BOOK, end_of(3), in_prose=True).lines[3:5] == (BOOK[3], Line("Narrator", ""))


def test_cutting_and_pasting_back_changes_no_line():
    spots = [TextSpot(place, offset) for place, line in enumerate(BOOK) for offset in (0, 3, len(line.text))]
    for start, end in itertools.combinations(spots, 2):
        cut = typed(start, end)
        pasted = paste_lines(cut.lines, cut.caret, cut.caret, lines_between(BOOK, start, end), in_prose=True)
        if start.place == 0 and start.offset:
            # Nothing joins a heading, so the cut left a paragraph break, and that stays.
            assert "".join(line.text for line in pasted.lines) == "".join(line.text for line in BOOK)
        else:
            assert pasted.lines == BOOK, (start, end)


def test_selected_words_become_a_quote_within_their_paragraph():
    lines = (Line("Narrator", "He said come in and sat.", pause=3),)
    assert make_quote(lines, TextSpot(0, 8), TextSpot(0, 16)) == (
        (
            Line("Narrator", "He said"),
            Line("Narrator", "come in", role="run_on", attribution="unknown"),
            Line("Narrator", "and sat.", pause=3, role="run_on"),
        ),
        (1, 0),
    )


@pytest.mark.parametrize("in_prose", [True, False])
def test_any_edits_leave_the_caret_in_a_line_and_each_heading_by_itself(in_prose):
    chance = random.Random(1)
    for _ in range(200):
        lines = BOOK
        for _ in range(8):
            places = chance.choices(range(len(lines)), k=2)
            start, end = sorted(TextSpot(at, chance.randint(0, len(lines[at].text))) for at in places)
            edits = (
                type_text(lines, start, end, chance.choice(["", " ", "ab"]), in_prose=in_prose),
                break_paragraph(lines, start, in_prose=in_prose),
                paste_lines(lines, start, end, BOOK[chance.randrange(5) :], in_prose=in_prose),
                toggle_heading(lines, start),
            )
            before = lines[: start.place]
            lines, caret = chance.choice(edits)
            assert lines[: start.place] == before
            assert caret.offset <= len(lines[caret.place].text)
            assert all(len(span) == 1 for span in paragraphs_of(lines) if lines[span.start].role == "heading")


def test_a_long_chapter_is_paged_between_paragraphs_and_even_one_endless_paragraph_is():
    lines = BOOK + BOOK[1:4] * 300
    pages = pages_of(lines)
    assert [page.name for page in pages] == [f"Landfall, part {part}" for part in (1, 2, 3)]
    assert [place for page in pages for place in page.places] == list(range(len(lines)))
    assert all(lines[page.places.start].role != "run_on" for page in pages)
    assert [page_number_of(pages, pages[1].places.start + step) for step in (-1, 0)] == [0, 1]
    assert max(len(page.places) for page in pages_of(BOOK[2:3] * 2000)) < 2 * PAGE_LINES
