"""What the workspace lists: transcripts, transcriptions under way, and links that were asked about."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from mediastudio.backends.readings import is_transcription
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, State
from mediastudio.jobs.readings import subject_of, transcript_id
from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset
from mediastudio.library.transcripts import Listed
from mediastudio.studio.events import Event, JobChanged, LibraryChanged, WordsChanged
from mediastudio.studio.languages import language_name
from mediastudio.transcripts.times import clock
from mediastudio.ui.link import Link, Slot
from mediastudio.ui.queue.job_words import status_words, warning_words
from mediastudio.ui.queue.runs import Run

PAUSE = 0.1


class Entry(NamedTuple):
    key: str  # The transcript's id, which a job knows beforehand, or else the link.
    asset: Asset | None = None  # None for a link.
    listed: Listed | None = None
    run: Run | None = None  # Its jobs that have not succeeded.
    answers: int = 0

    @property
    def title(self) -> str:
        return self.asset.filename if self.asset else self.key.removeprefix("https://").removeprefix("www.")

    @property
    def is_under_way(self) -> bool:
        return bool(self.run and any(not job.needs_person for job in self.run.unfinished))

    def detail(self, has_namesake: bool = False) -> str:
        if self.run:
            job = self.run.lead
            if job.is_finished:
                return "Failed"
            fraction = job.progress and job.progress.fraction
            return warning_words(job) or status_words(job).partition(" · ")[0] + (
                f" · {fraction:.0%}" if fraction else ""
            )
        if self.asset and not self.listed:
            return "Finishing"
        if not self.listed:
            return counted(self.answers, "answer") if self.answers else "A link"
        speakers = counted(self.listed.speakers, "speaker") if self.listed.speakers else "No speech"
        parts = [clock(self.listed.asset.info.duration or 0), speakers, language_name(self.listed.language)]
        return " · ".join(filter(None, [self.listed.maker if has_namesake else "", *parts]))


class Entries(QObject):
    changed = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._loading, self._text = link, Slot(self), ""
        self.all: list[Entry] = []
        self._stored: list[Entry] = []
        self._jobs: dict[str, Job] = {}
        self._assets: dict[str, Asset] = {}
        self._new_links: list[str] = []
        link.announced.connect(self._on_event)

    def get(self, key: str | None) -> Entry | None:
        return next((entry for entry in self.all if entry.key == key), None)

    async def start(self) -> None:
        for job in await self._link.run(self._link.studio.jobs.listing(finished=0)):
            self.note(job)
        await self.load()

    def search(self, text: str) -> None:
        self._text = text
        self._loading.start(self.load(PAUSE))

    def add_link(self, link: str) -> None:
        self._new_links.insert(0, link)
        self._combine()

    def note(self, job: Job) -> None:
        if is_transcription(job.model_id) and job.revision >= self._jobs.get(job.id, job).revision:
            self._jobs[job.id] = job

    async def load(self, pause: float = 0) -> None:
        await asyncio.sleep(pause)
        run, studio = self._link.run, self._link.studio
        # Those that have ended stay listed until their transcripts are, so that no row blinks.
        ended = [job.id for job in self._jobs.values() if job.state in (State.SUCCEEDED, State.CANCELED)]
        listed, links = (
            await run(studio.transcripts.listing(self._text)),
            await run(studio.questions.links(self._text)),
        )
        for asset_id in {subject_of(job) for job in self._jobs.values()} - self._assets.keys():
            with suppress(StudioError):
                self._assets[asset_id] = await run(studio.assets.get(asset_id))
        self._stored = [Entry(each.id, each.asset, each) for each in listed]
        self._stored += [Entry(link, answers=count) for link, count in links]
        self._jobs = {key: job for key, job in self._jobs.items() if key not in ended or not job.is_finished}
        self._combine()

    def _on_event(self, event: Event) -> None:
        job = event.job if isinstance(event, JobChanged) and event.job.is_reading else None
        if job:
            self.note(job)
        if job and not job.is_finished and subject_of(job) in self._assets:
            self._combine()
        elif (job and (job.is_finished or not self._loading.is_busy)) or isinstance(
            event, WordsChanged | LibraryChanged
        ):
            self._loading.start(self.load(PAUSE))

    def _combine(self) -> None:
        runs = defaultdict(list)
        for job in self._jobs.values():
            if subject_of(job) in self._assets:
                runs[transcript_id(job)].append(job)
        entries = {link: Entry(link) for link in self._new_links}
        entries |= {
            key: Entry(key, self._assets[subject_of(jobs[0])]) for key, jobs in reversed(runs.items())
        }
        entries |= {entry.key: entry for entry in self._stored}
        for key, jobs in runs.items():
            if left := [job for job in jobs if job.state not in (State.SUCCEEDED, State.CANCELED)]:
                entries[key] = entries[key]._replace(run=Run(key, tuple(left)))
        self.all = list(entries.values())
        self.changed.emit()
