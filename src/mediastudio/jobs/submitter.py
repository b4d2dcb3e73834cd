"""Sending a job to its backend, at most once."""

import asyncio
import functools
import logging
import time
from dataclasses import dataclass
from typing import Any

from mediastudio.backends.protocol import (
    BackendError,
    Held,
    InputFile,
    NotRun,
    NotYet,
    Refused,
    Runner,
    Unfamiliar,
)
from mediastudio.catalog.form import replaced
from mediastudio.catalog.money import cost_sentence, rate_text
from mediastudio.errors import Location, StudioError, explain
from mediastudio.jobs.backoff import Backoff
from mediastudio.jobs.job import Charged, Job, State
from mediastudio.jobs.live import LiveJobs
from mediastudio.jobs.records import JobRecords, price_columns
from mediastudio.jobs.recovery import PASSING_FAULT, Recovery
from mediastudio.jobs.spend import Spending
from mediastudio.jobs.task_kind import TaskKinds
from mediastudio.library.library import Library

log = logging.getLogger(__name__)

CANCELED = StudioError("generation_canceled", "The job was canceled.")


@dataclass(frozen=True)
class Prepared:
    job: Job  # With today's price.
    values: dict[str, Any]
    account: str | None
    earlier_handles: list[str] | None = None
    unchecked_assets: tuple[str, ...] = ()  # Inputs whose copies in Drive could not be asked after.


