"""The tool that speaks a script or a book, and checks it."""

import asyncio
from typing import Annotated, Literal

from pydantic import Field, WithJsonSchema

from mediastudio.endpoint.replies import Reply, paged_from
from mediastudio.endpoint.schemas import ASSET, NEXT_CURSOR, Json, record, rows, text, typed
from mediastudio.endpoint.tool import (
    Arguments,
    Cursor,
    DryRun,
    Effect,
    NonBlankText,
    Save,
    ShortText,
    ToolCall,
    Wait,
    bad_arguments,
    cursor_number,
    tool,
)
from mediastudio.endpoint.tools.job_replies import download_json
from mediastudio.endpoint.tools.job_waits import await_earlier_steps, await_job
from mediastudio.errors import StudioError
from mediastudio.jobs.job import DEPENDENCY_FAILED, State
from mediastudio.runs.run import RunPrice
from mediastudio.studio.agents.agent_script_sources import (
    plan_for_agent,
    script_from_lines,
    script_from_manuscript,
)
from mediastudio.studio.agents.agent_scripts import StartedScript, takes_seen_by, with_takes_chosen
from mediastudio.studio.requests.scripts import LONGEST_PAUSE, PlannedScript, ScriptOptions, check_speakable
from mediastudio.voices.chapters import chapters_of
from mediastudio.voices.export_options import ExportOptions
from mediastudio.voices.script import Line, LineRole, Script

MOST_SCRIPT_LINES = 1000  # In `lines`. A manuscript may have as many as one run has jobs.
MOST_RESPELLINGS = 200
MOST_FRESH = 50
PREPARATION_SECONDS = 30  # For looking up its voices and their rates, however short the wait.

_SLOW_INPUT = "Nothing has been paid for, since its voices took too long to look up. Send it again."
_MARKED = "Mend a marked line with `say_as`, or with a new take by `fresh`. Whisper also mishears."
_RESULT = record(
    {"status": text("As for media__generate, or `planned` for a dry run, or `checked`.")},
    {
        "job_id": text(),
        "estimated_credits": typed("number", nullable=True),
        "cast": typed("object", "Each speaker's voice."),
        "assets": rows(ASSET),
        "report": typed("object", "For `m4b` and `acx`: how the files stand against ACX's limits."),
        "takes": typed("object", "For each line in `fresh`: the `job_id` of each of its takes."),
        "marked": rows(typed("object"), "After `check`: each `line` that was not heard as it is written."),
        "saved_as": text(),
        "next_cursor": NEXT_CURSOR,
    },
)


class LineArguments(Arguments):
    speaker: Annotated[str, Field(max_length=100)] = ""
    text: str
    role: LineRole = "paragraph"
    pause: Annotated[float | None, Field(ge=0, le=LONGEST_PAUSE)] = None


# These are written out in place, since several clients cannot follow a `$ref`.
_LINE_OPTIONS = {
    "speaker": text(),
    "role": typed("string", "A `heading` begins a chapter.", enum=["paragraph", "heading", "run_on"]),
    "pause": typed("number"),
}
_Line = Annotated[LineArguments, WithJsonSchema(record({"text": text()}, _LINE_OPTIONS))]
_Texts = Annotated[dict[NonBlankText, NonBlankText] | None, WithJsonSchema(typed("object"))]


class SpeakScriptArguments(Arguments):
    lines: Annotated[list[_Line] | None, Field(min_length=1, max_length=MOST_SCRIPT_LINES)] = None
    manuscript: Annotated[ShortText, Field(description="Or a text, Markdown, Word or PDF asset.")] = ""
    script: Annotated[ShortText, Field(description="Or a saved script's name.")] = ""
    cast: Annotated[
        dict[ShortText, NonBlankText] | None,
        WithJsonSchema(typed("object")),
        Field(description="A voice's id or name by speaker, such as `Narrator`. The others get free voices."),
    ] = None
    title: Annotated[str, Field(max_length=200)] = ""
    author: Annotated[str, Field(max_length=200)] = ""
    cover: Annotated[ShortText, Field(description="A picture's `asset_id`.")] = ""
    model: Annotated[ShortText, Field(description="For hosted voices.")] = ""
    speed: float | None = None
    pause: Annotated[float | None, Field(description="Seconds between lines.")] = None
    say_as: Annotated[
        _Texts, Field(max_length=MOST_RESPELLINGS, description='Respellings, as `{"SQL": "sequel"}`.')
    ] = None
    format: Annotated[
        Literal["mp3", "wav", "m4a", "flac", "opus", "m4b", "acx"],
        Field(description="`m4b` is an audiobook, and `acx` an MP3 for each chapter."),
    ] = "mp3"
    subtitles: Literal["srt", "vtt"] | None = None
    loudness: Annotated[float | None, Field(description="In LUFS.")] = None
    tracks: Annotated[bool, Field(description="A file for each speaker.")] = False
    check: Annotated[bool, Field(description="In place of a file, lists the lines that were misread.")] = (
        False
    )
    fresh: Annotated[
        list[int] | None, Field(max_length=MOST_FRESH, description="Lines, from 1, to speak again.")
    ] = None
    takes: Annotated[
        dict[int, NonBlankText] | None,
        WithJsonSchema(typed("object")),
        Field(description="By line, the `job_id` of the take to use in place of the newest."),
    ] = None
    save: Save = False
    dry_run: DryRun = False
    wait_seconds: Wait = 45
    cursor: Cursor = ""


