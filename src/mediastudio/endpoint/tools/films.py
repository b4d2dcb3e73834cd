"""The tool that renders a film."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any, Literal

from pydantic import Field

from mediastudio.endpoint.asset_replies import asset_rows, previews
from mediastudio.endpoint.replies import Reply
from mediastudio.endpoint.schemas import ASSET, NEXT_CURSOR, record, rows, text, typed
from mediastudio.endpoint.tool import (
    Arguments,
    Cursor,
    Effect,
    Save,
    ShortText,
    ToolCall,
    Wait,
    bad_arguments,
    cursor_number,
    document_or_name,
    tool,
)
from mediastudio.endpoint.tools.job_replies import download_json, with_shots
from mediastudio.endpoint.tools.job_waits import await_earlier_steps, await_job
from mediastudio.endpoint.waiting import sending_progress
from mediastudio.errors import StudioError
from mediastudio.films.film import Film, FilmScope
from mediastudio.films.report import FilmReport, VideoFormat
from mediastudio.jobs.job import DEPENDENCY_FAILED
from mediastudio.studio.agents.agent_films import scope_of_new_takes
from mediastudio.studio.films.results import report_json
from mediastudio.studio.requests.films import SUBTITLE_FORMATS, film_for, first_trouble

PREPARATION_SECONDS = 40  # For fetching its links and speaking its free lines, however short the wait.
MOST_FRESH = 8

_VIDEO_FORMATS: dict[str, VideoFormat] = {"mp4": "mp4", "webm": "webm"}
_NEW_TAKES = (
    "The next render, without `fresh`, uses these takes. To go back to an earlier one, give its asset as "
    "the shot's `file`."
)
_SLOW_INPUT = "Nothing has been paid for, since its lines or its links are not ready yet. Send it again."
_RESULT = record(
    {"status": text("As for media__generate, or `planned` for a dry run.")},
    {
        "job_id": text(),
        "estimated_credits": typed("number", "For the whole film.", nullable=True),
        "duration": typed("number"),
        "shots": rows(typed("object"), "Each has `start` and `end`."),
        "assets": rows(ASSET),
        "saved_as": text("Its name in Films."),
        "next_cursor": NEXT_CURSOR,
    },
)


class RenderArguments(Arguments):
    # It has no type, since several clients cannot pass on a choice of two.
    film: Annotated[Any, Field(description="The document, or a saved film's name.")]
    draft: Annotated[bool, Field(description="Free: marked stand-ins replace what is unpaid.")] = False
    dry_run: Annotated[bool, Field(description="Only check, time and price it.")] = False
    format: Annotated[
        Literal["mp4", "webm", "srt", "vtt", "otio"],
        Field(description="`otio` gives a ZIP file for an editor."),
    ] = "mp4"
    aspect_ratio: Annotated[ShortText, Field(description="In place of the film's own.")] = ""
    fresh: Annotated[
        list[int] | None,
        Field(max_length=MOST_FRESH, description="Only makes a new take of these shots, from 1."),
    ] = None
    save: Save = False
    wait_seconds: Wait = 45
    cursor: Cursor = ""


@tool("Render a film", Effect.ADDS, _RESULT, is_repeatable=False, reaches_out=True)
async def film__render(call: ToolCall, given: RenderArguments) -> Reply:
    """Makes a narrated video from shots, and answers as media__generate does. A document: `{"name": "Tides",
    "aspect_ratio": "9:16", "voice": "john", "music": {"file": ID}, "captions": {"style": "highlight"},
    "shots": [{"title": "Tides", "duration": 2}, {"file": ID, "motion": "zoom_in", "narration": "The sea
    climbs."}, {"model": MODEL, "input": {"prompt": "A moon"}, "transition": "dissolve"}]}`. Files are asset
    ids. A shot lasts as long as its narration. studio__get_saved has every key. Nothing is paid for twice.
    Past your allowance, the whole waits for the person, who also finds it in Films."""
    films = call.studio.agent_films
    video_format = _VIDEO_FORMATS.get(given.format)
    scope = FilmScope(is_draft=given.draft, only_timing=given.format in SUBTITLE_FORMATS)
    if given.fresh and given.draft:
        raise bad_arguments("A draft spends nothing, so it cannot go with fresh.")
    async with _preparing(given):
        document = document_or_name("film", given.film)
        film = await film_for(call.studio, document, folder=None, aspect_ratio=given.aspect_ratio)
        if given.fresh:
            scope = scope_of_new_takes(film, given.fresh)
            video_format = None
        plan = await films.preview(call.agent, film, scope)
        if given.save or not given.dry_run:
            film = await films.stored(call.agent, film)
        if given.dry_run:
            download = download_json(await call.studio.downloads.film_notice(film))
            return _with_report(Reply({"status": "planned", "assets": []} | download), film, plan, given)
        with sending_progress(call, lambda: "Speaking its lines."):
            started = await films.start(call.agent, film, scope, video_format, plan)
    if given.fresh:
        return await _await_takes(call, film, started, given)
    if video_format:
        return await _await_render(call, film, started, given)
    if unfinished := await await_earlier_steps(call, started.jobs, given.wait_seconds):
        return _with_report(unfinished, film, started, given)
    return await _exported(call, film, scope, started, given)


@asynccontextmanager
async def _preparing(given: RenderArguments) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(max(given.wait_seconds, PREPARATION_SECONDS)):
            yield
    except TimeoutError:
        raise StudioError("timeout", _SLOW_INPUT, retryable=True) from None


async def _await_render(call: ToolCall, film: Film, started: FilmReport, given: RenderArguments) -> Reply:
    reply = await await_job(call, started.jobs[-1], given.wait_seconds, is_new=True)
    jobs = [await call.studio.jobs.get(job.id) for job in started.jobs]
    if times := jobs[-1].facts.get("shots"):
        started = started.with_times([(shot["start"], shot["end"]) for shot in times])
    trouble = first_trouble(started, jobs)
    if trouble and reply.data.get("error", {}).get("cause") == DEPENDENCY_FAILED:
        job, place = trouble
        reply.data["error"] |= {"message": place + job.error.message, "cause": job.error.code}
    return _with_report(reply, film, started, given)


async def _await_takes(call: ToolCall, film: Film, started: FilmReport, given: RenderArguments) -> Reply:
    if unfinished := await await_earlier_steps(call, started.jobs, given.wait_seconds):
        return _with_report(unfinished, film, started, given)
    jobs = [await call.studio.jobs.get(job.id) for job in started.jobs]
    made = [job.assets[0] for job in jobs if job.assets and job.assets[0].kind != "audio"]
    about = {"status": "succeeded", "message": _NEW_TAKES, "assets": await asset_rows(call.studio, made)}
    reply = _with_report(Reply(about), film, started, given)
    return reply._replace(pictures=await previews(call.studio, made))


async def _exported(
    call: ToolCall, film: Film, scope: FilmScope, started: FilmReport, given: RenderArguments
) -> Reply:
    """Subtitles or a timeline, once the film's parts are made."""
    studio = call.studio
    with sending_progress(call, lambda: "Writing the file."):
        asset = await studio.agent_film_exports.make(call.agent, film, given.format, given.draft)
    latest = await studio.agent_films.preview(call.agent, film, scope)
    timed = started.with_times([(shot.start, shot.end) for shot in latest.shots])
    [row] = await asset_rows(studio, [asset], with_files=True)
    row |= {"caution": latest.caution} if latest.caution else {}
    return _with_report(Reply({"status": "succeeded", "assets": [row]}), film, timed, given)


def _with_report(reply: Reply, film: Film, report: FilmReport, given: RenderArguments) -> Reply:
    about = report_json(report)
    if not given.dry_run:
        del about["cost"]  # It says what is still to be made, which is no longer true once that has begun.
    if reply.data.get("status") == "running" and about["estimated_credits"] == 0:
        # A repeated call adds nothing to the price, but the job that it found still has its own.
        about["estimated_credits"] = reply.data.get("estimated_credits")
    if film.id:
        about["saved_as"] = film.name
    return with_shots(reply._replace(data=reply.data | about), about["shots"], cursor_number(given.cursor))
