"""Running a command's work in a studio, and seeing its jobs through."""

import asyncio
import logging
import re
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

import click

from mediastudio.cli.output import ProgressLine, ResultFailure, plain, tell
from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.jobs.job import Charged, Job, Origin, State
from mediastudio.library.asset import Asset, is_asset_id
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
_SEND_AGAIN = "`jobs retry` sends it again, which may pay a second time"
_WAYS_ON = {
    State.UNKNOWN: "`jobs adopt` looks for it at CoreSpeed",
    State.AWAITING_APPROVAL: "`jobs retry` goes ahead",
}


def in_studio(work: "Callable[[Studio], Awaitable[T]]") -> T:
    from mediastudio.sharing.seat import Seat

    async def run() -> T:
        seat = Seat(DataFolder.from_environment(), tell)
        try:
            return await work(cast("Studio", seat))
        except Exception as error:
            log.info("The command failed: %s", error, exc_info=not isinstance(error, StudioError))
            raise
        finally:
            await seat.close()

    return asyncio.run(run())


async def asset_named(studio: "Studio", name: str) -> Asset:
    """From an asset's id, or from a link or a path, whose file comes into the library."""
    if is_asset_id(name):
        return await studio.assets.get(name)
    if re.match("https?://", name, re.IGNORECASE):
        return await studio.assets.import_url(name)
    return await studio.assets.import_file(Path(name).expanduser())


async def wait_for(studio: "Studio", jobs: list[Job]) -> list[Job]:
    """Shows progress until each job has finished or needs the person."""
    line = ProgressLine()
    studio.events.subscribe(line.on_event)
    try:
        return [await studio.jobs.wait(job.id) for job in jobs]
    finally:
        line.clear()


async def see_through(studio: "Studio", jobs: list[Job]) -> list[Job]:
    """Like `wait_for`, for a command's own jobs. Ctrl+C cancels those that have cost nothing."""
    try:
        jobs = await wait_for(studio, jobs)
        while risen := [job for job in jobs if job.error_code == "price_changed" and sys.stdin.isatty()]:
            each = f" That is for each of {len(risen)} jobs." if risen[1:] else ""
            is_agreed = click.confirm(plain(f"{risen[0].error_message}{each} Go on?"), err=True)
            for job in risen:
                await (studio.jobs.retry(job.id) if is_agreed else studio.jobs.cancel(job.id))
            jobs = await wait_for(studio, jobs)
    except asyncio.CancelledError:
        jobs = [await studio.jobs.get(job.id) for job in jobs]
        await studio.jobs.cancel_all([job.id for job in jobs if job.charged is Charged.NO])
        if awaited := [
            job for job in jobs if job.is_reading and job.state is State.SUBMITTING and not job.is_local
        ]:
            tell("CoreSpeed keeps no copy of this result, so it is waited for. Ctrl+C again gives it up.")
            jobs = [*(job for job in jobs if job not in awaited), *await wait_for(studio, awaited)]
        if sent := [job.id for job in jobs if job.charged is not Charged.NO and not job.is_finished]:
            tell(f"Already sent: {', '.join(sent)}. `jobs --wait` collects, and `jobs cancel ID` stops.")
        raise
    for job in jobs:
        if job.origin is Origin.RECOVERED:
            tell(f"Recovered {job.handle} after a lost reply. If it is not yours: `jobs not-mine {job.id}`.")
    return jobs


async def failure_of(studio: "Studio", job: Job) -> ResultFailure:
    if obstacle := await studio.jobs.obstacle(job):
        way_on = _WAYS_ON.get(job.state, "`jobs --wait` carries on")
        way_on = _SEND_AGAIN if job.is_reading and job.state is State.UNKNOWN else way_on
        message = f"{obstacle.message} Job {job.id} is kept: {way_on}, and `jobs cancel` drops it."
        return ResultFailure(obstacle.code, message, job_json(job))
    message = f"{str(job.error_message).rstrip('.')}.{'' if job.is_local else _CHARGES[job.charged]}"
    return ResultFailure(job.error_code or job.state, message, job_json(job))
