"""A waveform drawn from stored peaks, which shows the position and seeks on a click."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.ui.widgets.painting import draw_bars

_PITCH = 4


class Waveform(QWidget):
    sought = Signal(float)  # A share of the whole.

    def __init__(self) -> None:
        super().__init__()
        self._peaks = b""
        self._highest = 1
        self._share = 0.0
        self.setAccessibleName("Waveform")
        self.setMinimumHeight(40)
        self.setMaximumHeight(180)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_peaks(self, peaks: bytes) -> None:
        self._peaks = peaks
        self._highest = max(peaks, default=0) or 1
        self._share = 0
        self.update()

    def show_position(self, share: float) -> None:
        """Only the bars that change their colour are drawn again."""
        left, right = sorted(round(each * self.width()) for each in (self._share, share))
        self._share = share
        if left != right:
            self.update(left - 2 * _PITCH, 0, right - left + 4 * _PITCH, self.height())

    def sizeHint(self) -> QSize:
        return QSize(160, 90)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_bars(painter, self.rect(), self._bar, _PITCH, within=event.rect())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.sought.emit(min(1.0, max(0.0, event.position().x() / self.width())))

    def _bar(self, left: float, right: float) -> tuple[float, str]:
        first = int(left * len(self._peaks))
        stop = max(first + 1, int(right * len(self._peaks)))
        level = max(self._peaks[first:stop], default=0) / self._highest
        return level, "bar" if (left + right) / 2 < self._share else "faint"
