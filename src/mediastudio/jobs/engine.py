"""The job engine, which starts, cancels and retries jobs and gives each to its lane.

It runs on one asyncio loop. A job is admitted once this process works on it: a command admits only its own
jobs, and the window admits them all.
"""

import asyncio
import functools
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from mediastudio.backends.protocol import RemoteBackend
from mediastudio.catalog.catalog import Catalog
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.collector import Collector
from mediastudio.jobs.follower import Follower
from mediastudio.jobs.job import (
    FOLLOWED,
    HOSTED_LANE,
    Charged,
    Job,
    Origin,
    QueueStatus,
    State,
    TaskTraits,
)
from mediastudio.jobs.lane import Lane
from mediastudio.jobs.live import LiveJobs
from mediastudio.jobs.records import JobRecords, price_columns
from mediastudio.jobs.recovery import Recovery, in_doubt
from mediastudio.jobs.spend import Spending
from mediastudio.jobs.submitter import CANCELED, Submitter, put_back
from mediastudio.jobs.task_kind import TaskKinds
from mediastudio.library.library import Library
from mediastudio.library.unconfirmed import confirmation_advice
from mediastudio.store.database import Database
from mediastudio.store.notes import Notes

_PAUSED = StudioError("queue_paused", "The queue is paused. Resume it in the window, or with `jobs resume`.")
_DISMISSED = StudioError("dismissed", "Dismissed here, not stopped at CoreSpeed: it may be charged.")
_HELD_SINGLE_CALL = StudioError(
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
        kinds: TaskKinds,
        hosted: RemoteBackend,
        on_job: Callable[[Job], None],
        on_status: Callable[[QueueStatus], None],
        on_blocked: Callable[[Job], None],
    ) -> None:
        """`on_blocked` is given each blocked job that this process is to move on."""
        self._kinds = kinds
        self._spending = spending
        self._on_status = on_status
        self._on_blocked = on_blocked
        self._notes = Notes(database)
        self._live = LiveJobs(on_job)
        self.records = JobRecords(database, library, kinds, self._live.announce)
        self.recovery = Recovery(self.records, hosted, catalog)
        collector = Collector(self.records, self._live, kinds, self.recovery, scratch)
        self._follower = Follower(self.records, self._live, collector, hosted)
        self._submitter = Submitter(self.records, self._live, library, kinds, spending, self.recovery)
        self._lanes: dict[str, Lane] = {}  # By name. A lane is made when its first job comes.
        self._paused = bool(self._notes.get("paused", False))
        self._admitted: set[str] | None = set()  # The jobs that this process works on. None is all.
        self._is_stopped = False
        # Once this is set, a caller that stops waiting is only leaving, and its jobs are kept.
        self.is_closing = False

    @property
    def status(self) -> QueueStatus:
        return QueueStatus(
            self._paused, next((lane.hold for lane in self._lanes.values() if lane.hold), None)
        )

    def awaits_reply(self) -> bool:
        """Whether this process works on a paid call whose reply is the only copy of its result."""
        jobs = self.records.in_states({State.SUBMITTING, State.HELD, *FOLLOWED})
        return any(job.traits.is_single_call and self._is_on_the_line(job) for job in jobs)

    def start(self) -> None:
        """Settles what the last process left half done. Only jobs added or touched from now on are run."""
        for job in self.records.in_states({State.SUBMITTING, *FOLLOWED}):
            if job.is_local:
                put_back(self.records, job)
            elif job.state is State.SUBMITTING and self._has_reply(job):
                self.records.move(job.id, State.RUNNING, handle=job.id)
            elif job.state is State.SUBMITTING:
                self.records.move(job.id, State.UNKNOWN, in_doubt("The studio stopped while sending this."))

    def carry_on(self) -> None:
        """Works on every unfinished job, whichever process added it."""
        self._admitted = None
        for job in self.records.in_states():
            self.admit(job)

    async def stop(self) -> None:
        self.is_closing = True
        self._is_stopped = True
        self._admitted = set()
        await asyncio.gather(*(lane.stop() for lane in self._lanes.values()))

    def add(self, new: Sequence[tuple[Job, dict[Location, str]]], front: bool = False) -> list[Job]:
        """Queues new jobs. Only `runs.gate` calls this, since it decides what may be queued."""
        return [self.admit(job) for job in self.records.add(new, front)]

    def admit(self, job: Job) -> Job:
        """Sets this process to work on a job that has just changed, and on the jobs that it needs."""
        if self._is_stopped:
            return job
        waiting = [job]
        while waiting:
            each = waiting.pop()
            if self._admitted is not None:
                self._admitted.add(each.id)
            if each.state is State.BLOCKED:
                waiting += [
                    self.records.get(needed) for needed in each.needed_ids if not self._is_admitted(needed)
                ]
                self._on_blocked(each)
            elif not each.is_finished and (lane := self._lane(each)):
                lane.follow(each)
                lane.wake()
        return job

    def admit_once(self, job: Job) -> None:
        """Admits a job that an earlier owner may have begun, unless it is admitted already."""
        if not self._is_admitted(job.id):
            self.admit(job)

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
        is_unsent = job.state in (State.QUEUED, State.BLOCKED)
        if is_unsent or job.needs_person or (stuck and stuck.code == "other_account"):
            # A price that was declined must not count as agreed if the job is retried.
            unagreed = price_columns(None, None) if job.error_code == "price_changed" else {}
            reason = CANCELED if job.charged is Charged.NO else _DISMISSED
            job = self.records.move(job.id, State.CANCELED, because or reason, **unagreed)
            if lane := self._lanes.get(job.traits.lane):
                lane.let_go(job)
                if not self._next(job.traits):
                    lane.release()  # With nothing left to hold, its notice should go.
            return job
        if job.origin is not Origin.SUBMITTED and not even_if_not_ours:
            raise StudioError(
                "confirmation_required", "This may be a colleague's job. Canceling stops it for them too."
            )
        return self.admit(self.records.change(job.id, cancel_requested=True))

    def retry(self, job_id: str, question: StudioError | None = None) -> Job:
        """Sends a job again, or approves one that awaits approval. Rate and budget are checked again.

        With a `question`, a job that would be paid for again waits for the person's approval first.
        """
        job = self.records.get(job_id)
        if not job.can_be_retried:
            raise StudioError("not_retryable", f"This job is {job.state}, so there is nothing to retry.")
        if not job.retry_resends:
            return self.admit(self.records.move(job.id, State.RUNNING, cancel_requested=False))
        if job.charged is Charged.MAYBE:
            self._spending.remember_doubt(job)
        state = State.AWAITING_APPROVAL if question else _waiting_state(job)
        return self.admit(self.records.move(job.id, state, question, worker_crashes=0))

    def release(self, job_id: str) -> None:
        """Queues a job that needs no approval after all. A command that owns the folder does not run it."""
        job = self.records.move(job_id, _waiting_state(self.records.get(job_id)))
        if self._is_admitted(job.id):
            self.admit(job)

    def disown(self, job_id: str) -> Job:
        job = self.records.get(job_id)
        if job.origin is not Origin.RECOVERED:
            raise StudioError("not_recovered", "Only a recovered job can turn out to be someone else's.")
        if job.state is State.COLLECTING:
            raise StudioError("busy", "Its files are arriving. Try again in a moment.")
        if lane := self._lanes.get(job.traits.lane):
            lane.let_go(job)
        return self.recovery.disown(job)

    def set_paused(self, paused: bool) -> None:
        """Pausing starts no more jobs. Those under way go on: a hosted one cannot be put on hold."""
        self._notes.set("paused", paused)
        self._paused = paused
        self._status_changed()
        for lane in self._lanes.values():
            lane.wake()

    def try_again_now(self) -> None:
        """Ends every wait after a failure, since the person has mended what held up hosted work."""
        for lane in self._lanes.values():
            lane.release()
        self._follower.try_now.send()

    def obstacle(self, job: Job) -> StudioError | None:
        """Why an unfinished job is getting nowhere without the person."""
        if job.task not in self._kinds and not job.is_finished:
            return StudioError(
                "task_not_found", f"This Media Studio has no task {job.task}, so it cannot run this."
            )
        if job.state is State.BLOCKED:
            return job.error if job.error_code else self._obstacle_before(job)
        lane = self._lanes.get(job.traits.lane)
        hold = lane.hold if lane and lane.is_stuck else None
        is_being_searched = self.recovery.will_search(job) and self._is_admitted(job.id) and not hold
        if job.needs_person and not is_being_searched:
            return job.error
        if job.state is State.QUEUED:
            return _PAUSED if self._paused and job.traits.obeys_pause else hold
        if job.state is State.HELD and job.cancel_requested:
            return _HELD_SINGLE_CALL if job.traits.is_single_call else _HELD
        return self._live.stuck(job.id)

    async def wait(self, job_id: str) -> Job:
        """Returns once the job has finished or has an obstacle. It may be one that an earlier owner began."""
        self.admit_once(self.get(job_id))
        while not (job := self.get(job_id)).is_finished and not self.obstacle(job):
            await self._live.changed.wait()
        return job

    def _obstacle_before(self, job: Job) -> StudioError | None:
        """What holds up any job that a blocked one waits for, directly or through others."""
        for awaited in self.records.awaited_by(job.id):
            name = awaited.step or awaited.id
            if awaited.awaits_confirmation:
                cause = f"It needs {name}, which was recovered and may be a colleague's."
                return StudioError("unconfirmed_result", f"{cause} {confirmation_advice(awaited.id)}")
            if error := self.obstacle(awaited):
                return StudioError(error.code, f"It waits for {name}. {error.message}")
        return None

    def _has_reply(self, job: Job) -> bool:
        return job.task in self._kinds and self._kinds[job.task].runner(job.model_id).has_reply(job.id)

    def _is_on_the_line(self, job: Job) -> bool:
        """Whether a request is open that will bring the job's reply. A wait for approval is one too."""
        return job.state is State.SUBMITTING or (self._is_admitted(job.id) and not self.obstacle(job))

    def _is_admitted(self, job_id: str) -> bool:
        return self._admitted is None or job_id in self._admitted

    def _lane(self, job: Job) -> Lane | None:
        """The job's lane, started if need be. None if this studio lacks the job's kind."""
        name = job.traits.lane
        if name not in self._lanes and job.task in self._kinds:
            self._lanes[name] = Lane(
                backend=self._kinds[job.task].runner(job.model_id),
                next_job=functools.partial(self._next, job.traits),
                submitter=self._submitter,
                follower=self._follower,
                recovery=self.recovery,
                on_hold=self._status_changed,
            )
            self._lanes[name].start()
        return self._lanes.get(name)

    def _next(self, traits: TaskTraits, but: Collection[str] = ()) -> Job | None:
        """What a lane is to take up next, leaving out the jobs whose ids are in `but`."""
        if self._admitted == set():
            return None
        # Searching comes before any new submit, which would muddy the list. It is free, so a pause allows it.
        if traits.lane == HOSTED_LANE and (lost := self.recovery.next_unsearched(self._admitted)):
            return lost
        if self._paused and traits.obeys_pause:
            return None
        return self.records.next_queued(traits.lane, self._admitted, but)

    def _status_changed(self) -> None:
        self._on_status(self.status)
        self._live.changed.send()


def _waiting_state(job: Job) -> State:
    return State.BLOCKED if job.needs else State.QUEUED
