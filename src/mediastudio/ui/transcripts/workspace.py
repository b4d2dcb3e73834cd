"""The Transcripts workspace: its three panes, joined."""

import asyncio
import functools
from collections.abc import Awaitable, Callable

from PySide6.QtCore import QObject, QSettings, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, ResultView, State
from mediastudio.library.asset import Asset
from mediastudio.studio.tasks.text_task import subject_of, transcript_id
from mediastudio.studio.transcripts.transcript_exports import BURNED
from mediastudio.transcripts.edit_clock import Span
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.keys import with_keys
from mediastudio.ui.questions.panel import AskPanel
from mediastudio.ui.queue.actions import QueueActions
from mediastudio.ui.queue.entries import QueueEntry
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.transcripts.add_actions import AddActions
from mediastudio.ui.transcripts.cut.mode import CutMode
from mediastudio.ui.transcripts.entries import TranscriptEntries, TranscriptEntry
from mediastudio.ui.transcripts.header import Mode
from mediastudio.ui.transcripts.speakers_view import SpeakersView
from mediastudio.ui.transcripts.subtitles.mode import SubtitlesMode
from mediastudio.ui.transcripts.transcript_list import TranscriptList
from mediastudio.ui.transcripts.viewer import TranscriptViewer, show_entry_state
from mediastudio.ui.widgets.buttons import OnClick
from mediastudio.ui.widgets.layout import column
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.notice import Offer

LISTENING_PAUSE = 0.4
JOBS_LOOKED_BACK = 200
_GONE = "That transcription was canceled, or its transcript has been deleted."


