"""Waiting for a job, or for all the parts of one result, and replying with how it stands."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any

from mediastudio.endpoint.replies import Reply
from mediastudio.endpoint.tool import ToolCall, cursor_number
from mediastudio.endpoint.tools.job_replies import job_facts, job_message, job_reply
from mediastudio.endpoint.tools.text_replies import text_reply
from mediastudio.endpoint.waiting import wait_for
from mediastudio.jobs.job import Job, State, as_one

_NO_WINDOW = (
    "It waits for the person, and the window is closed. They must open Media Studio to Allow or Decline it, "
    "or run `mediastudio jobs retry {job_id}`. Tell them; do not send it again."
)
_EARLIER_STEP = (
    "This job is only step {number} of {count} that come first. To go on once it has ended, send the same "
    "call again, without `fresh`. That pays for nothing twice."
)
_OTHER_PARTS = (
    "That is one part of a long recording. Others are done and paid for, so do not transcribe it again: "
    "library__get_source reads them from {asset_ids}, and the person can add this one with "
    "`mediastudio jobs retry {job_id}`."
)


async def await_job(
    call: ToolCall, job: Job, seconds: float, *, is_new: bool = False, cursor: str = ""
) -> Reply:
    """Waits for the job, and replies with how it stands.

    `is_new` marks the call that started it, which also returns once the job awaits approval, so that the
    agent can tell the person.
    """
    if job.traits.has_text:
        return await await_text(call, job, seconds, is_new=is_new, cursor=cursor)
    is_over = _is_settled_or_asks if is_new else _is_finished
    job = await wait_for(
        call, job, seconds, is_over=is_over, describe=functools.partial(_message_for_agent, call)
    )
    return await _reply(call, job, cursor_number(cursor))


async def await_earlier_steps(call: ToolCall, jobs: Sequence[Job], seconds: float) -> Reply | None:
    """Waits for the jobs that the rest of a call needs. None says that they have all succeeded.

    The jobs are stored and found again, so the same call carries on from wherever they have got to.
    """
    describe = functools.partial(_message_for_agent, call)
    for done, earlier in enumerate(jobs):
        job = await call.studio.jobs.get(earlier.id)
        job = await wait_for(call, job, seconds, is_over=_is_settled_or_asks, describe=describe)
        if job.state is not State.SUCCEEDED:
            reply = await _reply(call, job)
            if not job.is_finished:
                step = _EARLIER_STEP.format(number=done + 1, count=len(jobs))
                reply.data["message"] = f"{reply.data['message']} {step}"
            return reply
    return None


async def await_text(
    call: ToolCall,
    asked: Job,
    seconds: float,
    *,
    is_new: bool,
    cursor: str = "",
    note: str = "",
    reply_options: dict[str, Any] | None = None,
) -> Reply:
    """Waits for all the parts of a long recording, and replies under the id of `asked`.

    `reply_options` replace values of the job's input that shape only the reply, such as `timestamps`.
    """
    jobs = call.studio.jobs
    describe = functools.partial(_message_for_agent, call)
    for part in await jobs.parts_of(asked):
        part = await jobs.get(part.id)
        part = await wait_for(
            call,
            part,
            seconds,
            is_over=_is_finished,
            describe=describe,
            or_until=jobs.wait if is_new else None,
        )
        if not part.is_finished:
            break
    parts = await jobs.parts_of(asked)
    job = as_one(parts)
    about = {"job_id": asked.id} | ({"note": note} if note else {})
    if job.state is State.SUCCEEDED:
        job = dataclasses.replace(job, input=job.input | (reply_options or {}))
        return await text_reply(call, job, about=job_facts(job) | about, start=cursor_number(cursor))
    if job.is_finished and any(part.state is State.SUCCEEDED for part in parts):
        asset_ids = ", ".join(asset.id for asset in await jobs.input_assets(job))
        advice = _OTHER_PARTS.format(asset_ids=asset_ids, job_id=job.id)
        job = dataclasses.replace(job, error_message=f"{job.error_message} {advice}")
    reply = await _reply(call, job)
    return reply._replace(data=reply.data | about)


async def _reply(call: ToolCall, job: Job, start: int = 0) -> Reply:
    reply = await job_reply(call, job, start)
    if job.state is State.AWAITING_APPROVAL:
        reply.data["message"] = _message_for_agent(call, job)
    return reply


def _message_for_agent(call: ToolCall, job: Job) -> str:
    if job.state is State.AWAITING_APPROVAL and not call.studio.agents.has_window:
        return f"{job.error_message} {_NO_WINDOW.format(job_id=job.id)}"
    return job_message(job)


def _is_finished(job: Job) -> bool:
    return job.is_finished


def _is_settled_or_asks(job: Job) -> bool:
    return job.is_finished or job.state is State.AWAITING_APPROVAL
