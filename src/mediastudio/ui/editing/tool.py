"""What the widget of each quick edit does."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget


class EditTool(QWidget):
    changed = Signal()
    hint = ""  # Its keys, in a line.

    def obstacle(self) -> str:
        """Why the edit cannot be made as things stand, or nothing."""
        raise NotImplementedError

    def options(self) -> dict[str, Any]:
        raise NotImplementedError
