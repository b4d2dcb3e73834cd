"""One page of the open script as a text that can be edited. The rows and the manuscript are both built on it.

The draft holds the lines, and the text only shows them, with one character between each line and the next.
Whatever Qt does to the text is read back as an edit of the lines, and the text is then made to match them.
"""

import bisect
import itertools
import json
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, cast

from PySide6.QtCore import QEvent, QMimeData, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDragLeaveEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit

from mediastudio.backends.directions import DIRECTION
from mediastudio.errors import StudioError
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.widgets.dragging import text_in
from mediastudio.voices.chapters import paragraphs_of
from mediastudio.voices.dialogue import USUAL_LINE, lines_in
from mediastudio.voices.quoted_speech import with_quoted_speech
from mediastudio.voices.script import Line, check_size, within_limit
from mediastudio.voices.script_editing import (
    Lines,
    ScriptEdit,
    TextSpot,
    break_paragraph,
    lines_between,
    paste_lines,
    same_ends,
    toggle_heading,
    type_text,
)
from mediastudio.voices.script_pages import page_number_of

LINES_MIME = "application/x-mediastudio-lines"

_BREAK = "\u2029"  # What Qt has between paragraphs.
_UNSHOWN = re.compile("[\0\n\r\u2028\u2029\ufdd0\ufdd1\ufeff]")  # Qt would drop these, or break at them.
_KEEP_ANCHOR = QTextCursor.MoveMode.KeepAnchor
_Standard = QKeySequence.StandardKey


class WordMark(NamedTuple):
    """Words of a line that stand out. Its colours are tokens of the theme."""

    start: int
    end: int
    tip: str = ""
    colour: str = ""
    fill: str = ""
    is_dotted: bool = False


MarkSource = Callable[[int, Line], Iterable[WordMark]]  # It is given a line's place and the line.


class _ShownParagraph(NamedTuple):
    text: str
    is_heading: bool


