"""Tools that start, follow and stop jobs."""

import asyncio
from typing import Annotated, Any

from pydantic import Field

from mediastudio.agents.pick import Pick
from mediastudio.endpoint.replies import Reply, paged
from mediastudio.endpoint.schemas import NEXT_CURSOR, Json, extended, record, rows, text
from mediastudio.endpoint.tool import (
    LONGEST_PAGE,
    Arguments,
    Cursor,
    DryRun,
    Effect,
    Limit,
    ShortText,
    ToolCall,
    Wait,
    tool,
)
from mediastudio.endpoint.tools.catalog import ModelId
from mediastudio.endpoint.tools.job_replies import (
    JOB,
    JOB_ROW,
    PICK_FIELDS,
    download_json,
    is_past_stopping,
    job_message,
    job_row,
    pick_row,
)
from mediastudio.endpoint.tools.job_waits import await_job
from mediastudio.endpoint.tools.picks import await_pick
from mediastudio.endpoint.tools.text_replies import ANSWER_FIELDS, TRANSCRIPT_FIELDS
from mediastudio.endpoint.waiting import wait_for
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, State, as_one
from mediastudio.jobs.quote import Quote
from mediastudio.studio.jobs.results import credits_json
from mediastudio.studio.requests.speech import with_dialogue_marked

LEAST_PREPARATION = 10  # Seconds for fetching a linked input, however short the wait.
CANCEL_SECONDS = 10
LISTED_QUESTION = 200

JobId = Annotated[ShortText, Field(min_length=1, description="From the tool that started it.")]

RequestId = Annotated[
    str,
    Field(max_length=200, description="A name of yours for this call. Sent again, it gives the same job."),
]
_SLOW_INPUT = (
    "No job was made, since its input took too long to get ready. Bring links in with library__create_media."
)
_EARLIER = (
    "This is the earlier job with that request_id, and nothing new was started. A new request needs a new "
    "request_id."
)
_DIALOGUE = (
    "The names before the colons were taken for speakers, who have the voices in the order in which they "
    "first speak, and are not read aloud. voice__speak_script casts them by name."
)
_LISTED = extended(JOB_ROW, {}, {"question": text("The start of what you asked the person.")})


class GenerateArguments(Arguments):
    model: ModelId
    input: Annotated[dict[str, Any], Field(description="Values that fit the model's `input_schema`.")]
    wait_seconds: Wait = 45
    request_id: RequestId = ""
    dry_run: DryRun = False


@tool("Generate", Effect.ADDS, JOB | {"required": ["status", "model"]}, is_repeatable=False, reaches_out=True)
async def media__generate(call: ToolCall, given: GenerateArguments) -> Reply:
    """Runs a model and returns its files. For speech, try `local/speech/piper` with `{"text": "Hello"}`. A
    file field takes an `asset_id`, a library path or a public https link, never a path on the disk. If the
    status is `running`, give the `job_id` to media__get_result and do not generate again: the job goes on
    even if you hang up. A hosted model spends the person's money, and beyond your daily allowance the job
    waits for them to allow it (`detail` is `awaiting_approval`). Give a `request_id`, so that a retry never
    pays twice. If no preview picture reaches you, open the asset's `local_path` with your image viewer."""
    dialogue = await asyncio.to_thread(with_dialogue_marked, given.input)
    values = dialogue or given.input
    try:
        async with asyncio.timeout(max(given.wait_seconds, LEAST_PREPARATION)):
            if given.dry_run:
                return await _planned(
                    call, await call.studio.agent_jobs.quote(call.agent, given.model, values)
                )
            job, is_earlier = await call.studio.agent_jobs.generate(
                call.agent, given.model, values, given.request_id or None
            )
    except TimeoutError:
        raise StudioError("timeout", _SLOW_INPUT, retryable=True) from None
    reply = await await_job(call, job, given.wait_seconds, is_new=True)
    if dialogue:
        reply.data["note"] = f"{reply.data.get('note', '')} {_DIALOGUE}".strip()
    if is_earlier and not await call.studio.agent_jobs.is_retry(call.agent, job, given.model, values):
        reply.data["note"] = f"{reply.data.get('note', '')} {_EARLIER}".strip()
    return reply


