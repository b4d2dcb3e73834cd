import threading
from decimal import Decimal

import httpx
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QDesktopServices
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

from mediastudio.jobs.job import State
from tests.support import faults
from tests.support.standin_models import BY_COMPUTE, PICTURES


def ready(open_window, prompt="Hills"):
    desk = open_window()
    desk.choose(PICTURES)
    desk.type("prompt", prompt)
    return desk


def vary(desk, way):
    desk.wait(lambda: not desk.panel._sending_task.is_busy)  # Until then, a second press is ignored.
    desk.click(desk.panel.variations_button)
    dialog = desk.wait(QApplication.activeModalWidget)
    desk.click(dialog.way.buttons[way])
    return dialog


def accept(desk, dialog, total):
    desk.wait(lambda: dialog.total.text().startswith(total))
    desk.answer("Generate")


@pytest.mark.slow
def test_seeds_are_one_entry_with_one_total_and_one_strip(service, open_window):
    service.tools.job_seconds = 600
    desk = ready(open_window)
    dialog = vary(desk, "seeds")
    dialog.count.setText("6")
    accept(desk, dialog, "6 jobs, for about 24 credits ($0.024) in all.")
    desk.wait(lambda: desk.status.counts.text() == "4 running · 2 waiting")
    [card] = desk.queue.cards.values()
    assert card.title.text() == "Acme Pictures · 6 variations" and card.status.text().startswith(
        "0 of 6 done"
    )
    service.tools.finish_all()
    desk.wait(lambda: len(desk.stage.strip.tiles) == 6 and desk.queue.rows)
    [row] = desk.queue.rows.values()
    assert row.detail.text() == "Just now · ≈ 24 credits"
    assert (row.title.text(), row.subtitle.text()) == (row.entry.lead.gist, "Acme Pictures · 6 variations")
    last = row.entry.jobs[-1]
    desk.click(desk.stage.strip.tiles[last.assets[0].id])
    desk.click(desk.stage.reuse_button)
    desk.wait(lambda: desk.panel.inputs.values() == last.input)


@pytest.mark.slow
def test_prompts_and_models_vary_and_a_group_is_canceled_whole(service, open_window):
    desk = ready(open_window)
    desk.wait(lambda: BY_COMPUTE in desk.listed())
    desk.click(desk.queue.pause_button)
    dialog = vary(desk, "prompts")
    dialog.prompts.setPlainText("one\n\ntwo\nthree")
    accept(desk, dialog, "3 jobs")
    desk.wait(lambda: desk.queue.cards)
    desk.type("prompt", "Sea")
    dialog = vary(desk, "models")
    dialog.models.findItems("Acme Compute", Qt.MatchFlag.MatchStartsWith)[0].setCheckState(
        Qt.CheckState.Checked
    )
    accept(desk, dialog, "2 jobs. The cost of 1 of them")
    desk.wait(lambda: len(desk.queue.cards) == 2)
    prompts, models = desk.queue.cards.values()
    assert models.title.text() == "2 models · 2 variations"
    desk.click(prompts.cancel_button)
    desk.click(desk.queue.pause_button)
    desk.wait(lambda: len(desk.queue.rows) == 2)
    assert [charge.input["prompt"] for charge in service.tools.ledger] == ["Sea", "Sea"]


def test_a_risen_rate_is_put_to_the_person(service, open_window):
    desk = ready(open_window)
    desk.click(desk.queue.pause_button)
    job = desk.generate()
    service.tools.models[PICTURES]["price"]["credits_per_unit"] = 9
    desk.click(desk.queue.pause_button)
    card = desk.wait(lambda: desk.queue.cards.get(job.id))
    desk.wait(lambda: card.warning.text() == "The price has risen")
    desk.wait(lambda: desk.panel.generate_button.cost == "≈ 9 credits · $0.009")
    assert service.calls("media__generate") == []
    desk.click(card.offer_buttons[0])
    desk.wait(lambda: desk.status.spend.text() == "Today ≈ 9 credits ($0.009)")


def test_the_person_picks_a_lost_job_and_can_take_that_back(service, open_window):
    lose = faults.run_then(faults.drop)
    service.fail("media__generate", lambda handler: (service.colleague(PICTURES), lose(handler)))
    desk = ready(open_window)
    job = desk.generate()
    card = desk.wait(lambda: desk.queue.cards.get(job.id))
    desk.wait(lambda: "could be it: 2" in card.status.text())
    desk.click(card.offer_buttons[0])
    dialog = desk.wait(QApplication.activeModalWidget)
    desk.wait(
        lambda: any(
            label.text() == "job_remote1" and label.isVisible() for label in dialog.findChildren(QLabel)
        )
    )
    desk.answer("This one")
    row = desk.wait(lambda: desk.queue.rows.get(job.id))
    desk.wait(lambda: desk.stage.asset)
    assert (row.detail.text(), row.offers) == ("Recovered", [])  # The person's own choice needs no question.
    point = row.rect().center()
    QApplication.sendEvent(
        row, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, row.mapToGlobal(point))
    )
    desk.pick_from_menu("Not mine")
    desk.wait(lambda: desk.status.counts.text() == "1 needs you" and desk.stage.asset is None)


