"""Tools that show an agent what the person has saved, and what it may spend."""

import asyncio
from typing import Annotated, Literal

from pydantic import Field

from mediastudio.endpoint.replies import Reply, paged_from
from mediastudio.endpoint.schemas import NEXT_CURSOR, Json, record, rows, typed
from mediastudio.endpoint.tool import Arguments, Cursor, Effect, ShortText, ToolCall, cursor_number, tool
from mediastudio.films.document import FILM_SCHEMA
from mediastudio.studio.agents.saved_work import SavedDocument, SavedKind, script_document, sheet_document
from mediastudio.studio.jobs.results import credits_json
from mediastudio.studio.looks.results import looks_json
from mediastudio.studio.requests.workflows import sheet_for
from mediastudio.workflows.document import WORKFLOW_SCHEMA

_FORMATS = {"film": FILM_SCHEMA, "workflow": WORKFLOW_SCHEMA}


class SavedArguments(Arguments):
    kind: Literal["film", "workflow", "script", "looks"]
    name: Annotated[ShortText, Field(description="Left out, they are listed.")] = ""
    cursor: Cursor = ""


_SAVED = record(
    {},
    {
        "saved": rows(typed("object"), "With no `name`: the latest changed first."),
        "schema": typed("object", "With no `name`: the JSON Schema of a film or a workflow."),
        "document": typed(
            "object", "With a `name`: all but its `shots`, `rows` or `lines`, which are beside it."
        ),
        "palettes": typed("object", "For `looks`: the person's own colours, by name."),
        "logo": typed("string", "For `looks`: an `asset_id`.", nullable=True),
        "next_cursor": NEXT_CURSOR,
    },
)


@tool("Read saved work", Effect.READS, _SAVED)
async def studio__get_saved(call: ToolCall, given: SavedArguments) -> Reply:
    """Lists the saved films, workflows or scripts, or reads one by `name`, for you to change and send to the
    tool that makes it. A list also has the JSON Schema with every key of a film or a workflow. A document
    comes with a page of its `shots`, `rows` or `lines` beside it. `looks` gives the person's own palettes and
    logo."""
    start = cursor_number(given.cursor)
    if given.kind == "looks":
        return Reply(looks_json(await call.studio.looks.saved()))
    if given.name:
        head, list_name, listed = await _document(call, given.kind, given.name)
        return paged_from(start, list_name, listed, document=head)
    schema: Json = {"schema": _FORMATS[given.kind]} if given.kind in _FORMATS and not start else {}
    return paged_from(start, "saved", await call.studio.saved_work.listing(given.kind), **schema)


async def _document(call: ToolCall, kind: SavedKind, name: str) -> SavedDocument:
    if kind == "film":
        return await call.studio.saved_work.film(name)
    if kind == "script":
        return await asyncio.to_thread(script_document, await call.studio.saved_work.script(name))
    return await asyncio.to_thread(sheet_document, await sheet_for(call.studio, name, folder=None))


_ALLOWANCE = record(
    {
        "allowance_credits": typed("number", "For a day."),
        "used_credits": typed("number", "Today, with your jobs that are queued."),
        "left_credits": typed("number"),
        "can_ask_person": typed("boolean", "Whether the window is open."),
        "daily_budget_credits": typed("number", "For the person and all agents together.", nullable=True),
    }
)


@tool("Get your allowance", Effect.READS, _ALLOWANCE)
async def studio__get_allowance(call: ToolCall, _given: Arguments) -> Reply:
    """Gives the credits that you may spend today without asking, and what you have used. Work that costs more
    waits for the person if `can_ask_person`, and is otherwise refused. Price it first with `dry_run`. Only
    the person can change an allowance."""
    agents = call.studio.agents
    allowance = agents.allowance(call.agent)
    budget = (await call.studio.money.limits()).daily_budget
    return Reply(
        {
            "allowance_credits": credits_json(agents.allowance_of(call.agent)),
            "used_credits": credits_json(allowance.used()),
            "left_credits": credits_json(allowance.left()),
            "can_ask_person": agents.has_window,
            "daily_budget_credits": None if budget is None else credits_json(budget),
        }
    )
