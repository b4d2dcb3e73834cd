"""The Library workspace, driven as a person would."""

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from mediastudio.ui.widgets.labels import WrappingLabel
from tests.support import samples

KEY = Qt.Key
HELD = Qt.KeyboardModifier


class Shelves:
    """The Library workspace of an open window."""

    def __init__(self, desk):
        self.desk = desk
        self.studio = desk.studio
        self.wait = desk.wait
        self.qtbot = desk.qtbot
        desk.press("Ctrl+2")
        self.library = library = desk.bench.workspaces.library
        self.browser = library.browser
        self.grid = library.grid
        self.detail = library.detail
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
        self.wait(lambda: words in self.library.status_area.message.text())

    def fill(self, text):
        edit = self.wait(QApplication.activeModalWidget).findChild(QLineEdit)
        edit.setText(text)
        self.qtbot.keyClick(edit, KEY.Key_Return)

    def words(self):
        return [words.text() for words in self.detail.body.findChildren(WrappingLabel)]


def files(*paths):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path) for path in paths])
    return mime


def three(shelves):
    shelves.add(**{f"{colour}.png": samples.picture(colour=colour) for colour in ("red", "green", "blue")})
    shelves.shows("blue.png", "green.png", "red.png")


def selected(shelves):
    return [tile.asset.filename for n, tile in enumerate(shelves.tiles()) if shelves.grid.selection.has(n)]


def detail_button(shelves, text):
    def find():
        return next((b for b in shelves.detail.body.findChildren(QAbstractButton) if text in b.text()), None)

    return shelves.wait(find)
