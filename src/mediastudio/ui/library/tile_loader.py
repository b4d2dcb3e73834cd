"""Loading the rows and the pictures of the tiles in view, and of no others."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QPainter

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.query import Match
from mediastudio.media.info import PDF, SVG
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.svg_image import svg_image
from mediastudio.ui.widgets.thumbnail import draw_peaks
from mediastudio.ui.widgets.thumbnail_image import thumbnail_image

WORKERS = 2
MOST_ROWS = 3000
PICTURE_BYTES = 48_000_000
# Waveforms wait this long after a keystroke, because decoding a sound would slow the next one.
TYPING_REST = 0.25
RADIUS = 6
_FIT = Qt.AspectRatioMode.KeepAspectRatio
_SMOOTH = Qt.TransformationMode.SmoothTransformation


class TilePicture(NamedTuple):
    image: QImage  # Null if the asset has none, or it cannot be read.
    room: QSize  # The size that the image was fitted to.


class TileLoader(QObject):
    rows_read = Signal()
    picture_loaded = Signal(str)  # Carries the hash of the content whose picture is ready.

    def __init__(self, link: StudioLink, parent: QObject) -> None:
        super().__init__(parent)
        self._link = link
        self._text = ""
        self._typed_at = 0.0
        self.assets: dict[int, Asset] = {}
        self.matches: dict[str, Match] = {}
        # The keys are content hashes, and the least recently shown comes first.
        self.pictures: OrderedDict[str, TilePicture] = OrderedDict()
        self._picture_bytes = 0
        # The rows that are up to date. An outdated row is still shown until it is read again.
        self._fresh: set[int] = set()
        self._visible: Sequence[int] = ()
        self._nearby: Sequence[int] = ()
        self._room = QSize()
        self._scale = 1.0
        self._reading_task = LatestTask(self)
        self._workers = [LatestTask(self) for _ in range(WORKERS)]
        self._begun: set[str] = set()

    @property
    def is_idle(self) -> bool:
        return not any(slot.is_busy for slot in (self._reading_task, *self._workers))

    async def renew(self, numbers: Sequence[int], text: str) -> None:
        """Reads these rows now and any other when it is next seen. `text` is what is being searched for."""
        self._reading_task.cancel()
        if text != self._text:
            self._text = text
            self._typed_at = time.monotonic()
        await self._read(numbers, is_all_that_is_fresh=True)

    def want(self, visible: Sequence[int], nearby: Sequence[int], room: QSize, scale: float) -> None:
        """Loads what is visible. Rows are cheap, so the `nearby` ones are read ahead of the scrolling."""
        self._visible = visible
        self._nearby = nearby
        self._room = room
        self._scale = scale
        if not self._fresh.issuperset(visible) and not self._reading_task.is_busy:
            self._reading_task.start(self._read(nearby))
        for worker in self._workers:
            if not worker.is_busy and self._next():
                worker.start(self._work())

    def picture(self, asset: Asset) -> TilePicture | None:
        if found := self.pictures.get(asset.sha256):
            self.pictures.move_to_end(asset.sha256)
        return found

    def forget_pictures(self) -> None:
        self.pictures.clear()
        self._picture_bytes = 0

    async def _read(self, numbers: Sequence[int], is_all_that_is_fresh: bool = False) -> None:
        browsing = self._link.studio.browsing
        wanted = numbers if is_all_that_is_fresh else [n for n in numbers if n not in self._fresh]
        found = await self._link.run(browsing.numbered(wanted))
        matches = (
            await self._link.run(browsing.matches(found, self._text, excerpts=False)) if self._text else {}
        )
        if len(self.assets) > MOST_ROWS:
            self.assets = {number: self.assets[number] for number in self._nearby if number in self.assets}
            self._fresh &= self.assets.keys()
        if is_all_that_is_fresh:
            self._fresh = set()
            self.matches = {}
        self.assets |= {asset.number: asset for asset in found}
        self.matches |= matches
        self._fresh.update(wanted)
        self.rows_read.emit()

    def _next(self) -> Asset | None:
        in_view = filter(None, map(self.assets.get, self._visible))
        for asset in sorted(in_view, key=lambda asset: asset.kind == "audio"):
            loaded = self.pictures.get(asset.sha256)
            if (loaded is None or loaded.room != self._room) and asset.sha256 not in self._begun:
                return asset
        return None

    async def _work(self) -> None:
        while asset := self._next():
            if asset.kind == "audio" and (wait := self._typed_at + TYPING_REST - time.monotonic()) > 0:
                await asyncio.sleep(min(wait, 0.05))
                continue
            self._begun.add(asset.sha256)
            room = self._room
            try:
                image = await self._load(asset, room)
            except (StudioError, OSError):
                image = QImage()  # The icon stays. The preview explains, if the person opens it.
            finally:
                self._begun.discard(asset.sha256)
            self._keep(asset.sha256, TilePicture(image, room))
            self.picture_loaded.emit(asset.sha256)

    async def _load(self, asset: Asset, room: QSize) -> QImage:
        run = self._link.run
        assets = self._link.studio.assets
        if asset.info.mime_type == SVG:
            path = await run(assets.reading_path(asset))
            return await asyncio.to_thread(_picture_of_svg, path, room, self._scale)
        if asset.kind == "audio":
            peaks = await run(assets.waveform(asset))
            return await asyncio.to_thread(_picture_of_peaks, peaks, room, self._scale, colour("bar"))
        if asset.kind in ("image", "video") or asset.info.mime_type == PDF:
            encoded = await run(assets.thumbnail(asset))
            return await asyncio.to_thread(_picture_of_thumbnail, encoded, room, self._scale)
        return QImage()

    def _keep(self, sha256: str, picture: TilePicture) -> None:
        if old := self.pictures.pop(sha256, None):
            self._picture_bytes -= _memory_of(old)
        self.pictures[sha256] = picture
        self._picture_bytes += _memory_of(picture)
        # A large, sharp screen may need more than the budget just for what is in view.
        while self._picture_bytes > PICTURE_BYTES and len(self.pictures) > 2 * len(self._visible):
            self._picture_bytes -= _memory_of(self.pictures.popitem(last=False)[1])


def _memory_of(picture: TilePicture) -> int:
    return picture.image.sizeInBytes() + 1000


# The functions below run on a worker thread.


def _picture_of_thumbnail(encoded: bytes, room: QSize, scale: float) -> QImage:
    return _rounded(thumbnail_image(encoded).scaled(room * scale, _FIT, _SMOOTH), scale)


def _picture_of_svg(path: Path, room: QSize, scale: float) -> QImage:
    return _rounded(svg_image(path, room * scale), scale)


def _picture_of_peaks(peaks: bytes, room: QSize, scale: float, ink: QColor) -> QImage:
    image = _transparent_image(room * scale)
    image.setDevicePixelRatio(scale)
    with QPainter(image) as painter:
        margin = min(10, room.width() // 12)
        draw_peaks(painter, QRectF(margin, 0, room.width() - 2 * margin, room.height()), peaks, ink)
    return image


def _rounded(picture: QImage, scale: float) -> QImage:
    if picture.isNull():
        return picture
    image = _transparent_image(picture.size())
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QBrush(picture))
        painter.drawRoundedRect(image.rect(), RADIUS * scale, RADIUS * scale)
    image.setDevicePixelRatio(scale)
    return image


def _transparent_image(size: QSize) -> QImage:
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    return image
