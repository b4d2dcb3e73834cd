"""Shows any asset with the viewer for its kind."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QMimeData, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QHideEvent, QImage, QShowEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from mediastudio.errors import StudioError
from mediastudio.library.amounts import size_text
from mediastudio.library.asset import Asset
from mediastudio.media.info import PDF, WORD
from mediastudio.ui.players.loading import animate, load_page_shapes, load_picture, load_timeline
from mediastudio.ui.players.picture import PictureView
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.dragging import DragSource
from mediastudio.ui.widgets.notice import EmptyState, Offer

if TYPE_CHECKING:
    from mediastudio.ui.players.pages import PagesView
    from mediastudio.ui.players.player import Player
    from mediastudio.ui.players.player_view import PlayerView
    from mediastudio.ui.players.text import DocumentView

W = TypeVar("W", bound=QWidget)

SLOW_MILLISECONDS = 400  # Any sooner, and the word would flash between pictures.
_MAY_MOVE = ("image/gif", "image/webp", "image/png", "image/avif")
_TROUBLES = {
    "encrypted_file": "It is locked with a password, so it cannot be shown here.",
    "unreadable_file": "It is cut off or damaged, so it cannot be shown.",
}


class Preview(QStackedWidget):
    def __init__(self, link: StudioLink, mime: Callable[[], QMimeData | None]) -> None:
        super().__init__()
        self._link = link
        self._mime = mime
        self._opening: asyncio.Task[None] | None = None
        self._animating = LatestTask(self)
        self.destroyed.connect(lambda: self._give_up())
        self._animation: Path | None = None
        self._will_play = False  # Once it has opened, unless it is stopped first.
        self._slow = QTimer(self, singleShot=True, interval=SLOW_MILLISECONDS)
        self._slow.timeout.connect(self._admit_delay)
        self.empty = self._added(EmptyState())
        self.picture = self._added(PictureView())
        # Each is made when it is first needed.
        self.player_view: PlayerView | None = None
        self.text: DocumentView | None = None
        self.pages: PagesView | None = None
        DragSource(self.empty, mime)
        DragSource(self.picture, lambda: mime() if self.picture.is_fitted else None)  # Zoomed, a drag pans.

    @property
    def player(self) -> "Player | None":
        return self.player_view.player if self.player_view else None

    @property
    def is_playing(self) -> bool:
        return self.player is not None and self.player.is_playing

    def say(self, icon: str, heading: str, text: str = "", offer: Offer | None = None) -> None:
        self._give_up()
        self._slow.stop()
        self._animating.cancel()
        self._animation = None
        self.picture.show_image(QImage())
        if self.player:
            self.player.close()
        self.empty.say(icon, heading, text, offer)
        self.setCurrentWidget(self.empty)

    async def open(self, asset: Asset, path: Path, play: bool) -> None:
        """A later `open` or `say` overtakes it. `play` counts only while the person can see the preview."""
        self.say("", "")
        self._will_play = play
        self._opening = opening = asyncio.ensure_future(self._show(asset, path))
        self._slow.start()
        try:
            await opening
        except asyncio.CancelledError:
            if (caller := asyncio.current_task()) and caller.cancelling():
                raise

    def toggle(self) -> None:
        if self.player and self.currentWidget() is self.player_view:
            self.player.toggle()
        elif self._animating.is_busy:
            self._animating.cancel()
        else:
            self._animate()

    def stop(self) -> None:
        self._will_play = False
        self._animating.cancel()
        if self.player:
            self.player.pause()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # One can go on listening to a minimised window.
            self.stop()

    def showEvent(self, event: QShowEvent) -> None:
        self._animate()

    async def _show(self, asset: Asset, path: Path) -> None:
        if asset.kind == "image":
            await self._show_picture(asset, path)
        elif asset.kind in ("audio", "video"):
            await self._show_clip(asset, path)
        else:
            try:
                await self._show_document(asset, path)
            except StudioError as error:
                self._show_file(asset, _TROUBLES.get(error.code, error.message))

    async def _show_picture(self, asset: Asset, path: Path) -> None:
        self.picture.show_image(await load_picture(self._link, asset))
        self.setCurrentWidget(self.picture)
        self._animation = path if asset.info.mime_type in _MAY_MOVE else None
        self._animate()

    async def _show_clip(self, asset: Asset, path: Path) -> None:
        from mediastudio.ui.players.player_view import PlayerView

        timeline = await load_timeline(path)
        peaks = b"" if timeline.pictures else await self._link.run(self._link.studio.assets.waveform(asset))
        self.player_view = view = self.player_view or self._added(PlayerView(self._mime))
        view.open(timeline, peaks)
        self.setCurrentWidget(view)
        is_in_front = self.isVisible() and QApplication.activeModalWidget() in (None, self.window())
        if self._will_play and is_in_front:
            view.player.play()

    async def _show_document(self, asset: Asset, path: Path) -> None:
        from mediastudio.ui.players.pages import PagesView
        from mediastudio.ui.players.text import DocumentView

        if asset.info.mime_type == PDF:
            shapes = await load_page_shapes(path)
            self.pages = self.pages or self._added(PagesView())
            self.pages.show_pages(path, shapes)
            self.setCurrentWidget(self.pages)
        elif asset.info.is_text or asset.info.mime_type == WORD:
            page = await self._link.run(self._link.studio.assets.text_page(asset))
            if not page.text.strip() and page.next_offset is None:
                raise StudioError("no_text", "There is no text in it.")
            self.text = self.text or self._added(DocumentView(self._link))
            self.text.show_start(asset, page)
            self.setCurrentWidget(self.text)
        else:
            self._show_file(asset)

    def _show_file(self, asset: Asset, reason: str = "") -> None:
        offer = ("Open with…", lambda: spawn(self._open_elsewhere(asset)))
        self.empty.say("file", asset.filename, f"{size_text(asset.size)}\n{reason}".strip(), offer)

    async def _open_elsewhere(self, asset: Asset) -> None:
        """The other program gets a copy, since the file that we show may be the stored one."""
        try:
            copy = await self._link.run(self._link.studio.assets.path(asset))
        except StudioError as error:
            self.say("warning-circle", "Cannot open this file", error.message)
        else:
            QDesktopServices.openUrl(QUrl.fromLocalFile(copy))

    def _admit_delay(self) -> None:
        if self._opening and not self._opening.done():
            self.empty.say("hourglass", "Opening")

    def _give_up(self) -> None:
        if self._opening:
            self._opening.cancel()

    def _animate(self) -> None:
        if self._animation and self.isVisible():
            self._animating.start(animate(self._animation, self.picture.show_frame))

    def _added(self, page: W) -> W:
        self.addWidget(page)
        return page
