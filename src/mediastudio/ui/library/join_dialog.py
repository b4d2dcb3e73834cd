"""The dialog in which videos, or sounds, are put in order before they are joined."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QDialog, QListWidget, QListWidgetItem, QWidget

from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset
from mediastudio.library.names import natural_order
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, fill_dialog
from mediastudio.ui.widgets.formatting import length_clock
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row

_ASSET_ID = Qt.ItemDataRole.UserRole


class JoinDialog(QDialog):
    def __init__(self, parent: QWidget, assets: Sequence[Asset]) -> None:
        super().__init__(parent.window())
        self._assets = assets
        self.list = QListWidget()
        self.list.setAccessibleName("Order")
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._show(sorted(assets, key=lambda asset: asset.number))
        self.up_button = button("Move up", lambda: self._move(-1))
        self.up_button.setShortcut(QKeySequence("Alt+Up"))
        self.down_button = button("Move down", lambda: self._move(1))
        self.down_button.setShortcut(QKeySequence("Alt+Down"))
        self.by_name_button = button("Sort by name", self._sort_by_name)
        self.join_button = button("Join", self.accept, "accent")
        self.join_button.setDefault(True)
        is_video = assets[0].kind == "video"
        total = length_clock(sum(asset.info.duration or 0 for asset in assets))
        shape = " The first sets the shape." if is_video else ""
        fill_dialog(
            self,
            f"Join {counted(len(assets), 'video' if is_video else 'sound')}",
            WrappingLabel(f"{total} in all. Drag to change the order.{shape}", "muted"),
            self.list,
            row(self.up_button, self.down_button, self.by_name_button, None, spacing=6),
            row(None, button("Cancel", self.reject), self.join_button),
        )
        self.list.setFocus()

    @property
    def asset_ids(self) -> list[str]:
        return [self.list.item(place).data(_ASSET_ID) for place in range(self.list.count())]

    def _show(self, assets: Sequence[Asset]) -> None:
        self.list.clear()
        for asset in assets:
            item = QListWidgetItem(f"{asset.filename} · {length_clock(asset.info.duration or 0)}", self.list)
            item.setData(_ASSET_ID, asset.id)
        self.list.setCurrentRow(0)

    def _sort_by_name(self) -> None:
        self._show(sorted(self._assets, key=lambda asset: natural_order(asset.filename)))

    def _move(self, steps: int) -> None:
        place = self.list.currentRow()
        if 0 <= place + steps < self.list.count():
            self.list.insertItem(place + steps, self.list.takeItem(place))
            self.list.setCurrentRow(place + steps)


async def ask_join_order(parent: QWidget, assets: Sequence[Asset]) -> list[str]:
    """The ids in the chosen order, or none if the person cancels."""
    dialog = JoinDialog(parent, assets)
    return dialog.asset_ids if await accepted(dialog) else []
