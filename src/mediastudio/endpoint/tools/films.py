"""The tool that renders a film."""

import asyncio
from typing import Annotated, Any

from pydantic import Field

from mediastudio.endpoint.replies import Reply
from mediastudio.endpoint.schemas import record, rows, text, typed
from mediastudio.endpoint.tool import (
    Arguments,
    Cursor,
    Effect,
    ToolCall,
    Wait,
    cursor_number,
    document_or_name,
    tool,
)
from mediastudio.endpoint.tools.job_replies import with_shots
from mediastudio.endpoint.tools.job_waits import await_job
from mediastudio.endpoint.waiting import sending_progress
from mediastudio.errors import StudioError
from mediastudio.films.film import FilmScope
from mediastudio.films.report import FilmReport
from mediastudio.jobs.job import DEPENDENCY_FAILED
from mediastudio.studio.films.results import report_json
from mediastudio.studio.requests.films import film_for, first_trouble

PREPARATION_SECONDS = 40  # For fetching its links and speaking its free lines, however short the wait.

_SLOW_INPUT = "Nothing has been paid for, since its lines or its links are not ready yet. Send it again."
_RESULT = record(
    {"status": text("As for media__generate, or `planned` for a dry run.")},
    {
        "job_id": text(),
        "estimated_credits": typed("number", "For the whole film.", nullable=True),
        "duration": typed("number"),
        "shots": rows(typed("object"), "Each has `start` and `end`."),
        "assets": rows(typed("object")),
    },
)


class RenderArguments(Arguments):
    # It has no type, since several clients cannot pass on a choice of two.
    film: Annotated[Any, Field(description="The document, or a saved film's name.")]
    draft: Annotated[bool, Field(description="Free: marked stand-ins replace what is unpaid.")] = False
    dry_run: Annotated[bool, Field(description="Only check, time and price it.")] = False
    wait_seconds: Wait = 45
    cursor: Cursor = ""


@tool("Render a film", Effect.ADDS, _RESULT, is_repeatable=False, reaches_out=True)
async def film__render(call: ToolCall, given: RenderArguments) -> Reply:
    """Makes a narrated MP4 from shots, and answers as media__generate does. A document: `{"name": "Tides",
    "aspect_ratio": "9:16", "voice": "john", "music": {"file": ID}, "captions": {"style": "highlight"},
    "shots": [{"title": "Tides", "duration": 2}, {"file": ID, "motion": "zoom_in", "narration": "The sea
    climbs."}, {"model": MODEL, "input": {"prompt": "A moon"}, "transition": "dissolve"}]}`. Files are asset
    ids. A shot lasts as long as its narration, and also takes `text`, `fit`, `start` and `end`. Your
    allowance must cover the total, and nothing is paid for twice. The person finds it in Films."""
    films = call.studio.agent_films
    scope = FilmScope(is_draft=given.draft)
    try:
        async with asyncio.timeout(max(given.wait_seconds, PREPARATION_SECONDS)):
            film = await film_for(call.studio, document_or_name("film", given.film), folder=None)
            if given.dry_run:
                plan = await films.preview(call.agent, film, scope)
                return _with_report(Reply({"status": "planned", "assets": []}), plan, given)
            with sending_progress(call, lambda: "Speaking its lines."):
                started = await films.start(call.agent, film, scope)
    except TimeoutError:
        raise StudioError("timeout", _SLOW_INPUT, retryable=True) from None
    reply = await await_job(call, started.jobs[-1], given.wait_seconds, is_new=True)
    jobs = [await call.studio.jobs.get(job.id) for job in started.jobs]
    if times := jobs[-1].facts.get("shots"):
        started = started.with_times([(shot["start"], shot["end"]) for shot in times])
    trouble = first_trouble(started, jobs)
    if trouble and reply.data.get("error", {}).get("cause") == DEPENDENCY_FAILED:
        job, place = trouble
        reply.data["error"] |= {"message": place + job.error.message, "cause": job.error.code}
    return _with_report(reply, started, given)


def _with_report(reply: Reply, report: FilmReport, given: RenderArguments) -> Reply:
    about = report_json(report)
    return with_shots(reply._replace(data=reply.data | about), about["shots"], cursor_number(given.cursor))
