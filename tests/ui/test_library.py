import threading

import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider

from mediastudio.library import intake
from mediastudio.library.query import Query
from mediastudio.studio.quotes import Variations
from mediastudio.ui.library.lineage_view import LineageGraph
from mediastudio.ui.library.recipe_view import Facts, edit_facts
from mediastudio.ui.widgets.labels import Paragraph
from mediastudio.ui.widgets.words import shortened
from tests.support import ordinary, samples
from tests.support.driving import TITLE, make
from tests.support.standin_models import ANIMATE, PICTURES
from tests.support.stock import stock
from tests.support.window import drop

KEY, HELD = Qt.Key, Qt.KeyboardModifier


class Shelves:
    """The Library workspace of an open window."""

    def __init__(self, desk):
        self.desk, self.studio, self.wait, self.qtbot = desk, desk.studio, desk.wait, desk.qtbot
        desk.press("Ctrl+2")
        self.library = library = desk.bench.library
        self.browser, self.grid, self.detail = library.browser, library.grid, library.detail
        self.wait(lambda: self.browser.is_whole)

    def add(self, **files):
        for name, content in files.items():
            asset = self.desk.run(self.studio.assets.import_bytes(content, name))
        self.browser.load()
        self.wait(lambda: self.browser.is_whole and asset.number in self.grid.listing.numbers)
        return asset

    def tiles(self):
        return [self.grid.tile_at(place) for place in self.grid.places_in_view()]

    def shows(self, *names):
        self.wait(lambda: [tile and tile.asset.filename for tile in self.tiles()] == [*names])

    def click(self, place, held=HELD.NoModifier):
        spot = self.grid.rect_of(place).center()
        self.qtbot.mouseClick(self.grid.viewport(), Qt.MouseButton.LeftButton, held, spot)

    def says(self, words):
        self.wait(lambda: words in self.library.tasks.message.text())

    def fill(self, text):
        edit = self.wait(QApplication.activeModalWidget).findChild(QLineEdit)
        edit.setText(text)
        self.qtbot.keyClick(edit, KEY.Key_Return)

    def words(self):
        return [words.text() for words in self.detail.body.findChildren(Paragraph)]


def files(*paths):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path) for path in paths])
    return mime


@pytest.fixture
def shelves(open_window):
    return Shelves(open_window())


def three(shelves):
    shelves.add(**{f"{colour}.png": samples.picture(colour=colour) for colour in ("red", "green", "blue")})
    shelves.shows("blue.png", "green.png", "red.png")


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
    copy, at_second = intake.copy_hashing, threading.Event()

    def stalling(file, target, report):
        while file.name == str(paths[1]):
            at_second.set()
            report(0)
        return copy(file, target, report)

    monkeypatch.setattr(intake, "copy_hashing", stalling)
    drop(shelves.desk.window, files(*paths))
    shelves.wait(at_second.is_set)
    [task] = shelves.library.tasks.rows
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


def test_search_follows_the_keys_and_says_where_it_matched(shelves):
    shelves.add(**{"report.pdf": ordinary.pdf("The keeper saw a harbour"), "harp.png": samples.picture()})
    shelves.desk.press("Ctrl+F")
    shelves.qtbot.keyClicks(shelves.browser.search, "har")
    shelves.shows("harp.png", "report.pdf")
    shelves.qtbot.keyClicks(shelves.browser.search, "b")
    shelves.shows("report.pdf")
    shelves.qtbot.keyClick(shelves.browser.search, KEY.Key_Down)
    shelves.wait(lambda: any("Found in report.md" in text and "harbour" in text for text in shelves.words()))
    shelves.qtbot.keyClicks(shelves.browser.search, "zz")
    shelves.wait(shelves.browser.empty.isVisible)
    shelves.desk.click(shelves.browser.empty.findChild(QAbstractButton))
    shelves.shows("harp.png", "report.pdf")


