"""What a workflow from a file would read and cost, shown before it is added."""

import os
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.catalog.money import rate_text
from mediastudio.jobs.job import DEFAULT_TASK
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, field, fill_dialog
from mediastudio.ui.widgets.inputs import TextBox
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.workflows.cell_faces import total_text
from mediastudio.workflows import edits
from mediastudio.workflows.links import files_named
from mediastudio.workflows.priced_sheet import PricedSheet
from mediastudio.workflows.workflow import Sheet

_MOST_LINES = 6


class ReviewDialog(QDialog):
    def __init__(self, parent: QWidget, priced: PricedSheet) -> None:
        super().__init__(parent.window())
        workflow = priced.sheet.workflow
        named = files_named(priced.sheet, [step.form for step in priced.steps])
        self.steps = _listing("Steps", [_step_line(priced, place) for place in range(len(priced.steps))])
        self.files = _listing(
            "Files", [_whole_name(name, priced.sheet.folder) for name in named] or ["None of its own."]
        )
        self.cost = WrappingLabel(_cost_sentence(priced))
        is_sent = named and any(
            step.form is None or (step.form.model.price and step.form.model.price.rate)
            for step in priced.steps
        )
        warning = "A hosted step uploads the files that it is given to CoreSpeed." if is_sent else ""
        fill_dialog(
            self,
            f"Add {workflow.name[:80]}?",
            WrappingLabel(workflow.description[:400], "muted"),
            field("Steps", self.steps),
            field("Files and links that it reads", self.files, WrappingLabel(warning, "warning")),
            field("Cost", self.cost),
            row(None, button("Cancel", self.reject), button("Add the workflow", self.accept, "accent")),
        )


async def review(parent: QWidget, link: StudioLink, sheet: Sheet) -> bool:
    """Prices it for one row whose cells hold their columns' names."""
    sample = edits.with_block(sheet, 0, 0, [sheet.table.columns])
    opened = await link.run(link.studio.workflows.open("", on_stale=lambda: None))
    try:
        shown = await link.run(opened.show(sample))
    finally:
        await link.run(opened.close())
    return await accepted(ReviewDialog(parent, shown.priced))


def _listing(name: str, lines: list[str]) -> TextBox:
    box = TextBox(name)
    box.setReadOnly(True)
    box.setPlainText("\n".join(lines))
    shown = sum(len(line) // 56 + 1 for line in lines)
    box.setFixedHeight(min(shown, _MOST_LINES) * box.fontMetrics().lineSpacing() + 22)
    return box


def _step_line(priced: PricedSheet, place: int) -> str:
    step = priced.sheet.workflow.steps[place]
    form = priced.steps[place].form
    if form is None:
        return f"{step.id}: {step.model or step.task}, which is not to be had now"
    rate = rate_text(form.model.price) if step.task == DEFAULT_TASK else ""
    takes = f"{step.takes} takes" if step.takes > 1 else ""
    return f"{step.id}: " + " · ".join(filter(None, [form.model.name, rate, takes]))


def _whole_name(name: str, folder: Path | None) -> str:
    return (
        name if "://" in name or name.startswith(("~", "{")) else os.path.normpath(Path(folder or "", name))
    )


def _cost_sentence(priced: PricedSheet) -> str:
    is_whole = all(cell.input for cell in priced.cells[0])
    is_local = all(step.form and step.form.model.is_local for step in priced.steps)
    if is_whole or is_local:
        cost = f"For each row: {total_text(priced.price())}."
    else:
        cost = "It depends on the rows that you give it, at the rates above."
    return f"{cost} Nothing runs until you press Make, which shows the total."
