"""A small thumbnail with a caption, which opens its asset."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from mediastudio.library.asset import Asset
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.clickable import ClickableFrame
from mediastudio.ui.widgets.formatting import measures_text
from mediastudio.ui.widgets.labels import ElidedLabel, tooltip
from mediastudio.ui.widgets.layout import column, styled
from mediastudio.ui.widgets.thumbnail import Thumbnail


class AssetTile(ClickableFrame):
    def __init__(
        self, link: StudioLink, asset: Asset, caption: str, on_open: Callable[[Asset], object], width: int
    ) -> None:
        super().__init__()
        self.asset = asset
        self.caption = ElidedLabel(caption, "tiny")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        thumbnail = Thumbnail(link, width=width, height=width * 3 // 4)
        thumbnail.show_asset(asset)
        column(thumbnail, self.caption, on=styled(self, "tile"), spacing=2, margins=2)
        self.setFixedWidth(width + 8)
        self.setAccessibleName(f"{caption}: {asset.filename}")
        self.setToolTip(tooltip(f"{asset.filename}\n{measures_text(asset)}"))
        self.opened.connect(lambda: on_open(asset))


def in_rows(tiles: Sequence[QWidget], across: int) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(0)
    grid.setColumnStretch(across, 1)
    for number, tile in enumerate(tiles):
        grid.addWidget(tile, *divmod(number, across))
    return grid
