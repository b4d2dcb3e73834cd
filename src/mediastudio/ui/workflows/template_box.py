"""A text box for a template. Its placeholders look like chips, and typing `{` offers the names."""

import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent, QSyntaxHighlighter, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCompleter

from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.inputs import TextBox
from mediastudio.workflows.templates import compared

MOST_LINES = 8
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_BEGUN_NAME = re.compile(r"(?<!\{)(?:\{\{)*\{([^{}]{0,60})$")
_POPUP_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab, Qt.Key.Key_Escape)


def _length(text: str) -> int:
    """As Qt counts, in UTF-16."""
    return len(text.encode("utf-16-le", errors="surrogatepass")) // 2


class _PlaceholderMarks(QSyntaxHighlighter):
    def __init__(self, box: "TemplateBox") -> None:
        super().__init__(box.document())
        self._box = box

    def highlightBlock(self, text: str) -> None:
        for found in _PLACEHOLDER.finditer(text):
            if found[1] is None:
                continue
            is_known = compared(found[1]) in map(compared, self._box.names())
            look = QTextCharFormat()
            look.setBackground(colour("marked" if is_known else "error_fill"))
            look.setForeground(colour("text" if is_known else "error"))
            start = _length(text[: found.start()])
            self.setFormat(start, _length(found[0]), look)
            if is_known:  # Its braces become the chip's padding.
                look.setForeground(QColor(Qt.GlobalColor.transparent))
                self.setFormat(start, 1, look)
                self.setFormat(start + _length(found[0]) - 1, 1, look)


class TemplateBox(TextBox):
    """It grows with its text. `typed` waits while a name is being chosen, when the template is not whole."""

    typed = Signal()

    def __init__(self, name: str, names: Callable[[], list[str]], takes_lines: bool = False) -> None:
        super().__init__(name)
        self.names = names
        self._takes_lines = takes_lines
        self._announced = ""
        self._chips = _PlaceholderMarks(self)
        self._offered = QStringListModel(self)
        self.completer = QCompleter(self._offered, self)
        self.completer.setWidget(self)
        self.completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.completer.activated.connect(self._complete)
        self.textChanged.connect(self._on_changed)
        self._fit()

    def show_text(self, text: str) -> None:
        self._announced = text
        if text != self.text():
            self.setPlainText(text)
            self.moveCursor(QTextCursor.MoveOperation.End)

    def insert_name(self, name: str) -> None:
        self.insertPlainText(f"{{{name}}}")
        self.setFocus()

    def recolour(self) -> None:
        self._chips.rehighlight()

    def sizeHint(self) -> QSize:
        return QSize(100, self.height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if (self._is_offering and event.key() in _POPUP_KEYS) or (is_enter and not self._takes_lines):
            event.ignore()
        elif not self._deleted_chip(event):
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "completer"):
            self.recolour()

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide:  # The list of names has closed.
            self._announce()
        return False

    @property
    def _is_offering(self) -> bool:
        return self._offered.rowCount() > 0 and bool((popup := self.completer.popup()) and popup.isVisible())

    def _before_caret(self) -> str:
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText()

    def _on_changed(self) -> None:
        self._fit()
        if self.text() == self._announced and not self._is_offering:
            return
        before = self._before_caret()
        begun = _BEGUN_NAME.search(before) if self.hasFocus() or self._is_offering else None
        if begun and not re.match(r"[^{}]*\}", self.textCursor().block().text()[len(before) :]):
            self._offer(begun[1])
        elif self._is_offering:
            self._offer(None)
        if not self._is_offering:
            self._announce()

    def _announce(self) -> None:
        if self.text() != self._announced:
            self._announced = self.text()
            self.typed.emit()

    def _offer(self, start: str | None) -> None:
        popup = self.completer.popup()
        assert popup
        popup.installEventFilter(self)
        self._offered.setStringList(self.names())
        self.completer.setCompletionPrefix(start or "")
        if start is None or not self.completer.completionCount():
            popup.hide()
            return
        place = self.cursorRect().translated(0, 12)
        place.setWidth(200)
        self.completer.complete(place)
        popup.setCurrentIndex(self.completer.completionModel().index(0, 0))

    def _complete(self, name: str) -> None:
        if begun := _BEGUN_NAME.search(self._before_caret()):
            cursor = self.textCursor()
            cursor.setPosition(cursor.position() - _length(begun[1]), QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(f"{name}}}")

    def _deleted_chip(self, event: QKeyEvent) -> bool:
        """Backspace and Delete take a whole placeholder, whose braces cannot be seen."""
        cursor = self.textCursor()
        if cursor.hasSelection() or event.key() not in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
            return False
        caret = len(self._before_caret())
        is_back = event.key() == Qt.Key.Key_Backspace
        for found in _PLACEHOLDER.finditer(cursor.block().text()):
            if found[1] and caret == (found.end() if is_back else found.start()):
                other_end = cursor.position() + _length(found[0]) * (-1 if is_back else 1)
                cursor.setPosition(other_end, QTextCursor.MoveMode.KeepAnchor)
                cursor.removeSelectedText()
                return True
        return False

    def _fit(self) -> None:
        lines = max(1, min(MOST_LINES, round(self.document().size().height())))
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 20)
