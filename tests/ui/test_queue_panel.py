import functools
import threading

import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from mediastudio.ipc import claim
from mediastudio.jobs.job import State
from mediastudio.studio.tasks.convert import ConvertTask
from mediastudio.ui.queue.cards import ENTRY_MIME
from tests.support import faults
from tests.support.driving import PIPER, TITLE, start_run
from tests.support.standin_models import PICTURES
from tests.support.window import drop
from tests.support.word_tasks import EXTRA_KINDS, AppendTask, three_steps
from tests.ui.library.shelves import Shelves, three


def start(desk, model, field, *prompts):
    desk.choose(model)
    jobs = []
    for prompt in prompts:
        desk.type(field, prompt)
        jobs.append(desk.generate())
    return jobs


def order(desk):
    return [card.entry.lead.prompt for card in sorted(desk.queue.cards.values(), key=lambda card: card.y())]


def test_a_dialogue_is_titled_by_its_words(open_window):
    desk = open_window()
    desk.click(desk.queue.pause_button)
    [job] = start(desk, PIPER, "text", "<|speaker:0|>Who is it? <|speaker:0|>Only <me>.")
    assert desk.wait(lambda: desk.queue.cards.get(job.id)).title.text() == "Piper · Who is it? Only <me>."


@pytest.mark.slow
def test_pause_reorder_cancel_and_retry(open_window, qtbot):
    desk = open_window()
    desk.click(desk.queue.pause_button)
    a, b, c = start(desk, TITLE, "text", "a", "b", "c")
    desk.wait(lambda: order(desk) == ["a", "b", "c"])
    assert desk.status.counts.text() == "3 waiting"
    desk.click(desk.queue.cards[c.id].front_button)
    desk.wait(lambda: order(desk) == ["c", "a", "b"])
    qtbot.keyClick(desk.queue.cards[a.id], Qt.Key.Key_Down, Qt.KeyboardModifier.ControlModifier)
    desk.wait(lambda: order(desk) == ["c", "b", "a"])
    mime = QMimeData()
    mime.setData(ENTRY_MIME, b.id.encode())
    drop(desk.queue, mime, y=0)
    desk.wait(lambda: order(desk) == ["b", "c", "a"])
    desk.type("text", "d")
    desk.press("Ctrl+Shift+Return")
    desk.wait(lambda: order(desk) == ["d", "b", "c", "a"])
    desk.click(desk.queue.cards[b.id].cancel_button)
    desk.click(desk.wait(lambda: desk.queue.rows.get(b.id)).offer)
    desk.wait(lambda: order(desk) == ["d", "c", "a", "b"])

    desk = open_window()
    desk.wait(lambda: order(desk) == ["d", "c", "a", "b"])
    assert desk.queue.pause_button.text() == "Resume"
    desk.click(desk.queue.pause_button)
    desk.wait(lambda: len(desk.queue.rows) == 4)
    assert [job.prompt for job in desk.run(desk.studio.jobs.listing())] == ["b", "a", "c", "d"]


def test_a_failure_says_why_and_that_it_was_free(service, open_window):
    service.tools.next_ending = "failed"
    desk = open_window()
    [job] = start(desk, PICTURES, "prompt", "Hills")
    row = desk.wait(lambda: desk.queue.rows.get(job.id))
    assert (row.title.text(), row.detail.text()) == (
        "The model failed. The supplier says: failed. Change the input, or retry.",
        "Not charged ·",
    )
    desk.type("prompt", "Something else")
    desk.click(row.offer)
    desk.wait(lambda: desk.panel.inputs.values() == job.input)


def test_an_unknown_outcome_is_resent_only_after_a_warning(service, open_window):
    service.fail("media__generate", faults.drop)
    desk = open_window()
    [job] = start(desk, PICTURES, "prompt", "Hills")
    desk.wait(lambda: desk.status.counts.text() == "1 needs you")
    card = desk.queue.cards[job.id]
    desk.wait(lambda: "probably did not run" in card.status.text())
    desk.click(card.offer_buttons[1])
    desk.answer("Cancel")
    assert desk.run(desk.studio.jobs.get(job.id)).state is State.UNKNOWN
    desk.click(card.offer_buttons[1])
    desk.answer("Send again")
    desk.wait(lambda: job.id in desk.queue.rows)
    assert len(service.calls("media__generate")) == 2


