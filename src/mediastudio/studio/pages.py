"""A PDF's pages as pictures, for a viewer. These functions block."""

from contextlib import closing
from pathlib import Path

from PIL import Image

from mediastudio.media.pdf import _opened  # Which holds the lock that every use of PDFium must share.

LONGEST_SIDE = 4096


def page_shapes(path: Path) -> list[float]:
    """Each page's height over its width."""
    with _opened(path) as document:
        sizes = (document.get_page_size(number) for number in range(len(document)))
        return [max(height, 1) / max(width, 1) for width, height in sizes]


def page_picture(path: Path, number: int, width: int) -> Image.Image:
    with _opened(path) as document, closing(document[number]) as page:
        scale = min(width / max(page.get_width(), 1), LONGEST_SIDE / max(*page.get_size(), 1))
        with closing(page.render(scale=scale)) as bitmap:
            picture: Image.Image = bitmap.to_pil().convert("RGB")
        return picture
