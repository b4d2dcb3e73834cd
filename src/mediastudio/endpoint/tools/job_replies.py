"""A job or a pick as a tool's reply, in the states and codes of the hosted service."""

from mediastudio.agents.pick import Pick
from mediastudio.backends.models import ModelUse
from mediastudio.endpoint.asset_replies import asset_rows, previews
from mediastudio.endpoint.replies import Reply, failed, paged, paged_from
from mediastudio.endpoint.schemas import ASSET, NEXT_CURSOR, Json, extended, record, rows, text, typed
from mediastudio.endpoint.tool import ToolCall
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, State
from mediastudio.library.asset import Asset
from mediastudio.library.unconfirmed import confirmation_advice
from mediastudio.studio.agents.drive import can_see
from mediastudio.studio.jobs.results import job_json, timestamp

PICK_MODEL = "studio/ask-to-pick"
PICK_MESSAGE = "The person has not answered yet."

JOB_ROW = record(
    {
        "job_id": text(),
        "status": text("`running`, `succeeded`, `failed`, `canceled` or `expired`."),
        "model": text(),
    },
    {
        "kind": text(nullable=True),
        "created_at": text(),
        "requester": text("`person`, or an agent's name."),
        "detail": text(
            "While running: `queued`, `awaiting_approval`, `held`, `unknown`, `running` and so on. "
            "Afterwards, `recovered` until the person confirms such a result."
        ),
        "recovered": typed("boolean", "It was found after a lost reply, and may be a colleague's."),
        "confirmed": typed("boolean", "Whether the person has said that a recovered result is theirs."),
    },
)
JOB = extended(
    JOB_ROW,
    {},
    {
        "message": text("While running: what it is doing or waiting for."),
        "estimated_credits": typed("number", nullable=True),
        "charged": text("`no`, `maybe` or `yes`."),
        "note": text("Anything else to know about it."),
        "download": text("What it must first download, with the size. Tell the person if that is large."),
        "assets": rows(ASSET, "Once it has succeeded."),
        "next_cursor": NEXT_CURSOR,
    },
)
PICK_FIELDS = {
    "choice": text("The `asset_id` that the person picked, or null for none of them.", nullable=True),
    "comment": text("What the person wrote."),
}

_MOST_ASSETS = 40  # On a page. Each is copied for its `local_path`, and no more could fit.
_MOST_PROBLEMS = 20
_SHOT_PAGE = ("shots", "shots_left_out", "next_cursor")
_CODES_OF_ENDINGS = {State.CANCELED: "generation_canceled", State.EXPIRED: "generation_expired"}
_STATE_MESSAGES = {
    State.BLOCKED: "Waiting for a job that it needs.",
    State.QUEUED: "Waiting for its turn.",
    State.SUBMITTING: "Starting.",
    State.HELD: "CoreSpeed holds it until someone in the organization approves it.",
    State.RUNNING: "Running.",
    State.COLLECTING: "Saving its files.",
}
_ASKING = (
    "It waits for the person to Allow or Decline it in the queue. Tell them, and wait for it with "
    "media__get_result; do not send it again."
)
_IN_DOUBT = "The person must settle it. Do not send it again."
_RECOVERED = "Recovered after a lost reply, it may be a colleague's. Tell the person; do not send it again."
_UNSTOPPABLE = "CoreSpeed is at work on it, which can take minutes and cannot be stopped."
_HIDDEN = "Its files are another agent's temporary files, which the person has not let you see."


def job_row(job: Job) -> Json:
    row = job_json(job)
    return {name: row[name] for name in JOB_ROW["properties"] if name in row} | {"requester": job.requester}


def is_past_stopping(job: Job) -> bool:
    return job.traits.is_single_call and job.state is State.SUBMITTING


def job_message(job: Job) -> str:
    if job.needs_person:
        return f"{job.error_message} {_IN_DOUBT if job.state is State.UNKNOWN else _ASKING}"
    if is_past_stopping(job):
        return _UNSTOPPABLE
    if job.cancel_requested:
        return "Canceling."
    return job.progress.text if job.progress else _STATE_MESSAGES.get(job.state, "Finished.")


def job_facts(job: Job) -> Json:
    about = {name: value for name, value in job_json(job).items() if name in JOB["properties"]}
    return about | {"requester": job.requester}


