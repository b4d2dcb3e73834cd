"""The list of models. It is a one-column table, which unlike a list view never measures every row."""

from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from mediastudio.backends.models import Model
from mediastudio.catalog.labels import words
from mediastudio.catalog.money import rate_text
from mediastudio.catalog.overview import ModelOverview
from mediastudio.catalog.search import ModelIndex
from mediastudio.ui.widgets.formatting import duration_text
from mediastudio.ui.widgets.labels import tooltip
from mediastudio.ui.widgets.layout import styled
from mediastudio.ui.widgets.painting import draw_text, fill_rounded, outline_rounded


class WorkflowEntry(NamedTuple):
    """A saved workflow, which Create offers as if it were one model."""

    id: str
    name: str
    detail: str


ModelOrHeading = Model | WorkflowEntry | str  # A string is a section's heading.
Index = QModelIndex | QPersistentModelIndex

ROW_HEIGHT = 54
HEADING_HEIGHT = 32
_ROOT = QModelIndex()
_SPOKEN = int(Qt.ItemDataRole.AccessibleTextRole)
_TOOLTIP = int(Qt.ItemDataRole.ToolTipRole)


class ModelRows(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[ModelOrHeading] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (_SPOKEN, _TOOLTIP) or not index.isValid():
            return None
        entry = self.entries[index.row()]
        if isinstance(entry, str):
            return entry if role == _SPOKEN else None
        if isinstance(entry, WorkflowEntry):
            return f"{entry.name}, {entry.detail}" if role == _SPOKEN else None
        if role == _SPOKEN:
            return f"{entry.name}, {words(entry.category)}, {rate_text(entry.price)}"
        return tooltip(f"{entry.id} · {rate_text(entry.price)}\n{entry.description}".strip())

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_model = index.isValid() and not isinstance(self.entries[index.row()], str)
        return Qt.ItemFlag.ItemIsEnabled if is_model else Qt.ItemFlag.NoItemFlags


class ModelList(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.rows = ModelRows()
        self.chosen_id = ""
        self.overview = ModelOverview(ModelIndex([]))
        self._headings: list[int] = []
        self.setModel(self.rows)
        self.setItemDelegate(_ModelRowPainter(self))
        styled(self, "bare").setAccessibleName("Models")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)

    def show_entries(self, entries: list[ModelOrHeading]) -> None:
        for heading in self._headings:
            self.setRowHeight(heading, ROW_HEIGHT)
        self.rows.beginResetModel()
        self.rows.entries = entries
        self.rows.endResetModel()
        self._headings = [number for number, entry in enumerate(entries) if isinstance(entry, str)]
        for heading in self._headings:
            self.setRowHeight(heading, HEADING_HEIGHT)

    def model_at(self, index: Index) -> Model | None:
        entry = self.rows.entries[index.row()] if index.isValid() else None
        return entry if isinstance(entry, Model) else None

    def workflow_at(self, index: Index) -> WorkflowEntry | None:
        entry = self.rows.entries[index.row()] if index.isValid() else None
        return entry if isinstance(entry, WorkflowEntry) else None

    def index_of(self, model_id: str | None) -> QModelIndex:
        """The first row of that model. With None, the first row that is not a heading."""
        rows = (
            n for n, e in enumerate(self.rows.entries) if not isinstance(e, str) and model_id in (None, e.id)
        )
        return self.rows.index(next(rows, -1))


class _ModelRowPainter(QStyledItemDelegate):
    def __init__(self, view: ModelList) -> None:
        super().__init__(view)
        self._view = view
        self._name_font = QFont(view.font())
        self._small_font = QFont(view.font())
        self._name_font.setWeight(QFont.Weight.Medium)
        self._small_font.setPixelSize(12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry = self._view.rows.entries[index.row()]
        box = option.rect.adjusted(8, 1, -4, -1)
        inside = box.adjusted(9, 0, -9, 0)
        painter.setFont(self._small_font)
        if isinstance(entry, str):
            draw_text(painter, inside.adjusted(0, 6, 0, 0), entry, "muted")
            return
        if entry.id == self._view.chosen_id or option.state & QStyle.StateFlag.State_MouseOver:
            fill_rounded(painter, box, "selected" if entry.id == self._view.chosen_id else "hover")
        if option.state & QStyle.StateFlag.State_HasFocus and entry.id != self._view.chosen_id:
            outline_rounded(painter, box, "accent_text")
        first_line = QRect(inside.x(), inside.y() + 8, inside.width(), 19)
        detail = self._detail(entry) if isinstance(entry, Model) else entry.detail
        draw_text(painter, first_line.translated(0, 18), detail, "muted")
        rate_width = _paint_rate(painter, first_line, entry) if isinstance(entry, Model) else 0
        painter.setFont(self._name_font)
        draw_text(painter, first_line.adjusted(0, 0, -rate_width - 8, 0), entry.name, "text")

    def _detail(self, model: Model) -> str:
        if model.name in self._view.overview.index.shared_names:
            return model.id.split("/", 2)[-1] if model.id.count("/") > 2 else model.id.partition("/")[2]
        usual = self._view.overview.usual_seconds.get(model.id)
        return words(model.category or model.kind) + (
            f" · your runs: {duration_text(usual)}" if usual else ""
        )


def _paint_rate(painter: QPainter, line: QRect, model: Model) -> int:
    text = rate_text(model.price, short=True)
    is_free = model.price is not None and not model.price.rate
    width = min(
        painter.fontMetrics().horizontalAdvance(text) + (12 if is_free else 2), line.width() * 11 // 20
    )
    box = QRect(line.right() - width, line.y(), width, line.height() - 1)
    if is_free:
        fill_rounded(painter, box, "good_fill", radius=4)
        box.adjust(6, 0, 0, 0)
    draw_text(painter, box, text, "good" if is_free else "muted" if model.price else "warning")
    return width
