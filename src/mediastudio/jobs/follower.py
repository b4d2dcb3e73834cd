"""Following a submitted job until its results are in the library."""

import asyncio
import logging
import tempfile
import time
from pathlib import Path

from mediastudio.backends.protocol import Backend, Crashed, NotRun, Output, Progress, Refused
from mediastudio.errors import StudioError, explain
from mediastudio.jobs.backoff import Backoff, needs_person
from mediastudio.jobs.job import FOLLOWED, Charged, Job, State
from mediastudio.jobs.live import LiveJobs, Pulse
from mediastudio.jobs.records import JobRecords
from mediastudio.jobs.submitter import put_back
from mediastudio.library.intake import Intake
from mediastudio.library.names import stem_from

log = logging.getLogger(__name__)

SHORTEST_POLL = 1.0
MOST_CRASHES = 2

# The endings for which the service promises no charge.
_FREE_ENDINGS = {
    "generation_failed": State.FAILED,
    "empty_output": State.FAILED,
    "generation_canceled": State.CANCELED,
    "generation_expired": State.EXPIRED,
}


class Follower:
    def __init__(self, records: JobRecords, live: LiveJobs, intake: Intake, scratch: Path) -> None:
        self._records, self._live, self._intake, self._scratch = records, live, intake, scratch
        self.try_now = Pulse()

    async def follow(self, job: Job, backend: Backend) -> None:
        """Remote work is never given up for a passing fault: the poll or the download is repeated."""
        backoff = Backoff()
        while job.state in FOLLOWED:
            try:
                job = await self._step(job, backend)
                backoff = Backoff()
            except Exception as fault:
                error = explain(fault)
                log.info("%s: %s", job.id, error.code, exc_info=error is not fault)
                wait = backoff.wait_after(error)
                stuck = needs_person(error) or backoff.is_exhausted
                advice = "" if needs_person(error) else " Trying again."
                self._live.set_progress(job, Progress(error.message + advice), error if stuck else None)
                await self.try_now.wait(wait)

    async def deliver_cancel(self, job: Job, backend: Backend) -> None:
        """If the job finishes first, `follow` collects what was paid for as usual."""
        backoff = Backoff()
        while self._records.get(job.id).state is State.RUNNING:
            try:
                await backend.cancel(str(job.handle))
            except Refused:
                return
            except StudioError as error:
                await self.try_now.wait(backoff.wait_after(error))
            else:
                return

    async def _step(self, job: Job, backend: Backend) -> Job:
        began = time.monotonic()
        try:
            if (outputs := await backend.poll(str(job.handle), self._live.reporter(job))) is not None:
                return await self._collect(self._records.get(job.id), backend, outputs)
        except Exception as error:
            if backend.is_remote and not isinstance(error, Refused):
                raise
            return self._end(self._records.get(job.id), backend, explain(error))
        self._live.set_progress(job, None)
        await asyncio.sleep(SHORTEST_POLL - (time.monotonic() - began))  # In case the service does not wait.
        return job

    def _end(self, job: Job, backend: Backend, error: StudioError) -> Job:
        if isinstance(error, Crashed) and job.worker_crashes + 1 < MOST_CRASHES:
            return put_back(self._records, job, worker_crashes=job.worker_crashes + 1)
        if error.code in _FREE_ENDINGS:
            return self._records.move(job.id, _FREE_ENDINGS[error.code], error, charged=Charged.NO)
        if job.account != backend.account:
            message = "This job was started with another key. Connect with that key to collect it."
            raise NotRun("other_account", message, needs_person=True)
        return self._records.move(job.id, State.FAILED, error)

    async def _collect(self, job: Job, backend: Backend, outputs: list[Output]) -> Job:
        if job.state is State.RUNNING:
            charged = Charged.YES if backend.is_remote else Charged.NO
            job = self._records.move(job.id, State.COLLECTING, charged=charged)
        collected = {asset.job_output for asset in job.assets}
        stem = self._stem(job)
        with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as folder:
            for number, output in enumerate(outputs):
                if number not in collected:
                    path = await backend.fetch(output, Path(folder), self._live.reporter(job))
                    name = f"{stem}-{number + 1}" if len(outputs) > 1 else stem
                    add = self._intake.add_result
                    await asyncio.to_thread(add, path, name, job.id, number, job.requester, output.drive)
        return self._records.move(job.id, State.SUCCEEDED)

    def _stem(self, job: Job) -> str:
        sources = (Path(asset.filename).stem for asset in self._records.inputs(job.id).values())
        return stem_from(job.prompt) or stem_from(next(sources, "")) or stem_from(job.model_name)
