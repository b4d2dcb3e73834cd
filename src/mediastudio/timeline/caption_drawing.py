"""Drawing a caption's card. Its lines are set once, and the spoken word's mark is a small patch over them."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import av
from PIL import Image, ImageColor, ImageDraw, ImageFilter

from mediastudio.media.typeset import SetLines, TextLine, set_lines
from mediastudio.timeline.caption_geometry import EDGE_EMS, caption_area, line_ems, type_pixels
from mediastudio.timeline.captions import CaptionCard
from mediastudio.timeline.model import Box, CaptionStyle, Size
from mediastudio.timeline.planes import Sprite, Stamp

_WEIGHTS = {"plain": 700, "boxed": 500, "highlight": 700}
_SMALLEST_SET = 28  # Pixels. Smaller type is set at this size and shrunk, which keeps its proportions.
_DARK = "#111111"
_LIGHT = "#ffffff"
_BOX_OPACITY = 190  # Enough for white letters to be read over a white picture.
_LEAST_CONTRAST = 2.5  # Between the spoken word and its mark, as WCAG counts it. The type is large and bold.
_SMOOTHING = 3  # Pillow does not smooth a shape's edge, so shapes are drawn this much larger and reduced.


class _DrawnPage(NamedTuple):
    """Lines as they are drawn with no mark, and where a mark would go."""

    stamp: Stamp
    letters: SetLines
    type_size: float  # In the pixels of `letters`.
    scale: float  # From those to the frame's.
    corner: tuple[int, int]


def caption_painter(
    card: CaptionCard, style: CaptionStyle, frame: Size
) -> Callable[[av.VideoFrame, int], None]:
    page = _drawn_page(card.lines, style, frame)
    boxes = [box for number in card.marked if (box := page.letters.boxes[number])]
    # A phrase of Thai that runs over several lines would be one great slab.
    boxes = [box for box in boxes if box[3] - box[1] < 2 * page.type_size]
    stamps = [page.stamp, *(Stamp(_mark(page, card.lines, box, style, frame), frame) for box in boxes)]

    def paint(picture: av.VideoFrame, _age: int) -> None:
        for stamp in stamps:
            stamp.draw_on(picture)

    return paint


@functools.lru_cache(maxsize=6)  # An export, a player and a few previews may be drawing at once.
def _drawn_page(lines: tuple[TextLine, ...], style: CaptionStyle, frame: Size) -> _DrawnPage:
    wanted_size = type_pixels(style, frame)
    type_size = max(_SMALLEST_SET, wanted_size)
    letters = _letters(lines, style, style.colour, type_size, line_ems(style, frame))
    backing = _box if style.look == "boxed" else _outline
    picture = Image.new("RGBA", letters.picture.size, _opposite(style.colour))
    picture.putalpha(backing(letters.picture, type_size))
    picture.alpha_composite(letters.picture)

    left, top, right, bottom = (
        share * side for share, side in zip(caption_area(style, frame), frame * 2, strict=True)
    )
    scale = min(wanted_size / type_size, (right - left) / picture.width, (bottom - top) / picture.height)
    picture = _scaled(picture, scale)
    spare_height = bottom - top - picture.height
    if style.area or style.position == "middle":
        top += spare_height / 2
    elif style.position == "bottom":
        top += spare_height
    corner = round((left + right - picture.width) / 2), round(top)
    return _DrawnPage(Stamp(Sprite(picture, corner), frame), letters, type_size, scale, corner)


@functools.lru_cache(maxsize=4)
def _letters(
    lines: tuple[TextLine, ...], style: CaptionStyle, colour: str, type_size: float, room: float
) -> SetLines:
    return set_lines(
        lines,
        type_size,
        font=style.font,
        weight=_WEIGHTS[style.look],
        colour=colour,
        margin=EDGE_EMS,
        phrase_width=room * 1.1,
        finds_boxes=style.look == "highlight",
    )


def _box(letters: Image.Image, type_size: float) -> Image.Image:
    """It goes by the lines and not by their ink, so its height is the same with or without descenders."""
    inset = round(type_size * EDGE_EMS / 2)
    cover = Image.new("L", letters.size)
    size = letters.width, max(1, letters.height - 2 * inset)
    cover.paste(_BOX_OPACITY, (0, inset), _rounded(size, type_size * 0.22))
    return cover


def _outline(letters: Image.Image, type_size: float) -> Image.Image:
    """A firm edge for busy pictures, which fades into a shadow."""
    blurred = letters.getchannel("A").filter(ImageFilter.GaussianBlur(type_size * 0.05))
    shadow = blurred.reduce(2).filter(ImageFilter.GaussianBlur(type_size * 0.05))
    cover = shadow.point(lambda level: min(140, level * 3 // 2)).resize(
        letters.size, Image.Resampling.BILINEAR
    )
    cover.paste(240, mask=blurred.point(lambda level: min(255, max(0, level - 8) * 6)))
    return cover


def _mark(
    page: _DrawnPage, lines: tuple[TextLine, ...], box: Box, style: CaptionStyle, frame: Size
) -> Sprite:
    """It is opaque and has the letters on it again, so it simply covers that part of the page."""
    letters = page.letters
    if _contrast(style.colour, style.highlight_colour) < _LEAST_CONTRAST:
        colour = _opposite(style.highlight_colour)
        letters = _letters(lines, style, colour, page.type_size, line_ems(style, frame))
    across = page.type_size * 0.15
    down = page.type_size * 0.1
    # Its edges are whole pixels of the frame, so that its letters fall exactly on those of the page.
    left, top, right, bottom = (
        round(edge * page.scale) for edge in (box[0] - across, box[1] - down, box[2] + across, box[3] + down)
    )
    size = max(1, right - left), max(1, bottom - top)
    picture = Image.new("RGBA", size, style.highlight_colour)
    shrunk = letters.picture if page.scale == 1 else _shrunk(letters, page.scale)
    picture.alpha_composite(shrunk.crop((left, top, left + size[0], top + size[1])))
    picture.putalpha(_rounded(size, page.type_size * page.scale * 0.2))
    return Sprite(picture, (page.corner[0] + left, page.corner[1] + top))


@functools.lru_cache(maxsize=4)
def _shrunk(letters: SetLines, scale: float) -> Image.Image:
    return _scaled(letters.picture, scale)


def _scaled(picture: Image.Image, scale: float) -> Image.Image:
    size = max(1, math.floor(picture.width * scale)), max(1, math.floor(picture.height * scale))
    return picture if scale == 1 else picture.resize(size, Image.Resampling.LANCZOS)


def _rounded(size: Size, radius: float) -> Image.Image:
    large = Image.new("L", (size[0] * _SMOOTHING, size[1] * _SMOOTHING))
    corners = (0, 0, large.width - 1, large.height - 1)
    ImageDraw.Draw(large).rounded_rectangle(corners, radius * _SMOOTHING, fill=255)
    return large.reduce(_SMOOTHING)


def _opposite(colour: str) -> str:
    """Black or white, whichever `colour` is easier to read against."""
    return max(_DARK, _LIGHT, key=lambda other: _contrast(colour, other))


def _contrast(first: str, second: str) -> float:
    darker, lighter = sorted(_luminance(colour) + 0.05 for colour in (first, second))
    return lighter / darker


def _luminance(colour: str) -> float:
    red, green, blue = ((level / 255) ** 2.2 for level in ImageColor.getrgb(colour)[:3])
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
