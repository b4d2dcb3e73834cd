"""Dialogs that can be awaited. Qt's own `exec` would stall the asyncio loop."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QCompleter,
    QDialog,
    QFileDialog,
    QLayout,
    QToolButton,
    QWidget,
)

from mediastudio.ui.theme.icons import icon_of
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.file_kinds import name_filter
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import LayoutItem, column, row

_FILE_DIALOG_SIZE = QSize(820, 540)
_FILE_DIALOG_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus",
    "listModeButton": "squares-four",
    "detailModeButton": "list-bullets",
}


async def accepted(dialog: QDialog) -> bool:
    """Opens the dialog and waits for its answer.

    It can still be read on return, and is deleted soon after.
    """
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
    fill_dialog(dialog, title, WrappingLabel(text), buttons)
    return await accepted(dialog)


async def ask_text(
    parent: QWidget,
    *,
    title: str,
    label: str,
    yes: str,
    text: str = "",
    longest: int | None = 80,
    placeholder: str = "",
    advice: str = "",
    completer: QCompleter | None = None,
    problem_in: Callable[[str], str] = lambda _text: "",
) -> str:
    """Asks for one line of text, and returns an empty one if the person cancels.

    Whatever `problem_in` returns is shown under the text, and keeps it from being accepted.
    """
    edit = line_edit(label, placeholder)
    if longest is not None:
        edit.setMaxLength(longest)
    edit.setText(text)
    edit.selectAll()
    if completer:
        completer.setParent(edit)
        edit.setCompleter(completer)
    dialog = QDialog(parent.window())
    problem = WrappingLabel(role="error")
    yes_button = button(yes, dialog.accept, "accent")

    def check(text: str) -> None:
        problem.say(problem_in(text))
        yes_button.setEnabled(not problem.text())

    edit.textChanged.connect(check)
    edit.returnPressed.connect(yes_button.click)
    buttons = row(None, button("Cancel", dialog.reject), yes_button)
    fill_dialog(dialog, title, WrappingLabel(advice, "muted"), edit, problem, buttons)
    edit.setFocus()
    return " ".join(edit.text().split()) if await accepted(dialog) else ""


def field(name: str, *items: LayoutItem) -> LayoutItem:
    return column(Label(name, "field"), *items, spacing=6)


def fill_dialog(dialog: QDialog, title: str, *items: LayoutItem) -> None:
    """Lays out a dialog with a title, a fixed width, and the height that its text needs at any time."""
    dialog.setWindowTitle(title)
    heading = WrappingLabel(title, "title")
    heading.setFixedWidth(400)
    layout = column(heading, *items, on=dialog, spacing=14, margins=20)
    layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)


async def choose_file(parent: QWidget, title: str, kinds: Sequence[str] = ()) -> Path | None:
    return next(iter(await choose_paths(parent, title, QFileDialog.FileMode.ExistingFile, kinds=kinds)), None)


async def choose_paths(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, start: str = "", kinds: Sequence[str] = ()
) -> list[Path]:
    """It lists only files of `kinds`, which are keys of `FILE_KINDS`, until the person asks for all."""
    dialog = _file_dialog(parent, title, start)
    dialog.setFileMode(mode)
    if kinds:
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setNameFilters([name_filter(kinds), "All files (*)"])
    return [Path(name) for name in dialog.selectedFiles()] if await accepted(dialog) else []


async def choose_target(parent: QWidget, title: str, kind: str, name: str) -> Path | None:
    """Where to save a file called `name`. The dialog asks before overwriting."""
    suffix = Path(name).suffix
    dialog = _file_dialog(parent, title, str(Path.home()))
    dialog.setNameFilter(f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    return Path(dialog.selectedFiles()[0]) if await accepted(dialog) else None


def _file_dialog(parent: QWidget, title: str, start: str) -> QFileDialog:
    """Replaces the icons of Qt's own dialog, which are black in any theme.

    It is used if the desktop has none.
    """
    dialog = QFileDialog(parent, title, start)
    dialog.resize(_FILE_DIALOG_SIZE.boundedTo(parent.window().size()))
    for tool in dialog.findChildren(QToolButton):
        if name := _FILE_DIALOG_ICONS.get(tool.objectName()):
            tool.setIcon(icon_of(name, parent.devicePixelRatio()))
    return dialog
