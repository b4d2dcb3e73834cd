"""A picture that zooms and pans."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from mediastudio.ui.theme.theme import colour

CLOSEST = 32.0
STEP = 1.25
_PANS = {Qt.Key.Key_Left: (1, 0), Qt.Key.Key_Right: (-1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class PictureView(QWidget):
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

    def show_image(self, image: QImage) -> None:
        self.image, self._shrunk = image, QImage()
        self._zoom: float | None = None
        self._offset = QPointF()  # From the middle of the view to the middle of the picture.
        self.unsetCursor()
        self.update()

    def zoom_to(self, zoom: float, pivot: QPointF | None = None) -> None:
        """The point under `pivot` stays where it is."""
        middle = self.rect().toRectF().center()
        anchor = QPointF() if pivot is None else pivot - middle
        zoom = min(CLOSEST, max(zoom, self._fitting_zoom()))
        offset = anchor + (self._offset - anchor) * (zoom / self.zoom)
        self._zoom = zoom if zoom > self._fitting_zoom() * 1.001 else None
        self.setCursor(Qt.CursorShape.ArrowCursor if self.is_fitted else Qt.CursorShape.OpenHandCursor)
        self._pan_to(offset)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_to(self.zoom * STEP ** (event.angleDelta().y() / 120), event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_to(max(1, self.zoom * 2) if self.is_fitted else 0, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed_at = event.position() - self._offset

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pan_to(event.position() - self._grabbed_at)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        zooms = {"+": self.zoom * STEP, "=": self.zoom * STEP, "-": self.zoom / STEP, "0": 0, "1": 1}
        if event.text() in zooms:
            self.zoom_to(zooms[event.text()])
        elif pan := _PANS.get(Qt.Key(event.key())):
            self._pan_to(self._offset + QPointF(*pan) * 48)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        target = QRectF(QPointF(), QSizeF(self.image.size()) * self.zoom)
        target.moveCenter(self.rect().toRectF().center() + (QPointF() if self.is_fitted else self._offset))
        shape = QPainterPath()
        shape.addRoundedRect(target.intersected(self.rect().toRectF()), 8, 8)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.zoom < 4)
            painter.setClipPath(shape)
            painter.fillRect(self.rect(), colour("field"))
            painter.drawImage(target, self._at_size(target.size()))

    def _at_size(self, size: QSizeF) -> QImage:
        """A painter samples only four pixels, which sparkles when shrinking by more than half."""
        wanted = (size * self.devicePixelRatio()).toSize()
        if wanted.width() * 2 > self.image.width() or wanted.isEmpty():
            return self.image
        if self._shrunk.size() != wanted:
            self._shrunk = self.image.scaled(wanted, mode=Qt.TransformationMode.SmoothTransformation)
        return self._shrunk

    def _fitting_zoom(self) -> float:
        return min(self.width() / max(1, self.image.width()), self.height() / max(1, self.image.height()), 2)

    def _pan_to(self, offset: QPointF) -> None:
        across = max(0, (self.image.width() * self.zoom - self.width()) / 2)
        down = max(0, (self.image.height() * self.zoom - self.height()) / 2)
        self._offset = QPointF(max(-across, min(across, offset.x())), max(-down, min(down, offset.y())))
        self.update()
