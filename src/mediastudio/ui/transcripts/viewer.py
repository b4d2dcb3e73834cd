"""The middle of the workspace: a transcript over its recording."""

import itertools
from collections.abc import Sequence
from pathlib import PurePath

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.transcripts.transcript import Turn
from mediastudio.ui.keys import run_key_handler
from mediastudio.ui.questions.cards import outcome_words
from mediastudio.ui.queue.job_text import warning_words
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.transcripts.corrections import Corrections
from mediastudio.ui.transcripts.corrector import Corrector
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.transcripts.entries import Entry
from mediastudio.ui.transcripts.find_replace import FindReplace
from mediastudio.ui.transcripts.playback import RecordingPlayer
from mediastudio.ui.transcripts.selection_actions import SelectionActions
from mediastudio.ui.transcripts.text_view import TranscriptView
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.labels import ElidedLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.menus import new_menu
from mediastudio.ui.widgets.notice import EmptyState, Notice, Offer
from mediastudio.ui.widgets.tasks import Tasks

_WELCOME = "Drop a recording or a video here. It is transcribed on this computer, with speakers, for free."
_NO_SPEECH = "It holds only silence, noise or music."
_ABOUT_LINK = "CoreSpeed fetches it when you ask a question. Type one on the right."


class TranscriptViewer(QWidget):
    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self.draft = draft = TranscriptDraft(link)
        self.title = ElidedLabel(role="title")
        self.notice = Notice()
        self.empty = EmptyState()
        self.view = TranscriptView()
        self.tasks = Tasks(margins=0)
        self.lasting_tasks = Tasks(margins=0)  # What these say stays when another transcript is shown.
        draft.changed.connect(self._on_change)  # First, so that the others find the words laid out.
        self.playback = RecordingPlayer(link, draft)
        self.corrections = Corrections(link, draft, self.tasks)
        self.finding = FindReplace(draft, self.view, self.corrections)
        self.corrector = Corrector(self.view)
        self.uses = SelectionActions(link, draft, self.view, self.playback, self.corrections, self.tasks)
        self.follow_button = button("Follow", self._catch_up, "chip")
        self.export_button = button("Export")
        self.more_button = IconButton("dots-three", "More")
        self._lay_out()
        self._wire()

    def focus(self) -> None:
        (self if self.view.isHidden() else self.view).setFocus()

    def show_parts(self, has_recording: bool, has_more: bool) -> None:
        has_words = bool(self.draft.transcript.words)
        focused = self.window().focusWidget()
        for widget in (self.view, self.finding.edit, self.follow_button):
            widget.setVisible(has_words)
        self.empty.setVisible(not has_words)
        self.playback.setVisible(has_recording)
        self.export_button.setVisible(has_words and self.draft.listed is not None)
        self.more_button.setVisible(has_more)
        if (
            focused
            and self.isVisible()
            and self.isAncestorOf(focused)
            and (focused is self or not focused.isVisible())
        ):
            self.focus()  # Qt would hand the keyboard to the rail.

    def start_over(self) -> None:
        """Before another transcript is shown."""
        self.corrector.finish()
        self.finding.close()
        self.view.start_over()
        self.tasks.dismiss()

    def keep_end_in_sight(self) -> None:
        """As words arrive, unless the person is listening or reading further up."""
        bar = self.view.verticalScrollBar()
        if not self.playback.clip.isPlaying() and self.follow_button.isChecked():
            bar.setValue(bar.maximum())

    def go_to(self, word: int) -> None:
        self.playback.seek(self.draft.transcript.words[word].start)
        self.view.show_current(word, follow=True)  # Several words may start at one moment.

    def toggle_playback(self) -> None:
        """During a correction, it plays from the cursor."""
        if self.corrector.paragraph and not self.playback.clip.isPlaying():
            self.go_to(self.corrector.word_at_cursor())
        self.playback.toggle()

    def correct(self) -> None:
        try:
            self.draft.check_open()
        except StudioError as error:
            self.tasks.refuse(error.message)
            return
        self.corrector.finish()
        if words := self.view.chosen():
            self.view.select(range(0))
            self.tasks.dismiss()  # Its Undo would now undo this correction.
            self.corrector.begin(words)

    def next_doubtful(self) -> None:
        self.corrector.finish()
        words = self.draft.transcript.words
        here = self.view.marks.current
        places = itertools.chain(range(here + 1, len(words)), range(here + 1))
        if (found := next((place for place in places if words[place].is_doubtful), None)) is None:
            self.tasks.say("No word is doubtful.")
        else:
            self.view.select(range(0))
            self.go_to(found)
            self.view.setFocus()

    def press(self, event: QKeyEvent) -> None:
        """For keys that a text box would keep for itself, and so cannot be the window's shortcuts."""
        keys = QKeySequence.StandardKey
        run_key_handler(
            event,
            standard={
                keys.Undo: self.corrections.undo,
                keys.Redo: self.draft.redo,
                keys.Copy: self.uses.copy,
                keys.SelectAll: lambda: self.view.select(range(len(self.draft.transcript.words))),
            },
            plain={
                Qt.Key.Key_Space: self.toggle_playback,
                Qt.Key.Key_Escape: self._escape,
                Qt.Key.Key_Delete: self.uses.remove,
                Qt.Key.Key_Backspace: self.uses.remove,
                Qt.Key.Key_BracketLeft: lambda: self.playback.step_speed(-1),
                Qt.Key.Key_BracketRight: lambda: self.playback.step_speed(1),
            },
        )

    def _lay_out(self) -> None:
        self.follow_button.setCheckable(True)
        self.follow_button.setChecked(True)
        self.follow_button.setToolTip("Keep the current word in sight")
        for tasks in (self.tasks, self.lasting_tasks):
            tasks.setFocusProxy(self.view)
        heading = row(
            self.title, None, self.finding.edit, self.follow_button, self.export_button, self.more_button
        )
        messages = column(self.lasting_tasks, self.tasks, spacing=2)
        parts = (heading, self.finding.bar, self.notice, self.view, self.empty, messages, self.playback)
        layout = column(*parts, on=self, spacing=12, margins=(24, 16, 24, 12))
        for part in (self.view, self.empty):
            layout.setStretchFactor(part, 1)

    def _wire(self) -> None:
        self.draft.troubled.connect(self.lasting_tasks.refuse)
        self.draft.stepped.connect(self.view.reveal)
        self.draft.settling.connect(self.corrector.finish)
        self.view.sought.connect(self.go_to)
        self.view.correction_wanted.connect(self.correct)
        self.view.menu_wanted.connect(self.uses.offer)
        self.view.speaker_pressed.connect(self._offer_speakers)
        self.view.selection_changed.connect(lambda: self.uses.set_wanted(True))
        self.view.verticalScrollBar().actionTriggered.connect(self._on_scrolled)
        self.corrector.corrected.connect(self._on_corrected)
        self.finding.found.connect(self._on_found)
        self.playback.word_reached.connect(self._on_word)
        self.playback.sought.connect(self._catch_up_with_seek)

    def _on_change(self) -> None:
        self.corrector.finish(keep=False)  # Its paragraph is no more.
        have_shifted = self.draft.listed and len(self.draft.transcript.words) != len(self.view.page.words)
        if have_shifted:
            self.view.select(range(0))
        self.view.show_transcript(self.draft.transcript)
        if have_shifted and self.view.marks.current >= 0:
            self.view.show_current(self.playback.word, follow=False)

    def _on_corrected(self, paragraph: Turn, text: str) -> None:
        if not self.corrections.retype(paragraph.first, paragraph.stop, text):
            self.corrector.begin(range(paragraph.first, paragraph.stop))
            self.corrector.setPlainText(text)

    def _on_found(self, word: int) -> None:
        self.uses.set_wanted(False)
        self.view.reveal(word) if self.playback.clip.isPlaying() else self.go_to(word)

    def _on_word(self, word: int) -> None:
        is_busy = self.corrector.paragraph or self.view.marks.selected
        self.view.show_current(word, self.follow_button.isChecked() and not is_busy)

    def _on_scrolled(self) -> None:
        if self.playback.clip.isPlaying() or self.draft.listed is None:
            self.follow_button.setChecked(False)

    def _catch_up(self) -> None:
        if self.follow_button.isChecked() and self.view.marks.current >= 0:
            self.view.reveal(self.view.marks.current)

    def _catch_up_with_seek(self) -> None:
        if not self.playback.looped and not self.corrector.paragraph:
            self.follow_button.setChecked(True)
            self._catch_up()

    def _escape(self) -> None:
        self.finding.close()
        self.playback.loop(None)
        self.view.select(range(0))
        self.focus()

    def _offer_speakers(self, number: int, where: QPoint) -> None:
        if self.draft.transcript.speakers:
            speaker, first, stop = self.view.page.paragraphs[number]
            self.corrections.fill_speaker(menu := new_menu(self), speaker)
            self.corrections.fill_reassign(menu.addMenu("This paragraph is said by"), range(first, stop))
            menu.popup(where)


