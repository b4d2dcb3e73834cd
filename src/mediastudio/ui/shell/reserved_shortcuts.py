"""Shortcuts of the window that a text box would otherwise keep for itself."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget


class ReservedShortcuts(QObject):
    """Watches only the focused widget, because a filter on the application would see every event."""

    def __init__(self, window: QWidget, *keys: str) -> None:
        super().__init__(window)
        self._window = window
        self._keys = [QKeySequence(each) for each in keys]
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)
        self._follow(None, window.focusWidget())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_override = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)
        return is_override and QKeySequence(event.keyCombination()) in self._keys  # type: ignore[attr-defined]

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new and new.window() is self._window:
            new.installEventFilter(self)
