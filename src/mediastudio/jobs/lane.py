"""A lane: the part of the queue that one runner works through."""

import asyncio
import logging
from collections.abc import Callable, Collection, Coroutine
from typing import Any, TypeVar

from mediastudio.backends.protocol import NotYet, Runner
from mediastudio.errors import StudioError, explain
from mediastudio.jobs.backoff import Backoff, needs_person
from mediastudio.jobs.follower import Follower
from mediastudio.jobs.job import FOLLOWED, Job, State
from mediastudio.jobs.live import Wakeup
from mediastudio.jobs.recovery import PASSING_FAULT, Recovery
from mediastudio.jobs.submitter import Submitter

T = TypeVar("T")

log = logging.getLogger(__name__)

SHUTDOWN_GRACE = 10


class Lane:
    """Submits one job at a time, so that any doubt is about one job, and follows several at once."""

    def __init__(
        self,
        backend: Runner,
        next_job: Callable[[Collection[str]], Job | None],
        submitter: Submitter,
        follower: Follower,
        recovery: Recovery,
        on_hold: Callable[[], None],
    ) -> None:
        """`next_job` gives a lost job to search for, or else the next to send, skipping the ids given."""
        self.backend = backend
        self.hold: StudioError | None = None  # Why no job is being started.
        self._next_job = next_job
        self._on_hold = on_hold
        self._submitter = submitter
        self._follower = follower
        self._recovery = recovery
        self._backoff = Backoff()
        self._work = Wakeup()
        self._released = Wakeup()
        self._sending = asyncio.Lock()
        self._tasks: set[asyncio.Task[Any]] = set()
        # These are all by job id. Only a job that is being followed takes one of the runner's slots.
        self._preparing: dict[str, asyncio.Task[Any]] = {}
        self._following: dict[str, asyncio.Task[None]] = {}
        self._held: dict[str, asyncio.Task[None]] = {}
        self._accounts: dict[str, str | None] = {}
        self._set_aside: set[str] = set()
        self._tries: dict[str, Backoff] = {}

    @property
    def is_stuck(self) -> bool:
        return self.hold is not None and (needs_person(self.hold) or self._backoff.is_exhausted)

    def start(self) -> None:
        self._spawn(self._dispatch())

    def wake(self) -> None:
        self._work.send()

    def release(self) -> None:
        """Lifts the lane's hold, and tries again now."""
        self._backoff = Backoff()
        self._set_hold(None)
        self._released.send()
        self.wake()

    def follow(self, job: Job) -> None:
        if job.state is State.HELD and job.id not in self._held:
            self._held[job.id] = self._spawn(self._watch(job, self._held))
        elif job.state in FOLLOWED:
            if job.id not in self._following:
                self._accounts[job.id] = job.account
                self._following[job.id] = self._spawn(self._watch(job, self._following))
            if job.cancel_requested:
                self._spawn(self._follower.deliver_cancel(job, self.backend))

    def let_go(self, job: Job) -> None:
        """Stops uploading for a job, or following it."""
        if task := self._preparing.get(job.id) or self._following.pop(job.id, self._held.pop(job.id, None)):
            task.cancel()
        self.wake()

    async def stop(self) -> None:
        # A paid call that is cut off has an unknown outcome, so give one under way time to answer.
        await asyncio.wait([self._spawn(self._sending.acquire())], timeout=SHUTDOWN_GRACE)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _dispatch(self) -> None:
        while True:
            try:
                had_work = await self._take_next()
                self._backoff = Backoff()
                self._set_hold(None)
                if not had_work:
                    await self._work.wait()
            except Exception as fault:
                error = explain(fault)
                log.info("Holding jobs: %s", error.code, exc_info=error is not fault)
                wait = self._backoff.wait_after(error)
                self._set_hold(error)
                await self._released.wait(None if needs_person(error) else wait)

    async def _take_next(self) -> bool:
        job = self._next_job(self._set_aside)
        if job and job.state is State.UNKNOWN:
            if (job := await self._recovery.search(job)).state is State.QUEUED:
                self._put_off(job, StudioError(PASSING_FAULT, "CoreSpeed has a fault. Retry later."))
            self.follow(job)
        elif job and self._has_free_slot():
            try:
                await self._start(job)
            except NotYet as error:
                self._put_off(job, error)
        else:
            return False
        return True

    def _has_free_slot(self) -> bool:
        # Another account's jobs can wait for ever, and must not keep this one's from starting.
        taken = sum(self._accounts[job_id] == self.backend.account for job_id in self._following)
        return taken < self.backend.slots

    async def _start(self, job: Job) -> None:
        preparing = self._preparing[job.id] = self._spawn(self._submitter.prepare(job, self.backend))
        await asyncio.wait([preparing])
        del self._preparing[job.id]
        if preparing.cancelled() or (prepared := preparing.result()) is None:
            return
        async with self._sending:
            # While it was prepared, the person may have paused, put another job first, or changed the key.
            current = self._next_job(self._set_aside)
            if current and current.id == job.id and prepared.account == self.backend.account:
                self.follow(await self._submitter.send(prepared, self.backend))

    def _put_off(self, job: Job, error: StudioError) -> None:
        """Lets others go ahead of a job that cannot run for now. If that lasts, it fails, at no charge."""
        backoff = self._tries.setdefault(job.id, Backoff())
        if backoff.is_exhausted:
            del self._tries[job.id]
            self._submitter.stop_short(job, State.FAILED, error)
        else:
            self._set_aside.add(job.id)
            self._spawn(self._bring_back(job, backoff.wait_after(error)))

    async def _bring_back(self, job: Job, seconds: float) -> None:
        await asyncio.sleep(seconds)
        self._set_aside.discard(job.id)
        self.wake()

    async def _watch(self, job: Job, watched: dict[str, asyncio.Task[None]]) -> None:
        self._tries.pop(job.id, None)
        try:
            if job.state is State.HELD:
                job = await self._follower.await_approval(job, self.backend)
            else:
                job = await self._follower.follow(job, self.backend)
        finally:
            if watched.get(job.id) is asyncio.current_task():
                del watched[job.id]
            if job.id not in self._following:
                self._accounts.pop(job.id, None)
        self.follow(job)
        self.wake()

    def _set_hold(self, error: StudioError | None) -> None:
        if error is not self.hold:
            self.hold = error
            self._on_hold()

    def _spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
