"""Spend by day, model or requester, as a chart and a table."""

import datetime
from decimal import Decimal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from mediastudio.catalog.money import amount_text, dollars_text, number_text
from mediastudio.errors import StudioError
from mediastudio.jobs.spend import By, Spend, totals
from mediastudio.library.asset import PERSON
from mediastudio.ui.activity.spend_chart import SpendChart
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.buttons import Chips, button
from mediastudio.ui.widgets.dialogs import choose_target
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row, styled
from mediastudio.ui.widgets.notice import EmptyState
from mediastudio.ui.widgets.painting import RIGHT

MOST_BARS = 10
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_CAVEAT = "Estimates from each job's rate. The charges themselves are at app.corespeed.io/billing."


class SpendView(QWidget):
    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._loading_task = LatestTask(self)
        self.by: Chips[By] = Chips({"day": "Day", "model": "Model", "requester": "Requester"}, self.reload)
        self.days = Chips({days: f"{days} days" for days in (7, 30, 90)}, self.reload)
        self.days.buttons[30].setChecked(True)
        self.total = Label(role="title")
        self.remark = WrappingLabel(_CAVEAT, "muted")
        self.export_button = button("Export CSV", lambda: spawn(self._export()))
        self.chart = SpendChart()
        self.table = _table()
        self.empty = EmptyState()
        self.empty.say(
            "activity", "Nothing spent in this time", "Hosted jobs appear here. Local ones are free."
        )
        heading = row(self.total, None, self.export_button)
        layout = column(
            heading,
            self.remark,
            row(self.by, None, self.days),
            self.chart,
            self.table,
            self.empty,
            on=self,
            spacing=12,
            margins=16,
        )
        layout.setStretchFactor(self.empty, 1)

    def reload(self) -> None:
        self._loading_task.start(self._load())

    async def _load(self) -> None:
        sums = totals(await self._link.run(self._link.studio.money.rows(self.days.value)), self.by.value)
        if self.by.value == "requester":
            sums = {"You" if name == PERSON else name: spend for name, spend in sums.items()}
        whole = sum(sums.values(), Spend())
        self.total.setText(f"≈ {amount_text(whole.credits)}" if whole.credits else "Spend")
        self.chart.show_bars(self._bars(sums))
        self._fill_table(sums)
        if not sums and self.table.hasFocus():
            self.setFocus()  # Otherwise Qt would hand the focus to the rail.
        for part in (self.chart, self.table, self.export_button):
            part.setVisible(bool(sums))
        self.empty.setVisible(not sums)

    def _bars(self, sums: dict[str, Spend]) -> list[tuple[str, Decimal]]:
        if self.by.value != "day":
            return [(name, spend.credits) for name, spend in sums.items()][:MOST_BARS]
        days = (datetime.date.today() - datetime.timedelta(back) for back in reversed(range(self.days.value)))
        return [(f"{day.day} {day:%b}", sums.get(day.isoformat(), Spend()).credits) for day in days]

    def _fill_table(self, sums: dict[str, Spend]) -> None:
        self.table.setRowCount(len(sums))
        for place, heading in enumerate((self.by.value.title(), "Jobs", "Credits", "Dollars")):
            self.table.setHorizontalHeaderItem(place, _cell(heading, place))
        for line, (name, spend) in enumerate(sums.items()):
            cells = (name, spend.job_words, number_text(spend.credits), dollars_text(spend.credits))
            for place, text in enumerate(cells):
                self.table.setItem(line, place, _cell(text, place))

    async def _export(self) -> None:
        if target := await choose_target(self, "Export spend", "CSV", f"spend-{datetime.date.today()}.csv"):
            try:
                saved = await self._link.run(self._link.studio.money.export(self.days.value, target))
            except StudioError as error:
                self.remark.say(error.message)
            else:
                self.remark.say(f"Saved {saved}. {_CAVEAT}")


def _table() -> QTableWidget:
    table = styled(QTableWidget(0, 4), "bare")
    table.setAccessibleName("Spend")
    table.setShowGrid(False)
    table.setTabKeyNavigation(False)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
    table.verticalHeader().hide()
    header = table.horizontalHeader()
    header.setSectionsClickable(False)
    header.setMinimumSectionSize(88)
    header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return table


def _cell(text: str, place: int) -> QTableWidgetItem:
    cell = QTableWidgetItem(text)
    cell.setTextAlignment(RIGHT if place else _LEFT)
    return cell
