"""Asking for a name, a tag or a collection."""

import re
from pathlib import PurePath

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QCompleter, QWidget

from mediastudio.library.labels import LONGEST_LABEL, LabelKind
from mediastudio.ui.widgets.dialogs import ask_in
from mediastudio.ui.widgets.inputs import line_edit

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
    name = await ask_in(edit, parent, "Rename", "Rename")
    return name and name.removesuffix(PurePath(filename).suffix) + PurePath(filename).suffix


async def ask_label(parent: QWidget, kind: LabelKind, what: str, known: list[str]) -> list[str]:
    edit = line_edit(kind.title(), ", ".join(known[:3]))
    completer = (_TagCompleter if kind == "tag" else QCompleter)(known, edit)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    edit.setCompleter(completer)
    if kind == "tag":
        title = "Add tags"
        advice = f"For {what}. Put commas between several."
    else:
        title = "Add to a collection"
        advice = f"Name a new or an existing one, for {what}."
    typed = await ask_in(edit, parent, title, "Add", advice, lambda text: _label_fault(kind, text))
    return _labels_in(kind, typed)


def _labels_in(kind: LabelKind, text: str) -> list[str]:
    names = [part.strip().lstrip("# ") for part in _COMMA.split(text)] if kind == "tag" else [text.strip()]
    return [name for name in names if name]


def _label_fault(kind: LabelKind, text: str) -> str:
    is_too_long = any(len(name) > LONGEST_LABEL for name in _labels_in(kind, text))
    return f"A {kind} can have at most {LONGEST_LABEL} characters." if is_too_long else ""