def test_a_billing_hold_shows_one_banner_and_resumes_on_a_click(service, open_window):
    service.fail("media__generate", faults.error_code("payment_required"))
    desk = open_window()
    start(desk, PICTURES, "prompt", "one", "two")
    desk.wait(lambda: "billing hold" in desk.queue.banner.words.text())
    assert len(service.calls("media__generate")) == 1
    desk.click(desk.queue.banner.offer_button)
    desk.wait(lambda: len(desk.queue.rows) == 2)
    assert not desk.queue.banner.isVisible() and len(service.tools.ledger) == 2


def test_a_run_of_a_new_task_kind_is_one_card_that_cancels_all_its_steps(open_window, monkeypatch):
    monkeypatch.setattr(claim, "open_studio", functools.partial(claim.open_studio, task_kinds=EXTRA_KINDS))
    AppendTask.may_finish.clear()
    desk = open_window()
    source = desk.run(desk.studio.assets.import_bytes(b"one", "one.txt"))
    run = desk.run(start_run(desk.studio, three_steps(source)))
    card = desk.wait(lambda: desk.queue.cards.get(run.id))
    desk.wait(lambda: card.status.text().startswith("0 of 3 done · Adding a word"))
    desk.click(card.cancel_button)
    desk.wait(lambda: desk.queue.rows.get(run.id))
    assert {job.state for job in desk.run(desk.studio.runs.get(run.id)).jobs} == {State.CANCELED}


def open_menu_of(desk, card):
    point = card.rect().center()
    QApplication.sendEvent(
        card, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, card.mapToGlobal(point))
    )
    return desk.wait(QApplication.activePopupWidget)


def cancel_one(desk, card, text):
    menu = open_menu_of(desk, card)
    [action] = [action for action in menu.findChild(QMenu).actions() if action.text() == text]
    action.trigger()
    menu.close()


def test_canceling_one_step_ends_those_that_need_it_and_lets_the_earlier_finish(open_window, monkeypatch):
    monkeypatch.setattr(claim, "open_studio", functools.partial(claim.open_studio, task_kinds=EXTRA_KINDS))
    AppendTask.may_finish.clear()
    desk = open_window()
    source = desk.run(desk.studio.assets.import_bytes(b"one", "one.txt"))
    run = desk.run(start_run(desk.studio, three_steps(source)))
    card = desk.wait(lambda: desk.queue.cards.get(run.id))

    cancel_one(desk, card, "2. second")
    desk.wait(lambda: card.status.text().startswith("0 of 3 done, 2 canceled"))
    AppendTask.may_finish.set()

    row = desk.wait(lambda: desk.queue.rows.get(run.id))
    assert row.detail.text() == "1 of 3 done, 2 canceled · free"
    states = [job.state for job in desk.run(desk.studio.runs.get(run.id)).jobs]
    assert states == [State.SUCCEEDED, State.CANCELED, State.CANCELED]


@pytest.fixture
def converting(open_window, monkeypatch):
    """The Library, with a conversion of three pictures that waits in the queue until it is released."""
    release = threading.Event()
    convert = ConvertTask.run

    def held(task, job, report):
        while not release.wait(0.02):
            report(0.5)
        return convert(task, job, report)

    monkeypatch.setattr(ConvertTask, "run", held)
    shelves = Shelves(open_window())
    three(shelves)
    shelves.desk.window.show_pane("queue", shown=True)
    shelves.grid.select(shelves.grid.listing.numbers.tolist())
    shelves.desk.press("Ctrl+Shift+T")
    shelves.desk.pick_from_menu("JPEG picture")
    [card] = shelves.wait(lambda: [*shelves.desk.queue.cards.values()])
    shelves.wait(lambda: card.bar.value() == 500)  # All three are half done.
    yield shelves, card, release
    release.set()


def test_one_conversion_of_several_is_canceled_and_not_reported_as_failed(converting):
    shelves, card, release = converting

    cancel_one(shelves.desk, card, "1. Conversion · red.png")
    shelves.wait(lambda: card.status.text().startswith("0 of 3 done, 1 canceled"))
    release.set()

    shelves.says("Made 2 derivatives. Canceled 1 file.")
    [row] = shelves.wait(lambda: [*shelves.desk.queue.rows.values()])
    assert row.detail.text() == "2 of 3 done, 1 canceled · free"


def test_canceling_a_whole_run_of_conversions_keeps_the_focus_in_the_queue(converting):
    shelves, card, _release = converting
    desk = shelves.desk
    card.setFocus()

    open_menu_of(desk, card)
    desk.pick_from_menu("Cancel all")

    shelves.says("Canceled 3 files.")
    desk.wait(lambda: not desk.queue.cards)
    assert desk.window.focusWidget() is desk.queue
