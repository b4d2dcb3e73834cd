"""Assets as MCP resources, which is how a client attaches one to a conversation."""

import json

from mcp import types
from mcp.shared.exceptions import MCPError

from mediastudio.agents.roster import Agent
from mediastudio.endpoint.asset_replies import asset_rows
from mediastudio.errors import StudioError
from mediastudio.library.query import Query
from mediastudio.studio.studio import Studio

PREFIX = "mediastudio://assets/"
PAGE = 100

_TOO_LONG = "Its text is too long to attach. library__get_source pages through it."
_NO_TEXT = "There is no text to attach or for library__get_source to page through. `uri` has the file."


async def listing(
    studio: Studio, agent: Agent, params: types.PaginatedRequestParams | None
) -> types.ListResourcesResult:
    cursor = params.cursor if params else None
    if cursor and not (cursor.isdecimal() and len(cursor) <= 18):
        raise MCPError(types.INVALID_PARAMS, "That is not a cursor of this list.")
    query = Query(before=int(cursor) if cursor else None, seen_by=agent.limited_to)
    found = await studio.browsing.find(query, PAGE + 1)
    listed = [
        types.Resource(
            uri=PREFIX + asset.id, name=asset.filename, mime_type=asset.info.mime_type, size=asset.size
        )
        for asset in found[:PAGE]
    ]
    return types.ListResourcesResult(
        resources=listed, next_cursor=str(found[PAGE - 1].number) if len(found) > PAGE else None
    )


async def templates() -> types.ListResourceTemplatesResult:
    about = "An asset's own or extracted text, up to 512 KB, or else its metadata."
    template = types.ResourceTemplate(uri_template=PREFIX + "{asset_id}", name="asset", description=about)
    return types.ListResourceTemplatesResult(resource_templates=[template])


async def read(
    studio: Studio, agent: Agent, params: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    try:
        asset = await studio.drive.find(agent, str(params.uri).removeprefix(PREFIX))
    except StudioError:
        # MCP's revision 2026-07-28 retires -32002, which was the code for this.
        raise MCPError(types.INVALID_PARAMS, f"There is no resource {str(params.uri)[:100]}.") from None
    try:
        content = await studio.assets.inline_text(asset)
        advice = _TOO_LONG
    except StudioError as error:
        content = None
        advice = f"{error.message} {_NO_TEXT}"
    if content is None:
        [row] = await asset_rows(studio, [asset])
        content = json.dumps(row | {"message": advice}, ensure_ascii=False)
        mime_type = "application/json"
    else:
        mime_type = asset.info.mime_type if asset.info.is_text else "text/markdown"
    return types.ReadResourceResult(
        contents=[types.TextResourceContents(uri=params.uri, text=content, mime_type=mime_type)]
    )
