"""The copies that a drag carries to other programs."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QToolTip

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.dragging import MimeWithoutFiles, assets_mime
from mediastudio.ui.widgets.labels import tooltip

# Up to this size, files are copied when they are shown, so that a drag starts at once.
AHEAD_BYTES = 32 * 2**20
# Up to this size, a drag waits a moment for its copies. Beyond it, it goes without them the first time.
WAITING_BYTES = 512 * 2**20


class _CachedCopy(NamedTuple):
    path: Path
    modified_ns: int


class DragFiles:
    """A drag needs its files before it starts, yet a large video must not be copied just for being shown."""

    def __init__(self, owner: QObject, link: StudioLink) -> None:
        self._link = link
        self._copies: dict[tuple[str, str, str], _CachedCopy] = {}
        self._copying_ahead_task = LatestTask(owner)
        self._copying_task = LatestTask(owner)

    def expect(self, assets: Sequence[Asset]) -> None:
        """Prepares for a drag of assets that are being shown."""
        keys = {_key(asset) for asset in assets}
        self._copies = {key: copy for key, copy in self._copies.items() if key in keys}
        if sum(asset.size for asset in assets) <= AHEAD_BYTES:
            self._copying_ahead_task.start(self._copy_quietly(assets))

    def mime(self, assets: Sequence[Asset]) -> QMimeData | None:
        """What the drag carries, or None while it should wait. It asks again at the pointer's next move."""
        paths = {asset.id: path for asset in assets if (path := self._ready(asset))}
        if len(paths) == len(assets):
            return assets_mime(paths) if paths else None
        if sum(asset.size for asset in assets if asset.id not in paths) > WAITING_BYTES:
            # Our own fields need only the ids, so nothing is copied unless it is dropped elsewhere.
            return MimeWithoutFiles([a.id for a in assets], lambda: self._start(assets, is_announced=True))
        self._start(assets, is_announced=False)
        return None

    def _ready(self, asset: Asset) -> Path | None:
        """The path of a usable copy.

        A copy may have been changed by its last receiver, or have left the cache.
        """
        with suppress(OSError):
            copy = self._copies.get(_key(asset))
            if copy and copy.path.stat().st_mtime_ns == copy.modified_ns:
                return copy.path
        return None

    def _start(self, assets: Sequence[Asset], is_announced: bool) -> None:
        if is_announced:
            _say("Making a copy for other programs. Drag it again when that is ready.")
        if not self._copying_task.is_busy:
            self._copying_task.start(self._copy_and_tell(assets, is_announced))

    async def _copy_and_tell(self, assets: Sequence[Asset], is_announced: bool) -> None:
        try:
            await self._copy(assets)
        except StudioError as error:
            _say(error.message)
        else:
            if is_announced:
                _say("The copy is ready to drag.")

    async def _copy_quietly(self, assets: Sequence[Asset]) -> None:
        with suppress(StudioError):  # A drag tries again, and then says why it cannot start.
            await self._copy(assets)

    async def _copy(self, assets: Sequence[Asset]) -> None:
        for asset in assets:
            if not self._ready(asset):
                earlier = self._copies.get(_key(asset))
                path = await self._link.run(self._link.studio.assets.path(asset))
                # If another task has noted a copy meanwhile, it may have been dragged and changed since.
                if self._copies.get(_key(asset)) is not earlier:
                    continue
                with suppress(OSError):
                    self._copies[_key(asset)] = _CachedCopy(path, path.stat().st_mtime_ns)


def _key(asset: Asset) -> tuple[str, str, str]:
    return asset.id, asset.sha256, asset.filename


def _say(text: str) -> None:
    QToolTip.showText(QCursor.pos(), tooltip(text))
