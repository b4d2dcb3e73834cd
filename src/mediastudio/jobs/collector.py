"""Bringing a finished job's files into the library."""

import asyncio
import dataclasses
import shutil
import time
from contextlib import suppress
from pathlib import Path

from mediastudio.backends.protocol import Output, Runner
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Charged, Job, State
from mediastudio.jobs.live import LiveJobs
from mediastudio.jobs.readings import Readings
from mediastudio.jobs.records import JobRecords
from mediastudio.jobs.recovery import Recovery
from mediastudio.library.intake import Intake
from mediastudio.library.names import stem_from
from mediastudio.media.info import MediaInfo


class Collector:
    def __init__(
        self,
        records: JobRecords,
        live: LiveJobs,
        intake: Intake,
        readings: Readings,
        scratch: Path,
        recovery: Recovery | None = None,
    ) -> None:
        self._recovery = recovery
        self._readings = readings
        self._records, self._live, self._intake, self._scratch = records, live, intake, scratch

    async def collect(self, job: Job, backend: Runner, outputs: list[Output]) -> Job:
        """Safe to repeat: files already in are skipped, and a part-done download carries on."""
        if self._recovery and job.state is State.RUNNING and job.is_unconfirmed:
            # A colleague's files must not reach the library, so they are measured in the scratch folder.
            files = [await self._measure(job, backend, output, n) for n, output in enumerate(outputs)]
            job = self._recovery.drop_if_misfit(job.id, files)
            if job.state is State.UNKNOWN:
                return job
        if job.state is State.RUNNING:
            job = self._records.move(
                job.id, State.COLLECTING, charged=Charged.YES if backend.is_remote else Charged.NO
            )
        if job.is_reading:
            return await self._collect_words(job, backend, outputs)
        collected, stem, troubles = {asset.job_output for asset in job.assets}, self._stem(job), []
        for number, output in enumerate(outputs):
            if number not in collected:
                try:
                    await self._bring_in(
                        job, backend, output, number, f"{stem}-{number + 1}" if outputs[1:] else stem
                    )
                except StudioError as error:  # One bad file must not keep the others out.
                    troubles.append(error)
        if troubles:
            raise min(troubles, key=lambda error: error.code == "link_dead")
        return self._records.move(job.id, State.SUCCEEDED)

    def tidy(self, job: Job) -> None:
        shutil.rmtree(self._scratch / job.id, ignore_errors=True)

    async def _collect_words(self, job: Job, backend: Runner, outputs: list[Output]) -> Job:
        files = [await self._fetch(job, backend, output, number) for number, output in enumerate(outputs)]
        await asyncio.to_thread(self._readings.store, job, files)
        job = self._records.move(job.id, State.SUCCEEDED)
        if backend.is_remote:
            with suppress(StudioError):  # It only takes room.
                self._readings.hosted.forget(str(job.handle))
        return job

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

    async def _bring_in(self, job: Job, backend: Runner, output: Output, number: int, name: str) -> None:
        part = await self._fetch(job, backend, output, number)
        drive = output.drive
        if drive and job.started_at:  # Its days at the service count from the job, not from this download.
            drive = dataclasses.replace(drive, expires_at=drive.expires_at - (time.time() - job.started_at))
        await asyncio.to_thread(self._intake.add_result, part, name, job.id, number, job.requester, drive)

    def _stem(self, job: Job) -> str:
        sources = []
        with suppress(StudioError):  # A deleted input is no reason to leave a paid result behind.
            sources = [Path(asset.filename).stem for asset in self._records.inputs(job.id).values()]
        return next(filter(None, map(stem_from, [job.prompt, *sources[:1], job.model_name])), "")