async def _planned(call: ToolCall, quote: Quote) -> Reply:
    about = {
        "status": "planned",
        "model": quote.model.id,
        "estimated_credits": None if quote.estimate is None else credits_json(quote.estimate),
    }
    return Reply(about | download_json(await call.studio.downloads.notice([quote.model_use])))


class GetResultArguments(Arguments):
    job_id: JobId
    wait_seconds: Wait = 0
    cursor: Cursor = ""


@tool("Get a job's result", Effect.READS, extended(JOB, {}, PICK_FIELDS | TRANSCRIPT_FIELDS | ANSWER_FIELDS))
async def media__get_result(call: ToolCall, given: GetResultArguments) -> Reply:
    """Gives a job's status, and once it has succeeded its files with fresh links, its transcript or answer,
    or the person's pick. Give `wait_seconds` to wait for its end. A job that ended badly is a tool error. Job
    ids outlast connections and restarts. To deliver a file to your own folder, run `curl -fo NAME URI` with
    its `uri`, or copy its `local_path`."""
    try:
        job = await call.studio.jobs.get(given.job_id)
    except StudioError:
        if pick := await call.studio.picks.find(call.agent, given.job_id):
            return await await_pick(call, pick, given.wait_seconds)
        raise
    return await await_job(call, job, given.wait_seconds, cursor=given.cursor)


class ListJobsArguments(Arguments):
    limit: Limit = 20
    cursor: Cursor = ""


@tool("List jobs", Effect.READS, record({"jobs": rows(_LISTED), "next_cursor": NEXT_CURSOR}))
async def media__list_jobs(call: ToolCall, given: ListJobsArguments) -> Reply:
    """Lists this studio's jobs, whoever started them, and your own questions to the person, the newest first,
    without their input or files. After a lost reply, look here before you generate or ask again."""
    limit = min(given.limit, LONGEST_PAGE)
    before = float(given.cursor) if given.cursor else None
    found: list[Job | Pick] = [*await call.studio.agent_jobs.newest(limit + 1, before)]
    found += await call.studio.picks.newest(call.agent, limit + 1, before)
    found.sort(key=lambda each: each.created_at, reverse=True)
    listed = [_listed(each) for each in found[:limit]]
    return paged(
        "jobs", listed, has_more=len(found) > limit, cursor_after=lambda count: found[count - 1].created_at
    )


class CancelArguments(Arguments):
    job_id: JobId


@tool("Cancel a job", Effect.DESTROYS, JOB_ROW)
async def media__cancel(call: ToolCall, given: CancelArguments) -> Reply:
    """Stops a job of yours, which is then not charged, or withdraws a question. A workflow's `run_id` stops
    the whole run. Read the `status` that comes back: a job that finished first keeps its result, and one
    still `running` stops shortly."""
    if given.job_id.startswith("grp_"):
        jobs = await call.studio.agent_jobs.cancel_run(call.agent, given.job_id)
        return Reply(job_row(as_one(jobs)) | {"job_id": given.job_id})
    if pick := await call.studio.picks.withdraw(call.agent, given.job_id):
        return Reply(pick_row(pick))
    job = await call.studio.agent_jobs.cancel(call.agent, given.job_id)
    job = await wait_for(call, job, CANCEL_SECONDS, is_over=_is_stopped_or_unstoppable, describe=job_message)
    job = as_one(await call.studio.jobs.parts_of(job))
    return Reply(job_row(job) | {"job_id": given.job_id})


def _listed(each: Job | Pick) -> Json:
    if isinstance(each, Job):
        return job_row(each)
    detail = {"detail": "awaiting_person"} if each.is_open else {}
    return pick_row(each) | detail | {"requester": each.agent, "question": each.question[:LISTED_QUESTION]}


def _is_stopped_or_unstoppable(job: Job) -> bool:
    return job.is_finished or job.state is State.HELD or is_past_stopping(job)
