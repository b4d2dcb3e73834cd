"""Finding out what became of a paid call whose answer we never got.

Nothing ties a call to the job that it made. All we have is the organization's list of jobs before and after,
the time of the call, and what it asked for.
"""

import asyncio
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from mediastudio.backends.models import is_local
from mediastudio.backends.protocol import ListedJob, Refused, RemoteBackend, unreported
from mediastudio.catalog.catalog import Catalog
from mediastudio.errors import StudioError
from mediastudio.jobs.backoff import Backoff
from mediastudio.jobs.call_window import CallWindow
from mediastudio.jobs.expected_result import ExpectedResult
from mediastudio.jobs.job import Charged, Job, Origin, State, new_id
from mediastudio.jobs.records import JobRecords
from mediastudio.media.info import MediaInfo

LOOKS = 3  # A job can take a moment to appear in the list.
PASSING_FAULT = "platform_db_unavailable"
MOST_INSPECTED = 8  # With more candidates than this, asking for each one's result would hold up the queue.
MOST_NAMED = 3

_UNADOPTED: dict[str, Any] = {
    "handle": None,
    "origin": Origin.SUBMITTED,
    "charged": Charged.MAYBE,
    "cancel_requested": False,
    "confirmed_at": None,
}

_NONE_FOUND = (
    "No new job of this model is in CoreSpeed's list, so it probably did not run, but that is not certain."
)
_UNLISTED = (
    "It may have run and been charged, and CoreSpeed's list cannot tell. Look at app.corespeed.io/media."
)


def in_doubt(cause: str) -> StudioError:
    return StudioError("outcome_unknown", f"{cause} It may have run and been charged.")


