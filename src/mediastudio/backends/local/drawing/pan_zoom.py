"""Drawing a moving shot from a still picture."""

import math
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PIL import Image

from mediastudio.backends.local.drawing.canvas import Size, counted, frame_size
from mediastudio.backends.protocol import Report
from mediastudio.media.audio import levels
from mediastudio.media.images import flatten, load_image
from mediastudio.media.video import write_video

DEFAULT_SECONDS = 5

Box = tuple[float, float, float, float]


def write_shot(
    target: Path,
    *,
    still: Path,
    sound: Path | None,
    motion: str,
    zoom: float,
    duration: float | None,
    aspect_ratio: str,
    resolution: str,
    fps: int,
    report: Report,
) -> None:
    picture = flatten(load_image(still))
    size = frame_size(picture.width / picture.height if aspect_ratio == "auto" else aspect_ratio, resolution)
    picture = _no_larger_than_needed(picture, size, zoom)
    seconds = duration or (len(levels(sound, 100)) / 100 if sound else DEFAULT_SECONDS)
    total = max(2, math.ceil(round(seconds * fps, 6)))
    # Cropping at fractions of a pixel is what keeps slow motion from stepping.
    boxes = (view(picture.size, size, motion, zoom, number / (total - 1)) for number in range(total))
    write_video(target, counted(_crop_all(picture, size, boxes), total, report), fps, sound)


def view(picture: Size, frame: Size, motion: str, zoom: float, time: float) -> Box:
    """The part of the picture that is in frame at `time`, from 0 to 1."""
    # Half eased: it starts and ends gently, yet never stands still.
    along = (time + (1 - math.cos(math.pi * time)) / 2) / 2
    closeness = {"zoom_in": along, "zoom_out": 1 - along}.get(motion, 1)
    x = {"pan_right": along, "pan_left": 1 - along}.get(motion, 0.5)
    y = {"pan_down": along, "pan_up": 1 - along}.get(motion, 0.5)
    scale = min(picture[0] / frame[0], picture[1] / frame[1]) / zoom**closeness
    width = min(frame[0] * scale, picture[0])
    height = min(frame[1] * scale, picture[1])
    left = (picture[0] - width) * x
    top = (picture[1] - height) * y
    return left, top, min(left + width, picture[0]), min(top + height, picture[1])


def _crop_all(picture: Image.Image, size: Size, boxes: Iterable[Box]) -> Iterator[Image.Image]:
    """Resizing takes longer than encoding, so a few frames are made ahead, on every core."""
    workers = min(8, os.cpu_count() or 1)
    ahead: deque[Future[Image.Image]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for box in boxes:
            ahead.append(pool.submit(picture.resize, size, Image.Resampling.BICUBIC, box))
            if len(ahead) > workers:
                yield ahead.popleft().result()
        yield from (frame.result() for frame in ahead)


def _no_larger_than_needed(picture: Image.Image, frame: Size, zoom: float) -> Image.Image:
    scale = max(frame[0] / picture.width, frame[1] / picture.height) * zoom
    if scale >= 1:
        return picture
    size = math.ceil(picture.width * scale), math.ceil(picture.height * scale)
    return picture.resize(size, Image.Resampling.LANCZOS)
