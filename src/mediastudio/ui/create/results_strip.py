"""The thumbnails of a job that made several files."""

import functools
from collections.abc import Callable, Sequence

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.library.asset import Asset
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.clickable import ClickableFrame
from mediastudio.ui.widgets.dragging import DragSource
from mediastudio.ui.widgets.layout import discard, restyle, row, scrolling, styled
from mediastudio.ui.widgets.thumbnail import Thumbnail


class ResultsStrip(QWidget):
    chosen = Signal(object)  # The asset.

    def __init__(self, link: StudioLink, mime: Callable[[Asset], QMimeData | None]) -> None:
        super().__init__()
        self._link = link
        self._mime = mime
        self.tiles: dict[str, ClickableFrame] = {}
        self._line = row(spacing=0)
        content = QWidget()
        row(None, self._line, None, on=content)
        area = scrolling(content)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        row(area, on=self)
        self.setFixedHeight(82)
        self.hide()

    def show_assets(self, assets: Sequence[Asset]) -> None:
        assets = assets if len(assets) > 1 else ()
        for asset_id in self.tiles.keys() - {asset.id for asset in assets}:
            discard(self.tiles.pop(asset_id))
        for place, asset in enumerate(assets):
            if asset.id in self.tiles:
                continue
            tile = self.tiles[asset.id] = styled(ClickableFrame(), "tile")
            tile.setAccessibleName(asset.filename)
            tile.opened.connect(functools.partial(self.chosen.emit, asset))
            DragSource(tile, functools.partial(self._mime, asset))
            thumbnail = Thumbnail(self._link, width=86, height=66)
            row(thumbnail, on=tile, margins=2)
            thumbnail.show_asset(asset)
            self._line.insertWidget(place, tile, alignment=Qt.AlignmentFlag.AlignTop)
        self.setVisible(bool(self.tiles))

    def mark(self, asset: Asset) -> None:
        for asset_id, tile in self.tiles.items():
            restyle(tile, "chosen", asset_id == asset.id)
