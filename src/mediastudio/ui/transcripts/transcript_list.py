"""The list of transcripts, with its search and the place to drop files."""

from collections import Counter

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from mediastudio.library.search_terms import LONGEST_QUERY
from mediastudio.ui.transcripts.entries import TranscriptEntries
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column, frame, row, styled
from mediastudio.ui.widgets.painting import draw_text, fill_rounded, outline_rounded, set_font_size

Index = QModelIndex | QPersistentModelIndex


class _EntryPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 55)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box = option.rect.adjusted(0, 1, 0, -1)
        state = option.state
        painter.save()
        if state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            fill_rounded(painter, box, "selected" if state & QStyle.StateFlag.State_Selected else "hover")
        if state & QStyle.StateFlag.State_HasFocus:
            outline_rounded(painter, box, "accent_text")
        title, _, detail = index.data().rpartition("\n")
        font = painter.font()
        set_font_size(painter, 12)
        draw_text(painter, QRect(box.x() + 10, box.y() + 27, box.width() - 16, 18), detail, "muted")
        font.setWeight(QFont.Weight.Medium)
        painter.setFont(font)
        draw_text(painter, QRect(box.x() + 10, box.y() + 9, box.width() - 16, 18), title, "text")
        painter.restore()


class _EntryList(QListWidget):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            event.ignore()  # Space plays, here as elsewhere.
        else:
            super().keyPressEvent(event)


class TranscriptList(QWidget):
    chosen = Signal(str)
    entered = Signal()  # The person is done with the list, and the keyboard belongs in the text.

    def __init__(self, entries: TranscriptEntries) -> None:
        super().__init__()
        self._entries = entries
        self._keys = list[str]()
        self.key: str | None = None
        self.search = line_edit("Search all transcripts", "Search all transcripts")
        self.note = WrappingLabel(role="muted")
        self.search.setMaxLength(LONGEST_QUERY)
        self.list = styled(_EntryList(), "bare")
        self.list.setAccessibleName("Transcripts")
        self.list.setItemDelegate(_EntryPainter(self.list))
        self.list.setUniformItemSizes(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.files_button = button("Choose files…", role="link")
        self.library_button = button("From the library…", role="link")
        self.link_button = button("Ask about a link…", role="link")
        self._lay_out()
        self.search.textChanged.connect(entries.search)
        # The selection is followed, because Qt resets the current row whenever the focus passes through.
        self.list.itemSelectionChanged.connect(self._on_selection)
        for signal in (self.list.clicked, self.list.activated):
            signal.connect(self._enter)
        entries.changed.connect(self._show)

    def mark(self, key: str | None) -> None:
        self.key = key
        with QSignalBlocker(self.list):
            self.list.clearSelection()
            self.list.setCurrentRow(self._keys.index(key) if key in self._keys else -1)

    def _lay_out(self) -> None:
        advice = WrappingLabel("Drop audio or video to transcribe", "muted")
        advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        ways = (row(None, way, None) for way in (self.files_button, self.library_button, self.link_button))
        zone = frame("drop")
        column(advice, *ways, on=zone, spacing=6, margins=14)
        top = column(self.search, self.note, margins=(6, 0, 6, 0))
        foot = column(zone, margins=(6, 0, 6, 0))
        column(top, self.list, foot, on=self, spacing=10, margins=(10, 16, 10, 16))

    def _on_selection(self) -> None:
        for index in self.list.selectedIndexes():
            self.chosen.emit(self._keys[index.row()])

    def _enter(self, index: QModelIndex) -> None:
        self.entered.emit()
        self.chosen.emit(self._keys[index.row()])

    def _show(self) -> None:
        entries = self._entries.found
        selected = [self._keys[at.row()] for at in self.list.selectedIndexes()]
        names = Counter(entry.title for entry in entries)
        self._keys = [entry.key for entry in entries]
        with QSignalBlocker(self.list):
            while self.list.count() > len(entries):
                self.list.takeItem(self.list.count() - 1)
            self.list.addItems([""] * (len(entries) - self.list.count()))
            for place, entry in enumerate(entries):
                self.list.item(place).setText(f"{entry.title}\n{entry.detail(names[entry.title] > 1)}")
        self.note.say("No transcript has those words." if self.search.text().strip() and not entries else "")
        key = selected[0] if selected else self.key  # One that was just chosen may still be loading.
        if [self._keys[at.row()] for at in self.list.selectedIndexes()] != [key]:
            self.mark(key)
