"""The Transcripts workspace: its three panes, joined."""

import asyncio
import functools

from PySide6.QtCore import QObject, QSettings, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, ResultView, State
from mediastudio.library.asset import Asset
from mediastudio.studio.tasks.text_task import subject_of, transcript_id
from mediastudio.studio.transcripts.transcript_exports import BURNED
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.keys import with_keys
from mediastudio.ui.questions.panel import AskPanel
from mediastudio.ui.queue.actions import RunActions
from mediastudio.ui.queue.runs import QueueEntry
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.transcripts.adding import Adding
from mediastudio.ui.transcripts.entries import Entry, TranscriptEntries
from mediastudio.ui.transcripts.speakers_view import SpeakersView
from mediastudio.ui.transcripts.transcript_list import TranscriptList
from mediastudio.ui.transcripts.viewer import TranscriptViewer, say_state
from mediastudio.ui.widgets.buttons import OnClick
from mediastudio.ui.widgets.layout import column
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.notice import Offer

LISTENING_PAUSE = 0.4
JOBS_LOOKED_BACK = 200
_GONE = "That transcription was canceled, or its transcript has been deleted."


class TranscriptsWorkspace(QObject):
    def __init__(self, link: StudioLink, remembered: QSettings, connect_account: OnClick) -> None:
        super().__init__()
        self._link = link
        self._remembered = remembered
        self._opening = LatestTask(self)
        self._reading = LatestTask(self)
        self.entry: Entry | None = None
        self._offered_format = ""
        self.entries = TranscriptEntries(link)
        self.viewer = TranscriptViewer(link)
        self.side = QWidget()
        self.listing = TranscriptList(self.entries)
        viewer = self.viewer
        self.speakers = SpeakersView(viewer.draft, viewer.corrections)
        self.questions = AskPanel(link, remembered, connect_account, self.speakers)
        self.adding = Adding(
            link, self.entries, viewer.lasting_tasks, remembered, connect_account, self._asset
        )
        self._job_actions = RunActions(viewer, link)
        parts = (viewer.playback.video, self.questions)
        column(*parts, on=self.side, spacing=16, margins=16).setStretchFactor(self.questions, 1)
        viewer.playback.video.hide()
        self._wire()
        self._show_state()
        self._started = spawn(self.entries.start())
        self._opening.start(self._open_last())

    async def stop(self) -> None:
        self._reading.cancel()
        self.viewer.playback.clip.close()
        self.viewer.corrector.finish()
        await self.viewer.draft.flush()

    def open(self, key: str, words: str = "") -> None:
        """At the moment when `words` are first said."""
        self._opening.start(self._open(key, words))

    def open_job(self, job: Job) -> None:
        """A transcription, or a question about a link. One that failed earlier is listed again."""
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
        """The transcript's own, or with the keyboard there already, that of them all."""
        if self.viewer.finding.edit.isVisible() and not self.viewer.finding.edit.hasFocus():
            self.viewer.finding.focus()
        else:
            self.listing.search.setFocus()
            self.listing.search.selectAll()

    def offer_captions(self) -> None:
        """The next export opens on the captioned video. The usual format stays as it is."""
        self._offered_format = BURNED

    def export(self) -> None:
        self.viewer.corrector.finish()
        if self.viewer.draft.listed and (asset := self._asset()):
            self._export(asset, self.viewer.draft.transcript, self._offered_format)
            self._offered_format = ""
        else:
            self.viewer.tasks.refuse("There is no finished transcript here to export.")

    def transcribe_again(self) -> None:
        self.adding.transcribe([asset]) if (asset := self._asset()) else self.adding.choose_files()

    def delete(self) -> None:
        """Of an entry with no transcript, only its place in the list."""
        if (entry := self.entry) is None:
            return
        if entry.is_under_way:
            self.viewer.tasks.refuse("It is still being transcribed. Cancel that first.")
            return
        if entry.run:
            self._job_actions.cancel(entry.run)
        self.entries.forget(entry.key)
        if entry.listed:
            self.viewer.lasting_tasks.attempt(functools.partial(self._delete, entry))

    def _wire(self) -> None:
        listing = self.listing
        adding = self.adding
        viewer = self.viewer
        listing.chosen.connect(lambda key: self.open(key, listing.search.text()))
        listing.entered.connect(self.focus)
        listing.search.returnPressed.connect(lambda: self._opening.start(self._open_first_found()))
        listing.files_button.clicked.connect(adding.choose_files)
        listing.library_button.clicked.connect(adding.choose_from_library)
        listing.link_button.clicked.connect(adding.ask_about_link)
        adding.added.connect(self.focus)
        adding.added.connect(self.open)
        viewer.export_button.clicked.connect(self.export)
        viewer.more_button.clicked.connect(self._offer_more)
        viewer.uses.captions_wanted.connect(lambda clip, said: self._export(clip, said, BURNED))
        viewer.draft.changed.connect(self._show_state)
        self.questions.sought.connect(viewer.playback.seek)
        self.entries.changed.connect(self._on_entries)

    def _asset(self) -> Asset | None:
        return self.entry.asset if self.entry else None

    def _export(self, asset: Asset, transcript: Transcript, offered: str) -> None:
        from mediastudio.ui.transcripts.export_dialog import export

        tasks = self.viewer.tasks
        tasks.attempt(lambda: export(tasks, self._link, asset, transcript, self._remembered, offered))

    async def _open_last(self) -> None:
        await asyncio.shield(self._started)
        last = self.entries.get(str(self._remembered.value("transcript", "")))
        if entry := last or next(iter(self.entries.found), None):
            await self._open(entry.key)

    async def _open_first_found(self) -> None:
        await self.entries.load()  # Enter may come before the search that follows the typing.
        if self.entries.found:
            self.focus()
            await self._open(self.entries.found[0].key, self.listing.search.text())

    async def _open(self, key: str, words: str = "") -> None:
        await asyncio.shield(self._started)
        if not self.entries.get(key):
            await self.entries.load()
        try:
            entry = self.entries.get(key) or await self._unlisted(key)
            if not self.entry or self.entry.key != key or self._has_more_words(entry):
                await self._show(entry)
        except StudioError as error:
            self.viewer.tasks.refuse(_GONE if error.code == "transcript_not_found" else error.message)
            self.listing.mark(self.entry and self.entry.key)
            return
        viewer = self.viewer
        transcripts = self._link.studio.transcripts
        if (word := await self._link.run(transcripts.first_said(viewer.draft.transcript, words))) is not None:
            viewer.go_to(word)
        QTimer.singleShot(0, self, self._on_entries)  # For what came meanwhile.

    async def _unlisted(self, key: str) -> Entry:
        """One that is too old for the list."""
        listed, _ = await self._link.run(self._link.studio.transcripts.open(key))
        if listed.asset.trashed_at:
            raise StudioError("trashed", f"{listed.asset.filename} is in the Library's trash.")
        return Entry(key, listed.asset, listed)

    def _has_more_words(self, entry: Entry) -> bool:
        """Than are on show, since its transcription or another of its parts has finished."""
        stored = entry.listed
        shown = self.viewer.draft.listed
        return bool(stored and (not shown or len(stored.missing_parts) < len(shown.missing_parts)))

    async def _show(self, entry: Entry | None) -> None:
        viewer = self.viewer
        viewer.corrector.finish()
        await viewer.draft.flush()
        listed = None
        transcript = Transcript()
        if entry and entry.listed:
            listed, transcript = await self._link.run(self._link.studio.transcripts.open(entry.key))
        self._reading.cancel()
        if not (entry and self.entry and entry.key == self.entry.key):
            viewer.start_over()
        viewer.tasks.drop_refusal()  # Such as that it cannot be corrected yet.
        self.entry = entry
        viewer.playback.open(self._asset())
        viewer.draft.show(listed, transcript, bool(entry and entry.is_under_way))
        self.questions.show_subject(entry and (entry.asset or entry.key))
        self.listing.mark(entry and entry.key)
        if entry and not entry.asset and viewer.window().focusWidget() is viewer:
            self.questions.form.question.setFocus()
        self._remembered.setValue("transcript", entry.key if entry else "")

    async def _delete(self, entry: Entry) -> None:
        run = self._link.run
        transcripts = self._link.studio.transcripts
        tasks = self.viewer.lasting_tasks
        await self._show(None)
        removed = await run(transcripts.delete(entry.key))

        async def undo() -> None:
            await run(transcripts.put_back(removed))
            tasks.dismiss()
            self.open(entry.key)

        done = f"Deleted the transcript of {entry.title}. The recording stays in the library."
        tasks.say(done, ("Undo", lambda: tasks.attempt(undo)))

    def _on_entries(self) -> None:
        """Follows the one on show as it is transcribed, renamed, canceled or deleted."""
        if self.entry is None or self._opening.is_busy:
            return
        if (now := self.entries.get(self.entry.key)) is None:
            if not self.entry.listed or self.entries.is_whole:
                self._opening.start(self._show(None))
            return
        self.entry = now
        self.viewer.draft.set_locked(now.is_under_way)
        self.viewer.playback.open(now.asset)
        if self._has_more_words(now):
            self.open(now.key)
        elif now.listening and not self._reading.is_busy:
            self._reading.start(self._read_along())
        self._show_state()

    async def _read_along(self) -> None:
        while job := self.entry and self.entry.listening:
            words = await self._link.run(self._link.studio.transcription.so_far(job.id))
            if len(words) > len(self.viewer.draft.transcript.words):
                self.viewer.draft.show(None, Transcript(words))
                self.viewer.keep_end_in_sight()
            await asyncio.sleep(LISTENING_PAUSE)

    def _show_state(self) -> None:
        say_state(self.viewer, self.entry, self._way_forward())

    def _way_forward(self) -> Offer:
        if (entry := self.entry) is None:
            return "Choose files…", self.adding.choose_files
        if entry.asset is None:
            return "Open it", functools.partial(QDesktopServices.openUrl, QUrl(entry.key))
        if entry.run and entry.is_under_way:
            return "Cancel", functools.partial(self._job_actions.cancel, entry.run)
        if entry.run or (entry.listed and entry.listed.missing_parts):
            offers = self._job_actions.offers(entry.run) if entry.run else []
            return offers[0][0] if offers else "Retry", lambda: spawn(self._retry(entry))
        return "Transcribe it again…", self.transcribe_again

    async def _retry(self, entry: Entry) -> None:
        """Only the parts that are missing, since the others are paid for."""
        self.viewer.corrector.finish()
        await self.viewer.draft.flush()  # Corrections cannot be saved over a part that has landed since.
        run = entry.run or await self._earlier_run(entry.key)
        self._job_actions.retry(run) if run.jobs else self.transcribe_again()

    async def _earlier_run(self, key: str) -> QueueEntry:
        """Its parts that were canceled, or failed before the window opened."""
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
            menu.addAction("Import subtitles for it…", self.adding.choose_subtitles)
        removal = "Delete the transcript" if draft.listed else "Remove it from the list"
        menu.addAction(removal, self.delete).setEnabled(not (self.entry and self.entry.is_under_way))
        pop_below(menu, viewer.more_button)
