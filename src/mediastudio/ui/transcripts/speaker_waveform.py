"""The minute of sound around the present moment, in its speakers' colours."""

import bisect

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from mediastudio.library.files import LEVELS_A_SECOND
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.widgets.painting import draw_bars, speaker_token

PAGE_SECONDS = 60
LONGEST_WHOLE = 90
_LINGERS = 0.4  # The seconds after a word that still have its speaker's colour.


class SpeakerWaveform(QWidget):
    sought = Signal(float)

    def __init__(self, draft: TranscriptDraft) -> None:
        super().__init__()
        self._draft = draft
        self._levels = b""
        self._duration = self._seconds = 0.0
        self._bars: QPixmap | None = None
        self.setFixedHeight(64)
        self.setAccessibleName("Waveform")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        draft.changed.connect(self._draw_again)

    @property
    def span(self) -> tuple[float, float]:
        """The start and the length of what is shown."""
        if self._duration <= LONGEST_WHOLE:
            return 0, max(self._duration, 0.1)
        return self._seconds // PAGE_SECONDS * PAGE_SECONDS, PAGE_SECONDS

    def show_levels(self, levels: bytes, duration: float) -> None:
        self._levels = levels
        self._duration = duration
        self._draw_again()

    def show_position(self, seconds: float) -> None:
        span = self.span
        before = self._x
        self._seconds = seconds
        if span != self.span:
            self._draw_again()
        elif before != self._x:
            self.update(min(before, self._x) - 1, 0, abs(before - self._x) + 3, self.height())

    def speaker_at(self, seconds: float) -> int | None:
        words = self._draft.transcript.words
        at = bisect.bisect_right(words, seconds, key=lambda word: word.start) - 1
        return words[at].speaker if at >= 0 and seconds < words[at].end + _LINGERS else None

    def paintEvent(self, event: QPaintEvent) -> None:
        self._bars = self._bars or self._drawn()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._bars)
            painter.fillRect(self._x, 0, 1, self.height(), colour("text"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw_again()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._draw_again()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        start, length = self.span
        if event.buttons() & Qt.MouseButton.LeftButton:
            part = max(0.0, min(0.999, event.position().x() / self.width()))
            self.sought.emit(min(self._duration, start + part * length))

    @property
    def _x(self) -> int:
        start, length = self.span
        return round((self._seconds - start) / length * (self.width() - 1))

    def _draw_again(self) -> None:
        self._bars = None
        self.update()

    def _drawn(self) -> QPixmap:
        start, length = self.span

        def bar(left: float, right: float) -> tuple[float, str]:
            first, stop = (int((start + part * length) * LEVELS_A_SECOND) for part in (left, right))
            speaker = self.speaker_at(start + right * length)
            level = max(self._levels[first : max(stop, first + 1)], default=0) / 255
            return level**0.7, "faint" if speaker is None else speaker_token(speaker)

        bars = QPixmap(self.size() * self.devicePixelRatio())
        bars.setDevicePixelRatio(self.devicePixelRatio())
        bars.fill(Qt.GlobalColor.transparent)
        with QPainter(bars) as painter:
            draw_bars(painter, self.rect(), bar, 3)
        return bars
