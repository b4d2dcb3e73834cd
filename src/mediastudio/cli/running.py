"""Running a command's work in a studio, and seeing its jobs through."""

import asyncio
import functools
import logging
import re
import sys
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

import click

from mediastudio.cli.output import STAYING, ProgressLine, ResultFailure, plain, tell
from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.jobs.job import Charged, Job, Origin, State
from mediastudio.library.asset import PERSON, Asset, is_asset_id
from mediastudio.studio.results import job_json

if TYPE_CHECKING:
    from mediastudio.sharing.seat import Seat
    from mediastudio.studio.quotes import Quote
    from mediastudio.studio.studio import Studio

T = TypeVar("T")

log = logging.getLogger(__name__)

_CHARGES = {
    Charged.NO: " Not charged.",
    Charged.MAYBE: " It may have been charged.",
    Charged.YES: " It was charged.",
}
_SEND_AGAIN = "`jobs retry` sends it again, which may pay a second time"
_PRESSES_TO_GIVE_UP = 2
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
            try:
                await _stay_for_replies(seat)
            finally:
                await seat.close()

    return asyncio.run(run())


async def _stay_for_replies(seat: "Seat") -> None:
    """A paid reply comes only to the folder's owner, which must stay for it, whichever command asked."""
    task, tell_once = asyncio.current_task(), functools.cache(tell)
    is_given_up = task and task.cancelling() >= _PRESSES_TO_GIVE_UP
    while not is_given_up and not await seat.may_leave():
        tell_once(STAYING)
        await asyncio.sleep(0.2)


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
        _tell_what_is_kept([await studio.jobs.get(job.id) for job in jobs])
        raise
    for job in jobs:
        if job.origin is Origin.RECOVERED:
            tell(f"Recovered {job.handle} after a lost reply. If it is not yours: `jobs not-mine {job.id}`.")
    return jobs


def _tell_what_is_kept(jobs: list[Job]) -> None:
    paid = [job for job in jobs if job.charged is not Charged.NO]
    if sent := [job.id for job in paid if not job.is_reading and not job.is_finished]:
        tell(f"Already sent: {', '.join(sent)}. `jobs --wait` collects, and `jobs cancel ID` stops.")
    if read := [job.id for job in paid if job.is_reading]:
        tell(f"Already sent: {', '.join(read)}. `jobs result ID` gives the words without paying again.")


async def already_asked(studio: "Studio", quotes: Sequence["Quote"]) -> list[Job]:
    """The jobs that an earlier run of this command left waiting, such as under a billing hold."""
    from mediastudio.jobs.readings import twin_among

    waiting = [job for job in await studio.jobs.listing(0) if not job.needs_person]
    if (twin := twin_among(waiting, [quote.as_job(PERSON) for quote in quotes])) is None:
        return []
    tell(f"Going on with {twin.id}, which asks for the same, so that it is paid for once.")
    return await studio.jobs.in_group(twin)


async def failure_of(studio: "Studio", job: Job) -> ResultFailure:
    if obstacle := await studio.jobs.obstacle(job):
        way_on = _WAYS_ON.get(job.state, "`jobs --wait` carries on")
        way_on = _SEND_AGAIN if job.is_reading and job.state is State.UNKNOWN else way_on
        message = f"{obstacle.message} Job {job.id} is kept: {way_on}, and `jobs cancel` drops it."
        return ResultFailure(obstacle.code, message, job_json(job))
    message = f"{str(job.error_message).rstrip('.')}.{'' if job.is_local else _CHARGES[job.charged]}"
    return ResultFailure(job.error_code or job.state, message, job_json(job))
