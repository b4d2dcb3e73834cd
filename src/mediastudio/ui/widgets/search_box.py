"""The search box above a list of results."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit


class SearchBox(QLineEdit):
    """Escape empties the box. Neither Escape nor Enter is passed on to the window."""

    entered = Signal()
    stepped_down = Signal()

    def __init__(self, name: str, placeholder: str = "", longest: int = 200) -> None:
        super().__init__(placeholderText=placeholder or name, maxLength=longest)
        self.setAccessibleName(name)

    def start_typing(self) -> None:
        self.setFocus()
        self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        elif event.key() == Qt.Key.Key_Down:
            self.stepped_down.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.clear()
        else:
            super().keyPressEvent(event)
