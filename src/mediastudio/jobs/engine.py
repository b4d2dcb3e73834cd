"""The job engine. It lives on one asyncio loop."""

import asyncio
import functools
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from mediastudio.backends.hosted.reader import HostedReader
from mediastudio.backends.protocol import Backend, RemoteBackend, Runner
from mediastudio.backends.readings import HOSTED_TRANSCRIBE, HOSTED_UNDERSTAND, is_hosted_reading
from mediastudio.catalog.catalog import Catalog
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.collector import Collector
from mediastudio.jobs.follower import Follower
from mediastudio.jobs.job import (
    FOLLOWED,
    HOSTED_LANE,
    LOCAL_LANE,
    UNSUCCESSFUL,
    Charged,
    Job,
    Origin,
    QueueStatus,
    State,
    lane_of,
)
from mediastudio.jobs.lane import Lane
from mediastudio.jobs.live import LiveJobs
from mediastudio.jobs.readings import Readings
from mediastudio.jobs.records import JobRecords, price_columns
from mediastudio.jobs.recovery import Recovery, in_doubt
from mediastudio.jobs.spend import Spending, check_caller_may_pay
from mediastudio.jobs.submitter import CANCELED, Submitter, put_back
from mediastudio.library.library import Library
from mediastudio.store.database import Database
from mediastudio.store.notes import Notes

_PAUSED = StudioError("queue_paused", "The queue is paused. Resume it in the window, or with `jobs resume`.")
_DISMISSED = StudioError("dismissed", "Dismissed here, not stopped at CoreSpeed: it may be charged.")
_HELD_READING = StudioError(
    "held_for_approval", "CoreSpeed holds this for approval. If that is given, it runs and is charged."
)
_HELD = StudioError(
    "held_for_approval", "CoreSpeed holds this job for approval. If that is given, it is then canceled."
)


