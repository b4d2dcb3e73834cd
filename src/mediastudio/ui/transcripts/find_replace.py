"""Find and replace, in the transcript on show."""

import bisect

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QWidget

from mediastudio.library.amounts import counted
from mediastudio.transcripts import edits
from mediastudio.transcripts.search import Hit, SearchTerms, find
from mediastudio.transcripts.speaker_names import speakers_matching, with_names_replaced
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.keys import with_keys
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.transcripts.corrections import Corrections
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.transcripts.text_view import TranscriptView
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column, row

LONGEST = 500
TYPING_PAUSE = 120  # Milliseconds.


class FindReplace(QObject):
    """`edit` belongs in the heading, and `bar` shows below that once there is something to find."""

    found = Signal(int)  # The first word of the hit that is now selected.

    def __init__(self, draft: TranscriptDraft, view: TranscriptView, corrections: Corrections) -> None:
        super().__init__(view)
        self._draft = draft
        self._view = view
        self._corrections = corrections
        self.hits: list[Hit] = []
        self._named_speakers = 0  # How many have a match in their name.
        self._place = -1
        self._replacing_task = LatestTask(self)
        self.edit = line_edit("Find", "Find and replace")
        self.replacement = line_edit("Replace with", "Replace with")
        self.count = Label(role="muted")
        self.bar = QWidget()
        self.whole_words = button("Whole words", self._search, "chip")
        self.match_case = button("Match case", self._search, "chip")
        self.replace_button = button("Replace", self.replace)
        self.all_button = button("Replace all", self.replace_all)
        self._typing = QTimer(self, singleShot=True, interval=TYPING_PAUSE)
        self._lay_out()
        self._typing.timeout.connect(self._search)
        self.edit.textChanged.connect(lambda: self._typing.start())
        self.edit.returnPressed.connect(self._on_return)
        self.replacement.returnPressed.connect(self.replace)
        self.edit.installEventFilter(self)
        draft.changed.connect(self._on_change)

    def focus(self) -> None:
        self.edit.setFocus()
        self.edit.selectAll()

    def close(self) -> None:
        if self.bar.isAncestorOf(self.bar.window().focusWidget()):
            self._view.setFocus()
        self.edit.clear()
        self._search()

    def step(self, by: int) -> None:
        self._draft.about_to_change.emit()
        if self._typing.isActive() or self._place < 0:
            self._search()
        else:
            self._go_to((self._place + by) % len(self.hits))

    def replace(self) -> None:
        """Replaces the selected match. If none is selected, it selects one."""
        self._catch_up()
        hit = self.hits[self._place] if self._place >= 0 else None
        text = self.replacement.text()
        if hit is None or self._view.highlights.selected != range(hit.first, hit.stop):
            self._search()
            return
        later = len(self.hits) - self._place - 1  # The replacement may itself be a hit.
        if self._corrections.make(lambda now: edits.replaced(now, [hit], text)) and self._look():
            self._go_to((len(self.hits) - later) % len(self.hits))

    def replace_all(self) -> None:
        if self._replacing_task.is_busy:
            return
        self._catch_up()
        hits = self.hits
        wanted = self._terms()
        text = self.replacement.text()

        def edit(now: Transcript) -> Transcript:
            return with_names_replaced(edits.replaced(now, hits, text), wanted, text)

        self._view.select(range(0))
        self._view.setFocus()  # In either text box, Ctrl+Z would undo the typing and not the replacements.
        renamed = self._named_speakers if text.strip() else 0
        done = f"Made {counted(len(hits), 'replacement')}"
        done += f", and renamed {counted(renamed, 'speaker')}." if renamed else "."
        self._replacing_task.start(self._corrections.make_in_thread(self._draft.transcript, edit, done))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Tab leads from what to find to its replacement, past the eight buttons between them."""
        is_tab = (
            isinstance(event, QKeyEvent)
            and event.type() == event.Type.KeyPress
            and event.key() == Qt.Key.Key_Tab
        )
        if is_tab and self.edit.text():
            self._catch_up()
            self.replacement.setFocus(Qt.FocusReason.TabFocusReason)
            return True
        return False

    def _lay_out(self) -> None:
        for edit in (self.edit, self.replacement):
            edit.setMaxLength(LONGEST)
        self.edit.setFixedWidth(170)
        for chip in (self.whole_words, self.match_case):
            chip.setCheckable(True)
        earlier = IconButton("caret-up", with_keys("Previous match (Shift+Enter)"), lambda: self.step(-1))
        later = IconButton("caret-down", "Next match (Enter)", lambda: self.step(1))
        closing = IconButton("x", "Stop finding (Escape)", self.close)
        options = row(self.count, earlier, later, None, self.whole_words, self.match_case, closing, spacing=4)
        column(options, row(self.replacement, self.replace_button, self.all_button, spacing=6), on=self.bar)
        self.bar.hide()

    def _on_return(self) -> None:
        self.step(-1 if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier else 1)

    def _on_change(self) -> None:
        if self.edit.text():
            self._look()

    def _catch_up(self) -> None:
        self._draft.about_to_change.emit()
        if self._typing.isActive():
            self._search()

    def _search(self) -> None:
        self._typing.stop()
        if self._look():
            here = bisect.bisect_left(self.hits, self._view.chosen().start, key=lambda hit: hit.first)
            self._go_to(here % len(self.hits))

    def _terms(self) -> SearchTerms:
        return SearchTerms(
            text=self.edit.text(),
            whole_words=self.whole_words.isChecked(),
            match_case=self.match_case.isChecked(),
        )

    def _look(self) -> bool:
        wanted = self._terms()
        self.hits = find(self._draft.transcript.words, wanted)
        self._named_speakers = len(speakers_matching(self._draft.transcript, wanted))
        self._place = -1
        self._view.show_hits(self.hits)
        self.bar.setVisible(bool(wanted.text))
        self._show_count(f"{len(self.hits):,} found" if self.hits else "")
        for each, can_act in (
            (self.replace_button, bool(self.hits)),
            (self.all_button, bool(self.hits or self._named_speakers)),
        ):
            if each.hasFocus() and not can_act:
                self.focus()
            each.setEnabled(can_act)
        return bool(self.hits)

    def _show_count(self, in_words: str) -> None:
        in_names = counted(self._named_speakers, "speaker") if self._named_speakers else ""
        self.count.setText(", and ".join(filter(None, [in_words, in_names])) or "No match")

    def _go_to(self, place: int) -> None:
        self._place = place
        hit = self.hits[place]
        self._show_count(f"{place + 1:,} of {len(self.hits):,}")
        self._view.select(range(hit.first, hit.stop))
        self.found.emit(hit.first)
