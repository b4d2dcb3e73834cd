"""A picture with a mask over it, painted by pointer or keys."""

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPen

from mediastudio.ui.editing.canvas import Canvas
from mediastudio.ui.editing.mask_layer import Step, Stroke, draw_all, draw_step
from mediastudio.ui.players.picture import ARROWS
from mediastudio.ui.theme.theme import colour

_LAYER_SIDE = 2048  # On screen. The mask itself is drawn at the picture's true size.
_INK = "accent"


class MaskView(Canvas):
    changed = Signal()

    def __init__(self, image: QImage, bounds: tuple[int, int], start: QImage) -> None:
        super().__init__(image, bounds)
        self.setAccessibleName("Mask. Arrows move the brush, and paint with Shift. Space makes a dot.")
        self.start = start
        self.true_size = QSize(*bounds)
        self.steps: list[Step] = []
        self._undone: list[Step] = []
        self.brush = 1
        self.erases = False
        self._brush_at: QPointF | None = None
        self._stroke: Stroke | None = None
        shown = (max(1, round(side * min(1, _LAYER_SIDE / max(bounds)))) for side in bounds)
        self._layer = QImage(QSize(*shown), QImage.Format.Format_ARGB32_Premultiplied)
        self._redraw()

    @property
    def is_blank(self) -> bool:
        blank = QImage(self._layer.size(), self._layer.format())
        blank.fill(Qt.GlobalColor.transparent)
        return self._layer == blank

    def add(self, step: Step) -> None:
        self.steps.append(step)
        self._undone.clear()
        self._stroke = step if isinstance(step, Stroke) else None
        self._show(step)
        self.changed.emit()

    def undo(self) -> None:
        if self.steps:
            self._undone.append(self.steps.pop())
            self._redraw()

    def redo(self) -> None:
        if self._undone:
            self.steps.append(self._undone.pop())
            self._redraw()

    def set_brush(self, width: int) -> None:
        self.brush = width
        self._hover(self._brush_point())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        held = event.modifiers()
        if event.key() == Qt.Key.Key_Space:
            self._press(self._brush_point())
        elif event.key() in ARROWS and not held & Qt.KeyboardModifier.ControlModifier:
            self._nudge(QPointF(*ARROWS[event.key()]), bool(held & Qt.KeyboardModifier.ShiftModifier))
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QEvent) -> None:
        self._stroke = None
        self.changed.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._brush_at = None
        self.update()

    def _brush_point(self) -> QPointF:
        middle: QPointF = self.to_view.inverted()[0].map(self.rect().toRectF().center())
        return middle if self._brush_at is None else self._brush_at

    def _nudge(self, direction: QPointF, paints: bool) -> None:
        was = self._brush_point()
        to = was + direction * max(1, self.brush / 2)
        to = QPointF(max(0, min(self.bounds[0], to.x())), max(0, min(self.bounds[1], to.y())))
        if not paints:
            self._stroke = None
            self._hover(to)
            return
        if not self._stroke or self._stroke[1:] != (self.brush, self.erases):
            self._press(was)
        self._drag(to)
        self.changed.emit()

    def _press(self, point: QPointF) -> None:
        self._hover(point)
        self.add(Stroke([point], self.brush, self.erases))

    def _drag(self, point: QPointF) -> None:
        self._hover(point)
        if self._stroke:
            self._stroke.points.append(point)
            self._show(self._stroke._replace(points=self._stroke.points[-2:]))

    def _hover(self, point: QPointF) -> None:
        self._brush_at = point
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.update()

    def _show(self, step: Step) -> None:
        draw_step(self._layer, step, self.true_size, colour(_INK))
        self.update()

    def _redraw(self) -> None:
        self._stroke = None
        draw_all(self._layer, self.start, self.steps, self.true_size, colour(_INK))
        self.update()
        self.changed.emit()

    def _paint(self, painter: QPainter) -> None:
        super()._paint(painter)
        painter.setOpacity(0.65)
        painter.drawImage(self.target, self._layer)
        painter.setOpacity(1)
        if self._brush_at is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            radius = self.brush * self.to_view.m11() / 2
            for token, width in ((_INK, 3), ("on_accent", 1)):  # One of them shows on any picture.
                painter.setPen(QPen(colour(token), width))
                painter.drawEllipse(self.to_view.map(self._brush_at), radius, radius)
