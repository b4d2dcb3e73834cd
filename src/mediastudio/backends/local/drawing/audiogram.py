"""The timeline of a recording's waveform, with a cover, a title and captions."""

import math
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFilter, ImageOps

from mediastudio.backends.local.drawing.canvas import gradient, ink
from mediastudio.backends.local.drawing.captions import read_captions
from mediastudio.backends.local.drawing.logos import draw_logo, logo_band
from mediastudio.media.images import flatten, load_image
from mediastudio.media.speech import require_sound
from mediastudio.media.typeset import Paragraph, typeset
from mediastudio.timeline.model import (
    Area,
    CaptionStyle,
    PictureClip,
    Size,
    Timeline,
    Typeface,
    WaveformOverlay,
)
from mediastudio.timeline.sources import whole_sound

FPS = 30
MARGIN = 0.08
# Each part's share of the height, in order from the top.
SHARES = {"cover": 0.4, "title": 0.13, "wave": 0.22, "captions": 0.17}
_PLAIN_CAPTIONS = CaptionStyle(look="plain")


class Place(NamedTuple):
    """A part's room in the frame, in pixels."""

    corner: tuple[int, int]
    size: Size

    def as_shares_of(self, frame: Size) -> Area:
        left, top = self.corner
        right = left + self.size[0]
        bottom = top + self.size[1]
        return left / frame[0], top / frame[1], right / frame[0], bottom / frame[1]


class AudiogramLook(NamedTuple):
    size: Size
    palette: str
    font: Typeface
    title: str
    cover: Path | None
    logo: Path | None = None
    logo_corner: str = "top_right"


def audiogram_timeline(
    *,
    sound: Path,
    caption_text: str,
    look: AudiogramLook,
    backdrop: Path,
    caption_style: CaptionStyle = _PLAIN_CAPTIONS,
) -> Timeline:
    """What does not move is drawn once, and saved as the picture `backdrop`.

    The captions take their typeface, colour and place from `look`, and the rest from `caption_style`.
    """
    require_sound(sound)
    captions = tuple(read_captions(caption_text, sound, caption_style))
    audiogram_backdrop(look, has_captions=bool(captions)).save(backdrop, compress_level=0)
    spoken = Timeline(sounds=(whole_sound(sound),), captions=captions, caption_style=caption_style)
    return as_audiogram(spoken, WaveformOverlay(sound), look, backdrop)


def as_audiogram(
    spoken: Timeline, waveform: WaveformOverlay, look: AudiogramLook, backdrop: Path
) -> Timeline:
    """Gives a picture to a timeline of sound and captions. `backdrop` is from `audiogram_backdrop`."""
    places = _lay_out(look, has_captions=bool(spoken.captions))
    colour = ink(look.palette)
    caption_area = places["captions"].as_shares_of(look.size) if spoken.captions else None
    return replace(
        spoken,
        pictures=(PictureClip(backdrop, duration=math.ceil(round(spoken.duration * FPS, 6)) / FPS),),
        overlays=(replace(waveform, area=places["wave"].as_shares_of(look.size), colour=colour),),
        caption_style=replace(spoken.caption_style, font=look.font, colour=colour, area=caption_area),
        size=look.size,
        fps=FPS,
    )


def _lay_out(look: AudiogramLook, has_captions: bool) -> dict[str, Place]:
    """Stacks the parts that are present, centred in what a logo leaves of the frame."""
    present = {"cover": look.cover, "title": look.title, "wave": True, "captions": has_captions}
    parts = [part for part in SHARES if present[part]]
    band = logo_band(look.size) if look.logo else 0
    width = look.size[0]
    height = look.size[1] - band
    unit = min(height, width * 1.35) * (1 - MARGIN)
    heights = {part: round(unit * SHARES[part] * (1 if "cover" in parts else 1.5)) for part in parts}
    gap = round(unit * 0.015)
    left = round(width * MARGIN)
    top = (height - sum(heights.values()) - gap * (len(parts) - 1)) // 2
    top += band if look.logo_corner.startswith("top") else 0
    places = {}
    for part in parts:
        places[part] = Place((left, top), (width - 2 * left, heights[part]))
        top += heights[part] + gap
    return places


def audiogram_backdrop(look: AudiogramLook, has_captions: bool) -> Image.Image:
    places = _lay_out(look, has_captions)
    size = look.size
    backdrop = gradient(look.palette, size)
    if look.cover:
        place = places["cover"]
        picture = flatten(load_image(look.cover))
        cover = ImageOps.contain(picture, place.size, Image.Resampling.LANCZOS)
        corner = (size[0] - cover.width) // 2, place.corner[1] + (place.size[1] - cover.height) // 2
        outline = _rounded(cover.size, min(size) // 45)
        shadow = Image.new("L", size)
        shadow.paste(110, (corner[0], corner[1] + min(size) // 100), outline)
        backdrop.paste("black", mask=shadow.filter(ImageFilter.GaussianBlur(min(size) / 60)))
        backdrop.paste(cover, corner, outline)
    if look.title:
        place = places["title"]
        title = typeset(
            [Paragraph(look.title)], place.size, min(size) * 0.066, font=look.font, colour=ink(look.palette)
        )
        backdrop.paste(title, place.corner, title)
    if look.logo:
        draw_logo(backdrop, look.logo, look.logo_corner)
    return backdrop


def _rounded(size: Size, radius: int) -> Image.Image:
    mask = Image.new("L", (size[0] * 4, size[1] * 4))  # Drawn large, as Pillow does not smooth edges.
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius * 4, fill=255)
    return mask.reduce(4)