def test_activity_shows_spend_sets_limits_and_collects(service, open_window, qtbot, tmp_path):
    desk = ready(open_window)
    desk.result()
    theirs = service.colleague(PICTURES)
    desk.press("Ctrl+5")
    activity = desk.bench.workspaces.activity
    spend = activity.spend
    limits = activity.limits
    desk.wait(lambda: spend.total.text() == "≈ 4 credits ($0.004)")
    assert len(spend.chart.bars) == 30 and spend.chart.bars[-1][1] == 4
    assert desk.queue.isVisible() and not desk.panel.isVisible()
    desk.click(spend.by.buttons["requester"])
    desk.wait(lambda: [spend.table.item(0, n).text() for n in range(3)] == ["You", "1 job", "4"])
    desk.click(spend.export_button)
    dialog = desk.wait(QApplication.activeModalWidget)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "spend.csv"))
    dialog.accept()
    desk.wait((tmp_path / "spend.csv").exists)

    desk.click(desk.wait(lambda: activity.organization.collect_buttons.get(theirs)))
    desk.wait(lambda: any(row.detail.text().endswith("collected") for row in desk.queue.rows.values()))

    for text, remark in (("lots", "Not saved. Daily budget: Must be a number."), ("6,5", "Saved.")):
        limits.budget.setText(text)
        qtbot.keyClick(limits.budget, Qt.Key.Key_Return)
        desk.wait(lambda remark=remark: limits.remark.text().startswith(remark))
    assert desk.run(desk.studio.money.limits()).daily_budget == Decimal("6.5")
    desk.press("Ctrl+Return")  # Out of sight of the form, this only turns to it.
    assert desk.panel.isVisible() and len(service.calls("media__generate")) == 1
    desk.type("prompt", "Over budget")
    desk.press("Ctrl+Return")
    desk.wait(lambda: "budget has 2.5 credits left" in desk.panel.error.text())


def test_a_failed_collection_can_be_tried_again(service, open_window):
    desk = ready(open_window)
    theirs = service.colleague(PICTURES)
    desk.press("Ctrl+5")
    others = desk.bench.workspaces.activity.organization
    collect = desk.wait(lambda: others.collect_buttons.get(theirs))
    service.fail("media__list_jobs", faults.error_text("Not now."))
    desk.click(collect)
    desk.wait(lambda: "Not now." in others.remark.text())
    assert collect.isEnabled()
    desk.click(collect)
    desk.wait(lambda: any(row.detail.text().endswith("collected") for row in desk.queue.rows.values()))


def test_the_model_card_and_keep_in_drive(service, open_window):
    desk = ready(open_window)
    desk.result()
    desk.click(desk.stage.drive_button)
    desk.wait(lambda: desk.stage.remark.text().startswith("Kept in Drive"))
    assert not [path for path in service.tools.drive if path.startswith("tmp/")]
    service.tools.next_ending = "failed"
    desk.type("prompt", "Fails")
    assert desk.result().state is State.FAILED
    desk.click(desk.panel.card_button)
    menu = desk.wait(QApplication.activePopupWidget)
    words = [label.text() for label in menu.findChildren(QLabel)]
    menu.close()
    figures = {name: words[words.index(name) - 1] for name in ("Your runs", "Failed", "Usual cost")}
    assert figures == {"Your runs": "2", "Failed": "1", "Usual cost": "≈ 4 credits"}


def test_signing_in_with_the_browser(service, open_window, monkeypatch):
    def browse(url):
        threading.Thread(target=httpx.get, args=[url.toString()], kwargs={"follow_redirects": True}).start()
        return True

    monkeypatch.delenv("CORESPEED_API_KEY")
    monkeypatch.setattr(QDesktopServices, "openUrl", browse)
    desk = open_window()
    desk.click(desk.status.connection)
    desk.answer("Sign in with the browser")
    desk.wait(lambda: "no keyring" in QApplication.activeModalWidget().outcome.text())
    desk.answer("Close")
    desk.wait(lambda: PICTURES in desk.listed())
