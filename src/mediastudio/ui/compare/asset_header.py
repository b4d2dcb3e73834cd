"""The header over each compared asset, with its letter, name and star, and the side-by-side layout."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from mediastudio.library.asset import Asset
from mediastudio.ui.compare.comparable import LETTERS
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.formatting import measures_text
from mediastudio.ui.widgets.labels import ElidedLabel, FileName, Label, tooltip
from mediastudio.ui.widgets.layout import column, row

_USUAL_ROOM = 1200, 440
_CAPTION_HEIGHT = 40


class ComparedAssets(QObject):
    """The compared assets, and which of them are kept."""

    changed = Signal()

    def __init__(self, link: StudioLink, assets: Sequence[Asset], differing: Sequence[str] = ()) -> None:
        """`differing` has, for each asset, the inputs in which it differs from the others."""
        super().__init__()
        self.differing = differing or [""] * len(assets)
        self._link = link
        self.assets = assets
        self.kept = [asset.starred for asset in assets]

    def toggle_keep(self, number: int) -> None:
        spawn(self._keep(number, not self.kept[number]))

    async def _keep(self, number: int, kept: bool) -> None:
        await self._link.run(self._link.studio.curation.set_starred([self.assets[number].id], kept))
        self.kept[number] = kept
        self.changed.emit()


class AssetHeader(QWidget):
    def __init__(self, compared: ComparedAssets, number: int, *extras: QWidget) -> None:
        super().__init__()
        self._compared = compared
        self.number = number
        self.letter = Label(role="heading")
        self.name = FileName()
        self.measures = ElidedLabel(role="muted")
        self.keep_button = button("", lambda: compared.toggle_keep(self.number))
        self.differing = ElidedLabel(role="small")  # It is laid out under the picture.
        self.differing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        row(self.letter, self.name, self.measures, None, *extras, self.keep_button, on=self)
        compared.changed.connect(self._refresh)
        self._refresh()

    def show_entry(self, number: int) -> None:
        self.number = number
        self._refresh()

    def _refresh(self) -> None:
        asset = self._compared.assets[self.number]
        kept = self._compared.kept[self.number]
        self.letter.setText(LETTERS[self.number])
        self.name.setText(asset.filename)
        self.name.setToolTip(tooltip(asset.filename))
        # With three or four assets, a size that they all share is left out, to leave room for the names.
        is_telling = len(self._compared.assets) == 2 or len({*map(measures_text, self._compared.assets)}) > 1
        self.measures.setText(measures_text(asset) if is_telling else "")
        self.differing.setText(self._compared.differing[self.number])
        self.differing.setToolTip(tooltip(self.differing.text()))
        self.keep_button.setText("★ Kept" if kept else "☆ Keep")
        self.keep_button.setAccessibleName(f"{'Kept:' if kept else 'Keep'} {asset.filename}")


def side_by_side(
    captions: Sequence[AssetHeader], views: Sequence[QWidget], ratio: float | None
) -> QGridLayout:
    """Lays the views out in the columns that show pictures of that `ratio` largest. Sounds are stacked."""
    columns = max((len(views), 2), key=lambda count: _width(count, len(views), ratio)) if ratio else 1
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(12)
    for number, (caption, view) in enumerate(zip(captions, views, strict=True)):
        # The holder keeps a waveform's greatest height from pulling its caption out of line.
        holder = QWidget()
        column(view, on=holder)
        pane = column(caption, holder, spacing=6)
        pane.setStretch(1, 1)
        if caption.differing.text():
            pane.addWidget(caption.differing)
        down, across = divmod(number, columns)
        grid.addLayout(pane, down, across)
        grid.setRowStretch(down, 1)
        grid.setColumnStretch(across, 1)
    return grid


def _width(columns: int, count: int, ratio: float) -> float:
    rows = -(-count // columns)
    return min(_USUAL_ROOM[0] / columns, (_USUAL_ROOM[1] / rows - _CAPTION_HEIGHT) * ratio)
