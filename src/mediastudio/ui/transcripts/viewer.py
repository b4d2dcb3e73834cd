"""The middle of the workspace: a transcript over its recording."""

import itertools
from collections.abc import Callable, Sequence
from pathlib import PurePath

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.transcripts.transcript import Turn
from mediastudio.ui.keys import run_key_handler
from mediastudio.ui.questions.cards import outcome_text
from mediastudio.ui.queue.job_text import warning_text
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.transcripts.agent_notice import AgentNotice
from mediastudio.ui.transcripts.corrections import Corrections
from mediastudio.ui.transcripts.cut.word_cutting import WordCutting
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.transcripts.entries import TranscriptEntry
from mediastudio.ui.transcripts.find_replace import FindReplace
from mediastudio.ui.transcripts.header import MODE_NAMES, Mode, ViewerHeader
from mediastudio.ui.transcripts.paragraph_editor import ParagraphEditor
from mediastudio.ui.transcripts.recording_player import RecordingPlayer
from mediastudio.ui.transcripts.selection_actions import SelectionActions
from mediastudio.ui.transcripts.strip.cut_trimmer import CutTrimmer
from mediastudio.ui.transcripts.text_marks import TextMarks
from mediastudio.ui.transcripts.text_view import TranscriptView
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.labels import ElidedLabel
from mediastudio.ui.widgets.layout import column
from mediastudio.ui.widgets.menus import new_menu
from mediastudio.ui.widgets.notice import EmptyState, Notice, Offer
from mediastudio.ui.widgets.status_area import StatusArea

_WELCOME = "Drop a recording or a video here. It is transcribed on this computer, with speakers, for free."
_NO_SPEECH = "It holds only silence, noise or music."
_ABOUT_LINK = "CoreSpeed fetches it when you ask a question. Type one on the right."


