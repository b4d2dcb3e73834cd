"""Tools that label assets, and make new ones by a quick edit."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from mediastudio.endpoint.asset_replies import asset_rows
from mediastudio.endpoint.replies import Reply
from mediastudio.endpoint.schemas import ASSET, Json, record, rows, text, typed
from mediastudio.endpoint.tool import Arguments, Effect, NonBlankText, ShortText, ToolCall, Wait, tool
from mediastudio.endpoint.tools.job_replies import job_message, job_row
from mediastudio.endpoint.tools.job_waits import await_job
from mediastudio.endpoint.waiting import wait_for
from mediastudio.jobs.job import State
from mediastudio.library.asset import Asset
from mediastudio.library.drive_paths import path_of
from mediastudio.studio.agents.agent_library import Label, LabelChanges, StartedEdit
from mediastudio.studio.jobs.results import error_json
from mediastudio.studio.studio import Studio

MOST_ASSETS = 50  # So that a row for each fits one reply.
MOST_LABELS = 20

AssetIds = Annotated[list[NonBlankText], Field(min_length=1, max_length=MOST_ASSETS)]
Names = Annotated[list[str] | None, Field(max_length=MOST_LABELS)]

LABEL_FIELDS = {"tags": rows(text()), "collections": rows(text())}
_SEND_AGAIN = "Send the same call again to go on waiting. Nothing is made twice."
_NO_LINKS = "The links did not fit. library__get_media gives each asset's `uri`."


class LabelArguments(Arguments):
    asset_ids: AssetIds
    tags: Annotated[Names, Field(description="To add.")] = None
    collections: Annotated[Names, Field(description="To put them in. A new name makes one.")] = None
    remove_tags: Names = None
    remove_collections: Names = None
    keep: Annotated[bool, Field(description="Makes them permanent, with what they were made from.")] = False
    filename: Annotated[ShortText, Field(description="Renames one asset of your own.")] = ""


@tool(
    "Label and keep assets",
    Effect.DESTROYS,
    record(
        {"assets": rows(record({"asset_id": text(), "path": text(), "kept": typed("boolean")}))}
        | LABEL_FIELDS
    ),
)
async def library__label(call: ToolCall, given: LabelArguments) -> Reply:
    """Tags assets, puts them in collections, or keeps them. What you make is temporary and may be cleared
    away, so `keep` what the person should still have later. Whatever gets a tag or a collection is kept too,
    and keeping cannot be undone. Gives the labels that any of them now has."""
    changes = LabelChanges(
        added=_labels(given.tags, given.collections),
        removed=_labels(given.remove_tags, given.remove_collections),
        keep=given.keep,
        filename=given.filename,
    )
    assets = await call.studio.agent_library.label(call.agent, given.asset_ids, changes)
    listed = [{"asset_id": each.id, "path": path_of(each), "kept": not each.temporary} for each in assets]
    return Reply({"assets": listed} | await labels_json(call.studio, [each.id for each in assets]))


async def labels_json(studio: Studio, asset_ids: Sequence[str]) -> Json:
    labels = await studio.curation.labels_of(asset_ids)
    return {
        f"{wanted}s": [name for kind, name in labels if kind == wanted] for wanted in ("tag", "collection")
    }


def _labels(tags: Sequence[str] | None, collections: Sequence[str] | None) -> list[Label]:
    return [*(("tag", name) for name in tags or ()), *(("collection", name) for name in collections or ())]


class QuickEditArguments(Arguments):
    asset_ids: AssetIds
    edit: Literal["fit", "crop", "trim", "frame", "sound", "join"]
    options: dict[str, Any] | None = None
    wait_seconds: Wait = 45


_RESULT = record({"source": text(), "status": text()}, {"job_id": text(), "asset_id": text(), "uri": text()})
_EDITED = record(
    {"status": text("As for media__generate.")},
    {
        "job_id": text(),
        "assets": rows(ASSET),
        "results": rows(_RESULT, "In place of those two: one for each of several assets."),
    },
)


@tool("Crop, trim or join", Effect.ADDS, _EDITED)
async def library__edit(call: ToolCall, given: QuickEditArguments) -> Reply:
    """Makes a new asset of each one given, for free, and leaves the originals. Each `edit` with its
    `options`: `fit` crops to a `shape` such as 9:16, keeping the `keep` side, and shrinks to a `width` or
    `height`; `crop` takes `crop` as [left, top, right, bottom], `width`, `height`; `trim` takes `start` and
    `end` in seconds; `frame` gives a video's picture at `start`; `sound` gives its sound; `join` makes one of
    all the videos, or sounds, in order. One result comes as from media__generate, and several as
    `results`."""
    library = call.studio.agent_library
    if given.edit == "join":
        job = await library.join(call.agent, given.asset_ids, given.options or {})
        return await await_job(call, job, given.wait_seconds, is_new=True)
    edits = await library.edit(call.agent, given.asset_ids, given.edit, given.options or {})
    if len(edits) == 1 and edits[0].job:
        return await await_job(call, edits[0].job, given.wait_seconds, is_new=True)
    results = [await _result_of(call, edit, given.wait_seconds) for edit in edits]
    statuses = {result["status"] for result in results}
    if "running" in statuses:
        return _with_results({"status": "running", "message": _SEND_AGAIN}, results)
    is_whole = statuses <= {"succeeded", "unchanged"}
    return _with_results({"status": "succeeded" if is_whole else "failed"}, results)


def _with_results(about: Json, results: list[Json]) -> Reply:
    """The links give way before any row does, since these results do not come in pages."""
    reply = Reply(about | {"results": results})
    if reply.fits():
        return reply
    unlinked = [{name: value for name, value in row.items() if name != "uri"} for row in results]
    return Reply(about | {"note": _NO_LINKS, "results": unlinked})


async def _result_of(call: ToolCall, edit: StartedEdit, seconds: float) -> Json:
    if edit.job is None:
        return {"source": edit.source.id, "status": "unchanged"} | await _link_to(call, edit.source)
    job = await call.studio.jobs.get(edit.job.id)
    job = await wait_for(call, job, seconds, is_over=lambda now: now.is_finished, describe=job_message)
    row = {"source": edit.source.id, "status": job_row(job)["status"], "job_id": job.id}
    if job.state is State.SUCCEEDED:
        return row | (await _link_to(call, job.assets[0]) if job.assets else {})
    return row | ({"error": error_json(job.error)} if job.is_finished else {})


async def _link_to(call: ToolCall, asset: Asset) -> Json:
    """Only what it takes to use or deliver the asset, since whole rows would not all fit a reply."""
    [row] = await asset_rows(call.studio, [asset])
    return {"asset_id": asset.id, "uri": row["uri"]}
