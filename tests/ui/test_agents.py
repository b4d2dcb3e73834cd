import asyncio
import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QPushButton

from tests.support import samples
from tests.support.agent import call_at
from tests.support.driving import TITLE
from tests.support.standin_models import PICTURES
from tests.support.window import finish


@pytest.fixture
def desk(service, open_window):
    return open_window()


def start_call(desk, tool, **arguments):
    return asyncio.ensure_future(
        desk.link.run(asyncio.to_thread(call_at, desk.window.folder, tool, **arguments))
    )


def call(desk, tool, **arguments):
    return finish(desk.qtbot, start_call(desk, tool, **arguments))


def press(desk, parent, text):
    desk.click(next(button for button in parent.findChildren(QPushButton) if button.text() == text))


@pytest.mark.slow
def test_an_agent_is_added_configured_watched_and_revoked(desk, qtbot):
    desk.click(desk.status.agents)
    view = desk.bench.workspaces.activity.agents
    assert desk.window.focusWidget() is view.name
    qtbot.keyClicks(view.name, "<b>scout</b>")
    qtbot.keyClick(view.name, Qt.Key.Key_Return)
    detail = view.detail
    desk.wait(lambda: detail.title.text() == "<b>scout</b>")
    qtbot.keyClicks(detail.allowance, "1200")
    qtbot.keyClick(detail.allowance, Qt.Key.Key_Return)
    desk.wait(lambda: "0 of 1,200 credits" in detail.used.text())
    desk.click(detail.config.clients.buttons["cursor"])
    desk.wait(lambda: "mcpServers" in detail.config.text.text())
    detail.config.copy_button.click()
    assert detail.config.copy_button.text() == "Copied"
    [server] = json.loads(QApplication.clipboard().text())["mcpServers"].values()
    token = server["headers"]["Authorization"].split()[1]
    assert token not in detail.config.text.text()
    assert call(desk, "media__generate", token=token, model=PICTURES, input={"prompt": "A fox"})["assets"]
    desk.wait(lambda: "4 of 1,200 credits" in detail.used.text() and detail.calls.rows.calls)
    desk.wait(lambda: desk.status.agents.text() == "<b>scout</b> active")
    assert all(w.accessibleName() or w.text() for w in view.findChildren(QAbstractButton) if w.isVisible())
    desk.wait(lambda: detail.config.copy_button.text() == "Copy")
    desk.click(detail.revoke_button)
    desk.answer("Revoke")
    desk.wait(lambda: view.list.count() == 1 and detail.title.text() == "default")


def test_the_page_opens_on_the_agent_that_called_last(desk):
    call(desk, "studio__get_allowance", token=desk.run(desk.studio.agents.add("scout")).token)
    desk.click(desk.status.agents)
    detail = desk.bench.workspaces.activity.agents.detail
    assert desk.wait(detail.title.text) == "scout"


def test_its_work_appears_under_its_name_and_leaves_the_stage_alone(desk):
    job = call(desk, "media__generate", model=TITLE, input={"text": "Hello", "resolution": "480p"})
    assert desk.wait(lambda: desk.queue.rows.get(job["job_id"])).detail.text().startswith("default · ")
    assert desk.stage.job is None
    grid = desk.bench.workspaces.show_library().grid
    assert desk.wait(lambda: len(grid.listing) and grid.tile_at(0)).asset.owner == "default"


@pytest.mark.parametrize(("answer", "status"), [("Allow", "succeeded"), ("Decline", "canceled")])
def test_a_paid_job_unfolds_the_queue_and_waits_for_an_answer(desk, service, answer, status):
    desk.window.show_pane("queue", False)
    job = call(desk, "media__generate", model=PICTURES, input={"prompt": "A fox"})
    card = desk.wait(lambda: desk.queue.cards.get(job["job_id"]))
    assert card.warning.text() == "default asks to spend" and "4 credits" in card.status.text()
    desk.window.show_pane("queue", False)
    desk.click(desk.status.counts)
    press(desk, card, answer)
    assert call(desk, "media__get_result", job_id=job["job_id"], wait_seconds=60)["status"] == status
    assert len(service.tools.ledger) == (answer == "Allow")


def test_a_run_that_asks_to_spend_is_one_decision_which_a_key_reaches(desk):
    stills = {"steps": [{"id": "still", "model": PICTURES, "input": {"prompt": "{name}"}}]}
    call(desk, "workflow__run", workflow=stills, rows=[{"name": "mug"}, {"name": "lamp"}])
    [card] = desk.wait(lambda: [card for card in desk.queue.cards.values() if len(card.entry.jobs) == 2])
    assert desk.status.counts.text() == "1 needs you"
    desk.window.show_pane("queue", False)
    desk.press("Ctrl+Shift+N")
    assert card.isVisible() and desk.window.focusWidget() is card


def test_a_pick_is_made_by_keys_alone(desk, qtbot):
    ids = [desk.run(desk.studio.assets.import_bytes(samples.noise(seed=n), f"{n}.png")).id for n in range(2)]
    waiting = start_call(desk, "studio__ask_to_pick", question="Which?", asset_ids=ids, wait_seconds=100)
    dialog = desk.wait(lambda: desk.bench.agent_alerts.dialog)
    desk.press("Ctrl+Shift+N")
    desk.wait(dialog.isActiveWindow)
    qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_2)
    qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
    qtbot.keySequence(dialog.focusWidget(), "Ctrl+Return")
    assert finish(qtbot, waiting)["choice"] == ids[1]


def test_questions_come_one_at_a_time_and_can_be_put_off(desk, qtbot):
    ids = [desk.run(desk.studio.assets.import_bytes(samples.noise(seed=n), f"{n}.png")).id for n in range(3)]
    attention = desk.bench.agent_alerts
    waiting = start_call(
        desk, "studio__ask_to_pick", question="<i>Which?</i>", asset_ids=ids, wait_seconds=100
    )
    dialog = desk.wait(lambda: attention.dialog)
    later = call(desk, "studio__ask_to_pick", question="And now?", asset_ids=ids[:1], wait_seconds=0)
    desk.wait(lambda: desk.status.questions.text() == "2 questions for you")
    assert dialog.question.text() == "<i>Which?</i>" and not dialog.isModal()
    desk.click(dialog.compare_button)
    desk.wait(QApplication.activeModalWidget).reject()
    qtbot.keyClicks(dialog.comment, "Warmer")
    press(desk, dialog, "Later")
    desk.click(desk.status.questions)
    qtbot.keyClick(dialog, Qt.Key.Key_2)
    desk.click(dialog.pick_button)
    answer = finish(qtbot, waiting)
    assert (answer["choice"], answer["comment"]) == (ids[1], "Warmer")
    desk.wait(lambda: attention.dialog and attention.dialog.question.text() == "And now?")
    press(desk, attention.dialog, "None of these")
    assert call(desk, "media__get_result", job_id=later["job_id"], wait_seconds=60)["choice"] is None
    desk.wait(desk.status.questions.isHidden)
