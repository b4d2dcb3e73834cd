import threading

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QColorDialog

from mediastudio.timeline import caption_preview
from mediastudio.timeline.model import CaptionStyle
from mediastudio.transcripts.transcript import Transcript, Word
from tests.support import samples
from tests.support.transcripts_workspace import opened


def export_dialog(desk, text="tide."):
    transcript = Transcript((Word("Low", 0.2, 0.8), Word(text, 1, 1.6)), ("Ann",), "en", 2)
    workspace, viewer = opened(desk, transcript, samples.clip(), "boat.mp4")
    workspace.offer_captions()
    desk.press("Ctrl+Shift+E")
    return desk.wait(QApplication.activeModalWidget), viewer


def test_a_style_is_chosen_by_sight_saved_and_burned_in(open_window, tmp_path, monkeypatch):
    threads = set()
    paint = caption_preview.caption_painter
    monkeypatch.setattr(
        caption_preview,
        "caption_painter",
        lambda *given: threads.add(threading.current_thread()) or paint(*given),
    )
    desk = open_window()
    dialog, viewer = export_dialog(desk)
    editor = dialog.captions
    tiles = [*editor.looks.tiles.values(), *editor.fonts.tiles.values()]
    desk.wait(lambda: all(tile.picture for tile in tiles) and editor.save_button.text() == "Saved")
    assert len({bytes(tile.picture.constBits()) for tile in tiles}) == 6
    assert not editor.highlight_colours.isVisible()
    assert editor.size_slider.geometry().center().y() == editor.positions.geometry().center().y()

    for choice in (
        editor.looks.tiles["highlight"],
        editor.fonts.tiles["serif"],
        editor.positions.buttons["top"],
    ):
        before = editor.view.picture
        desk.click(choice)
        desk.wait(lambda before=before: editor.view.picture != before)
    desk.click(editor.colours.swatches["yellow"])
    desk.click(editor.highlight_colours.other)
    picker = desk.wait(lambda: editor.findChild(QColorDialog))
    picker.setCurrentColor(QColor("#123456"))
    picker.accept()
    chosen = CaptionStyle("highlight", "serif", 1, "#ffe14d", "top", highlight_colour="#123456")
    desk.wait(lambda: editor.caption_style == chosen)
    assert desk.run(desk.studio.captions.style()) == CaptionStyle()
    desk.click(editor.save_button)
    desk.wait(lambda: editor.save_button.text() == "Saved")

    editor.size_slider.setValue(30)
    dialog.folder.edit.setText(str(tmp_path))
    dialog.accept()
    desk.wait(lambda: viewer.status_area.message.text().startswith("Saved"))
    [burning] = (job for job in desk.run(desk.studio.jobs.listing()) if job.task == "burn-captions")
    assert (burning.input["style"]["size"], burning.input["style"]["font"]) == (1.5, "serif")
    assert desk.run(desk.studio.captions.style()) == chosen
    assert threads and threading.main_thread() not in threads


def test_the_editor_says_why_it_cannot_draw_and_is_only_there_for_video(open_window):
    desk = open_window()
    dialog, _ = export_dialog(desk, "\U00018b00")
    desk.wait(lambda: "No font" in dialog.captions.view.problem)
    wide = dialog.width()
    dialog.format.setCurrentIndex(0)
    desk.wait(lambda: dialog.width() < wide * 0.6)
    assert not dialog.captions.isVisible()
    dialog.reject()
