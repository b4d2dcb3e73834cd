"""A bar chart of credits."""

import math
from decimal import Decimal

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.catalog.money import estimate_text, number_text
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.labels import tooltip
from mediastudio.ui.widgets.painting import RIGHT, draw_text, fill_rounded, set_font_size

LABEL_WIDTH = 72
WIDEST_BAR = 56


class SpendChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bars: list[tuple[str, Decimal]] = []
        self.setFixedHeight(200)
        self.setMouseTracking(True)
        self.setAccessibleName("Chart of credits spent. The table below has the same figures.")

    def show_bars(self, bars: list[tuple[str, Decimal]]) -> None:
        self.bars = bars
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        plot = self._plot()
        place = math.floor((event.position().x() - plot.left()) / plot.width() * len(self.bars))
        name, credits = self.bars[place] if 0 <= place < len(self.bars) else ("", Decimal(0))
        spent = estimate_text(credits) if credits else "nothing spent"
        self.setToolTip(tooltip(name and f"{name}: {spent}"))

    def paintEvent(self, event: QPaintEvent) -> None:
        plot = self._plot()
        top = _round_up(max((credits for _, credits in self.bars), default=Decimal(0)))
        with QPainter(self) as painter:
            set_font_size(painter, 11)
            _paint_scale(painter, plot, top)
            self._paint_bars(painter, plot, top)

    def _paint_bars(self, painter: QPainter, plot: QRect, top: Decimal) -> None:
        pitch = plot.width() / max(1, len(self.bars))
        every = math.ceil(LABEL_WIDTH / pitch)
        width = round(min(WIDEST_BAR, pitch * 0.7))
        room = round(pitch * every) - 8
        for place, (name, credits) in enumerate(self.bars):
            middle = round(plot.left() + (place + 0.5) * pitch)
            if credits:
                height = max(2, round(plot.height() * credits / top))
                bar = QRect(middle - width // 2, plot.bottom() + 1 - height, width, height)
                fill_rounded(painter, bar, "bar", radius=2)
            # Labels are counted from the end, so that today always has one.
            if (len(self.bars) - 1 - place) % every == 0:
                below = QRect(middle - room // 2, plot.bottom() + 6, room, 16)
                draw_text(
                    painter,
                    below,
                    name,
                    "muted",
                    align=Qt.AlignmentFlag.AlignCenter,
                    elide=Qt.TextElideMode.ElideLeft,
                )

    def _plot(self) -> QRect:
        return self.rect().adjusted(56, 10, -16, -24)


def _paint_scale(painter: QPainter, plot: QRect, top: Decimal) -> None:
    for share in (Decimal(0), Decimal("0.5"), Decimal(1)):
        level = QRect(0, plot.bottom() - round(plot.height() * share) - 8, plot.left() - 10, 16)
        draw_text(
            painter, level, number_text(top * share), "muted", align=RIGHT, elide=Qt.TextElideMode.ElideLeft
        )
    painter.fillRect(QRect(plot.left(), plot.bottom() + 1, plot.width(), 1), colour("field_line"))


def _round_up(amount: Decimal) -> Decimal:
    power = Decimal(10) ** amount.adjusted()
    return next(step * power for step in (1, 2, 3, 4, 6, 8, 10) if step * power >= amount)