class Recovery:
    def __init__(self, records: JobRecords, hosted: RemoteBackend, catalog: Catalog) -> None:
        self._catalog = catalog
        self._records = records
        self._hosted = hosted
        # Jobs that the service itself says may be sent again, if absent.
        self.passing_faults: set[str] = set()

    async def handles_now(self) -> list[str] | None:
        """The ids in the service's list, to store with a job before it is sent. None if it has no list."""
        try:
            return [listed.handle for listed in await self._hosted.list_jobs()]
        except Refused:
            return None

    def window_opening_now(self) -> CallWindow:
        """The call window to store with a job just before it is sent."""
        return CallWindow.opening(self._hosted.time_now())

    def mark_unknown(self, job_id: str, cause: str, searched: bool = False) -> Job:
        """Records that a call has just ended without telling us whether it made a job."""
        window = self._records.get(job_id).call_window.closed_at(self._hosted.time_now())
        return self._records.move(
            job_id, State.UNKNOWN, in_doubt(cause), searched=searched, call_window=window
        )

    def next_unsearched(self, among: Collection[str] | None) -> Job | None:
        """The lost job to search for next. It is the latest, whose match is then ruled out for the rest."""
        jobs = (
            job
            for job in self._records.in_states({State.UNKNOWN})
            if self.will_search(job) and (among is None or job.id in among)
        )
        return max(jobs, key=lambda job: job.started_at or 0, default=None)

    def will_search(self, job: Job) -> bool:
        # A single call makes no job at the service, so no list could show it.
        is_lost = job.state is State.UNKNOWN and not job.traits.is_single_call
        return is_lost and not job.searched and job.account == self._hosted.account

    async def search(self, job: Job) -> Job:
        """Adopts the one possible match, or leaves the choice to the person. No submit may be under way."""
        listing: list[ListedJob] | None = None
        found: list[ListedJob] = []
        with suppress(Refused):
            listing, found = await self._look_until_found(job)
        if not self.will_search(job := self._records.get(job.id)):
            return job  # The person has decided meanwhile.
        is_conclusive = listing is not None and _reaches_back(listing, job.earlier_handles)
        may_resend = job.id in self.passing_faults and not job.cancel_requested
        self.passing_faults.discard(job.id)
        if is_conclusive and len(found) == 1 and not self._has_rival(job, found[0]):
            # A row with no time of its own was created at the latest by now.
            now = self._hosted.time_now()
            created_at = found[0].created_at or (now.latest if now else None)
            if job.call_window.vouches_for(created_at):
                return self._adopt(job, found[0].handle, confirmed_at=None)
        # Sending again takes the strictest proof: no new job of any model, however spelt, at any time.
        if is_conclusive and may_resend and not self._new(job, listing or []):
            return self._records.move(job.id, State.QUEUED)
        if found:
            verdict = f"It may have run and been charged. Jobs at CoreSpeed that could be it: {len(found)}."
        elif not is_conclusive:
            verdict = _UNLISTED
        elif others := self._of_same_model(job, listing or []):
            verdict = _only_others(others)
        else:
            verdict = _NONE_FOUND
        return self._records.change(job.id, searched=True, error_message=verdict)

    async def may_have_run(self, job_id: str) -> bool:
        """Whether a job with an unfamiliar refusal ran after all. Most did not, so nothing is adopted."""
        job = self._records.get(job_id)
        if job.earlier_handles is None:
            return False
        try:
            return bool(self._of_same_model(job, await self._hosted.list_jobs()))
        except StudioError:
            return True

    async def candidates(self, job: Job) -> list[ListedJob]:
        """The jobs that were created during the call and whose results, if they have any yet, fit."""
        if job.traits.is_single_call:
            return []
        return await self._fitting(job, self._in_window(job, await self._hosted.list_jobs()))

    def drop_if_misfit(self, job_id: str, files: Sequence[MediaInfo | None]) -> Job:
        """Makes a recovered job's outcome unknown again, if its files are not what was asked for."""
        job = self._records.get(job_id)
        if not job.is_unconfirmed or self._expected(job).fits(files):
            return job
        error = in_doubt("The job that was found made something else than was asked for.")
        window = job.call_window.with_misfit(str(job.handle))
        return self._records.move(
            job.id, State.UNKNOWN, error, searched=False, call_window=window, **_UNADOPTED
        )

    def confirm(self, job_id: str) -> Job:
        """The person says that a recovered result is theirs, so later work may use it."""
        job = self._records.get(job_id)
        if job.origin is not Origin.RECOVERED:
            raise StudioError("not_recovered", "Only a recovered job needs to be confirmed.")
        return self._records.change(job.id, confirmed_at=time.time()) if job.is_unconfirmed else job

    async def organization(self) -> list[tuple[ListedJob, Job | None]]:
        """The organization's recent jobs, each with our own job for it, if any."""
        listing = await self._hosted.list_jobs()
        ours = self._records.by_handle([listed.handle for listed in listing])
        return [(listed, ours.get(listed.handle)) for listed in listing]

    async def adopt(self, job_id: str, handle: str) -> Job:
        """Joins a lost job to the one that the person chose, as confirmed. It may be too old for the list."""
        await self._listed(handle)
        job = self._records.get(job_id)
        if job.state is not State.UNKNOWN:
            raise StudioError("not_unknown", f"This job is {job.state}, so there is nothing to adopt.")
        if job.traits.is_single_call:
            raise StudioError("not_adoptable", "CoreSpeed keeps no copy of a transcript or an answer.")
        if other := self._claimed([handle]).get(handle):
            raise StudioError("already_adopted", f"{handle} is already this studio's job {other.id}.")
        return self._adopt(job, handle, confirmed_at=time.time())

    def disown(self, job: Job) -> Job:
        """The job's outcome is unknown again, and that match is never offered again."""
        error = StudioError(
            "outcome_unknown", "The job that was found was not this one. It may yet have run."
        )
        ruled_out = [*(job.earlier_handles or ()), str(job.handle)]
        return self._records.move(
            job.id, State.UNKNOWN, error, searched=True, earlier_handles=ruled_out, **_UNADOPTED
        )

    async def collect(self, handle: str, requester: str) -> Job:
        """Makes a job of ours that follows one of the organization's. It adds nothing to our spend."""
        listed = await self._listed(handle)
        if known := self._records.by_handle([handle]).get(handle):
            return known
        model_id = (
            listed.model_id if listed and listed.model_id and not is_local(listed.model_id) else "unlisted"
        )
        job = Job(
            id=new_id(),
            model_id=model_id,
            model_name=model_id,
            input={},
            prompt="",
            requester=requester,
            created_at=time.time(),
            state=State.RUNNING,
            charged=Charged.MAYBE,
            handle=handle,
            account=self._hosted.account,
            origin=Origin.COLLECTED,
            started_at=listed.created_at if listed else None,
        )
        return self._records.add([(job, {})])[0]

    async def _listed(self, handle: str) -> ListedJob | None:
        """None for a job that the service has and no longer lists. Raises for one that it does not have."""
        listed = next((row for row in await self._hosted.list_jobs() if row.handle == handle), None)
        if listed is None:
            await self._hosted.poll(handle, unreported)
        return listed

    async def _look_until_found(self, job: Job) -> tuple[list[ListedJob], list[ListedJob]]:
        """The service's list, and the candidates in it."""
        backoff = Backoff()
        while True:
            listing = await self._hosted.list_jobs()
            found = await self._fitting(job, self._in_window(job, listing))
            if found or backoff.failures >= LOOKS - 1:
                return listing, found
            await asyncio.sleep(2 * backoff.wait_after(None))

    async def _fitting(self, job: Job, rows: list[ListedJob]) -> list[ListedJob]:
        if len(rows) > MOST_INSPECTED:
            return rows
        expected = self._expected(job)
        return [row for row in rows if await self._may_fit(expected, row)]

    async def _may_fit(self, expected: ExpectedResult, row: ListedJob) -> bool:
        """Judges a listed job by what the service says of its files. They are measured when collected."""
        if row.status != "succeeded":
            return True
        try:
            outputs = await self._hosted.poll(row.handle, unreported)
        except StudioError:
            return True
        return outputs is None or expected.fits([output.info for output in outputs])

    def _expected(self, job: Job) -> ExpectedResult:
        return ExpectedResult.of(self._catalog.cached(job.model_id), job.input)

    def _in_window(self, job: Job, listing: list[ListedJob]) -> list[ListedJob]:
        window = job.call_window
        return [
            row
            for row in self._of_same_model(job, listing)
            if not window.excludes(row.created_at) and row.handle not in window.misfits
        ]

    def _of_same_model(self, job: Job, listing: list[ListedJob]) -> list[ListedJob]:
        return [row for row in self._new(job, listing) if row.model_id in ("", job.model_id)]

    def _new(self, job: Job, listing: list[ListedJob]) -> list[ListedJob]:
        """The listed jobs that were not there before the submit, and are not other jobs of ours."""
        new = [row for row in listing if row.handle not in (job.earlier_handles or ())]
        ours = self._claimed([row.handle for row in new])
        return [row for row in new if row.handle not in ours]

    def _claimed(self, handles: list[str]) -> dict[str, Job]:
        """Our jobs with these ids. One that was only collected is left out: it may yet be a lost one."""
        return {
            h: job
            for h, job in self._records.by_handle(handles).items()
            if job.origin is not Origin.COLLECTED
        }

    def _has_rival(self, job: Job, match: ListedJob) -> bool:
        """Whether a later or a held call of ours could as well have made `match`."""
        return any(
            other.model_id == job.model_id
            and match.handle not in (other.earlier_handles or ())
            and not other.call_window.excludes(match.created_at)
            and (other.state is State.HELD or (other.started_at or 0) > (job.started_at or 0))
            for other in self._records.in_states({State.UNKNOWN, State.HELD})
        )

    def _adopt(self, job: Job, handle: str, confirmed_at: float | None) -> Job:
        # An earlier wish to cancel is dropped: this may be a colleague's job, so the person is asked first.
        return self._records.move(
            job.id,
            State.RUNNING,
            handle=handle,
            account=self._hosted.account,
            origin=Origin.RECOVERED,
            confirmed_at=confirmed_at,
            searched=True,
            cancel_requested=False,
        )


def _only_others(others: list[ListedJob]) -> str:
    """Names the jobs that were ruled out, since a model that ignores a setting makes ours look foreign."""
    named = ", ".join(row.handle for row in others[::-1][:MOST_NAMED])
    more = f" and {len(others) - MOST_NAMED} more" if len(others) > MOST_NAMED else ""
    return (
        "It probably did not run, but that is not certain. CoreSpeed's new jobs of this model began at "
        f"another time or made something else: {named}{more}."
    )


def _reaches_back(listing: list[ListedJob], earlier: list[str] | None) -> bool:
    """Whether the list still goes back to before the submit. If not, our job may have dropped off its end."""
    return earlier is not None and (not earlier or any(row.handle in earlier for row in listing))
