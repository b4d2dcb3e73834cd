"""Small previews."""

import io
from pathlib import Path

from PIL import Image

from mediastudio.media.images import load_image
from mediastudio.media.info import PDF, MediaInfo
from mediastudio.media.video import poster

SIDE = 448


def thumbnail(path: Path, info: MediaInfo) -> bytes:
    """Of a picture, a video's middle or a PDF's first page: a JPEG, or a PNG if any of it is transparent."""
    if info.mime_type == PDF:
        from mediastudio.media.pdf import page_picture

        picture = page_picture(path, 0, SIDE, SIDE)
    elif info.kind == "video":
        picture = poster(path, (info.duration or 0) / 2, SIDE)
    else:
        picture = load_image(path, SIDE)
    file = io.BytesIO()
    if picture.mode == "RGBA" and picture.getchannel("A").getextrema() != (255, 255):
        picture.save(file, "PNG", compress_level=1)
    else:
        picture.convert("RGB").save(file, "JPEG", quality=85)
    return file.getvalue()


def shrunk(thumbnail: bytes, most_bytes: int) -> bytes:
    """As a JPEG. What is transparent goes on grey, against which both black and white show."""
    with Image.open(io.BytesIO(thumbnail)) as opened:
        picture = Image.alpha_composite(Image.new("RGBA", opened.size, "grey"), opened.convert("RGBA"))
    for side in (384, 256, 176, 120, 80, 40):
        picture.thumbnail((side, side))
        picture.convert("RGB").save(file := io.BytesIO(), "JPEG", quality=70, optimize=True)
        if file.tell() <= most_bytes:
            break
    return file.getvalue()
