"""Reading pictures as they are meant to be seen."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pillow_heif
from PIL import Image, ImageCms, ImageOps, ImageSequence

from mediastudio.errors import StudioError

MAX_PIXELS = 250_000_000
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF", "HEIF", "TIFF", "BMP")
SHORTEST_FRAME = 20  # Milliseconds. Browsers show anything shorter for 100.

Image.MAX_IMAGE_PIXELS = None  # `load_image` applies our own limit, which upscaled results stay within.
pillow_heif.register_heif_opener()


@contextmanager
def open_image(path: Path) -> Iterator[Image.Image]:
    with path.open("rb") as file:
        try:
            with Image.open(file, formats=FORMATS) as image:
                yield image
        except (OSError, SyntaxError, ValueError, EOFError, IndexError, RuntimeError, struct.error) as error:
            raise StudioError("unreadable_file", f"{path.name} is not a picture, or is damaged.") from error


def load_image(path: Path, longest_side: int | None = None) -> Image.Image:
    """The picture upright, in sRGB, as RGB or RGBA, and shrunk to `longest_side` if it is larger."""
    with open_image(path) as stored:
        check_pixels(path.name, stored.width * stored.height)
        if longest_side:
            stored.draft(None, (longest_side, longest_side))
        image = _to_srgb(ImageOps.exif_transpose(stored))
    if longest_side:
        image.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    return image


def check_pixels(name: str, pixels: int) -> None:
    if pixels > MAX_PIXELS:
        limit = f"the limit is {MAX_PIXELS // 10**6} million"
        raise StudioError("too_large", f"{name} has {pixels / 1e6:,.0f} million pixels, and {limit}.")


def frame_count(path: Path) -> int:
    """Above 1 only for an animation: the pages of a TIFF and a phone's depth map do not count."""
    with open_image(path) as stored:
        return int(getattr(stored, "n_frames", 1)) if stored.format in ("GIF", "WEBP", "PNG", "AVIF") else 1


def load_frames(path: Path) -> Iterator[tuple[Image.Image, int]]:
    """An animation's frames as `load_image` would give them, each with its milliseconds."""
    with open_image(path) as stored:
        check_pixels(path.name, stored.width * stored.height)
        for frame in ImageSequence.Iterator(stored):
            picture = _to_srgb(ImageOps.exif_transpose(frame))
            milliseconds = round(frame.info.get("duration") or 0)
            yield picture, milliseconds if milliseconds >= SHORTEST_FRAME else 100


def flatten(image: Image.Image, backdrop: str | None = None) -> Image.Image:
    """An RGB picture. Transparency shows `backdrop`, or else whichever of black and white contrasts."""
    if image.mode != "RGBA":
        return image
    if backdrop is None:
        levels = image.convert("L").histogram(image.getchannel("A"))
        backdrop = "white" if sum(levels[:128]) > sum(levels[128:]) else "black"
    return Image.alpha_composite(Image.new("RGBA", image.size, backdrop), image).convert("RGB")


def _to_srgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda level: level / 256).convert("L")
    elif image.mode == "F":
        image = image.point(lambda level: level * 255).convert("L")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if profile := image.info.pop("icc_profile", None):
        image = image if image.mode in ("L", "CMYK", "LAB") and mode == "RGB" else image.convert(mode)
        try:
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode) or image
        except ImageCms.PyCMSError:
            pass  # A broken profile is no reason to refuse the picture.
    return image if image.mode == mode else image.convert(mode)
