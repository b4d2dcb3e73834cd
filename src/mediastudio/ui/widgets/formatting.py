"""Durations, ages and sizes as short text."""

import re

from mediastudio.library.amounts import size_text
from mediastudio.library.asset import Asset
from mediastudio.transcripts.times import clock as clock

_UNBREAKABLE = r"[^\s/\u2e80-\U0010ffff]{45,}"  # East Asian scripts wrap without spaces.
_END_SECONDS = 0.05  # A video rests on its last frame, which starts a little before its end.


def shortened(text: str) -> str:
    """Cuts the middle out of each word that is too long to wrap, as a file's name may be."""
    return re.sub(_UNBREAKABLE, lambda word: f"{word[0][:24]}…{word[0][-16:]}", text)


def duration_text(seconds: float) -> str:
    if seconds < 10:
        return f"{round(max(seconds, 0.1), 1):g} s"
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def length_clock(seconds: float) -> str:
    """A length is rounded, wherever it is shown. A position is not, so that it turns over on the second."""
    return clock(round(seconds))


def position_text(position: float, length: float) -> str:
    """Such as `0:12 / 0:50`. At the end the two agree."""
    now = length_clock(length) if position >= length - _END_SECONDS else clock(position)
    return f"{now} / {length_clock(length)}"


def ago(seconds: float) -> str:
    for length, unit in ((86_400, "d"), (3600, "h"), (60, "min")):
        if seconds >= length:
            return f"{int(seconds // length)} {unit} ago"
    return "Just now"


def measures_text(asset: Asset) -> str:
    info = asset.info
    parts = [
        f"{info.width} × {info.height}" if info.width else "",
        duration_text(info.duration) if info.duration else "",
    ]
    return " · ".join(filter(None, parts)) or size_text(asset.size)
