"""Tools that treat the library as the hosted service's Drive."""

from contextlib import suppress
from typing import Annotated

from pydantic import Field

from mediastudio.endpoint.asset_replies import asset_rows, origin_of
from mediastudio.endpoint.replies import Reply, paged
from mediastudio.endpoint.schemas import ASSET, NEXT_CURSOR, extended, record, rows, text, typed
from mediastudio.endpoint.tool import (
    LONGEST_PAGE,
    Arguments,
    Cursor,
    Effect,
    Limit,
    NonBlankText,
    ShortText,
    ToolCall,
    bad_arguments,
    cursor_number,
    tool,
)
from mediastudio.errors import StudioError
from mediastudio.studio.jobs.results import timestamp

LONGEST_CONTENT = 64 * 1024
MOST_FOLDERS = 200  # On a page.

_READ_ON = "library__get_source pages through the whole text."
_TICKET = record(
    {
        "file_id": text("The `asset_id` that the file will have."),
        "upload_url": text(),
        "method": text(),
        "headers": typed("object", "Send all of these, and not your own token."),
        "expires_at": text(),
        "lands_at": text("The `path` that the file will have."),
    },
    {"asset_id": text()},
)


class UploadArguments(Arguments):
    mime_type: Annotated[
        str,
        Field(
            max_length=200,
            pattern=r"^[A-Za-z0-9.+-]+/[!-:<-~]+( ?;[ -~]*)?$",
            description="Such as `image/png`.",
        ),
    ]
    size_bytes: Annotated[int, Field(ge=1, description="The file's exact size.")]
    filename: Annotated[ShortText, Field(description="The name that the person sees.")] = ""
    path: Annotated[ShortText, Field(description="A library path for it. Outside `tmp/`, it is kept.")] = ""


@tool("Start an upload", Effect.ADDS, _TICKET, is_repeatable=False)
async def drive__create_upload(call: ToolCall, given: UploadArguments) -> Reply:
    """Gives a ticket for sending one file of up to 2 GiB into the library. PUT its raw bytes to `upload_url`
    with all of `headers`, as in `curl -T FILE -H 'Authorization: …' -H 'Content-Type: …' URL`, then use
    `file_id` as an asset id. The ticket works once, for ten minutes, and only for that type and size. If you
    cannot make HTTP requests, use library__create_media."""
    ticket = call.uploads.issue(
        call.agent, mime_type=given.mime_type, size=given.size_bytes, path=given.path, filename=given.filename
    )
    return Reply(
        {
            "file_id": ticket.asset_id,
            "asset_id": ticket.asset_id,
            "upload_url": f"{origin_of(call.studio)}/uploads/{ticket.asset_id}",
            "method": "PUT",
            "headers": {"Authorization": f"Bearer {ticket.secret}", "Content-Type": ticket.mime_type},
            "expires_at": timestamp(ticket.expires_at),
            "lands_at": ticket.lands_at,
        }
    )


class GetFileArguments(Arguments):
    path: Annotated[ShortText, Field(description="A library path.")] = ""
    file_id: Annotated[ShortText, Field(description="Or an `asset_id`.")] = ""


@tool(
    "Get a file",
    Effect.READS,
    extended(
        ASSET,
        {"url": text("The same as `uri`."), "view_url": text()},
        {"content": text("A short text, whole."), "message": text("How to read a longer one.")},
    ),
)
async def drive__get(call: ToolCall, given: GetFileArguments) -> Reply:
    """Gives a file of the library by `path` or `file_id`: a link that lasts 12 hours, and for a text file
    that fits the reply, its `content`. library__get_source pages through a longer text."""
    if not (name := given.file_id or given.path):
        raise bad_arguments("Give path or file_id.")
    asset = await call.studio.drive.find(call.agent, name)
    [row] = await asset_rows(call.studio, [asset], with_files=True)
    row |= {"url": row["uri"], "view_url": row["uri"]}
    if asset.info.is_text and asset.size <= LONGEST_CONTENT:
        with suppress(StudioError):
            page = await call.studio.assets.text_page(asset, 0, LONGEST_CONTENT)
            whole = Reply(row | {"content": page.text}, where_the_rest_is=_READ_ON)
            if whole.fits(twice=False):
                return whole
    return Reply(row | {"message": _READ_ON} if asset.info.is_text else row)


class ListFolderArguments(Arguments):
    prefix: Annotated[
        ShortText, Field(description="A folder, such as `tmp/uploads/`. Left out, the top.")
    ] = ""
    recursive: Annotated[bool, Field(description="Also list what its folders hold.")] = False
    limit: Limit = 25
    cursor: Cursor = ""


@tool(
    "List a folder",
    Effect.READS,
    record({"files": rows(ASSET), "folders": rows(text()), "next_cursor": NEXT_CURSOR}),
)
async def drive__list(call: ToolCall, given: ListFolderArguments) -> Reply:
    """Lists a folder of the library, the newest first. Your uploads are in `tmp/uploads/`, your results in
    `tmp/media/<job_id>/`, and what is kept but was never moved in `library/`. To find by words, use
    library__search."""
    limit = min(given.limit, LONGEST_PAGE)
    before = cursor_number(given.cursor) or None
    files, folders = await call.studio.drive.listing(
        call.agent, given.prefix, recursive=given.recursive, before=before, limit=limit + 1
    )
    listed = await asset_rows(call.studio, files[:limit])
    # Folders come before files. A cursor of `0.N` says that N of them have been listed.
    skipped = int(given.cursor.partition(".")[2] or 0)
    folders = folders[skipped:]
    page = paged(
        "files",
        listed,
        has_more=len(files) > limit,
        cursor_after=lambda count: files[count - 1].number,
        folders=folders[:MOST_FOLDERS],
    )
    if not folders or (len(folders) <= MOST_FOLDERS and page.fits()):
        return page
    return paged(
        "folders",
        folders[:MOST_FOLDERS],
        has_more=bool(files) or len(folders) > MOST_FOLDERS,
        cursor_after=lambda count: f"0.{skipped + count}",
        files=[],
    )


class MoveArguments(Arguments):
    source: Annotated[
        NonBlankText, Field(alias="from", description="A path or id, or a folder ending in `/`.")
    ]
    to: Annotated[NonBlankText, Field(description="The new path, or a folder ending in `/`.")]


@tool(
    "Move a file",
    Effect.DESTROYS,
    record(
        {"path": text(), "moved": typed("integer", "How many files.")}, ASSET["properties"] | {"path": text()}
    ),
    is_repeatable=False,
)
async def drive__move(call: ToolCall, given: MoveArguments) -> Reply:
    """Gives a file or a folder a new path in the library. Moving a file out of `tmp/` keeps it for good, so
    do that with whatever the person should still have later. Its id and links stay the same. A file already
    at that path gives the path up, and stays in the library."""
    moved = await call.studio.drive.move(call.agent, given.source, given.to)
    if given.source.strip().endswith("/"):
        return Reply({"path": given.to, "moved": len(moved)})
    return Reply((await asset_rows(call.studio, moved))[0] | {"moved": 1})
