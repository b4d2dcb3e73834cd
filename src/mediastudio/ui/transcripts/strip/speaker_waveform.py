"""The recording's waveform in its speakers' colours, with its cuts, times and, from close by, words."""

import bisect
import itertools
import math
from collections.abc import Iterable

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent

from mediastudio.transcripts.cutting import place_at
from mediastudio.transcripts.edit import Cut
from mediastudio.transcripts.edit_clock import Span
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.transcripts.strip.peaks import RecordingPeaks
from mediastudio.ui.transcripts.strip.time_window import TimeLane, TimeWindow
from mediastudio.ui.widgets.formatting import clock
from mediastudio.ui.widgets.painting import (
    draw_bars,
    draw_text,
    outline_rounded,
    set_font_size,
    speaker_token,
)

_LINGERS = 0.4  # The seconds after a word that still have its speaker's colour.
_PITCH = 3
_TEXT_HEIGHT = 15
_WORDS_FROM = 110  # Pixels a second. With fewer, most words would not fit.
_TICK_STEPS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400)
_TICK_ROOM = 80  # Pixels.
_ARROW_STEP = 0.02  # A share of the view.


class SpeakerWaveform(TimeLane):
    sought = Signal(float)

    def __init__(self, draft: TranscriptDraft, peaks: RecordingPeaks, view: TimeWindow) -> None:
        super().__init__(view, "Waveform. Left and Right move the playhead. Plus and minus zoom.")
        self._draft = draft
        self._peaks = peaks
        self._shown = draft.transcript
        self._shows_cuts = False
        self._dragged: tuple[Cut, Cut] | None = None
        self._playhead_x = 0
        self._picture: QPixmap | None = None
        self.setFixedHeight(80)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        draft.changed.connect(self._follow_draft)
        for changed in (peaks.changed, view.changed):
            changed.connect(self._draw_again)

    @property
    def bars_area(self) -> QRect:
        return self.rect().adjusted(0, 0, 0, -_TEXT_HEIGHT)

    def show_cuts(self, shows: bool) -> None:
        self._shows_cuts = shows
        self._draw_again()

    def show_dragged(self, cut_and_moved: tuple[Cut, Cut] | None) -> None:
        """Draws a cut where it is being dragged to, before the draft has it there."""
        self._dragged = cut_and_moved
        self._draw_again()

    def show_playhead(self) -> None:
        if (x := self.x_of(self.view.playhead)) != self._playhead_x:
            for each in (x, self._playhead_x):
                self.update(each - 1, 0, 3, self.height())
            self._playhead_x = x

    def speaker_at(self, seconds: float) -> int | None:
        words = self._draft.transcript.words
        at = bisect.bisect_right(words, seconds, key=lambda word: word.start) - 1
        return words[at].speaker if at >= 0 and seconds < words[at].end + _LINGERS else None

    def paintEvent(self, event: QPaintEvent) -> None:
        self._picture = self._picture or self._drawn()
        self._playhead_x = self.x_of(self.view.playhead)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.fillRect(self._playhead_x, 0, 1, self.bars_area.height(), colour("text"))
            if self.hasFocus():
                outline_rounded(painter, self.rect(), "accent_text", radius=4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw_again()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._draw_again()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.sought.emit(self.time_at(max(0, min(event.position().x(), self.width() - 2))))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        view = self.view
        times: dict[int, float] = {
            Qt.Key.Key_Left: view.playhead - view.length * _ARROW_STEP,
            Qt.Key.Key_Right: view.playhead + view.length * _ARROW_STEP,
            Qt.Key.Key_PageUp: view.playhead - view.length,
            Qt.Key.Key_PageDown: view.playhead + view.length,
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: view.duration,
        }
        if event.key() in times:
            self.sought.emit(max(0, min(times[event.key()], view.duration)))
        else:
            event.ignore()

    def _follow_draft(self) -> None:
        before = self._shown
        self._shown = now = self._draft.transcript
        if now.words is not before.words or now.edit is not before.edit:
            self._draw_again()

    def _draw_again(self) -> None:
        self._picture = None
        self.update()

    def _drawn(self) -> QPixmap:
        picture = QPixmap(self.size() * self.devicePixelRatio())
        picture.setDevicePixelRatio(self.devicePixelRatio())
        picture.fill(Qt.GlobalColor.transparent)
        has_words = self.pixels_a_second >= _WORDS_FROM
        cuts = self._cut_spans()
        with QPainter(picture) as painter:
            painter.setFont(self.font())
            set_font_size(painter, 11)
            self._draw_marks(painter, cuts)
            self._draw_times(painter)
            if has_words:
                self._draw_words(painter, cuts)
            self._draw_bars(
                painter, self.bars_area.adjusted(0, _TEXT_HEIGHT if has_words else 2, 0, -4), cuts
            )
        return picture

    def _cut_spans(self) -> "_CutSpans":
        cuts = self._draft.transcript.edit.cuts if self._shows_cuts else ()
        in_view = [cut for cut in cuts if self._is_in_view(cut)]
        if self._dragged:
            before, moved = self._dragged
            in_view = sorted([moved, *(cut for cut in in_view if cut != before)])
        return _CutSpans((cut.start, cut.end) for cut in in_view)

    def _is_in_view(self, cut: Cut) -> bool:
        return cut.end > self.view.start and cut.start < self.view.end

    def _area_of(self, start: float, end: float) -> QRect:
        left = self.x_of(start)
        return QRect(left, 0, max(1, self.x_of(end) - left), self.bars_area.height())

    def _draw_marks(self, painter: QPainter, cuts: "_CutSpans") -> None:
        """A cut of silence has no bars to grey, so each also has a shade and a line."""
        proposals = self._draft.transcript.edit.proposals if self._shows_cuts else ()
        painter.setPen(QPen(colour("warning"), 2, Qt.PenStyle.DashLine, Qt.PenCapStyle.FlatCap))
        for cut in filter(self._is_in_view, (each.cut for each in proposals)):
            area = self._area_of(cut.start, cut.end)
            painter.fillRect(area, colour("warning_fill"))
            painter.drawLine(area.left(), area.bottom(), area.right() + 2, area.bottom())
        for start, end in cuts.spans:
            area = self._area_of(start, end)
            if area.width() > _PITCH:
                painter.fillRect(area, colour("hover"))
            painter.fillRect(area.left(), area.bottom() - 1, area.width(), 2, colour("error"))

    def _draw_bars(self, painter: QPainter, room: QRect, cuts: "_CutSpans") -> None:
        view = self.view
        count = max(1, room.width() // _PITCH)
        step = _PITCH / self.pixels_a_second
        # From close by, what is cut must stay plain to see, since an edge is placed by it.
        grey = "faint" if self.pixels_a_second >= _WORDS_FROM else "track"
        self._peaks.prepare(view.start, view.end, step)

        def bar(left: float, _right: float) -> tuple[float, str]:
            start = view.start + left * count * step
            level = self._peaks.level(start, start + step) ** 0.7
            if cuts.seconds_between(start, start + step) > step / 2:
                return level, grey
            speaker = self.speaker_at(start + step)
            return level, "faint" if speaker is None else speaker_token(speaker)

        draw_bars(painter, room, bar, _PITCH)

    def _draw_times(self, painter: QPainter) -> None:
        roomy = (step for step in _TICK_STEPS if step * self.pixels_a_second >= _TICK_ROOM)
        step = next(roomy, _TICK_STEPS[-1])
        top = self.bars_area.height()
        for number in range(math.ceil(self.view.start / step), math.floor(self.view.end / step) + 1):
            seconds, tenths = divmod(round(number * step * 10), 10)
            text = clock(seconds) + (f".{tenths}" if step < 1 else "")
            x = self.x_of(number * step)
            painter.fillRect(x, top + 2, 1, 5, colour("faint"))
            if x + 4 + painter.fontMetrics().horizontalAdvance(text) < self.width():
                draw_text(painter, QRect(x + 4, top, _TICK_ROOM, _TEXT_HEIGHT), text, "muted")

    def _draw_words(self, painter: QPainter, cuts: "_CutSpans") -> None:
        words = self._draft.transcript.words
        for place in range(max(0, place_at(words, self.view.start) - 1), place_at(words, self.view.end)):
            word = words[place]
            left = max(0, self.x_of(word.start))
            right = self.x_of(words[place + 1].start if place + 1 < len(words) else self.view.end)
            if right - left > 8 and word.end > self.view.start:
                font = painter.font()
                font.setStrikeOut(cuts.seconds_between(word.start, word.end) > (word.end - word.start) / 2)
                painter.setFont(font)
                draw_text(painter, QRect(left, 0, right - left - 2, _TEXT_HEIGHT), word.text, "muted")


class _CutSpans:
    """Cuts that overlap are joined. They must come in order."""

    def __init__(self, cuts: Iterable[Span]) -> None:
        self.spans: list[Span] = []
        for start, end in cuts:
            if self.spans and start <= self.spans[-1][1]:
                self.spans[-1] = (self.spans[-1][0], max(end, self.spans[-1][1]))
            else:
                self.spans.append((start, end))
        self._starts = [start for start, _ in self.spans]
        self._totals = list(itertools.accumulate(end - start for start, end in self.spans))

    def seconds_between(self, start: float, end: float) -> float:
        return self._seconds_before(end) - self._seconds_before(start)

    def _seconds_before(self, time: float) -> float:
        place = bisect.bisect(self._starts, time) - 1
        return self._totals[place] - max(0, self.spans[place][1] - time) if place >= 0 else 0
