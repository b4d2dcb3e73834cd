"""Keys as each platform has them. The rest of the window writes them as Linux and Windows do."""

import re
import sys
from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

# Qt turns Ctrl into Command, and macOS keeps these for Spotlight, hiding and minimising.
_ON_MAC = {"Ctrl+Space": "Ctrl+P", "Ctrl+H": "Ctrl+Alt+F", "Ctrl+M": "Ctrl+Alt+C"}
_COMBINATION = re.compile(r"\b(?:(?:Ctrl|Alt|Shift)\+)+\w+")


def shortcut(keys: str) -> QKeySequence:
    if _is_mac():
        # On a Mac, Option with a letter types a character, such as å or ß.
        keys = _ON_MAC.get(keys) or re.sub(r"^(?=Alt\+[A-Z]$)", "Ctrl+", keys)
    return QKeySequence(keys)


def with_keys(text: str) -> str:
    """Rewrites the keys in a label, such as `Ctrl+J`, as those of this platform."""
    return _COMBINATION.sub(_native_keys, text) if _is_mac() else text


def is_delete(key: int) -> bool:
    """A Mac's Delete key is Backspace to Qt."""
    return key == Qt.Key.Key_Delete or (_is_mac() and key == Qt.Key.Key_Backspace)


def run_key_handler(
    event: QKeyEvent,
    *,
    standard: Mapping[QKeySequence.StandardKey, Callable[[], object]],
    plain: Mapping[Qt.Key, Callable[[], object]],
) -> None:
    """Runs the handler for the pressed key, if there is one. A standard key, such as Undo, comes first."""
    matching = (handler for key, handler in standard.items() if event.matches(key))
    if handler := next(matching, None) or plain.get(Qt.Key(event.key())):
        handler()


def _native_keys(found: re.Match[str]) -> str:
    return shortcut(found[0].replace("Enter", "Return")).toString(QKeySequence.SequenceFormat.NativeText)


def _is_mac() -> bool:
    return sys.platform == "darwin"
