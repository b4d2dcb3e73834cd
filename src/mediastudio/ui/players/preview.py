"""Shows any asset with the viewer for its kind."""

import asyncio
import importlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QImageReader
from PySide6.QtWidgets import QStackedWidget, QWidget

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.ui.link import Link
from mediastudio.ui.players.picture import PictureView
from mediastudio.ui.widgets.dragging import DragSource
from mediastudio.ui.widgets.notice import EmptyState, Offer
from mediastudio.ui.widgets.words import measures

if TYPE_CHECKING:
    from mediastudio.ui.players.player import Player

SVG_SIDE = 2048


class Preview(QStackedWidget):
    def __init__(self, link: Link, mime: Callable[[], QMimeData | None]) -> None:
        super().__init__()
        self._link, self._mime = link, mime
        self.empty, self.picture = EmptyState(), PictureView()
        self.player: Player | None = None  # The only one, so one sound plays at a time.
        self.addWidget(self.empty)
        self.addWidget(self.picture)
        DragSource(self.empty, mime)
        DragSource(self.picture, lambda: mime() if self.picture.is_fitted else None)  # Zoomed, a drag pans.

    @property
    def is_playing(self) -> bool:
        return self.player is not None and self.player.is_playing

    def say(self, icon: str, heading: str, text: str = "", offer: Offer | None = None) -> None:
        self.empty.say(icon, heading, text, offer)
        self._turn_to(self.empty)

    async def open(self, asset: Asset, path: Path, play: bool) -> None:
        self.stop()
        if asset.kind == "image":
            self.picture.show_image(await self._image(asset, path))
            self._turn_to(self.picture)
        elif asset.kind in ("audio", "video"):
            peaks = (
                await self._link.run(self._link.studio.assets.waveform(asset))
                if asset.kind == "audio"
                else None
            )
            player = await self._player()
            self._turn_to(player)
            player.open(path, peaks, play)
        else:
            offer = ("Open with another program", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))
            self.say("file", asset.filename, measures(asset), offer)

    def toggle(self) -> None:
        if self.player and self.currentWidget() is self.player:
            self.player.toggle()

    def stop(self) -> None:
        if self.player:
            self.player.stop()

    def _turn_to(self, page: QWidget) -> None:
        self.stop()
        self.setCurrentWidget(page)

    async def _image(self, asset: Asset, path: Path) -> QImage:
        if asset.info.mime_type == "image/svg+xml":
            return await asyncio.to_thread(_render_svg, path)
        pixels, width, height = await self._link.run(self._link.studio.assets.picture(asset))
        image = QImage(pixels, width, height, QImage.Format.Format_RGBA8888)
        return await asyncio.to_thread(image.convertToFormat, QImage.Format.Format_ARGB32_Premultiplied)

    async def _player(self) -> "Player":
        try:
            # pyqtgraph and Qt Multimedia take most of a second to import.
            module = await asyncio.to_thread(importlib.import_module, "mediastudio.ui.players.player")
        except ImportError as error:
            raise StudioError("no_playback", f"Qt cannot play here: {error}. Export still works.") from error
        if self.player is None:
            self.player = module.Player(self._mime)
            assert self.player
            self.addWidget(self.player)
        return self.player


def _render_svg(path: Path) -> QImage:
    reader = QImageReader(str(path), b"svg")
    reader.setScaledSize(reader.size().scaled(SVG_SIDE, SVG_SIDE, Qt.AspectRatioMode.KeepAspectRatio))
    if (image := reader.read()).isNull():
        raise StudioError("unreadable_file", f"{path.name} is not an SVG picture that Qt can draw.")
    return image
