"""The `jobs` command, which lists jobs and settles those that need the person."""

import datetime
import textwrap
from typing import TYPE_CHECKING

import click

from mediastudio.catalog.money import estimate_text
from mediastudio.cli.ask import deliver_answer
from mediastudio.cli.consent import with_consent
from mediastudio.cli.delivery import deliver
from mediastudio.cli.job_progress import failure_of, tell_if_unconfirmed, wait_for, wait_for_own
from mediastudio.cli.options import json_option, output_option, yes_option
from mediastudio.cli.output import ResultFailure, print_json, print_table, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.cli.transcript_output import Destination, deliver_transcript
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Charged, Job, Origin, ResultView, State
from mediastudio.studio.jobs.results import job_json, job_result_json, listed_job_json
from mediastudio.studio.requests.adoption import adopt_job

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

_RUN_PREFIX = "grp_"


@click.group(invoke_without_command=True)
@click.option("--wait", is_flag=True, help="First carry on with all unfinished jobs.")
@click.option("--org", is_flag=True, help="List the whole organization's jobs at CoreSpeed instead.")
@click.option("--limit", default=50, type=click.IntRange(0, 10_000), help="How many finished jobs to list.")
@json_option
@click.pass_context
def jobs(context: click.Context, wait: bool, org: bool, limit: int, as_json: bool) -> None:
    """List this studio's jobs, or settle one."""
    if context.invoked_subcommand:
        return
    if org:
        in_studio(lambda studio: _list_organization(studio, as_json))
    else:
        in_studio(lambda studio: _list(studio, wait=wait, limit=limit, as_json=as_json))


@jobs.command()
@click.argument("job_id", metavar="ID")
@click.option("-y", "--yes", is_flag=True, help="Even if it was recovered, and so may be a colleague's.")
@json_option
def cancel(job_id: str, yes: bool, as_json: bool) -> None:
    """Stop a job, or a whole run by the grp_ id that `jobs` lists. What finishes first is collected."""

    async def work(studio: "Studio") -> None:
        await studio.account.load_key()
        if job_id.startswith(_RUN_PREFIX):
            await _cancel_run(studio, job_id, as_json)
            return
        try:
            [job] = await wait_for(studio, [await studio.jobs.cancel(job_id, even_if_not_ours=yes)])
        except StudioError as error:
            advice = " Add --yes to go ahead." if error.code == "confirmation_required" else ""
            raise StudioError(error.code, error.message + advice) from error
        if not job.is_finished:
            raise await failure_of(studio, job)
        await _show(studio, job, as_json)

    in_studio(work)


@jobs.command()
@click.argument("job_id", metavar="ID")
@output_option
@yes_option
@json_option
def retry(job_id: str, output: str | None, yes: bool, as_json: bool) -> None:
    """Run a job again, or accept its new rate, and wait. One of unknown outcome may be paid for twice."""

    async def work(studio: "Studio") -> None:
        await studio.account.load_key()
        await _check_output(studio, await studio.jobs.get(job_id), output)
        retried = await with_consent(lambda consent: studio.jobs.retry_all([job_id], consent), yes)
        await _deliver(studio, retried, output, as_json)

    in_studio(work)


@jobs.command("result")
@click.argument("job_id", metavar="ID")
@output_option
@json_option
def result_(job_id: str, output: str | None, as_json: bool) -> None:
    """Wait for a job, and print or save its files, its transcript or its answer."""

    async def work(studio: "Studio") -> None:
        job = await studio.jobs.get(job_id)
        await _check_output(studio, job, output)
        parts = await studio.jobs.parts_of(job)
        await _deliver(studio, await wait_for(studio, parts), output, as_json)

    in_studio(work)


@jobs.command()
@click.argument("job_id", metavar="ID")
@click.argument("remote_id", metavar="[REMOTE_ID]", required=False)
@output_option
@json_option
def adopt(job_id: str, remote_id: str | None, output: str | None, as_json: bool) -> None:
    """Collect a job from CoreSpeed, which is free.

    ID is one of `jobs --org`, or a job of ours whose outcome is unknown. If several could be that, name one.
    """

    async def work(studio: "Studio") -> None:
        await deliver(studio, [await adopt_job(studio, job_id, remote_id)], output, as_json)

    in_studio(work)


@jobs.command()
@click.argument("job_id", metavar="ID")
@json_option
def confirm(job_id: str, as_json: bool) -> None:
    """Say that a recovered job is yours, so that later work may use its files."""

    async def work(studio: "Studio") -> None:
        await _show(studio, await studio.organization.confirm(job_id), as_json)

    in_studio(work)


