"""The menus of the sheet: for a cell, for a column or a step, and for getting rows."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from PySide6.QtWidgets import QMenu

from mediastudio.library.asset import Asset
from mediastudio.ui.keys import with_keys
from mediastudio.ui.widgets.menus import new_menu
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.ui.workflows.cell_faces import cost_text
from mediastudio.ui.workflows.draft import SheetDraft
from mediastudio.ui.workflows.row_sources import RowSources
from mediastudio.ui.workflows.runner import Runner
from mediastudio.ui.workflows.sheet_actions import SheetActions
from mediastudio.ui.workflows.sheet_view import SheetView
from mediastudio.workflows.cell import CellState


class MenuOwner(Protocol):
    """What the menus use of the workspace."""

    view: SheetView
    draft: SheetDraft
    runner: Runner
    rows: RowSources
    actions: SheetActions
    status_area: StatusArea

    def open_cell(self) -> None: ...

    def make_cell(self) -> None: ...

    def show_in_library(self, asset: Asset) -> None: ...


class _Menu:
    def __init__(self, workspace: MenuOwner) -> None:
        self.menu = new_menu(workspace.view)
        self._attempt = workspace.status_area.attempt

    def add(self, text: str, handler: Callable[[], object], enabled: bool = True) -> None:
        self.menu.addAction(with_keys(text), lambda: handler()).setEnabled(enabled)

    def add_task(self, text: str, work: Callable[[], Awaitable[object]]) -> None:
        self.add(text, lambda: self._attempt(work))


def rows_menu(workspace: MenuOwner) -> QMenu:
    built = _Menu(workspace)
    built.add_task("Import a spreadsheet…", workspace.rows.import_table)
    built.add_task("Paste from a spreadsheet", workspace.rows.paste_table)
    built.add_task("One for each file in a folder…", workspace.rows.import_folder)
    built.add_task("Add the Library's selection", workspace.rows.add_library_selection)
    built.menu.addSeparator()
    built.add("Add a row\tInsert", workspace.actions.add_row)
    built.add_task("Add a column…", workspace.actions.add_column)
    return built.menu


def heading_menu(workspace: MenuOwner) -> QMenu:
    """For the column or the step of the current cell."""
    actions = workspace.actions
    noun = "column" if workspace.view.current_step is None else "step"
    built = _Menu(workspace)
    built.add_task(f"Rename the {noun}…", actions.rename_heading)
    built.add("Move left\tCtrl+Left", lambda: actions.move_heading_by(-1))
    built.add("Move right\tCtrl+Right", lambda: actions.move_heading_by(1))
    built.add(f"Remove the {noun}", actions.remove_heading)
    built.menu.addSeparator()
    built.add_task("Add a column…", actions.add_column)
    built.add_task("Add a step…", actions.add_step)
    return built.menu


def cell_menu(workspace: MenuOwner) -> QMenu:
    actions = workspace.actions
    built = _Menu(workspace)
    if (step := workspace.view.current_step) is None:
        built.add("Edit\tEnter", workspace.open_cell)
        built.add("Cut\tCtrl+X", actions.cut)
        built.add("Copy\tCtrl+C", actions.copy)
        built.add_task("Paste\tCtrl+V", actions.paste)
    else:
        _add_result_commands(built, workspace, workspace.view.current_row, step)
    built.menu.addSeparator()
    count = len(workspace.view.selected().rows)
    built.add("Add a row below\tInsert", actions.add_row)
    built.add("Move the row up\tCtrl+Up", lambda: actions.move_row(-1))
    built.add("Move the row down\tCtrl+Down", lambda: actions.move_row(1))
    built.add(
        f"Remove {count:,} rows\tCtrl+Del" if count > 1 else "Remove the row\tCtrl+Del", actions.remove_rows
    )
    built.menu.addSeparator()
    built.add("Undo\tCtrl+Z", workspace.draft.undo, workspace.draft.can_undo)
    built.add("Redo\tCtrl+Shift+Z", workspace.draft.redo, workspace.draft.can_redo)
    return built.menu


def _add_result_commands(built: _Menu, workspace: MenuOwner, row: int, step: int) -> None:
    cell = workspace.draft.cell(row, step)
    if cell is None or cell.input is None:
        built.add("Go to the step's form\tEnter", workspace.open_cell)
        return
    if any(job.is_finished for job in cell.takes):
        built.add("Pick a take…\tEnter" if len(cell.takes) > 1 else "Open\tEnter", workspace.open_cell)
    cost = cost_text(workspace.runner.cell_scope(row, step)[1])
    words = "Make this cell" if cell.missing else "Make again"
    built.add(f"{words} · {cost}\tCtrl+R", workspace.make_cell, cell.state is not CellState.UNDER_WAY)
    if cell.chosen and cell.chosen.assets:
        asset = cell.chosen.assets[0]
        built.add("Show in the Library", lambda: workspace.show_in_library(asset))
    elif cell.text:
        built.add("Copy\tCtrl+C", workspace.actions.copy)
