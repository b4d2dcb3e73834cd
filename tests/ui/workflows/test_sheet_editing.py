"""Typing, pasting, dropping and rearranging, with nothing run."""

import json

import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QLabel

from mediastudio.ui.workflows.match_dialog import MatchDialog
from mediastudio.ui.workflows.model_picker import ModelPicker
from mediastudio.ui.workflows.review_dialog import ReviewDialog
from mediastudio.ui.workflows.values_bar import ValueDialog
from tests.support import samples
from tests.support.driving import PAN_ZOOM, PIPER, TITLE
from tests.support.window import drop, unnamed
from tests.support.workflows import sheet_of

CARD = {"id": "card", "model": TITLE, "input": {"text": "{name}", "subtitle": "{tagline}"}}
SPEECH = {"id": "speech", "model": PIPER, "input": {"text": "{name}"}}
RIGHT = Qt.MouseButton.RightButton


def add_step(page, model_id):
    count = len(page.sheet.workflow.steps)
    page.click(page.workspace.step_button)
    models = page.dialog(ModelPicker).browser.list
    page.wait(lambda: models.index_of(model_id).isValid())
    models.scrollTo(index := models.index_of(model_id))
    page.qtbot.mouseClick(models.viewport(), Qt.MouseButton.LeftButton, pos=models.visualRect(index).center())
    page.wait(lambda: len(page.sheet.workflow.steps) > count)
    page.settle()


def drop_files(page, *paths):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path) for path in paths])
    drop(page.workspace.pane, mime)


