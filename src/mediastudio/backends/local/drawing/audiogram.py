"""Drawing a recording's waveform as video, with a cover, a title and captions."""

import bisect
import functools
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from mediastudio.backends.local.drawing.canvas import Size, counted, gradient, ink
from mediastudio.backends.local.drawing.captions import Caption, read_captions
from mediastudio.backends.protocol import Progress, Report
from mediastudio.media.audio import Samples, levels
from mediastudio.media.images import flatten, load_image
from mediastudio.media.typeset import Paragraph, typeset
from mediastudio.media.video import write_video

FPS = 30
BARS_A_SECOND = 20
MARGIN = 0.08
# Each part's share of the height, in order from the top.
SHARES = {"cover": 0.4, "title": 0.13, "wave": 0.22, "captions": 0.17}


class Area(NamedTuple):
    corner: tuple[int, int]
    size: Size


class AudiogramLook(NamedTuple):
    size: Size
    palette: str
    font: str
    title: str
    cover: Path | None


def write_audiogram(
    target: Path, *, sound: Path, caption_text: str, look: AudiogramLook, report: Report
) -> None:
    report(Progress("Reading the sound"))
    fine = levels(sound, 100)
    captions = read_captions(caption_text, fine, 100)
    present = {"cover": look.cover, "title": look.title, "wave": True, "captions": captions}
    areas = _lay_out(look.size, [part for part in SHARES if present[part]])
    total = math.ceil(len(fine) * FPS / 100)
    bars = np.maximum.reduceat(fine, range(0, len(fine), 100 // BARS_A_SECOND))
    bars /= max(float(bars.max()), 1e-4)
    write_video(target, counted(_frames(look, areas, bars, captions, total), total, report), FPS, sound)


def _lay_out(size: Size, parts: list[str]) -> dict[str, Area]:
    """Stacks the parts that are present, centred in the frame."""
    width, height = size
    unit = min(height, width * 1.35) * (1 - MARGIN)
    heights = {part: round(unit * SHARES[part] * (1 if "cover" in parts else 1.5)) for part in parts}
    gap = round(unit * 0.015)
    left = round(width * MARGIN)
    top = (height - sum(heights.values()) - gap * (len(parts) - 1)) // 2
    areas = {}
    for part in parts:
        areas[part] = Area((left, top), (width - 2 * left, heights[part]))
        top += heights[part] + gap
    return areas


def _frames(
    look: AudiogramLook, areas: dict[str, Area], bars: Samples, cues: list[Caption], total: int
) -> Iterator[Image.Image]:
    size = look.size
    colour = ink(look.palette)
    write = functools.partial(typeset, font=look.font, colour=colour)
    backdrop = _backdrop(look, areas, write)

    @functools.lru_cache(maxsize=1)
    def with_caption(text: str) -> Image.Image:
        scene = backdrop.copy()
        if text:
            words = write([Paragraph(text, weight=500)], areas["captions"].size, min(size) * 0.048)
            scene.paste(words, areas["captions"].corner, words)
        return scene

    for number in range(total):
        frame = with_caption(_caption_at(cues, number / FPS)).copy()
        wave = _wave(bars, number / FPS, areas["wave"].size, pitch=min(size) / 54)
        frame.paste(colour, areas["wave"].corner, wave)
        yield frame


def _backdrop(look: AudiogramLook, areas: dict[str, Area], write: Callable[..., Image.Image]) -> Image.Image:
    size = look.size
    backdrop = gradient(look.palette, size)
    if look.cover:
        area = areas["cover"]
        picture = flatten(load_image(look.cover))
        cover = ImageOps.contain(picture, area.size, Image.Resampling.LANCZOS)
        corner = (size[0] - cover.width) // 2, area.corner[1] + (area.size[1] - cover.height) // 2
        outline = _rounded(cover.size, min(size) // 45)
        shadow = Image.new("L", size)
        shadow.paste(110, (corner[0], corner[1] + min(size) // 100), outline)
        backdrop.paste("black", mask=shadow.filter(ImageFilter.GaussianBlur(min(size) / 60)))
        backdrop.paste(cover, corner, outline)
    if look.title:
        area = areas["title"]
        title = write([Paragraph(look.title)], area.size, min(size) * 0.066)
        backdrop.paste(title, area.corner, title)
    return backdrop


def _rounded(size: Size, radius: int) -> Image.Image:
    mask = Image.new("L", (size[0] * 4, size[1] * 4))  # Drawn large, as Pillow does not smooth edges.
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius * 4, fill=255)
    return mask.reduce(4)


def _caption_at(captions: list[Caption], time: float) -> str:
    begun = bisect.bisect_right(captions, time, key=lambda caption: caption.start)
    return "\n".join(caption.text for caption in captions[max(0, begun - 3) : begun] if time < caption.end)


def _wave(bars: Samples, time: float, size: Size, pitch: float) -> Image.Image:
    """A mask of rounded bars that glide left past the present moment, which is in the middle."""
    width, height = size
    radius = pitch * 0.28
    x = np.arange(width, dtype=np.float32) - width / 2
    position = x / pitch + time * BARS_A_SECOND
    index = np.floor(position).astype(int)
    level = np.where((index >= 0) & (index < len(bars)), bars[index.clip(0, len(bars) - 1)], 0)
    reach = (level**0.8 * (height / 2 - radius - 1)).astype(np.float32)
    # Each pixel's distance from its bar's spine gives smooth edges at any fraction of a pixel.
    across = ((position - index - 0.5) * pitch).astype(np.float32)
    beyond = np.abs(np.arange(height, dtype=np.float32)[:, None] - height / 2) - reach
    cover = (radius + 0.5 - np.sqrt(across**2 + beyond.clip(0) ** 2)).clip(0, 1)
    heard = 0.35 + 0.65 * (0.5 - x / pitch).clip(0, 1)
    fade = ((width / 2 - np.abs(x)) / (width * 0.12)).clip(0, 1)
    return Image.fromarray((cover * (heard * fade * 255)).astype(np.uint8))
