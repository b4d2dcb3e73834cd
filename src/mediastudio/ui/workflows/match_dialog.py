"""Saying which of a table's columns the steps mean, when the table calls them something else."""

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, field, fill_dialog
from mediastudio.ui.widgets.inputs import Combo
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row
from mediastudio.workflows import edits
from mediastudio.workflows.links import row_links
from mediastudio.workflows.templates import compared, placeholders_in
from mediastudio.workflows.workflow import Sheet

MOST_ASKED = 6  # The cells name any others that are missing.


class MatchDialog(QDialog):
    def __init__(self, parent: QWidget, sheet: Sheet, missing: list[str]) -> None:
        super().__init__(parent.window())
        self.columns = [link.name for link in row_links(sheet) if link.source == "column"]
        used = {each.name for each in placeholders_in([step.input for step in sheet.workflow.steps])}
        unused = (place for place, name in enumerate(self.columns) if compared(name) not in used)
        self.combos = {
            name: Combo(f"The column for {name}", [*self.columns, "None of these"]) for name in missing
        }
        for combo in self.combos.values():
            combo.setCurrentIndex(next(unused, len(self.columns)))
        source = sheet.table.source or "The table"
        yes_button = button("Use these", self.accept, "accent")
        yes_button.setDefault(True)
        fill_dialog(
            self,
            "Which columns do the steps mean?",
            WrappingLabel(f"{source} has no column called {' or '.join(missing)}.", "muted"),
            *(field(name[:60], combo) for name, combo in self.combos.items()),
            row(None, button("Cancel", self.reject), yes_button),
        )


async def with_columns_matched(parent: QWidget, sheet: Sheet) -> Sheet | None:
    """The sheet with its placeholders changed to the columns that the person chose. None if they cancel."""
    if not (missing := edits.missing_names(sheet)[:MOST_ASKED]):
        return sheet
    dialog = MatchDialog(parent, sheet, missing)
    if not await accepted(dialog):
        return None
    for name, combo in dialog.combos.items():
        if combo.currentIndex() < len(dialog.columns):
            sheet = edits.with_placeholders_renamed(sheet, name, dialog.columns[combo.currentIndex()])
    return sheet
