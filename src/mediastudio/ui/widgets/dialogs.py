"""Dialogs and menus that can be awaited or left alone. `exec` would stall the asyncio loop."""

import asyncio
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QMenu, QWidget

from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import Label, Paragraph
from mediastudio.ui.widgets.layout import Item, column, row


async def accepted(dialog: QDialog) -> bool:
    """The dialog can still be read on return, and is deleted soon after."""
    answer: asyncio.Future[int] = asyncio.get_running_loop().create_future()
    dialog.finished.connect(lambda code: None if answer.done() else answer.set_result(code))
    dialog.open()
    try:
        return await answer == QDialog.DialogCode.Accepted
    finally:
        dialog.deleteLater()


async def confirm(parent: QWidget, title: str, text: str, yes: str) -> bool:
    dialog = QDialog(parent)
    buttons = row(None, button("Cancel", dialog.reject), button(yes, dialog.accept, "accent"))
    fill_dialog(dialog, title, Paragraph(text), buttons)
    return await accepted(dialog)


async def ask_text(parent: QWidget, title: str, name: str, text: str, yes: str, longest: int = 80) -> str:
    """Empty if the person cancels."""
    dialog, edit = QDialog(parent.window()), line_edit(name)
    edit.setMaxLength(longest)
    edit.setText(text)
    edit.selectAll()
    edit.returnPressed.connect(dialog.accept)
    fill_dialog(
        dialog, title, edit, row(None, button("Cancel", dialog.reject), button(yes, dialog.accept, "accent"))
    )
    edit.setFocus()
    return " ".join(edit.text().split()) if await accepted(dialog) else ""


def field(name: str, *parts: Item) -> Item:
    return column(Label(name, "field"), *parts, spacing=6)


def fill_dialog(dialog: QDialog, title: str, *parts: Item) -> None:
    """Gives it a set width, and the height that its words need at any time."""
    dialog.setWindowTitle(title)
    heading = Paragraph(title, "title")
    heading.setFixedWidth(400)
    layout = column(heading, *parts, on=dialog, spacing=14, margins=20)
    layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)


async def choose_file(parent: QWidget, title: str) -> Path | None:
    return next(iter(await choose_paths(parent, title, QFileDialog.FileMode.ExistingFile)), None)


async def choose_paths(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, start: str = ""
) -> list[Path]:
    dialog = QFileDialog(parent, title, start)
    dialog.setFileMode(mode)
    return [Path(name) for name in dialog.selectedFiles()] if await accepted(dialog) else []


def new_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def pop_below(menu: QMenu, anchor: QWidget) -> None:
    menu.popup(anchor.mapToGlobal(QPoint(0, anchor.height() + 2)))
