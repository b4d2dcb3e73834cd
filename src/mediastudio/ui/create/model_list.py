"""The list of models. It is a one-column table, which unlike a list view never measures every row."""

from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QPoint, QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from mediastudio.backends.models import Model
from mediastudio.catalog.comparison import ModelComparison
from mediastudio.catalog.labels import words
from mediastudio.catalog.money import dollar_rate_text
from mediastudio.catalog.overview import ModelOverview
from mediastudio.catalog.search import ModelIndex
from mediastudio.library.amounts import size_text
from mediastudio.ui.create.last_results import PREVIEW_SIZE, LastResults
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.formatting import duration_text
from mediastudio.ui.widgets.labels import tooltip
from mediastudio.ui.widgets.layout import styled
from mediastudio.ui.widgets.painting import RIGHT, draw_text, fill_rounded, outline_rounded


class WorkflowEntry(NamedTuple):
    """A saved workflow, which Create offers as if it were one model."""

    id: str
    name: str
    detail: str


ModelOrHeading = Model | WorkflowEntry | str  # A string is a section's heading.
Index = QModelIndex | QPersistentModelIndex

ROW_HEIGHT = 58
HEADING_HEIGHT = 32
_YOUR_RUNS = "your runs: "
_ROOT = QModelIndex()
_SPOKEN = int(Qt.ItemDataRole.AccessibleTextRole)
_TOOLTIP = int(Qt.ItemDataRole.ToolTipRole)


class ModelRows(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[ModelOrHeading] = []
        self.comparison = ModelComparison(ModelOverview(ModelIndex([])))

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
        price = self.comparison.facts[entry.id].price
        details = _details(entry, self.comparison.overview)
        if role == _SPOKEN:
            return ", ".join([entry.name, price.phrase.replace("~", "about "), *details])
        lines = (f"{entry.name}: {price.phrase}", price.remark, " · ".join(details), entry.description)
        return tooltip("\n".join(filter(None, lines)))

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_model = index.isValid() and not isinstance(self.entries[index.row()], str)
        return Qt.ItemFlag.ItemIsEnabled if is_model else Qt.ItemFlag.NoItemFlags


class ModelList(QTableView):
    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self.rows = ModelRows()
        self.chosen_id = ""
        self.last_results = LastResults(link, self.viewport())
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

    def show_entries(self, entries: list[ModelOrHeading], comparison: ModelComparison) -> None:
        if comparison is not self.rows.comparison:
            self.last_results.keep_only(set(comparison.overview.last_results.values()))
        for heading in self._headings:
            self.setRowHeight(heading, ROW_HEIGHT)
        self.rows.beginResetModel()
        self.rows.entries = entries
        self.rows.comparison = comparison
        self.rows.endResetModel()
        self._headings = [number for number, entry in enumerate(entries) if isinstance(entry, str)]
        for heading in self._headings:
            self.setRowHeight(heading, HEADING_HEIGHT)

    def show_in_place(self, entries: list[ModelOrHeading], comparison: ModelComparison) -> None:
        """The current row stays current, and the top row in view stays where it is."""
        current = self.model_at(self.currentIndex())
        place = self.verticalScrollBar().value()
        top = self.model_at(self.indexAt(QPoint(0, 0))) if place else None
        offset = self.visualRect(self.index_of(top.id)).top() if top else 0
        self.show_entries(entries, comparison)
        if current:
            self.setCurrentIndex(self.index_of(current.id))
        self.updateGeometries()
        if top and (moved := self.index_of(top.id)).isValid():
            place = self.verticalHeader().sectionPosition(moved.row()) - offset
        self.verticalScrollBar().setValue(place)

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
        self._price_font = QFont(view.font())
        self._small_font = QFont(view.font())
        self._name_font.setWeight(QFont.Weight.Medium)
        self._price_font.setWeight(QFont.Weight.DemiBold)
        self._small_font.setPixelSize(12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry = self._view.rows.entries[index.row()]
        box = option.rect.adjusted(14, 3, -2, -3)
        box.setRight(min(box.right(), self._view.width() - 13))  # The same with or without a scroll bar.
        inside = box.adjusted(8, 0, -8, 0)
        painter.setFont(self._small_font)
        if isinstance(entry, str):
            draw_text(painter, inside.adjusted(0, 6, 0, 0), entry, "muted")
            return
        is_chosen = entry.id == self._view.chosen_id
        if is_chosen or option.state & QStyle.StateFlag.State_MouseOver:
            fill_rounded(painter, box, "selected" if is_chosen else "hover")
        has_focus = option.state & QStyle.StateFlag.State_HasFocus
        outline_rounded(painter, box, "accent_text" if has_focus else "accent" if is_chosen else "line")
        first_line = QRect(inside.x(), inside.y() + 8, inside.width(), 19)
        if isinstance(entry, Model):
            first_line = self._paint_model(painter, first_line, entry)
        else:
            draw_text(painter, first_line.translated(0, 18), entry.detail, "muted")
        painter.setFont(self._name_font)
        draw_text(painter, first_line, entry.name, "text")

    def _paint_model(self, painter: QPainter, line: QRect, model: Model) -> QRect:
        """Paints all but its name, and returns the room that is left for that."""
        comparison = self._view.rows.comparison
        if asset_id := comparison.overview.last_results.get(model.id):
            preview = QRect(line.topLeft(), PREVIEW_SIZE)
            self._view.last_results.paint(painter, preview, asset_id, model.kind)
            line = line.adjusted(preview.width() + 8, 0, 0, 0)
        detail = _fitted(_details(model, comparison.overview), painter.fontMetrics(), line.width())
        draw_text(painter, line.translated(0, 18), detail, "muted")
        price = comparison.facts[model.id].price
        painter.setFont(self._price_font)
        if model.price is None:
            width = draw_text(painter, line, "No rate now", "warning", RIGHT)
        else:
            ink = "muted" if price.credits is None else "text" if price.credits else "good"
            width = draw_text(painter, line, price.text, ink, RIGHT)
        line = line.adjusted(0, 0, -width - 6, 0)
        # The price says what it is for wherever the words above the list would mislead.
        is_sound = price.job.product == "sound"
        if price.credits and (measure := price.instead or (f"{price.job.amount} s" if is_sound else "")):
            painter.setFont(self._small_font)
            width = draw_text(painter, line, measure, "warning" if price.falls_short else "muted", RIGHT)
            line = line.adjusted(0, 0, -width - 6, 0)
        return line


def _details(model: Model, overview: ModelOverview) -> list[str]:
    """What a row says under the name, the most needed first."""
    usual = overview.usual_seconds.get(model.id)
    variant = overview.index.variant_of(model)
    details = (
        variant,
        f"{size_text(model.to_download)} to download" if model.to_download else "",
        dollar_rate_text(model.price) if model.price and model.price.rate else "",
        f"{_YOUR_RUNS}{duration_text(usual)}" if usual else "",
        words(model.category or model.kind),
    )
    text = list(dict.fromkeys(filter(None, details)))
    return [text[0][:1].upper() + text[0][1:], *text[1:]] if text and text[0] != variant else text


def _fitted(details: list[str], metrics: QFontMetrics, width: int) -> str:
    """As many details as fit. The usual time loses its label before it is left out."""
    for count in range(len(details), 0, -1):
        text = " · ".join(details[:count])
        is_last_a_time = details[count - 1].startswith(_YOUR_RUNS)
        for shown in (text, text.replace(_YOUR_RUNS, "") if is_last_a_time else text):
            if count == 1 or metrics.horizontalAdvance(shown) <= width:
                return shown
    return ""
