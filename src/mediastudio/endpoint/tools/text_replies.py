"""A job's text, such as a transcript or an answer, as a tool's reply, in the shapes of the hosted service."""

from mediastudio.endpoint.replies import Reply
from mediastudio.endpoint.schemas import NEXT_CURSOR, Json, record, rows, text, typed
from mediastudio.endpoint.tool import ToolCall
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.library.asset import PERSON
from mediastudio.studio.agents.drive import can_see

_TIMED = {"text": text(), "start": typed("number"), "end": typed("number")}
TRANSCRIPT_FIELDS = {
    "text": text("The same as the reply's text."),
    "segments": rows(record(_TIMED), "With `timestamps`: each word, in seconds."),
    "speaker_turns": rows(record({"speaker": text(), **_TIMED}, {"name": text()}), "With `timestamps`."),
    "duration": typed("number"),
    "language_code": text(),
    "language": text(),
    "notes": rows(text(), "What to know about it, such as that the speaker labels are rough."),
    "asset_id": text(),
    "next_cursor": NEXT_CURSOR,
}
ANSWER_FIELDS = {
    "text": text("The same as the reply's text."),
    "truncated": typed("boolean", "The answer hit the length limit."),
    "analyzed_seconds": typed("number"),
    "next_start_seconds": typed("number", "The `start_seconds` of the next window."),
    "usage": typed("object", "What the hosted service billed."),
    "answered_by": text(),
    "asset_id": text(),
    "next_cursor": NEXT_CURSOR,
}

_GOES_ON = "\n\n[It goes on: call media__get_result with job_id {job_id} and cursor {cursor}.]"


async def text_reply(call: ToolCall, job: Job, about: Json, start: int) -> Reply:
    """One page of the job's text. `start` is in the task kind's own unit, such as words."""
    await _check_access(call, job)
    result = await call.studio.jobs.text_result(job)
    assert result
    size = result.page_length
    while True:
        cursor = str(start + size) if start + size < result.length else None
        page = result.page(start, start + size)
        words = page["text"] + (_GOES_ON.format(job_id=job.id, cursor=cursor) if cursor else "")
        reply = Reply(about | page | {"next_cursor": cursor}, words=words)
        if reply.fits() or size == 1:
            return reply
        size = min(size, result.length - start) * 3 // 4 or 1


async def _check_access(call: ToolCall, job: Job) -> None:
    """Text is as private as the files that it is about. With none, it is as private as a temporary file."""
    agent = call.agent
    if assets := await call.studio.jobs.input_assets(job):
        if any(asset.trashed_at for asset in assets):
            raise StudioError("asset_not_found", "Its file has been deleted from the library.")
        is_open = all(can_see(agent, asset) for asset in assets)
    else:
        is_open = agent.sees_others or job.requester == PERSON
    if not is_open and job.requester != agent.name:
        raise StudioError("access_denied", "This is another agent's, which the person has not let you see.")
