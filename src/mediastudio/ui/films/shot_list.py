"""The list of shots. It is a one-column table, which lays out and paints only the rows in view."""

from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSizeF,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import QApplication, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from mediastudio.films import edits
from mediastudio.ui.films.draft import FilmDraft, PlannedShot
from mediastudio.ui.films.lookups import FilmLookups, draw_tiled, shape_of
from mediastudio.ui.films.shot_text import seconds_text, shot_status, shot_words
from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.widgets.layout import styled
from mediastudio.ui.widgets.painting import RIGHT, draw_text, fill_rounded, outline_rounded, set_font_size

Index = QModelIndex | QPersistentModelIndex

ROW_HEIGHT = 104
_GAP = 8
_LINE = 19
_THUMBNAIL_ROOM = QSizeF(96, 78)
_SCROLLING_EDGE = 28  # A dragged shot that comes this near to the top or the bottom scrolls the list.
_SPOKEN = int(Qt.ItemDataRole.AccessibleTextRole)
_ROOT = QModelIndex()
_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down)


class _ShotRows(QAbstractListModel):
    def __init__(self, draft: FilmDraft) -> None:
        super().__init__(draft)
        self._draft = draft
        self._count = 0

    def recount(self) -> None:
        """Rows come and go at the end, since a reset would lose the place that is scrolled to."""
        count = len(self._draft.film.shots)
        if count > self._count:
            self.beginInsertRows(_ROOT, self._count, count - 1)
            self._count = count
            self.endInsertRows()
        elif count < self._count:
            self.beginRemoveRows(_ROOT, count, self._count - 1)
            self._count = count
            self.endRemoveRows()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != _SPOKEN or not 0 <= index.row() < len(self._draft.film.shots):
            return None
        shot = self._draft.film.shots[index.row()]
        parts = [f"Shot {index.row() + 1}", shot_words(shot).rstrip(".")]
        if planned := self._draft.planned_shot(shot):
            status = shot_status(planned)
            parts += [status.word, status.detail, seconds_text(planned.picture.duration)]
        return ". ".join(filter(None, parts))


