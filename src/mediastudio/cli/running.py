"""Running a command's work in a studio, and seeing its jobs through."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from mediastudio.cli.output import ProgressLine, ResultFailure, tell
from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.jobs.job import Charged, Job, State
from mediastudio.studio.results import job_json

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

T = TypeVar("T")

log = logging.getLogger(__name__)

_CHARGES = {
    Charged.NO: " Not charged.",
    Charged.MAYBE: " It may have been charged.",
    Charged.YES: " It was charged.",
}


def in_studio(work: "Callable[[Studio], Awaitable[T]]") -> T:
    from mediastudio.studio.studio import open_studio

    async def run() -> T:
        async with open_studio(DataFolder.from_environment()) as studio:
            try:
                return await work(studio)
            except Exception as error:
                log.info("The command failed: %s", error, exc_info=not isinstance(error, StudioError))
                raise

    return asyncio.run(run())


async def wait_for(studio: "Studio", jobs: list[Job]) -> list[Job]:
    """Shows progress until each job has finished or needs the person."""
    line = ProgressLine()
    studio.events.subscribe(line.on_event)
    try:
        return [await studio.jobs.wait(job.id) for job in jobs]
    finally:
        line.clear()


async def see_through(studio: "Studio", job: Job) -> Job:
    """Returns the job once it has succeeded, and raises otherwise."""
    try:
        [job] = await wait_for(studio, [job])
    except asyncio.CancelledError:  # Ctrl+C.
        if job.is_local or (await studio.jobs.get(job.id)).state is State.QUEUED:
            await studio.jobs.cancel(job.id)
        else:
            tell(f"The job goes on. Collect it with `jobs --wait`, or stop it with `jobs cancel {job.id}`.")
        raise
    if job.state is not State.SUCCEEDED:
        raise await failure_of(studio, job)
    return job


async def failure_of(studio: "Studio", job: Job) -> ResultFailure:
    if obstacle := await studio.jobs.obstacle(job):
        way_on = (
            f"`jobs retry {job.id}` sends it again"
            if job.state is State.UNKNOWN
            else "`jobs --wait` carries on"
        )
        return ResultFailure(
            obstacle.code,
            f"{obstacle.message} Job {job.id} is kept: {way_on}, and `jobs cancel` drops it.",
            job_json(job),
        )
    message = f"{str(job.error_message).rstrip('.')}.{'' if job.is_local else _CHARGES[job.charged]}"
    return ResultFailure(job.error_code or job.state, message, job_json(job))
