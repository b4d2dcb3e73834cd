"""Rows of choices that are made by sight: pictures, and colours."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QTransform
from PySide6.QtWidgets import QColorDialog, QWidget

from mediastudio.timeline.caption_style import NAMED_COLOURS
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.buttons import IconButton, OnClick
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.painting import fill_rounded

T = TypeVar("T")

TILE_PICTURE = QSize(120, 42)
_RING = 4  # The room around a picture or a colour for the ring that says it is chosen.
_NAME_HEIGHT = 20
_SWATCH = 26


class PictureTile(IconButton):
    def __init__(self, name: str, on_click: OnClick) -> None:
        super().__init__("", name, on_click)
        self.setToolTip("")
        self.setCheckable(True)
        self.setAutoExclusive(True)
        self.setFixedSize(TILE_PICTURE + QSize(2 * _RING, 2 * _RING + _NAME_HEIGHT))
        self.picture: QImage | None = None

    def show_picture(self, picture: QImage) -> None:
        self.picture = picture
        self.update()

    def _paint_face(self, painter: QPainter) -> None:
        framed = self.rect().adjusted(0, 0, 0, -_NAME_HEIGHT)
        _draw_ring(painter, framed, self, radius=9)
        room = framed.adjusted(_RING, _RING, -_RING, -_RING)
        fill_rounded(painter, room, "hover", radius=6)
        if self.picture:
            draw_rounded_picture(painter, room, self.picture)
        painter.setPen(colour("text" if self.isChecked() else "muted"))
        name_room = self.rect().adjusted(0, framed.height(), 0, 0)
        painter.drawText(name_room, Qt.AlignmentFlag.AlignCenter, self.accessibleName())


class PictureChoices(QWidget, Generic[T]):
    def __init__(self, names: Mapping[T, str], on_choice: Callable[[T], object]) -> None:
        super().__init__()
        self.tiles = {value: self._tile(value, name, on_choice) for value, name in names.items()}
        row(*self.tiles.values(), on=self)

    @staticmethod
    def _tile(value: T, name: str, on_choice: Callable[[T], object]) -> PictureTile:
        return PictureTile(name, lambda: on_choice(value))


class _Swatch(IconButton):
    """With no colour, it shows a plus."""

    def __init__(self, name: str, code: str, on_click: OnClick) -> None:
        super().__init__("plus", name, on_click, side=_SWATCH)
        self.setCheckable(True)
        self.code = code

    def _paint_face(self, painter: QPainter) -> None:
        if not self.code:
            super()._paint_face(painter)
            return
        _draw_ring(painter, self.rect(), self, radius=_SWATCH / 2)
        painter.setPen(colour("track"))
        painter.setBrush(QColor(self.code))
        painter.drawEllipse(self.rect().adjusted(_RING, _RING, -_RING, -_RING))


class ColourChoices(QWidget):
    """Some of the named colours, and last a swatch for any other."""

    def __init__(self, purpose: str, names: Sequence[str], on_choice: Callable[[str], object]) -> None:
        super().__init__()
        self._purpose = purpose
        self._on_choice = on_choice
        self._code = ""
        self._asking = LatestTask(self)
        self.swatches = {name: self._named_swatch(name) for name in names}
        self.other = _Swatch(f"{purpose}: another…", "", lambda: self._asking.start(self._ask()))
        row(*self.swatches.values(), self.other, None, on=self, spacing=2)

    def show_colour(self, code: str) -> None:
        self._code = code
        is_named = any(swatch.code == code for swatch in self.swatches.values())
        self.other.code = "" if is_named else code
        for swatch in (*self.swatches.values(), self.other):
            swatch.setChecked(swatch.code == code)
        self.update()

    def _named_swatch(self, name: str) -> _Swatch:
        code = NAMED_COLOURS[name]
        return _Swatch(f"{self._purpose}: {name}", code, lambda: self._on_choice(code))

    async def _ask(self) -> None:
        self.show_colour(self._code)  # The click has ticked the swatch, and the person may yet cancel.
        dialog = QColorDialog(QColor(self._code), self)
        dialog.setWindowTitle(self._purpose)
        if await accepted(dialog):
            self._on_choice(dialog.currentColor().name())


def draw_rounded_picture(painter: QPainter, room: QRect, picture: QImage) -> None:
    """As a brush, since a clip's corners would be jagged."""
    brush = QBrush(picture)
    placing = QTransform.fromTranslate(room.x(), room.y())
    brush.setTransform(placing.scale(room.width() / picture.width(), room.height() / picture.height()))
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(room, 6, 6)


def _draw_ring(painter: QPainter, room: QRect, button: IconButton, radius: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if button.isChecked() or button.underMouse():
        pen = painter.pen()
        pen.setColor(colour("bar" if button.isChecked() else "track"))
        pen.setWidth(2)
        painter.setPen(pen)
        painter.drawRoundedRect(room.adjusted(1, 1, -1, -1), radius - 1, radius - 1)
