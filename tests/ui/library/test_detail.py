"""The detail pane, the viewer and the words that they use."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider

from mediastudio.ui.library.lineage_view import LineageGraph
from mediastudio.ui.library.recipe_view import FactsTable, edit_facts
from mediastudio.ui.widgets.formatting import shortened
from tests.support import samples
from tests.support.driving import make
from tests.support.standin_models import ANIMATE, PICTURES
from tests.ui.library.shelves import KEY, Shelves, detail_button, selected, three


@pytest.mark.slow
def test_the_detail_has_the_recipe_the_lineage_and_the_chains_cost(service, open_window):
    shelves = Shelves(desk := open_window())
    [still] = desk.run(make(desk.studio, PICTURES, prompt="A <b>fox</b>", seed=7)).assets
    [clip] = desk.run(make(desk.studio, ANIMATE, prompt="It runs", image_url=still.id)).assets
    shelves.browser.load()
    shelves.shows(clip.filename, still.filename)
    shelves.click(0)
    graph = shelves.wait(lambda: shelves.detail.body.findChild(LineageGraph))
    assert set(graph.nodes) == {still.id, clip.id}
    assert any("354 credits" in text and "2 paid jobs" in text for text in shelves.words())
    graph.nodes[still.id].opened.emit()
    shelves.wait(lambda: "A <b>fox</b>" in shelves.detail.body.findChild(FactsTable).facts.values())
    desk.press("Ctrl+R")
    desk.wait(lambda: desk.window.workspace == "create" and desk.panel.model.id == PICTURES)
    desk.wait(lambda: desk.panel.inputs.values() == {"prompt": "A <b>fox</b>", "seed": 7})


@pytest.mark.slow
def test_taking_the_sound_makes_and_selects_a_new_asset(shelves):
    clip = shelves.add(**{"clip.mp4": samples.clip()})
    shelves.click(0)
    shelves.desk.press("Ctrl+Shift+X")
    shelves.desk.pick_from_menu("Take the sound")
    shelves.wait(lambda: shelves.detail.title.text() == "clip-sound.wav")
    assert shelves.detail.details.assets[0].source_id == clip.id


def test_every_control_has_a_name(shelves):
    three(shelves)
    shelves.click(0)
    shelves.wait(lambda: shelves.detail.details and shelves.detail.details.lineage)
    kinds = (QAbstractButton, QLineEdit, QComboBox, QSlider)
    controls = [w for kind in kinds for w in shelves.desk.window.findChildren(kind) if w.isVisible()]
    assert len(controls) > 20
    assert [w for w in controls if not (w.accessibleName() or getattr(w, "text", str)())] == []


def test_the_keyboard_keeps_its_place_when_a_button_goes_away(shelves):
    three(shelves)
    shelves.click(0)
    (keep := detail_button(shelves, "Keep")).setFocus()
    shelves.qtbot.keyClick(keep, KEY.Key_Space)
    assert detail_button(shelves, "Kept").hasFocus()
    shelves.desk.press("Ctrl+M")
    shelves.says("To compare")
    (dismiss := shelves.library.status_area.dismiss_button).setFocus()
    shelves.qtbot.keyClick(dismiss, KEY.Key_Space)
    assert shelves.grid.hasFocus()


def test_a_refusal_goes_with_its_selection_and_the_viewer_steps_through_the_grid(shelves):
    three(shelves)
    shelves.desk.press("Ctrl+T")
    shelves.says("Select an asset first.")
    shelves.click(0)
    assert not shelves.library.status_area.message.isVisible()

    shelves.qtbot.keyClick(shelves.grid, KEY.Key_Return)
    viewer = shelves.wait(QApplication.activeModalWidget)
    assert viewer.count.text() == "1 of 3" and not viewer.previous_button.isEnabled()
    for key in (KEY.Key_Right, KEY.Key_PageDown, KEY.Key_Right, KEY.Key_Left):
        shelves.qtbot.keyClick(viewer.preview.picture, key)
    shelves.wait(lambda: viewer.name.text() == "green.png")
    viewer.accept()
    shelves.wait(lambda: selected(shelves) == ["green.png"])


def test_only_words_that_cannot_wrap_are_shortened():
    assert shortened(f"Made {'a' * 200}.png now") == f"Made {'a' * 24}…{'a' * 12}.png now"
    for wrapping in ("港の夕暮れ" * 20, "/folder" * 20):
        assert shortened(wrapping) == wrapping


def test_an_edits_times_have_their_unit():
    assert [*edit_facts({"start": 1.1, "end": 60.0}).values()] == ["1.1 s", "60 s"]
