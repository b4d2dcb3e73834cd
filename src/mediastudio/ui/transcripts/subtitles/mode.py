"""The parts of the Subtitles mode, joined to each other and to the viewer."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from mediastudio.ui.keys import with_keys
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.transcripts.header import Mode
from mediastudio.ui.transcripts.subtitles.actions import CueActions
from mediastudio.ui.transcripts.subtitles.cue_lane import CueLane
from mediastudio.ui.transcripts.subtitles.listing import CueListing
from mediastudio.ui.transcripts.subtitles.page import SubtitlesPage
from mediastudio.ui.transcripts.subtitles.panel import SubtitlesPanel
from mediastudio.ui.transcripts.subtitles.translating import TranslationActions
from mediastudio.ui.transcripts.viewer import TranscriptViewer
from mediastudio.ui.widgets.menus import new_menu, pop_below


class SubtitlesMode(QObject):
    def __init__(self, link: StudioLink, viewer: TranscriptViewer) -> None:
        super().__init__(viewer)
        self._viewer = viewer
        self.listing = CueListing(viewer.draft)
        self.actions = CueActions(viewer, self.listing)
        self.translations = TranslationActions(link, viewer, self.listing)
        self.page = SubtitlesPage(self.listing, self.actions, viewer.follow_button.toggle)
        self.panel = SubtitlesPanel(viewer.draft, self.listing, self.actions, self.translations)
        self.lane = CueLane(viewer.playback.view, self.listing, self.actions)
        self.lane.hide()
        viewer.add_page("subtitles", self.page)
        viewer.playback.add_below_waveform(self.lane)
        is_correcting = viewer.draft.is_being_typed
        viewer.draft.is_being_typed = lambda: is_correcting() or self.page.editor.is_typed_in
        self._add_keys()
        self._connect_signals()

    @property
    def is_on(self) -> bool:
        return self._viewer.mode == "subtitles"

    def run(self, command: Callable[["SubtitlesMode"], object]) -> None:
        """From another mode, it goes to Subtitles first, so that what the command does can be seen."""

        async def once_listed() -> None:
            await self.listing.fresh()
            command(self)

        self._viewer.set_mode("subtitles")
        if self.is_on:
            self._viewer.status_area.attempt(once_listed)

    def edit_text(self) -> None:
        self._viewer.set_mode("subtitles")
        self.page.editor.box.setFocus()

    def remove_cue(self) -> None:
        self.actions.set_text("")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes the keys with Ctrl that no widget in the viewer has used."""
        if not (isinstance(event, QKeyEvent) and self.is_on):
            return False
        is_italics = QKeySequence(event.keyCombination()) == QKeySequence("Ctrl+I")
        if event.type() == QEvent.Type.ShortcutOverride and is_italics:
            event.accept()  # Otherwise it would be the window's Use as input.
        elif event.type() != QEvent.Type.KeyPress:
            return False
        elif is_italics:
            self.page.editor.toggle_italics()
        elif event.matches(QKeySequence.StandardKey.Copy) and (cue := self.listing.cue):
            QGuiApplication.clipboard().setText(cue.text)
        elif not event.matches(QKeySequence.StandardKey.SelectAll):  # That would select the hidden text.
            return False
        return True

    def _add_keys(self) -> None:
        self._viewer.mode_keys["subtitles"] |= {
            Qt.Key.Key_Return: self.edit_text,
            Qt.Key.Key_Enter: self.edit_text,
            Qt.Key.Key_I: self.actions.start_at_playhead,
            Qt.Key.Key_O: self.actions.end_at_playhead,
            Qt.Key.Key_S: self.actions.split,
            Qt.Key.Key_M: self.actions.merge,
            Qt.Key.Key_B: self.actions.break_line,
            Qt.Key.Key_A: self.actions.make_automatic,
            Qt.Key.Key_H: self.actions.hear,
            Qt.Key.Key_N: self.actions.next_problem,
            Qt.Key.Key_L: self.translations.show_next,
            Qt.Key.Key_Delete: self.remove_cue,
            Qt.Key.Key_Backspace: self.remove_cue,
        }

    def _connect_signals(self) -> None:
        viewer = self._viewer
        cue_list = self.page.list
        more_button = self.page.editor.more_button
        viewer.mode_changed.connect(self._on_mode)
        viewer.draft.about_to_change.connect(self.page.editor.commit)
        viewer.playback.moved.connect(self._follow_playback)
        viewer.follow_button.toggled.connect(self.page.follow_box.setChecked)
        viewer.follow_button.toggled.connect(self._catch_up)
        viewer.installEventFilter(self)
        self.listing.changed.connect(self._on_cues)
        self.lane.opened.connect(self.edit_text)
        self.lane.clicked.connect(viewer.playback.seek)
        cue_list.opened.connect(self.edit_text)
        cue_list.verticalScrollBar().actionTriggered.connect(self._on_scrolled)
        more_button.clicked.connect(lambda: pop_below(self._cue_menu(), more_button))
        for widget in (cue_list, self.lane):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        cue_list.customContextMenuRequested.connect(lambda at: self._offer_menu(cue_list.viewport(), at))
        self.lane.customContextMenuRequested.connect(lambda at: self._offer_menu(self.lane, at))

    def _on_mode(self, mode: Mode) -> None:
        self.page.editor.commit()
        self.lane.setVisible(mode != "correct")
        self.lane.hide_cut_words(mode == "cut")
        self.listing.set_on(mode != "correct")
        if mode != "subtitles":
            self.listing.list_translation(False)
            self.listing.choose(None)
        self._on_cues()
        self._catch_up()

    def _on_cues(self) -> None:
        listed = self.listing.listed
        if self.is_on and self.listing.row is None and listed.cues:
            self.listing.choose(listed.row_near(self._viewer.playback.position))
        self.page.list.show_playing(listed.row_at(self._viewer.playback.position), follow=False)

    def _follow_playback(self, seconds: float) -> None:
        if self.is_on:
            row = self.listing.listed.row_at(seconds)
            self.page.list.show_playing(row, follow=self._viewer.follow_button.isChecked())

    def _catch_up(self) -> None:
        listed = self.listing.listed
        if self.is_on and self._viewer.follow_button.isChecked() and listed.cues:
            self.page.list.reveal(listed.row_near(self._viewer.playback.position))

    def _on_scrolled(self) -> None:
        if self._viewer.playback.player.is_playing:
            self._viewer.follow_button.setChecked(False)

    def _offer_menu(self, widget: QWidget, at: QPoint) -> None:
        if self.listing.cue and self.is_on:
            self._cue_menu().popup(widget.mapToGlobal(at))

    def _cue_menu(self) -> QMenu:
        actions = self.actions
        editor = self.page.editor
        cue = self.listing.cue
        menu = new_menu(self.page)
        menu.addAction("Hear it\tH", actions.hear)
        menu.addAction("Edit the text\tEnter", self.edit_text)
        menu.addAction("Break the line\tB", editor.break_line)
        menu.addAction(with_keys("Italics\tCtrl+I"), editor.toggle_italics)
        menu.addSeparator()
        menu.addAction("Start at the playhead\tI", actions.start_at_playhead)
        menu.addAction("End at the playhead\tO", actions.end_at_playhead)
        menu.addAction("Shift this and the later cues…", lambda: actions.ask_to_shift(from_chosen=True))
        menu.addSeparator()
        menu.addAction("Split\tS", editor.split)
        menu.addAction("Merge with the next\tM", lambda: actions.merge(1))
        menu.addAction("Merge with the one before", lambda: actions.merge(-1))
        menu.addAction("Back to automatic\tA", actions.make_automatic).setEnabled(bool(cue and cue.is_set))
        menu.addAction("Remove it and its words\tDel", self.remove_cue)
        return menu
