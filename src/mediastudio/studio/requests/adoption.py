"""Collecting a job from the hosted service, by our id for it or by the service's."""

from typing import TYPE_CHECKING

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, State

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

_NO_MATCH = (
    "No job in CoreSpeed's recent list could be this one. If it is at app.corespeed.io/media, add its id. "
    "Otherwise `jobs retry` sends it again."
)
_NO_COPY = "CoreSpeed keeps no copy of a transcript or an answer. `jobs retry` sends it again, at a cost."


async def adopt_job(studio: "Studio", job_id: str, remote_id: str | None = None) -> Job:
    """`job_id` is one of ours whose outcome is unknown, or one in the organization's list."""
    in_doubt = {job.id: job for job in await studio.jobs.listing(0) if job.state is State.UNKNOWN}
    if job_id in in_doubt:
        return await _settle(studio, in_doubt[job_id], remote_id)
    for lost_id in in_doubt:  # A remote id that fits a lost job of ours settles that job.
        if job_id in await _candidates(studio, lost_id):
            return await studio.organization.adopt(lost_id, job_id)
    return await studio.organization.collect(job_id)


async def _settle(studio: "Studio", job: Job, remote_id: str | None) -> Job:
    if job.traits.is_single_call:
        raise StudioError("not_adoptable", _NO_COPY)
    handles = [remote_id] if remote_id else await _candidates(studio, job.id)
    if not handles:
        raise StudioError("outcome_unknown", _NO_MATCH)
    if len(handles) > 1:
        message = f"It could be {', '.join(handles)}. Name one: `jobs adopt {job.id} REMOTE_ID`."
        raise StudioError("outcome_unknown", message)
    return await studio.organization.adopt(job.id, handles[0])


async def _candidates(studio: "Studio", job_id: str) -> list[str]:
    return [listed.handle for listed in await studio.organization.candidates(job_id)]
