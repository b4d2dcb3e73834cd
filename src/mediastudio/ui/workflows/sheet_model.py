"""The sheet as a Qt table: the table's columns and then the steps, with one spare row to type in."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from mediastudio.library.asset import is_asset_id
from mediastudio.ui.widgets.labels import tooltip
from mediastudio.ui.workflows.cell_faces import CellFaces
from mediastudio.ui.workflows.draft import SheetDraft

Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _SELECTABLE | Qt.ItemFlag.ItemIsEditable


class SheetModel(QAbstractTableModel):
    """The view draws from the draft itself. This serves the keyboard, the editor and screen readers."""

    typed = Signal(int, int, str)  # A row, a column and the new text.

    def __init__(self, draft: SheetDraft, faces: CellFaces) -> None:
        super().__init__(draft)
        self._draft = draft
        self._faces = faces
        self._row_count = 0
        self.names: list[str] = []

    def follow_draft(self) -> None:
        """Rows and columns come and go at the end, since a reset would lose the editor and the place."""
        table = self._draft.sheet.table
        rows = len(table.rows) + bool(table.columns)
        names = [*table.columns, *(step.id for step in self._draft.sheet.workflow.steps)]
        if rows > self._row_count:
            self.beginInsertRows(_ROOT, self._row_count, rows - 1)
            self._row_count = rows
            self.endInsertRows()
        elif rows < self._row_count:
            self.beginRemoveRows(_ROOT, rows, self._row_count - 1)
            self._row_count = rows
            self.endRemoveRows()
        if len(names) > len(self.names):
            self.beginInsertColumns(_ROOT, len(self.names), len(names) - 1)
            self.names = names
            self.endInsertColumns()
        elif len(names) < len(self.names):
            self.beginRemoveColumns(_ROOT, len(names), len(self.names) - 1)
            self.names = names
            self.endRemoveColumns()
        self.names = names

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._row_count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.NoItemFlags
        return _EDITABLE if index.column() < len(self._draft.sheet.table.columns) else _SELECTABLE

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        table = self._draft.sheet.table
        row = index.row()
        column = index.column()
        if not 0 <= column < len(table.columns) + len(self._draft.sheet.workflow.steps):
            return None
        if role == _Role.EditRole:
            text = (
                table.rows[row].cells[column] if row < len(table.rows) and column < len(table.columns) else ""
            )
            return "" if is_asset_id(text) else text
        if role == _Role.AccessibleTextRole:
            return self._faces.at(row, column).spoken
        if role == _Role.ToolTipRole:
            spoken = self._faces.at(row, column).spoken
            return tooltip(spoken) if len(spoken) > 30 else None
        return None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if role != _Role.EditRole or not index.isValid():
            return False
        if value != self.data(index, role):
            self.typed.emit(index.row(), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.AccessibleTextRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1)
        return self.names[section] if 0 <= section < len(self.names) else None