@tool("Speak a script or a book", Effect.ADDS, _RESULT, is_repeatable=False, reaches_out=True)
async def voice__speak_script(call: ToolCall, given: SpeakScriptArguments) -> Reply:
    """Speaks `lines`, such as `[{"speaker": "Ann", "text": "Who is there?"}]`, or a whole `manuscript`, and
    answers as media__generate does, with one levelled recording or an audiobook with chapters. Past your
    allowance, the whole waits for the person. A line that has been spoken is not paid for again, so after an
    edit send the whole script."""
    if given.check and (given.fresh or given.dry_run):
        raise bad_arguments("check goes with neither fresh nor dry_run. Send it as a call of its own.")
    scripts = call.studio.agent_scripts
    fresh = {number - 1 for number in given.fresh or ()}
    export = ExportOptions(subtitles=given.subtitles or "", loudness=given.loudness, tracks=given.tracks)
    started = None
    try:
        async with asyncio.timeout(max(given.wait_seconds, PREPARATION_SECONDS)):
            planned = await _planned(call, given)
            script = planned.script
            if given.dry_run or given.check:
                price = await scripts.price(call.agent, script, planned.plan, fresh)
            else:
                started = await scripts.start(call.agent, script, planned.plan, given.format, export, fresh)
                price = started.price
    except TimeoutError:
        raise StudioError("timeout", _SLOW_INPUT, retryable=True) from None
    about = _about(script, price)
    if given.save:
        about["saved_as"] = await call.studio.saved_work.save_script(call.agent, script)
    if started:
        reply = await _await_mix(call, started, given)
        if reply.data.get("status") == "running" and about["estimated_credits"] == 0:
            del about["estimated_credits"]  # A repeated call adds nothing, but the job has its own price.
        about |= {"takes": await _takes_of(call, script, fresh)} if fresh else {}
    elif given.check:
        reply = await _checked(call, planned, given)
    else:
        download = download_json(await call.studio.downloads.notice(planned.plan.unspoken().model_uses))
        reply = Reply({"status": "planned", "message": price.sentence, "assets": []} | download)
    if note := " ".join(filter(None, [reply.data.get("note"), planned.speech_note, *planned.remarks[:5]])):
        about["note"] = note
    return reply._replace(data=reply.data | about)


async def _planned(call: ToolCall, given: SpeakScriptArguments) -> PlannedScript:
    script = await _source_of(call, given)
    options = ScriptOptions(
        cast=given.cast or {},
        model=given.model or None,
        speed=script.delivery.speed if given.speed is None else given.speed,
        pause=script.line_pause if given.pause is None else given.pause,
        title=given.title,
        author=given.author or None,
        cover=given.cover,
        respellings=given.say_as or {},
    )
    planned = await plan_for_agent(call.studio, call.agent, script, options)
    check_speakable(planned.plan)
    chosen = {number - 1: job_id for number, job_id in (given.takes or {}).items()}
    return planned._replace(script=with_takes_chosen(call.agent, planned.script, planned.plan, chosen))


async def _source_of(call: ToolCall, given: SpeakScriptArguments) -> Script:
    if sum(map(bool, (given.lines, given.manuscript, given.script))) != 1:
        raise bad_arguments("Give exactly one of lines, manuscript and script.")
    if given.manuscript:
        return await script_from_manuscript(call.studio, call.agent, given.manuscript)
    if given.script:
        return await call.studio.saved_work.script(given.script)
    return await script_from_lines([Line(**line.model_dump()) for line in given.lines or ()])


def _about(script: Script, price: RunPrice) -> Json:
    return {
        "estimated_credits": None if price.unpriced else float(price.credits),
        "cast": {speaker: script.cast[speaker] for speaker in script.speakers},
        "line_count": len(script.lines),
        "chapter_count": sum(bool(chapter.title) for chapter in chapters_of(script.lines)),
    }


async def _await_mix(call: ToolCall, started: StartedScript, given: SpeakScriptArguments) -> Reply:
    reply = await await_job(call, started.mix, given.wait_seconds, is_new=True, cursor=given.cursor)
    if reply.data.get("error", {}).get("cause") == DEPENDENCY_FAILED:
        jobs = {name: await call.studio.jobs.get(job.id) for name, job in started.lines.items()}
        if name := next((name for name, job in jobs.items() if job.state is State.FAILED), None):
            error = jobs[name].error
            reply.data["error"] |= {"message": f"{name}: {error.message}", "cause": error.code}
    return reply


async def _takes_of(call: ToolCall, script: Script, places: set[int]) -> Json:
    plan = await call.studio.speech_jobs.plan_script(script)
    return {str(at + 1): [job.id for job in takes_seen_by(call.agent, plan, at)] for at in sorted(places)}


async def _checked(call: ToolCall, planned: PlannedScript, given: SpeakScriptArguments) -> Reply:
    """The lines are spoken, then heard together, and then those in doubt are heard alone."""
    studio = call.studio
    script = planned.script
    jobs = await studio.agent_scripts.speak(call.agent, script, planned.plan)
    if unfinished := await await_earlier_steps(call, jobs, given.wait_seconds):
        return unfinished
    plan = await studio.speech_jobs.plan_script(script)
    for _hearing in ("together", "alone"):
        jobs = studio.agent_jobs.start_all(call.agent, await studio.script_checks.next_hearings(script, plan))
        if unfinished := await await_earlier_steps(call, jobs, given.wait_seconds):
            return unfinished
    checks = await studio.script_checks.results(script, plan)
    marked = [
        {"line": place + 1, "text": script.lines[place].text, "problem": check.summary}
        for place, check in checks.items()
        if check.is_marked
    ]
    message = _MARKED if marked else "Every line was heard as it is written."
    return paged_from(cursor_number(given.cursor), "marked", marked, status="checked", message=message)
