"""A range over a waveform, or over a bare timeline, with an edge to drag at each end."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from mediastudio.ui.widgets.buttons import fill_rounded

SHORTEST = 10  # Milliseconds, like every time here.
_EDGE_WIDTH = 12
_PITCH = 5


class Edge(QWidget):
    """It stands just outside the range, so the two never cover each other."""

    nudged = Signal(int)
    dragged = Signal(int)  # The x of its left side, in the bar.

    def __init__(self, name: str, bar: QWidget) -> None:
        super().__init__(bar)
        self.setAccessibleName(f"{name}. Left and Right move it by 100 ms, 10 ms with Alt, 1 s with Shift.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self._held_at = 0.0

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held_at = event.position().x()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.dragged.emit(round(self.x() + event.position().x() - self._held_at))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            event.ignore()
            return
        held = event.modifiers()
        keys = Qt.KeyboardModifier
        step = 10 if held & keys.AltModifier else 1000 if held & keys.ShiftModifier else 100
        self.nudged.emit(step if event.key() == Qt.Key.Key_Right else -step)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fill_rounded(painter, self.rect(), "text" if self.hasFocus() else "accent", 4)
            grip = QRect(_EDGE_WIDTH // 2 - 1, self.height() // 2 - 9, 2, 18)
            fill_rounded(painter, grip, "window" if self.hasFocus() else "on_accent", 1)


class RangeBar(QWidget):
    moved = Signal(int)  # Where the edge that moved now is.
    sought = Signal(int)

    def __init__(self, length: int, peaks: bytes) -> None:
        super().__init__()
        self.setAccessibleName("Timeline")
        self.setMinimumSize(200, 56)
        self.length = max(length, SHORTEST)
        self._peaks = peaks
        self.start = 0
        self.end = self.length
        self._position = 0
        self._levels: list[float] = []
        self.start_edge = Edge("Start", self)
        self.end_edge = Edge("End", self)
        self.start_edge.nudged.connect(lambda step: self.set_start(self.start + step))
        self.end_edge.nudged.connect(lambda step: self.set_end(self.end + step))
        self.start_edge.dragged.connect(lambda x: self.set_start(self._time_at(x + _EDGE_WIDTH)))
        self.end_edge.dragged.connect(lambda x: self.set_end(self._time_at(x)))

    def set_start(self, time: int) -> None:
        self.start = max(0, min(time, self.end - SHORTEST))
        self._place_edges()
        self.moved.emit(self.start)

    def set_end(self, time: int) -> None:
        self.end = min(self.length, max(time, self.start + SHORTEST))
        self._place_edges()
        self.moved.emit(self.end)

    def show_position(self, time: int) -> None:
        self._position = time
        self.update()

    def x_of(self, time: int) -> int:
        return _EDGE_WIDTH + round(self._span() * time / self.length)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.sought.emit(self._time_at(event.position().x()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        peaks = self._peaks
        count = self._span() // _PITCH
        top = max(peaks, default=0) or 1
        starts = [bar * len(peaks) // count for bar in range(count + 1)]
        self._levels = [
            max(peaks[starts[bar] : max(starts[bar] + 1, starts[bar + 1])], default=0) / top
            for bar in range(count)
        ]
        self._place_edges()

    def paintEvent(self, event: QPaintEvent) -> None:
        left = self.x_of(self.start)
        right = self.x_of(self.end)
        height = self.height()
        with QPainter(self) as painter:
            fill_rounded(painter, self.rect(), "hover", 6)
            fill_rounded(painter, QRect(left - 4, 0, right - left + 8, height), "selected", 0)
            for bar, level in enumerate(self._levels):
                x = _EDGE_WIDTH + 1 + bar * self._span() // len(self._levels)
                tall = max(3, round(level * (height - 16)))
                token = "bar" if left <= x < right else "track"
                fill_rounded(painter, QRect(x, (height - tall) // 2, 3, tall), token, 1.5)
            if self.start < self._position < self.end:
                fill_rounded(painter, QRect(self.x_of(self._position) - 1, 0, 2, height), "text", 1)

    def _span(self) -> int:
        return self.width() - 2 * _EDGE_WIDTH

    def _time_at(self, x: float) -> int:
        return max(0, min(self.length, round((x - _EDGE_WIDTH) / self._span() * self.length)))

    def _place_edges(self) -> None:
        self.start_edge.setGeometry(self.x_of(self.start) - _EDGE_WIDTH, 0, _EDGE_WIDTH, self.height())
        self.end_edge.setGeometry(self.x_of(self.end), 0, _EDGE_WIDTH, self.height())
        self.update()
