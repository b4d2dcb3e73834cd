"""A logo in a corner of a title card or an audiogram."""

from pathlib import Path

from PIL import Image, ImageOps

from mediastudio.media.images import load_image

# These are shares of the frame's shorter side.
_MARGIN = 0.04
_HEIGHT = 0.11
_WIDTH = 0.36


def logo_band(size: tuple[int, int]) -> int:
    """The pixels at the top or the bottom that a logo takes, and that words must leave free."""
    return round(min(size) * (_MARGIN + _HEIGHT))


def draw_logo(picture: Image.Image, logo: Path, corner: str) -> None:
    """`corner` is such as `top_right`. The logo keeps its shape and its transparency."""
    unit = min(picture.size)
    margin = round(unit * _MARGIN)
    room = round(unit * _WIDTH), round(unit * _HEIGHT)
    mark = ImageOps.contain(load_image(logo).convert("RGBA"), room, Image.Resampling.LANCZOS)
    left = margin if corner.endswith("left") else picture.width - margin - mark.width
    top = margin if corner.startswith("top") else picture.height - margin - mark.height
    picture.paste(mark, (left, top), mark)
