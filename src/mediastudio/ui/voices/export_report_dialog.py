"""The table of what was measured in an audiobook's files."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QDialog, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import WrappingLabel, tooltip
from mediastudio.ui.widgets.layout import column, row, styled
from mediastudio.ui.widgets.notice import open_folder_offer
from mediastudio.voices.export_report import COLUMNS, ExportReport

_WIDTH = 880
_ROW_HEIGHT = 28
_HEADER_HEIGHT = 30
_MOST_ROWS = 10  # More are scrolled to.
_MOST_SENTENCES = 3


class ExportReportDialog(QDialog):
    def __init__(self, parent: QWidget, report: ExportReport, folder: Path) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("The audiobook's report")
        self.verdict = WrappingLabel(report.verdict, "title")
        self.verdict.setFixedWidth(_WIDTH)
        self.table = _table(report)
        self.problems = WrappingLabel(_first_of(report.problems), "warning")
        self.notes = WrappingLabel(f"{_first_of(report.remarks)}\n{report.notes[-1]}".strip(), "muted")
        open_words, open_folder = open_folder_offer(folder)
        buttons = row(None, button(open_words, open_folder), button("Close", self.accept, "accent"))
        layout = column(
            self.verdict,
            WrappingLabel(f"Measured from what was saved in {folder}", "muted"),
            self.table,
            self.problems,
            self.notes,
            buttons,
            on=self,
            spacing=14,
            margins=20,
        )
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)


def _table(report: ExportReport) -> QTableWidget:
    table = styled(QTableWidget(len(report.files), len(COLUMNS)), "bare")
    table.setAccessibleName("Measurements")
    table.setHorizontalHeaderLabels(COLUMNS)
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
    table.setFixedHeight(_HEADER_HEIGHT + _ROW_HEIGHT * min(len(report.files), _MOST_ROWS) + 2)
    header = table.horizontalHeader()
    header.setFixedHeight(_HEADER_HEIGHT)
    header.setSectionsClickable(False)
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    for number, file in enumerate(report.files):
        remarks = [remark for remark in report.remarks if remark.startswith(f"{file.name}:")]
        for place, text in enumerate(file.cells):
            item = QTableWidgetItem(text)
            item.setToolTip(tooltip("\n".join([*file.problems, *remarks]) or file.name))
            if file.problems:
                item.setForeground(colour("warning"))
            table.setItem(number, place, item)
    table.resizeColumnsToContents()
    for place in range(1, len(COLUMNS)):
        table.setColumnWidth(place, table.columnWidth(place) + 12)
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return table


def _first_of(sentences: list[str]) -> str:
    """A long book could have more than fit on the screen. Each row's tooltip has its own."""
    if len(sentences) <= _MOST_SENTENCES + 1:
        return "\n".join(sentences)
    left_out = len(sentences) - _MOST_SENTENCES
    return "\n".join([*sentences[:_MOST_SENTENCES], f"Point at a row for the other {left_out}."])