def say_state(viewer: TranscriptViewer, entry: Entry | None, offer: Offer) -> None:
    """`offer` is the way forward, for wherever one is shown."""
    viewer.title.setText((PurePath(entry.title).stem if entry.asset else entry.title) if entry else "")
    viewer.show_parts(has_recording=bool(entry and entry.asset), has_more=bool(entry and not entry.answers))
    job = entry.run.lead if entry and entry.run else None
    if viewer.draft.transcript.words:
        _show_notice(viewer, job, offer)
    else:
        viewer.notice.say("")
        _show_empty_state(viewer, entry, job, offer)


def _show_notice(viewer: TranscriptViewer, job: Job | None, offer: Offer) -> None:
    draft = viewer.draft
    missing = draft.listed.missing_parts if draft.listed else ()
    if job or missing:
        viewer.notice.say(f"{_gap_words(missing)} {outcome_words(job) if job else ''}".strip(), offer)
    else:
        viewer.notice.say(" ".join(draft.transcript.notes), ("Dismiss", viewer.corrections.drop_notes))


def _show_empty_state(viewer: TranscriptViewer, entry: Entry | None, job: Job | None, offer: Offer) -> None:
    say = viewer.empty.say
    draft = viewer.draft
    corrections = viewer.corrections
    if entry is None:
        say("text-align-left", "Turn speech into text", _WELCOME, offer)
    elif entry.asset is None:
        say("link", "A link", _ABOUT_LINK, offer)
    elif job:
        heading = "The transcription failed" if job.is_finished else warning_words(job) or "Transcribing"
        say("hourglass" if entry.is_under_way else "warning-circle", heading, outcome_words(job), offer)
    elif draft.listed is None:
        say("hourglass", "Finishing")
    elif draft.listed.missing_parts:
        say("speaker-slash", "No speech so far", _gap_words(draft.listed.missing_parts), offer)
    elif draft.can_undo or draft.listed.is_corrected:
        way_back = ("Go back to the original", corrections.restore_original)
        say("eraser", "Every word has been removed", "The original is kept.", way_back)
    else:
        say("speaker-slash", "No speech", _NO_SPEECH, offer)


def _gap_words(missing: Sequence[int]) -> str:
    if missing[1:]:
        return f"Parts {', '.join(map(str, missing[:-1]))} and {missing[-1]} are not transcribed yet."
    return f"Part {missing[0]} is not transcribed yet." if missing else ""