def download_json(notice: str) -> Json:
    return {"download": notice} if notice else {}


def with_shots(reply: Reply, shots: list[Json], start: int) -> Reply:
    """Those of a long film would not all fit in a reply, so they come in pages."""
    about = {name: value for name, value in reply.data.items() if name not in _SHOT_PAGE}
    page = paged_from(start, "shots", shots, **about).data
    if cursor := page["next_cursor"]:
        page["shots_left_out"] = len(shots) - int(cursor)
    return reply._replace(data=page)


async def job_reply(call: ToolCall, job: Job, start: int = 0) -> Reply:
    """`start` is the place of the first of a film's shots, or else of the first of the job's assets."""
    about = job_facts(await call.studio.agent_jobs.with_cost_of_run(job))
    if job.requester == call.agent.name and (remark := await call.studio.jobs.remark(job)):
        about["note"] = remark
    if job.is_unconfirmed:
        about["note"] = f"{_RECOVERED} {confirmation_advice(job.id)} {about.get('note', '')}".strip()
    if not job.is_finished:
        if job.is_local:
            about |= download_json(await call.studio.downloads.notice([ModelUse(job.model_id, job.input)]))
        obstacle = None if job.needs_person else await call.studio.jobs.obstacle(job)
        return Reply(
            about | {"message": f"It needs the person. {obstacle.message}" if obstacle else job_message(job)}
        )
    if job.state is not State.SUCCEEDED:
        return _failure_reply(job, about)
    if job.result is not None and not job.assets and "asset_ids" not in job.result:
        return Reply(about | {"assets": []})  # It made nothing for the library, as an export does not.
    if not job.assets:
        return failed(StudioError("asset_not_found", "Its files have been deleted from the library."), about)
    visible = [asset for asset in job.assets if can_see(call.agent, asset)]
    if not visible:
        return failed(StudioError("access_denied", _HIDDEN), about)
    return await _assets_reply(call, job, about, visible, start)


async def _assets_reply(call: ToolCall, job: Job, about: Json, visible: list[Asset], start: int) -> Reply:
    if "shots" in job.facts:
        listed = await asset_rows(call.studio, visible, with_files=True)
        reply = Reply(about | {"duration": job.facts["duration"], "assets": listed})
        reply = with_shots(reply, job.facts["shots"], start)
        return reply._replace(pictures=await previews(call.studio, visible))
    if report := (job.result or {}).get("report"):
        about["report"] = _report_in_brief(report)
    page = visible[start : start + _MOST_ASSETS]
    reply = paged(
        "assets",
        await asset_rows(call.studio, page, with_files=True),
        has_more=start + len(page) < len(visible),
        cursor_after=lambda count: start + count,
        **about,
    )
    return reply._replace(pictures=await previews(call.studio, page[: len(reply.data["assets"])]))


def _report_in_brief(report: Json) -> Json:
    """An audiobook's measurements would fill a reply, so only what is wrong with a file is given."""
    problems = [f"{file['name']}: {problem}" for file in report["files"] for problem in file["problems"]]
    return {"verdict": report["verdict"], "problems": problems[:_MOST_PROBLEMS], "notes": report["notes"]}


def _failure_reply(job: Job, about: Json) -> Reply:
    """The hosted service has four codes for a job that ended badly. Our finer one goes in `cause`."""
    usual_code = "empty_output" if job.error_code == "empty_output" else "generation_failed"
    code = _CODES_OF_ENDINGS.get(job.state, usual_code)
    reply = failed(StudioError(code, job.error_message or "The job failed."), about)
    if job.error_code not in (None, code):
        reply.data["error"]["cause"] = job.error_code
    return reply


def pick_row(pick: Pick) -> Json:
    return {
        "job_id": pick.id,
        "status": pick.status,
        "model": PICK_MODEL,
        "created_at": timestamp(pick.created_at),
    }


def pick_reply(pick: Pick) -> Reply:
    if pick.is_open:
        return Reply(pick_row(pick) | {"detail": "awaiting_person", "message": PICK_MESSAGE})
    if pick.status == "canceled":
        return failed(StudioError("generation_canceled", "The question was withdrawn."), pick_row(pick))
    return Reply(pick_row(pick) | {"choice": pick.choice, "comment": pick.comment})
