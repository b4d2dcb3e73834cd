"""A recording's peaks: the stored ones for all of it, and finer ones for a close view."""

from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.files import FINE_LEVELS_A_SECOND, LEVELS_A_SECOND
from mediastudio.ui.studio_link import LatestTask, StudioLink

_TILE_SECONDS = 10
_MOST_TILES = 360


class RecordingPeaks(QObject):
    changed = Signal()

    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._stored_task = LatestTask(self)
        self._tiles_task = LatestTask(self)
        self._asset: Asset | None = None
        self._stored = b""
        self._tiles: dict[int, bytes] = {}
        self._wanted = range(0)

    def open(self, asset: Asset | None) -> None:
        self._stored_task.cancel()
        self._tiles_task.cancel()
        self._asset = asset
        self._stored = b""
        self._tiles = {}
        self.changed.emit()
        if asset:
            self._stored_task.start(self._load_stored(asset))

    def level(self, start: float, end: float) -> float:
        """The highest peak between these times, from 0 to 1."""
        number, offset = divmod(start, _TILE_SECONDS)
        if end - start < 1 / LEVELS_A_SECOND and (tile := self._tiles.get(int(number))):
            return _highest(tile, offset, offset + end - start, FINE_LEVELS_A_SECOND)
        return _highest(self._stored, start, end, LEVELS_A_SECOND)

    def prepare(self, start: float, end: float, step: float) -> None:
        """Fetches finer peaks for this stretch and the next, if steps of this length need them."""
        if step >= 1 / LEVELS_A_SECOND or not (self._asset and self._stored):
            self._wanted = range(0)
            return
        last = min(end + _TILE_SECONDS, len(self._stored) / LEVELS_A_SECOND)
        self._wanted = range(int(start // _TILE_SECONDS), int(last // _TILE_SECONDS) + 1)
        if self._missing_tile() is not None and not self._tiles_task.is_busy:
            self._tiles_task.start(self._load_tiles(self._asset))

    def _missing_tile(self) -> int | None:
        return next((number for number in self._wanted if number not in self._tiles), None)

    async def _load_stored(self, asset: Asset) -> None:
        with suppress(StudioError):  # A video with imported subtitles may have no sound.
            self._stored = await self._link.run(self._link.studio.transcripts.levels(asset))
            self.changed.emit()

    async def _load_tiles(self, asset: Asset) -> None:
        """Decoding cannot be cancelled, so one tile is fetched at a time, for the view as it is by then."""
        while (number := self._missing_tile()) is not None:
            start = number * _TILE_SECONDS
            tile = b""
            with suppress(StudioError):  # The stored peaks stand in, and the player says what is wrong.
                transcripts = self._link.studio.transcripts
                tile = await self._link.run(transcripts.fine_levels(asset, start, start + _TILE_SECONDS))
            if len(self._tiles) >= _MOST_TILES:
                del self._tiles[next(iter(self._tiles))]
            self._tiles[number] = tile
            self.changed.emit()


def _highest(levels: bytes, start: float, end: float, per_second: int) -> float:
    first = int(start * per_second)
    return max(levels[first : max(first + 1, int(end * per_second))], default=0) / 255
