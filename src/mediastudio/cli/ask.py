"""`ask`."""

from decimal import Decimal
from typing import TYPE_CHECKING

import click

from mediastudio.catalog.money import read_credits
from mediastudio.cli.consent import fresh_option, start_runs, yes_option
from mediastudio.cli.drive_files import asset_or_drive_file
from mediastudio.cli.job_progress import failure_of, see_through
from mediastudio.cli.output import json_option, plain, print_json, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.cli.transcribe import backend_option
from mediastudio.cli.values import read_by
from mediastudio.jobs.job import Job, State
from mediastudio.runs.run import RunPlan
from mediastudio.studio.jobs.results import job_json
from mediastudio.transcripts.answer import CUT_OFF
from mediastudio.transcripts.times import clock, read_time

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


@click.command()
@click.argument("file")
@click.argument("question")
@backend_option
@click.option(
    "--start", metavar="TIME", callback=read_by(read_time), help="Video: look from here, such as 90 or 1:30."
)
@click.option("--end", metavar="TIME", callback=read_by(read_time), help="Video: and up to here.")
@click.option(
    "--max-credits",
    metavar="N",
    callback=read_by(read_credits),
    help="Hosted video: watch as much as this pays for.",
)
@fresh_option
@yes_option
@json_option
def ask(
    file: str,
    question: str,
    backend: str,
    start: float | None,
    end: float | None,
    max_credits: Decimal | None,
    fresh: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Ask QUESTION about a picture, a video or a recording.

    FILE is a path, an asset id or an https link. The hosted backend also takes a YouTube link, and a path
    or a file id in Drive.
    """
    from mediastudio.studio.transcripts.questions import VideoRange, is_left_to_service

    async def work(studio: "Studio") -> None:
        is_link = is_left_to_service(file, backend)
        subject = file.strip() if is_link else await asset_or_drive_file(studio, file, backend)
        quote = await studio.questions.quote(
            subject, question, backend, VideoRange(start, end, max_credits), fresh=fresh
        )
        started = await start_runs(studio, [RunPlan.of([quote])], yes)
        [job] = await see_through(studio, started.jobs)
        await deliver_answer(studio, job, as_json)

    in_studio(work)


async def deliver_answer(studio: "Studio", job: Job, as_json: bool) -> None:
    from mediastudio.studio.jobs.text_results import answer_json

    if job.state is not State.SUCCEEDED:
        raise await failure_of(studio, job)
    answer = await studio.questions.get(job.id)
    if as_json:
        print_json(job_json(job) | answer_json(answer))
    for line in [] if as_json else answer.text.splitlines():
        click.echo(plain(line))
    if not answer.text:
        tell("The answer is empty.")
    if answer.truncated:
        tell(CUT_OFF)
    if (start := answer.next_start) is not None:
        tell(f"That covers the video up to {clock(start)}. To go on, add --start {round(start, 2)}.")
