"""A mask as a list of steps, which can be drawn small for the screen and again at full size."""

import enum
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from mediastudio.ui.widgets.dragging import png_of

_Mode = QPainter.CompositionMode
_Format = QImage.Format
_SOLID = QColor(Qt.GlobalColor.black)  # Only its alpha counts.


class Stroke(NamedTuple):
    """One stroke of the brush, in the pixels of the true picture."""

    points: list[QPointF]
    width: float
    erases: bool


class WholeMaskChange(enum.Enum):
    CLEAR = _Mode.CompositionMode_Clear
    INVERT = _Mode.CompositionMode_Xor


MaskStep = Stroke | WholeMaskChange


def coverage_of(mask: QImage) -> QImage:
    """A black and white mask as an image of alpha alone. What is transparent in it counts as black."""
    opaque = QImage(mask.size(), _Format.Format_RGB32)
    opaque.fill(_SOLID)
    with QPainter(opaque) as painter:
        painter.drawImage(0, 0, mask)
    coverage = opaque.convertToFormat(_Format.Format_Grayscale8)
    coverage.reinterpretAsFormat(_Format.Format_Alpha8)
    return coverage


def draw_all(layer: QImage, start: QImage, steps: Sequence[MaskStep], bounds: QSize, ink: QColor) -> None:
    """Leaves `layer` as `ink` where the mask is on, and clear elsewhere. `start` is a coverage, or null."""
    layer.fill(Qt.GlobalColor.transparent if start.isNull() else ink)
    if not start.isNull():
        with QPainter(layer) as painter:
            painter.setCompositionMode(_Mode.CompositionMode_DestinationIn)
            painter.drawImage(layer.rect(), start)
    for step in steps:
        draw_step(layer, step, bounds, ink)


def draw_step(layer: QImage, step: MaskStep, bounds: QSize, ink: QColor) -> None:
    """Draws without antialiasing, since some models refuse a mask that has any grey."""
    with QPainter(layer) as painter:
        if isinstance(step, WholeMaskChange):
            painter.setCompositionMode(step.value)
            painter.fillRect(layer.rect(), ink)
            return
        painter.scale(layer.width() / bounds.width(), layer.height() / bounds.height())
        painter.setCompositionMode(
            _Mode.CompositionMode_Clear if step.erases else _Mode.CompositionMode_Source
        )
        painter.setPen(QPen(ink, step.width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPoint(step.points[0])
        painter.drawPolyline(QPolygonF(step.points))


def mask_png(start: QImage, steps: Sequence[MaskStep], bounds: QSize) -> bytes:
    """The mask as a PNG file: white where it is on, and black elsewhere."""
    mask = QImage(bounds, _Format.Format_Alpha8)
    draw_all(mask, start, steps, bounds, ink=_SOLID)
    mask.reinterpretAsFormat(_Format.Format_Grayscale8)
    return png_of(mask)
