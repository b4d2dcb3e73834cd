"""Asking for a name, a tag or a collection."""

import re
from pathlib import PurePath

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QDialog, QLineEdit, QWidget

from mediastudio.library.marks import LabelKind
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, fill_dialog
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import Paragraph
from mediastudio.ui.widgets.layout import row


async def ask_name(parent: QWidget, filename: str) -> str:
    """Empty if the person cancels. The extension is not theirs to get wrong."""
    edit = line_edit("Name")
    edit.setText(PurePath(filename).stem)
    edit.selectAll()
    name = await _ask(parent, "Rename", "", edit, "Rename")
    return name and name.removesuffix(PurePath(filename).suffix) + PurePath(filename).suffix


async def ask_label(parent: QWidget, kind: LabelKind, what: str, known: list[str]) -> list[str]:
    edit = line_edit(kind.title(), ", ".join(known[:3]))
    completer = QCompleter(known, edit)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    edit.setCompleter(completer)
    if kind == "collection":
        names = [
            await _ask(
                parent, "Add to a collection", f"Name a new or an existing one, for {what}.", edit, "Add"
            )
        ]
    else:
        names = re.split(
            "[,;，、]",
            await _ask(parent, "Add tags", f"For {what}. Put commas between several.", edit, "Add"),
        )
    return [name for name in names if name.strip()]


async def _ask(parent: QWidget, title: str, advice: str, edit: QLineEdit, yes: str) -> str:
    dialog = QDialog(parent.window())
    edit.returnPressed.connect(dialog.accept)
    buttons = row(None, button("Cancel", dialog.reject), button(yes, dialog.accept, "accent"))
    fill_dialog(dialog, title, Paragraph(advice, "muted"), edit, buttons)
    edit.setFocus()
    return edit.text().strip() if await accepted(dialog) else ""
