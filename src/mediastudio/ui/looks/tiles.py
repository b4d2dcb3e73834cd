"""Tiles with a picture on each, of which one is chosen."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Generic, TypeVar

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QImage, QKeyEvent, QPainter, QTransform
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.buttons import IconButton
from mediastudio.ui.widgets.layout import discard
from mediastudio.ui.widgets.painting import draw_text, fill_rounded, set_font_size

if TYPE_CHECKING:
    from mediastudio.studio.looks.previews import DrawnPicture

T = TypeVar("T")

TILE_PICTURE = QSize(120, 42)
RING = 4  # The room around a picture or a colour for the ring that says it is chosen.
_NAME_HEIGHT = 20
_WIDEST = 400
_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


class PictureTile(IconButton):
    """It takes the width that it is given, and crops its picture to that."""

    stepped = Signal(int)  # An arrow key asks for the tile before it, or after it.

    def __init__(self, name: str, picture_height: int = TILE_PICTURE.height(), is_named: bool = True) -> None:
        super().__init__("", name)
        self.picture: QImage | None = None
        self._name_height = _NAME_HEIGHT if is_named else 0
        self.setToolTip("")
        self.setCheckable(True)
        self.setMinimumWidth(3 * RING)
        self.setMaximumWidth(_WIDEST)
        self.setFixedHeight(picture_height + 2 * RING + self._name_height)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_picture(self, picture: QImage) -> None:
        self.picture = picture
        self.update()

    def nextCheckState(self) -> None:
        """Its row ticks it, so a second click leaves it chosen."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS and not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            self.stepped.emit(_STEPS[event.key()])
        else:
            super().keyPressEvent(event)

    def _paint_face(self, painter: QPainter) -> None:
        framed = self.rect().adjusted(0, 0, 0, -self._name_height)
        draw_ring(painter, framed, self, radius=9)
        self._paint_picture(painter, framed.adjusted(RING, RING, -RING, -RING))
        if self._name_height:
            set_font_size(painter, 12)
            room = self.rect().adjusted(0, framed.height(), 0, 0)
            token = "text" if self.isChecked() else "muted"
            draw_text(painter, room, self.accessibleName(), token, Qt.AlignmentFlag.AlignCenter)

    def _paint_picture(self, painter: QPainter, room: QRect) -> None:
        fill_rounded(painter, room, "round", radius=6)
        if self.picture:
            draw_rounded_picture(painter, room, self.picture)


class TileChoices(QWidget, Generic[T]):
    """It is one stop of the Tab key, and the arrow keys choose within it."""

    chosen = Signal(object)  # The value that the person chose.

    def __init__(self, name: str, columns: int, tiles: Mapping[T, PictureTile] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.tiles: dict[T, PictureTile] = {}
        self._columns = columns
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        for place in range(columns):
            self._grid.setColumnStretch(place, 1)
        self.set_tiles(tiles or {})

    def set_tiles(self, tiles: Mapping[T, PictureTile]) -> None:
        """A tile that is here already keeps the focus."""
        for tile in self.tiles.values():
            self._grid.removeWidget(tile)
            if tile not in tiles.values():
                discard(tile)
        for place, (value, tile) in enumerate(tiles.items()):
            if tile not in self.tiles.values():
                self._connect(value, tile)
            self._grid.addWidget(tile, *divmod(place, self._columns))
        self.tiles = dict(tiles)
        self.mark(None)

    def mark(self, value: object) -> None:
        """Ticks the tile of `value`, or none if it has none."""
        stop = next((tile for each, tile in self.tiles.items() if each == value), None)
        for tile in self.tiles.values():
            tile.setChecked(tile is stop)
        if stop := stop or next(iter(self.tiles.values()), None):
            self.setFocusProxy(stop)
        for tile in self.tiles.values():
            tile.setFocusPolicy(Qt.FocusPolicy.TabFocus if tile is stop else Qt.FocusPolicy.NoFocus)

    def _connect(self, value: T, tile: PictureTile) -> None:
        tile.setAccessibleDescription(self.accessibleName())
        tile.clicked.connect(lambda: self._choose(value))
        tile.stepped.connect(lambda step: self._step(value, step))

    def _choose(self, value: T) -> None:
        self.mark(value)
        self.chosen.emit(value)

    def _step(self, value: T, step: int) -> None:
        values = list(self.tiles)
        neighbour = values[(values.index(value) + step) % len(values)]
        self.tiles[neighbour].setFocus()
        self._choose(neighbour)


def image_of(drawn: "DrawnPicture") -> QImage:
    width, height = drawn.size
    return QImage(drawn.pixels, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()


def draw_rounded_picture(painter: QPainter, room: QRect, picture: QImage) -> None:
    """Fills `room` with the middle of the picture. It is a brush, since a clip's corners would be jagged."""
    scale = max(room.width() / picture.width(), room.height() / picture.height())
    corner = room.toRectF().center() - picture.rect().toRectF().center() * scale
    brush = QBrush(picture)
    brush.setTransform(QTransform.fromTranslate(corner.x(), corner.y()).scale(scale, scale))
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(room, 6, 6)


def draw_ring(painter: QPainter, room: QRect, button: IconButton, radius: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if button.isChecked() or button.underMouse():
        pen = painter.pen()
        pen.setColor(colour("bar" if button.isChecked() else "track"))
        pen.setWidth(2)
        painter.setPen(pen)
        painter.drawRoundedRect(room.adjusted(1, 1, -1, -1), radius - 1, radius - 1)
