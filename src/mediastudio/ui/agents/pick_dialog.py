"""An agent's question, with its candidates. It blocks nothing, and never takes the keyboard unasked."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.agents.pick import LONGEST_COMMENT, Pick
from mediastudio.library.asset import Asset
from mediastudio.ui.asset_preview import open_in_preview
from mediastudio.ui.compare.comparable import can_compare
from mediastudio.ui.keys import shortcut, with_keys
from mediastudio.ui.library.asset_tile import AssetTile, in_rows
from mediastudio.ui.players.preview import Preview
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import ElidedLabel, WrappingLabel
from mediastudio.ui.widgets.layout import column, restyle, row

SIZE = QSize(820, 680)


class PickDialog(QDialog):
    answered = Signal(object, str)  # An asset's id or None, and the comment.

    def __init__(self, parent: QWidget, link: StudioLink, pick: Pick, candidates: Sequence[Asset]) -> None:
        super().__init__(parent)
        self._link = link
        self._opening_task = LatestTask(self)
        self._comparing_task = LatestTask(self)
        self.chosen: Asset | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowTitle("A question from an agent")
        self.question = WrappingLabel(
            " ".join(pick.question.split()), "title" if len(pick.question) < 200 else ""
        )
        self.preview = Preview(link, lambda: None)
        width = 180 if len(candidates) <= 4 else 116 if len(candidates) <= 6 else 56
        self.tiles = [
            AssetTile(link, a, caption=f"{n} · {a.filename}", on_open=self.choose, width=width)
            for n, a in enumerate(candidates, 1)
        ]
        self.comment = line_edit("Comment", "Add a comment, if you like")
        self.comment.setMaxLength(LONGEST_COMMENT)
        self.pick_button = button("Pick this one", lambda: self._answer(self.chosen), "accent")
        self.pick_button.setEnabled(False)
        self.pick_button.setToolTip(with_keys("Ctrl+Enter"))
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(shortcut(keys), self).activated.connect(self.pick_button.click)
        self.comment.returnPressed.connect(self.pick_button.click)
        self.compare_button = button("Compare", lambda: self._compare(candidates))
        buttons = row(
            button("Later", self.reject),
            self.compare_button,
            None,
            button("None of these", lambda: self._answer(None)),
            self.pick_button,
        )
        column(
            ElidedLabel(f"{pick.agent} asks", "muted"),
            self.question,
            self.preview,
            in_rows(self.tiles, 12),
            self.comment,
            buttons,
            on=self,
            spacing=10,
            margins=16,
        ).setStretchFactor(self.preview, 1)
        self.resize(SIZE.boundedTo(parent.screen().availableSize() - QSize(48, 72)))
        self.compare_button.setVisible(can_compare(candidates))
        if candidates:
            self.choose(candidates[0], play=False)
        else:
            self.preview.say("trash", "The candidates have been deleted")

    def choose(self, asset: Asset, play: bool = True) -> None:
        self.chosen = asset
        for number, tile in enumerate(self.tiles, 1):
            restyle(tile, "chosen", tile.asset is asset)
            if tile.asset is asset:
                self.pick_button.setText(f"Pick number {number}")
        self.pick_button.setEnabled(True)
        self._opening_task.start(open_in_preview(self.preview, self._link, asset, play=play))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isdecimal() and 0 < int(event.text()) <= len(self.tiles):
            tile = self.tiles[int(event.text()) - 1]
            tile.setFocus()  # Otherwise Enter or Space would go back to the tile that had the focus.
            self.choose(tile.asset)
        elif event.key() == Qt.Key.Key_Space:
            self.preview.toggle()
        else:
            super().keyPressEvent(event)

    def _compare(self, candidates: Sequence[Asset]) -> None:
        from mediastudio.ui.compare.dialog import compare

        self.preview.stop()
        self._comparing_task.start(compare(self, self._link, candidates))

    def _answer(self, asset: Asset | None) -> None:
        self.answered.emit(asset.id if asset else None, self.comment.text())
