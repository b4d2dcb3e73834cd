"""Finding out what became of a paid call whose answer we never got.

Nothing ties a call to the job that it made. All we have is the organization's list of jobs, before and after.
"""

import asyncio
import time
from collections.abc import Collection
from typing import Any

from mediastudio.backends.models import is_local
from mediastudio.backends.protocol import ListedJob, Refused, RemoteBackend, unreported
from mediastudio.errors import StudioError
from mediastudio.jobs.backoff import Backoff
from mediastudio.jobs.job import Charged, Job, Origin, State, new_id
from mediastudio.jobs.records import JobRecords

LOOKS = 3  # A job can take a moment to appear in the list.
PASSING_FAULT = "platform_db_unavailable"

_NONE_FOUND = (
    "No new job of this model is in CoreSpeed's list, so it probably did not run, but that is not certain."
)
_UNLISTED = (
    "It may have run and been charged, and CoreSpeed's list cannot tell. Look at app.corespeed.io/media."
)


def in_doubt(cause: str) -> StudioError:
    return StudioError("outcome_unknown", f"{cause} It may have run and been charged.")


class Recovery:
    def __init__(self, records: JobRecords, hosted: RemoteBackend) -> None:
        self._records, self._hosted = records, hosted
        # Jobs that the service itself says may be sent again, if absent.
        self.passing_faults: set[str] = set()

    async def handles_now(self) -> list[str] | None:
        """For storing with a job just before it is sent. None if the service has no list that we can read."""
        try:
            return [listed.handle for listed in await self._hosted.list_jobs()]
        except Refused:
            return None

    def next_unsearched(self, among: Collection[str] | None) -> Job | None:
        """The latest first, since each rules its own job out for those before it."""
        jobs = (
            job
            for job in self._records.in_states({State.UNKNOWN})
            if self.will_search(job) and (among is None or job.id in among)
        )
        return max(jobs, key=lambda job: job.started_at or 0, default=None)

    def will_search(self, job: Job) -> bool:
        is_lost = job.state is State.UNKNOWN and not job.is_reading  # A reading is in no list.
        return is_lost and not job.searched and job.account == self._hosted.account

    async def search(self, job: Job) -> Job:
        """Adopts the one possible match, or leaves the choice to the person. No submit may be under way."""
        try:
            listing = await self._look_until_found(job)
        except Refused:
            listing = None
        if not self.will_search(job := self._records.get(job.id)):
            return job  # The person has decided meanwhile.
        found = self._candidates(job, listing or [])
        is_conclusive = listing is not None and _reaches_back(listing, job.earlier_handles)
        may_resend = job.id in self.passing_faults and not job.cancel_requested
        self.passing_faults.discard(job.id)
        if is_conclusive and len(found) == 1 and not self._has_rival(job, found[0]):
            return self._adopt(job, found[0].handle)
        if is_conclusive and may_resend and not self._new(job, listing or []):  # Of any model, however spelt.
            return self._records.move(job.id, State.QUEUED)
        several = f"It may have run and been charged. Jobs at CoreSpeed that could be it: {len(found)}."
        verdict = several if found else _NONE_FOUND if is_conclusive else _UNLISTED
        return self._records.change(job.id, searched=True, error_message=verdict)

    async def may_have_run(self, job_id: str) -> bool:
        """For a refusal that we do not understand. Most are of bad input, so no match is adopted unasked."""
        job = self._records.get(job_id)
        try:
            return job.earlier_handles is not None and bool(await self.candidates(job))
        except StudioError:
            return True

    async def candidates(self, job: Job) -> list[ListedJob]:
        return [] if job.is_reading else self._candidates(job, await self._hosted.list_jobs())

    async def organization(self) -> list[tuple[ListedJob, Job | None]]:
        """The organization's recent jobs, each with our own job for it, if any."""
        listing = await self._hosted.list_jobs()
        ours = self._records.by_handle([listed.handle for listed in listing])
        return [(listed, ours.get(listed.handle)) for listed in listing]

    async def adopt(self, job_id: str, handle: str) -> Job:
        """The person's own choice, which may be a job too old for the list."""
        await self._listed(handle)
        job = self._records.get(job_id)
        if job.state is not State.UNKNOWN:
            raise StudioError("not_unknown", f"This job is {job.state}, so there is nothing to adopt.")
        if job.is_reading:
            raise StudioError("not_adoptable", "CoreSpeed keeps no copy of a transcript or an answer.")
        if other := self._claimed([handle]).get(handle):
            raise StudioError("already_adopted", f"{handle} is already this studio's job {other.id}.")
        return self._adopt(job, handle)

    def disown(self, job: Job) -> Job:
        """The job's outcome is unknown again, and that match is never offered again."""
        error = StudioError(
            "outcome_unknown", "The job that was found was not this one. It may yet have run."
        )
        ruled_out = [*(job.earlier_handles or ()), str(job.handle)]
        undone = {
            "handle": None,
            "origin": Origin.SUBMITTED,
            "charged": Charged.MAYBE,
            "cancel_requested": False,
        }
        return self._records.move(
            job.id, State.UNKNOWN, error, searched=True, earlier_handles=ruled_out, **undone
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

    async def _look_until_found(self, job: Job) -> list[ListedJob]:
        backoff = Backoff()
        listing = await self._hosted.list_jobs()
        while not self._candidates(job, listing) and backoff.failures < LOOKS - 1:
            await asyncio.sleep(2 * backoff.wait_after(None))
            listing = await self._hosted.list_jobs()
        return listing

    def _candidates(self, job: Job, listing: list[ListedJob]) -> list[ListedJob]:
        return [row for row in self._new(job, listing) if row.model_id in ("", job.model_id)]

    def _new(self, job: Job, listing: list[ListedJob]) -> list[ListedJob]:
        """By ids, not clocks: not there before the submit, and not another job of ours."""
        new = [row for row in listing if row.handle not in (job.earlier_handles or ())]
        ours = self._claimed([row.handle for row in new])
        return [row for row in new if row.handle not in ours]

    def _claimed(self, handles: list[str]) -> dict[str, Job]:
        """Collecting a job says nothing of whose it is, so it can still turn out to be a lost one of ours."""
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
            and (other.state is State.HELD or (other.started_at or 0) > (job.started_at or 0))
            for other in self._records.in_states({State.UNKNOWN, State.HELD})
        )

    def _adopt(self, job: Job, handle: str) -> Job:
        # An earlier wish to cancel is dropped: this may be a colleague's job, so the person is asked first.
        found: dict[str, Any] = {
            "handle": handle,
            "account": self._hosted.account,
            "origin": Origin.RECOVERED,
        }
        return self._records.move(job.id, State.RUNNING, searched=True, cancel_requested=False, **found)


def _reaches_back(listing: list[ListedJob], earlier: list[str] | None) -> bool:
    """Whether the list still goes back to before the submit. If not, our job may have dropped off its end."""
    return earlier is not None and (not earlier or any(row.handle in earlier for row in listing))
