"""The progress of running jobs and why any is stuck, which are kept in memory and never stored."""

import asyncio
import dataclasses
import time
from collections.abc import Callable

from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job

PROGRESS_INTERVAL = 0.08


class Wakeup:
    """Wakes everyone who is waiting at that moment."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def send(self) -> None:
        self._event.set()
        self._event = asyncio.Event()

    async def wait(self, seconds: float | None = None) -> None:
        try:
            async with asyncio.timeout(seconds):
                await self._event.wait()
        except TimeoutError:
            pass


class LiveJobs:
    """Adds progress to jobs as they are announced, and knows which are stuck."""

    def __init__(self, publish: Callable[[Job], None]) -> None:
        self.changed = Wakeup()
        self._publish = publish
        self._latest: dict[str, Job] = {}
        self._stuck: dict[str, StudioError] = {}

    def announce(self, job: Job) -> None:
        job = self.with_progress(job)
        if job.is_finished:
            self._latest.pop(job.id, None)
            self._stuck.pop(job.id, None)
        else:
            self._latest[job.id] = job
        self._publish(job)
        self.changed.send()

    def with_progress(self, job: Job) -> Job:
        latest = self._latest.get(job.id)
        return (
            dataclasses.replace(job, progress=latest.progress)
            if latest and latest.state is job.state
            else job
        )

    def set_progress(self, job: Job, progress: Progress | None, stuck: StudioError | None = None) -> None:
        self._stuck.pop(job.id, None)
        if stuck:
            self._stuck[job.id] = stuck
            self.changed.send()
        latest = self._latest.get(job.id, job)
        if latest.progress != progress:
            self._latest[job.id] = dataclasses.replace(latest, progress=progress)
            self._publish(self._latest[job.id])

    def reporter(self, job: Job) -> Report:
        last_time = 0.0
        last_text = ""

        def report(progress: Progress) -> None:
            nonlocal last_time, last_text
            if (
                progress.text != last_text
                or progress.audible
                or time.monotonic() - last_time >= PROGRESS_INTERVAL
            ):
                last_time = time.monotonic()
                last_text = progress.text
                self.set_progress(job, progress)

        return report

    def stuck(self, job_id: str) -> StudioError | None:
        return self._stuck.get(job_id)
