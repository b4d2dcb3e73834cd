"""The list of shortcuts."""

from collections import defaultdict

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from mediastudio.ui.shell.menu_commands import commands_in, native_keys
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import ElidedLabel, Label
from mediastudio.ui.widgets.layout import LayoutItem, column, row, scrolling

# Keys that belong to one widget, and so are in no menu.
_OTHERS = {
    "Everywhere": [("Open the menu", "F10"), ("Play or pause, outside a text box", "Space")],
    "Create": [
        ("About the field that you are in", "F1"),
        ("Move a job up or down the queue", "Ctrl+Up Ctrl+Down"),
    ],
    "Library": [
        ("In the large view, the previous or next asset", "PgUp PgDown"),
        ("Move a trimmer's edge by 100 ms", "Left Right"),
        ("By 10 ms, by 1 s", "Alt+Left Shift+Left"),
    ],
    "Voices": [("In a script, the directions that the model knows", "/")],
    "Transcripts": [("Move by word or line", "Left Down"), ("Select", "Shift+Left Shift+Down")],
    "Cutting": [("Move a cut's edge by 100 ms, 10 ms, 1 s", "Left Alt+Left Shift+Left")],
    "Subtitles": [
        ("Move a cue in its lane, or a time in its field", "Left Up"),
        ("In a cue's text, break the line, split the cue", "Shift+Return Ctrl+Return"),
    ],
    "Films": [("Move the playhead by 2 s, by a frame", "Left Right , .")],
    "Workflows": [
        ("Edit a cell, or open its result", "Return F2"),
        ("Add a row, remove the chosen rows", "Ins Ctrl+Del"),
        ("Move a row", "Ctrl+Up Ctrl+Down"),
        ("Move a column or a step", "Ctrl+Left Ctrl+Right"),
        ("In a step's form, use a column, a value or a step", "{"),
    ],
}


class ShortcutsDialog(QDialog):
    def __init__(self, window: QWidget, menu: QMenu) -> None:
        super().__init__(window)
        self.setWindowTitle("Keyboard shortcuts")
        self.resize(min(900, window.width() - 60), window.height() - 80)
        self.groups = groups = defaultdict[str, list[tuple[str, str]]](list)
        for command in commands_in(menu):
            if command.keys:
                groups[command.group or "Everywhere"].append((command.text.removesuffix("…"), command.keys))
        for group, others in _OTHERS.items():
            groups[group] += [(words, "  ".join(map(native_keys, keys.split()))) for words, keys in others]
        halves: list[list[LayoutItem]] = [[], []]
        for group, listed in groups.items():
            lines = (row(ElidedLabel(words), None, Label(keys, "muted")) for words, keys in listed)
            min(halves, key=len).extend([column(Label(group, "heading"), margins=(0, 10, 0, 2)), *lines])
        content = QWidget()
        row(
            *(column(*half, None, spacing=6) for half in halves),
            on=content,
            spacing=40,
            margins=(0, 0, 12, 0),
        )
        area = scrolling(content)
        area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        area.setAccessibleName("Keyboard shortcuts")
        top = row(Label(self.windowTitle(), "title"), None, button("Close", self.accept))
        column(top, area, on=self, margins=20)
        area.setFocus()
