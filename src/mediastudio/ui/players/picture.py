"""A picture that zooms and pans."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from mediastudio.ui.theme.theme import colour

CLOSEST = 32.0
STEP = 1.25
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_SQUARE = 8


class PictureView(QWidget):
    moved = Signal()  # By a zoom or a pan, never by `follow`.
    largest_fit = 2.0  # A small picture is not blown up to fill the view.
    inset = 0  # Room around the picture, for handles.
    corner = 8

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Picture. Plus and minus zoom, 0 fits, 1 shows its real size.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._grabbed_at = QPointF()
        self.show_image(QImage())

    @property
    def is_fitted(self) -> bool:
        return self._zoom is None

    @property
    def zoom(self) -> float:
        return self._zoom or self._fitting_zoom()

    @property
    def target(self) -> QRectF:
        """Where the whole picture lies in the view."""
        target = QRectF(QPointF(), QSizeF(self.image.size()) * self.zoom)
        target.moveCenter(self.rect().toRectF().center() + (QPointF() if self.is_fitted else self._offset))
        return target

    def show_image(self, image: QImage) -> None:
        self._zoom: float | None = None
        self._offset = QPointF()  # From the middle of the view to the middle of the picture.
        self.unsetCursor()
        self.show_frame(image)

    def show_frame(self, image: QImage) -> None:
        """Keeps the zoom, so it is for a picture of the same size."""
        self.image = image
        self._shrunk: dict[int, QImage] = {}
        self.update()

    def zoom_to(self, zoom: float, pivot: QPointF | None = None) -> None:
        """The point under `pivot` stays where it is."""
        fit = self._fitting_zoom()
        anchor = QPointF() if pivot is None else pivot - self.rect().toRectF().center()
        zoom = max(fit, min(zoom, CLOSEST))
        offset = anchor + (self._offset - anchor) * (zoom / self.zoom)
        self._set_zoom(zoom if zoom > fit * 1.001 else None)
        self._pan_to(offset)
        self.moved.emit()

    def pan_by(self, distance: QPointF) -> None:
        self._pan_to(self._offset + distance)
        self.moved.emit()

    def follow(self, leader: "PictureView") -> None:
        """Shows the same share of its picture as `leader` does, around the same relative spot."""
        if self.image.isNull() or leader.image.isNull():
            return
        closeness = leader.zoom / leader._fitting_zoom()
        self._set_zoom(None if leader.is_fitted else self._fitting_zoom() * closeness)
        ours = self.target
        theirs = leader.target
        offset = leader._offset
        self._pan_to(
            QPointF(offset.x() * ours.width() / theirs.width(), offset.y() * ours.height() / theirs.height())
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        if not self.is_fitted:
            self.zoom_to(self.zoom)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_to(self.zoom * STEP ** (event.angleDelta().y() / 120), event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_to(max(1, self.zoom * 2) if self.is_fitted else 0, event.position())
        self._grabbed_at = event.position()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.pan_by(event.position() - self._grabbed_at)
            self._grabbed_at = event.position()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        zooms = {"+": self.zoom * STEP, "=": self.zoom * STEP, "-": self.zoom / STEP, "0": 0, "1": 1}
        if event.text() in zooms:
            self.zoom_to(zooms[event.text()])
        elif event.key() in ARROWS and not self.is_fitted:
            self.pan_by(QPointF(*ARROWS[event.key()]) * -48)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.image.isNull():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.zoom < 4)
                self._paint(painter)

    def _paint(self, painter: QPainter) -> None:
        self._draw(painter, self.image, self.target)

    def _draw(self, painter: QPainter, image: QImage, target: QRectF) -> None:
        shape = QPainterPath()
        shape.addRoundedRect(target.intersected(self.rect().toRectF()), self.corner, self.corner)
        painter.save()
        painter.setClipPath(shape, Qt.ClipOperation.IntersectClip)
        painter.fillRect(target.adjusted(1, 1, -1, -1), _chequers())
        painter.drawImage(target, self._at_size(image, target.size()))
        painter.restore()

    def _at_size(self, image: QImage, size: QSizeF) -> QImage:
        """A painter samples only four pixels, which sparkles when shrinking by more than half."""
        wanted = (size * self.devicePixelRatio()).toSize()
        key = image.cacheKey()
        if wanted.width() * 2 > image.width() or wanted.isEmpty():
            return image
        if key not in self._shrunk or self._shrunk[key].size() != wanted:
            self._shrunk[key] = image.scaled(wanted, mode=Qt.TransformationMode.SmoothTransformation)
        return self._shrunk[key]

    def _set_zoom(self, zoom: float | None) -> None:
        self._zoom = zoom
        self.setCursor(Qt.CursorShape.ArrowCursor if self.is_fitted else Qt.CursorShape.OpenHandCursor)

    def _room(self) -> QSizeF:
        return QSizeF(max(1, self.width() - 2 * self.inset), max(1, self.height() - 2 * self.inset))

    def _fitting_zoom(self) -> float:
        room = self._room()
        size = self.image.size()
        return min(
            room.width() / max(1, size.width()), room.height() / max(1, size.height()), self.largest_fit
        )

    def _pan_to(self, offset: QPointF) -> None:
        spare = (self.target.size() - self._room()) / 2
        across = max(0, spare.width())
        down = max(0, spare.height())
        self._offset = QPointF(max(-across, min(across, offset.x())), max(-down, min(down, offset.y())))
        self.update()


def _chequers() -> QBrush:
    """Middle greys, against which both black and white shapes stand out."""
    tile = QImage(2 * _SQUARE, 2 * _SQUARE, QImage.Format.Format_RGB32)
    tile.fill(colour("muted"))
    with QPainter(tile) as painter:
        painter.setOpacity(0.3)
        painter.fillRect(tile.rect(), colour("track"))
        for corner in (0, _SQUARE):
            painter.fillRect(corner, corner, _SQUARE, _SQUARE, colour("track"))
    return QBrush(tile)
