"""Bringing a finished job's result into the library."""

import asyncio
import shutil
from contextlib import suppress
from pathlib import Path

from mediastudio.backends.protocol import Output, Runner
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Charged, Job, State
from mediastudio.jobs.live import LiveJobs
from mediastudio.jobs.records import JobRecords
from mediastudio.jobs.recovery import Recovery
from mediastudio.jobs.task_kind import TaskKinds
from mediastudio.media.info import MediaInfo


class Collector:
    def __init__(
        self, records: JobRecords, live: LiveJobs, kinds: TaskKinds, recovery: Recovery, scratch: Path
    ) -> None:
        self._records = records
        self._live = live
        self._kinds = kinds
        self._recovery = recovery
        self._scratch = scratch

    async def collect(self, job: Job, backend: Runner, outputs: list[Output]) -> Job:
        """Stores a job's outputs through its task kind, and marks it succeeded. It is safe to repeat."""
        if job.state is State.RUNNING and job.is_unconfirmed:
            # A colleague's files must not reach the library, so they are measured in the scratch folder.
            files = [await self._measure(job, backend, output, n) for n, output in enumerate(outputs)]
            job = self._recovery.drop_if_misfit(job.id, files)
            if job.state is State.UNKNOWN:
                return job
        if job.state is State.RUNNING:
            job = self._records.move(
                job.id, State.COLLECTING, charged=Charged.YES if backend.is_remote else Charged.NO
            )

        async def fetch(number: int) -> Path:
            return await self._fetch(job, backend, outputs[number], number)

        result = await self._kinds[job.task].collect(job, outputs, fetch)
        succeeded = self._records.move(job.id, State.SUCCEEDED, result=result)
        with suppress(StudioError):  # What the runner has kept only takes room.
            backend.forget(str(job.handle))
        return succeeded

    def tidy(self, job: Job) -> None:
        shutil.rmtree(self._scratch / job.id, ignore_errors=True)

    async def _measure(self, job: Job, backend: Runner, output: Output, number: int) -> MediaInfo | None:
        from mediastudio.media.probe import probe

        try:
            return await asyncio.to_thread(probe, await self._fetch(job, backend, output, number))
        except StudioError as error:
            if error.retryable and error.code != "link_dead":
                raise
            return output.info  # Collecting it will report the trouble.

    async def _fetch(self, job: Job, backend: Runner, output: Output, number: int) -> Path:
        part = self._scratch / job.id / str(number)
        part.parent.mkdir(exist_ok=True)
        await backend.fetch(output, part, self._live.reporter(job))
        return part
