"""The `ask` command, which answers a question about a file."""

from decimal import Decimal
from typing import TYPE_CHECKING

import click

from mediastudio.catalog.money import read_credits
from mediastudio.cli.consent import start_runs
from mediastudio.cli.job_progress import failure_of, wait_for_own
from mediastudio.cli.options import backend_option, fresh_option, json_option, parsed_with, yes_option
from mediastudio.cli.output import print_json, print_lines, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.jobs.job import Job, State
from mediastudio.runs.run import RunPlan
from mediastudio.studio.jobs.results import job_json
from mediastudio.studio.requests.transcripts import quote_question
from mediastudio.transcripts.answer import CUT_OFF
from mediastudio.transcripts.times import clock, read_time

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


@click.command()
@click.argument("file")
@click.argument("question")
@backend_option
@click.option(
    "--start",
    metavar="TIME",
    callback=parsed_with(read_time),
    help="Video: look from here, such as 90 or 1:30.",
)
@click.option("--end", metavar="TIME", callback=parsed_with(read_time), help="Video: and up to here.")
@click.option(
    "--max-credits",
    metavar="N",
    callback=parsed_with(read_credits),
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
    from mediastudio.studio.transcripts.questions import VideoRange

    async def work(studio: "Studio") -> None:
        video_range = VideoRange(start=start, end=end, credits=max_credits)
        quote = await quote_question(
            studio, file, question, backend=backend, video_range=video_range, fresh=fresh
        )
        started = await start_runs(studio, [RunPlan.of([quote])], yes)
        [job] = await wait_for_own(studio, started.jobs)
        await deliver_answer(studio, job, as_json)

    in_studio(work)


async def deliver_answer(studio: "Studio", job: Job, as_json: bool) -> None:
    from mediastudio.studio.jobs.text_results import answer_json

    if job.state is not State.SUCCEEDED:
        raise await failure_of(studio, job)
    answer = await studio.questions.get(job.id)
    if as_json:
        print_json(job_json(job) | answer_json(answer))
    else:
        print_lines(answer.text.splitlines())
    if not answer.text:
        tell("The answer is empty.")
    if answer.truncated:
        tell(CUT_OFF)
    if (start := answer.next_start) is not None:
        tell(f"That covers the video up to {clock(start)}. To go on, add --start {round(start, 2)}.")
