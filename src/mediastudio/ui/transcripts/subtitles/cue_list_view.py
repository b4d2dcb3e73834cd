"""The list of cues, with their times, their problems and a translation beside them."""

from collections.abc import Sequence

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from mediastudio.transcripts.cues import Cue
from mediastudio.transcripts.set_cue import TextSpan
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.transcripts.subtitles.listing import PROBLEM_NAMES, CueListing, ListedCues, cue_time
from mediastudio.ui.widgets.labels import tooltip
from mediastudio.ui.widgets.layout import styled
from mediastudio.ui.widgets.painting import (
    RIGHT,
    draw_text,
    fill_rounded,
    outline_rounded,
    set_font_size,
    speaker_token,
)

Index = QModelIndex | QPersistentModelIndex

_ROW_HEIGHT = 48
_LINE_HEIGHT = 18
_TIMES_WIDTH = 76
_PROBLEMS_WIDTH = 58
_LONGEST_DRAWN = 400  # Characters. No row is wide enough for more.


def qt_length(text: str) -> int:
    """Qt counts an emoji as two characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class _CuePainter(QStyledItemDelegate):
    def __init__(self, view: "CueListView") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(200, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self._view
        listed = view.listed
        row = index.row()
        cue = listed.cues[row]
        box = view.visualRect(index).adjusted(0, 1, -2, -1)
        painter.save()
        if row == view.currentIndex().row():
            fill_rounded(painter, box, "selected", radius=7)
            if view.hasFocus():
                outline_rounded(painter, box, "accent_text", radius=7)
        is_playing = row == view.playing_row
        if is_playing:
            fill_rounded(painter, QRect(box.x() + 3, box.y() + 7, 3, box.height() - 14), "text", radius=1.5)
        inner = box.adjusted(12, 5, -8, -5)
        self._draw_times(painter, inner, cue, listed)
        self._draw_problems(painter, inner, [PROBLEM_NAMES[each.kind] for each in listed.problems[row]])
        self._draw_texts(painter, inner.adjusted(_TIMES_WIDTH, 0, 0, 0), listed, row)
        painter.restore()

    def _draw_times(self, painter: QPainter, room: QRect, cue: Cue, listed: ListedCues) -> None:
        set_font_size(painter, 12)
        box = QRect(room.x(), room.y(), _TIMES_WIDTH - 4, _LINE_HEIGHT)
        has_speakers = len(listed.subject.speakers) > 1
        draw_text(painter, box, cue_time(cue.start), speaker_token(cue.speaker) if has_speakers else "muted")
        draw_text(painter, box.translated(0, _LINE_HEIGHT), cue_time(cue.end), "muted")

    def _draw_problems(self, painter: QPainter, room: QRect, names: Sequence[str]) -> None:
        set_font_size(painter, 11)
        step = _LINE_HEIGHT if len(names) < 3 else room.height() // 3
        for number, name in enumerate(names):
            draw_text(
                painter, QRect(room.x(), room.y() + number * step, room.width(), step), name, "warning", RIGHT
            )

    def _draw_texts(self, painter: QPainter, room: QRect, listed: ListedCues, row: int) -> None:
        cue = listed.cues[row]
        half = room.width() // 2
        own = room.adjusted(0, 0, -_PROBLEMS_WIDTH if listed.problems[row] else 0, 0)
        set_font_size(painter, 14 if listed.other_track is None else 13 if half > 280 else 12)
        if listed.other_track is not None:
            text, italics = _as_one_text(listed.beside[row])
            _draw_lines(painter, own.adjusted(half + 4, 0, 0, 0), text, "muted", italics)
            own.setWidth(half - 4)
        _draw_lines(painter, own, cue.text, "text", cue.italics, listed.struck_spans(cue))


def _as_one_text(cues: Sequence[Cue]) -> tuple[str, list[TextSpan]]:
    """Where there are several cues, each is one line."""
    text = ""
    italics = []
    for cue in cues:
        italics += [(len(text) + begin, len(text) + end) for begin, end in cue.italics]
        text += (cue.text if len(cues) == 1 else cue.text.replace("\n", " ")) + "\n"
    return text[:-1], italics


def _draw_lines(
    painter: QPainter,
    room: QRect,
    text: str,
    token: str,
    italics: Sequence[TextSpan],
    struck: Sequence[TextSpan] = (),
) -> None:
    """A row has two lines, so any further ones follow the second, after a sign for the break."""
    slanted = QTextCharFormat()
    slanted.setFontItalic(True)
    crossed = QTextCharFormat()
    crossed.setFontStrikeOut(True)
    crossed.setForeground(colour("muted"))
    styles = [*((span, slanted) for span in italics), *((span, crossed) for span in struck)]
    painter.setPen(colour(token))
    begins = 0
    for number, line in enumerate(text.split("\n", 1)):
        whole = line[:_LONGEST_DRAWN].replace("\n", "↵")
        shown = painter.fontMetrics().elidedText(whole, Qt.TextElideMode.ElideRight, room.width())
        layout = QTextLayout(shown, painter.font())
        layout.setFormats([_format_range(shown, a - begins, b - begins, style) for (a, b), style in styles])
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        height = painter.fontMetrics().height()
        layout.draw(
            painter, QPointF(room.x(), room.y() + number * _LINE_HEIGHT + (_LINE_HEIGHT - height) / 2)
        )
        begins += len(line) + 1


def _format_range(line: str, begin: int, end: int, style: QTextCharFormat) -> QTextLayout.FormatRange:
    part = QTextLayout.FormatRange()
    part.start = qt_length(line[: max(0, begin)])
    part.length = qt_length(line[max(0, begin) : max(0, end)])
    part.format = style
    return part


class CueListView(QListView):
    picked = Signal(int)  # The person has chosen this row.
    opened = Signal()  # The chosen cue's text is to be edited.

    def __init__(self, listing: CueListing) -> None:
        super().__init__()
        self._listing = listing
        self.listed = listing.listed
        # Qt asks a model about every row, and one in Python would wait for the interpreter's lock each time.
        self.rows = QStringListModel(self)
        self.playing_row: int | None = None
        styled(self, "bare").setAccessibleName("Cues")
        self.setModel(self.rows)
        self.setItemDelegate(_CuePainter(self))
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setMinimumHeight(_ROW_HEIGHT)
        listing.changed.connect(self._show_cues)
        listing.chosen_changed.connect(self._show_chosen)

    def show_playing(self, row: int | None, follow: bool) -> None:
        if row != self.playing_row:
            self.playing_row = row
            self.viewport().update()
            if follow and row is not None:
                self.reveal(row)

    def reveal(self, row: int) -> None:
        index = self.rows.index(row)
        if not self.viewport().rect().contains(self.visualRect(index)):
            self.scrollTo(index, QListView.ScrollHint.PositionAtCenter)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.indexAt(event.pos()).data() or ""), self)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self.picked.emit(index.row())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """A drag must not move Qt's current row away from the chosen cue."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Letters are left for the mode, where Qt would search the list by them."""
        page = max(1, self.viewport().height() // _ROW_HEIGHT)
        count = self.rows.rowCount()
        steps: dict[int, int] = {
            Qt.Key.Key_Up: -1,
            Qt.Key.Key_Down: 1,
            Qt.Key.Key_PageUp: -page,
            Qt.Key.Key_PageDown: page,
            Qt.Key.Key_Home: -count,
            Qt.Key.Key_End: count,
        }
        if count and event.key() in steps:
            self.picked.emit(max(0, min(self.currentIndex().row() + steps[event.key()], count - 1)))
        else:
            event.ignore()

    def _show_cues(self) -> None:
        bar = self.verticalScrollBar()
        top = bar.value()
        self.listed = self._listing.listed
        self.rows.setStringList(self.listed.descriptions)
        self._show_chosen()
        self.executeDelayedItemsLayout()
        bar.setValue(top)

    def _show_chosen(self) -> None:
        row = self._listing.row
        self.setCurrentIndex(QModelIndex() if row is None else self.rows.index(row))
        self.viewport().update()