class TranscriptViewer(QWidget):
    mode_changed = Signal(str)

    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self.draft = draft = TranscriptDraft(link)
        self.title = ElidedLabel(role="title")
        self.notice = Notice()
        self.empty = EmptyState()
        self.view = TranscriptView()
        self.status_area = StatusArea(margins=0)
        # This area keeps its message when another transcript is shown.
        self.lasting_status_area = StatusArea(margins=0)
        # This is connected first, so that the other slots find the words laid out.
        draft.changed.connect(self._on_change)
        self.playback = RecordingPlayer(link, draft)
        self.corrections = Corrections(link, draft, self.status_area)
        self.agent_notice = AgentNotice(draft, self.corrections)
        self.trimmer = CutTrimmer(draft, self.playback, self.corrections, self.status_area)
        self.word_cutting = WordCutting(link, draft, self.corrections)
        self.find_replace = FindReplace(draft, self.view, self.corrections)
        self.paragraph_editor = ParagraphEditor(self.view)
        self.selection_actions = SelectionActions(
            link, draft, self.view, self.playback, self.corrections, self.status_area
        )
        self.follow_button = button("Follow", self._catch_up, "chip")
        self.export_button = button("Export")
        self.more_button = IconButton("dots-three", "More")
        self.header = ViewerHeader(
            self.title,
            tools=[self.follow_button, self.find_replace.edit],
            buttons=[self.export_button, self.more_button],
        )
        self.mode: Mode = "correct"
        # The plain keys that a mode adds to those of `handle_key`, or gives another meaning.
        self.mode_keys: dict[Mode, dict[Qt.Key, Callable[[], object]]] = {mode: {} for mode in MODE_NAMES}
        self._pages: dict[Mode, QWidget] = {}
        self._middle = column(self.view, spacing=8)
        self._lay_out()
        self._connect_signals()

    @property
    def page(self) -> QWidget:
        """What the mode shows in the middle."""
        return self._pages.get(self.mode, self.view)

    def add_page(self, mode: Mode, page: QWidget) -> None:
        """In that mode, `page` takes the place of the text."""
        self._pages[mode] = page
        self._middle.addWidget(page, 1)
        page.hide()

    def add_around_text(self, above: QWidget, below: QWidget) -> None:
        """Their owner shows and hides them."""
        self._middle.insertWidget(0, above)
        self._middle.addWidget(below)
        above.hide()
        below.hide()

    def set_mode(self, mode: Mode) -> None:
        if mode != "correct" and self.header.modes.isHidden():
            self.status_area.refuse("There is no finished transcript here.")
        elif mode != self.mode:
            self._enter(mode)
            self._show_page()
            self.focus()

    def focus(self) -> None:
        (self if self.page.isHidden() else self.page).setFocus()

    def show_parts(self, has_recording: bool, has_more: bool) -> None:
        has_words = bool(self.draft.transcript.words)
        focused = self.window().focusWidget()
        has_modes = has_words and self.draft.listed is not None
        self.header.modes.setVisible(has_modes)
        if not has_modes and self.mode != "correct":
            self._enter("correct")
        self._show_page()
        self.empty.setVisible(not has_words)
        self.playback.setVisible(has_recording)
        self.export_button.setVisible(has_modes)
        self.more_button.setVisible(has_more)
        if (
            focused
            and self.isVisible()
            and self.isAncestorOf(focused)
            and (focused is self or not focused.isVisible())
        ):
            self.focus()  # Otherwise Qt would hand the focus to the rail.

    def start_over(self) -> None:
        """Clears the search, the selection and any message, before another transcript is shown."""
        self.paragraph_editor.finish()
        self.find_replace.close()
        self.view.start_over()
        self.status_area.dismiss()

    def scroll_to_end(self) -> None:
        """Follows words as they arrive, unless the person is listening or reading further up."""
        bar = self.view.verticalScrollBar()
        if not self.playback.player.is_playing and self.follow_button.isChecked():
            bar.setValue(bar.maximum())

    def go_to(self, word: int) -> None:
        self.playback.seek(self.draft.transcript.words[word].start)
        self.view.show_current(word, follow=True)  # Several words may start at one moment.

    def toggle_playback(self) -> None:
        """During a correction, it plays from the cursor."""
        if self.paragraph_editor.paragraph and not self.playback.player.is_playing:
            self.go_to(self.paragraph_editor.word_at_cursor())
        self.playback.toggle()

    def correct(self) -> None:
        try:
            self.draft.check_open()
        except StudioError as error:
            self.status_area.refuse(error.message)
            return
        self.set_mode("correct")
        self.paragraph_editor.finish()
        if words := self.view.chosen():
            self.view.select(range(0))
            self.status_area.dismiss()  # The message's Undo would now undo this correction.
            self.paragraph_editor.begin(words)

    def trim_cut(self) -> None:
        """Gives the keys to the edges of the cut that is nearest to the playhead."""
        if self.draft.transcript.edit.cuts:
            self.set_mode("cut")
        self.trimmer.trim_nearest()

    def next_doubtful(self) -> None:
        self.paragraph_editor.finish()
        words = self.draft.transcript.words
        here = self.view.highlights.current
        places = itertools.chain(range(here + 1, len(words)), range(here + 1))
        if (found := next((place for place in places if words[place].is_doubtful), None)) is None:
            self.status_area.say("No word is doubtful.")
        else:
            self.view.select(range(0))
            self.go_to(found)
            self.view.setFocus()

    def handle_key(self, event: QKeyEvent) -> None:
        """Handles the keys that cannot be the window's shortcuts, because a text box needs them too."""
        keys = QKeySequence.StandardKey
        run_key_handler(
            event,
            standard={
                keys.Undo: self.corrections.undo,
                keys.Redo: self.draft.redo,
                keys.Copy: self.selection_actions.copy,
                keys.SelectAll: lambda: self.view.select(range(len(self.draft.transcript.words))),
            },
            plain={
                Qt.Key.Key_Space: self.toggle_playback,
                Qt.Key.Key_Escape: self._escape,
                Qt.Key.Key_Delete: self.selection_actions.remove,
                Qt.Key.Key_Backspace: self.selection_actions.remove,
                Qt.Key.Key_BracketLeft: lambda: self.playback.step_speed(-1),
                Qt.Key.Key_BracketRight: lambda: self.playback.step_speed(1),
                Qt.Key.Key_Comma: lambda: self.playback.step_frames(-1),
                Qt.Key.Key_Period: lambda: self.playback.step_frames(1),
                Qt.Key.Key_Plus: lambda: self.playback.zoom(1),
                Qt.Key.Key_Equal: lambda: self.playback.zoom(1),
                Qt.Key.Key_Minus: lambda: self.playback.zoom(-1),
                Qt.Key.Key_0: self.playback.view.show_all,
                **self.mode_keys[self.mode],
            },
        )

    def _enter(self, mode: Mode) -> None:
        self.paragraph_editor.finish()
        self.status_area.drop_refusal()
        self.mode = mode
        self.header.modes.buttons[mode].setChecked(True)
        if self.page is not self.view:
            self.find_replace.close()
            self.view.select(range(0))
        self._show_text()
        self.mode_changed.emit(mode)

    def _show_page(self) -> None:
        has_words = bool(self.draft.transcript.words)
        for page in (self.view, *self._pages.values()):
            page.setVisible(has_words and page is self.page)
        for tool in (self.find_replace.edit, self.follow_button):
            tool.setVisible(has_words and self.page is self.view)
        for status_area in (self.status_area, self.lasting_status_area):
            status_area.setFocusProxy(self.page)

    def _lay_out(self) -> None:
        self.follow_button.setCheckable(True)
        self.follow_button.setChecked(True)
        self.follow_button.setToolTip("Keep the current word in sight")
        messages = column(self.lasting_status_area, self.status_area, spacing=2)
        layout = column(
            self.header,
            self.find_replace.bar,
            self.notice,
            self.agent_notice,
            self._middle,
            self.empty,
            messages,
            self.playback,
            on=self,
            spacing=12,
            margins=(24, 16, 24, 12),
        )
        layout.setStretchFactor(self._middle, 1)
        layout.setStretchFactor(self.empty, 1)

    def _connect_signals(self) -> None:
        self.header.mode_chosen.connect(self.set_mode)
        self.draft.save_failed.connect(self.lasting_status_area.refuse)
        self.draft.is_being_typed = self._is_being_typed
        self.draft.stepped.connect(self.view.reveal)
        self.draft.about_to_change.connect(self.paragraph_editor.finish)
        self.view.sought.connect(self.go_to)
        self.agent_notice.sought.connect(self.go_to)
        self.view.correction_wanted.connect(self.correct)
        self.view.enter_pressed.connect(self._correct_unless_cutting)
        self.view.word_double_clicked.connect(self._correct_unless_cutting)
        self.word_cutting.struck_changed.connect(self._show_text)
        self.view.menu_wanted.connect(self.selection_actions.offer)
        self.view.speaker_pressed.connect(self._offer_speakers)
        self.view.selection_changed.connect(lambda: self.selection_actions.set_wanted(True))
        self.view.verticalScrollBar().actionTriggered.connect(self._on_scrolled)
        self.paragraph_editor.corrected.connect(self._on_corrected)
        self.find_replace.found.connect(self._on_found)
        self.mode_changed.connect(self.playback.set_mode)
        self.mode_changed.connect(lambda mode: self.trimmer.set_on(mode == "cut"))
        self.mode_keys["cut"][Qt.Key.Key_T] = self.trim_cut
        self.trimmer.closed.connect(self.focus)
        self.playback.word_reached.connect(self._on_word)
        self.playback.sought.connect(self._catch_up_with_seek)

    def _is_being_typed(self) -> bool:
        focused = self.window().focusWidget()
        is_box = isinstance(focused, QPlainTextEdit | QTextEdit) and focused.isVisible()
        return is_box and self.isAncestorOf(focused)

    def _on_change(self) -> None:
        self.paragraph_editor.finish(keep=False)  # The paragraph that was being corrected no longer exists.
        have_shifted = self.draft.listed and len(self.draft.transcript.words) != len(
            self.view.text_layout.words
        )
        if have_shifted:
            self.view.select(range(0))
        self._show_text()
        if have_shifted and self.view.highlights.current >= 0:
            self.view.show_current(self.playback.word, follow=False)

    def _show_text(self) -> None:
        marks = self.word_cutting.marks() if self.mode == "cut" else TextMarks()
        self.view.show_transcript(self.draft.transcript, marks)

    def _correct_unless_cutting(self) -> None:
        if self.mode != "cut":
            self.correct()

    def _on_corrected(self, paragraph: Turn, text: str) -> None:
        if not self.corrections.retype(paragraph.first, paragraph.stop, text):
            self.paragraph_editor.begin(range(paragraph.first, paragraph.stop))
            self.paragraph_editor.setPlainText(text)

    def _on_found(self, word: int) -> None:
        self.selection_actions.set_wanted(False)
        if self.playback.player.is_playing:
            self.view.reveal(word)
        else:
            self.go_to(word)

    def _on_word(self, word: int) -> None:
        is_busy = self.paragraph_editor.paragraph or self.view.highlights.selected
        self.view.show_current(word, self.follow_button.isChecked() and not is_busy)

    def _on_scrolled(self) -> None:
        if self.playback.player.is_playing or self.draft.listed is None:
            self.follow_button.setChecked(False)

    def _catch_up(self) -> None:
        if self.follow_button.isChecked() and self.view.highlights.current >= 0:
            self.view.reveal(self.view.highlights.current)

    def _catch_up_with_seek(self) -> None:
        if not self.playback.looped and not self.paragraph_editor.paragraph:
            self.follow_button.setChecked(True)
            self._catch_up()

    def _escape(self) -> None:
        self.find_replace.close()
        self.playback.loop(None)
        self.view.select(range(0))
        self.focus()

    def _offer_speakers(self, number: int, where: QPoint) -> None:
        if self.draft.transcript.speakers:
            speaker, first, stop = self.view.text_layout.paragraphs[number]
            menu = new_menu(self)
            self.corrections.fill_speaker(menu, speaker)
            self.corrections.fill_reassign(menu.addMenu("This paragraph is said by"), range(first, stop))
            menu.popup(where)