class TranscriptsWorkspace(QObject):
    def __init__(self, link: StudioLink, window_settings: QSettings, connect_account: OnClick) -> None:
        super().__init__()
        self._link = link
        self._window_settings = window_settings
        self._opening_task = LatestTask(self)
        self._reading_task = LatestTask(self)
        self.entry: TranscriptEntry | None = None
        self._offered_format = ""
        self.entries = TranscriptEntries(link)
        self.viewer = TranscriptViewer(link)
        self.side_pane = QWidget()
        self.transcript_list = TranscriptList(self.entries)
        viewer = self.viewer
        self.speakers = SpeakersView(viewer.draft, viewer.corrections)
        self.questions = AskPanel(link, window_settings, connect_account, self.speakers)
        self.add_actions = AddActions(
            link,
            self.entries,
            status_area=viewer.lasting_status_area,
            window_settings=window_settings,
            connect_account=connect_account,
            shown_recording=self._asset,
        )
        self._job_actions = QueueActions(viewer, link)
        self._side_panels: dict[Mode, QWidget] = {}
        self._side_column = column(viewer.playback.video, on=self.side_pane, spacing=16, margins=16)
        self.add_side_panel("correct", self.questions)
        self.cut = CutMode(link, viewer)
        self.add_side_panel("cut", self.cut.panel)
        self.subtitles = SubtitlesMode(link, viewer)
        self.add_side_panel("subtitles", self.subtitles.panel)
        viewer.playback.video.hide()
        self._connect_signals()
        self._show_state()
        self._started = spawn(self.entries.start())
        self._opening_task.start(self._open_last())

    async def stop(self) -> None:
        self._reading_task.cancel()
        self.viewer.draft.about_to_change.emit()
        await self.viewer.corrections.queue.emptied()
        self.viewer.playback.open(None)
        await self.viewer.draft.flush()

    def add_side_panel(self, mode: Mode, panel: QWidget) -> None:
        """In that mode, `panel` is shown under the video."""
        self._side_panels[mode] = panel
        self._side_column.addWidget(panel, 1)
        self._show_side_panel()

    def open(self, key: str, words: str = "") -> None:
        """Opens an entry at the moment when `words` are first said."""
        self._opening_task.start(self._open(key, words))

    def open_job(self, job: Job) -> None:
        """Opens a transcription, or a question about a link. One that failed earlier is listed again."""
        if job.traits.view is ResultView.TRANSCRIPT:
            self.entries.note(job)
            self.open(transcript_id(job))
        else:
            self.entries.add_link(subject_of(job))
            self.questions.note(job)
            self.open(subject_of(job))

    def focus(self) -> None:
        self.viewer.focus()

    def focus_search(self) -> None:
        """Focuses the search in this transcript.

        If it has the focus already, focuses the search of them all.
        """
        if self.viewer.find_replace.edit.isVisible() and not self.viewer.find_replace.edit.hasFocus():
            self.viewer.find_replace.focus()
        else:
            self.transcript_list.search.setFocus()
            self.transcript_list.search.selectAll()

    def offer_captions(self) -> None:
        """The next export opens on the captioned video. The usual format stays as it is."""
        self._offered_format = BURNED
        self.viewer.set_mode("correct")

    def export(self) -> None:
        """Exports what the mode shows: in Cut the edit, and otherwise the whole recording's words."""
        self.viewer.draft.about_to_change.emit()
        self.viewer.corrections.queue.then(self.export_edit if self.cut.is_on else self._export)

    def export_edit(self) -> None:
        from mediastudio.ui.transcripts.edit_export_dialog import export_edit

        self.viewer.corrections.queue.then(lambda: self._ask_and_render(export_edit))

    def transcribe_again(self) -> None:
        asset = self._asset()
        if asset:
            self.add_actions.transcribe([asset])
        else:
            self.add_actions.choose_files()

    def delete(self) -> None:
        """Deletes the shown transcript. An entry with no transcript is only removed from the list."""
        if (entry := self.entry) is None:
            return
        if entry.is_under_way:
            self.viewer.status_area.refuse("It is still being transcribed. Cancel that first.")
            return
        if entry.pending:
            self._job_actions.cancel(entry.pending)
        self.entries.forget(entry.key)
        if entry.listed:
            self.viewer.lasting_status_area.attempt(functools.partial(self._delete, entry))

    def _connect_signals(self) -> None:
        transcript_list = self.transcript_list
        add_actions = self.add_actions
        viewer = self.viewer
        transcript_list.chosen.connect(lambda key: self.open(key, transcript_list.search.text()))
        transcript_list.entered.connect(self.focus)
        transcript_list.search.returnPressed.connect(
            lambda: self._opening_task.start(self._open_first_found())
        )
        transcript_list.files_button.clicked.connect(add_actions.choose_files)
        transcript_list.library_button.clicked.connect(add_actions.choose_from_library)
        transcript_list.link_button.clicked.connect(add_actions.ask_about_link)
        add_actions.added.connect(self.focus)
        add_actions.added.connect(self.open)
        viewer.mode_changed.connect(self._show_side_panel)
        viewer.export_button.clicked.connect(self.export)
        self.cut.panel.export_button.clicked.connect(self.export_edit)
        self.subtitles.panel.export_button.clicked.connect(self.export)
        viewer.more_button.clicked.connect(self._offer_more)
        viewer.selection_actions.clip_wanted.connect(self._make_clip)
        viewer.draft.changed.connect(self._show_state)
        self.questions.sought.connect(viewer.playback.seek)
        self.entries.changed.connect(self._on_entries)

    def _show_side_panel(self) -> None:
        shown = self._side_panels.get(self.viewer.mode) if self.entry else None
        # Hiding comes first, or the window would grow to fit them both.
        for panel in sorted(self._side_panels.values(), key=lambda panel: panel is shown):
            panel.setVisible(panel is shown)

    def _asset(self) -> Asset | None:
        return self.entry.asset if self.entry else None

    def _export(self) -> None:
        from mediastudio.ui.transcripts.export_dialog import export

        status_area = self.viewer.status_area
        if not (self.viewer.draft.listed and (asset := self._asset())):
            status_area.refuse("There is no finished transcript here to export.")
            return
        exporting = functools.partial(
            export,
            status_area=status_area,
            link=self._link,
            asset=asset,
            transcript=self.viewer.draft.transcript,
            window_settings=self._window_settings,
            offered=self._offered_format,
            listed_track=self.subtitles.listing.listed.track if self.subtitles.is_on else None,
        )
        self._offered_format = ""
        status_area.attempt(exporting)

    def _make_clip(self, span: Span) -> None:
        from mediastudio.ui.transcripts.clip_dialog import make_clip

        self._ask_and_render(functools.partial(make_clip, span=span))

    def _ask_and_render(self, ask: Callable[..., Awaitable[None]]) -> None:
        viewer = self.viewer
        viewer.paragraph_editor.finish()
        if viewer.draft.listed is None:
            viewer.status_area.refuse("There is no finished transcript here to export.")
            return
        viewer.playback.player.pause()
        asking = functools.partial(
            ask,
            status_area=viewer.lasting_status_area,
            link=self._link,
            recording=viewer.draft.listed.asset,
            transcript=viewer.draft.transcript,
            window_settings=self._window_settings,
            show_asset=viewer.selection_actions.asset_wanted.emit,
        )
        viewer.lasting_status_area.attempt(asking)

    async def _open_last(self) -> None:
        await asyncio.shield(self._started)
        last = self.entries.get(str(self._window_settings.value("transcript", "")))
        if entry := last or next(iter(self.entries.found), None):
            await self._open(entry.key)

    async def _open_first_found(self) -> None:
        await self.entries.load()  # Enter may come before the search that follows the typing.
        if self.entries.found:
            self.focus()
            await self._open(self.entries.found[0].key, self.transcript_list.search.text())

    async def _open(self, key: str, words: str = "") -> None:
        await asyncio.shield(self._started)
        if not self.entries.get(key):
            await self.entries.load()
        try:
            entry = self.entries.get(key) or await self._unlisted(key)
            if not self.entry or self.entry.key != key or self._has_more_words(entry):
                await self._show(entry)
        except StudioError as error:
            self.viewer.status_area.refuse(_GONE if error.code == "transcript_not_found" else error.message)
            self.transcript_list.mark(self.entry and self.entry.key)
            return
        viewer = self.viewer
        transcripts = self._link.studio.transcripts
        if (word := await self._link.run(transcripts.first_said(viewer.draft.transcript, words))) is not None:
            viewer.go_to(word)
        # This catches up with changes that came while it was opening.
        QTimer.singleShot(0, self, self._on_entries)

    async def _unlisted(self, key: str) -> TranscriptEntry:
        """Reads a transcript that is too old for the list."""
        listed, _ = await self._link.run(self._link.studio.transcripts.open(key))
        if listed.asset.trashed_at:
            raise StudioError("trashed", f"{listed.asset.filename} is in the Library's trash.")
        return TranscriptEntry(key=key, asset=listed.asset, listed=listed)

    def _has_more_words(self, entry: TranscriptEntry) -> bool:
        """Whether more words are stored than are shown, because the transcription or a part has finished."""
        stored = entry.listed
        shown = self.viewer.draft.listed
        return bool(stored and (not shown or len(stored.missing_parts) < len(shown.missing_parts)))

    async def _show(self, entry: TranscriptEntry | None) -> None:
        viewer = self.viewer
        viewer.draft.about_to_change.emit()
        await viewer.corrections.queue.emptied()
        await viewer.draft.flush()
        listed = None
        transcript = Transcript()
        if entry and entry.listed:
            listed, transcript = await self._link.run(self._link.studio.transcripts.open(entry.key))
            await viewer.corrections.queue.emptied()  # A cut may have been asked for while that was read.
        self._reading_task.cancel()
        if not (entry and self.entry and entry.key == self.entry.key):
            viewer.start_over()
        viewer.status_area.drop_refusal()  # A refusal, such as "it cannot be corrected yet", no longer holds.
        self.entry = entry
        viewer.playback.open(self._asset())
        viewer.draft.show(listed, transcript, bool(entry and entry.is_under_way))
        self.questions.show_subject(entry and (entry.asset or entry.key))
        self._show_side_panel()
        self.transcript_list.mark(entry and entry.key)
        if entry and not entry.asset and viewer.window().focusWidget() is viewer:
            self.questions.form.question.setFocus()
        self._window_settings.setValue("transcript", entry.key if entry else "")

    async def _delete(self, entry: TranscriptEntry) -> None:
        run = self._link.run
        transcripts = self._link.studio.transcripts
        status_area = self.viewer.lasting_status_area
        await self._show(None)
        removed = await run(transcripts.delete(entry.key))

        async def undo() -> None:
            await run(transcripts.put_back(removed))
            status_area.dismiss()
            self.open(entry.key)

        done = f"Deleted the transcript of {entry.title}. The recording stays in the library."
        status_area.say(done, ("Undo", lambda: status_area.attempt(undo)))

    def _on_entries(self) -> None:
        """Follows the shown entry as it is transcribed, renamed, canceled or deleted."""
        if self.entry is None or self._opening_task.is_busy:
            return
        if (now := self.entries.get(self.entry.key)) is None:
            if not self.entry.listed or self.entries.is_whole:
                self._opening_task.start(self._show(None))
            return
        self.entry = now
        self.viewer.draft.set_locked(now.is_under_way)
        self.viewer.playback.open(now.asset)
        if self._has_more_words(now):
            self.open(now.key)
        elif now.running_job and not self._reading_task.is_busy:
            self._reading_task.start(self._show_words_as_they_come())
        self._show_state()

    async def _show_words_as_they_come(self) -> None:
        while job := self.entry and self.entry.running_job:
            words = await self._link.run(self._link.studio.transcription.so_far(job.id))
            if len(words) > len(self.viewer.draft.transcript.words):
                self.viewer.draft.show(None, Transcript(words))
                self.viewer.scroll_to_end()
            await asyncio.sleep(LISTENING_PAUSE)

    def _show_state(self) -> None:
        show_entry_state(self.viewer, self.entry, self._next_step_offer())

    def _next_step_offer(self) -> Offer:
        if (entry := self.entry) is None:
            return "Choose files…", self.add_actions.choose_files
        if entry.asset is None:
            return "Open it", functools.partial(QDesktopServices.openUrl, QUrl(entry.key))
        if entry.pending and entry.is_under_way:
            return "Cancel", functools.partial(self._job_actions.cancel, entry.pending)
        if entry.pending or (entry.listed and entry.listed.missing_parts):
            offers = self._job_actions.offers(entry.pending) if entry.pending else []
            return offers[0][0] if offers else "Retry", lambda: spawn(self._retry(entry))
        return "Transcribe it again…", self.transcribe_again

    async def _retry(self, entry: TranscriptEntry) -> None:
        """Retries only the parts that are missing, since the others are paid for."""
        self.viewer.paragraph_editor.finish()
        # Corrections are saved first, because they cannot be once another part has been stored.
        await self.viewer.draft.flush()
        run = entry.pending or await self._earlier_run(entry.key)
        if run.jobs:
            self._job_actions.retry(run)
        else:
            self.transcribe_again()

    async def _earlier_run(self, key: str) -> QueueEntry:
        """Finds the transcript's parts that were canceled, or that failed before the window opened."""
        jobs = await self._link.run(self._link.studio.jobs.listing(JOBS_LOOKED_BACK, whole_groups=True))
        return QueueEntry(
            key, tuple(job for job in jobs if transcript_id(job) == key and job.state is not State.SUCCEEDED)
        )

    def _offer_more(self) -> None:
        menu = new_menu(self.viewer)
        viewer = self.viewer
        draft = self.viewer.draft
        if draft.listed:
            menu.addAction(with_keys("Undo\tCtrl+Z"), viewer.corrections.undo).setEnabled(draft.can_undo)
            menu.addAction(with_keys("Redo\tCtrl+Shift+Z"), draft.redo).setEnabled(draft.can_redo)
            menu.addAction("Next doubtful word\tF8", viewer.next_doubtful)
            menu.addAction("Go back to the original", viewer.corrections.restore_original)
            menu.addSeparator()
        if self._asset():
            menu.addAction("Transcribe it again…", self.transcribe_again)
            menu.addAction("Import subtitles for it…", self.add_actions.choose_subtitles)
        removal = "Delete the transcript" if draft.listed else "Remove it from the list"
        menu.addAction(removal, self.delete).setEnabled(not (self.entry and self.entry.is_under_way))
        pop_below(menu, viewer.more_button)
