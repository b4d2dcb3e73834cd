"""Following the jobs of a film's run until they have ended."""

import asyncio
from collections.abc import Sequence

from PySide6.QtCore import QObject

from mediastudio.jobs.job import DEPENDENCY_FAILED, Job, State
from mediastudio.studio.batch import Progress
from mediastudio.studio.events import Event, JobChanged
from mediastudio.ui.queue.job_text import status_text
from mediastudio.ui.studio_link import StudioLink

_LOOK_SECONDS = 0.1


class RunFollower(QObject):
    """It is made before the run starts, so that it misses no news."""

    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._news: dict[str, Job] = {}
        link.announced.connect(self._on_event)

    async def follow(self, started: Sequence[Job], progress: Progress) -> list[Job]:
        """Returns the jobs once all have succeeded, and raises the first real fault once all have ended."""
        while True:
            jobs = [self._latest(job) for job in started]
            if not (waiting := [job for job in jobs if not job.is_finished]):
                break
            # Work that was made before takes no time, so it is no part of the progress.
            count = max(1, sum(not job.is_finished for job in started))
            done = max(0, count - len(waiting))
            lead = min(
                waiting, key=lambda job: (not job.needs_person, job.state in (State.BLOCKED, State.QUEUED))
            )
            share = (lead.progress and lead.progress.fraction) or 0
            progress(f"· {await self._words(lead, done, count)}", (done + share) / count)
            await asyncio.sleep(_LOOK_SECONDS)
        if failed := [job for job in jobs if job.state is not State.SUCCEEDED]:
            raise min(failed, key=lambda job: job.error_code == DEPENDENCY_FAILED).error
        return jobs

    async def _words(self, lead: Job, done: int, count: int) -> str:
        if lead.needs_person:
            return "It waits for you in the queue"
        if lead.state is State.QUEUED:
            status = await self._link.run(self._link.studio.jobs.status())
            if status.paused or status.hold:
                return status.hold.message if status.hold else "The queue is paused"
        return f"{done + 1:,} of {count:,} · {status_text(lead)}" if count > 1 else status_text(lead)

    def _latest(self, job: Job) -> Job:
        news = self._news.get(job.id, job)
        return news if news.revision >= job.revision else job

    def _on_event(self, event: Event) -> None:
        if isinstance(event, JobChanged):
            self._news[event.job.id] = event.job
