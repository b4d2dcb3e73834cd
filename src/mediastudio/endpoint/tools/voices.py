"""The tool that speaks a script."""

import asyncio
from typing import Annotated, Literal

from pydantic import Field, WithJsonSchema

from mediastudio.endpoint.replies import Reply
from mediastudio.endpoint.schemas import record, rows, text, typed
from mediastudio.endpoint.tool import Arguments, Effect, NonBlankText, ShortText, ToolCall, Wait, tool
from mediastudio.endpoint.tools.job_waits import await_job
from mediastudio.errors import StudioError
from mediastudio.jobs.job import DEPENDENCY_FAILED, State
from mediastudio.studio.requests.scripts import ScriptOptions, check_speakable, plan_script
from mediastudio.voices.export_options import ExportOptions

MOST_SCRIPT_LINES = 1000  # Each is a job.
PREPARATION_SECONDS = 30  # For looking up its voices and their rates, however short the wait.

_SLOW_INPUT = "Nothing has been paid for, since its voices took too long to look up. Send it again."
_RESULT = record(
    {"status": text("As for media__generate, or `planned` for a dry run.")},
    {"job_id": text(), "estimated_credits": typed("number", nullable=True), "assets": rows(typed("object"))},
)


class LineArguments(Arguments):
    speaker: Annotated[str, Field(max_length=100)] = ""
    text: str


# It is written out in place, since several clients cannot follow a `$ref`.
_Line = Annotated[LineArguments, WithJsonSchema(record({"text": text()}, {"speaker": text()}))]


class SpeakScriptArguments(Arguments):
    lines: Annotated[list[_Line], Field(min_length=1, max_length=MOST_SCRIPT_LINES)]
    cast: Annotated[
        dict[ShortText, NonBlankText] | None,
        WithJsonSchema(typed("object")),
        Field(description="A voice's id or name by speaker. The others get free voices."),
    ] = None
    title: Annotated[str, Field(max_length=200)] = ""
    model: Annotated[ShortText, Field(description="For hosted voices.")] = ""
    format: Literal["mp3", "wav", "m4a"] = "mp3"
    subtitles: Literal["srt", "vtt"] | None = None
    dry_run: Annotated[bool, Field(description="Only check and price it.")] = False
    wait_seconds: Wait = 45


@tool("Speak a script", Effect.ADDS, _RESULT, is_repeatable=False, reaches_out=True)
async def voice__speak_script(call: ToolCall, given: SpeakScriptArguments) -> Reply:
    """Speaks `lines`, such as `[{"speaker": "Ann", "text": "Who is there?"}]`, each in its speaker's voice,
    and answers as media__generate does, with one levelled recording. Your allowance must cover the total. A
    line that has been spoken is not paid for again, so after an edit send the whole script."""
    scripts = call.studio.agent_scripts
    options = ScriptOptions(cast=given.cast or {}, model=given.model or None, title=given.title)
    export = ExportOptions(subtitles=given.subtitles or "")
    try:
        async with asyncio.timeout(max(given.wait_seconds, PREPARATION_SECONDS)):
            lines = [(line.speaker, line.text) for line in given.lines]
            script, plan, remarks, speech_note = await plan_script(call.studio, lines, options)
            check_speakable(plan)
            if len(script.lines) > MOST_SCRIPT_LINES:
                message = (
                    f"It is cut into {len(script.lines):,} lines, and a call takes {MOST_SCRIPT_LINES:,}."
                )
                raise StudioError("too_large", f"{message} Send a chapter at a time.")
            if given.dry_run:
                price = await scripts.price(call.agent, plan)
            else:
                started = await scripts.start(call.agent, script, plan, given.format, export)
                price = started.price
    except TimeoutError:
        raise StudioError("timeout", _SLOW_INPUT, retryable=True) from None
    if given.dry_run:
        reply = Reply({"status": "planned", "message": price.sentence, "assets": []})
    else:
        reply = await await_job(call, started.mix, given.wait_seconds, is_new=True)
        if reply.data.get("error", {}).get("cause") == DEPENDENCY_FAILED:
            jobs = {name: await call.studio.jobs.get(job.id) for name, job in started.lines.items()}
            if name := next((name for name, job in jobs.items() if job.state is State.FAILED), None):
                error = jobs[name].error
                reply.data["error"] |= {"message": f"{name}: {error.message}", "cause": error.code}
    reply.data.update(
        estimated_credits=None if price.unpriced else float(price.credits),
        cast={speaker: script.cast[speaker] for speaker in script.speakers},
    )
    if note := " ".join(filter(None, [reply.data.get("note"), speech_note, *remarks[:5]])):
        reply.data["note"] = note
    return reply
