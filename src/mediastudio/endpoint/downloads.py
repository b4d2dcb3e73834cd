"""Serving an asset's bytes through its signed link."""

from urllib.parse import quote

from starlette.responses import FileResponse

from mediastudio.endpoint.refusals import Refusal
from mediastudio.errors import StudioError
from mediastudio.media.info import SVG
from mediastudio.studio.studio import Studio

_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; media-src 'self'; style-src 'unsafe-inline'",
    "Cache-Control": "private, no-cache",
    "Referrer-Policy": "no-referrer",
}


class _Download(FileResponse):
    chunk_size = 512 * 1024


async def download(studio: Studio, path: str) -> FileResponse:
    try:
        asset = await studio.assets.follow_link(quote(path, errors="replace"))
        file = await studio.assets.checked_path(asset)
    except StudioError as error:
        if error.code not in ("link_not_found", "asset_missing", "asset_damaged"):
            raise
        raise Refusal(404, error.code, error.message) from None
    # A file that a browser could run, such as HTML or SVG, is sent as an attachment.
    is_shown = asset.kind in ("image", "audio", "video") and asset.info.mime_type != SVG
    return _Download(
        file,
        headers=_HEADERS,
        media_type=asset.info.mime_type,
        filename=asset.filename,
        content_disposition_type="inline" if is_shown else "attachment",
    )
