"""Reading pictures as they are meant to be seen."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageSequence

from mediastudio.errors import StudioError
from mediastudio.media.truncation import png_chunks

MAX_PIXELS = 250_000_000
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF", "HEIF", "TIFF", "BMP")
SHORTEST_FRAME = 20  # Milliseconds. Browsers show anything shorter for 100.
_LONGEST_EXIF = 1 << 20
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

Image.MAX_IMAGE_PIXELS = None  # `load_image` applies our own limit, which upscaled results stay within.
pillow_heif.register_heif_opener()
# Many photos have a broken tag, which Pillow steps over and would print on a command's stderr.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.TiffImagePlugin")


@contextmanager
def open_image(path: Path) -> Iterator[Image.Image]:
    with path.open("rb") as file:
        try:
            with Image.open(file, formats=FORMATS) as image:
                yield image
        except (StudioError, MemoryError):
            raise
        except Exception as error:  # Each decoder has its own ways to fail on a broken header.
            raise StudioError("unreadable_file", f"{path.name} is not a picture, or is damaged.") from error


def upright_size(path: Path, stored: Image.Image) -> tuple[int, int]:
    """Without decoding it."""
    if stored.format == "TIFF":  # Pillow turns these itself.
        return stored.size
    if stored.format == "PNG":  # Its own getexif would decode the picture to reach a tag that comes last.
        with path.open("rb") as file:
            for name, start, end in png_chunks(file):
                if name == b"eXIf":
                    stored.info["exif"] = file.read(min(end - start - 12, _LONGEST_EXIF))
    return stored.size[::-1] if _orientation(stored) in (5, 6, 7, 8) else stored.size


def load_image(path: Path, longest_side: int | None = None) -> Image.Image:
    """The picture upright, in sRGB, as RGB or RGBA, and shrunk to `longest_side` if it is larger."""
    with open_image(path) as stored:
        check_pixels(path.name, stored.width * stored.height)
        if longest_side:
            stored.draft(None, (longest_side, longest_side))
        image = _as_seen(stored)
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
        for frame in ImageSequence.Iterator(stored):
            check_pixels(path.name, frame.width * frame.height)
            picture = _as_seen(frame)
            milliseconds = round(frame.info.get("duration") or 0)
            yield picture, milliseconds if milliseconds >= SHORTEST_FRAME else 100


def play_count(path: Path) -> int:
    """How often an animation plays, with 0 for no end."""
    with open_image(path) as stored:
        loops: int | None = stored.info.get("loop")
        if stored.format == "GIF":  # Which counts repeats, and plays once if it has no count.
            return 1 if loops is None else loops and loops + 1
        return loops or 0


def flatten(image: Image.Image, backdrop: str | None = None) -> Image.Image:
    """An RGB picture. Transparency shows `backdrop`, or else whichever of black and white contrasts."""
    if image.mode != "RGBA":
        return image
    if backdrop is None:
        levels = image.convert("L").histogram(image.getchannel("A"))
        backdrop = "white" if sum(levels[:128]) > sum(levels[128:]) else "black"
    return Image.alpha_composite(Image.new("RGBA", image.size, backdrop), image).convert("RGB")


def _orientation(stored: Image.Image) -> int:
    try:
        return int(Image.Image.getexif(stored).get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, TypeError, struct.error):
        return 1  # Broken tags are no reason to refuse the picture.


def _as_seen(stored: Image.Image) -> Image.Image:
    stored.load()
    turn = _TURNS.get(_orientation(stored))
    image = _to_srgb(_in_eight_bits(stored), stored.info.get("icc_profile"))
    image = image if turn is None else image.transpose(turn)
    image.info = {}  # Or saving it would bring back the profile and the orientation that were just applied.
    return image


def _in_eight_bits(image: Image.Image) -> Image.Image:
    if image.mode == "F":
        return image.point(lambda level: level * 255).convert("L")
    if not image.mode.startswith("I"):
        return image
    [bits, *_] = getattr(image, "tag_v2", {}).get(ExifTags.Base.BitsPerSample, [16])
    levels = np.asarray(image)
    grey = Image.fromarray((levels >> (bits - 8)).astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(levels != image.info["transparency"]))
    return grey


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    plain = image.convert("RGBA" if image.has_transparency_data else "RGB")
    if not profile:
        return plain
    base = {"L": "L", "LA": "L", "CMYK": "CMYK"}.get(image.mode)
    try:
        srgb = ImageCms.createProfile("sRGB")
        if base is None:
            ImageCms.profileToProfile(plain, io.BytesIO(profile), srgb, inPlace=True)
            return plain
        true = ImageCms.profileToProfile(image.convert(base), io.BytesIO(profile), srgb, outputMode="RGB")
    except ImageCms.PyCMSError:
        return plain  # Nor is a broken profile.
    if true and plain.mode == "RGBA":
        true.putalpha(plain.getchannel("A"))
    return true or plain
