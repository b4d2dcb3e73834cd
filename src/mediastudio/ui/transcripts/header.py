"""The top of the viewer: the title, the three modes, and the tools that they share."""

from typing import Literal

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.ui.keys import with_keys
from mediastudio.ui.widgets.buttons import Chips
from mediastudio.ui.widgets.layout import column, row

Mode = Literal["correct", "cut", "subtitles"]

MODE_NAMES: dict[Mode, str] = {"correct": "Correct", "cut": "Cut", "subtitles": "Subtitles"}
MODE_KEYS: dict[Mode, str] = {"correct": "Alt+1", "cut": "Alt+2", "subtitles": "Alt+3"}
_MODE_TIPS: dict[Mode, str] = {
    "correct": "Change the text. The sound stays whole",
    "cut": "Take words out of the sound and the picture",
    "subtitles": "Time and break the cues",
}
_ROOM_BESIDE_TOOLS = 460  # With less, the tools would leave no room for the title.


class ViewerHeader(QWidget):
    mode_chosen = Signal(str)

    def __init__(self, title: QWidget, tools: list[QWidget], buttons: list[QWidget]) -> None:
        super().__init__()
        self.modes: Chips[Mode] = Chips(MODE_NAMES, lambda: self.mode_chosen.emit(self.modes.value))
        for mode, chip in self.modes.buttons.items():
            chip.setAccessibleName(f"{MODE_NAMES[mode]} mode")
            chip.setToolTip(with_keys(f"{_MODE_TIPS[mode]} ({MODE_KEYS[mode]})"))
        self._tools = QWidget()
        row(*tools, on=self._tools)
        self._first_row = row(title, None, self.modes, *buttons)
        self._second_row = row(None, self._tools)
        column(self._first_row, self._second_row, on=self)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._place_tools()
        return super().event(event)

    def _place_tools(self) -> None:
        is_wide = self.width() - self._tools.sizeHint().width() >= _ROOM_BESIDE_TOOLS
        new, old = (self._first_row, self._second_row) if is_wide else (self._second_row, self._first_row)
        if new.indexOf(self._tools) < 0:
            old.removeWidget(self._tools)
            new.insertWidget(2 if is_wide else 1, self._tools)
