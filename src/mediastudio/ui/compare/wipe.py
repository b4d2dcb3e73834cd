"""Two pictures in one place, with a line that wipes from one to the other."""

import math

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter

from mediastudio.ui.players.picture import ARROWS, PictureView
from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.painting import fill_rounded

_KNOB = 28
_KEY_STEP = 0.05


class WipeView(PictureView):
    """Shows `image` to the left of the line, and `other` to its right."""

    largest_fit = math.inf

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(
            "Slider. Left and Right move the line, plus and minus zoom, Ctrl and arrows pan."
        )
        self.setMouseTracking(True)
        self.other = QImage()
        self.share = 0.5  # Where the line stands, as a fraction of the visible width.
        self._is_wiping = False

    def show_pair(self, left: QImage, right: QImage) -> None:
        self.other = right
        self.show_image(left)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._is_wiping = self._wipes_at(event.position())
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            wipes = self._wipes_at(event.position())
            self.setCursor(Qt.CursorShape.SplitHCursor if wipes else Qt.CursorShape.OpenHandCursor)
        elif self._is_wiping:
            self._wipe_to((event.position().x() - self._seen().left()) / self._seen().width())
        else:
            super().mouseMoveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        across, _ = ARROWS.get(event.key(), (0, 0))
        if across and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._wipe_to(self.share + across * _KEY_STEP)
        else:
            super().keyPressEvent(event)

    def _wipes_at(self, point: QPointF) -> bool:
        return self.is_fitted or abs(point.x() - self._line()) < _KNOB / 2

    def _wipe_to(self, share: float) -> None:
        self.share = max(0, min(1, share))
        self.update()

    def _seen(self) -> QRectF:
        return self.target.intersected(self.rect().toRectF())

    def _line(self) -> int:
        return round(self._seen().left() + self._seen().width() * self.share)

    def _paint(self, painter: QPainter) -> None:
        x = self._line()
        seen = self._seen().toRect()
        # A picture of another shape is fitted inside the first, not stretched to it.
        size = QSizeF(self.other.size()).scaled(self.target.size(), Qt.AspectRatioMode.KeepAspectRatio)
        other_target = QRectF(QPointF(), size)
        other_target.moveCenter(self.target.center())
        painter.setClipRect(0, 0, x, self.height())
        super()._paint(painter)
        painter.setClipRect(x, 0, self.width(), self.height())
        self._draw(painter, self.other, other_target)
        painter.setClipping(False)
        painter.fillRect(x - 1, seen.top(), 2, seen.height(), colour("on_accent"))
        knob = QRect(x - _KNOB // 2, seen.center().y() - _KNOB // 2, _KNOB, _KNOB)
        if self.hasFocus():
            fill_rounded(painter, knob.adjusted(-2, -2, 2, 2), "on_accent", radius=_KNOB / 2 + 2)
        fill_rounded(painter, knob, "accent", radius=_KNOB / 2)
        draw_icon(painter, knob, "arrows-left-right-bold", "on_accent", size=14)
