"""The Transcripts workspace: its three panes, joined."""

import asyncio
import functools

from PySide6.QtCore import QObject, QSettings, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from mediastudio.library.asset import Asset
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.link import Link, Slot, spawn
from mediastudio.ui.questions.panel import AskPanel
from mediastudio.ui.queue.actions import RunActions
from mediastudio.ui.transcripts.adding import Adding
from mediastudio.ui.transcripts.entries import Entries, Entry
from mediastudio.ui.transcripts.listing import Listing
from mediastudio.ui.transcripts.speakers_view import SpeakersView
from mediastudio.ui.transcripts.states import say_state
from mediastudio.ui.transcripts.viewer import Viewer
from mediastudio.ui.widgets.buttons import OnClick
from mediastudio.ui.widgets.dialogs import new_menu, pop_below
from mediastudio.ui.widgets.layout import column

LISTENING_PAUSE = 0.4


class TranscriptsWorkspace(QObject):
    def __init__(self, link: Link, remembered: QSettings, connect_account: OnClick) -> None:
        super().__init__()
        self._link, self._remembered = link, remembered
        self._opening, self._reading = Slot(self), Slot(self)
        self.entry: Entry | None = None
        self.entries, self.viewer, self.side = Entries(link), Viewer(link), QWidget()
        self.listing, viewer = Listing(self.entries), self.viewer
        self.speakers = SpeakersView(viewer.draft, viewer.corrections)
        self.questions = AskPanel(link, remembered, connect_account)
        self.adding = Adding(link, self.entries, viewer.tasks, remembered, connect_account, self._asset)
        self._job_actions = RunActions(viewer, link, lambda _job: None, list)
        parts = (viewer.playback.video, self.speakers, self.questions)
        column(*parts, on=self.side, spacing=16, margins=16).setStretchFactor(self.questions, 1)
        viewer.playback.video.hide()
        self._wire()
        self._show_state()
        self._started = spawn(self.entries.start())
        self._opening.start(self._open_last())

    async def stop(self) -> None:
        self.viewer.playback.clip.close()
        self.viewer.corrector.finish()
        await self.viewer.draft.flush()

    def open(self, key: str, words: str = "") -> None:
        """At the moment when `words` are first said."""
        self._opening.start(self._open(key, words))

    def focus(self) -> None:
        (self.viewer.view if self.viewer.view.isVisible() else self.viewer).setFocus()

    def focus_search(self) -> None:
        """The transcript's own, or with the keyboard there already, that of them all."""
        if self.viewer.finding.edit.isVisible() and not self.viewer.finding.edit.hasFocus():
            self.viewer.finding.focus()
        else:
            self.listing.search.setFocus()
            self.listing.search.selectAll()

    def export(self) -> None:
        from mediastudio.ui.transcripts.export_dialog import export

        self.viewer.corrector.finish()
        draft, tasks = self.viewer.draft, self.viewer.tasks
        if listed := draft.listed:
            tasks.attempt(lambda: export(tasks, self._link, listed.asset, draft.transcript, self._remembered))

    def transcribe_again(self) -> None:
        self.adding.transcribe([asset]) if (asset := self._asset()) else self.adding.choose_files()

    def delete(self) -> None:
        run, transcripts, tasks = self._link.run, self._link.studio.transcripts, self.viewer.tasks

        async def delete(transcript_id: str, name: str) -> None:
            self.viewer.corrector.finish()
            await self.viewer.draft.flush()
            removed = await run(transcripts.delete(transcript_id))

            async def undo() -> None:
                await run(transcripts.put_back(removed))
                self.open(transcript_id)

            await self._show(None)
            tasks.say(
                f"Deleted the transcript. {name} stays in the library.", ("Undo", lambda: tasks.attempt(undo))
            )

        if listed := self.viewer.draft.listed:
            tasks.attempt(functools.partial(delete, listed.id, listed.asset.filename))

    def _wire(self) -> None:
        listing, adding, viewer = self.listing, self.adding, self.viewer
        listing.chosen.connect(lambda key: self.open(key, listing.search.text()))
        listing.files_button.clicked.connect(adding.choose_files)
        listing.library_button.clicked.connect(adding.choose_from_library)
        listing.link_button.clicked.connect(adding.ask_about_link)
        adding.added.connect(self.open)
        viewer.export_button.clicked.connect(self.export)
        viewer.more_button.clicked.connect(self._offer_more)
        viewer.draft.changed.connect(self._show_state)
        self.questions.sought.connect(viewer.playback.seek)
        self.entries.changed.connect(self._on_entries)

    def _asset(self) -> Asset | None:
        return self.entry.asset if self.entry else None

    async def _open_last(self) -> None:
        await asyncio.shield(self._started)
        last = self.entries.get(str(self._remembered.value("transcript", "")))
        if entry := last or next(iter(self.entries.all), None):
            await self._show(entry)

    async def _open(self, key: str, words: str) -> None:
        await asyncio.shield(self._started)
        if not self.entries.get(key):
            self.listing.search.clear()
            await self.entries.load()
        try:
            entry = self.entries.get(key) or await self._unlisted(key)
            if not self.entry or self.entry.key != key or self.viewer.draft.listed is None:
                await self._show(entry)
        except StudioError as error:
            self.viewer.tasks.refuse(error.message)
            return
        viewer, transcripts = self.viewer, self._link.studio.transcripts
        if (word := await self._link.run(transcripts.first_said(viewer.draft.transcript, words))) is not None:
            viewer.go_to(word)

    async def _unlisted(self, key: str) -> Entry:
        """One that is too old for the list."""
        listed, _ = await self._link.run(self._link.studio.transcripts.open(key))
        return Entry(key, listed.asset, listed)

    async def _show(self, entry: Entry | None) -> None:
        viewer, is_same = self.viewer, bool(entry and self.entry and entry.key == self.entry.key)
        viewer.corrector.finish()
        await viewer.draft.flush()
        listed, transcript = None, Transcript()
        if entry and entry.listed:
            listed, transcript = await self._link.run(self._link.studio.transcripts.open(entry.key))
        self._reading.cancel()
        if not is_same:
            viewer.start_over()
        self.entry = entry = entry and (self.entries.get(entry.key) or entry)
        viewer.draft.show(listed, transcript, bool(entry and entry.is_under_way))
        viewer.playback.open(self._asset())
        self.questions.show_subject(entry and (entry.asset or entry.key))
        self.listing.mark(entry and entry.key)
        if viewer.hasFocus():
            self.focus()
        self._remembered.setValue("transcript", entry.key if entry else "")
        QTimer.singleShot(0, self, self._on_entries)  # For what came while it was loading.

    def _on_entries(self) -> None:
        """Follows the one on show as it is transcribed, renamed or deleted."""
        if self.entry is None:
            return
        draft, now = self.viewer.draft, self.entries.get(self.entry.key)
        if now is None:
            if not self.entry.listed and not self.listing.search.text():  # It was canceled.
                self._opening.start(self._show(None))
            return
        self.entry, draft.is_locked = now, now.is_under_way or draft.listed is None
        if now.listed and (
            not draft.listed or len(now.listed.missing_parts) < len(draft.listed.missing_parts)
        ):
            if not self._opening.is_busy:
                self._opening.start(self._show(now))
        elif now.run and now.run.lead.state is State.RUNNING and not now.listed and not self._reading.is_busy:
            self._reading.start(self._read_along(now.run.lead.id))
        self._show_state()

    async def _read_along(self, job_id: str) -> None:
        words = await self._link.run(self._link.studio.transcribing.so_far(job_id))
        if len(words) > len(self.viewer.draft.transcript.words):
            self.viewer.draft.show(None, Transcript(words))
            self.viewer.keep_end_in_sight()
        await asyncio.sleep(LISTENING_PAUSE)

    def _show_state(self) -> None:
        entry, viewer = self.entry, self.viewer
        offers = self._job_actions.offers(entry.run) if entry and entry.run else []
        if entry and entry.run and entry.is_under_way:
            offers = [("Cancel", functools.partial(self._job_actions.cancel, entry.run))]
        elif entry and not entry.run:
            opening = functools.partial(QDesktopServices.openUrl, QUrl(entry.key))
            offers = [
                ("Transcribe it again…", self.transcribe_again) if entry.asset else ("Open it", opening)
            ]
        say_state(viewer, entry, offers[0] if offers else ("Choose files…", self.adding.choose_files))

    def _offer_more(self) -> None:
        menu, viewer = new_menu(self.viewer), self.viewer
        menu.addAction("Undo\tCtrl+Z", viewer.corrections.undo).setEnabled(viewer.draft.can_undo)
        menu.addAction("Redo\tCtrl+Shift+Z", viewer.draft.redo).setEnabled(viewer.draft.can_redo)
        menu.addAction("Next doubtful word\tF8", viewer.next_doubtful)
        menu.addAction("Go back to the original", viewer.corrections.restore_original)
        menu.addSeparator()
        menu.addAction("Transcribe it again…", self.transcribe_again)
        menu.addAction("Import subtitles for it…", self.adding.choose_subtitles)
        menu.addAction("Delete the transcript", self.delete)
        pop_below(menu, viewer.more_button)
