"""Choosing a palette by its swatch, with the way to the person's own."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mediastudio.timeline.palettes import PALETTES
from mediastudio.ui.looks.swatches import PaletteSwatches
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import ElidedLabel
from mediastudio.ui.widgets.layout import column, row


class PalettePicker(QWidget):
    chosen = Signal(str)  # A built-in palette's name, or colour codes.

    def __init__(self, link: StudioLink, name: str, columns: int = len(PALETTES)) -> None:
        super().__init__()
        self._link = link
        self._asking_task = LatestTask(self)
        self.value = ""
        self.swatches = PaletteSwatches(link, name, columns)
        self.name = ElidedLabel(role="muted")
        self.own_button = button("Your colours…", lambda: self._asking_task.start(self._edit_own()), "link")
        self.swatches.chosen.connect(self._choose)
        self.swatches.shown.connect(lambda: self.name.setText(self.swatches.present_name or self.value))
        self.setFocusProxy(self.swatches)
        column(self.swatches, row(self.name, None, self.own_button, margins=(4, 0, 2, 0)), on=self, spacing=2)

    def show_palette(self, text: str) -> None:
        self.value = text
        self.swatches.show_palette(text)

    def _choose(self, text: str) -> None:
        self.show_palette(text)
        self.chosen.emit(text)

    async def _edit_own(self) -> None:
        from mediastudio.ui.looks.own_looks_dialog import edit_own_looks

        if saved := await edit_own_looks(self, self._link, start_from=self.value):
            self._choose(saved.codes)