@jobs.command("not-mine")
@click.argument("job_id", metavar="ID")
@json_option
def not_mine(job_id: str, as_json: bool) -> None:
    """Undo the adoption of a recovered job, whose outcome is then unknown again. Its files lose our name."""

    async def work(studio: "Studio") -> None:
        await _show(studio, await studio.organization.not_mine(job_id), as_json)

    in_studio(work)


@jobs.command()
@json_option
def pause(as_json: bool) -> None:
    """Start no more jobs, here or in the window."""
    _set_paused(True, as_json)


@jobs.command()
@json_option
def resume(as_json: bool) -> None:
    """Let jobs start again. `jobs --wait` then runs those that are queued."""
    _set_paused(False, as_json)


def _set_paused(paused: bool, as_json: bool) -> None:
    in_studio(lambda studio: studio.jobs.set_paused(paused))
    if as_json:
        print_json({"paused": paused})


async def _cancel_run(studio: "Studio", run_id: str, as_json: bool) -> None:
    run = await studio.runs.cancel(run_id)
    ended = await wait_for(studio, [job for job in run.jobs if job.group_id == run_id])
    if as_json:
        print_json({"jobs": [job_json(job) for job in ended]})
    else:
        print_table([_row(job) for job in ended])


async def _check_output(studio: "Studio", job: Job, output: str | None) -> None:
    """Refuses an -o that cannot be used, before anything is paid for."""
    if output and job.traits.view is ResultView.ANSWER:
        raise click.UsageError("An answer is printed, so it takes no -o.")
    if output and job.traits.view is ResultView.TRANSCRIPT and job.needs is None:
        # A job that still needs an earlier step has no recording to check against.
        Destination.of(output).check(await studio.assets.get(job.input["media"]))


async def _deliver(studio: "Studio", parts: list[Job], output: str | None, as_json: bool) -> None:
    """Waits for the jobs that make one result, and prints it as the command that started them would."""
    if parts[0].traits.view is ResultView.FILES:
        await deliver(studio, parts, output, as_json)
        return
    parts = await wait_for_own(studio, parts)
    if parts[0].traits.view is ResultView.ANSWER:
        await deliver_answer(studio, parts[0], as_json)
        return
    result = await deliver_transcript(studio, parts, Destination.of(output), as_json=as_json)
    if as_json:
        print_json(result)


async def _show(studio: "Studio", job: Job, as_json: bool) -> None:
    if as_json:
        print_json(await job_result_json(job, studio.assets))
    else:
        print_table([_row(job)])


async def _list_organization(studio: "Studio", as_json: bool) -> None:
    rows = [listed_job_json(listed, ours) for listed, ours in await studio.organization.jobs()]
    if as_json:
        print_json({"jobs": rows})
    elif rows:
        names = ("job_id", "status", "created_at", "model", "studio_job_id")
        print_table([[row[name] or "" for name in names] for row in rows])
    else:
        tell("The organization has no recent jobs.")


async def _list(studio: "Studio", *, wait: bool, limit: int, as_json: bool) -> None:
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
        if any(job.traits.has_text and job.state is State.SUCCEEDED for job in waited):
            tell("`jobs result ID` prints a transcript or an answer.")
        for job in listed:
            if job.state is State.SUCCEEDED:
                tell_if_unconfirmed(job)
    if stuck := [job for job in waited if not job.is_finished]:
        failure = await failure_of(studio, stuck[0])
        raise ResultFailure(failure.code, failure.message, result)
    if as_json:
        print_json(result)


def _row(job: Job) -> tuple[str, ...]:
    about = job.error_message if job.error_message and job.error_code != "generation_canceled" else job.gist
    origin = "recovered, unconfirmed" if job.is_unconfirmed else job.origin
    return (
        job.id,
        job.state if job.origin is Origin.SUBMITTED else f"{job.state} ({origin})",
        datetime.datetime.fromtimestamp(job.created_at).strftime("%Y-%m-%d %H:%M"),
        job.model_id,
        _cost_text(job),
        job.group_id or "",
        textwrap.shorten(about or "", 60, placeholder="…"),
    )


def _cost_text(job: Job) -> str:
    if job.is_local:
        return "free"
    if job.is_finished and job.charged is Charged.NO:
        return "not charged"
    return "cost unknown" if job.estimate is None else estimate_text(job.estimate).lower()
