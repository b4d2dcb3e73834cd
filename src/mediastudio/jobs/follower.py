"""Following a submitted job to its end."""

import asyncio
import logging
import time

from mediastudio.backends.protocol import (
    Crashed,
    NotRun,
    Progress,
    Refused,
    RemoteBackend,
    Runner,
    Unfamiliar,
)
from mediastudio.errors import StudioError, explain
from mediastudio.jobs.backoff import Backoff, needs_person
from mediastudio.jobs.collector import Collector
from mediastudio.jobs.job import FOLLOWED, Charged, Job, State
from mediastudio.jobs.live import LiveJobs, Wakeup
from mediastudio.jobs.records import JobRecords
from mediastudio.jobs.recovery import in_doubt
from mediastudio.jobs.submitter import put_back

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
# What a wait for approval can say that proves the held call did not run.
_NEVER_RAN = {"approval_denied", "pricing_unavailable", *_FREE_ENDINGS}
_UNFUNDED = {"payment_required", "key_spend_limit_exceeded"}
_GONE = StudioError("files_gone", "This job was charged, but CoreSpeed no longer has all of its files.")


class Follower:
    def __init__(
        self, records: JobRecords, live: LiveJobs, collector: Collector, hosted: RemoteBackend
    ) -> None:
        self._records = records
        self._live = live
        self._collector = collector
        self._hosted = hosted
        self.try_now = Wakeup()

    async def follow(self, job: Job, backend: Runner) -> Job:
        """Remote work is never given up for a passing fault: the poll or the download is repeated."""
        backoff = Backoff()
        dead_links = Backoff()
        while job.state in FOLLOWED:
            try:
                job = await self._step(job, backend)
                backoff = Backoff()
            except Exception as fault:
                # Each try has a fresh link, so one that stays dead means that the file has gone.
                dead_links.failures += explain(fault).code == "link_dead"
                if dead_links.is_exhausted:
                    job = self._records.move(job.id, State.GONE, _GONE)
                else:
                    await self._pause(job, fault, backoff)
        self._collector.tidy(job)
        return job

    async def await_approval(self, job: Job, backend: Runner) -> Job:
        """A held call is never sent again. We only wait for the service to run it or drop it."""
        backoff = Backoff()
        while job.state is State.HELD:
            began = time.monotonic()
            asker = self._hosted.account
            try:
                if handle := await backend.await_approval(str(job.approval_id)):
                    return self._records.move(job.id, State.RUNNING, handle=handle, earlier_handles=None)
                backoff = Backoff()
                await self._undecided(job, began)
            except Exception as fault:
                job = await self._after_failed_wait(job, fault, backoff, asker)
        return job

    async def deliver_cancel(self, job: Job, backend: Runner) -> None:
        """If the job finishes first, `follow` collects what was paid for as usual."""
        backoff = Backoff()
        while (now := self._records.get(job.id)).state is State.RUNNING and now.handle == job.handle:
            try:
                await backend.cancel(str(job.handle))
            except Refused:
                return
            except StudioError as error:
                await self.try_now.wait(backoff.wait_after(error))
            else:
                return

    async def _step(self, job: Job, backend: Runner) -> Job:
        # The person may change keys during the poll.
        began = time.monotonic()
        asker = backend.account
        try:
            if (outputs := await backend.poll(str(job.handle), self._live.reporter(job))) is not None:
                return await self._collector.collect(self._records.get(job.id), backend, outputs)
        except Exception as error:
            if backend.is_remote and not _is_final(error):
                raise
            return self._end(self._records.get(job.id), explain(error), asker)
        await self._undecided(job, began)
        return job

    async def _undecided(self, job: Job, began: float) -> None:
        self._live.set_progress(job, None)
        await asyncio.sleep(SHORTEST_POLL - (time.monotonic() - began))  # In case the service does not wait.

    async def _pause(self, job: Job, fault: Exception, backoff: Backoff) -> None:
        error = explain(fault)
        log.info("%s: %s", job.id, error.code, exc_info=error is not fault)
        wait = backoff.wait_after(error)
        words = (
            error.message
            if needs_person(error)
            else f"{getattr(error, 'cause', error.message)} Trying again."
        )
        self._live.set_progress(
            job, Progress(words), error if needs_person(error) or backoff.is_exhausted else None
        )
        await self.try_now.wait(wait)

    async def _after_failed_wait(
        self, job: Job, fault: Exception, backoff: Backoff, asker: str | None
    ) -> Job:
        error = explain(fault)
        if error.code in _NEVER_RAN or error.code in _UNFUNDED:
            # A held call is never sent again by itself, so one that lacked funds waits for a click.
            state = State.FAILED if error.code in _NEVER_RAN else State.AWAITING_APPROVAL
            return self._records.move(job.id, state, error, charged=Charged.NO, earlier_handles=None)
        keeps_failing = backoff.is_exhausted and not isinstance(error, NotRun)
        if (_is_final(error) or keeps_failing) and job.account == asker:
            # An earlier wait, whose reply was lost, may have carried the result.
            window = job.call_window.closed_at(self._hosted.time_now())
            return self._records.move(job.id, State.UNKNOWN, in_doubt(error.message), call_window=window)
        await self._pause(job, _other_account() if _is_final(error) else fault, backoff)
        return job

    def _end(self, job: Job, error: StudioError, asker: str | None) -> Job:
        if isinstance(error, Crashed) and job.worker_crashes + 1 < MOST_CRASHES:
            return put_back(self._records, job, worker_crashes=job.worker_crashes + 1)
        if error.code in _FREE_ENDINGS and job.charged is not Charged.YES:
            return self._records.move(job.id, _FREE_ENDINGS[error.code], error, charged=Charged.NO)
        if job.account != asker:
            raise _other_account()
        if error.code == "files_gone" or (job.charged is Charged.YES and not isinstance(error, Unfamiliar)):
            return self._records.move(job.id, State.GONE, _GONE, charged=Charged.YES)
        return self._records.move(job.id, State.FAILED, error)


def _is_final(error: Exception) -> bool:
    """A bare HTTP status comes from the edge, and says nothing about a job that already exists."""
    return isinstance(error, Refused) and not error.code.startswith("http_")


def _other_account() -> NotRun:
    cause = "This job was started with another key or sign-in."
    return NotRun("other_account", cause, "Connect with that account to collect it.", needs_person=True)