class Submitter:
    def __init__(
        self,
        records: JobRecords,
        live: LiveJobs,
        library: Library,
        kinds: TaskKinds,
        spending: Spending,
        recovery: Recovery,
    ) -> None:
        self._records = records
        self._live = live
        self._library = library
        self._kinds = kinds
        self._spending = spending
        self._recovery = recovery

    async def prepare(self, job: Job, backend: Runner) -> Prepared | None:
        """Uploads a job's files and checks its price, for free. None if it failed or awaits the person."""
        account = backend.account
        try:
            await backend.ready()
            unchecked_assets: list[str] = []
            stage_files = functools.partial(self._stage_files, job, backend, unchecked_assets)
            values = await self._kinds[job.task].stage(job, stage_files, self._live.reporter(job))
            if not backend.is_remote:
                return Prepared(job, values, account)
            # The rate and the list come last, so that both are as fresh as can be after a long upload.
            if (priced := await self._at_todays_price(job)) is None:
                return None
            earlier = None if job.traits.is_single_call else await self._recovery.handles_now()
            return Prepared(
                job=priced,
                values=values,
                account=account,
                earlier_handles=earlier,
                unchecked_assets=tuple(unchecked_assets),
            )
        except Exception as error:
            if isinstance(error, NotRun) or (isinstance(error, BackendError) and error.retryable):
                raise
            log.warning("Cannot prepare %s", job.id, exc_info=not isinstance(error, StudioError))
            self.stop_short(job, State.FAILED, explain(error))
            return None
        finally:
            self._live.set_progress(self._records.get(job.id), None)

    async def send(self, prepared: Prepared, backend: Runner) -> Job:
        """Raises `NotRun`, with the job queued again, only when the call provably did not run."""
        job = prepared.job
        window = self._recovery.window_opening_now() if backend.is_remote else None
        self._records.move(
            job.id,
            State.SUBMITTING,
            account=prepared.account,
            started_at=time.time(),
            charged=Charged.MAYBE if backend.is_remote else Charged.NO,
            earlier_handles=prepared.earlier_handles,
            call_window=window,
            **price_columns(job.price, job.estimate),
        )
        try:
            handle = await backend.submit(job.model_id, prepared.values)
        except Held as held:
            left_open = window.left_open() if window else None
            return await self._record(job, State.HELD, approval_id=held.approval_id, call_window=left_open)
        except NotRun:
            put_back(self._records, self._records.get(job.id))
            raise
        except Exception as error:
            if isinstance(error, Refused):
                self._forget_copies(prepared)
            if isinstance(error, Unfamiliar) and await self._recovery.may_have_run(job.id):
                return self._recovery.mark_unknown(job.id, error.message, searched=True)
            return self._end(job, backend, error)
        return await self._record(job, State.RUNNING, handle=handle, earlier_handles=None)

    def stop_short(self, job: Job, state: State, error: StudioError, **changes: Any) -> None:
        """Takes a job that was being prepared out of the queue, unless it was canceled meanwhile."""
        if self._records.get(job.id).state is State.QUEUED:
            self._records.move(job.id, state, error, **changes)

    async def _stage_files(self, job: Job, backend: Runner, unchecked: list[str]) -> dict[str, Any]:
        """The input to send. The ids of assets whose copies may be gone are added to `unchecked`."""
        values: dict[Location, str] = {}
        for location, named in self._library.records.inputs_of(job.id).items():
            asset = self._library.records.get(named.id)  # Afresh, as an earlier field may have uploaded it.
            path = await asyncio.to_thread(self._library.files.path, asset)
            staged = await backend.stage(
                InputFile(path, asset.info.mime_type, asset.drive), self._live.reporter(job)
            )
            if staged.drive and staged.drive != asset.drive:
                self._library.records.set_drive(asset.id, staged.drive)
            if not staged.is_checked:
                unchecked.append(asset.id)
            values[location] = staged.value
        return replaced(job.input, values)

    async def _at_todays_price(self, job: Job) -> Job | None:
        priced = await self._kinds[job.task].reprice(job)
        if (price := priced.price) is None:
            raise NotYet("pricing_unavailable", "This model has no rate at the moment.", "Try again soon.")
        try:
            if _is_dearer(priced, job):
                was = f"It was {rate_text(job.price)}, and" if job.price and job.price != price else "It"
                change = f"{was} is now {rate_text(price)}."
                raise StudioError("price_changed", f"{change} {cost_sentence(price, priced.estimate)}")
            self._spending.check_budget([priced])
        except StudioError as question:
            self.stop_short(job, State.AWAITING_APPROVAL, question, **price_columns(price, priced.estimate))
            return None
        return priced

    def _forget_copies(self, prepared: Prepared) -> None:
        """The code for a missing Drive file is not known, so after any refusal a retry uploads afresh."""
        for asset in self._library.records.inputs_of(prepared.job.id).values():
            # That a copy is kept for good is worth remembering, if Drive has just said that it is there.
            if asset.drive and (not asset.drive.is_kept or asset.id in prepared.unchecked_assets):
                self._library.records.set_drive(asset.id, None)

    def _end(self, job: Job, backend: Runner, fault: Exception) -> Job:
        error = explain(fault)
        log.warning("No job for %s: %s", job.id, error.code, exc_info=error is not fault)
        if backend.is_remote and not isinstance(error, Refused):
            if error.code == PASSING_FAULT and not job.traits.is_single_call:
                self._recovery.passing_faults.add(job.id)
            return self._recovery.mark_unknown(job.id, error.message)
        return self._records.move(job.id, State.FAILED, error, charged=Charged.NO, earlier_handles=None)

    async def _record(self, job: Job, state: State, **ids: Any) -> Job:
        """Stores the ids that the service gave. They are the only way to the result, so a full disk waits."""
        log.info("%s is %s: %s", job.id, state, next(iter(ids.values())))
        backoff = Backoff()
        while True:
            try:
                return self._records.move(job.id, state, None, **ids)
            except StudioError as error:
                await asyncio.sleep(backoff.wait_after(error))


def _is_dearer(now: Job, quoted: Job) -> bool:
    """Whether the rate or the total has risen. A changed default, such as the duration, raises only one."""
    if now.price is None or quoted.price is None or now.price.unit != quoted.price.unit:
        return True
    has_higher_total = quoted.estimate is not None and (
        now.estimate is None or now.estimate > quoted.estimate
    )
    return has_higher_total or now.price.rate > quoted.price.rate


def put_back(records: JobRecords, job: Job, **changes: Any) -> Job:
    """Queues a job that did not run to its end and cost nothing, unless it was canceled meanwhile."""
    if job.cancel_requested:
        return records.move(job.id, State.CANCELED, CANCELED, charged=Charged.NO)
    return records.move(job.id, State.QUEUED, **changes)