class ShotList(QTableView):
    picked = Signal()  # The person has clicked a shot, which may have been the chosen one already.
    entered = Signal()
    menu_wanted = Signal(QPoint)

    def __init__(self, draft: FilmDraft, lookups: FilmLookups) -> None:
        super().__init__()
        self._draft = draft
        self._pressed_at: QPoint | None = None
        self._dragged_to: QPoint | None = None
        self._is_following = False  # The current row is being set from the draft, and not by the person.
        self.rows = _ShotRows(draft)
        self.setModel(self.rows)
        self.setItemDelegate(_ShotPainter(self, draft, lookups))
        styled(self, "bare").setAccessibleName("Shots")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self._scrolling_timer = QTimer(self, interval=16)
        self._scrolling_timer.timeout.connect(self._scroll_towards_drag)
        draft.edited.connect(self._follow_draft)
        draft.chosen.connect(self._follow_draft)
        draft.replanned.connect(self.viewport().update)
        lookups.loaded.connect(self.viewport().update)

    def place_at(self, point: QPoint) -> int:
        """The place of the shot at a point of the screen, or -1."""
        inside = self.viewport().mapFromGlobal(point)
        return self.indexAt(inside).row() if self.viewport().rect().contains(inside) else -1

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._is_following:
            self._draft.choose(current.row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self._draft.choose(0 if key == Qt.Key.Key_Home else self.rows.rowCount())
        elif key == Qt.Key.Key_Escape:
            self._end_drag()
        elif key in _MOVES:
            super().keyPressEvent(event)
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self._draft.choose(index.row())
            self.picked.emit()
            if event.button() == Qt.MouseButton.LeftButton:
                self._pressed_at = event.position().toPoint()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        self.entered.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._pressed_at is None:
            return
        if (
            self._dragged_to is not None
            or abs(at.y() - self._pressed_at.y()) >= QApplication.startDragDistance()
        ):
            self._dragged_to = at
            self._scrolling_timer.start()
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gap = self._drop_gap()
        self._end_drag()
        if gap is not None:
            place = self._draft.place
            new_place = gap - (gap > place)
            self._draft.edit(edits.moved(self._draft.film, place, new_place), place=new_place)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if (gap := self._drop_gap()) is not None:
            y = max(0, gap * ROW_HEIGHT - self.verticalOffset() - 1)
            with QPainter(self.viewport()) as painter:
                fill_rounded(painter, QRect(16, y, self.viewport().width() - 24, 3), "bar", radius=1)

    def _drop_gap(self) -> int | None:
        """The place of the shot before which the dragged one would go."""
        if self._dragged_to is None:
            return None
        nearest = round((self._dragged_to.y() + self.verticalOffset()) / ROW_HEIGHT)
        return max(0, min(nearest, self.rows.rowCount()))

    def _scroll_towards_drag(self) -> None:
        if self._dragged_to is not None:
            y = self._dragged_to.y()
            beyond = min(0, y - _SCROLLING_EDGE) + max(0, y - self.viewport().height() + _SCROLLING_EDGE)
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + beyond // 2)
            self.viewport().update()

    def _end_drag(self) -> None:
        self._pressed_at = self._dragged_to = None
        self._scrolling_timer.stop()
        self.viewport().unsetCursor()
        self.viewport().update()

    def _follow_draft(self) -> None:
        self._is_following = True
        self.rows.recount()
        if self.currentIndex().row() != self._draft.place:
            self.updateGeometries()  # Or a shot that was just added would lie beyond the scroll bar's end.
            self.setCurrentIndex(self.rows.index(self._draft.place))
        self._is_following = False
        self.viewport().update()


class _ShotPainter(QStyledItemDelegate):
    def __init__(self, view: ShotList, draft: FilmDraft, lookups: FilmLookups) -> None:
        super().__init__(view)
        self._view = view
        self._draft = draft
        self._lookups = lookups

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shot = self._draft.film.shots[index.row()]
        planned = self._draft.planned_shot(shot)
        is_chosen = index.row() == self._draft.place
        card = option.rect.adjusted(16, _GAP // 2, -8, -_GAP // 2)
        line = ("accent_text" if self._view.hasFocus() else "accent") if is_chosen else "card_line"
        fill_rounded(painter, card, "selected" if is_chosen else "field")
        outline_rounded(painter, card, line)
        set_font_size(painter, 12)
        number = QRect(card.x() + 2, card.y(), 28, card.height())
        draw_text(painter, number, str(index.row() + 1), "muted", Qt.AlignmentFlag.AlignCenter)
        thumbnail = self._paint_thumbnail(painter, number.right() + 1, card.center().y(), planned)
        if planned:
            about = "" if planned.plan.is_timed else "≈ "
            length = about + seconds_text(planned.picture.duration)
            draw_text(painter, card.adjusted(0, 0, -10, 0), length, "muted", RIGHT)
        room = QRect(QPoint(thumbnail.right() + 13, card.top()), QPoint(card.right() - 56, card.bottom()))
        set_font_size(painter, 13)
        words = shot_words(shot)
        lines = _two_lines(painter, words or "No narration", room.width())
        box = QRect(room.x(), room.center().y() - (len(lines) + 1) * _LINE // 2, room.width(), _LINE)
        for text in lines:
            draw_text(painter, box, text, "text" if words else "muted")
            box.translate(0, _LINE)
        if planned:
            set_font_size(painter, 12)
            status = shot_status(planned)
            box.adjust(0, 2, 46 if len(lines) > 1 else 0, 2)
            taken = draw_text(painter, box, status.word, status.token)
            detail = f"· {status.detail}" if status.word and status.detail else status.detail
            draw_text(painter, box.adjusted(taken + 4 * bool(taken), 0, 0, 0), detail, "muted")

    def _paint_thumbnail(self, painter: QPainter, x: int, middle: int, planned: PlannedShot | None) -> QRect:
        size = shape_of(self._draft.film).scaled(_THUMBNAIL_ROOM, Qt.AspectRatioMode.KeepAspectRatio).toSize()
        room = QRect(QPoint(x, middle + 1 - size.height() // 2), size)
        if planned and (
            picture := self._lookups.thumbnail(planned.picture, size, self._view.devicePixelRatio())
        ):
            draw_tiled(painter, room, picture, room.topLeft())
        else:
            fill_rounded(painter, room, "round", radius=5)
            draw_icon(painter, room, "image", "muted")
        return room


def _two_lines(painter: QPainter, text: str, width: int) -> list[str]:
    """The first line, and all the rest as a second."""
    layout = QTextLayout(text, painter.font())
    layout.beginLayout()
    line = layout.createLine()
    line.setLineWidth(width)
    cut = 2 * line.textLength()  # Qt counts in UTF-16.
    layout.endLayout()
    units = text.encode("utf-16-le", "replace")
    return [part.decode("utf-16-le", "replace") for part in (units[:cut], units[cut:]) if part]
