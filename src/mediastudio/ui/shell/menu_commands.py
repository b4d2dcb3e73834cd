"""The menu's commands as a list, for the palette and the list of shortcuts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu


class MenuCommand(NamedTuple):
    group: str  # The title of its submenu, if it is in one.
    text: str
    keys: str
    action: QAction


def commands_in(menu: QMenu, group: str = "") -> Iterator[MenuCommand]:
    inner = {each.menuAction(): each for each in menu.findChildren(QMenu)}
    for action in menu.actions():
        # Text after a tab names a key that a view handles itself, and that is not a shortcut of the window.
        text, _, named = re.sub("&(.)", r"\1", action.text()).partition("\t")
        if action in inner:
            yield from commands_in(inner[action], text)
        elif text:
            yield MenuCommand(
                group=group, text=text, keys=native_keys(named or action.shortcut().toString()), action=action
            )


def native_keys(keys: str) -> str:
    """Writes keys with the platform's own signs, and with the names that are printed on the keys."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")
