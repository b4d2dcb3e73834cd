"""The part of a recording that the strip shows, and the base of the widgets that are drawn against it."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QWidget

SHORTEST_VIEW = 1.0  # Seconds, which is two or three words.
_NEARLY_ALL = 1.5  # A recording that is at most this many times the usual length is shown whole.
_LEAD_IN = 0.1  # The share of the view that stays before a moment that it turns to.
_BEYOND = 100  # Pixels.
_WHEEL_NOTCH = 120
_ZOOM_A_NOTCH = 1.25
_PAN_A_NOTCH = 0.1  # A share of the view.


class TimeWindow(QObject):
    changed = Signal()

    def __init__(self, usual_length: float) -> None:
        super().__init__()
        self.duration = 0.0
        self.start = 0.0
        self.length = SHORTEST_VIEW
        self.playhead = 0.0
        self.is_held = False  # Something is being dragged, so the view must not turn under the pointer.
        self._usual_length = usual_length
        self._is_zoomed = False

    @property
    def end(self) -> float:
        return self.start + self.length

    def shows(self, seconds: float) -> bool:
        return self.start <= seconds <= self.end

    def start_over(self, duration: float) -> None:
        self.duration = duration
        self.playhead = 0
        self._is_zoomed = False
        self.set_usual_length(self._usual_length)
        self._show(0, self.length)

    def set_usual_length(self, seconds: float) -> None:
        """It holds until the person zooms."""
        self._usual_length = seconds
        if not self._is_zoomed:
            self._resize(self.duration if self.duration <= seconds * _NEARLY_ALL else seconds)

    def zoom(self, factor: float, about: float | None = None) -> None:
        """A factor above 1 comes closer. `about` keeps its place, and is otherwise the playhead."""
        self._is_zoomed = True
        self._resize(self.length / factor, about)

    def show_all(self) -> None:
        self._is_zoomed = True
        self._show(0, self.duration)

    def show_closely(self, start: float, end: float, margin: float) -> None:
        self._is_zoomed = True
        self._show(start - margin, end - start + 2 * margin)

    def pan(self, seconds: float) -> None:
        self._show(self.start + seconds, self.length)

    def reveal(self, start: float, end: float | None = None) -> None:
        """Turns to this moment or stretch, unless it is in view."""
        if not (self.is_held or (self.shows(start) and self.shows(start if end is None else end))):
            self._show(start - self.length * _LEAD_IN, self.length)

    def _resize(self, length: float, about: float | None = None) -> None:
        if about is None:
            about = self.playhead if self.shows(self.playhead) else self.start + self.length / 2
        length = self._allowed(length)
        self._show(about - (about - self.start) * length / self.length, length)

    def _allowed(self, length: float) -> float:
        return max(0.1, min(max(length, SHORTEST_VIEW), self.duration))

    def _show(self, start: float, length: float) -> None:
        self.length = self._allowed(length)
        self.start = max(0, min(start, self.duration - self.length))
        self.changed.emit()


class TimeLane(QWidget):
    """Its width is the window's time. The wheel pans it, and zooms it with Ctrl."""

    def __init__(self, view: TimeWindow, name: str) -> None:
        super().__init__()
        self.view = view
        self.setAccessibleName(name)
        self.setMouseTracking(True)

    @property
    def pixels_a_second(self) -> float:
        return max(1, self.width() - 1) / self.view.length

    def x_of(self, seconds: float) -> int:
        """A time far out of view gives a place just beyond the side, which Qt's integers can hold."""
        width = self.width()
        x = round((seconds - self.view.start) / self.view.length * (width - 1))
        return -_BEYOND if x < -_BEYOND else min(x, width + _BEYOND)

    def time_at(self, x: float) -> float:
        return max(0, min(self.view.start + x / self.pixels_a_second, self.view.duration))

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        notches = max(turn.x(), turn.y(), key=abs) / _WHEEL_NOTCH
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.view.zoom(_ZOOM_A_NOTCH**notches, self.time_at(event.position().x()))
        else:
            self.view.pan(-notches * _PAN_A_NOTCH * self.view.length)
