"""The `film render` command."""

import asyncio
import functools
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mediastudio.cli.consent import ask_about_files, with_consent
from mediastudio.cli.delivery import tell_cautions, tell_reads
from mediastudio.cli.job_progress import cancel_unpaid, failure_of, wait_for_own
from mediastudio.cli.options import json_option, yes_option
from mediastudio.cli.output import ResultFailure, print_json, print_lines, print_table, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.errors import StudioError
from mediastudio.films.film import Film
from mediastudio.films.report import FilmReport, ShotReport, speak_before_paying
from mediastudio.jobs.job import Job
from mediastudio.library.amounts import counted
from mediastudio.runs.run import Consent
from mediastudio.studio.films.results import report_json
from mediastudio.studio.jobs.results import Json, asset_json
from mediastudio.studio.requests.films import (
    SUBTITLE_FORMATS,
    FilmOutput,
    film_for,
    finished,
    first_trouble,
    outside_files_remark,
    planned,
    save_film,
)

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


@click.command()
@click.argument("name", metavar="FILE|NAME")
@click.option("--draft", is_flag=True, help="Spend nothing: free stand-ins replace what is not yet paid for.")
@click.option("--dry-run", is_flag=True, help="Show what it would read and cost, with its times, and stop.")
@click.option("-o", "--output", metavar="PATH", help=".mp4, .webm, .srt, .vtt, or .otio with its media.")
@click.option(
    "--subtitles", type=click.Choice(SUBTITLE_FORMATS, case_sensitive=False), help="Save these beside it."
)
@click.option("--aspect-ratio", metavar="W:H", help="Another shape than its own, such as 9:16, 1:1 or 16:9.")
@yes_option
@json_option
def render(
    name: str,
    draft: bool,
    dry_run: bool,
    output: str | None,
    subtitles: str | None,
    aspect_ratio: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Make the lines and shots that are missing, and then the film. Run it again after a stop or an edit.

    NAME is a saved film, as `film list` gives them.
    """
    wanted = FilmOutput.checked(output, subtitles, draft)

    async def work(studio: "Studio") -> None:
        film = await film_for(studio, name, folder=Path.cwd(), aspect_ratio=aspect_ratio)
        plan = await planned(studio, film, wanted)
        tell_reads(plan.reads, lists_all=dry_run)
        if notice := await studio.downloads.film_notice(film):
            tell(notice)
        if plan.sent_from_outside:
            remark = outside_files_remark(plan.sent_from_outside, "would go to CoreSpeed")
            ask_about_files(remark, yes or dry_run)
        if dry_run:
            _print_plan(film, plan, as_json)
            return
        wait = functools.partial(wait_for_own, studio)
        await speak_before_paying(plan, lambda: studio.films.speak(film), wait)
        started = await _start(studio, film, wanted, plan, yes)
        await _deliver(studio, film, wanted, started, await wait(list(started.jobs)), as_json)

    in_studio(work)


async def _start(studio: "Studio", film: Film, wanted: FilmOutput, plan: FilmReport, yes: bool) -> FilmReport:
    """The notes come before the question, since they may tell how to pay less."""
    if not plan.price.is_free:
        plan = await studio.films.preview(film, wanted.scope)
    for number, shot in enumerate(plan.shots, 1):
        if remark := _remark_on(shot):
            tell(f"Shot {number}: {remark}")

    async def start(consent: Consent) -> FilmReport:
        started = await studio.films.start(film, wanted.scope, wanted.format, consent)
        if not started.price.is_free and not consent.to_question:
            tell(started.price.sentence)
        return started

    try:
        return await with_consent(start, yes)
    except asyncio.CancelledError:
        # Ctrl+C may come after the jobs are queued and before the answer, and the window would start them.
        await cancel_unpaid(studio, await studio.films.under_way(film, wanted.scope))
        raise


def _print_plan(film: Film, plan: FilmReport, as_json: bool) -> None:
    from mediastudio.catalog.money import amount_text

    length = f"{'' if all(shot.is_timed for shot in plan.shots) else 'about '}{plan.duration:.1f} s"
    tell(f"{film.name}, {counted(len(plan.shots), 'shot')}, {length}: {plan.price.sentence}")
    if as_json:
        print_json(_result_json(plan, "planned"))
        return
    lines = []
    for number, shot in enumerate(plan.shots, 1):
        seconds = f"{'' if shot.is_timed else 'about '}{shot.end - shot.start:.1f} s"
        credits = shot.credits
        price = "cost known afterwards" if credits is None else amount_text(credits) if credits else "free"
        lines.append((f"shot {number}", f"at {shot.start:.1f} s", seconds, price, _remark_on(shot)))
    print_table(lines)


def _remark_on(shot: ShotReport) -> str:
    stand_ins = f"Stand-in {' and '.join(shot.stand_ins)}." if shot.stand_ins else ""
    return f"{stand_ins} {shot.note}".strip()


async def _deliver(
    studio: "Studio", film: Film, wanted: FilmOutput, started: FilmReport, ended: list[Job], as_json: bool
) -> None:
    if trouble := first_trouble(started, ended):
        job, place = trouble
        failure = await failure_of(studio, job)
        advice = " Running it again makes only what is missing." if job.is_finished and place else ""
        status = failure.result["status"] if job.is_finished else "waiting"
        result = _result_json(started, status) | {"job_id": job.id}
        raise ResultFailure(failure.code, place + failure.message + advice, result)
    report = await finished(studio, film, wanted, started)
    assets = ended[-1].assets if wanted.format else ()
    result = _result_json(report, "succeeded")
    result["assets"] = [await asset_json(asset, studio.assets) for asset in assets]
    result["job_id"] = ended[-1].id if wanted.format else None
    try:
        result["saved"] = [str(path) for path in await save_film(studio, film, wanted, ended)]
    except StudioError as error:
        comfort = "What was made is safe in the library, and another run saves it for nothing."
        raise ResultFailure(error.code, f"{error.message} {comfort}", result) from error
    tell_cautions(assets[0].caution if assets else report.caution)
    if as_json:
        print_json(result)
    else:
        print_lines(result["saved"] or [await studio.assets.path(asset) for asset in assets])


def _result_json(report: FilmReport, status: str) -> Json:
    about: Json = {"status": status, "run_id": report.run_id, "job_id": None, "assets": [], "saved": []}
    files = {"reads": report.reads, "sent_from_outside": report.sent_from_outside}
    return about | report_json(report) | files