def test_each_filter_narrows_the_grid(shelves):
    desk, filters = shelves.desk, shelves.library.filters
    desk.run(make(shelves.studio, TITLE, text="Card", resolution="480p"))
    desk.run(shelves.studio.assets.import_bytes(samples.picture(), "theirs.png", owner="scout"))
    shelves.add(**{"tone.wav": samples.tone()})
    shelves.click(0)
    desk.press("Ctrl+T")
    shelves.fill("sea, blue hour")
    desk.press("Ctrl+L")
    shelves.fill("Trailer")
    desk.press("Ctrl+S")
    shelves.wait(lambda: filters.places.count() == 3 and shelves.tiles()[0].asset.starred)
    narrowings = [
        (lambda: shelves.browser.kinds.buttons["audio"].click(), "tone.wav"),
        (lambda: filters.model.choose(TITLE), "card.png"),
        (lambda: filters.tag.choose("blue hour"), "tone.wav"),
        (lambda: filters.owner.choose("scout"), "theirs.png"),
        (filters.starred.click, "tone.wav"),
        (lambda: filters.places.setCurrentRow(2), "tone.wav"),
    ]
    for narrow, left in narrowings:
        narrow()
        shelves.shows(left)
        shelves.browser.clear()
        shelves.shows("tone.wav", "theirs.png", "card.png")
    filters.last_day.setDate(filters.last_day.date().addDays(-1))
    filters.date.setCurrentText("Between two days")
    shelves.shows()
    filters.date.setCurrentText("Today")
    shelves.shows("tone.wav", "theirs.png", "card.png")

    trashed, other = (desk.run(shelves.studio.browsing.find(Query(text=t)))[0].id for t in ("theirs", "card"))
    desk.run(shelves.studio.curation.label([trashed], "collection", "Trailer"))
    desk.run(shelves.studio.curation.label([other], "collection", "Film"))
    desk.run(shelves.studio.curation.delete([trashed]))
    desk.wait(lambda: filters.places.count() == 4)
    filters.places.setCurrentRow(3)
    for name in ("Teaser", "TEASER", "film"):
        filters.places.setFocus()
        desk.press("F2")
        shelves.fill(name)
        if name == "film":
            desk.wait(lambda: (d := QApplication.activeModalWidget()) and "Merge" in d.windowTitle())
            desk.answer("Merge")
        desk.wait(lambda name=name: filters.query().collection == name.replace("film", "Film"))
    shelves.shows("tone.wav", "card.png")
    assert desk.run(shelves.studio.curation.labels_of([trashed])) == [("collection", "Film")]


def test_deleting_moves_on_and_can_be_undone_until_the_trash_is_emptied(shelves):
    three(shelves)
    shelves.click(0)
    shelves.desk.press("Del")
    shelves.shows("green.png", "red.png")
    shelves.wait(lambda: shelves.detail.title.text() == "green.png")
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


def test_many_are_converted_and_exported_and_nothing_is_overwritten(shelves, tmp_path):
    three(shelves)
    shelves.qtbot.keyClick(shelves.grid, KEY.Key_A, HELD.ControlModifier)
    shelves.desk.press("Ctrl+Shift+T")
    shelves.desk.pick_from_menu("WebP picture")
    shelves.says("Made 3 derivatives.")
    shelves.shows("blue.png", "green.png", "red.png")
    (out := tmp_path / "out").mkdir()
    samples.saved(out / "red.png", b"mine")
    shelves.desk.press("Ctrl+Shift+E")
    shelves.wait(QApplication.activeModalWidget).folder.edit.setText(str(out))
    shelves.desk.answer("Export")
    shelves.says("Saved 3 files")
    assert len([*out.iterdir()]) == 4 and (out / "red.png").read_bytes() == b"mine"
    dragged = sorted(url.fileName() for url in shelves.library.mime().urls())
    assert dragged == ["blue.png", "green.png", "red.png"]


