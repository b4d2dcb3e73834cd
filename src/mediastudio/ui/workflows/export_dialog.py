"""Choosing which steps' results to export, under which names, and to which folder."""

import functools

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.ui.export.folder_edit import FolderEdit
from mediastudio.ui.widgets.buttons import Switch, button
from mediastudio.ui.widgets.dialogs import field, fill_dialog
from mediastudio.ui.widgets.labels import ElidedLabel, WrappingLabel
from mediastudio.ui.widgets.layout import column, row, scrolling
from mediastudio.ui.workflows.template_box import TemplateBox
from mediastudio.workflows import edits
from mediastudio.workflows.cell import CellState
from mediastudio.workflows.export import TABLE_NAME, saved_names
from mediastudio.workflows.links import naming_column, row_links
from mediastudio.workflows.names import Names
from mediastudio.workflows.priced_sheet import PricedSheet
from mediastudio.workflows.templates import compared, parse_template
from mediastudio.workflows.workflow import Sheet

_LINE_HEIGHT = 44
_MOST_LINES = 6


class ResultsExportDialog(QDialog):
    def __init__(self, parent: QWidget, priced: PricedSheet, window_settings: QSettings) -> None:
        super().__init__(parent.window())
        self._priced = priced
        sheet = priced.sheet
        steps = sheet.workflow.steps
        [usual] = saved_names(edits.with_saved_names(sheet, {})).values()
        if "{row}" in usual and (column_name := naming_column(sheet)):
            usual = f"{{{column_name}}}"
        given = {compared(step_id): name for step_id, name in sheet.workflow.save.items()}
        given = given or {compared(steps[-1].id): usual}
        # A step that is not saved yet is offered a name like that of one that is.
        saved_id, saved_name = next(reversed(given.items()))
        is_numbered = compared(saved_name) == f"{saved_id}-{{row}}"
        names = [*(link.name for link in row_links(sheet)), edits.ROW_NUMBER]
        self.switches = {step.id: Switch(f"Export {step.id}") for step in steps}
        self.boxes = {step.id: TemplateBox(f"File name for {step.id}", lambda: names) for step in steps}
        self.folder = FolderEdit(window_settings)
        self.note = WrappingLabel(role="muted")
        self.export_button = button("Export", self.accept, "accent")
        self.export_button.setDefault(True)
        lines = []
        for step in steps:
            label = ElidedLabel(step.id)
            label.setFixedWidth(84)
            self.switches[step.id].setChecked(compared(step.id) in given)
            self.switches[step.id].clicked.connect(self._check)
            offered = f"{step.id}-{{row}}" if is_numbered else f"{saved_name}-{step.id}"
            self.boxes[step.id].show_text(given.get(compared(step.id), offered))
            self.boxes[step.id].typed.connect(functools.partial(self._on_typed, step.id))
            lines.append(row(self.switches[step.id], label, self.boxes[step.id]))
        content = QWidget()
        column(*lines, None, on=content, spacing=6)
        area = scrolling(content)
        area.setFixedHeight(_LINE_HEIGHT * min(len(steps), _MOST_LINES))
        advice = WrappingLabel("Type { to use a column in a name, and / for a folder.", "muted")
        fill_dialog(
            self,
            "Export results",
            field("Steps, and their file names", area, advice),
            field("Folder", self.folder),
            self.note,
            row(None, button("Cancel", self.reject), self.export_button),
        )
        self._check()

    @property
    def templates(self) -> dict[str, str]:
        return {
            step_id: box.text().strip()
            for step_id, box in self.boxes.items()
            if self.switches[step_id].isChecked()
        }

    def _on_typed(self, step_id: str) -> None:
        self.switches[step_id].setChecked(True)
        self._check()

    def _check(self) -> None:
        try:
            self.note.say(self._sentence(edits.with_saved_names(self._priced.sheet, self.templates)), "muted")
        except StudioError as error:
            self.note.say(error.message.removeprefix("save."), "error")
            self.export_button.setEnabled(False)
        else:
            self.export_button.setEnabled(True)

    def _sentence(self, sheet: Sheet) -> str:
        """Raises if there is nothing that could be exported under these names."""
        if not self.templates or not all(self.templates.values()):
            raise StudioError("invalid_input", "Turn on a step, and give its files a name.")
        saved_names(sheet)
        places = [place for place, step in enumerate(sheet.workflow.steps) if step.id in self.templates]
        done = (CellState.MADE, CellState.TO_PICK)
        cells = [
            (n, place)
            for n, cells in enumerate(self._priced.cells)
            for place in places
            if cells[place].state in done
        ]
        if not cells:
            raise StudioError("invalid_input", "These steps have made nothing yet.")
        unmade = len(places) * len(self._priced.cells) - len(cells)
        left_out = f" {unmade:,} not made yet will be left out." if unmade else ""
        example = _name_for(sheet, *cells[0])
        count = counted(len(cells), "result")
        return f"{count}, such as “{example}”, with a table of them in {TABLE_NAME}.{left_out}"


def _name_for(sheet: Sheet, row_place: int, step: int) -> str:
    names = Names(sheet)
    name = ""
    for part in parse_template(sheet.workflow.save[sheet.workflow.steps[step].id]):
        if isinstance(part, str):
            name += part
        else:
            value = names.value(part)
            name += value.in_row(sheet.table.rows[row_place])[0] if value else str(row_place + 1)
    return " ".join(name[:80].split())
