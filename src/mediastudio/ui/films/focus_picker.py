"""A shot's whole picture, on which a click sets the point to keep in view."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from mediastudio.ui.films.lookups import part_in_frame
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.painting import fill_rounded, outline_rounded

_HEIGHT = 132
_STEP = 0.05
_STEPS = {
    Qt.Key.Key_Left: (-_STEP, 0),
    Qt.Key.Key_Right: (_STEP, 0),
    Qt.Key.Key_Up: (0, -_STEP),
    Qt.Key.Key_Down: (0, _STEP),
}


class FocusPicker(QWidget):
    moved = Signal(object)  # The new point.

    def __init__(self) -> None:
        super().__init__()
        self._picture: QImage | None = None
        self._focus = (0.5, 0.5)
        self._frame: QSizeF | None = None
        self.setAccessibleName("Focal point")
        self.setToolTip("Click what should stay in view, or use the arrow keys")
        self.setFixedHeight(_HEIGHT)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def picture_area(self) -> QRectF:
        shape = QSizeF(self._picture.size() if self._picture else self.size())
        area = QRectF(
            QPointF(), shape.scaled(QSizeF(self.size()) - QSizeF(8, 8), Qt.AspectRatioMode.KeepAspectRatio)
        )
        area.moveCenter(self.rect().toRectF().center())
        return area

    def show_picture(self, picture: QImage | None, focus: tuple[float, float], frame: QSizeF | None) -> None:
        """With the shape of a `frame` that the picture is to fill, what is left out of it is dimmed."""
        self._picture = picture
        self._focus = focus
        self._frame = frame
        self.setAccessibleDescription(f"{focus[0]:.0%} across and {focus[1]:.0%} down")
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        area = self.picture_area
        at = event.position() - area.topLeft()
        self._move_to(at.x() / area.width(), at.y() / area.height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(Qt.Key(event.key())):
            self._move_to(self._focus[0] + step[0], self._focus[1] + step[1])
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fill_rounded(painter, self.rect(), "rail", radius=7)
            if self.hasFocus():
                outline_rounded(painter, self.rect(), "accent_text", radius=7)
            if self._picture:
                self._paint_picture(painter, self._picture)

    def _paint_picture(self, painter: QPainter, picture: QImage) -> None:
        area = self.picture_area
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(area, picture)
        if self._frame is not None:
            outside = QPainterPath()
            outside.addRect(area)
            outside.addRect(part_in_frame(area.size(), self._frame, self._focus).translated(area.topLeft()))
            painter.setOpacity(0.65)
            painter.fillPath(outside, colour("rail"))
            painter.setOpacity(1)
        point = area.topLeft() + QPointF(self._focus[0] * area.width(), self._focus[1] * area.height())
        painter.setPen(QPen(colour("on_accent"), 2))
        painter.setBrush(colour("accent"))
        painter.drawEllipse(point, 6, 6)

    def _move_to(self, across: float, down: float) -> None:
        self.moved.emit(tuple(round(min(max(share, 0), 1), 3) for share in (across, down)))
