"""A field for a time, to the millisecond."""

from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from mediastudio.errors import StudioError
from mediastudio.transcripts import times
from mediastudio.ui.widgets.formatting import clock


def time_text(milliseconds: int) -> str:
    return f"{clock(milliseconds // 1000)}.{milliseconds % 1000:03}"


def read_time(text: str) -> int | None:
    """Milliseconds from `75.5`, `1:15,5` or `0:01:15.500`."""
    with suppress(StudioError):
        return round(1000 * times.read_time(text))
    return None


class TimeEdit(QLineEdit):
    """Text that is not a time is replaced by the last valid time."""

    entered = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip("Such as 75.5 or 1:15.5")
        self.setFixedWidth(100)
        self.editingFinished.connect(self.commit)
        self.show_time(0)

    def show_time(self, milliseconds: int) -> None:
        self._shown = milliseconds
        self.setText(time_text(milliseconds))

    def commit(self) -> None:
        typed = read_time(self.text()) if self.isModified() else None
        self.show_time(self._shown)
        if typed is not None:
            self.entered.emit(min(typed, 2**31 - 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.isModified():
            self.commit()  # The person sees the time take effect, and only a second Enter ends a dialog.
        else:
            super().keyPressEvent(event)
