"""The whole script as one waveform, coloured by speaker."""

import bisect
import itertools
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.ui.widgets.painting import draw_bars, fill_rounded, level_of
from mediastudio.voices.sounds import Sound


class TimelineSegment(NamedTuple):
    seconds: float  # A guess, for a line that has no sound yet.
    pause: float
    sound: Sound | None
    token: str


class ScriptTimeline(QWidget):
    sought = Signal(int)  # Carries the number of the line to play from.

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Timeline of the script")
        self.setFixedHeight(32)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._playhead: int | None = None
        self._segments: list[TimelineSegment] = []
        self._starts = [0.0]

    @property
    def seconds(self) -> float:
        return self._starts[-1]

    def show_segments(self, segments: list[TimelineSegment]) -> None:
        if segments == self._segments:
            return
        self._segments = segments
        self._starts = [0.0, *itertools.accumulate(each.seconds + each.pause for each in segments)]
        self.update()

    def show_position(self, place: int, seconds: float) -> None:
        """Moves the playhead to `seconds` into a line. A `place` of -1 hides it."""
        is_on = 0 <= place < len(self._segments) and self.seconds
        x = round((self._starts[place] + seconds) / self.seconds * self.width()) if is_on else None
        if x != self._playhead:
            for at in filter(None, (self._playhead, x)):
                self.update(at - 4, 0, 8, self.height())
            self._playhead = x

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.seconds:
            self.sought.emit(self._place_at(event.position().x() / self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_bars(painter, self.rect(), self._bar, within=event.rect())
            if self._playhead:
                fill_rounded(
                    painter,
                    QRect(min(self._playhead, self.width() - 2), 0, 2, self.height()),
                    "text",
                    radius=1,
                )

    def _place_at(self, fraction: float) -> int:
        return max(0, min(bisect.bisect(self._starts, fraction * self.seconds), len(self._segments)) - 1)

    def _bar(self, start: float, end: float) -> tuple[float, str]:
        if not self.seconds or not (segment := self._segments[place := self._place_at(start)]).sound:
            return 0, "faint"
        first, last = (
            (at * self.seconds - self._starts[place]) / max(segment.seconds, 0.01) for at in (start, end)
        )
        return level_of(segment.sound, min(first, 0.9) if last - first > 0.5 else first, last), segment.token
