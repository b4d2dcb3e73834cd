"""Joins the sheet, its bars and the step's form."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, QSettings, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QStackedWidget, QWidget

from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset
from mediastudio.ui.keys import with_keys
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.dragging import Source
from mediastudio.ui.widgets.labels import ElidedLabel, menu_text
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.menus import pop_below
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.ui.workflows.cell_faces import CellFaces
from mediastudio.ui.workflows.draft import SheetDraft
from mediastudio.ui.workflows.lookups import Lookups
from mediastudio.ui.workflows.row_sources import RowSources
from mediastudio.ui.workflows.run_bar import RunBar
from mediastudio.ui.workflows.runner import Runner
from mediastudio.ui.workflows.sheet_actions import SheetActions
from mediastudio.ui.workflows.sheet_headers import HEADER_HEIGHT
from mediastudio.ui.workflows.sheet_menus import cell_menu, heading_menu, rows_menu
from mediastudio.ui.workflows.sheet_pane import SheetPane
from mediastudio.ui.workflows.sheet_view import SheetView
from mediastudio.ui.workflows.start_page import StartPage
from mediastudio.ui.workflows.step_panel import StepPanel
from mediastudio.ui.workflows.takes_dialog import TakesDialog, next_to_pick
from mediastudio.ui.workflows.values_bar import ValuesBar
from mediastudio.ui.workflows.workflow_actions import WorkflowActions
from mediastudio.workflows.cell import CellState


class WorkflowsWorkspace(QObject):
    asset_wanted = Signal(object)

    def __init__(
        self,
        link: StudioLink,
        window_settings: QSettings,
        connect_account: Callable[[], None],
        library_selection: Callable[[], Awaitable[list[str]]],
    ) -> None:
        super().__init__()
        self._link = link
        self.pane = SheetPane()
        self.setParent(self.pane)
        self.status_area = StatusArea(margins=(24, 0, 24, 8))
        self.draft = SheetDraft(link, self.pane)
        self.lookups = Lookups(self.draft, self.pane.devicePixelRatio)
        self.faces = CellFaces(self.draft, self.lookups)
        self.view = SheetView(self.draft, self.lookups, self.faces)
        self.runner = Runner(self.pane, self.draft, self.status_area.refuse)
        self.workflows = WorkflowActions(self.draft, self.status_area, window_settings)
        self.rows = RowSources(
            self.draft, self.status_area, add_sheet=self.workflows.add, library_selection=library_selection
        )
        self.actions = SheetActions(self.draft, self.view, self.status_area, self.rows, connect_account)
        self.values_bar = ValuesBar(self.draft, self.lookups)
        self.run_bar = RunBar(self.draft, self.runner, self.faces, connect_account)
        self.step_panel = StepPanel(self.draft, self.lookups, self.faces)
        self.start_page = StartPage()
        self.title_button = button("", self.offer_workflows, "title")
        self.source = ElidedLabel(role="muted")
        self.undo_button = IconButton("arrow-u-up-left", with_keys("Undo (Ctrl+Z)"), self.draft.undo, side=28)
        self.redo_button = IconButton(
            "arrow-u-up-right", with_keys("Redo (Ctrl+Shift+Z)"), self.draft.redo, side=28
        )
        self.rows_button = button("Rows…", self.offer_rows)
        self.export_button = button("Export results", lambda: self.attempt(self.workflows.export))
        self.step_button = button("+ Step", lambda: self.attempt(self.actions.add_step), "link")
        self.step_button.setAccessibleName("Add a step")
        self._lay_out()
        self._connect()
        self._bind_keys()
        self._starting = spawn(self._start())

    def attempt(self, work: Callable[[], Awaitable[object]]) -> None:
        """Runs a command once the workspace has opened its first workflow, and says why if it fails."""

        async def run() -> None:
            await asyncio.shield(self._starting)
            await work()

        self.status_area.attempt(run)

    async def stop(self) -> None:
        self.view.sound.stop()
        self._finish_typing()
        await self.draft.close()

    def focus(self) -> None:
        (self.view if self.draft.is_open else self.start_page.new_button).setFocus()

    def switch_focus(self) -> None:
        if self.view.hasFocus():
            self.step_panel.focus_form()
        else:
            self.view.setFocus()

    def handle_key(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.attempt(self.actions.paste)
        elif event.matches(QKeySequence.StandardKey.Undo):
            self.draft.undo()
        elif event.matches(QKeySequence.StandardKey.Redo):
            self.draft.redo()

    def handle_drop(self, sources: list[Source], point: QPoint | None = None) -> None:
        first = sources[0]
        if isinstance(first, Path) and first.suffix.lower() == ".json":
            self.attempt(functools.partial(self.workflows.open_file, first))
        else:
            self.attempt(functools.partial(self.actions.take_drop, sources, point or QCursor.pos()))

    def offer_workflows(self) -> None:
        anchor = self.title_button if self.draft.is_open else self.start_page.new_button
        self.attempt(functools.partial(self.workflows.offer_menu, anchor))

    def offer_rows(self) -> None:
        pop_below(rows_menu(self), self.rows_button)

    def show_in_library(self, asset: Asset) -> None:
        self.asset_wanted.emit(asset)

    def offer_heading_menu(self) -> None:
        if self.view.cells.names:
            heading_menu(self).popup(self.view.point_below_cell())

    def make(self) -> None:
        self._finish_typing()
        self.attempt(self._when_priced(self.run_bar.make_button.click))

    def try_row(self) -> None:
        self._finish_typing()
        self.attempt(self._when_priced(self.run_bar.try_button.click))

    def make_cell(self) -> None:
        if (step := self.view.current_step) is not None:
            self.runner.make_cell(self.view.current_row, step)

    def open_cell(self) -> None:
        """Edits a typed cell, shows a result large, and leads from a wrong cell to its step's form."""
        if not self.view.currentIndex().isValid():
            return
        step = self.view.current_step
        cell = None if step is None else self.draft.cell(self.view.currentIndex().row(), step)
        if step is None:
            self.attempt(self.actions.edit_cell)
        elif cell and any(job.is_finished for job in cell.takes):
            self._show_takes(self.view.current_row, step)
        elif cell and cell.state in (CellState.NOT_MADE, CellState.FAILED):
            cell_menu(self).popup(self.view.point_below_cell())
        else:
            self.step_panel.focus_form()

    def pick_next(self) -> None:
        if place := next_to_pick(self.draft, skipped=set()):
            self.view.go_to_step(place[1], row=place[0])
            self._show_takes(*place)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            spawn(self.draft.look_again())
        return False

    async def _start(self) -> None:
        await self.workflows.open_latest()
        self.start_page.show_examples(await self._link.run(self._link.studio.sheet_sources.examples()))
        self._on_opened()

    def _lay_out(self) -> None:
        heading = row(
            self.title_button,
            self.source,
            None,
            self.undo_button,
            self.redo_button,
            self.rows_button,
            self.export_button,
        )
        self.step_button.setFixedHeight(HEADER_HEIGHT)
        grid = row(self.view, column(self.step_button, None), spacing=10)
        self._sheet_page = QWidget()
        column(
            heading, self.values_bar, grid, on=self._sheet_page, spacing=6, margins=(24, 16, 24, 8)
        ).setStretch(2, 1)
        self._pages = QStackedWidget()
        for page in (QWidget(), self.start_page, self._sheet_page):
            self._pages.addWidget(page)
        bottom = column(self.run_bar, margins=(24, 0, 24, 16))
        column(self._pages, self.status_area, bottom, on=self.pane, spacing=0).setStretch(0, 1)
        self.status_area.setFocusProxy(self.view)
        self.run_bar.hide()

    def _connect(self) -> None:
        self.pane.installEventFilter(self)
        self.pane.dropped.connect(self.handle_drop)
        self.draft.opened.connect(self._on_opened)
        self.draft.edited.connect(self._on_edited)
        self.draft.failed.connect(self.status_area.refuse)
        self.runner.starting.connect(self._finish_typing)
        self.runner.started.connect(self.status_area.dismiss)
        view = self.view
        view.cells.typed.connect(self.actions.type_in)
        view.cell_opened.connect(self.open_cell)
        view.step_chosen.connect(self._show_step)
        view.row_chosen.connect(self.step_panel.show_row)
        view.row_chosen.connect(self.run_bar.show_row)
        view.menu_requested.connect(lambda point: cell_menu(self).popup(point))
        view.heading_menu_requested.connect(lambda point: heading_menu(self).popup(point))
        view.heading_opened.connect(lambda: self.attempt(self.actions.rename_heading))
        view.heading_dragged.connect(self.actions.move_heading)
        view.sound.troubled.connect(self.status_area.refuse)
        panel = self.step_panel
        panel.model_wanted.connect(lambda: self.attempt(lambda: self.actions.change_model(panel.place)))
        panel.step_wanted.connect(self.step_button.click)
        panel.menu_wanted.connect(self._offer_step_menu)
        self.run_bar.cell_wanted.connect(lambda row, step: view.go_to_step(step, row))
        self.run_bar.pick_wanted.connect(self.pick_next)
        page = self.start_page
        page.example_chosen.connect(lambda sheet: self.attempt(lambda: self.workflows.add(sheet)))
        page.new_wanted.connect(lambda: self.attempt(self.workflows.add_new))
        page.file_wanted.connect(lambda: self.attempt(self.workflows.open_file))

    def _bind_keys(self) -> None:
        actions = self.actions
        self.view.keys = {
            "Return": self.open_cell,
            "Enter": self.open_cell,
            "F2": self.open_cell,
            "Space": self.view.play,
            "Del": actions.clear,
            "Backspace": actions.clear,
            "Ctrl+C": actions.copy,
            "Ctrl+X": actions.cut,
            "Ctrl+V": lambda: self.attempt(actions.paste),
            "Ctrl+Z": self.draft.undo,
            "Ctrl+Shift+Z": self.draft.redo,
            "Ctrl+Y": self.draft.redo,
            "Insert": actions.add_row,
            "Ctrl+Del": actions.remove_rows,
            "Ctrl+Up": lambda: actions.move_row(-1),
            "Ctrl+Down": lambda: actions.move_row(1),
            "Ctrl+Left": lambda: actions.move_heading_by(-1),
            "Ctrl+Right": lambda: actions.move_heading_by(1),
        }

    def _on_opened(self) -> None:
        self._pages.setCurrentWidget(self._sheet_page if self.draft.is_open else self.start_page)
        self.run_bar.setVisible(self.draft.is_open)
        if self.pane.isVisible():
            self.focus()

    def _on_edited(self) -> None:
        sheet = self.draft.sheet
        table = sheet.table
        self.title_button.setText(f"{menu_text(sheet.workflow.name, 32)} ▾")
        self.title_button.setAccessibleName(f"{sheet.workflow.name}. Workflows")
        self.source.setText(" · ".join(filter(None, [table.source, counted(len(table.rows), "row")])))
        self.undo_button.setEnabled(self.draft.can_undo)
        self.redo_button.setEnabled(self.draft.can_redo)
        self.view.mark_step(self.step_panel.place)
        self.status_area.drop_refusal()

    def _show_step(self, place: int) -> None:
        self.step_panel.show_step(place)
        self.view.mark_step(place)

    def _offer_step_menu(self) -> None:
        self.view.go_to_step(self.step_panel.place)
        pop_below(heading_menu(self), self.step_panel.menu_button)

    def _show_takes(self, row: int, step: int) -> None:
        self.view.sound.stop()
        dialog = TakesDialog(self.pane, self.draft, self.runner, row, step)
        dialog.asset_wanted.connect(self.asset_wanted)
        spawn(accepted(dialog))

    def _finish_typing(self) -> None:
        """A button takes no focus, so what is being typed in a cell has not reached the sheet yet."""
        if self.view.state() == SheetView.State.EditingState:
            editor = self.view.indexWidget(self.view.currentIndex())
            self.view.commitData(editor)
            self.view.closeEditor(editor, self.view.itemDelegate().EndEditHint.NoHint)

    def _when_priced(self, click: Callable[[], object]) -> Callable[[], Awaitable[None]]:
        async def run() -> None:
            await self.draft.settled()
            click()

        return run
