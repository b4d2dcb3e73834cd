"""Waiting for a command's jobs, and saying why one did not succeed."""

import asyncio
import sys
from typing import TYPE_CHECKING

import click

from mediastudio.cli.output import ProgressLine, ResultFailure, printable, tell
from mediastudio.jobs.job import Charged, Job, State
from mediastudio.studio.jobs.results import job_json

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

_CHARGES = {
    Charged.NO: " Not charged.",
    Charged.MAYBE: " It may have been charged.",
    Charged.YES: " It was charged.",
}
_SEND_AGAIN = "`jobs retry` sends it again, which may pay a second time"
_ADVICE = {
    State.UNKNOWN: "`jobs adopt` looks for it at CoreSpeed",
    State.AWAITING_APPROVAL: "`jobs retry` goes ahead",
}


async def wait_for(studio: "Studio", jobs: list[Job]) -> list[Job]:
    """Shows progress until each job has finished or needs the person."""
    line = ProgressLine()
    try:
        with studio.events.listening(line.on_event):
            return [await studio.jobs.wait(job.id) for job in jobs]
    finally:
        line.clear()


async def wait_for_own(studio: "Studio", jobs: list[Job]) -> list[Job]:
    """Like `wait_for`, for a command's own jobs. Ctrl+C cancels those that have cost nothing."""
    try:
        jobs = await wait_for(studio, jobs)
        while await settle_new_prices(studio, jobs):
            jobs = await wait_for(studio, jobs)
    except asyncio.CancelledError:
        await cancel_unpaid(studio, jobs)
        raise
    for job in jobs:
        tell_if_unconfirmed(job)
    return jobs


async def cancel_unpaid(studio: "Studio", jobs: list[Job]) -> None:
    jobs = [await studio.jobs.get(job.id) for job in jobs]
    await studio.jobs.cancel_all([job.id for job in jobs if job.charged is Charged.NO])
    tell_what_is_kept([await studio.jobs.get(job.id) for job in jobs])


async def settle_new_prices(studio: "Studio", jobs: list[Job]) -> bool:
    """At a terminal, asks about the jobs whose price has risen. Returns whether it did."""
    repriced = [job for job in jobs if job.error_code == "price_changed" and sys.stdin.isatty()]
    if not repriced:
        return False
    each = f" That is for each of {len(repriced)} jobs." if len(repriced) > 1 else ""
    is_agreed = click.confirm(printable(f"{repriced[0].error_message}{each} Go on?"), err=True)
    for job in repriced:
        if is_agreed:
            await studio.jobs.retry(job.id)
        else:
            await studio.jobs.cancel(job.id)
    return True


def tell_if_unconfirmed(job: Job) -> None:
    if job.is_unconfirmed:
        tell(
            f"Recovered {job.handle} after a lost reply, so it may be a colleague's. No later work uses it "
            f"yet. If it is yours: `jobs confirm {job.id}`. If it is not: `jobs not-mine {job.id}`."
        )


def tell_what_is_kept(jobs: list[Job]) -> None:
    paid = [job for job in jobs if job.charged is not Charged.NO]
    if sent := [job.id for job in paid if not job.traits.is_single_call and not job.is_finished]:
        tell(f"Already sent: {', '.join(sent)}. `jobs --wait` collects, and `jobs cancel ID` stops.")
    if single_calls := [job.id for job in paid if job.traits.is_single_call]:
        tell(
            f"Already sent: {', '.join(single_calls)}. `jobs result ID` gives the words without paying again."
        )


def advice_for(job: Job) -> str:
    """How to settle a job that needs the person."""
    advice = _ADVICE.get(job.state, "`jobs --wait` carries on")
    if job.traits.is_single_call and job.state is State.UNKNOWN:
        advice = _SEND_AGAIN
    whole_run = f" `jobs cancel {job.group_id}` drops its whole run." if job.group_id else ""
    return f"Job {job.id} is kept: {advice}, and `jobs cancel` drops it.{whole_run}"


async def failure_of(studio: "Studio", job: Job) -> ResultFailure:
    if obstacle := await studio.jobs.obstacle(job):
        return ResultFailure(obstacle.code, f"{obstacle.message} {advice_for(job)}", job_json(job))
    message = f"{str(job.error_message).rstrip('.')}.{'' if job.is_local else _CHARGES[job.charged]}"
    return ResultFailure(job.error_code or job.state, message, job_json(job))
