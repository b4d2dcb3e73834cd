"""What a conversion changes besides the format."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mediastudio.errors import StudioError
from mediastudio.media.info import MediaInfo

LONGEST_SIDE = 16_000  # WebP and H.264 stop just above this.
LONGEST_VIDEO_SIDE = 8192  # An encoder holds dozens of frames at once.
_LARGEST_NUMBER = 10**9

_OPTIONS = {
    "image": ("crop", "width", "height", "quality"),
    "audio": ("start", "end", "track"),
    "video": ("start", "end", "crop", "width", "height", "quality", "track"),
}

Box = tuple[int, int, int, int]  # Left, top, right and bottom, in the upright picture.


@dataclass(frozen=True)
class Changes:
    start: float = 0  # Also the time of the frame, when a video becomes a picture.
    end: float = math.inf
    crop: Box | None = None
    size: tuple[int, int] | None = None
    quality: int = 92
    track: int | None = None  # One sound track, from 1.


UNCHANGED = Changes()


def read_changes(options: Mapping[str, Any], info: MediaInfo) -> Changes:
    """Checks options against the file that they are for. A width or a height alone keeps the shape."""
    allowed = _OPTIONS.get(info.kind, ())
    if unknown := [name for name in options if name not in allowed]:
        raise _bad(
            f"There is no option {unknown[0]} for {info.kind}. There are: {', '.join(allowed) or 'none'}."
        )
    start = _number(options, "start", 0, info.duration or math.inf) or 0
    end = _number(options, "end", 0, math.inf)
    if end is not None and end <= start:
        raise _bad("end should come after start.")
    crop = _crop(options["crop"], info) if options.get("crop") is not None else None
    shape = (crop[2] - crop[0], crop[3] - crop[1]) if crop else (info.width or 1, info.height or 1)
    quality = round(_number(options, "quality", 1, 100) or UNCHANGED.quality)
    longest = LONGEST_VIDEO_SIDE if info.kind == "video" else LONGEST_SIDE
    size = _size(options, *shape, longest)
    return Changes(start, end or math.inf, crop, size, quality, _track(options.get("track")))


def _track(number: Any) -> int | None:
    if number is not None and (type(number) is not int or number < 1):
        raise _bad("track should be a whole number of 1 or more.")
    return number


def _number(options: Mapping[str, Any], name: str, low: float, high: float) -> float | None:
    if (value := options.get(name)) is None:
        return None
    if type(value) not in (int, float) or not low <= value <= min(high, _LARGEST_NUMBER):
        bounds = f"of {low} or more" if high == math.inf else f"from {low} to {round(high, 3):,}"
        raise _bad(f"{name} should be a number {bounds}.")
    return float(value)


def _crop(box: Any, info: MediaInfo) -> Box:
    width = info.width or 0
    height = info.height or 0
    match box:
        case [int(left), int(top), int(right), int(bottom)] if bool not in map(type, box):
            if 0 <= left < right <= width and 0 <= top < bottom <= height:
                return left, top, right, bottom
    raise _bad(f"crop should be [left, top, right, bottom], in whole pixels within {width} × {height}.")


def _size(options: Mapping[str, Any], across: int, down: int, longest: int) -> tuple[int, int] | None:
    width, height = (_number(options, name, 1, longest) for name in ("width", "height"))
    if width is None and height is None:
        return None
    width, height = width or (height or 0) * across / down, height or (width or 0) * down / across
    if max(width, height) > longest:
        raise _bad(f"That width or height would make the other longer than {longest:,} pixels.")
    return max(1, round(width)), max(1, round(height))


def _bad(message: str) -> StudioError:
    return StudioError("invalid_input", message)
