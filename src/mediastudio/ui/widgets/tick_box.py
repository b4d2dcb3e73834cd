"""A check box in the theme's colours. Qt's own can hardly be seen on a dark panel."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox

from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.widgets.buttons import OnClick
from mediastudio.ui.widgets.painting import draw_text, fill_rounded, outline_rounded

TICK_SIDE = 14
_TEXT_LEFT = 26


def draw_tick(painter: QPainter, box: QRect, is_ticked: bool) -> None:
    if is_ticked:
        fill_rounded(painter, box, "bar", radius=3)
        draw_icon(painter, box, "check-bold", "window", size=11)
    else:
        outline_rounded(painter, box, "accent_text", radius=3)


class TickBox(QCheckBox):
    def __init__(self, text: str, on_click: OnClick | None = None) -> None:
        super().__init__(text)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keyboard where it was.
        if on_click:
            self.clicked.connect(lambda: on_click())

    def sizeHint(self) -> QSize:
        return QSize(_TEXT_LEFT + self.fontMetrics().horizontalAdvance(self.text()) + 4, 26)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hitButton(self, pos: QPoint) -> bool:
        return self.rect().contains(pos)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            box = QRect(3, (self.height() - TICK_SIDE) // 2, TICK_SIDE, TICK_SIDE)
            draw_tick(painter, box, self.isChecked())
            words = self.rect().adjusted(_TEXT_LEFT, 0, 0, 0)
            draw_text(painter, words, self.text(), "text" if self.isEnabled() else "muted")
            if self.hasFocus():
                outline_rounded(painter, self.rect(), "accent_text", radius=6)
