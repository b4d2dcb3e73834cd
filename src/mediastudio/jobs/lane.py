"""One backend's share of the queue."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any

from mediastudio.backends.protocol import Backend
from mediastudio.errors import StudioError, explain
from mediastudio.jobs.backoff import Backoff, needs_person
from mediastudio.jobs.follower import Follower
from mediastudio.jobs.job import FOLLOWED, Job
from mediastudio.jobs.live import Pulse
from mediastudio.jobs.submitter import Submitter

log = logging.getLogger(__name__)

SHUTDOWN_GRACE = 10


class Lane:
    """Submits one job at a time, so that any doubt is about one job, and follows several at once."""

    def __init__(
        self,
        backend: Backend,
        next_job: Callable[[], Job | None],
        submitter: Submitter,
        follower: Follower,
        on_hold: Callable[[], None],
    ) -> None:
        self.backend = backend
        self.hold: StudioError | None = None  # Why no job is being started.
        self._next_job, self._submitter, self._follower, self._on_hold = (
            next_job,
            submitter,
            follower,
            on_hold,
        )
        self._backoff = Backoff()
        self._work, self._released = Pulse(), Pulse()
        self._sending = asyncio.Lock()
        self._following: dict[str, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def is_stuck(self) -> bool:
        return self.hold is not None and (needs_person(self.hold) or self._backoff.is_exhausted)

    def start(self) -> None:
        self._spawn(self._dispatch())

    def wake(self) -> None:
        self._work.send()

    def release(self) -> None:
        """Tries again now, whatever the hold."""
        self._backoff = Backoff()
        self._set_hold(None)
        self._released.send()

    def follow(self, job: Job) -> None:
        if job.state not in FOLLOWED:
            return
        if job.id not in self._following:
            self._following[job.id] = self._spawn(self._follow(job))
        if job.cancel_requested:
            self._spawn(self._follower.deliver_cancel(job, self.backend))

    async def stop(self) -> None:
        # A paid call that is cut off has an unknown outcome, so give one under way time to answer.
        await asyncio.wait([self._spawn(self._stop_sending())], timeout=SHUTDOWN_GRACE)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _stop_sending(self) -> None:
        await self._sending.acquire()

    async def _dispatch(self) -> None:
        while True:
            try:
                job = self._next_job() if len(self._following) < self.backend.slots else None
                if job:
                    await self._start(job)
                self._backoff = Backoff()
                self._set_hold(None)
                if not job:
                    await self._work.wait()
            except Exception as fault:
                error = explain(fault)
                log.info("Holding jobs: %s", error.code, exc_info=error is not fault)
                wait = self._backoff.wait_after(error)
                self._set_hold(error)
                await self._released.wait(None if needs_person(error) else wait)

    async def _start(self, job: Job) -> None:
        values = await self._submitter.prepare(job, self.backend)
        async with self._sending:
            # While it was prepared, the person may have canceled it, paused, or put another job first.
            if values is not None and (current := self._next_job()) and current.id == job.id:
                self.follow(await self._submitter.send(job, self.backend, values))

    async def _follow(self, job: Job) -> None:
        try:
            await self._follower.follow(job, self.backend)
        finally:
            del self._following[job.id]
            self.wake()

    def _set_hold(self, error: StudioError | None) -> None:
        if error is not self.hold:
            self.hold = error
            self._on_hold()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
