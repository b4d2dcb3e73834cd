"""`local/video/pan-zoom`: a moving shot from a still."""

import math
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from PIL import Image

from mediastudio.backends.local.canvas import Size, counted, frame_size
from mediastudio.backends.protocol import Report
from mediastudio.media.audio import levels
from mediastudio.media.images import flatten, load_image
from mediastudio.media.video import write_video

DEFAULT_SECONDS = 5

Box = tuple[float, float, float, float]


def run(values: dict[str, Any], folder: Path, report: Report) -> list[Path]:
    picture = flatten(load_image(Path(values["image_url"])))
    aspect = picture.width / picture.height if values["aspect_ratio"] == "auto" else values["aspect_ratio"]
    size = frame_size(aspect, values["resolution"])
    picture = _no_larger_than_needed(picture, size, values["zoom"])
    sound = Path(values["audio_url"]) if values["audio_url"] else None
    fps = int(values["fps"])
    seconds = values["duration"] or (len(levels(sound, 100)) / 100 if sound else DEFAULT_SECONDS)
    total = max(2, math.ceil(round(seconds * fps, 6)))
    # Cropping at fractions of a pixel is what keeps slow motion from stepping.
    boxes = (
        view(picture.size, size, values["motion"], values["zoom"], n / (total - 1)) for n in range(total)
    )
    frames = _crop_all(picture, size, boxes)
    target = folder / "shot.mp4"
    write_video(target, counted(frames, total, report), fps, sound)
    return [target]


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
