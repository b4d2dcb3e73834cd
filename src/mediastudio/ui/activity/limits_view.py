"""The amounts above which to ask first, and at which to stop for the day."""

from decimal import Decimal

from PySide6.QtWidgets import QLineEdit, QWidget

from mediastudio.catalog.money import read_credits
from mediastudio.errors import StudioError, explain
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column

_USUAL = "In credits. 1,000 credits are one dollar."


class LimitsView(QWidget):
    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._money = link.studio.money
        self._working_task = LatestTask(self)
        self.confirm_above = line_edit("Ask first above")
        self.budget = line_edit("Daily budget", "No budget")
        self.remark = WrappingLabel(_USUAL, "muted")
        layout = column(Label("Limits", "heading"), on=self, spacing=10)
        for edit in (self.confirm_above, self.budget):
            edit.editingFinished.connect(lambda: self._working_task.start(self._save()))
            layout.addLayout(column(Label(edit.accessibleName(), "field"), edit, spacing=4))
        layout.addWidget(self.remark)
        self._working_task.start(self._load())

    async def _load(self) -> None:
        limits = await self._link.run(self._money.limits())
        self.confirm_above.setText(f"{limits.confirm_above:f}")
        self.budget.setText("" if limits.daily_budget is None else f"{limits.daily_budget:f}")

    async def _save(self) -> None:
        try:
            budget = _amount(self.budget) if self.budget.text().strip() else None
            await self._link.run(self._money.set_limits(_amount(self.confirm_above), budget))
        except (StudioError, OSError) as error:
            self.remark.say(f"Not saved. {explain(error).message}", "error")
        else:
            self.remark.say(f"Saved. {_USUAL}", "muted")


def _amount(edit: QLineEdit) -> Decimal:
    try:
        return read_credits(edit.text())
    except StudioError as error:
        raise StudioError(error.code, f"{edit.accessibleName()}: {error.message}") from None
