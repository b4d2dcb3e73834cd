"""A crop box over a picture."""

import itertools

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPainterPath, QPen

from mediastudio.ui.editing.canvas import Canvas
from mediastudio.ui.editing.crop_box import Box, Grip, Size
from mediastudio.ui.players.picture import ARROWS
from mediastudio.ui.theme.theme import colour

KEY_STEP = 10
_REACH = 10  # How near the pointer must be to hold an edge.
_INSIDE = (0, 0)
_HANDLES = [(x, y) for x, y in itertools.product((-1, 0, 1), repeat=2) if x or y]


class CropView(Canvas):
    changed = Signal()

    def __init__(self, image: QImage, bounds: Size) -> None:
        super().__init__(image, bounds)
        self.setAccessibleName("Crop box. Arrows move it, and resize it with Shift. Alt makes finer steps.")
        self.box = self.whole = Box(0, 0, *bounds)
        self.ratio: float | None = None
        # What a drag began with. With no grip it draws a new box.
        self._held: tuple[Box, Grip | None, QPointF] = (self.box, None, QPointF())

    def set_box(self, box: Box) -> None:
        self.box = box
        self.update()
        self.changed.emit()

    def set_ratio(self, ratio: float | None) -> None:
        self.ratio = ratio
        self.set_box(self.box.shaped(ratio, self.bounds) if ratio else self.box)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        held = event.modifiers()
        if event.key() not in ARROWS or held & Qt.KeyboardModifier.ControlModifier:
            super().keyPressEvent(event)
            return
        x, y = ARROWS[event.key()]
        step = 1 if held & Qt.KeyboardModifier.AltModifier else KEY_STEP
        box = self.box
        if held & Qt.KeyboardModifier.ShiftModifier:
            right = max(box.left + 1, box.right + x * step)
            bottom = max(box.top + 1, box.bottom + y * step)
            self.set_box(box.dragged((abs(x), abs(y)), right, bottom, self.ratio, self.bounds))
        else:
            self.set_box(box.moved(x * step, y * step, self.bounds))

    def _press(self, point: QPointF) -> None:
        self._held = (self.box, self._grip_at(point), point)

    def _drag(self, point: QPointF) -> None:
        box, grip, start = self._held
        pulled = point - start
        if grip == _INSIDE:
            self.set_box(box.moved(pulled.x(), pulled.y(), self.bounds))
        elif grip:
            to = QPointF(*box.point(grip)) + pulled
            self.set_box(box.dragged(grip, to.x(), to.y(), self.ratio, self.bounds))
        elif pulled.manhattanLength() * self.to_view.m11() > _REACH:  # A shaky click keeps the box.
            x = max(0, min(round(start.x()), self.bounds[0]))
            y = max(0, min(round(start.y()), self.bounds[1]))
            self.set_box(Box(x, y, x, y).dragged((1, 1), point.x(), point.y(), self.ratio, self.bounds))

    def _hover(self, point: QPointF) -> None:
        shape = Qt.CursorShape
        match self._grip_at(point):
            case None:
                self.setCursor(shape.CrossCursor)
            case (0, 0):
                self.setCursor(shape.SizeAllCursor)
            case (x, y) if x and y:
                self.setCursor(shape.SizeFDiagCursor if x == y else shape.SizeBDiagCursor)
            case (x, _):
                self.setCursor(shape.SizeHorCursor if x else shape.SizeVerCursor)

    def _grip_at(self, point: QPointF) -> Grip | None:
        box = self.box
        reach = _REACH / self.to_view.m11()
        if not self._true_rect().adjusted(-reach, -reach, reach, reach).contains(point):
            return None
        grip = _edge(point.x(), box.left, box.right, reach), _edge(point.y(), box.top, box.bottom, reach)
        return None if grip == _INSIDE and box == self.whole else grip  # The whole has nowhere to move.

    def _true_rect(self) -> QRectF:
        return QRectF(self.box.left, self.box.top, *self.box.size)

    def _paint(self, painter: QPainter) -> None:
        super()._paint(painter)
        kept = self.to_view.mapRect(self._true_rect())
        outside = QPainterPath()
        outside.addRect(self.target)
        outside.addRect(kept)
        painter.setOpacity(0.7)
        painter.fillPath(outside, colour("window"))
        painter.setOpacity(0.35)
        painter.setPen(colour("on_accent"))
        for third in (1 / 3, 2 / 3):
            x = kept.left() + kept.width() * third
            y = kept.top() + kept.height() * third
            painter.drawLines(
                [QLineF(x, kept.top(), x, kept.bottom()), QLineF(kept.left(), y, kept.right(), y)]
            )
        painter.setOpacity(1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colour("bar" if self.hasFocus() else "muted"), 2))
        painter.drawRect(kept)
        painter.setBrush(colour("on_accent"))
        for grip in _HANDLES:
            painter.drawEllipse(self.to_view.map(QPointF(*self.box.point(grip))), 5, 5)


def _edge(place: float, first: int, second: int, reach: float) -> int:
    inward = min(reach, (second - first) / 4)  # A small box can still be held by its middle.
    return -1 if place < first + inward else 1 if place > second - inward else 0
