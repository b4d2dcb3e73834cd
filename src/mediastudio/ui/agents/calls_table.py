"""An agent's recent calls."""

import datetime
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from mediastudio.agents.calls import AgentCall
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.labels import tooltip
from mediastudio.ui.widgets.layout import styled

Index = QModelIndex | QPersistentModelIndex

_COLUMNS = {"When": 76, "Tool": 176, "About": 0, "Outcome": 156}
_ROLE = Qt.ItemDataRole
_TOP = QModelIndex()


class CallsTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.rows = _CallRows(self)
        styled(self, "bare").setModel(self.rows)
        self.setAccessibleName("Recent calls")
        self.setMinimumHeight(170)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for place, width in enumerate(_COLUMNS.values()):
            if width:
                header.resizeSection(place, width)
            else:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)

    def show_calls(self, calls: Sequence[AgentCall]) -> None:
        if calls != self.rows.calls:
            self.rows.beginResetModel()
            self.rows.calls = calls
            self.rows.endResetModel()


class _CallRows(QAbstractTableModel):
    calls: Sequence[AgentCall] = ()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.calls)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        is_heading = role == _ROLE.DisplayRole and orientation == Qt.Orientation.Horizontal
        return [*_COLUMNS][section] if is_heading else None

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        call = self.calls[index.row()]
        if role == _ROLE.DisplayRole:
            return (_when(call.at), call.tool, " ".join(call.about.split()), call.outcome)[index.column()]
        if role == _ROLE.ToolTipRole:
            return tooltip(f"{call.tool}\n{call.about}\n{call.outcome}, in {call.seconds:.2f} s")
        if role == _ROLE.ForegroundRole and index.column() == 3:
            return colour("muted" if call.outcome in ("ok", "running", "asked you") else "error")
        return None


def _when(moment: float) -> str:
    then = datetime.datetime.fromtimestamp(moment)
    return f"{then:%H:%M:%S}" if then.date() == datetime.date.today() else f"{then.day} {then:%b}"
