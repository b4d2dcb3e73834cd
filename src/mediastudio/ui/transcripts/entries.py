"""What the workspace lists: transcripts, transcriptions under way, and links that were asked about."""

import asyncio
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, ResultView, State
from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset
from mediastudio.library.transcripts import TranscriptSummary
from mediastudio.studio.events import Event, JobChanged, LibraryChanged, WordsChanged
from mediastudio.studio.tasks.text_task import subject_of, transcript_id
from mediastudio.studio.transcripts.languages import language_name
from mediastudio.studio.transcripts.operations import MOST_LISTED
from mediastudio.ui.queue.entries import QueueEntry
from mediastudio.ui.queue.job_text import status_text, warning_text
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.formatting import length_clock

PAUSE = 0.1


class TranscriptEntry(NamedTuple):
    key: str  # The transcript's id, which a job knows beforehand, or else the link.
    asset: Asset | None = None  # None for a link.
    listed: TranscriptSummary | None = None
    pending: QueueEntry | None = None  # The transcription's jobs that have not succeeded.
    answers: int = 0

    @property
    def title(self) -> str:
        return self.asset.filename if self.asset else self.key.removeprefix("https://").removeprefix("www.")

    @property
    def is_under_way(self) -> bool:
        return bool(self.pending and any(not job.needs_person for job in self.pending.unfinished))

    @property
    def running_job(self) -> Job | None:
        """The job that is recognising its first words now."""
        job = self.pending.lead if self.pending and not self.listed else None
        return job if job and job.state is State.RUNNING else None

    def detail(self, has_namesake: bool = False) -> str:
        if self.pending:
            job = self.pending.lead
            if job.is_finished:
                return "A part failed" if self.listed else "Failed"
            fraction = job.progress and job.progress.fraction
            return warning_text(job) or status_text(job).partition(" · ")[0] + (
                f" · {fraction:.0%}" if fraction else ""
            )
        if self.asset and not self.listed:
            return "Finishing"
        if not self.listed:
            return counted(self.answers, "answer") if self.answers else "A link"
        nobody = "No words" if self.listed.is_corrected else "No speech"
        speakers = counted(self.listed.speakers, "speaker") if self.listed.speakers else nobody
        length = length_clock(self.listed.asset.info.duration or 0)
        parts = [length, speakers, language_name(self.listed.language)]
        return " · ".join(filter(None, [self.listed.maker if has_namesake else "", *parts]))


class TranscriptEntries(QObject):
    changed = Signal()

    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._loading_task = LatestTask(self)
        self._text = ""
        self._lock = asyncio.Lock()  # The lock keeps an earlier reading from being applied after a later one.
        self.found: list[TranscriptEntry] = []  # The entries that match the search, or all of them.
        self.is_whole = True  # False if some transcripts are too old for the list.
        self._known: dict[str, TranscriptEntry] = {}
        self._stored: dict[str, TranscriptEntry] = {}
        self._matching: Collection[str] = ()
        self._jobs: dict[str, Job] = {}
        self._assets: dict[str, Asset] = {}
        self._new_links: list[str] = []
        link.announced.connect(self._on_event)

    def get(self, key: str) -> TranscriptEntry | None:
        """Finds an entry, even one that the search hides."""
        return self._known.get(key)

    async def start(self) -> None:
        for job in await self._link.run(self._link.studio.jobs.listing(finished=0)):
            self.note(job)
        await self.load()

    def search(self, text: str) -> None:
        self._text = text.strip()
        self._loading_task.start(self.load(PAUSE))

    def add_link(self, link: str) -> None:
        self._new_links.insert(0, link)
        self._combine()

    def forget(self, key: str) -> None:
        """Removes a failed transcription, or a link with no answers, from the list."""
        self._jobs = {job.id: job for job in self._jobs.values() if transcript_id(job) != key}
        self._new_links = [link for link in self._new_links if link != key]
        self._combine()

    def note(self, job: Job) -> None:
        if job.traits.view is ResultView.TRANSCRIPT and job.revision >= self._jobs.get(job.id, job).revision:
            self._jobs[job.id] = job

    async def load(self, pause: float = 0) -> None:
        await asyncio.sleep(pause)
        async with self._lock:
            # A finished job stays listed until its transcript is, so that no row blinks.
            ended = [job.id for job in self._jobs.values() if job.state in (State.SUCCEEDED, State.CANCELED)]
            stored = await self._read("")
            matching = await self._read(self._text) if self._text else stored
            for asset_id in {subject_of(job) for job in self._jobs.values()}:
                with suppress(StudioError):
                    self._assets[asset_id] = await self._link.run(self._link.studio.assets.get(asset_id))
        self._stored = stored | matching
        self._matching = matching.keys()
        self.is_whole = len(stored) < MOST_LISTED
        self._jobs = {key: job for key, job in self._jobs.items() if key not in ended or not job.is_finished}
        self._combine()

    async def _read(self, text: str) -> dict[str, TranscriptEntry]:
        run = self._link.run
        studio = self._link.studio
        entries = [
            TranscriptEntry(key=each.id, asset=each.asset, listed=each)
            for each in await run(studio.transcripts.listing(text))
        ]
        entries += [
            TranscriptEntry(link, answers=count) for link, count in await run(studio.questions.links(text))
        ]
        return {entry.key: entry for entry in entries}

    def _on_event(self, event: Event) -> None:
        job = event.job if isinstance(event, JobChanged) and event.job.traits.has_text else None
        if job:
            self.note(job)
        if job and not job.is_finished and subject_of(job) in self._assets:
            self._combine()
        elif (job and (job.is_finished or not self._loading_task.is_busy)) or isinstance(
            event, WordsChanged | LibraryChanged
        ):
            self._loading_task.start(self.load(PAUSE))

    def _combine(self) -> None:
        runs = defaultdict(list)
        for job in self._jobs.values():
            if subject_of(job) in self._assets:
                runs[transcript_id(job)].append(job)
        entries = {link: TranscriptEntry(link) for link in self._new_links}
        entries |= {
            key: TranscriptEntry(key, self._assets[subject_of(jobs[0])])
            for key, jobs in reversed(runs.items())
        }
        entries |= self._stored
        for key, jobs in runs.items():
            if left := [job for job in jobs if job.state not in (State.SUCCEEDED, State.CANCELED)]:
                entries[key] = entries[key]._replace(pending=QueueEntry(key, tuple(left)))
        self._known = entries
        self.found = [entry for entry in entries.values() if self._matches(entry)]
        self.changed.emit()

    def _matches(self, entry: TranscriptEntry) -> bool:
        if entry.key in self._stored:
            return entry.key in self._matching
        return self._text.casefold() in entry.title.casefold()