class Engine:
    def __init__(
        self,
        database: Database,
        library: Library,
        catalog: Catalog,
        spending: Spending,
        scratch: Path,
        local: Backend,
        hosted: RemoteBackend,
        reader: HostedReader,
        on_job: Callable[[Job], None],
        on_status: Callable[[QueueStatus], None],
    ) -> None:
        self._live = live = LiveJobs(on_job)
        self.records = records = JobRecords(database, library, live.announce)
        self.recovery = Recovery(records, hosted, catalog)
        self._notes, self._spending, self._on_status = Notes(database), spending, on_status
        self._paused = bool(self._notes.get("paused", False))
        self._admitted: set[str] | None = set()  # The jobs that this process works on. None is all.
        self._reader, readings = reader, Readings(library, reader)
        collector = Collector(records, live, library.intake, readings, scratch, self.recovery)
        self._follower = Follower(records, live, collector, hosted, reader)
        submitter = Submitter(records, live, library, catalog, spending, self.recovery, readings)
        workers = (submitter, self._follower, self.recovery, self._status_changed)
        # A hosted reading holds its lane for minutes, so neither kind shares one.
        runners: dict[str, Runner] = {HOSTED_LANE: hosted, LOCAL_LANE: local}
        runners |= dict.fromkeys((HOSTED_TRANSCRIBE, HOSTED_UNDERSTAND), reader)
        self._lanes = {
            name: Lane(runner, functools.partial(self._next, name), *workers)
            for name, runner in runners.items()
        }

    @property
    def status(self) -> QueueStatus:
        return QueueStatus(
            self._paused, next((lane.hold for lane in self._lanes.values() if lane.hold), None)
        )

    def awaits_reply(self) -> bool:
        """Whether this process works on a paid transcript or answer that is not yet in the library."""
        jobs = self.records.in_states({State.SUBMITTING, State.HELD, *FOLLOWED})
        return any(is_hosted_reading(job.model_id) and self._is_on_the_line(job) for job in jobs)

    def start(self) -> None:
        """Settles what the last process left half done. Only jobs added or touched from now on are run."""
        for job in self.records.in_states({State.SUBMITTING, *FOLLOWED}):
            if job.is_local:
                put_back(self.records, job)
            elif job.state is State.SUBMITTING and self._reader.has_reply(job.id):
                self.records.move(job.id, State.RUNNING, handle=job.id)
            elif job.state is State.SUBMITTING:
                self.records.move(job.id, State.UNKNOWN, in_doubt("The studio stopped while sending this."))
        for lane in self._lanes.values():
            lane.start()

    def carry_on(self) -> None:
        """Works on every unfinished job, whichever process added it."""
        self._admitted = None
        for job in self.records.in_states():
            self.admit(job)

    async def stop(self) -> None:
        self._admitted = set()
        await asyncio.gather(*(lane.stop() for lane in self._lanes.values()))

    def add(self, new: Sequence[tuple[Job, dict[Location, str]]], front: bool = False) -> list[Job]:
        check_caller_may_pay(job for job, _ in new)
        return [self.admit(job) for job in self.records.add(new, front)]

    def admit(self, job: Job) -> Job:
        """Sets this process to work on a job that has just changed."""
        if self._admitted is not None:
            self._admitted.add(job.id)
        self._lane(job).follow(job)
        self._lane(job).wake()
        return job

    def get(self, job_id: str) -> Job:
        return self._live.with_progress(self.records.get(job_id))

    def listing(self, finished: int) -> list[Job]:
        """Every unfinished job in the order of the queue, then the latest finished ones."""
        unfinished = [self._live.with_progress(job) for job in self.records.in_states()]
        return unfinished + self.records.finished(finished)

    def cancel(self, job_id: str, even_if_not_ours: bool = False, because: StudioError | None = None) -> Job:
        job = self.records.get(job_id)
        if job.is_finished:
            return job
        stuck = self._live.stuck(job.id)
        if job.state is State.QUEUED or job.needs_person or (stuck and stuck.code == "other_account"):
            # A price that was declined must not count as agreed if the job is retried.
            unagreed = price_columns(None, None) if job.error_code == "price_changed" else {}
            reason = CANCELED if job.charged is Charged.NO else _DISMISSED
            job = self.records.move(job.id, State.CANCELED, because or reason, **unagreed)
            self._lane(job).let_go(job)
            if not self._next(lane_of(job.model_id)):
                self._lane(job).release()  # With nothing left to hold, its notice should go.
            return job
        if job.origin is not Origin.SUBMITTED and not even_if_not_ours:
            raise StudioError(
                "confirmation_required", "This may be a colleague's job. Canceling stops it for them too."
            )
        return self.admit(self.records.change(job.id, cancel_requested=True))

    def retry(self, job_id: str) -> Job:
        """Also the person's yes to a job that awaits approval. Rate and budget are checked again."""
        job = self.records.get(job_id)
        if job.state not in UNSUCCESSFUL and not job.needs_person:
            raise StudioError("not_retryable", f"This job is {job.state}, so there is nothing to retry.")
        if not job.retry_resends:
            return self.admit(self.records.move(job.id, State.RUNNING, cancel_requested=False))
        check_caller_may_pay([job])
        if job.charged is Charged.MAYBE:
            self._spending.remember_doubt(job)
        return self.admit(self.records.move(job.id, State.QUEUED, worker_crashes=0))

    def release(self, job_id: str) -> None:
        """Queues a job that needs no approval after all. A command that owns the folder does not run it."""
        self._lane(self.records.move(job_id, State.QUEUED)).wake()

    def disown(self, job_id: str) -> Job:
        job = self.records.get(job_id)
        if job.origin is not Origin.RECOVERED:
            raise StudioError("not_recovered", "Only a recovered job can turn out to be someone else's.")
        if job.state is State.COLLECTING:
            raise StudioError("busy", "Its files are arriving. Try again in a moment.")
        self._lane(job).let_go(job)
        return self.recovery.disown(job)

    def set_paused(self, paused: bool) -> None:
        """Pausing starts no more jobs. Those under way go on: a hosted one cannot be put on hold."""
        self._notes.set("paused", paused)
        self._paused = paused
        self._status_changed()
        for lane in self._lanes.values():
            lane.wake()

    def try_again_now(self) -> None:
        """For when the person has mended whatever held hosted work."""
        for lane in self._lanes.values():
            lane.release()
        self._follower.try_now.send()

    def obstacle(self, job: Job) -> StudioError | None:
        """Why an unfinished job is getting nowhere without the person."""
        lane = self._lane(job)
        is_being_searched = self.recovery.will_search(job) and self._is_admitted(job) and not lane.is_stuck
        if job.needs_person and not is_being_searched:
            return StudioError(str(job.error_code), str(job.error_message))
        if job.state is State.QUEUED:
            return _PAUSED if self._paused else lane.hold if lane.is_stuck else None
        if job.state is State.HELD and job.cancel_requested:
            return _HELD_READING if job.is_reading else _HELD
        return self._live.stuck(job.id)

    async def wait(self, job_id: str) -> Job:
        """Returns once the job has finished or has an obstacle. It may be one that an earlier owner began."""
        if not self._is_admitted(job := self.get(job_id)):
            self.admit(job)
        while not (job := self.get(job_id)).is_finished and not self.obstacle(job):
            await self._live.changed.wait()
        return job

    def _is_on_the_line(self, job: Job) -> bool:
        """The wait for a held call's approval is also what brings its result."""
        return job.state is State.SUBMITTING or (self._is_admitted(job) and not self.obstacle(job))

    def _is_admitted(self, job: Job) -> bool:
        return self._admitted is None or job.id in self._admitted

    def _lane(self, job: Job) -> Lane:
        return self._lanes[lane_of(job.model_id)]

    def _next(self, lane: str, but: Collection[str] = ()) -> Job | None:
        if self._admitted == set():  # As at start-up, which is spared compiling these queries.
            return None
        # Searching comes before any new submit, which would muddy the list. It is free, so a pause allows it.
        if lane == HOSTED_LANE and (lost := self.recovery.next_unsearched(self._admitted)):
            return lost
        return None if self._paused else self.records.next_queued(lane, self._admitted, but)

    def _status_changed(self) -> None:
        self._on_status(self.status)
        self._live.changed.send()
