"""The base class of the widgets that crop, trim and take a frame."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget


class EditTool(QWidget):
    changed = Signal()
    hint = ""  # One line that explains the tool's keys.

    def obstacle(self) -> str:
        """Why the edit cannot be made as things stand, or nothing."""
        raise NotImplementedError

    def options(self) -> dict[str, Any]:
        raise NotImplementedError