def test_a_run_is_one_tile_that_opens_to_its_variations(service, open_window):
    shelves = Shelves(desk := open_window())
    quoted = desk.run(desk.studio.jobs.quote_group(PICTURES, {"prompt": "A fox"}, Variations(seeds=3)))
    for job in desk.run(desk.studio.jobs.submit_group(quoted.quotes)):
        desk.run(desk.studio.jobs.wait(job.id))
    shelves.add(**{"other.png": samples.picture()})
    shelves.wait(lambda: [tile.members for tile in shelves.tiles()] == [1, 3])
    shelves.click(1)
    shelves.wait(lambda: shelves.detail.title.text() == "3 variations")
    shelves.qtbot.keyClick(shelves.grid, KEY.Key_Return)
    shelves.wait(lambda: [tile.members for tile in shelves.tiles()] == [1, 1, 1])
    desk.press("Esc")
    shelves.wait(lambda: len(shelves.tiles()) == 2 and shelves.grid.selection.current == 1)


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
    shelves.wait(lambda: "A <b>fox</b>" in shelves.detail.body.findChild(Facts).facts.values())
    desk.press("Ctrl+R")
    desk.wait(lambda: desk.window.workspace == "create" and desk.panel.model.id == PICTURES)
    assert desk.panel.inputs.values() == {"prompt": "A <b>fox</b>", "seed": 7}


def test_taking_the_sound_makes_and_selects_a_new_asset(shelves):
    clip = shelves.add(**{"clip.mp4": samples.clip()})
    shelves.click(0)
    shelves.desk.press("Ctrl+Shift+X")
    shelves.desk.pick_from_menu("Take the sound")
    shelves.wait(lambda: shelves.detail.title.text() == "clip-sound.wav")
    assert shelves.detail.about.assets[0].source_id == clip.id


def test_a_file_exported_with_its_recipe_restores_the_form(shelves, tmp_path):
    desk, values = shelves.desk, {"text": "The tide", "resolution": "480p"}
    [card] = desk.run(make(desk.studio, TITLE, **values)).assets
    saved = desk.run(desk.studio.exports.save(card, tmp_path / "card.jpg", "inside"))
    desk.press("Ctrl+1")
    drop(desk.window, files(samples.saved(tmp_path / "plain.png", samples.picture())))
    desk.wait(lambda: "carries no recipe" in desk.panel.notice.findChild(Paragraph).text())
    drop(desk.window, files(saved))
    desk.wait(lambda: desk.panel.model.id == TITLE and desk.panel.inputs.values() == values)


def test_only_what_is_in_view_loads_and_an_arrival_moves_nothing(folder, open_window):
    stock(folder, 1200)
    shelves = Shelves(open_window())
    grid, source = shelves.grid, shelves.grid.source
    assert shelves.browser.count.text() == "1,200 assets"
    shelves.wait(lambda: all(tile and tile.picture for tile in shelves.tiles()))
    source.forget_pictures()
    shelves.qtbot.keyClick(grid, KEY.Key_End)
    shelves.wait(lambda: all(tile and tile.picture for tile in shelves.tiles()) and source.is_idle)
    assert set(source.pictures) == {tile.asset.sha256 for tile in shelves.tiles()}
    seen = [
        (tile.asset.id, grid.rect_of(p))
        for p, tile in zip(grid.places_in_view(), shelves.tiles(), strict=True)
    ]
    shelves.desk.run(make(shelves.studio, TITLE, text="New", resolution="480p"))
    shelves.wait(shelves.browser.new_button.isVisible)
    assert seen == [(grid.tile_at(place).asset.id, grid.rect_of(place)) for place in grid.places_in_view()]
    shelves.desk.click(shelves.browser.new_button)
    shelves.wait(lambda: (first := shelves.tiles()[0]) and first.asset.filename == "new.png")


def test_every_control_has_a_name(shelves):
    three(shelves)
    shelves.click(0)
    shelves.wait(lambda: shelves.detail.about and shelves.detail.about.lineage)
    kinds = (QAbstractButton, QLineEdit, QComboBox, QSlider)
    controls = [w for kind in kinds for w in shelves.desk.window.findChildren(kind) if w.isVisible()]
    assert len(controls) > 20
    assert [w for w in controls if not (w.accessibleName() or getattr(w, "text", str)())] == []


def selected(shelves):
    return [tile.asset.filename for n, tile in enumerate(shelves.tiles()) if shelves.grid.selection.has(n)]


