"""`jobs`."""

import datetime
import textwrap
from typing import TYPE_CHECKING

import click

from mediastudio.catalog.money import credits_text
from mediastudio.cli.generate import deliver, output_option
from mediastudio.cli.output import ResultFailure, json_option, print_json, print_table, tell
from mediastudio.cli.running import failure_of, in_studio, see_through, wait_for
from mediastudio.jobs.job import Charged, Job, State
from mediastudio.studio.results import job_json, job_result_json

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


@click.group(invoke_without_command=True)
@click.option("--wait", is_flag=True, help="First carry on with all unfinished jobs.")
@click.option("--limit", default=50, type=click.IntRange(0, 10_000), help="How many finished jobs to list.")
@json_option
@click.pass_context
def jobs(context: click.Context, wait: bool, limit: int, as_json: bool) -> None:
    """List this studio's jobs, or settle one."""
    context.obj = as_json
    if context.invoked_subcommand is None:
        in_studio(lambda studio: _list(studio, wait, limit, as_json))


@jobs.command()
@click.argument("job_id", metavar="ID")
@json_option
@click.pass_obj
def cancel(json_given_earlier: bool, job_id: str, as_json: bool) -> None:
    """Stop a job. If it finishes first, its result is collected."""

    async def work(studio: "Studio") -> None:
        await studio.account.load_key()
        [job] = await wait_for(studio, [await studio.jobs.cancel(job_id)])
        if not job.is_finished:
            raise await failure_of(studio, job)
        if as_json or json_given_earlier:
            print_json(await job_result_json(job, studio.assets))
        else:
            print_table([_row(job)])

    in_studio(work)


@jobs.command()
@click.argument("job_id", metavar="ID")
@output_option
@json_option
@click.pass_obj
def retry(json_given_earlier: bool, job_id: str, output: str | None, as_json: bool) -> None:
    """Run a failed or canceled job again, and wait. A job whose outcome is unknown may be paid for twice."""

    async def work(studio: "Studio") -> None:
        await studio.account.load_key()
        job = await see_through(studio, await studio.jobs.retry(job_id))
        await deliver(studio, job, output, as_json or json_given_earlier)

    in_studio(work)


@jobs.command()
@json_option
@click.pass_context
def pause(context: click.Context, as_json: bool) -> None:
    """Start no more jobs, here or in the window."""
    _set_paused(True, as_json or context.obj)


@jobs.command()
@json_option
@click.pass_context
def resume(context: click.Context, as_json: bool) -> None:
    """Let jobs start again. `jobs --wait` then runs those that are queued."""
    _set_paused(False, as_json or context.obj)


def _set_paused(paused: bool, as_json: bool) -> None:
    in_studio(lambda studio: studio.jobs.set_paused(paused))
    if as_json:
        print_json({"paused": paused})


async def _list(studio: "Studio", wait: bool, limit: int, as_json: bool) -> None:
    waited: list[Job] = []
    if wait:
        await studio.account.load_key()
        await studio.jobs.carry_on()
        waited = await wait_for(studio, await studio.jobs.listing(finished=0))
    listed = sorted(await studio.jobs.listing(limit), key=lambda job: job.created_at, reverse=True)
    paused = (await studio.jobs.status()).paused
    result = {"jobs": [job_json(job) for job in listed], "paused": paused}
    if not as_json:
        print_table([_row(job) for job in listed])
        if paused or not listed:
            tell("The queue is paused." if paused else "No jobs yet.")
    if stuck := [job for job in waited if not job.is_finished]:
        failure = await failure_of(studio, stuck[0])
        raise ResultFailure(failure.code, failure.message, result)
    if as_json:
        print_json(result)


def _row(job: Job) -> tuple[str, ...]:
    cost = (
        "free"
        if job.is_local
        else "cost unknown"
        if job.estimate is None
        else f"≈ {credits_text(job.estimate)}"
    )
    if job.is_finished and not job.is_local and job.charged is Charged.NO:
        cost = "not charged"
    about = job.error_message if job.state in (State.FAILED, State.UNKNOWN) else job.prompt[:200]
    when = datetime.datetime.fromtimestamp(job.created_at).strftime("%Y-%m-%d %H:%M")
    return job.id, job.state, when, job.model_id, cost, textwrap.shorten(about or "", 60, placeholder="…")
