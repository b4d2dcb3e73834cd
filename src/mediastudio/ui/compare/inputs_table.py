"""The table of the inputs that differ."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from mediastudio.library.recipes import Recipe
from mediastudio.ui.compare.differences import NOT_SET, UNKNOWN, Difference, differences, from_difference
from mediastudio.ui.compare.fitting import LETTERS
from mediastudio.ui.widgets.labels import WrappingLabel, tooltip
from mediastudio.ui.widgets.layout import column, styled

_ROW_HEIGHT = 26
_HEADER_HEIGHT = 30
_MOST_ROWS = 4


class InputsTable(QWidget):
    def __init__(self, recipes: Sequence[Recipe | None]) -> None:
        super().__init__()
        found = differences(recipes)
        self.table = _table(len(found), len(recipes))
        self.remark = WrappingLabel(_remark(recipes, bool(found)), "muted")
        for number, difference in enumerate(found):
            self._fill(number, difference)
        column(self.table, self.remark, on=self, spacing=4)
        self.table.setVisible(bool(found))
        self.table.resizeColumnToContents(0)
        self.table.setColumnWidth(0, max(130, min(240, self.table.columnWidth(0) + 16)))

    def _fill(self, number: int, difference: Difference) -> None:
        shown = [difference.label, *from_difference(difference.texts)]
        for place, (line, whole) in enumerate(zip(shown, [difference.label, *difference.texts], strict=True)):
            item = QTableWidgetItem(line[:400])
            item.setToolTip(tooltip(whole))
            font = item.font()
            font.setItalic(whole in (NOT_SET, UNKNOWN))
            item.setFont(font)
            self.table.setItem(number, place, item)


def _table(rows: int, count: int) -> QTableWidget:
    table = styled(QTableWidget(rows, count + 1), "bare")
    table.setAccessibleName("Inputs that differ")
    table.setHorizontalHeaderLabels(["Inputs that differ", *LETTERS[:count]])
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
    header = table.horizontalHeader()
    header.setFixedHeight(_HEADER_HEIGHT)
    header.setHighlightSections(False)
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
    table.setFixedHeight(_HEADER_HEIGHT + _ROW_HEIGHT * min(rows, _MOST_ROWS))
    return table


def _remark(recipes: Sequence[Recipe | None], any_differ: bool) -> str:
    lacking = [LETTERS[number] for number, recipe in enumerate(recipes) if not recipe]
    if len(lacking) == len(recipes):
        return "None of these has a recipe, so there are no inputs to compare."
    if not lacking:
        return "" if any_differ else "These were made by the same model from the same inputs."
    *others, last = lacking
    who = f"{', '.join(others)} and {last} have" if others else f"{last} has"
    if len(recipes) - len(lacking) == 1:
        return f"{who} no recipe, so there are no inputs to compare."
    return f"{who} no recipe." + ("" if any_differ else " The others have the same model and inputs.")
