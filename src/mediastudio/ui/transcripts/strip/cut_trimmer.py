"""Choosing a cut on the waveform, to move its edges, hear it or restore it."""

from typing import Literal

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.transcripts import cutting
from mediastudio.transcripts.edit import Cut
from mediastudio.ui.editing.trimmer import RangeHandle
from mediastudio.ui.transcripts.corrections import Corrections
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.transcripts.recording_player import RecordingPlayer
from mediastudio.ui.widgets.buttons import IconButton, OnClick, button
from mediastudio.ui.widgets.labels import ElidedLabel, Label
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.menus import new_menu
from mediastudio.ui.widgets.painting import fill_rounded
from mediastudio.ui.widgets.status_area import StatusArea

Side = Literal["start", "end"]

_HANDLE_WIDTH = 8
_REACH = 4  # The pixels from an edge within which it can be taken hold of.
_NARROWEST_DRAGGED = 8  # Pixels. A narrower cut must be chosen first, or a long view would be all edges.
_MARGIN = 1.5  # The seconds that are shown on either side of a cut that a key has chosen.


class _EdgeHandle(RangeHandle):
    """It takes the keys. The pointer's events go to the waveform, where any cut's edge can be dragged."""

    let_go = Signal()

    def __init__(self, side: Side, waveform: QWidget) -> None:
        super().__init__(f"The cut's {side}", waveform)
        self._side = side
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():  # A held key is one step to undo, as a drag is.
            self.let_go.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.let_go.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        """It is a thin line with a grip, since the sound beside the edge is what one needs to see."""
        token = "text" if self.hasFocus() else "accent_text"
        line_x = self.width() - 2 if self._side == "start" else 0
        with QPainter(self) as painter:
            fill_rounded(painter, QRect(line_x, 0, 2, self.height()), token, radius=0)
            fill_rounded(painter, QRect(0, self.height() - 18, self.width(), 18), token, radius=3)


