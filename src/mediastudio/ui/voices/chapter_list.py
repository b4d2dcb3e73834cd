"""The list of a script's chapters, each with its progress and its price."""

from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.widgets.labels import tooltip
from mediastudio.ui.widgets.layout import styled
from mediastudio.ui.widgets.painting import RIGHT, draw_text, fill_rounded, outline_rounded, set_font_size

ROW_HEIGHT = 62


class ChapterRow(NamedTuple):
    name: str
    progress: str
    warning: str
    is_done: bool


class ChapterList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        styled(self, "bare").setAccessibleName("Chapters")
        self.rows: list[ChapterRow] = []
        self.setUniformItemSizes(True)
        self.setItemDelegate(_ChapterPainter(self))
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_rows(self, rows: list[ChapterRow], current: int) -> None:
        earlier = self.rows
        self.rows = rows
        self.blockSignals(True)
        while self.count() > len(rows):
            self.takeItem(self.count() - 1)
        self.addItems([""] * (len(rows) - self.count()))
        for number, row in enumerate(rows):
            if number >= len(earlier) or earlier[number] != row:
                # A screen reader is given the item's text.
                words = ". ".join(filter(None, [row.name, row.progress, row.warning]))
                self.item(number).setText(words)
                self.item(number).setToolTip(tooltip(words))
        self.setCurrentRow(current)
        self.blockSignals(False)


class _ChapterPainter(QStyledItemDelegate):
    def __init__(self, chapters: ChapterList) -> None:
        super().__init__(chapters)
        self._chapters = chapters

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(100, ROW_HEIGHT)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        row = self._chapters.rows[index.row()]
        box = option.rect.adjusted(0, 0, 0, -7)
        is_current = index.row() == self._chapters.currentRow()
        painter.save()
        fill_rounded(painter, box, "selected" if is_current else "hover")
        if is_current:
            has_focus = option.state & QStyle.StateFlag.State_HasFocus
            outline_rounded(painter, box, "text" if has_focus else "accent")
        inner = box.adjusted(10, 9, -10, -9)
        upper = QRect(inner.x(), inner.y(), inner.width(), inner.height() // 2)
        set_font_size(painter, 12)
        taken = 0
        if row.warning:
            taken = draw_text(painter, upper, row.warning, "warning", align=RIGHT)
        elif row.is_done:
            taken = 16
            draw_icon(painter, inner.adjusted(inner.width() - taken, 0, 0, 0), "check", "good", size=taken)
        draw_text(painter, upper.translated(0, upper.height() + 1), row.progress, "muted")
        set_font_size(painter, 13)
        draw_text(painter, upper.adjusted(0, 0, -taken - 8, 0), row.name, "text")
        painter.restore()
