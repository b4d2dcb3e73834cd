import pytest
from PySide6.QtWidgets import QApplication

from mediastudio.jobs.job import State
from mediastudio.ui.questions.cards import linked
from mediastudio.ui.questions.panel import link_at
from tests.support import faults, samples
from tests.support.transcripts_workspace import opened


@pytest.mark.slow
def test_a_picture_on_the_stage_can_be_asked_about(service, open_window):
    desk = open_window()
    desk.choose("local/image/title-card")
    desk.result()
    desk.press("Ctrl+Shift+A")
    form = (panel := desk.wait(QApplication.activeModalWidget).panel).form
    desk.click(form.backend.buttons["hosted"])
    desk.qtbot.keyClicks(form.question, "What does it say?")
    desk.click(form.ask_button)
    [card] = desk.wait(lambda: panel.cards)
    assert "href" not in card.text.text() and form.part_button.isHidden()
    assert desk.stage.job.state is State.SUCCEEDED and desk.stage.asset.kind == "image"

    service.fail("media__understand", faults.error_text("No."))
    desk.qtbot.keyClicks(form.question, "And this?")
    desk.click(form.ask_button)
    [failed] = desk.wait(lambda: [card.job for card in panel.waiting.values() if card.job.is_finished])
    desk.answer("Close")
    desk.queue.jobs_opened.emit([failed])
    assert failed.id in desk.wait(QApplication.activeModalWidget).panel.waiting


def test_asking_about_a_file_pauses_what_plays_behind(open_window):
    desk = open_window()
    _, viewer = opened(desk, content=samples.babble(120))
    viewer.toggle_playback()
    desk.wait(lambda: viewer.playback.player.is_playing)
    desk.bench.workspaces.ask_about(viewer.draft.listed.asset)
    assert not viewer.playback.player.is_playing
    desk.answer("Close")


def test_an_answer_stays_text_but_for_its_times():
    shown = linked('<img src="x"> at 1:05 & <a href="9">', 100, True)
    assert shown.count("<a ") == 1 and 'href="65"' in shown and "<img" not in shown
    assert link_at("https://youtu.be/a?t=1&si=b", 65) == "https://youtu.be/a?t=65&si=b"
