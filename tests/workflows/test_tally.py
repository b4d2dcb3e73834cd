from mediastudio.workflows import tally
from tests.support.driving import TITLE
from tests.support.workflows import sheet_of

CARD = {"id": "card", "model": TITLE, "input": {"text": "{name}"}}


async def tally_for(studio, *rows):
    opened = await studio.workflows.open("", on_stale=lambda: None)
    shown = await opened.show(sheet_of(CARD, rows=[{"name": name, "note": note} for name, note in rows]))
    await opened.close()
    return tally.tally_of(shown.priced)


async def test_a_sound_sheet_is_made_whole(studio):
    found = await tally_for(studio, ("mug", ""), ("lamp", ""))
    assert (found.scope.rows, found.price.to_make, found.wrong_rows) == ((1, 2), 2, [])


async def test_a_blank_row_is_left_out_and_a_wrong_one_is_named(studio):
    found = await tally_for(studio, ("", " "), ("mug", ""), ("", "No name"))
    assert (found.scope.rows, found.price.to_make, found.wrong_rows) == ((2,), 1, [2])


async def test_rows_that_do_not_fit_in_one_run_are_left_for_the_next(studio, monkeypatch):
    monkeypatch.setattr(tally, "MOST_JOBS", 2)
    found = await tally_for(studio, *((f"mug {number}", "") for number in range(5)))
    assert (found.scope.rows, found.left_for_later) == ((1, 2), 3)