class CutTrimmer(QWidget):
    """The widget is the row of the chosen cut, above the waveform."""

    closed = Signal()  # It had the focus, which must go elsewhere.

    def __init__(
        self,
        draft: TranscriptDraft,
        playback: RecordingPlayer,
        corrections: Corrections,
        status_area: StatusArea,
    ) -> None:
        super().__init__()
        self._draft = draft
        self._playback = playback
        self._waveform = playback.waveform
        self._view = playback.waveform.view
        self._corrections = corrections
        self._status_area = status_area
        self._is_on = False
        self._known_cuts: tuple[Cut, ...] = ()
        self._moved: Cut | None = None  # The chosen cut, while an edge is on its way.
        self._held: tuple[Side, float] | None = None  # With the seconds from the pointer to that edge.
        self.cut: Cut | None = None
        self.handles: dict[Side, _EdgeHandle] = {
            "start": _EdgeHandle("start", self._waveform),
            "end": _EdgeHandle("end", self._waveform),
        }
        self.words = ElidedLabel(role="small")
        self.length = Label(role="muted")
        self.hear_button = button("Hear it", self.hear, "link")
        self.restore_button = button("Restore", self.restore, "link")
        self.hear_button.setToolTip("Play a moment on either side (Enter)")
        self.restore_button.setToolTip("Put this back (Delete)")
        row(
            IconButton("caret-left", "The cut before (Page Up)", lambda: self.step(-1)),
            IconButton("caret-right", "The next cut (Page Down)", lambda: self.step(1)),
            self.words,
            self.length,
            None,
            self.hear_button,
            self.restore_button,
            IconButton("x", "Done (Escape)", lambda: self.choose(None)),
            on=self,
        )
        playback.add_above_waveform(self)
        self.hide()
        self._connect_signals()

    def set_on(self, is_on: bool) -> None:
        self._is_on = is_on
        self._waveform.setCursor(Qt.CursorShape.PointingHandCursor)
        if not is_on:
            self.choose(None)

    def choose(self, cut: Cut | None) -> None:
        had_focus = any(each.isAncestorOf(self.window().focusWidget()) for each in (self, self._waveform))
        self.cut = cut
        self._moved = None
        self._waveform.show_dragged(None)
        if cut is None and had_focus and self.isVisible():
            self.closed.emit()
        self._show_cut()

    def trim(self, cut: Cut) -> None:
        """Chooses a cut, comes close to it, and gives its start the keys."""
        self.choose(cut)
        self._view.show_closely(cut.start, cut.end, _MARGIN)
        if not self.handles["end"].hasFocus():
            self.handles["start"].setFocus()

    def trim_nearest(self) -> None:
        if cut := self._nearest(self._playback.position):
            self.trim(cut)
        else:
            self._status_area.refuse("Nothing is cut yet. In Cut, select words and press Delete.")

    def step(self, steps: int) -> None:
        cuts = self._draft.transcript.edit.cuts
        if self.cut:
            self.trim(cuts[(cuts.index(self.cut) + steps) % len(cuts)])
        else:
            self.trim_nearest()

    def hear(self) -> None:
        if self.cut:
            self._playback.hear_cut(self.cut)

    def restore(self) -> None:
        if cut := self.cut:
            self._corrections.make(lambda now: cutting.without_cuts(now, [cut]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._take_key(event):
            event.ignore()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not self._is_on:
            return False
        if isinstance(event, QMouseEvent):
            return self._take_mouse(event)
        if isinstance(event, QContextMenuEvent):
            return self._offer_menu(event)
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._take_key(event)
        if event.type() == QEvent.Type.Resize:
            self._show_cut()
        return False

    def _connect_signals(self) -> None:
        self._waveform.installEventFilter(self)
        self._draft.changed.connect(self._follow_draft)
        self._view.changed.connect(self._show_cut)
        self.handles["start"].nudged.connect(lambda step: self._nudge("start", step))
        self.handles["end"].nudged.connect(lambda step: self._nudge("end", step))
        for handle in self.handles.values():
            handle.let_go.connect(self._commit)

    def _take_key(self, event: QKeyEvent) -> bool:
        handlers: dict[Qt.Key, OnClick] = {
            Qt.Key.Key_Return: self.hear,
            Qt.Key.Key_Enter: self.hear,
            Qt.Key.Key_Delete: self.restore,
            Qt.Key.Key_Backspace: self.restore,
            Qt.Key.Key_PageUp: lambda: self.step(-1),
            Qt.Key.Key_PageDown: lambda: self.step(1),
            Qt.Key.Key_Escape: lambda: self.choose(None),
        }
        if self.cut and (handler := handlers.get(Qt.Key(event.key()))):
            handler()
            return True
        return False

    def _take_mouse(self, event: QMouseEvent) -> bool:
        """Returns False for what is left to the waveform, which seeks."""
        x = event.position().x()
        is_left = event.button() == Qt.MouseButton.LeftButton
        if event.type() == QEvent.Type.MouseButtonPress and is_left:
            return self._press(x)
        if event.type() == QEvent.Type.MouseButtonDblClick and is_left and self.cut:
            self.trim(self.cut)
            return True
        if self._held and event.type() == QEvent.Type.MouseButtonRelease:
            self._held = None
            self._view.is_held = False
            self._commit()
        elif self._held:
            side, offset = self._held
            self._move(side, self._waveform.time_at(x) + offset)
        elif not event.buttons():
            shapes = Qt.CursorShape
            self._waveform.setCursor(shapes.SizeHorCursor if self._edge_at(x) else shapes.PointingHandCursor)
        return self._held is not None

    def _press(self, x: float) -> bool:
        if (edge := self._edge_at(x)) is None:
            self.choose(self._cut_at(x))
            if self.cut:
                self.handles["start"].setFocus()
            return False
        cut, side = edge
        self.choose(cut)
        self.handles[side].setFocus()
        self._held = side, getattr(cut, side) - self._waveform.time_at(x)
        self._view.is_held = True
        return True

    def _offer_menu(self, event: QContextMenuEvent) -> bool:
        is_by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        if (cut := self.cut if is_by_key else self._cut_at(event.pos().x())) is None:
            return False
        self.choose(cut)
        menu = new_menu(self)
        menu.addAction("Hear it\tEnter", self.hear)
        menu.addAction("Move its edges\tT", lambda: self.trim(cut))
        menu.addAction("Restore\tDel", self.restore)
        menu.popup(event.globalPos() + QPoint(1, 1))
        return True

    def _nearest(self, seconds: float) -> Cut | None:
        """Of cuts that lie inside each other, it is the shortest."""
        return min(
            self._draft.transcript.edit.cuts,
            key=lambda cut: (max(0, cut.start - seconds, seconds - cut.end), cut.end - cut.start),
            default=None,
        )

    def _cut_at(self, x: float) -> Cut | None:
        cut = self._nearest(self._waveform.time_at(x))
        is_hit = cut and self._waveform.x_of(cut.start) - 1 <= x <= self._waveform.x_of(cut.end) + 1
        return cut if is_hit else None

    def _edge_at(self, x: float) -> tuple[Cut, Side] | None:
        for cut in filter(None, (self.cut, self._nearest(self._waveform.time_at(x)))):
            left = self._waveform.x_of(cut.start)
            right = self._waveform.x_of(cut.end)
            if cut == self.cut or right - left >= _NARROWEST_DRAGGED:
                outside = _HANDLE_WIDTH if cut == self.cut else _REACH
                inside = min(_REACH, (right - left) / 4)
                if left - outside <= x <= left + inside:
                    return cut, "start"
                if right - inside <= x <= right + outside:
                    return cut, "end"
        return None

    def _nudge(self, side: Side, milliseconds: int) -> None:
        if cut := self._moved or self.cut:
            self._move(side, getattr(cut, side) + milliseconds / 1000)
            self._view.reveal(getattr(self._moved, side))

    def _move(self, side: Side, seconds: float) -> None:
        if self.cut is None:
            return
        cut = self._moved or self.cut
        if side == "start":
            self._moved = cut._replace(start=max(0, min(seconds, cut.end - cutting.SHORTEST_CUT)))
        else:
            latest = max(cut.end, self._view.duration)
            self._moved = cut._replace(end=min(latest, max(seconds, cut.start + cutting.SHORTEST_CUT)))
        self._waveform.show_dragged((self.cut, self._moved))
        self._show_cut()

    def _commit(self) -> None:
        cut = self.cut
        moved = self._moved
        if cut and moved and not self._held:
            self.choose(cut)
            self._corrections.make(lambda now: cutting.with_edges(now, cut, moved.start, moved.end))

    def _follow_draft(self) -> None:
        """A cut whose edges have changed, as by an undo, stays chosen."""
        before = self._known_cuts
        self._known_cuts = cuts = self._draft.transcript.edit.cuts
        if (old := self.cut) and old not in cuts:
            new = sorted(set(cuts).difference(before))
            self.choose(next((cut for cut in new if old.start == cut.start or old.end == cut.end), None))
        else:
            self._show_cut()

    def _show_cut(self) -> None:
        cut = self._moved or self.cut
        for widget in (self, *self.handles.values()):
            widget.setVisible(cut is not None)
        if cut:
            height = self._waveform.bars_area.height()
            left = self._waveform.x_of(cut.start) - _HANDLE_WIDTH
            self.handles["start"].setGeometry(left, 0, _HANDLE_WIDTH, height)
            self.handles["end"].setGeometry(self._waveform.x_of(cut.end), 0, _HANDLE_WIDTH, height)
            text = cutting.cut_text(cut, self._draft.transcript.words)
            self.words.setText(f"“{text}”" if text else "A pause")
            self.length.setText(f"{cut.end - cut.start:.2f} s cut")
