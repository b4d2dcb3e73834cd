"""Live previews, and palettes, typefaces, caption looks and voices that are chosen by sight."""

import io
import time

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog

from mediastudio.backends.local.models import title_card
from mediastudio.catalog.fields import UNSET
from mediastudio.timeline.palettes import PALETTES
from mediastudio.ui.looks import live_preview
from tests.support.window import unnamed

pytestmark = pytest.mark.slow

TITLE = "local/image/title-card"
AUDIOGRAM = "local/video/audiogram"
PIPER = "local/speech/piper"
KEY = Qt.Key


def corner(image):
    return image.pixelColor(0, 0).getRgb()[:3]


def is_near(found, code):
    return all(abs(a - b) < 6 for a, b in zip(found, bytes.fromhex(code[1:]), strict=True))


def previewed(desk):
    """Waits until the preview has caught up with the form."""
    live = desk.stage.live
    desk.wait(lambda: live.isVisible() and not live._updating_task.is_busy and not live.view.is_drawing)
    return live.view.picture.image


@pytest.fixture
def desk(open_window):
    desk = open_window()
    desk.choose(TITLE)
    return desk


def test_a_title_card_previews_as_it_is_typed_and_makes_nothing(desk):
    first = previewed(desk).copy()
    desk.type("text", "Harbour lights")
    desk.click(desk.row("palette").editor.picker.swatches.tiles["paper"])

    shown = previewed(desk)
    card = title_card.draw(title_card.MODEL.with_defaults({"text": "Harbour lights", "palette": "paper"}))
    card.thumbnail((shown.width(), shown.width()))
    assert is_near(corner(first), PALETTES["dusk"].top_left)
    assert (
        bytes(shown.convertToFormat(QImage.Format.Format_RGBA8888).constBits())
        == card.convert("RGBA").tobytes()
    )
    assert desk.run(desk.studio.jobs.listing()) == [] and desk.run(desk.studio.assets.newest()) == []
    assert unnamed(desk.window) == []

    desk.row("text").editor.box.clear()
    desk.wait(lambda: desk.stage.live.view.empty.words.text() == "Fill in “Text”.")
    desk.choose(PIPER)
    desk.wait(desk.stage.preview.isVisible)


def test_a_result_replaces_the_preview_and_typing_on_does_not_hide_it_at_once(desk, monkeypatch):
    monkeypatch.setattr("mediastudio.ui.create.stage.RESULT_SECONDS", 3600)
    previewed(desk)
    desk.result()
    desk.type("text", "The next one")
    desk.run(desk.studio.look_previews.is_offered_by(TITLE))  # An update would have come back by now.
    assert desk.stage.preview.isVisible() and not desk.stage.live.isVisible()

    monkeypatch.setattr(live_preview.time, "monotonic", lambda now=time.monotonic: now() + 3600)
    desk.type("text", "And the next")
    previewed(desk)
    desk.click(desk.stage.live.result_button)
    assert desk.stage.keep_button.isVisible()


def test_arrow_keys_choose_a_palette_a_typeface_and_a_caption_look(desk):
    desk.choose(AUDIOGRAM)
    for name, key in (("palette", KEY.Key_Right), ("font", KEY.Key_Left), ("caption_style", KEY.Key_Down)):
        picker = desk.row(name).editor.picker
        tiles = getattr(picker, "swatches", picker).tiles.values()
        desk.wait(lambda tiles=tiles: all(tile.picture for tile in tiles))
        assert len({bytes(tile.picture.constBits()) for tile in tiles}) >= len(tiles) - 1
        [stop] = [tile for tile in tiles if tile.focusPolicy() & Qt.FocusPolicy.TabFocus]
        desk.qtbot.keyClick(stop, key)

    assert desk.panel.inputs.values() == {"palette": "ocean", "font": "mono", "caption_style": "plain"}


