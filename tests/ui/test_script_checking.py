"""Check in the manuscript. What Whisper heard is put in the records, so that no model has to run."""

import asyncio

import pytest
from PySide6.QtCore import Qt

from mediastudio.backends.protocol import Progress
from mediastudio.jobs.job import Job, State
from mediastudio.studio.events import JobChanged
from mediastudio.voices.check_marks import CHECK_TASK, Hearing
from mediastudio.voices.script import Line, Script
from tests.support.window import unnamed

HEARD = {
    "Landfall": "Landfall.",
    "The boats from Scalloway came in.": "The boats from scale away came in.",
    "Slack water": "Slack water.",
    "He counted them all again.": "He counted them <b>bold</b> again.",
}
LINES = tuple(Line("Narrator", text, role="paragraph" if text.endswith(".") else "heading") for text in HEARD)


def hear_as(desk, place, text):
    content = desk.draft.takes.plan.take(place).assets[0].sha256
    for alone in (False, True):
        desk.studio.script_checks._records.add_hearings({content: Hearing(text, "en", "base")}, alone=alone)


@pytest.fixture
def desk(speech_service, open_window):
    """A book in a paid voice, spoken and checked."""
    desk = open_window()
    desk.wait(lambda: desk.studio.account.has_key)
    desk.press("Alt+B")
    desk.voices = desk.bench.workspaces.voices
    desk.script = desk.voices.script
    desk.draft = desk.script.draft
    desk.wait(desk.voices.main_pane.isEnabled)
    desk.voices.browser.set_language("en")
    desk.wait(lambda: desk.voices.browser.list.index_of("v06").isValid())
    desk.draft.open(Script("book", "The Grounds", LINES, {"Narrator": "v06"}))
    desk.wait(lambda: desk.draft.is_planned)
    desk.click(desk.script.speak_all_button)
    desk.wait(lambda: desk.script.progress.total.is_done)
    for place, text in enumerate(HEARD.values()):
        hear_as(desk, place, text)
    desk.press("Alt+Shift+C")
    desk.wait(lambda: desk.script.checking.marked == [1, 3])
    return desk


def warnings(desk):
    return [row.warning for row in desk.voices.book.chapters.rows]


@pytest.mark.slow
def test_marked_lines_are_gone_through_from_the_keyboard(desk, speech_service):
    view = desk.script.manuscript
    card = desk.script.checking.card
    assert desk.script.status_area.message.text() == "Checked 4 lines. Marked 2."
    assert warnings(desk) == ["1 to check", "1 to check"]
    assert [each.cursor.selectedText() for each in view.extraSelections()] == ["Scalloway"]
    desk.press("Alt+J")
    assert (view.place, view.cards, desk.window.focusWidget()) == (1, [card], card.hear_button)
    assert card.heard.text() == "Heard as “scale away”."
    assert "≈" in card.retake_button.text()
    assert not unnamed(desk.window)
    desk.press("Alt+J")
    assert (view.place, card.heard.textFormat()) == (3, Qt.TextFormat.PlainText)
    desk.press("Alt+O")
    desk.wait(lambda: warnings(desk) == ["1 to check", ""])
    assert (view.cards, desk.window.focusWidget()) == ([], view)
    assert len(speech_service.tools.ledger) == len(LINES)


@pytest.mark.slow
def test_a_mark_follows_its_line_and_goes_when_the_line_is_edited(desk):
    desk.draft.edit((LINES[0], Line("Narrator", "A new line."), *LINES[1:]))
    desk.wait(lambda: desk.script.checking.marked == [2, 4])
    desk.draft.change_lines([2], text="Boats.")
    assert desk.script.manuscript.extraSelections() == []
    desk.wait(lambda: desk.script.checking.marked == [4])


@pytest.mark.slow
def test_a_paid_line_gets_a_new_take_when_its_button_is_pressed(desk, speech_service):
    desk.press("Alt+J")
    desk.click(desk.script.checking.card.retake_button)
    desk.wait(lambda: len(desk.draft.takes.plan.takes(1)) == 2)
    assert [job.input["text"] for job in speech_service.tools.ledger[len(LINES) :]] == [LINES[1].text]


def test_a_check_says_when_it_is_downloading(desk, monkeypatch):
    async def check(script, places, retry, progress):
        while True:
            progress("Listening", 0.1)
            await asyncio.sleep(0.01)

    async def announce(text):
        job = Job(
            "job_1",
            "",
            "",
            {},
            "",
            "person",
            0,
            task=CHECK_TASK,
            state=State.RUNNING,
            progress=Progress(text),
        )
        desk.studio.events.send(JobChanged(job))

    monkeypatch.setattr(desk.studio.script_checks, "check", check)
    desk.wait(lambda: not desk.script.checking.is_running)
    desk.press("Alt+C")
    [row] = desk.wait(lambda: desk.script.status_area.rows)
    for said, shown in (("Downloading Whisper", "Downloading Whisper"), ("Checking", "Listening")):
        desk.run(announce(said))
        desk.wait(lambda shown=shown: row.words.text() == f"Check: {shown}")
    desk.click(row.cancel_button)
