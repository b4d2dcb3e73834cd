"""Bringing files in, and taking them out."""

import threading

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from mediastudio.library import intake
from mediastudio.ui.widgets.labels import WrappingLabel
from tests.support import samples
from tests.support.driving import TITLE, make
from tests.support.window import drop
from tests.ui.library.shelves import HELD, KEY, files, selected, three


def test_a_dropped_folder_goes_in_but_for_its_bad_file(shelves, tmp_path):
    assert shelves.browser.empty.isVisible()
    (dropped := tmp_path / "holiday #1").mkdir()
    kinds = {"a.png": samples.picture(), "b.mp4": samples.clip(), "c.wav": samples.tone(), "d.png": b""}
    for name, content in kinds.items():
        samples.saved(dropped / name, content)
    drop(shelves.desk.window, files(dropped))
    shelves.says("Imported 3 files. d.png is empty.")
    shelves.shows("c.wav", "b.mp4", "a.png")
    shelves.wait(lambda: all(tile.picture and not tile.picture.image.isNull() for tile in shelves.tiles()))


def test_canceling_an_import_keeps_what_is_in(shelves, tmp_path, monkeypatch):
    paths = [samples.saved(tmp_path / f"{n}.png", samples.noise(seed=n)) for n in range(3)]
    copy = intake.copy_hashing
    at_second = threading.Event()

    def stalling(file, target, report):
        while file.name == str(paths[1]):
            at_second.set()
            report(0)
        return copy(file, target, report)

    monkeypatch.setattr(intake, "copy_hashing", stalling)
    drop(shelves.desk.window, files(*paths))
    shelves.wait(at_second.is_set)
    [task] = shelves.library.status_area.rows
    shelves.wait(lambda: "2 of 3" in task.words.text())
    shelves.desk.click(task.cancel_button)
    shelves.says("Stopped")
    shelves.shows("0.png")


def test_a_picture_and_a_text_are_pasted(shelves):
    QApplication.clipboard().setImage(QImage.fromData(samples.picture()))
    shelves.desk.press("Ctrl+V")
    shelves.shows("pasted.png")
    QApplication.clipboard().setText("<b>Notes</b> on the shoot")
    shelves.desk.press("Ctrl+V")
    shelves.wait(lambda: len(shelves.grid.listing) == 2)
    QApplication.clipboard().clear()


def test_an_import_is_selected_even_if_a_filter_hid_it(shelves, tmp_path):
    three(shelves)
    shelves.browser.search.setText("red")
    shelves.shows("red.png")
    paths = [samples.saved(tmp_path / f"{n}.png", samples.noise(seed=n)) for n in range(2)]
    drop(shelves.desk.window, files(*paths))
    shelves.shows("1.png", "0.png", "blue.png", "green.png", "red.png")
    shelves.wait(lambda: selected(shelves) == ["1.png", "0.png"])


def test_a_long_import_leaves_alone_what_was_selected_meanwhile(shelves, tmp_path, monkeypatch):
    three(shelves)
    copy = intake.copy_hashing
    may_go_on = threading.Event()
    monkeypatch.setattr(intake, "copy_hashing", lambda *args: may_go_on.wait(60) and copy(*args))
    drop(shelves.desk.window, files(samples.saved(tmp_path / "slow.png", samples.noise())))
    shelves.wait(lambda: shelves.library.status_area.rows)
    shelves.click(2)
    may_go_on.set()
    shelves.says("Imported slow.png")
    shelves.shows("slow.png", "blue.png", "green.png", "red.png")
    assert selected(shelves) == ["red.png"]
    shelves.desk.click(shelves.library.status_area.offer_button)
    shelves.wait(lambda: selected(shelves) == ["slow.png"])


def test_many_are_converted_and_exported_and_nothing_is_overwritten(shelves, tmp_path, monkeypatch):
    three(shelves)
    shelves.qtbot.keyClick(shelves.grid, KEY.Key_A, HELD.ControlModifier)
    shelves.desk.press("Ctrl+Shift+T")
    shelves.desk.pick_from_menu("WebP picture")
    shelves.says("Made 3 derivatives.")
    shelves.shows("blue.png", "green.png", "red.png")
    monkeypatch.setenv("HOME", str(tmp_path))
    (out := tmp_path / "~old drafts").mkdir()  # There is no such user, so it is a plain name.
    samples.saved(out / "red.png", b"mine")
    shelves.desk.press("Ctrl+Shift+E")
    shelves.wait(QApplication.activeModalWidget).folder.edit.setText(out.name)
    shelves.desk.answer("Export")
    shelves.says("Saved 3 files")
    assert len([*out.iterdir()]) == 4 and (out / "red.png").read_bytes() == b"mine"
    dragged = sorted(url.fileName() for url in shelves.wait(shelves.library.mime).urls())
    assert dragged == ["blue.png", "green.png", "red.png"]


@pytest.mark.slow
def test_a_file_exported_with_its_recipe_restores_the_form(shelves, tmp_path):
    desk = shelves.desk
    values = {"text": "The tide", "resolution": "480p"}
    [card] = desk.run(make(desk.studio, TITLE, **values)).assets
    saved = desk.run(desk.studio.exports.save(card, tmp_path / "card.jpg", "inside"))
    desk.press("Ctrl+1")
    drop(desk.window, files(samples.saved(tmp_path / "plain.png", samples.picture())))
    desk.wait(lambda: "carries no recipe" in desk.panel.notice.findChild(WrappingLabel).text())
    drop(desk.window, files(saved))
    desk.wait(lambda: desk.panel.model.id == TITLE and desk.panel.inputs.values() == values)
