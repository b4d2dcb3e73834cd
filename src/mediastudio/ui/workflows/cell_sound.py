"""Playing a cell's sound where it stands."""

from PySide6.QtCore import QObject, Signal

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.ui.players.loading import load_timeline
from mediastudio.ui.players.player import Player
from mediastudio.ui.studio_link import LatestTask, StudioLink


class CellSound(QObject):
    moved = Signal()  # It has started, gone on or stopped.
    troubled = Signal(str)

    def __init__(self, link: StudioLink, parent: QObject) -> None:
        super().__init__(parent)
        self._link = link
        self._asset_id = ""
        self._loading_task = LatestTask(self)
        self.player = Player(self)
        self.player.position_changed.connect(self.moved)
        self.player.playing_changed.connect(self.moved)
        self.player.notice_changed.connect(lambda notice: self.troubled.emit(notice) if notice else None)

    def heard(self, asset: Asset | None) -> float | None:
        """The fraction of this sound that has been played, or None if it is not playing."""
        if asset and asset.id == self._asset_id and self.player.is_playing:
            return self.player.position / max(self.player.duration, 0.01)
        return None

    def toggle(self, asset: Asset) -> None:
        if self.heard(asset) is None:
            self._loading_task.start(self._play(asset))
        else:
            self.stop()

    def stop(self) -> None:
        self._loading_task.cancel()
        self.player.close()

    async def _play(self, asset: Asset) -> None:
        try:
            timeline = await load_timeline(await self._link.run(self._link.studio.assets.reading_path(asset)))
        except StudioError as error:
            self.troubled.emit(error.message)
            return
        self._asset_id = asset.id
        self.player.set_timeline(timeline, position=0)
        self.player.play()
