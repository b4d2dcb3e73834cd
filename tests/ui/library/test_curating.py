"""Tagging, deleting and undoing."""

from PySide6.QtWidgets import QApplication, QLineEdit

from mediastudio.library.query import Query
from mediastudio.ui.widgets.labels import WrappingLabel
from tests.support import samples
from tests.ui.library.shelves import HELD, KEY, detail_button, selected, three


def test_deleting_moves_on_and_can_be_undone_until_the_trash_is_emptied(shelves):
    three(shelves)
    shelves.click(0)
    shelves.desk.press("Del")
    shelves.shows("green.png", "red.png")
    shelves.wait(lambda: shelves.detail.title.text() == "green.png")
    shelves.says("Moved blue.png")
    shelves.desk.press("Ctrl+Z")
    shelves.shows("blue.png", "green.png", "red.png")
    shelves.click(1)
    shelves.click(2, HELD.ShiftModifier)
    shelves.desk.press("Del")
    shelves.shows("blue.png")
    shelves.library.filters.places.setCurrentRow(1)
    shelves.shows("green.png", "red.png")
    shelves.desk.click(shelves.browser.empty_trash_button)
    shelves.desk.answer("Delete for good")
    shelves.says("Freed")
    shelves.shows()


def test_delete_pressed_again_too_soon_never_deletes_for_good(shelves, monkeypatch):
    three(shelves)
    shelves.click(0)
    actions = shelves.library.actions
    monkeypatch.setattr(shelves.browser, "refresh", lambda at_once=False: None)
    shelves.desk.press("Del")
    shelves.says("Moved blue.png")
    actions.delete()
    actions.compare()  # Its refusal comes after whatever the second press did.
    shelves.says("To compare")
    assert QApplication.activeModalWidget() is None


def test_undo_selects_what_comes_back_and_skips_what_is_gone(shelves):
    three(shelves)
    for name in ("blue.png", "green.png"):
        shelves.wait(lambda name=name: shelves.tiles()[0].asset.filename == name)
        shelves.click(0)
        shelves.desk.press("Del")
    shelves.shows("red.png")
    shelves.library.filters.places.setCurrentRow(1)
    shelves.shows("blue.png", "green.png")
    shelves.click(1)
    shelves.desk.press("Ctrl+Shift+X")
    shelves.says("Put green.png back from the trash first.")
    shelves.desk.press("Del")
    shelves.desk.answer("Delete for good")
    shelves.shows("blue.png")
    shelves.browser.clear()
    shelves.shows("red.png")
    shelves.desk.press("Ctrl+Z")
    shelves.shows("blue.png", "red.png")
    shelves.wait(lambda: selected(shelves) == ["blue.png"])
    shelves.desk.press("Ctrl+Z")
    shelves.says("nothing to undo")


def test_a_removed_tag_goes_back_only_to_those_that_had_it(shelves):
    three(shelves)
    shelves.click(1)
    shelves.desk.press("Ctrl+T")
    shelves.fill("sea")
    shelves.qtbot.keyClick(shelves.grid, KEY.Key_A, HELD.ControlModifier)
    shelves.wait(lambda: shelves.detail.title.text() == "3 assets")
    detail_button(shelves, "sea").click()
    shelves.says("Removed “sea” from 1 asset.")
    shelves.desk.press("Ctrl+Z")
    shelves.says("back on 1 asset")
    tagged = shelves.desk.run(shelves.studio.browsing.find(Query(tag="sea")))
    assert [asset.filename for asset in tagged] == ["green.png"]


def test_the_tag_dialog_completes_after_a_comma_and_keeps_a_faulty_text(shelves):
    asset = shelves.add(**{f"{'long_name' * 12}.png": samples.picture()})
    shelves.desk.run(shelves.studio.curation.label([asset.id], "tag", "harbour"))
    shelves.click(0)
    shelves.desk.press("Ctrl+T")
    shelves.fill("sea, " + "x" * 101)
    dialog = QApplication.activeModalWidget()
    assert any("at most 100" in words.text() for words in dialog.findChildren(WrappingLabel))
    assert dialog.width() < 520
    (edit := dialog.findChild(QLineEdit)).clear()
    shelves.qtbot.keyClicks(edit, "sea, har")
    assert edit.completer().currentCompletion() == "sea, harbour"
    edit.completer().popup().hide()
    dialog.reject()
