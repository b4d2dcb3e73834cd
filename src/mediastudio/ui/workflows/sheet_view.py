"""The grid of the sheet. It draws only the cells in view, and leaves every edit to its listeners."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QItemSelectionModel, QMimeData, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFontMetrics,
    QHideEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from mediastudio.library.asset import Asset
from mediastudio.ui.keys import shortcut
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.drag_files import DragFiles
from mediastudio.ui.widgets.dragging import DragSource
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.layout import styled
from mediastudio.ui.widgets.painting import fill_rounded, outline_rounded
from mediastudio.ui.workflows.cell_faces import CellFace, CellFaces
from mediastudio.ui.workflows.cell_painter import PADDING, PLAY_WIDTH, CellPainter
from mediastudio.ui.workflows.cell_sound import CellSound
from mediastudio.ui.workflows.draft import SheetDraft
from mediastudio.ui.workflows.lookups import Lookups
from mediastudio.ui.workflows.sheet_headers import ROW_HEIGHT, ColumnHeader, RowHeader
from mediastudio.ui.workflows.sheet_model import Index, SheetModel
from mediastudio.ui.workflows.sheet_pane import OWN_RESULT_MIME
from mediastudio.workflows.links import looks_like_file

STEP_WIDTH = 190
NARROWEST_STEP = 148  # This still holds a picture and its length.
SHORT_COLUMN_WIDTH = 72  # For texts such as prices.
NARROWEST_COLUMN = 112  # A column of longer texts is squeezed no further than this.
WIDEST_COLUMN = 260
FILE_COLUMN_WIDTH = 200
_SAMPLED_ROWS = 30


class Selected(NamedTuple):
    rows: list[int]  # Without the spare row.
    columns: list[int]  # The steps' columns follow the table's.


class _Look(NamedTuple):
    face: CellFace
    heard: float | None
    is_loaded: bool  # Its picture or its waveform, if it has one, is there to be drawn.


class _CellEditor(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        edit = line_edit(
            f"{index.model().headerData(index.column(), Qt.Orientation.Horizontal)}, row {index.row() + 1}"
        )
        edit.setParent(parent)
        return edit

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        box = option.rect.adjusted(2, 16, -2, -17)
        room = editor.parentWidget().width() - box.x()  # type: ignore[union-attr]
        box.setWidth(max(box.width(), min(WIDEST_COLUMN, room)))
        editor.setGeometry(box)


class SheetView(QTableView):
    cell_opened = Signal()  # The current cell, by a double click or Enter.
    step_chosen = Signal(int)
    row_chosen = Signal(int)
    menu_requested = Signal(QPoint)
    heading_menu_requested = Signal(QPoint)
    heading_opened = Signal()
    heading_dragged = Signal(int, int)  # From and to.

    def __init__(self, draft: SheetDraft, lookups: Lookups, faces: CellFaces) -> None:
        super().__init__()
        self._draft = draft
        self.faces = faces
        self.keys: dict[str, Callable[[], object]] = {}  # What each key does while the grid has the focus.
        self.sound = CellSound(draft.link, self)
        self.cells = SheetModel(draft, faces)
        self.column_header = ColumnHeader(self, draft)
        self.row_header = RowHeader(self, draft)
        self._painter = CellPainter(self.font(), lookups)
        self._drag_files = DragFiles(self, draft.link)
        self._pressed_asset: Asset | None = None
        self._own_widths: dict[str, int] = {}  # What the person has dragged, by a column's name.
        self._is_arranging = False
        self._painted: dict[tuple[int, int], _Look] = {}  # By row and column.
        self._set_up()
        DragSource(self.viewport(), self._drag_mime, self._drag_picture)
        draft.opened.connect(self._on_opened)
        draft.edited.connect(self._on_edited)
        draft.priced.connect(self.column_header.viewport().update)
        for changed in (draft.priced, draft.progressed, lookups.loaded, self.sound.moved):
            changed.connect(self._update_changed_cells)

    @property
    def current_step(self) -> int | None:
        place = self.currentIndex().column() - len(self._draft.sheet.table.columns)
        return place if self.currentIndex().isValid() and place >= 0 else None

    @property
    def current_row(self) -> int:
        """On the spare row, it is the last real one."""
        return max(0, min(self.currentIndex().row(), len(self._draft.sheet.table.rows) - 1))

    def selected(self) -> Selected:
        ranges = list(self.selectionModel().selection())  # type: ignore[call-overload]
        rows = {row for each in ranges for row in range(each.top(), each.bottom() + 1)}
        columns = {column for each in ranges for column in range(each.left(), each.right() + 1)}
        if not ranges and self.currentIndex().isValid():
            rows = {self.currentIndex().row()}
            columns = {self.currentIndex().column()}
        rows.discard(len(self._draft.sheet.table.rows))
        return Selected(rows=sorted(rows), columns=sorted(columns))

    def go_to(self, row: int, column: int) -> None:
        row = max(0, min(row, self.cells.rowCount() - 1))
        index = self.cells.index(row, max(0, min(column, self.cells.columnCount() - 1)))
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.updateGeometries()  # Qt would scroll within the range from before a new row or step.
        self.scrollTo(index)

    def go_to_step(self, step: int, row: int | None = None) -> None:
        self.go_to(self.current_row if row is None else row, len(self._draft.sheet.table.columns) + step)
        self.step_chosen.emit(step)

    def point_below_cell(self) -> QPoint:
        return self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).bottomLeft())

    def mark_step(self, step: int) -> None:
        self.column_header.chosen_step = step
        self.column_header.viewport().update()

    def play(self) -> None:
        """Plays the current cell's sound where it is, and opens any other result."""
        index = self.currentIndex()
        asset = self.faces.at(index.row(), index.column()).asset if index.isValid() else None
        if asset and asset.kind == "audio":
            self.sound.toggle(asset)
        elif self.current_step is not None:
            self.cell_opened.emit()

    def event(self, event: QEvent) -> bool:
        # Some of the grid's keys, such as F2, are shortcuts of the window that lead to other workspaces.
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self._command(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.state() != QTableView.State.EditingState and (command := self._command(event)):
            command()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Typing edits a cell, and never jumps to another."""

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QStyledItemDelegate.EndEditHint.SubmitModelCache:  # Enter goes on to the cell below.
            self.go_to(self.currentIndex().row() + 1, self.currentIndex().column())

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.row_header.chosen_row = self.current_row
        self.row_header.viewport().update()
        self.row_chosen.emit(self.current_row)
        if self.current_step is not None:
            self.step_chosen.emit(self.current_step)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        index = self.indexAt(event.position().toPoint())
        self._pressed_asset = None
        if not index.isValid() or event.button() != Qt.MouseButton.LeftButton or event.modifiers():
            return
        face = self.faces.at(index.row(), index.column())
        is_on_button = event.position().x() < self.visualRect(index).x() + PLAY_WIDTH
        if index.row() == len(self._draft.sheet.table.rows):
            if self.current_step is None:
                self.edit(index)
        elif face.asset and face.asset.kind == "audio" and is_on_button:
            self.sound.toggle(face.asset)
        elif face.asset and self.current_step is not None and not face.is_dimmed:
            self._pressed_asset = face.asset

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_asset is None:  # Pulling a result drags its file, and selects nothing.
            super().mouseMoveEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        self.menu_requested.emit(self.point_below_cell() if is_by_key else event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        # Qt then moves what is drawn, and asks only for the strip that comes into view. Applying the style
        # sheet clears this attribute, so it is set here.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        super().scrollContentsBy(dx, dy)

    def verticalScrollbarValueChanged(self, value: int) -> None:
        """Qt would draw the cells that pass under the pointer again, although none looks different there."""

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.sound.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = event.rect()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, colour("window"))
            offset = self.verticalOffset()
            last = min((area.bottom() + offset) // ROW_HEIGHT, self.cells.rowCount() - 1)
            spans = [
                (self.columnViewportPosition(n), self.columnWidth(n)) for n in range(len(self.cells.names))
            ]
            for row in range((area.top() + offset) // ROW_HEIGHT, last + 1):
                top = row * ROW_HEIGHT - offset
                if row < len(self._draft.sheet.table.rows):
                    painter.fillRect(area.x(), top + ROW_HEIGHT - 1, area.width(), 1, colour("line"))
                if not event.region().intersects(QRect(area.x(), top, area.width(), ROW_HEIGHT)):
                    continue
                for column, (left, width) in enumerate(spans):
                    if left <= area.right() and left + width > area.left():
                        self._paint_cell(painter, QRect(left, top, width, ROW_HEIGHT - 1), row, column)

    def _paint_cell(self, painter: QPainter, box: QRect, row: int, column: int) -> None:
        index = self.cells.createIndex(row, column)
        if self.selectionModel().selection().contains(index):
            fill_rounded(painter, box.adjusted(1, 2, -1, -2), "hover", radius=6)
        if index == self.currentIndex() and self.hasFocus():
            outline_rounded(painter, box.adjusted(1, 2, -1, -2), "accent_text", radius=6)
        look = self._painted[row, column] = self._look_of(row, column)
        self._painter.paint(painter, box, look.face, look.heard)

    def _look_of(self, row: int, column: int) -> _Look:
        face = self.faces.at(row, column)
        return _Look(face, self.sound.heard(face.asset), self._painter.is_loaded(face))

    def _update_changed_cells(self) -> None:
        """Most news changes one row, and drawing all those in view would take longer than the news did."""
        first = self.verticalOffset() // ROW_HEIGHT
        rows = range(first, min(self.cells.rowCount(), first + self.viewport().height() // ROW_HEIGHT + 2))
        if len(self.cells.names) != len(self._draft.sheet.table.columns) + len(
            self._draft.sheet.workflow.steps
        ):
            return
        self._painted = {place: look for place, look in self._painted.items() if place[0] in rows}
        for (row, column), look in self._painted.items():
            if column < len(self.cells.names) and look != self._look_of(row, column):
                self.viewport().update(self.visualRect(self.cells.index(row, column)))

    def _set_up(self) -> None:
        self.setHorizontalHeader(self.column_header)
        self.setVerticalHeader(self.row_header)
        self.setModel(self.cells)
        self.setItemDelegate(_CellEditor(self))
        styled(self, "bare").setAccessibleName("Rows and steps")
        self.setCornerButtonEnabled(False)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableView.EditTrigger.AnyKeyPressed)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.doubleClicked.connect(self.cell_opened)
        header = self.column_header
        header.sectionPressed.disconnect()  # Qt would select the whole column and jump to its first row.
        header.sectionPressed.connect(lambda column: self.go_to(self.current_row, column))
        header.sectionDoubleClicked.connect(self.heading_opened)
        header.sectionResized.connect(self._on_resized)
        header.sectionMoved.connect(self._on_heading_moved)
        header.customContextMenuRequested.connect(self._on_heading_menu)
        self.row_header.customContextMenuRequested.connect(self._on_row_menu)

    def _command(self, event: QKeyEvent) -> Callable[[], object] | None:
        pressed = QKeySequence(
            event.keyCombination().toCombined() & ~Qt.KeyboardModifier.KeypadModifier.value
        )
        return next((command for keys, command in self.keys.items() if shortcut(keys) == pressed), None)

    def _on_opened(self) -> None:
        self.reset()  # This closes an editor, whose text belongs to the sheet that was open.
        self.sound.stop()
        self._own_widths = {}
        self.cells.follow_draft()
        self.go_to(0, 0)
        self.scrollToTop()

    def _on_edited(self) -> None:
        shape = (self.cells.rowCount(), self.cells.names)
        self.cells.follow_draft()
        if shape != (self.cells.rowCount(), self.cells.names):
            self.viewport().update()
        if not self.currentIndex().isValid():
            self.go_to(0, 0)
        self._fit_columns()
        self._update_changed_cells()
        for header in (self.column_header, self.row_header):
            header.viewport().update()

    def _fit_columns(self) -> None:
        """Each is as wide as its texts, and all give way so that the last step stays in view."""
        table = self._draft.sheet.table
        names = self.cells.names
        if len(names) != len(table.columns) + len(self._draft.sheet.workflow.steps):
            return
        widths = [self._natural_width(place) for place in range(len(table.columns))]
        floors = [min(width, NARROWEST_COLUMN) for width in widths]
        step_count = len(names) - len(widths)
        widths += [STEP_WIDTH] * step_count
        floors += [NARROWEST_STEP] * step_count
        room = self.viewport().width()
        spare = sum(widths) - sum(floors)
        kept = max(0, 1 - max(0, sum(widths) - room) / max(spare, 1))
        widths = [floor + int((width - floor) * kept) for width, floor in zip(widths, floors, strict=True)]
        self._is_arranging = True
        for place, width in enumerate(widths):
            self.setColumnWidth(place, self._own_widths.get(names[place], width))
        self._is_arranging = False

    def _natural_width(self, column: int) -> int:
        table = self._draft.sheet.table
        texts = [row.cells[column][:60] for row in table.rows[:_SAMPLED_ROWS]]
        if any(map(looks_like_file, texts)):
            return FILE_COLUMN_WIDTH
        longest = sorted([f"{table.columns[column][:60]}  ", *texts], key=len)[-3:]
        width = max(map(QFontMetrics(self._painter.text_font).horizontalAdvance, longest)) + 2 * PADDING
        if width <= SHORT_COLUMN_WIDTH and column > 0 and any(texts):
            return SHORT_COLUMN_WIDTH
        return min(WIDEST_COLUMN, max(100, -(-width // 20) * 20))  # In steps, so that typing seldom moves it.

    def _on_resized(self, column: int, _old: int, width: int) -> None:
        if not self._is_arranging:
            self._own_widths[self.cells.names[column]] = width

    def _on_heading_moved(self, _column: int, place: int, to: int) -> None:
        """The header is put back, since it is the sheet that changes its order."""
        if not self._is_arranging:
            self._is_arranging = True
            self.column_header.moveSection(to, place)
            self._is_arranging = False
            self.heading_dragged.emit(place, to)

    def _on_heading_menu(self, point: QPoint) -> None:
        if (column := self.column_header.logicalIndexAt(point)) >= 0:
            self.go_to(self.current_row, column)
            self.heading_menu_requested.emit(self.column_header.mapToGlobal(point))

    def _on_row_menu(self, point: QPoint) -> None:
        if (row := self.row_header.logicalIndexAt(point)) >= 0:
            if row not in self.selected().rows:
                self.selectRow(row)
            self.menu_requested.emit(self.row_header.mapToGlobal(point))

    def _drag_mime(self) -> QMimeData | None:
        mime = self._drag_files.mime([self._pressed_asset]) if self._pressed_asset else None
        if mime:
            mime.setData(OWN_RESULT_MIME, b"1")
        return mime

    def _drag_picture(self) -> QPixmap:
        return self.viewport().grab(self.visualRect(self.currentIndex()))

    def cell_at(self, point: QPoint) -> QModelIndex:
        """`point` is on the screen."""
        return self.indexAt(self.viewport().mapFromGlobal(point))
