"""Small previews."""

import io
from pathlib import Path

from mediastudio.media.images import load_image
from mediastudio.media.video import frame_at

SIDE = 320


def thumbnail_png(path: Path, kind: str) -> bytes:
    """Of a picture, or of a video's middle frame."""
    picture = load_image(path, SIDE) if kind == "image" else frame_at(path, 0.5)
    picture.thumbnail((SIDE, SIDE))
    picture.save(png := io.BytesIO(), "PNG", compress_level=1)
    return png.getvalue()
