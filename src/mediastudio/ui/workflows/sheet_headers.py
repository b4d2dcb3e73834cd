"""The sheet's two headers: the names of the columns and the steps, and the numbers of the rows."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.painting import draw_text
from mediastudio.ui.workflows.cell_faces import cost_text
from mediastudio.ui.workflows.cell_painter import PADDING, sized_font
from mediastudio.ui.workflows.draft import SheetDraft

HEADER_HEIGHT = 56
ROW_HEIGHT = 70
_SAMPLED_ROWS = 50


class ColumnHeader(QHeaderView):
    def __init__(self, view: QTableView, draft: SheetDraft) -> None:
        super().__init__(Qt.Orientation.Horizontal, view)
        self.chosen_step = 0
        self._draft = draft
        self._name_font = sized_font(self.font(), 14, QFont.Weight.DemiBold)
        self._small_font = sized_font(self.font(), 12)
        self.setAccessibleName("Columns and steps")
        self.setSectionsClickable(True)
        self.setSectionsMovable(True)
        self.setMinimumSectionSize(64)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def sizeHint(self) -> QSize:
        return QSize(100, HEADER_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(0, self.height() - 1, self.width(), 1, colour("line"))

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        columns = self._draft.sheet.table.columns
        steps = self._draft.sheet.workflow.steps
        place = section - len(columns)
        room = rect.adjusted(PADDING, 0, -6, 0)
        painter.setFont(self._name_font)
        if place < 0:
            draw_text(painter, room, columns[section], "text")
        elif place < len(steps):
            if place == self.chosen_step:
                painter.fillRect(rect, colour("selected"))
            arrow = " →" if place < len(steps) - 1 else ""
            draw_text(painter, QRect(room.x(), 9, room.width(), 20), steps[place].id + arrow, "text")
            painter.setFont(self._small_font)
            caption = _fitted(step_caption(self._draft, place), painter.fontMetrics(), room.width())
            draw_text(painter, QRect(room.x(), 30, room.width(), 17), caption, "muted")


class RowHeader(QHeaderView):
    def __init__(self, view: QTableView, draft: SheetDraft) -> None:
        super().__init__(Qt.Orientation.Vertical, view)
        self.chosen_row = 0
        self._draft = draft
        self._font = sized_font(self.font(), 12)
        self.setAccessibleName("Rows")
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setDefaultSectionSize(ROW_HEIGHT)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def sizeHint(self) -> QSize:
        return QSize(max(32, 12 + 7 * len(str(self.count()))), ROW_HEIGHT)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        if section < len(self._draft.sheet.table.rows):
            painter.fillRect(rect.x(), rect.bottom(), rect.width(), 1, colour("line"))
            painter.setFont(self._font)
            painter.setPen(colour("accent_text" if section == self.chosen_row else "muted"))
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, str(section + 1))


def _fitted(caption: str, metrics: QFontMetrics, width: int) -> str:
    """Cuts the model's name, so that the price after it stays whole."""
    name, dot, price = caption.partition(" · ")
    room = width - metrics.horizontalAdvance(dot + price) - 1
    shown = metrics.elidedText(name, Qt.TextElideMode.ElideRight, room)
    return shown + dot + price if shown else price


def step_caption(draft: SheetDraft, place: int) -> str:
    """The step's model and what one of its cells costs, such as "Piper · free"."""
    form = draft.forms[place]
    step = draft.sheet.workflow.steps[place]
    if form is None:
        return "No such model" if draft.is_priced else "…"
    cells = (draft.cell(row, place) for row in range(min(_SAMPLED_ROWS, len(draft.sheet.table.rows))))
    estimates = {cell.input.estimate for cell in cells if cell and cell.input}
    known = [estimate for estimate in estimates if estimate is not None]
    if len(estimates) > 1 and known:
        cost = f"about {cost_text(max(known))}"
    else:
        cost = cost_text(estimates.pop()) if estimates else "free" if form.model.is_local else ""
    takes = f"{step.takes} takes" if step.takes > 1 else ""
    return " · ".join(filter(None, [form.model.name, cost, takes]))
