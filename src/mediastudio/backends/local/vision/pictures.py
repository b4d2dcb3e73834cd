"""What the model is shown of a picture or a video."""

import math
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageOps

from mediastudio.media.images import flatten, load_image
from mediastudio.media.video import frame_at

_PICTURE_SIDE = 1024
_FRAME_SIDE = 512
_NARROWEST = 32  # Pixels. Models refuse a sliver.


def picture_of(path: Path) -> Image.Image:
    return _padded(flatten(load_image(path, _PICTURE_SIDE)))


def frames_of(path: Path, start: float, end: float, most: int) -> Iterator[tuple[float, Image.Image]]:
    """The middles of equal stretches, with their times. There is at most one a second, as times are whole."""
    count = max(1, min(most, math.floor(end - start)))
    for number in range(count):
        seconds = start + (end - start) * (number + 0.5) / count
        frame = frame_at(path, seconds)
        frame.thumbnail((_FRAME_SIDE, _FRAME_SIDE), Image.Resampling.LANCZOS)
        yield seconds, _padded(frame)


def _padded(picture: Image.Image) -> Image.Image:
    width, height = (max(_NARROWEST, side) for side in picture.size)
    return picture if picture.size == (width, height) else ImageOps.pad(picture, (width, height))
