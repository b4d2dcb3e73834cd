"""Asking for a name, a tag or a collection."""

import re
from collections.abc import Callable
from pathlib import PurePath

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QCompleter, QDialog, QLineEdit, QWidget

from mediastudio.library.marks import LONGEST_LABEL, LabelKind
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, fill_dialog
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import Paragraph
from mediastudio.ui.widgets.layout import row

_COMMA = re.compile("[,;，、]")


class _TagCompleter(QCompleter):
    """Completes the tag after the last comma, and leaves those before it."""

    def splitPath(self, text: str) -> list[str]:
        return [_COMMA.split(text)[-1].strip()]

    def pathFromIndex(self, index: QModelIndex | QPersistentModelIndex) -> str:
        earlier = _COMMA.split(self.completionPrefix())[:-1]
        return ", ".join([*(tag.strip() for tag in earlier), index.data()])


async def ask_name(parent: QWidget, filename: str) -> str:
    """Empty if the person cancels. The extension is not theirs to get wrong."""
    edit = line_edit("Name")
    edit.setText(PurePath(filename).stem)
    edit.selectAll()
    name = await _ask(parent, "Rename", "", edit, "Rename")
    return name and name.removesuffix(PurePath(filename).suffix) + PurePath(filename).suffix


async def ask_label(parent: QWidget, kind: LabelKind, what: str, known: list[str]) -> list[str]:
    edit = line_edit(kind.title(), ", ".join(known[:3]))
    completer = (_TagCompleter if kind == "tag" else QCompleter)(known, edit)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    edit.setCompleter(completer)
    if kind == "tag":
        title, advice = "Add tags", f"For {what}. Put commas between several."
    else:
        title, advice = "Add to a collection", f"Name a new or an existing one, for {what}."
    typed = await _ask(parent, title, advice, edit, "Add", lambda text: _label_fault(kind, text))
    return _labels_in(kind, typed)


def _labels_in(kind: LabelKind, text: str) -> list[str]:
    names = [part.strip().lstrip("# ") for part in _COMMA.split(text)] if kind == "tag" else [text.strip()]
    return [name for name in names if name]


def _label_fault(kind: LabelKind, text: str) -> str:
    is_too_long = any(len(name) > LONGEST_LABEL for name in _labels_in(kind, text))
    return f"A {kind} can have at most {LONGEST_LABEL} characters." if is_too_long else ""


async def _ask(
    parent: QWidget,
    title: str,
    advice: str,
    edit: QLineEdit,
    yes: str,
    fault_in: Callable[[str], str] = lambda _text: "",
) -> str:
    """A fault is shown while the text can still be corrected."""
    dialog, fault = QDialog(parent.window()), Paragraph(role="error")
    yes_button = button(yes, dialog.accept, "accent")

    def check(text: str) -> None:
        fault.say(fault_in(text))
        yes_button.setEnabled(not fault.text())

    edit.textChanged.connect(check)
    edit.returnPressed.connect(yes_button.click)
    buttons = row(None, button("Cancel", dialog.reject), yes_button)
    fill_dialog(dialog, title, Paragraph(advice, "muted"), edit, fault, buttons)
    edit.setFocus()
    return edit.text().strip() if await accepted(dialog) else ""
