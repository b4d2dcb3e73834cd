"""Ctrl+K: one box that finds any model, voice, asset or command."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QDialog,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from mediastudio.library.search_terms import LONGEST_QUERY
from mediastudio.ui.shell.palette_search import PaletteMatch, PaletteSearch
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.widgets.buttons import fill_rounded
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column, styled
from mediastudio.ui.widgets.painting import RIGHT, use_size, write

if TYPE_CHECKING:
    from mediastudio.ui.shell.workbench import Workbench

Index = QModelIndex | QPersistentModelIndex
_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class _Rows(QStyledItemDelegate):
    def __init__(self, palette: "Palette") -> None:
        super().__init__(palette)
        self._palette = palette

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 34)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        finding = self._palette.found[index.row()]
        box = option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            fill_rounded(painter, box, "selected", 6)
        draw_icon(painter, QRect(box.x(), box.y(), 34, box.height()), finding.icon, "muted")
        taken = write(painter, box.adjusted(36, 0, -box.width() // 4, 0), finding.name, "text")
        use_size(painter, 12)
        write(painter, box.adjusted(52 + taken, 0, -10, 0), finding.detail, "muted", RIGHT)
        painter.restore()


class Palette(QDialog):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench.window)
        self.setWindowTitle("Find anything")
        self._findings = PaletteSearch(bench)
        self._searching = LatestTask(self)
        self.found: list[PaletteMatch] = []
        self._opens_when_found = False
        self.search = line_edit("Find anything", "A model, a voice, an asset or a command")
        self.note = WrappingLabel(role="muted")
        self.search.setMaxLength(LONGEST_QUERY)
        self.list = styled(QListWidget(), "bare")
        self.list.setAccessibleName("Matches")
        self.list.setItemDelegate(_Rows(self))
        self.list.setUniformItemSizes(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column(self.search, self.note, self.list, on=self, spacing=10, margins=12)
        self.resize(620, 420)
        self.search.textChanged.connect(lambda text: self._searching.start(self._find(text)))
        self.search.returnPressed.connect(self._open)
        self.list.clicked.connect(lambda: self.accept())
        self._show(self._findings.commands(""))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVES:
            self.list.keyPressEvent(event)
            event.accept()
        else:
            super().keyPressEvent(event)

    def _open(self) -> None:
        """Enter may come before the matches do, and is meant for those."""
        self._opens_when_found = self._searching.is_busy
        if self.found and not self._opens_when_found:
            self.accept()

    async def _find(self, text: str) -> None:
        self._show(await self._findings.everything(text))
        if self._opens_when_found and self.found:
            self.accept()
        self._opens_when_found = False

    def _show(self, found: list[PaletteMatch]) -> None:
        self.list.clear()
        self.found = found
        self.list.addItems([f"{finding.name}. {finding.detail}" for finding in found])
        self.list.setCurrentRow(0)
        self.note.say("" if found else "Nothing matches. Create and Voices also search CoreSpeed itself.")


async def find_anything(bench: "Workbench") -> None:
    if await accepted(palette := Palette(bench)):
        palette.found[palette.list.currentRow()].open()
