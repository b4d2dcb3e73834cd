"""A button that says what it will cost, or why it is off."""

from decimal import Decimal

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent

from mediastudio.backends.models import Price
from mediastudio.catalog.money import credits_text, dollars_text, rate_text
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.buttons import PushButton
from mediastudio.ui.widgets.layout import styled


def cost_text(price: Price | None, estimate: Decimal | None) -> str:
    if not estimate or price is None or not price.rate:
        return rate_text(price)
    return f"≈ {credits_text(estimate)} · {dollars_text(estimate)}"


class PriceButton(PushButton):
    def __init__(self, words: str, height: int = 36) -> None:
        super().__init__()
        styled(self, "accent").setFixedHeight(height)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(False)
        self.words = words
        self.show_cost("", enabled=False)

    def show_cost(self, cost: str, enabled: bool, words: str = "") -> None:
        self.cost = cost
        self.words = words or self.words
        self.setEnabled(enabled)
        self.setAccessibleName(f"{self.words}. {cost}")
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self.words + self.cost) * 13 // 12
        return QSize(width + (48 if self.cost else 32), self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        box = self.rect().adjusted(14, 0, -14, 0)
        middle = Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setPen(colour("on_accent" if self.isEnabled() else "muted"))
            font = self.font()
            font.setPixelSize(13)
            painter.setFont(font)
            painter.drawText(box, middle, self.words)
            room = box.width() - painter.fontMetrics().horizontalAdvance(self.words) - 12
            font.setWeight(QFont.Weight.Normal)
            painter.setFont(font)
            cost = painter.fontMetrics().elidedText(self.cost, Qt.TextElideMode.ElideRight, room)
            painter.drawText(box, middle | Qt.AlignmentFlag.AlignRight, cost)
