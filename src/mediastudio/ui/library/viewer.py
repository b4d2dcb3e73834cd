"""One asset at a time, as large as the window allows."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.ui.asset_preview import show_preview_error
from mediastudio.ui.players.preview import Preview
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.drag_files import DragFiles
from mediastudio.ui.widgets.formatting import measures_text
from mediastudio.ui.widgets.labels import FileName, Label
from mediastudio.ui.widgets.layout import column, row

_STEPS: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_PageUp: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_PageDown: 1,
}


class AssetViewer(QDialog):
    def __init__(self, parent: QWidget, link: StudioLink, numbers: Sequence[int], place: int) -> None:
        super().__init__(parent.window())
        self._link = link
        self._numbers = numbers
        self.place = place
        self._opening_task = LatestTask(self)
        self._shown: Asset | None = None
        self._drag_files = DragFiles(self, link)
        self.preview = Preview(link, self._mime)
        self.name = FileName(role="heading")
        self.measures = Label(role="muted")
        self.count = Label(role="muted")
        self.previous_button = IconButton(
            "caret-left", "Previous (Left or Page Up)", lambda: self.step(-1), side=32
        )
        self.next_button = IconButton(
            "caret-right", "Next (Right or Page Down)", lambda: self.step(1), side=32
        )
        stepping = (self.previous_button, self.count, self.next_button)
        top = row(self.name, self.measures, None, *stepping, button("Close", self.accept))
        column(top, self.preview, on=self, spacing=12, margins=16)
        self.resize(parent.window().size() * 0.88)
        for part in stepping:
            part.setVisible(len(numbers) > 1)
        self.finished.connect(lambda: self._opening_task.cancel())
        self.finished.connect(self.preview.stop)
        self._go_to(place)

    def step(self, distance: int) -> None:
        if 0 <= self.place + distance < len(self._numbers):
            self._go_to(self.place + distance)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.preview.toggle()
        elif event.key() in _STEPS:
            self.step(_STEPS[event.key()])
        else:
            super().keyPressEvent(event)

    def _go_to(self, place: int) -> None:
        self.place = place
        self._shown = None
        self.count.setText(f"{place + 1:,} of {len(self._numbers):,}")
        self.previous_button.setEnabled(place > 0)
        self.next_button.setEnabled(place + 1 < len(self._numbers))
        self._opening_task.start(self._open(self._numbers[place]))

    async def _open(self, number: int) -> None:
        run = self._link.run
        studio = self._link.studio
        # While the preview is empty, a button would otherwise get the focus and the arrow keys.
        self.setFocus()
        found = await run(studio.browsing.numbered([number]))
        self.name.setText(found[0].filename if found else "")
        self.measures.setText(measures_text(found[0]) if found else "")
        self.setWindowTitle(self.name.text())
        try:
            if not found:
                raise StudioError("asset_not_found", "It has been deleted for good.")
            path = await run(studio.assets.reading_path(found[0]))
            self._shown = found[0]
            self._drag_files.expect(found)
            await self.preview.open(found[0], path, play=True)
        except StudioError as error:
            show_preview_error(self.preview, error)
        if shown := self.preview.currentWidget():
            shown.setFocus()

    def _mime(self) -> QMimeData | None:
        return self._drag_files.mime([self._shown]) if self._shown else None


async def view(parent: QWidget, link: StudioLink, first: int, listed: Sequence[int]) -> int:
    """Opens the viewer on the asset with the number `first`, and returns the number of the last one seen."""
    numbers = listed if first in listed else [first]
    viewer = AssetViewer(parent, link, numbers, numbers.index(first))
    await accepted(viewer)
    return numbers[viewer.place]
