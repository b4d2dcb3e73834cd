"""The button that says what it will cost, or why it is off."""

from decimal import Decimal

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton

from mediastudio.backends.models import Price
from mediastudio.catalog.money import credits_text, dollars_text, rate_text
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.layout import styled


def cost_text(price: Price | None, estimate: Decimal | None) -> str:
    if estimate is None or price is None or not price.rate:
        return rate_text(price)
    return f"≈ {credits_text(estimate)} · {dollars_text(estimate)}"


class GenerateButton(QPushButton):
    def __init__(self) -> None:
        super().__init__()
        styled(self, "accent").setFixedHeight(40)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.show_cost("", enabled=False)

    def show_cost(self, cost: str, enabled: bool) -> None:
        self.cost = cost
        self.setEnabled(enabled)
        self.setAccessibleName(f"Generate. {cost}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        box, middle = self.rect().adjusted(14, 0, -14, 0), Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setPen(colour("on_accent" if self.isEnabled() else "muted"))
            font = self.font()
            font.setPixelSize(13)
            painter.setFont(font)
            painter.drawText(box, middle, "Generate")
            room = box.width() - painter.fontMetrics().horizontalAdvance("Generate") - 12
            font.setWeight(QFont.Weight.Normal)
            painter.setFont(font)
            cost = painter.fontMetrics().elidedText(self.cost, Qt.TextElideMode.ElideRight, room)
            painter.drawText(box, middle | Qt.AlignmentFlag.AlignRight, cost)
