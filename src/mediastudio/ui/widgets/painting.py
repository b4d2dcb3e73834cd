"""Drawing helpers: rounded boxes, a line of text, waveform bars and a play button."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter

from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.theme.theme import colour

if TYPE_CHECKING:
    from mediastudio.voices.sounds import Sound

SPEAKER_TOKENS = ("bar", "good", "warning", "sky", "rose", "muted")

# Given a bar's left and right as fractions of the width, returns its level and its colour token.
Bar = Callable[[float, float], tuple[float, str]]

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute


def fill_rounded(painter: QPainter, rect: QRect, token: str, radius: float = 8) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(token))
    painter.drawRoundedRect(rect, radius, radius)


def outline_rounded(painter: QPainter, rect: QRect, token: str, radius: float = 8) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(colour(token))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(rect.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)


def speaker_token(speaker: int) -> str:
    return SPEAKER_TOKENS[speaker % len(SPEAKER_TOKENS)]


def draw_bars(painter: QPainter, room: QRect, bar: Bar, pitch: int = 4, within: QRect | None = None) -> None:
    """Draws a waveform as bars. `within` is the part that needs drawing."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    count = room.width() // pitch
    middle = room.toRectF().center().y()
    left = (within or room).left() - room.x()
    right = (within or room).right() - room.x()
    for number in range(max(0, left // pitch), min(count, right // pitch + 1)):
        level, token = bar(number / count, (number + 1) / count)
        height = max(2, round(room.height() * level))
        painter.setBrush(colour(token))
        painter.drawRoundedRect(QRectF(room.x() + number * pitch, middle - height / 2, 2, height), 1, 1)


def draw_sound(painter: QPainter, room: QRect, sound: "Sound", heard: float | None, pitch: int = 4) -> None:
    """Draws a sound's waveform, with the first `heard` seconds highlighted."""
    done = (heard or 0) / max(sound.seconds, 0.01)
    draw_bars(painter, room, lambda a, b: (level_of(sound, a, b), "bar" if a < done else "faint"), pitch)


def level_of(sound: "Sound", start: float, end: float) -> float:
    first = int(start * len(sound.bars))
    return max(sound.bars[first : max(first + 1, int(end * len(sound.bars)))], default=0) / 255


def draw_play(painter: QPainter, box: QRect, is_playing: bool, icon: str = "play-fill") -> None:
    fill_rounded(painter, box, "accent" if is_playing else "round", radius=box.width() / 2)
    draw_icon(
        painter, box, "stop-fill" if is_playing else icon, "on_accent" if is_playing else "text", size=13
    )


def draw_text(
    painter: QPainter,
    box: QRect,
    text: str,
    token: str,
    align: Qt.AlignmentFlag = LEFT,
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> int:
    """Draws one line of text, cut to fit the box, and returns the width that it took."""
    painter.setPen(colour(token))
    line = " ".join(text[:300].split())
    shown = painter.fontMetrics().elidedText(line, elide, box.width())
    painter.drawText(box, align | Qt.TextFlag.TextSingleLine, shown)
    return painter.fontMetrics().horizontalAdvance(shown)


def set_font_size(painter: QPainter, pixels: int) -> None:
    font = painter.font()
    font.setPixelSize(pixels)
    painter.setFont(font)
