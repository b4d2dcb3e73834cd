"""Reading pictures as they are meant to be seen."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageCms, ImageOps

from mediastudio.errors import StudioError

MAX_PIXELS = 250_000_000
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF", "TIFF", "BMP")

Image.MAX_IMAGE_PIXELS = None  # `load_image` applies our own limit, which upscaled results stay within.


@contextmanager
def open_image(path: Path) -> Iterator[Image.Image]:
    with path.open("rb") as file:
        try:
            with Image.open(file, formats=FORMATS) as image:
                yield image
        except (OSError, SyntaxError, ValueError) as error:
            raise StudioError("unreadable_file", f"{path.name} is not a picture, or is damaged.") from error


def load_image(path: Path, longest_side: int | None = None) -> Image.Image:
    """The picture upright, in sRGB, as RGB or RGBA, and shrunk to `longest_side` if it is larger."""
    with open_image(path) as stored:
        if stored.width * stored.height > MAX_PIXELS:
            raise StudioError("too_large", f"{path.name} has over {MAX_PIXELS // 10**6} million pixels.")
        if longest_side:
            stored.draft(None, (longest_side, longest_side))
        image = _to_srgb(ImageOps.exif_transpose(stored))
    if longest_side:
        image.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    return image


def flatten(image: Image.Image, backdrop: str | None = None) -> Image.Image:
    """An RGB picture. Transparency shows `backdrop`, or else whichever of black and white contrasts."""
    if image.mode != "RGBA":
        return image
    if backdrop is None:
        levels = image.convert("L").histogram(image.getchannel("A"))
        backdrop = "white" if sum(levels[:128]) > sum(levels[128:]) else "black"
    return Image.alpha_composite(Image.new("RGBA", image.size, backdrop), image).convert("RGB")


def _to_srgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda level: level / 256).convert("L")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if (profile := image.info.pop("icc_profile", None)) and image.mode in ("RGB", "RGBA", "CMYK"):
        try:
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode) or image
        except ImageCms.PyCMSError:
            pass  # A broken profile is no reason to refuse the picture.
    return image.convert(mode)
