"""What can be done to the cells, rows, columns and steps that are chosen in the grid."""

import asyncio
import csv
import functools
import io
from collections.abc import Callable

from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication

from mediastudio.catalog.carry import carry
from mediastudio.catalog.form import Form
from mediastudio.errors import StudioError
from mediastudio.jobs.task_kind import StepForm
from mediastudio.ui.widgets.dialogs import ask_text
from mediastudio.ui.widgets.dragging import Source, sources_in
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.ui.workflows.draft import SheetDraft
from mediastudio.ui.workflows.model_picker import StepKind, pick_step_kind
from mediastudio.ui.workflows.row_sources import RowSources
from mediastudio.ui.workflows.sheet_view import SheetView
from mediastudio.ui.workflows.value_menus import is_chosen_from_menu, value_menu
from mediastudio.workflows import edits, links
from mediastudio.workflows.tables import cells_in_text
from mediastudio.workflows.templates import compared
from mediastudio.workflows.workflow import Sheet


class SheetActions:
    def __init__(
        self,
        draft: SheetDraft,
        view: SheetView,
        status_area: StatusArea,
        rows: RowSources,
        connect_account: Callable[[], None],
    ) -> None:
        self._draft = draft
        self._view = view
        self._status_area = status_area
        self._rows = rows
        self._connect_account = connect_account
        self._sought = ""

    @property
    def _column(self) -> int:
        return max(0, self._view.currentIndex().column())

    @property
    def _width(self) -> int:
        """How many columns the table has, before the steps."""
        return len(self._draft.sheet.table.columns)

    # Cells

    def type_in(self, row: int, column: int, text: str) -> None:
        self._apply(edits.with_block, row, column, [[text]])

    async def edit_cell(self) -> None:
        """A cell that holds a voice, a choice or a file offers those. Any other is typed in."""
        index = self._view.currentIndex()
        table = self._draft.sheet.table
        use = self._draft.uses.get(compared(table.columns[index.column()]))
        type_here = functools.partial(self._view.edit, index)
        if use is None or not is_chosen_from_menu(use):
            type_here()
            return
        present = table.rows[index.row()].cells[index.column()] if index.row() < len(table.rows) else ""
        choose = functools.partial(self.type_in, index.row(), index.column())
        menu = await value_menu(self._view, self._draft.link, use, present, choose)
        menu.addSeparator()
        menu.addAction("Type it", lambda: type_here())
        menu.popup(self._view.point_below_cell())

    def clear(self) -> None:
        rows, columns = self._view.selected()
        if (
            len(columns) == len(self._view.cells.names) > self._width
        ):  # Whole rows were chosen by their numbers.
            self.remove_rows()
        else:
            self._apply(edits.with_cells_filled, rows, columns, "")

    def copy(self) -> None:
        rows, columns = self._view.selected()
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
            [self._copied_text(row, column) for column in columns] for row in rows
        )
        QGuiApplication.clipboard().setText(text.getvalue().removesuffix("\n"))

    def cut(self) -> None:
        self.copy()
        self.clear()

    async def paste(self) -> None:
        """Text that starts with headings replaces the rows. Any other goes in from the first chosen cell."""
        mime = QGuiApplication.clipboard().mimeData()
        if mime is None:
            return
        has_files = any(url.isLocalFile() for url in mime.urls()) or (mime.hasImage() and not mime.hasText())
        if has_files:
            await self._rows.take(sources_in(mime))
            return
        block = await asyncio.to_thread(cells_in_text, mime.text())
        if not self._draft.is_open or not self._width or edits.starts_with_headings(self._draft.sheet, block):
            await self._rows.paste_table()
            return
        rows, columns = self._view.selected()
        if columns[0] >= self._width:
            raise StudioError(
                "invalid_input", "A step's cells hold its results. Paste into a column on the left."
            )
        if len(rows) > 1 and len(block) == 1 == len(block[0]):
            self._apply(edits.with_cells_filled, rows, columns, block[0][0])
        elif block:
            self._apply(
                edits.with_block, rows[0] if rows else self._view.currentIndex().row(), columns[0], block
            )

    async def take_drop(self, sources: list[Source], point: QPoint) -> None:
        """One file that lands on a cell for files goes in that cell."""
        index = self._view.cell_at(point)
        is_on_table = self._draft.is_open and index.isValid() and index.column() < self._width
        use = self._draft.uses.get(compared(self._view.cells.names[index.column()])) if is_on_table else None
        is_table = self._rows.gives_table(sources[0])
        if use is None or use.field.file_media is None or len(sources) > 1 or is_table:
            await self._rows.take(sources)
        else:
            for asset_id in await self._rows.into_library(sources):
                self.type_in(index.row(), index.column(), asset_id)

    # Rows

    async def find(self) -> None:
        """Goes to the next cell below the chosen row that has the words, or else to the first."""
        if not (
            words := await ask_text(
                self._view, title="Find a row", label="Words", yes="Find", text=self._sought
            )
        ):
            return
        self._sought = words
        rows = self._draft.sheet.table.rows
        start = self._view.current_row + 1
        for row in (*range(start, len(rows)), *range(min(start, len(rows)))):
            for column, text in enumerate(rows[row].cells):
                if words.casefold() in text.casefold():
                    self._view.go_to(row, column)
                    self._view.setFocus()
                    return
        raise StudioError("invalid_input", f"No row has “{words}”.")

    def add_row(self) -> None:
        """Below the chosen one."""
        if not self._width:
            self._status_area.attempt(self.add_column)
            return
        place = self._view.current_row + 1
        self._apply(edits.with_blank_rows, 1, place)
        self._view.go_to(place, min(self._column, self._width - 1))
        self._view.setFocus()

    def remove_rows(self) -> None:
        rows = self._view.selected().rows
        column = self._column
        if rows and self._apply(edits.without_rows, rows):
            self._view.go_to(min(rows[0], len(self._draft.sheet.table.rows) - 1), column)

    def move_row(self, by: int) -> None:
        row = self._view.current_row
        if 0 <= row + by < len(self._draft.sheet.table.rows):
            self._apply(edits.with_row_moved, row, row + by)
            self._view.go_to(row + by, self._column)

    # Columns and steps

    async def add_column(self) -> None:
        if name := await self._ask_name("Add a column", yes="Add"):
            self._apply(edits.with_column, name)
            self._view.go_to(self._view.current_row, self._width - 1)
            self._view.setFocus()

    async def add_step(self) -> None:
        if chosen := await self._pick_kind("Add a step"):
            kind, form = chosen
            step = links.new_step(self._draft.sheet, self._draft.forms, form, kind.task)
            if self._apply(edits.with_step_added, step):
                self._view.go_to_step(len(self._draft.sheet.workflow.steps) - 1)

    async def change_model(self, place: int) -> None:
        """What fits the new model is kept, and its other files are linked as a new step's are."""
        sheet = self._draft.sheet
        if (chosen := await self._pick_kind(f"The model for {sheet.workflow.steps[place].id}")) is None:
            return
        kind, form = chosen
        old = self._draft.forms[place]
        new_form = Form(form.model.input_schema or {})
        given = sheet.workflow.steps[place].input
        carried = carry(given, Form(old.model.input_schema or {}) if old else new_form, new_form)
        values = links.first_links(sheet, self._draft.forms, place, form) | carried.values
        self._draft.edit(
            edits.with_step_changed(sheet, place, task=kind.task, model=kind.model_id, input=values)
        )
        if carried.absent or carried.unfit:
            self._status_area.say(carried.summary())

    async def rename_heading(self) -> None:
        column = self._column
        old = self._view.cells.names[column]
        is_step = column >= self._width
        title = "Rename the step" if is_step else "Rename the column"
        if name := await self._ask_name(title, yes="Rename", old=old, is_step=is_step):
            if is_step:
                self._apply(edits.with_step_renamed, column - self._width, name)
            else:
                self._apply(edits.with_column_or_value_renamed, old, name)

    def remove_heading(self) -> None:
        column = self._column
        if column >= self._width:
            self._apply(edits.without_step, column - self._width)
        else:
            self._apply(edits.without_column, column)
        self._view.go_to(self._view.current_row, column)

    def move_heading_by(self, by: int) -> None:
        self.move_heading(self._column, self._column + by)

    def move_heading(self, column: int, to: int) -> None:
        """A column stays among the columns, and a step among the steps."""
        if column < self._width:
            to = max(0, min(to, self._width - 1))
            is_moved = self._apply(edits.with_column_moved, column, to)
        else:
            to = max(self._width, min(to, len(self._view.cells.names) - 1))
            is_moved = self._apply(edits.with_step_moved, column - self._width, to - self._width)
        if is_moved:
            self._view.go_to(self._view.current_row, to)

    def _apply(self, edit: Callable[..., Sheet], *arguments: object) -> bool:
        try:
            self._draft.edit(edit(self._draft.sheet, *arguments))
        except StudioError as error:
            self._status_area.refuse(error.message)
            return False
        return True

    def _copied_text(self, row: int, column: int) -> str:
        if column < self._width:
            return self._draft.sheet.table.rows[row].cells[column]
        cell = self._draft.cell(row, column - self._width)
        if cell is None or cell.chosen is None:
            return ""
        return (
            cell.text if cell.text is not None else " ".join(asset.filename for asset in cell.chosen.assets)
        )

    async def _ask_name(self, title: str, yes: str, old: str = "", is_step: bool = False) -> str:
        problem_in = functools.partial(edits.name_problem, self._draft.sheet, old_name=old, is_step=is_step)
        advice = "The steps that use it follow the new name." if old else ""
        return await ask_text(
            self._view, title=title, label="Name", yes=yes, text=old, advice=advice, problem_in=problem_in
        )

    async def _pick_kind(self, title: str) -> tuple[StepKind, StepForm] | None:
        kind = await pick_step_kind(self._view, self._draft.link, title, self._connect_account)
        form = await self._draft.step_form(kind.task, kind.model_id) if kind else None
        return (kind, form) if kind and form else None
