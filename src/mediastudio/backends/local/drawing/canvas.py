"""Frame sizes and backdrops, shared by the models that draw."""

import numpy as np
from PIL import Image, ImageColor

from mediastudio.timeline.palettes import palette_of

Size = tuple[int, int]

_WIDEST = 21 / 9


def frame_size(aspect: str | float, resolution: str) -> Size:
    """Even width and height, for a shape such as `16:9` and a shorter side such as `1080p`."""
    if isinstance(aspect, str):
        across, down = aspect.split(":")
        aspect = int(across) / int(down)
    short = int(resolution.removesuffix("p"))
    long = 2 * round(short * min(max(aspect, 1 / aspect), _WIDEST) / 2)
    return (long, short) if aspect >= 1 else (short, long)


def ink(palette: str) -> str:
    return palette_of(palette).ink


def gradient(palette: str, size: Size) -> Image.Image:
    """A diagonal blend with a glow in its lower corner."""
    colours = palette_of(palette)
    start = np.array(ImageColor.getrgb(colours.top_left), np.float32)
    end = np.array(ImageColor.getrgb(colours.bottom_right), np.float32)
    glow = np.array(ImageColor.getrgb(colours.glow), np.float32)
    x = np.linspace(0, 1, size[0], dtype=np.float32)[None, :, None]
    y = np.linspace(0, 1, size[1], dtype=np.float32)[:, None, None]
    pixels = start + (end - start) * (0.35 * x + 0.65 * y)
    pixels += (glow - pixels) * 0.75 * np.exp(-((x - 0.9) ** 2 / 0.22 + (y - 1.15) ** 2 / 0.16))
    # A little noise hides the bands that 8 bits would show.
    pixels += np.random.default_rng(0).random((size[1], size[0], 1), np.float32)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
