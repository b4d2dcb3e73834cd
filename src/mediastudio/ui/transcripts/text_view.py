"""The words of a transcript: scrolling, following the sound and selecting."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea

from mediastudio.transcripts.search import Hit
from mediastudio.transcripts.transcript import Transcript, text_of
from mediastudio.ui.transcripts.text_layout import LINE, ParagraphGap, TranscriptLayout
from mediastudio.ui.transcripts.text_marks import TextMarks
from mediastudio.ui.transcripts.text_painting import GUTTER, WordHighlights, draw_paragraph
from mediastudio.ui.widgets.layout import styled

TOP = 4
FOOT = 60
SIDE = 12
MEASURED_ABOVE = 4  # Paragraphs laid out above the view, so that no height changes as the person scrolls up.


class TranscriptView(QAbstractScrollArea):
    sought = Signal(int)  # Carries the number of the word to play from.
    current_changed = Signal()
    selection_changed = Signal()
    correction_wanted = Signal()
    enter_pressed = Signal()
    speaker_pressed = Signal(int, QPoint)  # A paragraph, and where on the screen.
    chip_pressed = Signal(int, QPoint)  # The word that a pause's chip follows, and where on the screen.
    heading_pressed = Signal(int, QPoint)  # A chapter's first word, and where on the screen.
    word_double_clicked = Signal()
    typed = Signal(int)  # Carries the key of a letter or a digit, which changes nothing here.
    menu_wanted = Signal(QPoint)
    moved = Signal()  # The words have moved in the viewport.

    def __init__(self) -> None:
        super().__init__()
        styled(self, "bare").setAccessibleName("Transcript")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(LINE)
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        font = self.font()
        font.setPixelSize(14)
        self.text_layout = TranscriptLayout(font)
        self.highlights = WordHighlights()
        self._names: Sequence[str] = ()
        self._anchor: int | None = None  # The word from which a selection grows.
        self._reach = 0  # The word up to which the selection has grown.
        self._is_settling = False
        self.is_pressed = False

    def show_transcript(self, transcript: Transcript, marks: TextMarks) -> None:
        """Shows the transcript, and keeps the reader's place."""
        count = len(transcript.words)
        if self.highlights.selected.stop > count:
            self.select(range(0))
        with self._keeping_place():
            hits = self.highlights.hits if transcript.words is self.text_layout.words else ()
            self.text_layout.set_transcript(transcript, marks)
            self._names = transcript.speakers
            self.highlights = self.highlights._replace(
                current=min(self.highlights.current, count - 1), hits=hits
            )

    def set_gap(self, owner: object, gap: ParagraphGap | None) -> None:
        """Leaves space below a paragraph for a widget that would otherwise hide words."""
        if gap != self.text_layout.gaps.get(owner):
            with self._keeping_place():
                self.text_layout.set_gap(owner, gap)

    def start_over(self) -> None:
        self._anchor = None
        self.select(range(0))
        self._mark(current=-1)
        self.verticalScrollBar().setValue(0)

    def show_current(self, word: int, follow: bool) -> None:
        if word != self.highlights.current:
            self._mark(current=word)
            self.current_changed.emit()
            if follow and word >= 0:
                self.reveal(word)

    def show_hits(self, hits: Sequence[Hit]) -> None:
        self._mark(hits=hits)

    def select(self, words: range) -> None:
        if words != self.highlights.selected:
            self._mark(selected=words)
            self.selection_changed.emit()

    def chosen(self) -> range:
        """The selection, or else the current word."""
        word = max(0, self.highlights.current)
        return self.highlights.selected or range(word, min(word + 1, len(self.text_layout.words)))

    def reveal(self, word: int) -> None:
        if not 0 <= self.box_of(word).top() < self.viewport().height() - FOOT - LINE:
            for _ in range(2):  # The first scroll lays out the word's surroundings, which may shift it.
                bar = self.verticalScrollBar()
                bar.setValue(bar.value() + self.box_of(word).top() - self.viewport().height() // 4)

    def reveal_gaps(self, number: int) -> None:
        """Scrolls on until the widgets under a paragraph are in sight, as far as the cursor stays so too."""
        hidden = self.text_layout.tops[number + 1] - self._top - self.viewport().height()
        room = self.box_of(self.chosen().start).top()
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + max(0, min(hidden, room)))

    def paragraphs_in_sight(self) -> range:
        numbers = list(self.text_layout.between(self._top, self._top + self.viewport().height()))
        return range(numbers[0], numbers[-1] + 1) if numbers else range(0)

    def box_of(self, word: int) -> QRect:
        return self.text_layout.box_of(word).toRect().translated(GUTTER, -self._top)

    def box_of_paragraph(self, number: int) -> QRect:
        height = self.text_layout.block(number).height
        return QRect(GUTTER, self.text_layout.words_top(number) - self._top, self.text_layout.width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number in self.text_layout.between(
                self._top + event.rect().top(), self._top + event.rect().bottom()
            ):
                painter.resetTransform()
                painter.translate(self.box_of_paragraph(number).topLeft())
                speaker = self.text_layout.paragraphs[number].speaker
                name = self._names[speaker] if speaker < len(self._names) else ""
                draw_paragraph(painter, self.text_layout, number, name, self.highlights)

    def resizeEvent(self, event: QResizeEvent) -> None:
        with self._keeping_place():
            self.text_layout.set_width(max(120, self.viewport().width() - GUTTER - SIDE))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if not self._is_settling:
            with self._keeping_place():
                pass

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._anchor = None
        if not self.text_layout.words or event.button() != Qt.MouseButton.LeftButton:
            return
        place = event.position().toPoint()
        if self._press_mark(place):
            return
        if place.x() < GUTTER - 6:
            self._press_gutter(place)
            return
        self.is_pressed = True
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = self.chosen().start
            self._extend(self._word_at(place))
        else:
            self._anchor = self._word_at(place)
            self.select(range(0))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._anchor is None or not self.is_pressed:
            return
        place = event.position().toPoint()
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + (min(0, place.y()) + max(0, place.y() - self.viewport().height())) // 2)
        word = self._word_at(place)
        if word != self._anchor or self.highlights.selected:
            self._extend(word)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.is_pressed and event.button() == Qt.MouseButton.LeftButton:
            self.is_pressed = False
            self.selection_changed.emit()
            if (
                self._anchor is not None
                and self._anchor < len(self.text_layout.words)
                and not self.highlights.selected
            ):
                self.sought.emit(self._anchor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        if self.text_layout.words and place.x() >= GUTTER - 6 and event.button() == Qt.MouseButton.LeftButton:
            # The first click may have moved the words from under the pointer.
            word = (
                self._word_at(place)
                if self._anchor is None
                else min(self._anchor, len(self.text_layout.words) - 1)
            )
            self.select(range(word, word + 1))
            self.word_double_clicked.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.text_layout.words:
            return
        if event.reason() == QContextMenuEvent.Reason.Mouse and self._press_mark(event.pos()):
            return
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            self.select(self.chosen())
        elif (word := self._word_at(event.pos())) not in self.highlights.selected:
            self.select(range(word, word + 1))
        self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.text_layout.words:
            event.ignore()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.enter_pressed.emit()
        elif (word := self._step(event)) is None:
            if event.text().isalnum() and not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier:
                self.typed.emit(event.key())
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = (
                self._anchor if self.highlights.selected and self._anchor is not None else self.chosen().start
            )
            self._extend(word)
            self.reveal(word)
        else:
            self.select(range(0))
            self.sought.emit(word)
            self.reveal(word)
            self._describe(word)

    @property
    def _top(self) -> int:
        return self.verticalScrollBar().value() - TOP

    def _describe(self, word: int) -> None:
        """Gives a screen reader the word's paragraph, after the marks that it could not see."""
        text_layout = self.text_layout
        marks = text_layout.marks
        _, first, stop = text_layout.paragraphs[text_layout.paragraph_of(word)]
        text = text_layout.words[word].text
        parts = [
            f"Chapter: {marks.headings[word]}." if word in marks.headings else "",
            f"Cut: {text}" if word in marks.struck else "",
            f"Proposed cut: {text}" if word in marks.proposed else "",
            f"Shortened pause: {marks.chips[word].text}." if word in marks.chips else "",
            text_of(text_layout.words[first:stop]),
        ]
        self.setAccessibleDescription(" ".join(filter(None, parts)))

    def _step(self, event: QKeyEvent) -> int | None:
        """The word to which a key leads."""
        last = len(self.text_layout.words) - 1
        word = min(last, self._reach) if self._reach in self.highlights.selected else self.chosen().start
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            middle = self.text_layout.box_of(word).center()
            is_up = event.key() == Qt.Key.Key_Up
            # The next line may be beyond the gap between two paragraphs, and any room made in it.
            distances = (-n * LINE if is_up else n * LINE for n in range(1, 12))
            found = (self.text_layout.word_at(middle.x(), middle.y() + step) for step in distances)
            return next((other for other in found if other != word), word)
        number = self.text_layout.paragraph_of(word)
        paragraph = self.text_layout.paragraphs[number]
        rightwards = -1 if self.text_layout.block(number).runs_leftwards else 1
        is_whole_text = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        steps = {
            Qt.Key.Key_Left: word - rightwards,
            Qt.Key.Key_Right: word + rightwards,
            Qt.Key.Key_Home: 0 if is_whole_text else paragraph.first,
            Qt.Key.Key_End: last if is_whole_text else paragraph.stop - 1,
        }
        key = Qt.Key(event.key())
        return max(0, min(last, steps[key])) if key in steps else None

    def _extend(self, word: int) -> None:
        assert self._anchor is not None
        self._reach = word
        anchor = min(self._anchor, len(self.text_layout.words) - 1)
        self.select(range(min(anchor, word), max(anchor, word) + 1))

    def _word_at(self, place: QPoint) -> int:
        return self.text_layout.word_at(place.x() - GUTTER, place.y() + self._top)

    def _press_mark(self, place: QPoint) -> bool:
        """Returns whether a heading or a chip is there."""
        y = place.y() + self._top
        where = self.viewport().mapToGlobal(place)
        if (word := self.text_layout.heading_at(y)) is not None:
            self.heading_pressed.emit(word, where)
        elif (word := self.text_layout.chip_at(place.x() - GUTTER, y)) is not None:
            self.chip_pressed.emit(word, where)
        return word is not None

    def _press_gutter(self, place: QPoint) -> None:
        number = self.text_layout.paragraph_at(place.y() + self._top)
        if place.y() - self.box_of_paragraph(number).top() < 20:
            self.speaker_pressed.emit(number, self.viewport().mapToGlobal(place))
        else:
            self.sought.emit(self.text_layout.paragraphs[number].first)

    def _mark(self, **changes: object) -> None:
        self.highlights = self.highlights._replace(**changes)  # type: ignore[arg-type]
        self.viewport().update()

    @contextmanager
    def _keeping_place(self) -> Iterator[None]:
        """The paragraph at the top stays there, whatever happens to the heights around it."""
        text_layout = self.text_layout
        bar = self.verticalScrollBar()
        height = self.viewport().height()
        number = text_layout.paragraph_at(bar.value())
        word = text_layout.paragraphs[number].first if text_layout.paragraphs else 0
        below = bar.value() - text_layout.tops[number]
        yield
        number = text_layout.paragraph_of(word)
        for above in range(max(0, number - MEASURED_ABOVE), number):
            text_layout.block(above)
        top = text_layout.tops[number] + below
        list(text_layout.between(top, top + height))
        self._is_settling = True
        bar.setPageStep(max(LINE, height - LINE))
        bar.setMaximum(max(0, text_layout.tops[-1] + FOOT - height))
        bar.setValue(top)
        self._is_settling = False
        self.viewport().update()
        self.moved.emit()