def detail_button(shelves, text):
    def find():
        return next((b for b in shelves.detail.body.findChildren(QAbstractButton) if text in b.text()), None)

    return shelves.wait(find)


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
    assert any("at most 100" in words.text() for words in dialog.findChildren(Paragraph))
    assert dialog.width() < 520
    (edit := dialog.findChild(QLineEdit)).clear()
    shelves.qtbot.keyClicks(edit, "sea, har")
    assert edit.completer().currentCompletion() == "sea, harbour"
    edit.completer().popup().hide()
    dialog.reject()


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
    copy, may_go_on = intake.copy_hashing, threading.Event()
    monkeypatch.setattr(intake, "copy_hashing", lambda *args: may_go_on.wait(60) and copy(*args))
    drop(shelves.desk.window, files(samples.saved(tmp_path / "slow.png", samples.noise())))
    shelves.wait(lambda: shelves.library.tasks.rows)
    shelves.click(2)
    may_go_on.set()
    shelves.says("Imported slow.png")
    shelves.shows("slow.png", "blue.png", "green.png", "red.png")
    assert selected(shelves) == ["red.png"]
    shelves.desk.click(shelves.library.tasks.offer_button)
    shelves.wait(lambda: selected(shelves) == ["slow.png"])


def test_the_keyboard_keeps_its_place_when_a_button_goes_away(shelves):
    three(shelves)
    shelves.click(0)
    (keep := detail_button(shelves, "Keep")).setFocus()
    shelves.qtbot.keyClick(keep, KEY.Key_Space)
    assert detail_button(shelves, "Kept").hasFocus()
    shelves.desk.press("Ctrl+M")
    shelves.says("To compare")
    (dismiss := shelves.library.tasks.dismiss_button).setFocus()
    shelves.qtbot.keyClick(dismiss, KEY.Key_Space)
    assert shelves.grid.hasFocus()


def test_a_refusal_goes_with_its_selection_and_the_viewer_steps_through_the_grid(shelves):
    three(shelves)
    shelves.desk.press("Ctrl+T")
    shelves.says("Select an asset first.")
    shelves.click(0)
    assert not shelves.library.tasks.message.isVisible()

    shelves.qtbot.keyClick(shelves.grid, KEY.Key_Return)
    viewer = shelves.wait(QApplication.activeModalWidget)
    assert viewer.count.text() == "1 of 3" and not viewer.previous_button.isEnabled()
    for key in (KEY.Key_Right, KEY.Key_PageDown, KEY.Key_Right, KEY.Key_Left):
        shelves.qtbot.keyClick(viewer.preview.picture, key)
    shelves.wait(lambda: viewer.name.text() == "green.png")
    viewer.accept()
    shelves.wait(lambda: selected(shelves) == ["green.png"])


def test_a_folder_that_starts_with_a_tilde_can_be_exported_to(shelves, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    shelves.add(**{"red.png": samples.picture()})
    shelves.click(0)
    shelves.desk.press("Ctrl+Shift+E")
    shelves.wait(QApplication.activeModalWidget).folder.edit.setText("~old drafts")
    shelves.desk.answer("Export")
    shelves.says("Saved")
    assert (tmp_path / "~old drafts" / "red.png").is_file()


def test_only_words_that_cannot_wrap_are_shortened():
    assert shortened(f"Made {'a' * 200}.png now") == f"Made {'a' * 24}…{'a' * 12}.png now"
    for wrapping in ("港の夕暮れ" * 20, "/folder" * 20):
        assert shortened(wrapping) == wrapping


def test_enter_waits_for_the_results_of_what_was_just_typed(shelves):
    three(shelves)
    shelves.browser.search.setText("red")
    shelves.qtbot.keyClick(shelves.browser.search, KEY.Key_Return)
    shelves.shows("red.png")
    assert selected(shelves) == ["red.png"]


def test_an_edits_times_have_their_unit():
    assert [*edit_facts({"start": 1.1, "end": 60.0}).values()] == ["1.1 s", "60 s"]
