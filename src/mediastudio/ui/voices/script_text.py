"""A script as a text that can be edited: a paragraph is a line, and its format holds the rest.

That way Enter, Backspace, selections and undo all work on speakers as they do on words.
"""

import json
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
    QSyntaxHighlighter,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QTextEdit

from mediastudio.backends.directions import DIRECTION
from mediastudio.errors import StudioError
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.dragging import text_in
from mediastudio.ui.widgets.layout import styled
from mediastudio.voices.dialogue import USUAL_LINE, lines_in
from mediastudio.voices.script import NARRATOR, Line, check_size, within_limit

# Pixels left free for the speaker, for the take, and between lines.
LEFT = 124
RIGHT = 142
GAP = 26

LINES_MIME = "application/x-mediastudio-lines"

_SPEAKER, _TAKE, _PAUSE = (QTextFormat.Property.UserProperty.value + n for n in range(3))


class ScriptText(QTextEdit):
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        styled(self, "script").setAccessibleName("Script. Each paragraph is a line.")
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._highlighter = _DirectionHighlighter(self.document())
        self.show_lines([])

    @property
    def place(self) -> int:
        return self.textCursor().blockNumber()

    @property
    def current_line(self) -> Line:
        return line_in(self.textCursor().block())

    def lines(self) -> tuple[Line, ...]:
        return tuple(map(line_in, self._blocks(self.document().begin())))

    def show_lines(self, lines: Sequence[Line]) -> None:
        self.clear()
        frame = self.document().rootFrame().frameFormat()
        frame.setLeftMargin(LEFT)
        frame.setRightMargin(RIGHT)
        frame.setTopMargin(GAP // 2)
        self.document().rootFrame().setFrameFormat(frame)
        self._insert(QTextCursor(self.document()), lines or [Line(NARRATOR, "")])
        self.document().clearUndoRedoStacks()
        self.go_to(0)

    def go_to(self, place: int) -> None:
        self.setTextCursor(QTextCursor(self.document().findBlockByNumber(place)))

    def selected_places(self) -> range:
        cursor = self.textCursor()
        find = self.document().findBlock
        return range(
            find(cursor.selectionStart()).blockNumber(), find(cursor.selectionEnd()).blockNumber() + 1
        )

    def change(self, places: Sequence[int], **fields: str | float | None) -> None:
        """Sets the speaker, the take or the pause of these lines, as one step for undo."""
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for block in map(self.document().findBlockByNumber, places):
            cursor.setPosition(block.position())
            cursor.setBlockFormat(_format_of(line_in(block)._replace(**fields)))  # type: ignore[arg-type]
        cursor.endEditBlock()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A dropped file is left for the window, which imports it."""
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def insertFromMimeData(self, source: QMimeData) -> None:
        try:
            lines = self._lines_in(source)
            check_size([*self.lines(), *lines] if len(lines) > 1 else lines)
        except StudioError as error:
            self.refused.emit(error.message)
        else:
            self._insert(self.textCursor(), lines)
            self.ensureCursorVisible()

    def createMimeDataFromSelection(self) -> QMimeData:
        """Other programs get several lines as `Name: line`. Our own format keeps takes and pauses too."""
        cursor = self.textCursor()
        mime = QMimeData()
        parts = cursor.selectedText().split("\u2029")
        first = self.document().findBlock(cursor.selectionStart())
        lines = [
            line_in(block)._replace(text=part)
            for part, block in zip(parts, self._blocks(first), strict=False)
        ]
        named = [f"{line.speaker}: {line.text}" for line in lines if line.text]
        mime.setText("\n".join(named if len(named) > 1 else parts))
        # A few words out of a line are copied without a speaker.
        if len(parts) > 1 or parts[0] == first.text():
            mime.setData(LINES_MIME, json.dumps(lines).encode())
        return mime

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.InsertParagraphSeparator):
            self.textCursor().insertBlock()  # In an empty line, Qt would clear its format instead.
            self.ensureCursorVisible()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_highlighter"):
            self._highlighter.rehighlight()

    def _lines_in(self, source: QMimeData) -> list[Line]:
        text = within_limit(source.text())
        cursor = self.textCursor()
        blank = line_in(cursor.block())._replace(text="")
        if source.hasFormat(LINES_MIME):
            return [Line(*line) for line in json.loads(text_in(source, LINES_MIME))]
        if len(text) <= USUAL_LINE and len(text.splitlines()) < 2 and "<|speaker" not in text:
            return [blank._replace(text=text.strip("\r\n"))]
        lines = lines_in(text, blank.speaker) or [blank]
        # Another speaker's words join neither what is before the caret nor what is after it.
        before = [blank] if lines[0].speaker != blank.speaker and not cursor.atBlockStart() else []
        after = [blank] if lines[-1].speaker != blank.speaker and not cursor.atBlockEnd() else []
        return [*before, *lines, *after]

    def _insert(self, cursor: QTextCursor, lines: Sequence[Line]) -> None:
        """Inserts lines.

        As in any text, the first joins what is before the caret, and the last what is after.
        """
        cursor.beginEditBlock()
        cursor.removeSelectedText()
        here = line_in(cursor.block())
        was_at_start = cursor.atBlockStart()
        had_tail = not cursor.atBlockEnd()
        for number, line in enumerate(lines):
            if number:
                is_pushed_down = was_at_start and had_tail and not line.text and number == len(lines) - 1
                cursor.insertBlock(_format_of(here if is_pushed_down else line))
            elif was_at_start and (len(lines) > 1 or cursor.atBlockEnd()):
                cursor.setBlockFormat(_format_of(line))
            cursor.insertText(line.text)
        cursor.endEditBlock()

    def _blocks(self, block: QTextBlock) -> Iterator[QTextBlock]:
        while block.isValid():
            yield block
            block = block.next()


def line_in(block: QTextBlock) -> Line:
    held = block.blockFormat()
    pause = held.doubleProperty(_PAUSE) if held.hasProperty(_PAUSE) else None
    return Line(
        speaker=held.stringProperty(_SPEAKER) or NARRATOR,
        text=block.text(),
        take=held.stringProperty(_TAKE),
        pause=pause,
    )


def _format_of(line: Line) -> QTextBlockFormat:
    held = QTextBlockFormat()
    held.setBottomMargin(GAP)
    held.setProperty(_SPEAKER, line.speaker)
    held.setProperty(_TAKE, line.take)
    if line.pause is not None:
        held.setProperty(_PAUSE, float(line.pause))
    return held


class _DirectionHighlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for tag in DIRECTION.finditer(text):
            self.setFormat(_units(text[: tag.start()]), _units(tag[0]), colour("accent_text"))


def _units(text: str) -> int:
    """Qt counts in UTF-16."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
