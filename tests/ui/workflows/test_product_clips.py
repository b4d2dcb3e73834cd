"""From a spreadsheet to narrated clips, by clicking."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from mediastudio.ui.workflows.export_dialog import ResultsExportDialog


@pytest.mark.slow
def test_a_spreadsheet_becomes_clips_and_another_voice_leaves_the_cards_alone(open_sheet, tmp_path):
    table = tmp_path / "products.csv"
    table.write_text("Name;Tagline\nMug;Warm\nLamp/2;Bright\n", encoding="utf-8-sig")
    page = open_sheet()
    page.click(page.workspace.start_page.cards["Product clips"])
    page.click(page.workspace.rows_button)
    page.pick("Import a spreadsheet")
    page.choose_file(table)
    page.wait(lambda: page.make_text == "Make 6 free")
    page.click_heading("clip")
    combo = page.field("resolution").editor.combo
    page.click(combo)
    place = combo.view().visualRect(combo.model().index(combo.findText("480p"), 0)).center()
    page.clicks += 1
    page.qtbot.wait(
        QApplication.doubleClickInterval() + 50
    )  # Sooner, Qt takes it for the click that opened it.
    page.qtbot.mouseClick(combo.view().viewport(), Qt.MouseButton.LeftButton, pos=place)
    page.click(page.bar.make_button)
    page.wait_for_made(6)
    assert page.clicks == 10
    clip = page.cell(2, "clip").chosen.assets[0]
    assert clip.info.height == 480 and clip.info.duration > 0.5
    assert page.make_text == "All made" and page.desk.stage.job is None

    cards = [page.cell(row, "card").chosen.id for row in (1, 2)]
    page.clicks = 0
    page.click(page.workspace.values_bar.chips["voice"])
    page.pick("LJSpeech")
    page.wait(lambda: page.says(1, "speech") == "Voice changed. Free to make again")
    page.wait(lambda: page.says(2, "clip") == f"Out of date. Free. {clip.filename}")
    assert page.make_text == "Make 4 free"
    page.click(page.bar.make_button)
    page.wait_for_made(6)
    assert page.clicks == 3
    assert [page.cell(row, "card").chosen.id for row in (1, 2)] == cards
    assert page.cell(1, "speech").chosen.input["voice_id"] == "en_US-ljspeech-medium"
    assert page.workspace.values_bar.chips["voice"].text() == "voice = LJSpeech ▾"

    page.click_cell(1, "speech", x=16)
    page.wait(lambda: page.view.sound.player.position > 0.1)

    page.click(page.workspace.export_button)
    dialog = page.dialog(ResultsExportDialog)
    dialog.folder.edit.setText(str(tmp_path / "out"))
    dialog.boxes["card"].setPlainText("cards/{row} {tagline}")
    page.click(dialog.export_button)
    page.wait(lambda: page.message.startswith("Saved 4 files"))
    saved = sorted(path.relative_to(tmp_path / "out").as_posix() for path in (tmp_path / "out").rglob("*.*"))
    assert saved == ["Lamp-2.mp4", "Mug.mp4", "cards/1 Warm.png", "cards/2 Bright.png", "results.csv"]