@pytest.mark.slow
def test_a_workflow_is_built_from_nothing_and_is_there_after_a_restart(open_sheet):
    page = open_sheet()
    page.click(page.workspace.start_page.new_button)
    page.wait(lambda: page.make_text == "Add a step first")
    for model_id in (TITLE, PIPER, PAN_ZOOM):
        add_step(page, model_id)
    assert page.inputs() == {
        "picture": {"text": "{name}"},
        "speech": {"text": "{name}"},
        "clip": {"image_url": "{picture}", "audio_url": "{speech}"},
    }
    assert (page.make_text, page.says(1, "picture")) == ("Fill in a row first", "Fill in the row")
    page.type(1, "name", "<b>Mug</b> & {co}")
    page.type(2, "name", "Lamp")
    assert (page.make_text, page.says(2, "clip")) == ("Make 6 free", "Not made · free")
    page.click_cell(1, "picture")
    assert page.field("text").preview.text() == "Row 1 gives: “<b>Mug</b> & {co}”"
    assert {label.textFormat() for label in page.panel.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    assert unnamed(page.desk.window) == []
    page.start_typing(3, "name", "Jug")
    sheet = page.sheet
    again = open_sheet()
    assert again.sheet.workflow == sheet.workflow
    assert again.texts() == [["<b>Mug</b> & {co}"], ["Lamp"], ["Jug"]]


def test_any_field_takes_a_column_or_a_value_and_gives_it_a_type(open_sheet):
    page = open_sheet(sheet_of(CARD, SPEECH))
    box = page.field("text").box
    box.setFocus()
    page.qtbot.keyClicks(box, ": {tag")
    page.qtbot.keyClick(page.wait(QApplication.activePopupWidget), Qt.Key.Key_Return)
    assert page.inputs()["card"]["text"] == "{name}: {Tagline}"
    page.qtbot.keyClick(box, Qt.Key.Key_Backspace)
    assert page.inputs()["card"]["text"] == "{name}: "

    page.click(page.field("palette").link_button)
    page.pick("A new column")
    assert page.texts()[0] == ["mug", "Keeps the heat in", ""] and page.says(1, "colours") == "dusk"
    page.click_cell(2, "colours")
    page.key("F2")
    page.pick("Ocean")
    page.wait(lambda: page.field("palette").preview.text() == "Row 2 gives: “ocean”")
    assert page.desk.window.workspace == "workflows"

    page.click_heading("speech")
    page.qtbot.keyClicks(page.field("speed").editor.edit, "{")
    page.pick("A new value")
    assert page.sheet.workflow.inputs == {"speed": ""}
    page.click(page.workspace.values_bar.chips["speed"])
    dialog = page.dialog(ValueDialog)
    dialog.name.setText("pace")
    dialog.text.setPlainText("9")
    page.click(dialog.yes_button)
    page.wait(lambda: page.says(1, "speech").startswith("Speed: "))
    assert page.inputs()["speech"]["speed"] == "{pace}" and page.field("speed").remark
    page.click(page.field("speed").link_button)
    page.pick("A fixed value")
    page.click(page.field("voice_id").editor.button)
    page.pick("John")
    assert page.inputs()["speech"] == {"text": "{name}", "voice_id": "en_US-john-medium"}
    page.wait(lambda: page.field("voice_id").editor.button.words == "John")


def test_columns_steps_and_rows_are_rearranged_and_every_edit_is_undone(open_sheet):
    page = open_sheet(sheet_of(CARD, SPEECH))
    original = page.sheet
    page.click_heading("Name", RIGHT)
    page.pick("Rename the column")
    page.answer_with("product")
    page.wait(lambda: page.field("text").box.text() == "{product}")
    page.click_cell(1, "product")
    page.key("Ctrl+Right")
    page.key("Ctrl+Down")
    assert page.texts() == [["Light where you read", "lamp"], ["Keeps the heat in", "mug"]]
    page.key("Insert")
    page.settle()
    assert page.make_text == "Make 4 free"  # A blank row is left out.
    page.view.column_header.moveSection(3, 2)
    assert page.view.cells.names == ["Tagline", "product", "speech", "card"]
    page.click_heading("card", RIGHT)
    page.pick("Remove the step")
    page.click_cell(1, "Tagline")
    page.key("Ctrl+Del")
    edited = page.sheet
    assert (list(page.inputs()), page.texts()) == (["speech"], [["Keeps the heat in", "mug"], ["", ""]])
    for _ in range(7):
        page.key("Ctrl+Z")
    assert page.sheet is original and not page.workspace.undo_button.isEnabled()
    for _ in range(7):
        page.key("Ctrl+Shift+Z")
    assert page.sheet is edited


def test_pasting_fills_cells_or_replaces_the_rows_and_a_wrong_cell_is_named(open_sheet):
    page = open_sheet(sheet_of(CARD, SPEECH))
    QGuiApplication.clipboard().setText('pan\t"Two\nlines"\n\tNo name\n')
    page.click_cell(2, "Name")
    page.key("Ctrl+V")
    page.wait(lambda: page.make_text == "Make 1 row to mend")
    assert page.texts()[1:] == [["pan", "Two\nlines"], ["", "No name"]]
    assert page.bar.reason.text() == "Row 3, step card. Text: Required. It comes from the column Name."
    assert page.bar.skip_button.text() == "Make the other rows · free"
    page.click(page.bar.mend_button)
    assert page.field("text").remark.startswith("Required.") and not page.bar.try_button.isEnabled()
    page.view.selectRow(1)
    page.view.setFocus()
    page.key("Ctrl+C")
    assert QGuiApplication.clipboard().text() == 'pan\t"Two\nlines"\t\t'

    QGuiApplication.clipboard().setText("Product\tTAGLINE\njug\tPours\n")
    page.key("Ctrl+V")
    assert page.dialog(MatchDialog).combos["name"].currentText() == "Product"
    page.qtbot.keyClick(page.dialog(MatchDialog).combos["name"], Qt.Key.Key_Return)
    page.wait(lambda: page.make_text == "Make 2 free")
    assert page.texts() == [["jug", "Pours"]] and page.inputs()["speech"] == {"text": "{Product}"}


def test_three_columns_and_three_steps_are_in_view_at_1280_by_720(open_sheet):
    clip = {"id": "clip", "model": PAN_ZOOM, "input": {"image_url": "{card}", "audio_url": "{speech}"}}
    rows = [{"name": "Cardamom bun", "tagline": "Dark, dense and baked at dawn", "cost": "4.20"}]
    page = open_sheet(sheet_of(CARD, SPEECH, clip, rows=rows))
    page.desk.window.show_pane("queue", shown=False)
    page.desk.window.resize(1280, 720)
    page.wait(lambda: page.desk.window.width() == 1280)
    page.wait(lambda: page.view.column_header.length() <= page.view.viewport().width())


def test_dropped_pictures_and_a_folder_become_rows_that_show_no_id(open_sheet, tmp_path):
    (tmp_path / "shots").mkdir()
    paths = [
        samples.saved(tmp_path / "shots" / f"{each}.png", samples.picture(colour=each))
        for each in ("red", "teal")
    ]
    page = open_sheet()
    drop_files(page, *paths)
    page.wait(lambda: page.draft.is_open and page.says(2, "file") == "teal.png")
    add_step(page, PAN_ZOOM)
    assert page.make_text == "Make 2 free"
    page.wait(lambda: page.field("image_url").preview.text() == "Row 1 gives: “red.png”")
    page.desk.run(page.desk.studio.curation.delete([page.texts()[0][0]]))
    page.wait(lambda: page.says(1, "file").endswith("red.png, in the trash"))
    page.desk.run(page.desk.studio.curation.empty_trash())
    page.wait(lambda: page.says(1, "file") == "Deleted file" and page.make_text.endswith("to mend"))
    assert "ast_" not in page.says(1, "clip") + page.bar.reason.text()

    drop_files(page, tmp_path / "shots")
    page.wait(lambda: page.make_text == "Make 2 free")
    page.wait(lambda: page.workspace.lookups.picture_at(paths[0]))
    drop_files(page, samples.saved(tmp_path / "broken.xlsx", b"Not a workbook"))
    page.wait(lambda: "broken.xlsx" in page.message)
    assert page.texts() == [["red.png", "red"], ["teal.png", "teal"]]


def test_a_workflow_is_copied_renamed_deleted_put_back_and_saved_to_a_file(open_sheet, tmp_path):
    page = open_sheet(sheet_of(CARD, name="Cards & more"))

    def choose(entry):
        page.click(page.workspace.title_button)
        page.pick(entry)

    choose("Duplicate")
    page.wait(lambda: page.sheet.workflow.name == "Cards & more 2")
    choose("Rename")
    page.answer_with("Posters")
    page.wait(lambda: page.workspace.title_button.text() == "Posters ▾")
    choose("Delete")
    page.wait(lambda: page.message.startswith("Deleted Posters"))
    assert [each.name for each in page.desk.run(page.desk.studio.sheets.listing())] == ["Cards & more"]
    page.click(page.workspace.status_area.offer_button)
    page.wait(lambda: page.sheet.workflow.name == "Posters")
    choose("Cards && more")
    page.wait(lambda: page.sheet.workflow.name == "Cards & more")
    page.settle()  # Each sheet is priced, however soon it follows the last.
    page.desk.run(page.desk.studio.sheets.put_by_name(sheet_of(CARD, SPEECH, name="Cards & more")))
    page.wait(lambda: "speech" in page.inputs())
    page.click(page.workspace.undo_button)
    choose("Save to a file")
    page.choose_file(tmp_path / "cards.json")
    page.wait(lambda: page.message.startswith("Saved cards.json"))
    assert json.loads((tmp_path / "cards.json").read_text())["steps"] == [CARD]


def test_a_file_shows_what_it_reads_and_costs_before_it_is_added(service, open_sheet, tmp_path):
    clip = {"id": "clip", "model": "acme/animate", "input": {"prompt": "{name}", "image_url": "logo.png"}}
    path = samples.saved(tmp_path / "theirs.json", json.dumps({"steps": [clip]}).encode())
    logo = samples.saved(tmp_path / "logo.png", samples.picture())
    page = open_sheet()
    drop_files(page, path)
    dialog = page.dialog(ReviewDialog)
    assert dialog.files.text() == str(logo)
    assert dialog.cost.text().startswith("For each row: about $0.35.")
    page.desk.answer("Add the workflow")
    page.wait(lambda: page.view.cells.names == ["name", "clip"])
    assert service.tools.ledger == [] and page.desk.run(page.desk.studio.assets.newest()) == []
