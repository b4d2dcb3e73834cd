"""The cues under the waveform, where they can be chosen, moved and dragged by either edge."""

from typing import Literal, NamedTuple

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QToolTip

from mediastudio.transcripts.cue_editing import SHORTEST_CUE
from mediastudio.transcripts.cues import Cue
from mediastudio.transcripts.edit_clock import Span
from mediastudio.ui.editing.trimmer import nudge_of
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.transcripts.strip.time_window import TimeLane, TimeWindow
from mediastudio.ui.transcripts.subtitles.actions import CueActions
from mediastudio.ui.transcripts.subtitles.listing import CueListing
from mediastudio.ui.widgets.labels import tooltip
from mediastudio.ui.widgets.painting import draw_text, fill_rounded, outline_rounded, set_font_size

Part = Literal["start", "end", "whole"]

_REACH = 6  # The pixels inside a cue within which its edge is taken hold of.
_SNAP = 5  # Pixels. An edge that comes this near to a neighbour or the playhead goes there.
_NARROWEST_BOX = 10
_NARROWEST_TEXT = 36


class _Hold(NamedTuple):
    part: Part
    x: float
    times: Span
    snaps: list[float]


class CueLane(TimeLane):
    opened = Signal()  # The chosen cue's text is to be edited.
    clicked = Signal(float)  # Carries the time under the pointer.

    def __init__(self, view: TimeWindow, listing: CueListing, actions: CueActions) -> None:
        super().__init__(view, "Lane of cues. Up and Down choose one. Left and Right move it by 100 ms.")
        self._listing = listing
        self._actions = actions
        self._hides_cut_words = False
        self._hold: _Hold | None = None
        self._moved: Span | None = None  # The chosen cue's times, until the listing has them.
        self._is_unsent = False
        self.setFixedHeight(32)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for changed in (view.changed, listing.changed):
            changed.connect(self.update)
        listing.chosen_changed.connect(self._drop_moved)
        listing.settled.connect(self._on_settled)

    def hide_cut_words(self, hides: bool) -> None:
        self._hides_cut_words = hides
        self.update()

    def label_of(self, cue: Cue) -> str:
        text = cue.text
        for begin, end in reversed(self._listing.listed.struck_spans(cue) if self._hides_cut_words else []):
            text = text[:begin] + text[end:]
        return " ".join(text.split())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            hit = self._hit(event.pos().x())
            text = self._listing.listed.descriptions[hit[0]] if hit else ""
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        listed = self._listing.listed
        chosen = self._listing.row
        scale = self.pixels_a_second
        with QPainter(self) as painter:
            set_font_size(painter, 12)
            drawn_x = None
            for row in self._rows_between(self.view.start, self.view.end):
                # In a long view, several cues fall on one pixel. One that has a problem must still show.
                x = int(listed.cues[row].start * scale)
                if row != chosen and (x != drawn_x or listed.problems[row] or scale > 1):
                    self._draw_cue(painter, row)
                    drawn_x = x
            if chosen is not None:
                self._draw_cue(painter, chosen)
            elif self.hasFocus():
                outline_rounded(painter, self.rect(), "accent_text", radius=6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if hit := self._hit(x):
            row, part = hit
            self._listing.choose(row)
            if event.button() == Qt.MouseButton.LeftButton:
                self._hold = _Hold(part, x, self._times_of(row), self._snaps_for(row))
                self.view.is_held = True

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if (hold := self._hold) is None:
            hit = self._hit(x)
            shapes = Qt.CursorShape
            over_cue = shapes.OpenHandCursor if hit and hit[1] == "whole" else shapes.SizeHorCursor
            self.setCursor(over_cue if hit else shapes.ArrowCursor)
        elif self._is_unsent or hold.part != "whole" or abs(x - hold.x) >= QApplication.startDragDistance():
            seconds = (x - hold.x) / self.pixels_a_second
            is_free = event.modifiers() & Qt.KeyboardModifier.AltModifier
            self._move(hold.part, hold.times, seconds if is_free else self._snapped(hold, seconds))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = self._hold and not self._is_unsent
        self._hold = None
        self.view.is_held = False
        self._send()
        if was_click:
            self.clicked.emit(self.time_at(event.position().x()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._hit(event.position().x()):
            self.opened.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self._listing.row
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._send()
            self._actions.step(1 if event.key() == Qt.Key.Key_Down else -1)
        elif row is not None and (milliseconds := nudge_of(event)):
            self._move("whole", self._times_of(row), milliseconds / 1000)
            self.view.reveal(self._times_of(row)[0])
        elif row is not None and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not (event.isAutoRepeat() or self._hold):  # A held key is one step to undo, as a drag is.
            self._send()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._send()

    def _rows_between(self, start: float, end: float) -> list[int]:
        listed = self._listing.listed
        rows = listed.rows_between(start, end)
        return [row for row in rows if not (self._hides_cut_words and listed.is_all_cut(listed.cues[row]))]

    def _times_of(self, row: int) -> Span:
        cue = self._listing.listed.cues[row]
        return self._moved if self._moved and row == self._listing.row else (cue.start, cue.end)

    def _draw_cue(self, painter: QPainter, row: int) -> None:
        listed = self._listing.listed
        is_chosen = row == self._listing.row
        start, end = self._times_of(row)
        left = self.x_of(start)
        box = QRect(left, 0, max(1, self.x_of(end) - left - 1), self.height())
        is_marked = bool(listed.problems[row]) and not self._hides_cut_words
        if box.width() < _NARROWEST_BOX:
            token = "accent_text" if is_chosen else "warning" if is_marked else "track"
            painter.fillRect(box.adjusted(0, 4, 0, -4), colour(token))
            return
        fill_rounded(painter, box, "selected" if is_chosen else "field", radius=6)
        chosen_line = "text" if self.hasFocus() else "bar"
        outline_rounded(
            painter, box, chosen_line if is_chosen else "warning" if is_marked else "field_line", 6
        )
        if is_chosen and box.width() >= _NARROWEST_TEXT:
            for x in (box.left() + 3, box.right() - 4):
                fill_rounded(painter, QRect(x, 9, 2, self.height() - 18), "bar", radius=1)
        if (room := box.intersected(self.rect())).width() >= _NARROWEST_TEXT:
            draw_text(painter, room.adjusted(8, 0, -6, 0), self.label_of(listed.cues[row]), "text")

    def _hit(self, x: float) -> tuple[int, Part] | None:
        """Where two cues meet or overlap, the chosen one comes first."""
        rows = self._rows_between(self.time_at(x - 2), self.time_at(x + 2))
        for row in sorted(rows, key=lambda row: (row != self._listing.row, -row)):
            left, right = map(self.x_of, self._times_of(row))
            reach = min(_REACH, (right - left) / 4)
            slack = 2 if row == self._listing.row else 0
            if left - slack <= x <= right + slack:
                return row, "start" if x < left + reach else "end" if x > right - reach else "whole"
        return None

    def _snaps_for(self, row: int) -> list[float]:
        cues = self._listing.listed.cues
        before = [cue.end for cue in cues[max(0, row - 1) : row]]
        after = [cue.start for cue in cues[row + 1 : row + 2]]
        return [*before, *after, self.view.playhead]

    def _snapped(self, hold: _Hold, seconds: float) -> float:
        start, end = hold.times
        edges = {"start": [start], "end": [end], "whole": [start, end]}[hold.part]
        nearest = min(
            (snap - edge for snap in hold.snaps for edge in edges), key=lambda by: abs(by - seconds)
        )
        return nearest if abs(nearest - seconds) * self.pixels_a_second <= _SNAP else seconds

    def _move(self, part: Part, times: Span, seconds: float) -> None:
        start, end = times
        earliest = SHORTEST_CUE - (end - start) if part == "end" else -start
        latest = end - start - SHORTEST_CUE if part == "start" else max(0, self.view.duration - end)
        seconds = max(earliest, min(seconds, latest))
        self._moved = (start if part == "end" else start + seconds, end if part == "start" else end + seconds)
        self._is_unsent = True
        self.update()

    def _send(self) -> None:
        cue = self._listing.cue
        if self._is_unsent and self._moved and cue:
            self._is_unsent = False
            if self._moved == (cue.start, cue.end):
                self._drop_moved()
            else:
                self._actions.retime(*self._moved)

    def _on_settled(self) -> None:
        if not self._is_unsent:
            self._drop_moved()

    def _drop_moved(self) -> None:
        self._moved = None
        self._is_unsent = False
        self.update()
