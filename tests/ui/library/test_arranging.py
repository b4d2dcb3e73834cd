"""Sorting, the list view, cropping a selection, and the space used."""

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication

from mediastudio.ui.library import browser
from mediastudio.ui.library.recipe_view import recipe_facts
from mediastudio.ui.library.view_options import ViewOptions
from mediastudio.ui.widgets.svg_image import svg_image
from tests.support import samples
from tests.ui.library.shelves import HELD, KEY, detail_button, selected, three


def click_header(shelves, title):
    header = shelves.grid.header
    [box] = [box for column, box in header.boxes().items() if column.title == title]
    shelves.qtbot.mouseClick(header, Qt.MouseButton.LeftButton, pos=box.center())


def modal(shelves, name):
    return shelves.wait(lambda: type(top := QApplication.activeModalWidget()).__name__ == name and top)


def test_the_list_keeps_the_selection_sorts_by_its_header_and_is_remembered(shelves):
    three(shelves)
    shelves.click(2)
    options = shelves.browser.view_options
    shelves.desk.click(options.list_button)
    assert shelves.grid.columns == 1 and selected(shelves) == ["red.png"]
    click_header(shelves, "Name")
    click_header(shelves, "Name")
    shelves.shows("red.png", "green.png", "blue.png")
    shelves.qtbot.keyClick(shelves.grid, KEY.Key_Down, HELD.ShiftModifier)
    assert selected(shelves) == ["red.png", "green.png"]
    again = ViewOptions(shelves.browser, shelves.browser._window_settings)
    assert (again.is_list, again.sort_button.text()) == (True, "Name, Z to A ▾")


def test_another_order_lists_every_asset_and_holds_a_new_one_back(shelves, monkeypatch):
    three(shelves)
    monkeypatch.setattr(browser, "FIRST_PAGE", 1)
    shelves.browser.view_options.set_order("oldest")
    shelves.shows("red.png", "green.png", "blue.png")
    shelves.desk.run(shelves.studio.assets.import_bytes(b"Hello", "new.txt"))
    shelves.wait(
        lambda: shelves.browser.new_button.isVisible() and "1 new" in shelves.browser.new_button.text()
    )
    shelves.qtbot.keyClick(shelves.grid, KEY.Key_A, HELD.ControlModifier)
    shelves.browser.view_options.set_order("name")
    shelves.shows("blue.png", "green.png", "new.txt", "red.png")
    assert selected(shelves) == ["blue.png", "green.png", "red.png"]


def test_a_selection_is_cropped_and_what_is_skipped_is_named(shelves):
    shelves.add(**{"wide.png": samples.picture((40, 20)), "square.png": samples.picture((20, 20))})
    shelves.qtbot.keyClick(shelves.grid, KEY.Key_A, HELD.ControlModifier)
    detail_button(shelves, "Crop or resize").click()
    dialog = modal(shelves, "FramingDialog")
    assert not dialog.yes_button.isEnabled()
    dialog.shapes.buttons["1:1"].click()
    assert [preview.caption for preview in dialog.previews] == ["20 × 20", "Stays 20 × 20"]
    dialog.yes_button.click()
    shelves.says("Made 1 file. Skipped 1 (already that shape and size): square.png.")
    shelves.shows("wide-cropped.png", "square.png", "wide.png")
    shelves.wait(lambda: selected(shelves) == ["wide-cropped.png"])


def test_the_space_dialog_empties_the_trash_and_leads_to_the_largest(shelves):
    unwanted = shelves.add(**{"long.txt": b"x" * 9000, "short.txt": b"x", "old.txt": b"y" * 2000})
    shelves.desk.run(shelves.studio.curation.delete([unwanted.id]))
    shelves.desk.click(shelves.library.filters.space_button)
    dialog = modal(shelves, "SpaceDialog")
    shelves.wait(dialog.trash.action.isEnabled)
    dialog.trash.action.click()
    question = modal(shelves, "RemovalDialog")
    assert question.words.text() == "This removes 1 asset for good, and frees 2.0 kB."
    question.yes_button.click()
    shelves.wait(lambda: dialog.remark.text() == "Freed 2.0 kB." and not dialog.trash.action.isEnabled())
    dialog.accept()
    shelves.shows("long.txt", "short.txt")
    assert shelves.grid.is_list


@pytest.mark.parametrize(
    "captions",
    [
        "WEBVTT\n\n00:00.000 --> 00:01.000\n<v Ann>Salt &amp; <00:00.500>tide\n\n"
        "00:01.000 --> 00:02.000\nturned.\n",
        "1\r\n00:00:00,000 --> 00:00:01,000\r\nSalt & tide\r\n\r\n"
        "2\r\n00:00:01,000 --> 00:00:02,000\r\nturned.",
    ],
)
def test_a_recipe_shows_captions_as_words_and_voices_by_name(captions):
    values = {"captions": captions, "voice": "en_US-ljspeech-medium"}
    recipe = {"model": "local/speech/piper", "model_name": "Piper", "input": values, "files": {}}
    facts = recipe_facts(recipe, {"en_US-ljspeech-medium": "LJSpeech"})
    assert list(facts.values()) == ["Piper", "2 timed captions: Salt & tide turned.", "LJSpeech"]


def test_a_tasks_recipe_leaves_out_what_is_unset_or_lies_deep():
    values = {"bumpers": [], "output": {"format": "mp3", "loudness": None, "layout": {"line_length": 42}}}
    recipe = {"model": "local/edit", "model_name": "Edit", "task": "edit", "input": values, "files": {}}
    assert list(recipe_facts(recipe).values()) == ["Edit", "Format: mp3"]


@pytest.mark.parametrize(
    "size",
    ['width="20" height="10"', 'viewBox="0,0,20,10"', "width='100%' height='100%' viewBox='0 0 20 10'", ""],
)
def test_an_svg_is_drawn_to_fit_however_it_states_its_size(qtbot, tmp_path, size):
    shapes = '<rect width="10" height="10" fill="red"/><rect x="10" width="10" height="10" fill="blue"/>'
    path = tmp_path / "a.svg"
    path.write_text(f'<!-- <svg> --><svg xmlns="http://www.w3.org/2000/svg" {size}>{shapes}</svg>')
    image = svg_image(path, QSize(400, 400))
    assert image.size() == QSize(400, 200)
    assert [image.pixelColor(x, 100).name() for x in (100, 300)] == ["#ff0000", "#0000ff"]
