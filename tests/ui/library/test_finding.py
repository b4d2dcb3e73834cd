"""Search, filters and the grid."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication

from mediastudio.library.query import Query
from mediastudio.studio.jobs.quotes import Variations
from tests.support import ordinary, samples
from tests.support.driving import TITLE, make
from tests.support.standin_models import PICTURES
from tests.support.stock import stock
from tests.ui.library.shelves import KEY, Shelves, selected


def test_search_follows_the_keys_and_says_where_it_matched(shelves):
    shelves.add(**{"report.pdf": ordinary.pdf("The keeper saw a harbour"), "harp.png": samples.picture()})
    shelves.desk.press("Ctrl+F")
    shelves.qtbot.keyClicks(shelves.browser.search, "har")
    shelves.shows("harp.png", "report.pdf")
    shelves.qtbot.keyClicks(shelves.browser.search, "b")
    shelves.shows("report.pdf")
    shelves.qtbot.keyClick(shelves.browser.search, KEY.Key_Down)
    shelves.wait(lambda: any("Found in report.md" in text and "harbour" in text for text in shelves.words()))
    assert shelves.grid.hasFocus()
    shelves.qtbot.keyClicks(shelves.browser.search, "zz")
    shelves.wait(shelves.browser.empty.isVisible)
    shelves.desk.click(shelves.browser.empty.findChild(QAbstractButton))
    shelves.shows("harp.png", "report.pdf")

    shelves.grid.selection.clear()
    shelves.browser.search.setText("report")
    shelves.qtbot.keyClick(shelves.browser.search, KEY.Key_Return)  # Before its results have come.
    shelves.shows("report.pdf")
    assert selected(shelves) == ["report.pdf"] and shelves.grid.hasFocus()
    shelves.qtbot.keyClick(shelves.browser.search, KEY.Key_Escape)
    shelves.shows("harp.png", "report.pdf")


@pytest.mark.slow
def test_each_filter_narrows_the_grid(shelves):
    desk = shelves.desk
    filters = shelves.library.filters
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
    shelves.wait(lambda: filters.tag.findData("blue hour") > 0)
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


@pytest.mark.slow
def test_only_what_is_in_view_loads_and_an_arrival_moves_nothing(folder, open_window):
    stock(folder, 1200)
    shelves = Shelves(open_window())
    grid = shelves.grid
    source = shelves.grid.loader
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
