"""Making cells from the window, held against the stand-in's ledger."""

import pytest
from PySide6.QtWidgets import QApplication

from mediastudio.ui.create.result_actions import REPEAT
from mediastudio.ui.create.variations_dialog import VariationsDialog
from mediastudio.ui.library.asset_text import run_text
from mediastudio.ui.workflows.export_dialog import ResultsExportDialog
from mediastudio.ui.workflows.takes_dialog import TakesDialog
from mediastudio.workflows import edits
from mediastudio.workflows.cell import CellState
from tests.support import samples
from tests.support.driving import TITLE
from tests.support.window import finish
from tests.support.workflows import CLIP, STILL, VOICE, sheet_of
from tests.support.workflows_workspace import SheetDesk

WAITS_FOR_PICK = "4 of 6 done · Waiting for you to pick a take"
CARD = {"id": "card", "model": TITLE, "input": {"text": "{name}", "palette": "{look}", "resolution": "480p"}}


@pytest.mark.slow
def test_a_row_is_tried_the_rest_is_approved_once_and_an_undone_edit_costs_nothing(service, open_sheet):
    rows = [{"name": name, "tagline": "Good"} for name in ("mug", "lamp", "jug")]
    page = open_sheet(sheet_of(STILL, CLIP, VOICE, rows=rows))
    page.wait(lambda: page.make_text == "Make 9 about $1.07")
    assert page.says(1, "clip") == "Not made · $0.35"
    page.click_cell(2, "name")
    assert page.bar.try_button.text() == "Try this row · $0.36"
    page.click(page.bar.try_button)
    page.wait_for_made(3)
    assert page.cell(2, "clip").chosen and len(service.tools.ledger) == 3

    page.click(page.bar.make_button)
    page.desk.answer("Cancel")
    page.wait(page.bar.make_button.isEnabled)
    assert len(service.tools.ledger) == 3
    page.key("Ctrl+Return")
    page.desk.answer("Make")
    page.wait_for_made(9)

    page.type(3, "tagline", "Better")
    page.wait(lambda: page.says(3, "voice").startswith("Text changed. $0.00"))
    assert (page.bar.summary.text(), page.bar.kept.text()) == ("1 to make,", "8 kept from before")
    page.click(page.workspace.undo_button)
    page.wait(lambda: page.make_text == "All made")
    assert len(service.tools.ledger) == 9

    page.click_cell(1, "still")
    page.key("Ctrl+R")
    page.wait(lambda: page.says(1, "still").startswith("2 takes"))
    assert len(service.tools.ledger) == 10


@pytest.mark.slow
def test_make_takes_in_the_cell_that_is_being_typed_and_asks_if_that_costs_more(service, open_sheet):
    page = open_sheet(sheet_of(STILL))
    page.start_typing(3, "Name", "jug")
    page.click(page.bar.make_button)
    page.desk.answer("Make")
    page.wait_for_made(3)
    assert sorted(charge.input["prompt"] for charge in service.tools.ledger) == ["A jug", "A lamp", "A mug"]


@pytest.mark.slow
def test_a_row_goes_on_from_the_take_that_is_picked_while_another_waits(service, open_sheet):
    page = open_sheet(sheet_of(STILL, CLIP))
    page.click(page.panel.pick)
    page.wait(lambda: page.make_text.startswith("Make 6"))
    page.click(page.bar.make_button)
    page.desk.answer("Make")
    page.wait(lambda: page.bar.pick_button.text() == "Pick 2 takes")
    assert page.says(1, "still").startswith("Pick one. 2 takes")
    assert page.says(1, "clip") == "Waits for your pick"
    page.wait(lambda: [card.status.text() for card in page.desk.queue.cards.values()] == [WAITS_FOR_PICK])
    page.click(page.bar.pick_button)
    dialog = page.dialog(TakesDialog)
    page.click(dialog.tiles[1])
    picked = dialog.shown
    page.click(dialog.use_button)
    page.wait(lambda: dialog.title.text() == "still, row 2")
    page.wait(lambda: page.cell(1, "clip").chosen)
    assert page.cell(1, "clip").chosen.input["image_url"] == picked.assets[0].id
    assert page.cell(2, "still").state is CellState.TO_PICK
    dialog.reject()


def test_stop_cancels_the_run_even_after_an_edit_has_left_it_no_cell(service, open_sheet):
    page = open_sheet(sheet_of(STILL))
    page.desk.run(page.desk.studio.jobs.set_paused(True))
    page.click(page.bar.make_button)
    page.wait(lambda: page.says(1, "still") == "In the queue")
    page.field("prompt").enter("Another {name}")
    page.wait(lambda: page.bar.reason.text().startswith("Work from before your edit"))
    page.click(page.bar.stop_button)
    page.wait(lambda: page.bar.stop_button.isHidden() and page.bar.make_button.isEnabled())
    assert {job.state for job in page.desk.run(page.desk.studio.jobs.listing(10))} == {"canceled"}
    assert service.tools.ledger == []


