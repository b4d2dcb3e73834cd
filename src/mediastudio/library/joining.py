"""Which assets can be joined."""

from collections.abc import Sequence

from mediastudio.library.asset import Asset

MOST_JOINED = 2000


def join_problem(assets: Sequence[Asset]) -> str:
    """Why they cannot be joined, or no text if they can."""
    if not 2 <= len(assets) <= MOST_JOINED:
        return f"Join takes from 2 to {MOST_JOINED:,} videos, or sounds."
    for asset in assets:
        if asset.kind not in ("video", "audio") or not asset.info.duration:
            return f"{asset.filename} is no video or sound, so it cannot be joined."
        if asset.kind != assets[0].kind:
            video, sound = (asset, assets[0]) if asset.kind == "video" else (assets[0], asset)
            return f"{video.filename} is a video and {sound.filename} is a sound. Join one kind at a time."
    return ""
