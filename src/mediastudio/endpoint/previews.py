"""Small pictures to go with a reply."""

from collections.abc import Sequence
from contextlib import suppress

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.media.info import PDF, SVG
from mediastudio.studio.studio import Studio

MOST_PICTURES = 4
# Bytes.
LARGEST = 12_000
ALL_TOGETHER = 28_000


async def previews(studio: Studio, found: Sequence[Asset]) -> list[bytes]:
    """Of pictures, videos and PDFs. One that cannot be drawn is left out."""
    drawn = [
        a
        for a in found
        if a.info.mime_type != SVG and (a.kind in ("image", "video") or a.info.mime_type == PDF)
    ]
    pictures = []
    for asset in drawn[:MOST_PICTURES]:
        with suppress(StudioError):
            pictures.append(
                await studio.assets.glimpse(asset, min(LARGEST, ALL_TOGETHER // len(drawn[:MOST_PICTURES])))
            )
    return pictures