def test_a_failed_cell_says_why_and_only_it_is_made_again(service, open_sheet):
    page = open_sheet(sheet_of(STILL))
    service.tools.next_ending = "failed"
    page.click(page.bar.make_button)
    page.wait_for_made(1)
    page.wait(lambda: page.says(1, "still").startswith("Failed. "))
    assert page.make_text.startswith("Make 1 ")
    page.click_cell(1, "still")
    page.key("Return")
    page.pick("Make this cell")
    page.wait_for_made(2)


@pytest.mark.slow
def test_a_result_is_done_again_for_other_rows_from_create_and_from_the_library(open_window):
    desk = open_window()
    desk.choose(TITLE)
    desk.type("text", "Episode one")
    desk.row("resolution").enter("480p")
    card = desk.result().assets[0]
    desk.click(desk.stage.steps.links[REPEAT])
    page = SheetDesk(desk)
    page.wait_for_made(1)
    page.type(2, page.sheet.table.columns[0], "Episode two")
    assert page.make_text == "Make 1 free"

    library = desk.bench.workspaces.show_library()
    finish(desk.qtbot, library.browser.reveal(card))
    library.actions.make_workflow()
    page.wait(lambda: page.texts() == [[card.id, "episode-one"]])
    library.actions.repeat()
    page.wait(lambda: page.texts() == [["Episode one"]])
    assert len(desk.run(desk.studio.sheets.listing())) == 3


def test_create_runs_a_saved_workflow_as_one_form_and_leaves_its_rows_alone(open_window):
    desk = open_window()
    saved = desk.run(desk.studio.sheets.put(sheet_of(CARD, name="Cards", inputs={"look": "ocean"})))
    desk.wait(lambda: saved.id in desk.listed())
    desk.browser.list.clicked.emit(desk.browser.list.index_of(saved.id))
    form = desk.bench.workspaces.run_form
    rows = desk.wait(lambda: form.form_view).rows
    assert {name: row.value() for name, row in rows.items()} == {"Name": "mug", "look": "ocean"}
    rows["Name"].enter("kettle")
    desk.wait(lambda: form.draft.is_priced and form.make_button.isEnabled())
    desk.press("Ctrl+Return")
    desk.wait(lambda: desk.stage.asset)
    assert desk.stage.job.input == {"text": "kettle", "palette": "ocean", "resolution": "480p"}
    assert desk.run(desk.studio.sheets.get("Cards")) == saved
    desk.choose(TITLE)
    assert desk.panel.isVisible() and form.isHidden()

    desk.click(desk.wait(lambda: next(iter(desk.queue.rows.values()), None)))
    desk.wait(lambda: desk.window.workspace == "workflows")


def test_variations_from_a_table_open_as_a_workflow_that_ctrl_k_finds(open_window, tmp_path):
    desk = open_window()
    page = SheetDesk(desk)
    desk.bench.workspaces.show_create()
    desk.choose(TITLE)
    desk.click(desk.panel.variations_button)
    dialog = page.dialog(VariationsDialog)
    desk.click(dialog.load_button)
    page.choose_file(
        samples.saved(tmp_path / "titles.csv", b"text,subtitle,note\nOne,First,a\nTwo,Second,b\n")
    )
    page.wait(lambda: page.make_text == "Make 2 free")
    assert page.sheet.table.columns == ("text", "subtitle", "note")
    assert page.cell(2, page.sheet.workflow.steps[0].id).input.values["subtitle"] == "Second"

    desk.press("Ctrl+1")
    desk.press("Ctrl+K")
    palette = desk.wait(QApplication.activeModalWidget)
    palette.search.setText(page.sheet.workflow.name)
    desk.wait(lambda: any(match.detail == "Workflow · 1 step" for match in palette.found))
    palette.reject()


def test_results_go_by_their_workflow_and_are_offered_names_like_the_saved_steps(open_sheet):
    first = {"id": "card", "model": TITLE, "input": {"text": "{product}", "resolution": "480p"}}
    second = {"id": "post", "model": TITLE, "input": {"text": "New: {product}", "resolution": "480p"}}
    sheet = edits.with_saved_names(sheet_of(first, second, rows=[{"product": "mug"}]), {"post": "{product}"})
    page = open_sheet(sheet)
    page.wait(page.bar.make_button.isEnabled)
    page.click(page.bar.make_button)
    page.wait_for_made(2)
    made = page.desk.run(page.desk.studio.assets.get(page.cell(1, "post").chosen.assets[0].id))
    assert run_text(made, 2) == f"2 from {sheet.workflow.name}"
    page.click(page.workspace.export_button)
    dialog = page.dialog(ResultsExportDialog)
    assert [box.text() for box in dialog.boxes.values()] == ["{product}-card", "{product}"]
    dialog.reject()
