"""A PDF's pages, one under another. Only those in view are drawn and held."""

import bisect
import itertools
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from mediastudio.errors import StudioError
from mediastudio.ui.players.loading import load_page
from mediastudio.ui.players.picture import STEP
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.layout import styled
from mediastudio.ui.widgets.painting import fill_rounded, outline_rounded

_GAP = 8
_WIDEST = 900  # Fitted to a wide window, a page's letters would be huge.
_CLOSEST = 4


class PagesView(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        styled(self, "bare").setAccessibleName("Pages. Plus and minus zoom, and 0 fits.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # Or it would flicker.
        self._drawing = LatestTask(self)
        self.show_pages(Path(), [])

    @property
    def place(self) -> str:
        bar = self.verticalScrollBar()
        # The line that tells the page slides down the view, so that it meets the first and the last.
        y = bar.value() + self.viewport().height() * bar.value() // max(1, bar.maximum())
        return f"Page {self._page_at(y) + 1} of {len(self._shapes)}"

    def show_pages(self, path: Path, shapes: list[float]) -> None:
        self._drawing.cancel()
        self._path = path
        self._shapes = shapes
        self._zoom = 1.0
        self.drawn: dict[int, tuple[int, QImage]] = {}  # With the width that each was drawn for.
        self._tops = [_GAP]
        self.verticalScrollBar().setValue(0)
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        zooms = {"+": self._zoom * STEP, "=": self._zoom * STEP, "-": self._zoom / STEP, "0": 1}
        if event.text() in zooms:
            self._zoom = max(1 / _CLOSEST, min(_CLOSEST, zooms[event.text()]))
            self._lay_out()
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.verticalScrollBar().setValue(0 if event.key() == Qt.Key.Key_Home else self._tops[-1])
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            fill_rounded(painter, self.viewport().rect(), "line")
            for number in self._in_view():
                painter.fillRect(self._page_rect(number), colour("on_accent"))
                if number in self.drawn:
                    painter.drawImage(self._page_rect(number), self.drawn[number][1])
            self._paint_place(painter)
        if self._lacking() is not None and not self._drawing.is_busy:
            self._drawing.start(self._draw_lacking())

    def _paint_place(self, painter: QPainter) -> None:
        badge = QRect(0, 0, self.fontMetrics().horizontalAdvance(self.place) + 20, 22)
        badge.moveBottomRight(self.viewport().rect().adjusted(0, 0, -12, -12).bottomRight())
        fill_rounded(painter, badge, "raised", 11)
        outline_rounded(painter, badge, "accent_text" if self.hasFocus() else "field_line", 11)
        painter.setPen(colour("text"))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, self.place)

    async def _draw_lacking(self) -> None:
        while (number := self._lacking()) is not None:
            width = self._page_width
            try:
                image = await load_page(self._path, number, round(width * self.devicePixelRatio()))
            except (StudioError, OSError):
                image = QImage()  # A damaged page stays blank among the rest.
            near = range(self._in_view().start - 2, self._in_view().stop + 2)
            self.drawn = {n: page for n, page in self.drawn.items() if n in near} | {number: (width, image)}
            self.viewport().update()

    def _lacking(self) -> int | None:
        sharp = {number for number, (width, _) in self.drawn.items() if width == self._page_width}
        return next((number for number in self._in_view() if number not in sharp), None)

    def _lay_out(self) -> None:
        room = self.viewport().size()
        down = self.verticalScrollBar()
        across = self.horizontalScrollBar()
        share = down.value() / self._tops[-1]
        self._page_width = max(1, round(min(room.width() - 2 * _GAP, _WIDEST) * self._zoom))
        heights = (round(self._page_width * min(shape, 50)) + _GAP for shape in self._shapes)
        self._tops = list(itertools.accumulate(heights, initial=_GAP))
        lengths = (down, self._tops[-1], room.height()), (across, self._page_width + 2 * _GAP, room.width())
        for bar, whole, seen in lengths:
            bar.setRange(0, max(0, whole - seen))
            bar.setPageStep(seen)
            bar.setSingleStep(32)
        down.setValue(round(share * self._tops[-1]))
        self.viewport().update()

    def _page_at(self, y: int) -> int:
        return max(0, min(bisect.bisect(self._tops, y), len(self._shapes)) - 1)

    def _in_view(self) -> range:
        top = self.verticalScrollBar().value()
        last = self._page_at(top + self.viewport().height())
        return range(self._page_at(top), min(last + 1, len(self._shapes)))

    def _page_rect(self, number: int) -> QRect:
        margin = max(_GAP, (self.viewport().width() - self._page_width) // 2)
        left = margin - self.horizontalScrollBar().value()
        top, below = self._tops[number : number + 2]
        return QRect(left, top - self.verticalScrollBar().value(), self._page_width, below - top - _GAP)
