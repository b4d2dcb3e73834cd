"""Turning a thumbnail or a waveform into a tile's picture. These functions are for a worker thread."""

from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QImageReader, QPainter

from mediastudio.ui.widgets.thumbnail import draw_peaks

RADIUS = 6
_FIT = Qt.AspectRatioMode.KeepAspectRatio
_SMOOTH = Qt.TransformationMode.SmoothTransformation


def from_thumbnail(encoded: bytes, room: QSize, scale: float) -> QImage:
    return _rounded(QImage.fromData(encoded).scaled(room * scale, _FIT, _SMOOTH), scale)


def from_svg(path: Path, room: QSize, scale: float) -> QImage:
    reader = QImageReader(str(path), b"svg")
    reader.setScaledSize(reader.size().scaled(room * scale, _FIT))
    return _rounded(reader.read(), scale)


def from_peaks(peaks: bytes, room: QSize, scale: float, ink: QColor) -> QImage:
    image = _clear(room * scale)
    image.setDevicePixelRatio(scale)
    with QPainter(image) as painter:
        draw_peaks(painter, QRectF(0, 0, room.width(), room.height()).adjusted(10, 0, -10, 0), peaks, ink)
    return image


def _rounded(picture: QImage, scale: float) -> QImage:
    if picture.isNull():
        return picture
    with QPainter(image := _clear(picture.size())) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QBrush(picture))
        painter.drawRoundedRect(image.rect(), RADIUS * scale, RADIUS * scale)
    image.setDevicePixelRatio(scale)
    return image


def _clear(size: QSize) -> QImage:
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    return image
