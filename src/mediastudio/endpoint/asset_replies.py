"""Assets in a tool's reply: their fields and links, and small pictures of them."""

from collections.abc import Sequence
from contextlib import suppress

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.drive_paths import path_of
from mediastudio.media.info import PDF, SVG
from mediastudio.studio.jobs.results import Json, asset_facts, local_path_json, timestamp
from mediastudio.studio.studio import Studio

MOST_PICTURES = 4
PICTURE_BYTES = 12_000
ALL_PICTURES_BYTES = 16_000


def origin_of(studio: Studio) -> str:
    return studio.agents.url.removesuffix("/mcp")


async def asset_rows(studio: Studio, found: Sequence[Asset], with_files: bool = False) -> list[Json]:
    """`with_files` adds each `local_path`. Lists leave it out, since making one may copy the asset."""
    listed = []
    for asset, link in zip(found, await studio.assets.links(found), strict=True):
        row = asset_facts(asset) | {"file_id": asset.id, "path": path_of(asset)}
        row |= {"uri": origin_of(studio) + link.path, "expiresAt": timestamp(link.expires_at)}
        if with_files:
            row |= await local_path_json(asset, studio.assets)
        listed.append(row)
    return listed


async def previews(studio: Studio, found: Sequence[Asset]) -> list[bytes]:
    """Of pictures, videos and PDFs. One that cannot be drawn is left out."""
    drawn = [asset for asset in found if _can_be_drawn(asset)][:MOST_PICTURES]
    pictures = []
    for asset in drawn:
        most_bytes = min(PICTURE_BYTES, ALL_PICTURES_BYTES // len(drawn))
        with suppress(StudioError):
            pictures.append(await studio.assets.glimpse(asset, most_bytes))
    return pictures


def _can_be_drawn(asset: Asset) -> bool:
    return asset.info.mime_type != SVG and (asset.kind in ("image", "video") or asset.info.mime_type == PDF)
