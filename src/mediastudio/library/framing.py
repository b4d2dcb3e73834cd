"""One crop or size for many pictures and videos, as the options of each one's own edit."""

import math
import re
from dataclasses import dataclass
from typing import Any, Literal, get_args

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.media.changes import LONGEST_SIDE, Box
from mediastudio.media.info import SVG

KeptPart = Literal["middle", "top", "bottom", "left", "right"]
KEPT_PARTS: tuple[KeptPart, ...] = get_args(KeptPart)
MOST_EXTREME_SHAPE = 100

_NUMBER = r"([0-9]{1,5}(?:[.,][0-9]{1,5})?)"
_SHAPE = re.compile(rf"\s*{_NUMBER}\s*[:x×/]\s*{_NUMBER}\s*", re.IGNORECASE)


class NotFramed(StudioError):
    """The asset is skipped, which is no failure."""


def can_be_framed(asset: Asset) -> bool:
    has_pixels = bool(asset.info.width and asset.info.height) and asset.info.mime_type != SVG
    return asset.kind in ("image", "video") and has_pixels


@dataclass(frozen=True)
class Framing:
    """It crops to `shape`, and then fits what is left within `width` and `height`. Nothing is stretched."""

    shape: str = ""  # Such as `9:16`. Without one, each file keeps its own.
    width: int | None = None
    height: int | None = None
    keep: KeptPart = "middle"
    enlarge: bool = False  # Whether what is smaller than the size grows to it.

    def check(self) -> None:
        sides = [side for side in (self.width, self.height) if side is not None]
        if self._ratio() is None and not sides:
            raise StudioError("invalid_input", "Give a shape, a width or a height.")
        if not all(type(side) is int and 1 <= side <= LONGEST_SIDE for side in sides):
            raise StudioError("invalid_input", f"A width or a height is from 1 to {LONGEST_SIDE:,} pixels.")
        if self.keep not in KEPT_PARTS:
            raise StudioError("invalid_input", f"The part to keep is one of: {', '.join(KEPT_PARTS)}.")

    def options_for(self, asset: Asset) -> dict[str, Any]:
        """The options of the edit `crop`. It raises `NotFramed` if the asset needs or takes none."""
        width = asset.info.width or 0
        height = asset.info.height or 0
        if not can_be_framed(asset):
            what = "a drawing with no pixels" if asset.info.mime_type == SVG else "not a picture or a video"
            raise NotFramed("unsupported_type", f"{asset.filename} is {what}.")
        left, top, right, bottom = box = self._box_in(width, height)
        options: dict[str, Any] = {} if box == (0, 0, width, height) else {"crop": list(box)}
        size = self._size_for(right - left, bottom - top)
        if size != (right - left, bottom - top):
            options |= {"width": size[0], "height": size[1]}
        if not options:
            raise NotFramed("nothing_to_do", f"{asset.filename} fits already, at {width} × {height}.")
        return options

    def _ratio(self) -> float | None:
        if not self.shape.strip():
            return None
        sides = _SHAPE.fullmatch(self.shape)
        across, down = (float(side.replace(",", ".")) for side in sides.groups()) if sides else (0, 0)
        if not (across and down and max(across / down, down / across) <= MOST_EXTREME_SHAPE):
            message = f"“{self.shape[:40]}” is not a shape. Write one such as 9:16, of at most 100:1."
            raise StudioError("invalid_input", message)
        return across / down

    def _box_in(self, width: int, height: int) -> Box:
        ratio = self._ratio() or width / height
        across = min(width, max(1, round(height * ratio)))
        down = min(height, max(1, round(width / ratio)))
        if width - across <= 1 and height - down <= 1:  # A shape is only ever met to the nearest pixel.
            return 0, 0, width, height
        left = {"left": 0, "right": width - across}.get(self.keep, (width - across) // 2)
        top = {"top": 0, "bottom": height - down}.get(self.keep, (height - down) // 2)
        return left, top, left + across, top + down

    def _size_for(self, across: int, down: int) -> tuple[int, int]:
        ratio = self._ratio() or across / down  # The exact shape, so that a set all gets one size.
        width = min(self.width or math.inf, (self.height or math.inf) * ratio)
        if width == math.inf or (round(width) > across and not self.enlarge):
            return across, down
        return max(1, round(width)), max(1, round(width / ratio))
