"""Getting pictures and timelines ready, off the window's thread."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from mediastudio.errors import StudioError, explain
from mediastudio.library.asset import Asset
from mediastudio.media.info import SVG
from mediastudio.timeline.model import Timeline
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.svg_image import svg_image

if TYPE_CHECKING:
    from PIL import Image

SVG_SIDE = 2048


async def load_timeline(path: Path, language: str = "") -> Timeline:
    """A file as a timeline of one clip. Of sound tracks in several languages, it takes the one in this."""

    def read() -> Timeline:
        from mediastudio.media.audio import track_in_language
        from mediastudio.timeline.sources import timeline_of

        return timeline_of(path, track_in_language(path, language) if language else None)

    try:
        return await asyncio.to_thread(read)
    except OSError as error:
        raise explain(error) from error


async def load_picture(link: StudioLink, asset: Asset) -> QImage:
    """Upright, and shrunk if it is huge."""
    if asset.info.mime_type == SVG:
        return await asyncio.to_thread(_render_svg, await link.run(link.studio.assets.reading_path(asset)))
    return await asyncio.to_thread(_drawable, *await link.run(link.studio.assets.picture(asset)))


async def load_frame(path: Path, seconds: float) -> QImage:
    """The very frame that an edit would take from a video at that time."""

    def decode() -> QImage:
        from mediastudio.media.video import frame_at

        return _from_pillow(frame_at(path, seconds))

    return await asyncio.to_thread(decode)


async def load_page_shapes(path: Path) -> list[float]:
    def read() -> list[float]:
        from mediastudio.media.pdf import page_shapes

        return page_shapes(path)

    return await asyncio.to_thread(read)


async def load_page(path: Path, number: int, width: int) -> QImage:
    def draw() -> QImage:
        from mediastudio.media.pdf import page_picture

        return _from_pillow(page_picture(path, number, width))

    return await asyncio.to_thread(draw)


async def animate(path: Path, show: Callable[[QImage], object]) -> None:
    """Shows an animation's frames round and round, holding only two. Returns at once for a still picture."""
    frames = _endless_frames(path)
    loop = asyncio.get_running_loop()
    due = loop.time()
    with suppress(StudioError, OSError):  # At damage it rests on the last whole frame.
        while frame := await asyncio.to_thread(lambda: next(frames, None)):
            await asyncio.sleep(due - loop.time())
            show(frame[0])
            due = loop.time() + frame[1] / 1000


def _endless_frames(path: Path) -> Iterator[tuple[QImage, int]]:
    from mediastudio.media.images import frame_count, load_frames

    is_animation = frame_count(path) > 1
    while is_animation:
        for picture, milliseconds in load_frames(path):
            yield _from_pillow(picture), milliseconds


def _from_pillow(picture: "Image.Image") -> QImage:
    return _drawable(picture.convert("RGBA").tobytes(), *picture.size)


def _drawable(pixels: bytes, width: int, height: int) -> QImage:
    image = QImage(pixels, width, height, QImage.Format.Format_RGBA8888)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def _render_svg(path: Path) -> QImage:
    if (image := svg_image(path, QSize(SVG_SIDE, SVG_SIDE))).isNull():
        raise StudioError("unreadable_file", f"{path.name} is not an SVG picture that Qt can draw.")
    return image