def show_entry_state(viewer: TranscriptViewer, entry: TranscriptEntry | None, offer: Offer) -> None:
    """Shows the title, and what there is to say above the words or in their place, with `offer` as its
    button.
    """
    viewer.title.setText((PurePath(entry.title).stem if entry.asset else entry.title) if entry else "")
    viewer.show_parts(has_recording=bool(entry and entry.asset), has_more=bool(entry and not entry.answers))
    job = entry.pending.lead if entry and entry.pending else None
    if viewer.draft.transcript.words:
        _show_notice(viewer, job, offer)
    else:
        viewer.notice.say("")
        _show_empty_state(viewer, entry, job, offer)


def _show_notice(viewer: TranscriptViewer, job: Job | None, offer: Offer) -> None:
    draft = viewer.draft
    missing = draft.listed.missing_parts if draft.listed else ()
    if job or missing:
        viewer.notice.say(f"{_missing_parts_text(missing)} {outcome_text(job) if job else ''}".strip(), offer)
    else:
        viewer.notice.say(" ".join(draft.transcript.shown_notes), ("Dismiss", viewer.corrections.drop_notes))


def _show_empty_state(
    viewer: TranscriptViewer, entry: TranscriptEntry | None, job: Job | None, offer: Offer
) -> None:
    say = viewer.empty.say
    draft = viewer.draft
    corrections = viewer.corrections
    if entry is None:
        say("text-align-left", "Turn speech into text", _WELCOME, offer)
    elif entry.asset is None:
        say("link", "A link", _ABOUT_LINK, offer)
    elif job:
        heading = "The transcription failed" if job.is_finished else warning_text(job) or "Transcribing"
        say("hourglass" if entry.is_under_way else "warning-circle", heading, outcome_text(job), offer)
    elif draft.listed is None:
        say("hourglass", "Finishing")
    elif draft.listed.missing_parts:
        say("speaker-slash", "No speech so far", _missing_parts_text(draft.listed.missing_parts), offer)
    elif draft.can_undo or draft.listed.is_corrected:
        way_back = ("Go back to the original", corrections.restore_original)
        say("eraser", "Every word has been removed", "The original is kept.", way_back)
    else:
        say("speaker-slash", "No speech", _NO_SPEECH, offer)


def _missing_parts_text(missing: Sequence[int]) -> str:
    if len(missing) > 1:
        return f"Parts {', '.join(map(str, missing[:-1]))} and {missing[-1]} are not transcribed yet."
    return f"Part {missing[0]} is not transcribed yet." if missing else ""
