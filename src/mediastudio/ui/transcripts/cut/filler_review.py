"""The list in which the person hears each filler, and ticks those that are to be cut."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QDialog,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from mediastudio.library.amounts import counted
from mediastudio.transcripts.cutting import places_of, struck_places
from mediastudio.transcripts.edit import Cut
from mediastudio.transcripts.times import clock
from mediastudio.transcripts.transcript import Transcript, text_of
from mediastudio.ui.keys import with_keys
from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.transcripts.recording_player import RecordingPlayer
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row, styled
from mediastudio.ui.widgets.painting import RIGHT, draw_text, fill_rounded, outline_rounded
from mediastudio.ui.widgets.tick_box import TICK_SIDE, draw_tick

_CONTEXT_WORDS = 7
_AROUND = 1.0  # The seconds that are heard on either side of a filler.
_TICK_COLUMN = 34
_TIME_COLUMN = 56
_KEYS = "Space ticks. Enter plays it as recorded, Shift+Enter with the cut. Ctrl+Enter finishes."


class Filler(NamedTuple):
    cut: Cut
    before: str
    text: str
    after: str
    is_ticked: bool  # To begin with.


def fillers_to_review(transcript: Transcript, found: Sequence[Cut]) -> list[Filler]:
    """One that is cut already keeps its edges, and one inside a cut passage is left out.

    If none is cut yet, all are ticked.
    """
    words = transcript.words
    made = {places_of(cut, words): cut for cut in transcript.edit.cuts if cut.kind == "filler"}
    struck = struck_places(transcript)
    cuts = {places: cut for cut in found if not struck.issuperset(places := places_of(cut, words))} | made
    return [
        Filler(
            cut=cut,
            before=text_of(words[max(0, places.start - _CONTEXT_WORDS) : places.start]),
            text=text_of(words[places.start : places.stop]),
            after=text_of(words[places.stop : places.stop + _CONTEXT_WORDS]),
            is_ticked=places in made or not made,
        )
        for places, cut in sorted(cuts.items(), key=lambda pair: pair[1])
    ]


class _FillerDelegate(QStyledItemDelegate):
    """The fillers stand in one column, with their context on either side."""

    def __init__(self, parent: QWidget, fillers: Sequence[Filler]) -> None:
        super().__init__(parent)
        self._fillers = fillers

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(200, 32)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        filler = self._fillers[index.row()]
        is_ticked = Qt.CheckState(index.data(Qt.ItemDataRole.CheckStateRole)) == Qt.CheckState.Checked
        box: QRect = option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            fill_rounded(painter, box, "selected", radius=6)
        if option.state & QStyle.StateFlag.State_HasFocus:
            outline_rounded(painter, box, "accent_text", radius=6)
        tick_top = box.y() + (box.height() - TICK_SIDE) // 2
        draw_tick(painter, QRect(box.x() + 10, tick_top, TICK_SIDE, TICK_SIDE), is_ticked)
        draw_text(painter, box.adjusted(_TICK_COLUMN, 0, 0, 0), clock(filler.cut.start), "muted")
        draw_icon(painter, box.adjusted(box.width() - 30, 0, 0, 0), "play-fill", "muted", size=12)
        words = box.adjusted(_TICK_COLUMN + _TIME_COLUMN, 0, -34, 0)
        middle = words.width() * 9 // 20
        before = words.adjusted(0, 0, middle - words.width() - 6, 0)
        draw_text(painter, before, filler.before, "text", RIGHT, Qt.TextElideMode.ElideLeft)
        plain = painter.font()
        bold = QFont(plain)
        bold.setWeight(QFont.Weight.DemiBold)
        bold.setStrikeOut(is_ticked)
        painter.setFont(bold)
        width = draw_text(painter, words.adjusted(middle, 0, 0, 0), filler.text, "accent_text")
        painter.setFont(plain)
        draw_text(painter, words.adjusted(middle + width + 6, 0, 0, 0), filler.after, "text")
        painter.restore()

    def editorEvent(self, *_arguments: object) -> bool:
        return False  # The list ticks its own rows, since Qt would look for the box in another place.


class FillerList(QListWidget):
    hearing_wanted = Signal(bool)  # Carries whether the cut is to be made in what is heard.

    def __init__(self, fillers: Sequence[Filler]) -> None:
        super().__init__()
        styled(self, "bare").setAccessibleName("Fillers")
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_FillerDelegate(self, fillers))
        for filler in fillers:
            item = QListWidgetItem(
                f"{clock(filler.cut.start)} {filler.before} [{filler.text}] {filler.after}"
            )
            item.setCheckState(_check_state(filler.is_ticked))
            self.addItem(item)
        self.setCurrentRow(0)

    def is_ticked(self, number: int) -> bool:
        return self.item(number).checkState() == Qt.CheckState.Checked

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self.itemAt(event.position().toPoint()) and event.button() == Qt.MouseButton.LeftButton:
            if event.position().x() < _TICK_COLUMN:
                self._toggle()
            else:
                self.hearing_wanted.emit(False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.key() == Qt.Key.Key_Space:
            self._toggle()
        elif is_enter and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
        elif is_enter:
            self.hearing_wanted.emit(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        else:
            super().keyPressEvent(event)

    def _toggle(self) -> None:
        if self.count():
            self.currentItem().setCheckState(_check_state(not self.is_ticked(self.currentRow())))


class FillerReview(QDialog):
    def __init__(
        self, parent: QWidget, playback: RecordingPlayer, transcript: Transcript, found: Sequence[Cut]
    ) -> None:
        super().__init__(parent.window())
        self._playback = playback
        self.fillers = fillers_to_review(transcript, found)
        self.list = FillerList(self.fillers)
        self.apply_button = button("", self.accept, "accent")
        self.setWindowTitle("Review the fillers")
        self.resize(QSize(760, 560).boundedTo(parent.window().size() - QSize(40, 60)))
        heading = row(
            Label(self.windowTitle(), "title"),
            None,
            button("Tick all", lambda: self._tick_all(True), "link"),
            button("Tick none", lambda: self._tick_all(False), "link"),
            spacing=14,
        )
        buttons = row(
            button("Hear it as recorded", lambda: self._hear(with_cut=False)),
            button("Hear the cut", lambda: self._hear(with_cut=True)),
            None,
            button("Cancel", self.reject),
            self.apply_button,
        )
        advice = WrappingLabel(with_keys(_KEYS), "muted")
        column(heading, self.list, advice, buttons, on=self, spacing=12, margins=20)
        self.list.hearing_wanted.connect(self._hear)
        self.list.itemChanged.connect(self._show_count)
        self.list.setFocus()
        self._show_count()

    def ticked(self) -> list[Cut]:
        return [filler.cut for number, filler in enumerate(self.fillers) if self.list.is_ticked(number)]

    def unticked(self) -> list[Cut]:
        return [filler.cut for number, filler in enumerate(self.fillers) if not self.list.is_ticked(number)]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.accept()
        else:
            super().keyPressEvent(event)

    def _hear(self, with_cut: bool) -> None:
        if not self.fillers:
            return
        cut = self.fillers[self.list.currentRow()].cut
        if with_cut:
            self._playback.hear_cut(cut)
        else:
            self._playback.hear_span(cut.start - _AROUND, cut.end + _AROUND)

    def _tick_all(self, is_ticked: bool) -> None:
        self.list.blockSignals(True)  # Otherwise the ticks would be counted once for each row.
        for number in range(self.list.count()):
            self.list.item(number).setCheckState(_check_state(is_ticked))
        self.list.blockSignals(False)
        self._show_count()

    def _show_count(self) -> None:
        count = len(self.ticked())
        self.apply_button.setText(f"Cut {counted(count, 'filler')}" if count else "Cut none")


def _check_state(is_ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
