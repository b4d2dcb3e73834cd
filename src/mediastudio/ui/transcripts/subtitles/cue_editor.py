"""The chosen cue's times and text, under the list."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QSyntaxHighlighter, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame

from mediastudio.transcripts.paired_cues import ORIGINAL, text_of_cues
from mediastudio.transcripts.set_cue import TextSpan
from mediastudio.ui.editing.time_edit import TimeEdit, read_time, time_text
from mediastudio.ui.editing.trimmer import nudge_size
from mediastudio.ui.keys import with_keys
from mediastudio.ui.transcripts.subtitles.actions import CueActions, is_italic
from mediastudio.ui.transcripts.subtitles.cue_list_view import qt_length
from mediastudio.ui.transcripts.subtitles.language_names import track_name
from mediastudio.ui.transcripts.subtitles.listing import CueListing
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.inputs import TextBox
from mediastudio.ui.widgets.labels import ElidedLabel, Label, tooltip
from mediastudio.ui.widgets.layout import column, restyle, row, styled

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_BOX_PADDING = 22
_TYPING_HINT = "Enter keeps it. Shift+Enter breaks the line. Ctrl+Enter splits the cue."


class _Italics(QSyntaxHighlighter):
    spans: Sequence[TextSpan] = ()

    def highlightBlock(self, text: str) -> None:
        style = QTextCharFormat()
        style.setFontItalic(True)
        begins = self.currentBlock().position()
        for begin, end in self.spans:
            self.setFormat(max(0, begin - begins), max(0, end - max(begin, begins)), style)


class CueTextBox(TextBox):
    entered = Signal(str)
    finished = Signal()
    split_wanted = Signal()
    focus_changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._shown = ""
        self._italics = _Italics(self.document())
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + _BOX_PADDING)

    @property
    def is_typed_in(self) -> bool:
        return self.text() != self._shown

    @property
    def selected(self) -> TextSpan:
        """In Python's characters. Both offsets are the cursor's if nothing is selected."""
        units = self.text().encode("utf-16-le", "surrogatepass")
        cursor = self.textCursor()
        begin = len(units[: 2 * cursor.selectionStart()].decode("utf-16-le", "surrogatepass"))
        end = len(units[: 2 * cursor.selectionEnd()].decode("utf-16-le", "surrogatepass"))
        return begin, end

    def show_text(self, text: str, italics: Sequence[TextSpan] = ()) -> None:
        """What is being typed stays, and so does the cursor if the text is the same."""
        if self.is_typed_in:
            return
        if self.hasFocus() and text == self.text().rstrip():
            text = self.text()  # The person is about to type the next word.
        self._shown = text
        if text != self.text():
            self.setPlainText(text)
            self.moveCursor(QTextCursor.MoveOperation.End)
        self._italics.spans = [(qt_length(text[:begin]), qt_length(text[:end])) for begin, end in italics]
        self._italics.rehighlight()

    def commit(self) -> None:
        if self.is_typed_in:
            self._shown = self.text()
            self.entered.emit(self._shown)

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in _ENTER
        ):
            event.accept()  # Otherwise Ctrl+Enter would ask a question.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        held = event.modifiers()
        if event.key() == Qt.Key.Key_Escape:
            self.setPlainText(self._shown)
            self.finished.emit()
        elif event.key() not in _ENTER:
            super().keyPressEvent(event)
        elif held & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        elif held & Qt.KeyboardModifier.ControlModifier:
            self.split_wanted.emit()
        else:
            self.commit()
            self.finished.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus_changed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.commit()
        self.focus_changed.emit()


class _CueTimeEdit(TimeEdit):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name}. Up and Down move it by 100 ms, 10 ms with Alt, 1 s with Shift.")
        self.setToolTip(f"{name}, such as 1:15.5. Up and Down move it")
        self.setFixedWidth(94)

    def event(self, event: QEvent) -> bool:
        is_arrow = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)
        if event.type() == QEvent.Type.ShortcutOverride and is_arrow:
            event.accept()  # Otherwise Alt+Up would go to an earlier prompt.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            step = nudge_size(event) * (1 if event.key() == Qt.Key.Key_Up else -1)
            self.setText(time_text(max(0, (read_time(self.text()) or self._shown) + step)))
            self.setModified(True)
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and not event.isAutoRepeat():
            self.commit()

    def commit(self) -> None:
        """A typed time stays on show until the cue has it, or has refused it."""
        typed = read_time(self.text()) if self.isModified() else None
        super().commit()
        if typed is not None:
            self.show_time(typed)


class CueEditor(QFrame):
    finished = Signal()

    def __init__(self, listing: CueListing, actions: CueActions) -> None:
        super().__init__()
        self._listing = listing
        self._actions = actions
        self.start = _CueTimeEdit("Start")
        self.end = _CueTimeEdit("End")
        self.start_button = IconButton(
            "arrow-line-left", "Start at the playhead (I)", actions.start_at_playhead
        )
        self.end_button = IconButton("arrow-line-right", "End at the playhead (O)", actions.end_at_playhead)
        self.italics_button = IconButton("text-italic", with_keys("Italics (Ctrl+I)"), self.toggle_italics)
        self.italics_button.setCheckable(True)
        self.split_button = button("Split", self.split, "link")
        self.merge_button = button("Merge", actions.merge, "link")
        self.more_button = IconButton("dots-three", "More for this cue")
        self.split_button.setToolTip("Make two cues, at the cursor or the playhead (S)")
        self.merge_button.setToolTip("Merge with the next cue (M)")
        self.box = CueTextBox("The cue's text")
        self.box_beside = CueTextBox("Translation")
        self.remark = ElidedLabel(role="muted")
        times = row(self.start_button, self.start, Label("–", "muted"), self.end, self.end_button, spacing=3)
        tools = row(times, None, self.split_button, self.merge_button, self.italics_button, self.more_button)
        boxes = row(self.box, self.box_beside)
        column(tools, boxes, self.remark, on=styled(self, "foot"), spacing=6, margins=(0, 8, 0, 0))
        self._connect_signals()
        self._show_cue()

    @property
    def is_typed_in(self) -> bool:
        has_text = self.box.is_typed_in or self.box_beside.is_typed_in
        return has_text or self.start.isModified() or self.end.isModified()

    def commit(self) -> None:
        for each in (self.box, self.box_beside):
            each.commit()
        for edit in (self.start, self.end):
            if edit.isModified():
                edit.commit()

    def split(self) -> None:
        self._actions.split(self._cursor_offset())

    def break_line(self) -> None:
        self._actions.break_line(self._cursor_offset())

    def toggle_italics(self) -> None:
        begin, end = self.box.selected
        is_part = self._is_in_box() and begin < end
        self._actions.toggle_italics((begin, end) if is_part else None)

    def _connect_signals(self) -> None:
        self.start.entered.connect(lambda time: self._actions.retime(start=time / 1000))
        self.end.entered.connect(lambda time: self._actions.retime(end=time / 1000))
        self.box.entered.connect(self._actions.set_text)
        self.box_beside.entered.connect(self._actions.set_text_beside)
        self.box.split_wanted.connect(self.split)
        self.box.focus_changed.connect(self._show_remark)
        for box in (self.box, self.box_beside):
            box.finished.connect(self.finished)
        self._listing.about_to_choose.connect(self.commit)
        for changed in (self._listing.changed, self._listing.chosen_changed, self._listing.settled):
            changed.connect(self._show_cue)

    def _is_in_box(self) -> bool:
        return self.window().focusWidget() is self.box  # An open menu has the focus itself.

    def _cursor_offset(self) -> int | None:
        offset = self.box.selected[0]
        return offset if self._is_in_box() and 0 < offset < len(self.box.text()) else None

    def _show_cue(self) -> None:
        listed = self._listing.listed
        place = self._listing.row
        self.setEnabled(place is not None)
        self.box_beside.setVisible(listed.other_track is not None)
        self._show_remark()
        if place is None:
            self.box.show_text("")
            self.box_beside.show_text("")
            return
        cue = listed.cues[place]
        for edit, seconds in ((self.start, cue.start), (self.end, cue.end)):
            if not edit.isModified():
                edit.show_time(round(seconds * 1000))
        self.italics_button.setChecked(is_italic(cue))
        self.box.show_text(cue.text, cue.italics)
        if listed.other_track is not None:
            beside = listed.beside[place]
            name = track_name(listed.other_track)
            is_missing = listed.other_track == ORIGINAL and not beside
            self.box_beside.show_text(text_of_cues(beside), beside[0].italics if beside else ())
            self.box_beside.setAccessibleName(name)
            self.box_beside.setReadOnly(is_missing)
            self.box_beside.setPlaceholderText("Nothing is said here" if is_missing else f"Type it in {name}")

    def _show_remark(self) -> None:
        listed = self._listing.listed
        place = self._listing.row
        problems = [] if place is None else [each.message for each in listed.problems[place]]
        if place is None:
            text = "Choose a cue."
        elif problems:
            text = " · ".join(problems)
        elif self.box.hasFocus():
            text = with_keys(_TYPING_HINT)
        else:
            cue = listed.cues[place]
            how = "Keeps its times and lines" if cue.is_set else "Timed and broken automatically"
            text = f"Cue {place + 1} · {cue.end - cue.start:.1f} s · {how}"
        restyle(self.remark, "role", "warning" if problems else "muted")
        self.remark.setText(text)
        self.remark.setToolTip(tooltip("\n".join(problems)))
