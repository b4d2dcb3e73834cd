"""Sending a job to its backend, at most once."""

import asyncio
import logging
import time
from typing import Any

from mediastudio.backends.protocol import Backend, InputFile, NotRun, Refused
from mediastudio.catalog.form import replaced
from mediastudio.errors import Location, StudioError, explain
from mediastudio.jobs.backoff import Backoff
from mediastudio.jobs.job import Charged, Job, State
from mediastudio.jobs.live import LiveJobs
from mediastudio.jobs.records import JobRecords
from mediastudio.library.files import AssetFiles

log = logging.getLogger(__name__)

CANCELED = StudioError("generation_canceled", "The job was canceled.")


def outcome_unknown(cause: str) -> StudioError:
    advice = "It may have run and been charged: look at app.corespeed.io/media before you send it again."
    return StudioError("outcome_unknown", f"{cause.rstrip('.')}. {advice}")


class Submitter:
    def __init__(self, records: JobRecords, live: LiveJobs, files: AssetFiles) -> None:
        self._records, self._live, self._files = records, live, files

    async def prepare(self, job: Job, backend: Backend) -> dict[str, Any] | None:
        """The input as the backend needs it, or None if the job failed instead. This costs nothing."""
        try:
            await backend.ready()
            staged: dict[Location, str] = {}
            for location, asset in self._records.inputs(job.id).items():
                file = InputFile(await asyncio.to_thread(self._files.path, asset), asset.drive)
                staged[location] = await backend.stage(file, self._live.reporter(job))
        except NotRun:
            raise
        except Exception as error:
            log.warning("Cannot prepare %s", job.id, exc_info=True)
            if self._records.get(job.id).state is State.QUEUED:
                self._records.move(job.id, State.FAILED, explain(error))
            return None
        return replaced(job.input, staged)

    async def send(self, job: Job, backend: Backend, values: dict[str, Any]) -> Job:
        """Raises `NotRun`, with the job queued again, only when the call provably did not run."""
        doubt = Charged.MAYBE if backend.is_remote else Charged.NO
        self._records.move(
            job.id, State.SUBMITTING, account=backend.account, started_at=time.time(), charged=doubt
        )
        try:
            handle = await backend.submit(job.model_id, values)
        except NotRun:
            put_back(self._records, self._records.get(job.id))
            raise
        except Refused as error:
            return self._records.move(job.id, State.FAILED, error, charged=Charged.NO)
        except Exception as error:
            log.warning("No answer for %s", job.id, exc_info=True)
            if backend.is_remote:
                return self._records.move(job.id, State.UNKNOWN, outcome_unknown(explain(error).message))
            return self._records.move(job.id, State.FAILED, explain(error))
        return await self._record_handle(job, handle)

    async def _record_handle(self, job: Job, handle: str) -> Job:
        """The handle is the only way to the result, so a full disk makes us wait rather than drop it."""
        log.info("%s runs as %s", job.id, handle)
        backoff = Backoff()
        while True:
            try:
                return self._records.move(job.id, State.RUNNING, handle=handle)
            except StudioError as error:
                await asyncio.sleep(backoff.wait_after(error))


def put_back(records: JobRecords, job: Job, **changes: Any) -> Job:
    """Queues a job that did not run to its end and cost nothing, unless it was canceled meanwhile."""
    if job.cancel_requested:
        return records.move(job.id, State.CANCELED, CANCELED, charged=Charged.NO)
    return records.move(job.id, State.QUEUED, charged=Charged.NO, **changes)