def test_own_colours_are_saved_used_changed_and_removed(desk):
    picker = desk.row("palette").editor.picker
    desk.click(picker.own_button)
    dialog = desk.wait(QApplication.activeModalWidget)
    for edit, text in zip(dialog.colours, ("FFF", "#eeeeee", "white", "#dddddd"), strict=True):
        edit.edit.selectAll()
        desk.qtbot.keyClicks(edit.edit, text)
    assert "hard to read" in dialog.message.text() and unnamed(dialog) == []
    dialog.colours[3].edit.selectAll()
    desk.qtbot.keyClicks(dialog.colours[3].edit, "003300")
    assert dialog.message.text() == ""
    desk.click(dialog.save_button)
    desk.wait(lambda: dialog.message.text() == "Give the palette a name.")
    desk.qtbot.keyClicks(dialog.name, "<b>Acme")
    desk.click(dialog.save_button)

    codes = "#ffffff #eeeeee #ffffff #003300"
    desk.wait(lambda: picker.name.text() == "<b>Acme" and picker.value == codes)
    assert desk.result().input["palette"] == codes

    desk.click(picker.own_button)
    dialog = desk.wait(QApplication.activeModalWidget)
    desk.click(dialog.remove_button)
    desk.wait(lambda: picker.name.text() == "Other colours")
    assert desk.panel.inputs.values()["palette"] == codes
    desk.click(dialog.undo_button)
    desk.wait(lambda: picker.name.text() == "<b>Acme")
    dialog.reject()


def test_a_logo_is_saved_from_its_field_and_offered_there_even_from_the_trash(desk, tmp_path):
    Image.new("RGBA", (60, 60), "#00ff00").save(tmp_path / "mark.png")
    editor = desk.row("logo_url").editor
    assert not editor.own_button.isVisible()
    editor.take([tmp_path / "mark.png"])
    desk.click(editor.save_button)
    desk.wait(lambda: not editor.save_button.isVisible())
    logo_id = editor.value()
    desk.click(editor.clear_button)
    desk.run(desk.studio.curation.delete([logo_id]))

    desk.click(editor.own_button)

    desk.wait(lambda: editor.value() == logo_id)
    shown = previewed(desk)
    assert shown.pixelColor(round(shown.width() * 0.95), round(shown.height() * 0.09)).name() == "#00ff00"
    assert desk.run(desk.studio.assets.get(logo_id)).trashed_at is None


def test_a_file_field_lists_only_its_kind_of_file(desk):
    desk.click(desk.row("image_url").editor.browse_button)
    dialog = desk.wait(lambda: desk.window.findChild(QFileDialog))
    pictures, everything = dialog.nameFilters()
    assert "*.png" in pictures and "*.mp4" not in pictures and everything.startswith("All files")
    dialog.reject()


def test_any_schema_can_mark_a_colour_or_a_share(form_of, qtbot):
    view = form_of(
        {
            "ink": {"type": "string", "ui": {"field": "colour"}},
            "mix": {
                "type": "number",
                "minimum": 0,
                "maximum": 1,
                "default": 0.25,
                "ui": {"field": "percent"},
            },
            "face": {"enum": ["comic", "sans"], "ui": {"field": "typeface"}},
        }
    )
    qtbot.mouseClick(view.rows["ink"].editor.picker.swatches["red"], Qt.MouseButton.LeftButton)
    assert view.rows["mix"].editor.amount.text() == "25%"
    qtbot.keyClick(view.rows["mix"].editor.slider, KEY.Key_Right)

    assert view.values() == {"ink": "#e5392f", "mix": 0.26}
    assert view.rows["face"].editor.combo.count() == 2  # A face that cannot be drawn leaves the plain list.


def test_the_colours_say_when_a_background_picture_covers_them(desk):
    Image.new("RGB", (16, 9)).save(content := io.BytesIO(), "PNG")
    picture = desk.run(desk.studio.assets.import_bytes(content.getvalue(), "coast.png"))

    desk.row("image_url").enter(picture.id)
    assert desk.row("palette").remark == "The background picture covers these."

    desk.row("image_url").enter(UNSET)
    assert desk.row("palette").remark == ""
