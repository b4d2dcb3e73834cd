"""Drawing one cell of the sheet."""

import functools

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QImage, QPainter

from mediastudio.library.asset import Asset
from mediastudio.ui.theme.icons import KIND_ICONS, draw_icon
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.painting import draw_bars, fill_rounded
from mediastudio.ui.workflows.cell_faces import CellFace
from mediastudio.ui.workflows.lookups import BARS, PICTURE_SIZE, Lookups

PADDING = 12
PLAY_WIDTH = 34  # From a sound's left edge, this much of its cell is the play button.
_LONGEST_DRAWN = 400
_LEAST_TEXT_WIDTH = 28
_BEHIND_WORDS = 0.12  # The opacity of a picture that has words over it.
_TOP_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignAbsolute
_LINE_FLAGS = int(_TOP_LEFT) | int(Qt.TextFlag.TextSingleLine)


def sized_font(font: QFont, pixels: int, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    sized = QFont(font)
    sized.setPixelSize(pixels)
    sized.setWeight(weight)
    return sized


class CellPainter:
    def __init__(self, font: QFont, lookups: Lookups) -> None:
        self._lookups = lookups
        self.text_font = sized_font(font, 14)
        self._headline_font = sized_font(font, 13)
        self._small_font = sized_font(font, 12)

    def paint(self, painter: QPainter, box: QRect, face: CellFace, heard: float | None) -> None:
        """`heard` is the fraction that has been played, if this cell's sound is playing."""
        room = box.adjusted(PADDING, 0, -6, 0)
        if face.asset and face.asset.kind == "audio" and not face.text and not face.headline:
            room.setLeft(self._paint_sound(painter, room, face.asset, heard))
        elif self._lacks_room_beside_picture(room, face):
            self._paint_picture(painter, room, face, opacity=_BEHIND_WORDS)
            room.setLeft(room.left() + 6)
        elif face.asset or face.path:
            room.setLeft(self._paint_picture(painter, room, face, opacity=0.3 if face.is_dimmed else 1))
        if room.width() < _LEAST_TEXT_WIDTH:
            return
        lines: list[tuple[str, QFont, str]] = []
        if face.headline:
            [headline] = _wrapped(face.headline, self._headline_font, room.width(), most=1) or [""]
            lines.append((headline, self._headline_font, face.token))
        if face.text:
            font = self._small_font if face.asset or face.path or face.detail else self.text_font
            token = "muted" if face.is_dimmed or face.asset or face.path else "text"
            lines += [
                (line, font, token)
                for line in _wrapped(face.text[:_LONGEST_DRAWN], font, room.width(), most=2)
            ]
        token = "error" if face.token == "error" else "muted"
        for part in face.detail.splitlines()[:2]:
            wrapped = _wrapped(part[:_LONGEST_DRAWN], self._small_font, room.width(), most=3 - len(lines))
            lines += [(line, self._small_font, token) for line in wrapped]
        bottom = _paint_lines(painter, room, lines)
        if face.fraction is not None:
            track = QRect(room.x(), bottom + 3, min(110, room.width()), 4)
            fill_rounded(painter, track, "track", radius=2)
            track.setWidth(round(track.width() * face.fraction))
            fill_rounded(painter, track, "bar", radius=2)

    def is_loaded(self, face: CellFace) -> bool:
        if face.asset and face.asset.kind == "audio":
            return self._lookups.levels(face.asset) is not None
        return self._picture_of(face) is not None

    def _lacks_room_beside_picture(self, room: QRect, face: CellFace) -> bool:
        """In a narrow column, words such as "Out of date" are written over the picture to stay whole."""
        if not face.headline or not (face.asset or face.path):
            return False
        needed = QFontMetrics(self._headline_font).horizontalAdvance(face.headline)
        return room.width() - PICTURE_SIZE.width() - 8 < needed

    def _picture_of(self, face: CellFace) -> QImage | None:
        if face.asset:
            return self._lookups.picture(face.asset)
        return self._lookups.picture_at(face.path) if face.path else None

    def _paint_picture(self, painter: QPainter, room: QRect, face: CellFace, opacity: float) -> int:
        """Returns where the words beside it start."""
        image = self._picture_of(face)
        if image is None or image.isNull():
            kind = face.asset.kind if face.asset else "image"
            width = PICTURE_SIZE.width() if face.asset and kind in ("image", "video") else 36
            box = QRect(room.x(), room.center().y() - 25, width, PICTURE_SIZE.height())
            fill_rounded(painter, box, "hover", radius=5)
            draw_icon(painter, box, KIND_ICONS.get(kind, "file-text"), "muted")
            return box.right() + 8
        size = image.deviceIndependentSize().toSize()
        painter.setOpacity(opacity)
        painter.drawImage(room.x(), room.center().y() - size.height() // 2 + 1, image)
        painter.setOpacity(1)
        return room.x() + size.width() + 8

    def _paint_sound(self, painter: QPainter, room: QRect, sound: Asset, heard: float | None) -> int:
        button = QRect(room.x() - 4, room.y(), 24, room.height())
        draw_icon(painter, button, "play" if heard is None else "stop-fill", "text", size=16)
        levels = self._lookups.levels(sound) or (0.0,) * BARS
        bars = QRect(button.right() + 4, room.center().y() - 11, max(4, min(BARS * 4, room.width() - 66)), 24)
        lit = BARS if heard is None else round(heard * BARS)
        scale = painter.device().devicePixelRatio()
        painter.drawImage(bars.topLeft(), _waveform(levels, lit, bars.size(), scale, colour("bar").rgb()))
        return bars.right() + 6


@functools.lru_cache(maxsize=100)
def _waveform(levels: tuple[float, ...], lit: int, size: QSize, scale: float, _theme: int) -> QImage:
    """The first `lit` bars are in colour. `_theme` keeps the cache apart for each theme."""
    image = QImage(size * scale, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(scale)
    image.fill(0)

    def bar(start: float, _end: float) -> tuple[float, str]:
        return levels[int(start * BARS)], "bar" if start * BARS < lit else "faint"

    with QPainter(image) as painter:
        draw_bars(painter, QRect(0, 0, size.width(), size.height()), bar)
    return image


@functools.lru_cache(maxsize=1000)
def _wrapped(text: str, font: QFont, width: int, most: int) -> list[str]:
    """At most `most` lines, broken at spaces. The last ends in an ellipsis if the text goes on."""
    metrics = QFontMetrics(font)
    rest = " ".join(text.split())
    lines: list[str] = []
    while rest and len(lines) < most:
        shown = metrics.elidedText(rest, Qt.TextElideMode.ElideRight, width)
        space = rest.rfind(" ", 0, len(shown) + 1)
        if shown == rest or len(lines) == most - 1 or space < 1:
            return [*lines, shown]
        lines.append(rest[:space])
        rest = rest[space + 1 :]
    return lines


def _paint_lines(painter: QPainter, room: QRect, lines: list[tuple[str, QFont, str]]) -> int:
    """Centres them in the height of the cell, and returns where they end."""
    top = room.center().y() - sum(font.pixelSize() + 5 for _text, font, _token in lines) // 2
    for text, font, token in lines:
        painter.setFont(font)
        painter.setPen(colour(token))
        painter.drawText(room.x(), top, room.width(), 24, _LINE_FLAGS, text)
        top += font.pixelSize() + 5
    return top
