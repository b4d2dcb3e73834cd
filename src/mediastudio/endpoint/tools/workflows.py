"""The tool that runs a workflow."""

import asyncio
from typing import Annotated, Any

from pydantic import Field

from mediastudio.endpoint.asset_replies import asset_rows, previews
from mediastudio.endpoint.replies import MOST_TOKENS, Reply, failed, paged
from mediastudio.endpoint.schemas import NEXT_CURSOR, Json, record, rows, text, typed
from mediastudio.endpoint.tokens import most_tokens
from mediastudio.endpoint.tool import (
    Arguments,
    Cursor,
    DryRun,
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
from mediastudio.endpoint.waiting import wait_until_done
from mediastudio.errors import StudioError
from mediastudio.jobs.job import OVER_ALLOWANCE, State
from mediastudio.studio.agents.drive import can_see
from mediastudio.studio.requests.workflows import overridden_inputs_remark, sheet_for
from mediastudio.studio.workflows.results import cell_json, first_trouble, report_json
from mediastudio.workflows.cell import CellState
from mediastudio.workflows.report import CANCELED, WAITING, CellReport, WorkflowReport
from mediastudio.workflows.workflow import Scope

PREPARATION_SECONDS = 40  # For pricing the rows and fetching their links, however short the wait.
# For one cell. media__get_result gives the whole.
MOST_ASSETS = 12
LONGEST_TEXT = 1000

_SLOW_INPUT = "Nothing was started, since it took too long to get ready. Give fewer rows, or fewer links."
_ASKING = "It waits for the person to Allow or Decline it in the queue."
_PICKING = "The person picks in the window, or with `mediastudio workflow pick JOB_ID`."
_GO_ON = "Give `run_id` to go on waiting."

_CELL = record(
    {"row": typed("integer"), "step": text(), "status": text(), "reused": typed("boolean")},
    {
        "job_id": text(nullable=True),
        "assets": rows(typed("object")),
        "text": text(),
        "error": typed("object"),
    },
)
_RESULT = record(
    {
        "run_id": text(nullable=True),
        "status": text("`running`, `succeeded`, `failed`, `canceled`, or `planned` for a dry run."),
        "estimated_credits": typed("number", "Of what had to be made.", nullable=True),
        "to_make": typed("integer"),
        "reused": typed("integer"),
        "cells": rows(_CELL, "Row by row. media__get_result gives a cell's whole result."),
        "next_cursor": NEXT_CURSOR,
    },
    {
        "counts": typed("object", "All its cells, by status."),
        "detail": text(),
        "message": text(),
        "saved_as": text(),
    },
)


class RunArguments(Arguments):
    # It has no type, since several clients cannot pass on a choice of two.
    workflow: Annotated[Any, Field(description="The document, or a saved workflow's name.")] = None
    rows: Annotated[list[dict[str, Any]] | None, Field(description="Each is a row's cells, by column.")] = (
        None
    )
    inputs: Annotated[dict[str, Any] | None, Field(description="Values for every row.")] = None
    only_rows: Annotated[list[int] | None, Field(description="Makes only these, from 1.")] = None
    fresh: Annotated[list[ShortText] | None, Field(description="Steps that get new takes.")] = None
    save: Save = False
    dry_run: DryRun = False
    run_id: Annotated[ShortText, Field(description="Alone: waits for that run, and retries nothing.")] = ""
    wait_seconds: Wait = 45
    cursor: Cursor = ""


@tool("Run a workflow", Effect.ADDS, _RESULT, is_repeatable=False, reaches_out=True)
async def workflow__run(call: ToolCall, given: RunArguments) -> Reply:
    """Runs several steps for each row, with one price, and makes only what is not made yet. A document:
    `{"steps": [{"id": "card", "model": "local/image/title-card", "input": {"text": "{name}"}}, {"id": "clip",
    "model": "local/video/pan-zoom", "input": {"image_url": "{card}"}}]}`. `{x}` is a column, an input or an
    earlier step. In place of `model`, `task` is `transcribe`, `ask` or `convert`, with a `file` in its input,
    or `film`. Files are asset ids. Past your allowance, the whole waits for the person. While it is
    `running`, and for more cells, call again with `run_id`. Sending the workflow again retries failed
    cells."""
    if given.run_id:
        if given.model_dump(exclude_defaults=True).keys() - {"run_id", "wait_seconds", "cursor"}:
            raise bad_arguments("With run_id, give only wait_seconds and cursor.")
        report = await call.studio.agent_workflows.get(call.agent, given.run_id)
        remarks: Json = {}
    else:
        report, remarks = await _begin(call, given)
    if report.run_id:
        report = await _waited_for(call, report, given.wait_seconds, is_new=not given.run_id)
    return await _reply(call, report, report_json(report) | remarks, start=cursor_number(given.cursor))


async def _begin(call: ToolCall, given: RunArguments) -> tuple[WorkflowReport, Json]:
    workflow = document_or_name("workflow", given.workflow)
    workflows = call.studio.agent_workflows
    scope = Scope(rows=tuple(given.only_rows) if given.only_rows else None, fresh=tuple(given.fresh or ()))
    remarks: Json = {}
    try:
        async with asyncio.timeout(max(given.wait_seconds, PREPARATION_SECONDS)):
            sheet = await sheet_for(call.studio, workflow, given.rows, given.inputs, folder=None)
            if given.save:
                await workflows.preview(call.agent, sheet, Scope())  # A faulty one is not saved.
                remarks["saved_as"] = await call.studio.saved_work.save_workflow(call.agent, sheet)
            report = await (workflows.preview if given.dry_run else workflows.start)(call.agent, sheet, scope)
    except TimeoutError:
        raise StudioError("timeout", _SLOW_INPUT, retryable=True) from None
    if note := overridden_inputs_remark(sheet):
        remarks["note"] = note
    return report, remarks


async def _waited_for(call: ToolCall, report: WorkflowReport, seconds: float, is_new: bool) -> WorkflowReport:
    """The call that starts a run also returns once that needs the person, so that the agent can tell them."""
    workflows = call.studio.workflows
    message = "Starting."

    def note_progress(words: str, _fraction: float) -> None:
        nonlocal message
        message = words

    waiting = workflows.wait if is_new else workflows.wait_for_end
    await wait_until_done(call, waiting(report, note_progress), seconds, describe=lambda: message)
    return await workflows.refresh(report)


async def _reply(call: ToolCall, report: WorkflowReport, about: Json, start: int) -> Reply:
    standing = _standing(report, about)
    cells: list[Json] = []
    tokens = 0
    # Describing a cell copies its files, so no more are described than could fit.
    for cell in report.cells[start:]:
        cells.append(await _cell_row(call, cell))
        if (tokens := tokens + most_tokens(cells[-1])) > MOST_TOKENS // 2:
            break
    page = paged(
        "cells",
        cells,
        has_more=start + len(cells) < len(report.cells),
        cursor_after=lambda count: start + count,
        **standing.data,
    )
    if report.run_id and report.status != CellState.MADE:
        return standing._replace(data=page.data)
    last_step = report.cells[-1].step
    listed = report.cells[start : start + len(page.data["cells"])]
    results = (cell.assets[0] for cell in listed if cell.step == last_step and cell.assets)
    shown = [asset for asset in results if can_see(call.agent, asset)]
    return page._replace(pictures=await previews(call.studio, shown))


def _standing(report: WorkflowReport, about: Json) -> Reply:
    """How the run stands, without its cells."""
    trouble = first_trouble(report) if report.run_id else None
    if trouble and report.status in (CellState.FAILED, CANCELED):
        code = "generation_canceled" if report.status == CANCELED else "generation_failed"
        reply = failed(StudioError(code, trouble[1].message), about)
        reply.data["error"]["cause"] = trouble[1].code
        return reply
    if trouble:
        cell, cause = trouble
        # The allowance is passed by the whole run, so naming its first cell would mislead.
        if cell.error and cell.error.code == OVER_ALLOWANCE:
            cause = cell.error
        return Reply(about | _waiting_for_person(report.status, cause))
    if report.run_id and report.status == CellState.UNDER_WAY:
        return Reply(about | {"message": _GO_ON})
    return Reply(about)


def _waiting_for_person(status: str, cause: StudioError) -> Json:
    """A client of the hosted service knows only `running` for what has not ended."""
    is_asking = cause.code in (OVER_ALLOWANCE, "price_changed")
    advice = _ASKING if is_asking else "It needs the person." if status == WAITING else _PICKING
    return {
        "status": "running",
        "detail": State.AWAITING_APPROVAL.value if is_asking else status,
        "message": f"{cause.message} {advice} Tell them. {_GO_ON}",
    }


async def _cell_row(call: ToolCall, cell: CellReport) -> Json:
    visible = [asset for asset in cell.assets if can_see(call.agent, asset)]
    row = cell_json(cell)
    row["assets"] = await asset_rows(call.studio, visible[:MOST_ASSETS], with_files=True)
    while len(row["assets"]) > 1 and most_tokens(row["assets"]) > MOST_TOKENS // 3:
        row["assets"].pop()
    if len(cell.text or "") > LONGEST_TEXT or len(visible) > len(row["assets"]):
        row |= {"truncated": True} | ({"text": cell.text[:LONGEST_TEXT]} if cell.text else {})
    if cell.error and cell.error.code == OVER_ALLOWANCE:
        del row["error"]  # Nothing has failed, and the run's `message` says this once for all of its cells.
    elif cell.error:
        row["error"]["message"] = cell.error.message[:LONGEST_TEXT]
    return row