class ScriptText(QTextEdit):
    refused = Signal(str)
    menu_wanted = Signal(QPoint)
    slash_typed = Signal()
    page_turned = Signal()
    caret_moved = Signal()  # Unlike Qt's own signal, it comes only when the text matches the lines.

    in_prose = False  # Whether the lines of a paragraph stand side by side.

    def __init__(self, draft: ScriptDraft) -> None:
        super().__init__()
        self.draft = draft
        self.page = range(0)
        self.page_number = 0
        self.heard_place = -1
        # They are asked about the lines in view. Call `refresh` when one has something new to say.
        self.mark_sources: list[MarkSource] = [_directions_in]
        self._lines: Lines = ()
        self._paragraphs: list[_ShownParagraph] = []
        self._text = ""
        self._starts = [0]  # Where each line of the page starts, as Qt counts.
        self._qt_change: tuple[int, int] | None = None
        self._is_writing = False
        self.setAcceptRichText(False)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().contentsChange.connect(self._note_change)
        self.textChanged.connect(self._read_change)
        self.cursorPositionChanged.connect(self._on_cursor)
        self.verticalScrollBar().valueChanged.connect(lambda: self.refresh())

    @property
    def caret(self) -> TextSpot:
        return self.spot_at(self.textCursor().position())

    @property
    def place(self) -> int:
        return self.caret.place

    @property
    def current_line(self) -> Line:
        return self._lines[self.place]

    def lines(self) -> Lines:
        return self.draft.script.lines

    def selection(self) -> tuple[TextSpot, TextSpot]:
        cursor = self.textCursor()
        return self.spot_at(cursor.selectionStart()), self.spot_at(cursor.selectionEnd())

    def selected_places(self) -> range:
        start, end = self.selection()
        return range(start.place, end.place + 1)

    def change(self, places: Iterable[int], **fields: Any) -> None:
        self.draft.change_lines(places, **fields)

    def apply(self, edit: ScriptEdit) -> None:
        self.draft.edit(edit.lines, edit.caret)

    def toggle_heading(self) -> None:
        self.apply(toggle_heading(self._lines, self.caret))

    def undo(self) -> None:
        self.draft.undo()

    def redo(self) -> None:
        self.draft.redo()

    def go_to(self, place: int, offset: int = 0) -> None:
        """Turns to a line's page, and puts the caret in the line."""
        self.show_script(TextSpot(place, offset))

    def select(self, start: TextSpot, end: TextSpot) -> None:
        self.show_script(start)
        if end.place in self.page:
            cursor = self.textCursor()
            cursor.setPosition(self.position_of(end), _KEEP_ANCHOR)
            self.setTextCursor(cursor)

    def turn_page(self, step: int) -> None:
        if 0 <= self.page_number + step < len(self.draft.pages):
            self.go_to(self.draft.pages[self.page_number + step].places.start)

    def show_script(self, caret: TextSpot | None = None) -> None:
        """Makes the text match the draft, on the page that has the caret."""
        lines = self.draft.script.lines
        spot = caret or (self.caret if self._lines else TextSpot(0, 0))
        place = min(spot.place, len(lines) - 1)
        spot = TextSpot(place, min(spot.offset, len(lines[place].text)))
        self.page_number = page_number_of(self.draft.pages, place)
        page = self.draft.pages[self.page_number].places
        is_turned = page.start != self.page.start or not self._lines
        self._lines = lines
        self.page = page
        self._is_writing = True
        try:
            self._write_page()
            if is_turned:
                self.verticalScrollBar().setValue(0)
            cursor = self.textCursor()
            position = self.position_of(spot)
            if cursor.position() != position or (caret and cursor.hasSelection()):
                cursor.setPosition(position)
                self.setTextCursor(cursor)
        finally:
            self._is_writing = False
        self.refresh()
        if caret:
            self.ensureCursorVisible()
        if is_turned:
            self.page_turned.emit()
        self.caret_moved.emit()

    def refresh(self) -> None:
        """Asks again for the marks of the lines in view."""
        if self._is_busy:
            return
        selections = []
        for place in self.places_in_view():
            for mark in self.marks_of(place):
                if mark.colour or mark.fill:
                    selections.append(self._selection_for(place, mark))
        self.setExtraSelections(selections)
        self.viewport().update()

    def marks_of(self, place: int) -> list[WordMark]:
        return [mark for source in self.mark_sources for mark in source(place, self._lines[place])]

    def show_heard(self, place: int, follow: bool) -> None:
        """Marks the line that is being heard, or none with -1. `follow` brings it into view."""
        self.heard_place = place
        if follow and 0 <= place < len(self._lines):
            if place not in self.page:
                self.go_to(place)
            self.bring_into_view(place)
        self.viewport().update()

    def bring_into_view(self, place: int, room_below: int = 0) -> None:
        top = self.rect_at(TextSpot(place, 0)).top()
        bottom = self.rect_at(TextSpot(place, len(self._lines[place].text))).bottom() + room_below
        bar = self.verticalScrollBar()
        if top < 0 or bottom > self.viewport().height():
            bar.setValue(bar.value() + top - self.viewport().height() // 3)

    def places_in_view(self) -> range:
        if not self._lines:
            return range(0)
        corners = (QPoint(0, 0), QPoint(self.viewport().width(), self.viewport().height()))
        top, bottom = (self.cursorForPosition(corner) for corner in corners)
        # The point may be in a margin, or at the wrong end of a right-to-left line.
        first = self.spot_at(max(top.block().position() - 1, top.position() - USUAL_LINE)).place
        block_end = bottom.block().position() + bottom.block().length()
        return range(first, self.spot_at(min(block_end, bottom.position() + USUAL_LINE)).place + 1)

    def spot_at(self, position: int) -> TextSpot:
        index = max(0, bisect.bisect(self._starts, position) - 1)
        place = self.page.start + index
        return TextSpot(place, _characters(self._lines[place].text, max(0, position - self._starts[index])))

    def position_of(self, spot: TextSpot) -> int:
        return self._starts[spot.place - self.page.start] + _units(
            self._lines[spot.place].text[: spot.offset]
        )

    def block_of(self, place: int) -> QTextBlock:
        return self.document().findBlock(self._starts[place - self.page.start])

    def rect_at(self, spot: TextSpot) -> QRect:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self.position_of(spot))
        return self.cursorRect(cursor)

    def style_block(self, cursor: QTextCursor, is_heading: bool) -> None:
        """Gives its look to the paragraph that `cursor` has selected."""
        raise NotImplementedError

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A dropped file is left for the window, which imports it."""
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def insertFromMimeData(self, source: QMimeData) -> None:
        try:
            edit = self._pasted(source)
            check_size(edit.lines)
        except StudioError as error:
            self.refused.emit(error.message)
        else:
            self.apply(edit)

    def createMimeDataFromSelection(self) -> QMimeData:
        """Other programs get prose, or rows as `Name: line`. Our own format keeps all that a line has."""
        pieces = lines_between(self._lines, *self.selection())
        named = [f"{line.speaker}: {line.text}" for line in pieces if line.text]
        selected = self.textCursor().selectedText().replace(_BREAK, "\n")
        mime = QMimeData()
        mime.setText("\n".join(named) if len(named) > 1 and not self.in_prose else selected)
        # A few words out of a line are copied without a speaker.
        if len(pieces) > 1 or pieces[0] == self.current_line:
            mime.setData(LINES_MIME, json.dumps(pieces).encode())
        return mime

    def dropEvent(self, event: QDropEvent) -> None:
        """Dropped text is copied in. To move it, Qt would change the text twice before telling of either."""
        if not self.canInsertFromMimeData(event.mimeData()):
            event.ignore()
            return
        if event.source() not in (self, self.viewport()):
            self.setTextCursor(self.cursorForPosition(event.position().toPoint()))
            self.insertFromMimeData(event.mimeData())
        self.dragLeaveEvent(QDragLeaveEvent())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        start, end = self.selection()
        is_at_top = start == end == (self.page.start, 0) and start.place > 0
        if event.matches(_Standard.InsertParagraphSeparator) or event.matches(_Standard.InsertLineSeparator):
            cleared = type_text(self._lines, start, end, "", in_prose=self.in_prose)
            self.apply(break_paragraph(cleared.lines, cleared.caret, in_prose=self.in_prose))
        elif event.matches(_Standard.Undo):
            self.undo()
        elif event.matches(_Standard.Redo):
            self.redo()
        elif event.key() == Qt.Key.Key_Backspace and is_at_top and self.current_line.role != "heading":
            above = TextSpot(start.place - 1, len(self._lines[start.place - 1].text))
            self.apply(type_text(self._lines, above, start, "", in_prose=self.in_prose))
        else:
            lines = self._lines
            before = lines[start.place].text[: start.offset][-1:] or " "
            super().keyPressEvent(event)
            if event.matches(_Standard.Delete) and self._lines is lines and start == end:
                self.moveCursor(QTextCursor.MoveOperation.NextCharacter)  # The gap between two voices stays.
            if event.text() == "/" and not (before.isalnum() and before.isascii()) and before not in "</:":
                self.slash_typed.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse and not self.textCursor().hasSelection():
            self.setTextCursor(self.cursorForPosition(event.pos()))
        self.menu_wanted.emit(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_is_writing"):
            self.refresh()

    @property
    def _is_busy(self) -> bool:
        """Whether the text and the lines disagree for the moment."""
        if self._is_writing or not self._lines or self._lines is not self.draft.script.lines:
            return True
        last = self._lines[self.page[-1]]
        return self.document().characterCount() != self._starts[-1] + _units(last.text) + 1

    def _on_cursor(self) -> None:
        if not self._is_busy:
            self.caret_moved.emit()

    def _pasted(self, source: QMimeData) -> ScriptEdit:
        text = within_limit(source.text())
        start, end = self.selection()
        if source.hasFormat(LINES_MIME):
            pasted = [Line.from_row(row) for row in json.loads(text_in(source, LINES_MIME))]
            return paste_lines(self._lines, start, end, pasted, in_prose=self.in_prose)
        if len(text) <= USUAL_LINE and len(text.splitlines()) < 2 and "<|speaker" not in text:
            return type_text(self._lines, start, end, text.strip("\r\n"), in_prose=self.in_prose)
        blank = Line(self._lines[start.place].speaker, "")
        pasted = with_quoted_speech(lines_in(text, blank.speaker)) or [blank]
        # Another speaker's words join neither what is before the caret nor what is after it.
        if pasted[0].speaker != blank.speaker and start.offset:
            pasted.insert(0, blank)
        if pasted[-1].speaker != blank.speaker and end.offset < len(self._lines[end.place].text):
            pasted.append(self._lines[end.place]._replace(text="", role="paragraph"))
        return paste_lines(self._lines, start, end, pasted, in_prose=self.in_prose)

    def _note_change(self, position: int, _removed: int, added: int) -> None:
        if not self._is_writing:
            self._qt_change = (position, position + added)

    def _read_change(self) -> None:
        change = self._qt_change
        self._qt_change = None
        if not change or not self._lines or (text := self.document().toRawText()) == self._text:
            return
        start, end = (_characters(text, position) for position in change)
        typed = text[start:end]
        removed = self._text[start : len(self._text) - (len(text) - end)]
        if len(typed) > 1:  # For an input method, Qt reports the whole paragraph as changed.
            same_start, same_end = same_ends(removed, typed)
            start += same_start
            typed = typed[same_start : len(typed) - same_end]
            removed = removed[same_start : len(removed) - same_end]
        position = _units(self._text[:start])
        first = self.spot_at(position)
        last = self.spot_at(position + _units(removed))
        edit = type_text(self._lines, first, last, _UNSHOWN.sub(" ", typed), in_prose=self.in_prose)
        self.draft.edit(edit.lines, edit.caret, typed_in=first.place if first.place == last.place else None)

    def _write_page(self) -> None:
        lines = self._lines[self.page.start : self.page.stop]
        self._starts = list(itertools.accumulate((_units(line.text) + 1 for line in lines[:-1]), initial=0))
        spans = paragraphs_of(lines) if self.in_prose else [range(at, at + 1) for at in range(len(lines))]
        paragraphs = [
            _ShownParagraph(
                text=_UNSHOWN.sub(" ", " ".join([lines[at].text for at in span])),
                is_heading=lines[span.start].role == "heading",
            )
            for span in spans
        ]
        self._text = _BREAK.join([paragraph.text for paragraph in paragraphs])
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        same_start, same_end = same_ends(self._paragraphs, paragraphs)
        first = max(0, same_start - 1)
        stop = min(len(paragraphs), len(paragraphs) - same_end + 1)
        if (shown := self.document().toRawText()) != self._text:
            same_start, same_end = same_ends(shown.split(_BREAK), self._text.split(_BREAK), keep=1)
            self._replace_blocks(cursor, same_start, same_end, paragraphs)
            first = min(first, same_start)
            stop = max(stop, len(paragraphs) - same_end)
        elif [each.is_heading for each in paragraphs] == [each.is_heading for each in self._paragraphs]:
            stop = first  # Plain typing needs no new look.
        for number in range(first, stop):
            cursor.setPosition(self.document().findBlockByNumber(number).position())
            cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, _KEEP_ANCHOR)
            self.style_block(cursor, paragraphs[number].is_heading)
        cursor.endEditBlock()
        self._paragraphs = paragraphs

    def _replace_blocks(
        self, cursor: QTextCursor, same_start: int, same_end: int, paragraphs: list[_ShownParagraph]
    ) -> None:
        document = self.document()
        last = document.findBlockByNumber(document.blockCount() - same_end - 1)
        cursor.setPosition(document.findBlockByNumber(same_start).position())
        cursor.setPosition(last.position() + last.length() - 1, _KEEP_ANCHOR)
        cursor.removeSelectedText()
        cursor.insertText(
            "\n".join(each.text for each in paragraphs[same_start : len(paragraphs) - same_end])
        )

    def _selection_for(self, place: int, mark: WordMark) -> QTextEdit.ExtraSelection:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self.position_of(TextSpot(place, mark.start)))
        cursor.setPosition(self.position_of(TextSpot(place, mark.end)), _KEEP_ANCHOR)
        look = QTextCharFormat()
        if mark.colour:
            look.setForeground(colour(mark.colour))
        if mark.fill:
            look.setBackground(colour(mark.fill))
        selection: Any = QTextEdit.ExtraSelection()  # PySide's stubs lack its two fields.
        selection.cursor = cursor
        selection.format = look
        return cast(QTextEdit.ExtraSelection, selection)


def _directions_in(_place: int, line: Line) -> list[WordMark]:
    return [WordMark(tag.start(), tag.end(), colour="accent_text") for tag in DIRECTION.finditer(line.text)]


def _units(text: str) -> int:
    """Qt counts in UTF-16."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def _characters(text: str, units: int) -> int:
    """How many characters of `text` make up that many of Qt's units."""
    return len(text.encode("utf-16-le", "surrogatepass")[: units * 2].decode("utf-16-le", "replace"))
