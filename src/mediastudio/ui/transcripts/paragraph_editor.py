"""A text box that lies over one paragraph while it is being corrected."""

import bisect

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QApplication, QTextEdit

from mediastudio.transcripts.transcript import Turn, text_of
from mediastudio.ui.transcripts.text_layout import GAP, LINE, ParagraphGap
from mediastudio.ui.transcripts.text_view import TranscriptView
from mediastudio.ui.widgets.layout import styled

_MARGIN = 5
_PUNCTUATION = ".,!?;:。、！？"


class ParagraphEditor(QTextEdit):
    corrected = Signal(object, str)  # The paragraph, and its new text.

    def __init__(self, view: TranscriptView) -> None:
        super().__init__(view.viewport())
        self._view = view
        self._number = 0
        self._original = ""
        self._unselected_end = ""  # The text after the first selection.
        self._kept_punctuation = 0  # How much of that is the selected word's own punctuation.
        self.paragraph: Turn | None = None
        styled(self, "correction").setAccessibleName("Correction. Enter keeps it, and Escape drops it")
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(_MARGIN - 1)
        self.document().documentLayout().documentSizeChanged.connect(self._place)
        view.moved.connect(self._place)
        self.cursorPositionChanged.connect(self._scroll_to_cursor)
        self.hide()

    def begin(self, words: range) -> None:
        """Opens on the paragraph of the first of `words`, with those of them that lie in it selected."""
        text_layout = self._view.text_layout
        self._number = text_layout.paragraph_of(words.start)
        self.paragraph = text_layout.paragraphs[self._number]
        first = self.paragraph.first
        stop = self.paragraph.stop
        self._original = text_of(text_layout.words[first:stop])
        block = text_layout.block(self._number)
        self.setPlainText(self._original)
        cursor = self.textCursor()
        spacing = QTextBlockFormat()
        spacing.setLineHeight(
            LINE - self.fontMetrics().height(), spacing.LineHeightTypes.LineDistanceHeight.value
        )
        cursor.setBlockFormat(spacing)
        self.document().clearUndoRedoStacks()
        last = min(words.stop, stop) - 1
        # A single word's punctuation is not selected, since a word is retyped more often than its full stop.
        text = text_layout.words[last].text
        cursor.setPosition(block.starts[words.start - first])
        punctuation = len(text) - len(text.rstrip(_PUNCTUATION) or text) if last == words.start else 0
        cursor.setPosition(block.ends[last - first] - punctuation, QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)
        self._unselected_end = self._original[
            len(text_of(text_layout.words[first : last + 1])) - punctuation :
        ]
        self._kept_punctuation = punctuation
        self._view.reveal(words.start)
        self._place()
        self.show()
        self.setFocus()

    def word_at_cursor(self) -> int:
        """The number of the word at the cursor, as the paragraph stood before this correction."""
        assert self.paragraph
        starts = self._view.text_layout.block(self._number).starts
        return self.paragraph.first + max(
            0, bisect.bisect_right(starts, self.textCursor().selectionStart()) - 1
        )

    def finish(self, keep: bool = True) -> None:
        if self.paragraph and self.hasFocus():
            # This takes in text that an input method, such as Japanese, is still composing.
            QApplication.inputMethod().commit()
        paragraph = self.paragraph
        self.paragraph = None
        if paragraph:
            if self.hasFocus():
                self._view.setFocus()
            self.hide()
            self._view.set_gap(self, None)
            if keep and self.toPlainText() != self._original:
                self.corrected.emit(paragraph, self._without_doubled_punctuation())

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().splitlines()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.finish(keep=event.key() != Qt.Key.Key_Escape)
        else:
            super().keyPressEvent(event)
        event.accept()  # An arrow at the end of the text must not move the view's own place.

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        menu = QApplication.activePopupWidget()
        is_own_menu = menu and menu.parent() in (self, self.viewport())
        # The editor stays open while the person is in another program, perhaps to look up a spelling.
        is_away = event.reason() == Qt.FocusReason.ActiveWindowFocusReason
        if not (is_own_menu or (is_away and not QApplication.activeModalWidget())):
            self.finish()

    def _without_doubled_punctuation(self) -> str:
        """Punctuation that was typed at the end of the word takes the place of the word's own."""
        text = self.toPlainText()
        typed = text.removesuffix(self._unselected_end)
        if self._kept_punctuation and typed != text and typed.endswith(tuple(_PUNCTUATION)):
            return typed + self._unselected_end[self._kept_punctuation :]
        return text

    def _place(self) -> None:
        if self.paragraph:
            box = self._view.box_of_paragraph(self._number)
            height = max(box.height() - GAP, round(self.document().size().height())) + 2
            self.setGeometry(box.x() - _MARGIN, box.y() - 1, box.width() + 2 * _MARGIN, height)
            self._view.set_gap(self, ParagraphGap(self._number, max(0, height + 4 - box.height())))

    def _scroll_to_cursor(self) -> None:
        if self.isVisible():
            cursor = self.cursorRect().translated(self.pos())
            bar = self._view.verticalScrollBar()
            below = cursor.bottom() + LINE - self._view.viewport().height()
            bar.setValue(bar.value() + min(0, cursor.top()) + max(0, below))
