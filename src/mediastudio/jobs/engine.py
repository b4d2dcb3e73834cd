"""The job engine. It lives on one asyncio loop."""

import functools
from collections.abc import Callable
from pathlib import Path

from mediastudio.backends.protocol import Backend
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.follower import Follower
from mediastudio.jobs.job import FOLLOWED, UNSUCCESSFUL, Charged, Job, QueueStatus, State
from mediastudio.jobs.lane import Lane
from mediastudio.jobs.live import LiveJobs
from mediastudio.jobs.records import JobRecords
from mediastudio.jobs.submitter import CANCELED, Submitter, outcome_unknown, put_back
from mediastudio.library.library import Library
from mediastudio.store.database import Database
from mediastudio.store.notes import Notes

_PAUSED = StudioError("queue_paused", "The queue is paused. Resume it in the window, or with `jobs resume`.")


class Engine:
    def __init__(
        self,
        database: Database,
        library: Library,
        scratch: Path,
        local: Backend,
        hosted: Backend,
        on_job: Callable[[Job], None],
        on_status: Callable[[QueueStatus], None],
    ) -> None:
        self._live = LiveJobs(on_job)
        self._records = JobRecords(database, library.records, self._live.announce)
        self._notes = Notes(database)
        self._on_status = on_status
        self._paused = bool(self._notes.get("paused", False))
        self._admitted: set[str] | None = set()  # The jobs that this process works on. None is all.
        submitter = Submitter(self._records, self._live, library.files)
        self._follower = Follower(self._records, self._live, library.intake, scratch)
        self._local, self._hosted = (
            Lane(
                backend,
                functools.partial(self._next, backend),
                submitter,
                self._follower,
                self._status_changed,
            )
            for backend in (local, hosted)
        )

    @property
    def status(self) -> QueueStatus:
        return QueueStatus(self._paused, self._hosted.hold or self._local.hold)

    def start(self) -> None:
        """Settles what the last process left half done. Only jobs added or touched from now on are run."""
        for job in self._records.in_states({State.SUBMITTING, *FOLLOWED}):
            if not self._lane(job).backend.is_remote:
                put_back(self._records, job)
            elif job.state is State.SUBMITTING:
                self._records.move(
                    job.id, State.UNKNOWN, outcome_unknown("The studio stopped while sending this")
                )
        self._local.start()
        self._hosted.start()

    def carry_on(self) -> None:
        """Works on every unfinished job, whichever process added it."""
        self._admitted = None
        for job in self._records.in_states():
            self._admit(job)

    async def stop(self) -> None:
        self._admitted = set()
        await self._local.stop()
        await self._hosted.stop()

    def add(self, job: Job, inputs: dict[Location, str], front: bool = False) -> Job:
        return self._admit(self._records.add(job, inputs, front))

    def get(self, job_id: str) -> Job:
        return self._live.with_progress(self._records.get(job_id))

    def listing(self, finished: int) -> list[Job]:
        """Every unfinished job in the order of the queue, then the latest finished ones."""
        return [self._live.with_progress(job) for job in self._records.in_states()] + self._records.finished(
            finished
        )

    def cancel(self, job_id: str) -> Job:
        job = self._records.get(job_id)
        if job.is_finished:
            return job
        if job.state in (State.QUEUED, State.UNKNOWN):
            job = self._records.move(job.id, State.CANCELED, CANCELED)
            if not self._next(self._lane(job).backend):
                self._lane(job).release()  # With nothing left to hold, its notice should go.
            return job
        return self._admit(self._records.request_cancel(job.id))

    def retry(self, job_id: str) -> Job:
        job = self._records.get(job_id)
        if job.state not in (*UNSUCCESSFUL, State.UNKNOWN):
            raise StudioError("not_retryable", f"This job is {job.state}, so there is nothing to retry.")
        if job.handle and job.charged is not Charged.NO:
            # It may have been paid for, so ask after it again instead of sending it again.
            return self._admit(self._records.move(job.id, State.RUNNING, cancel_requested=False))
        return self._admit(self._records.move(job.id, State.QUEUED, charged=Charged.NO, worker_crashes=0))

    def reorder(self, job_id: str, before: str | None) -> None:
        self._records.reorder(job_id, before)

    def set_paused(self, paused: bool) -> None:
        """Pausing starts no more jobs. Those under way go on: a hosted one cannot be put on hold."""
        self._notes.set("paused", paused)
        self._paused = paused
        self._status_changed()
        self._local.wake()
        self._hosted.wake()

    def try_again_now(self) -> None:
        """For when the person has mended whatever held hosted work."""
        self._local.release()
        self._hosted.release()
        self._follower.try_now.send()

    def obstacle(self, job: Job) -> StudioError | None:
        """Why an unfinished job is getting nowhere without the person."""
        if job.state is State.UNKNOWN:
            return StudioError(str(job.error_code), str(job.error_message))
        if job.state is not State.QUEUED:
            return self._live.stuck(job.id)
        lane = self._lane(job)
        return _PAUSED if self._paused else lane.hold if lane.is_stuck else None

    async def wait(self, job_id: str) -> Job:
        """Returns once the job has finished or has an obstacle."""
        while not (job := self.get(job_id)).is_finished and not self.obstacle(job):
            await self._live.changed.wait()
        return job

    def _admit(self, job: Job) -> Job:
        if self._admitted is not None:
            self._admitted.add(job.id)
        self._lane(job).follow(job)
        self._lane(job).wake()
        return job

    def _lane(self, job: Job) -> Lane:
        return self._local if job.is_local else self._hosted

    def _next(self, backend: Backend) -> Job | None:
        return None if self._paused else self._records.next_queued(not backend.is_remote, self._admitted)

    def _status_changed(self) -> None:
        self._on_status(self.status)
        self._live.changed.send()
