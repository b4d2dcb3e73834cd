"""The window's question about a recovered result."""

from PySide6.QtWidgets import QPushButton

from tests.support.driving import make
from tests.support.faults import drop, run_then
from tests.support.standin_models import PICTURES


def recover(desk, service):
    service.fail("media__generate", run_then(drop))
    job = desk.run(make(desk.studio, PICTURES, prompt="Hills"))
    desk.wait(lambda: job.id in desk.queue.rows and "colleague" in desk.stage.remark.text())
    return job


def visible_button(holder, text):
    buttons = holder.findChildren(QPushButton)
    return next((button for button in buttons if button.text() == text and button.isVisible()), None)


def test_the_queue_and_the_stage_ask_until_it_is_confirmed(service, open_window):
    desk = open_window()
    job = recover(desk, service)
    assert [offer.text() for offer in desk.queue.rows[job.id].offers] == ["Mine", "Not mine"]
    desk.click(desk.stage.steps.links["Mine"])
    desk.wait(lambda: not desk.queue.rows[job.id].offers and not desk.stage.remark.text())
    assert "Mine" not in desk.stage.steps.links
    assert desk.queue.rows[job.id].detail.text() == "Recovered"


def test_the_library_asks_too_and_not_mine_renames_the_file(service, open_window):
    desk = open_window()
    job = recover(desk, service)
    library = desk.bench.workspaces.show_library()
    library.open(job.assets[0])
    desk.click(desk.wait(lambda: visible_button(library.detail, "Not mine")))
    desk.wait(lambda: not visible_button(library.detail, "Not mine"))
    assert desk.run(desk.studio.assets.get(job.assets[0].id)).filename == "job_remote1.png"
