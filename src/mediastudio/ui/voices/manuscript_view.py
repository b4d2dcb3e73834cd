"""The script as a manuscript: prose, with quoted speech underlined in its speaker's colour."""

from collections.abc import Callable, Iterator
from typing import cast

from PySide6.QtCore import QEvent, QLineF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from mediastudio.ui.theme.theme import colour
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.voices.script_text import ScriptText
from mediastudio.ui.widgets.labels import tooltip
from mediastudio.ui.widgets.layout import column, styled
from mediastudio.ui.widgets.painting import fill_rounded, outline_rounded
from mediastudio.voices.script_editing import TextSpot

SIDE = 12  # Pixels beside the text, which the frame of a card reaches into.
PARAGRAPH_GAP = 16
LINE_SPACING = 7
HEADING_PIXELS = 22

# Given the place of the line that has the caret, it returns the card to show under it, or None.
CardSource = Callable[[int], QWidget | None]


class ManuscriptView(ScriptText):
    in_prose = True

    def __init__(self, draft: ScriptDraft) -> None:
        super().__init__(draft)
        styled(self, "manuscript").setAccessibleName("Manuscript")
        self.card_sources: list[CardSource] = []  # Call `refresh` when one has something new to show.
        self.cards: list[QWidget] = []
        self._card_box = styled(QWidget(self.viewport()), "bare")
        self._card_box.setCursor(Qt.CursorShape.ArrowCursor)
        self._card_column = column(on=self._card_box, spacing=6)
        self._card_box.hide()
        self._room_for_cards: QTextCursor | None = None  # In the paragraph that has room under it.
        self._card_top = 0
        self._is_pressed = False
        frame = self.document().rootFrame().frameFormat()
        frame.setLeftMargin(SIDE)
        frame.setRightMargin(SIDE)
        frame.setTopMargin(10)
        self.document().rootFrame().setFrameFormat(frame)
        self.caret_moved.connect(self._show_cards)
        # Colours and underlines say nothing to a screen reader.
        self.caret_moved.connect(lambda: self.setAccessibleDescription(self.tip_at(self.caret)))

    def style_block(self, cursor: QTextCursor, is_heading: bool) -> None:
        spacing = QTextBlockFormat()
        spacing.setBottomMargin(PARAGRAPH_GAP)
        spacing.setLineHeight(LINE_SPACING, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        letters = QTextCharFormat()
        if is_heading:
            spacing.setHeadingLevel(1)
            letters.setFontWeight(QFont.Weight.Bold)
            letters.setProperty(QTextFormat.Property.FontPixelSize, HEADING_PIXELS)
        cursor.setBlockFormat(spacing)
        cursor.setBlockCharFormat(letters)
        cursor.setCharFormat(letters)

    def refresh(self) -> None:
        super().refresh()
        self._show_cards()

    def tip_at(self, spot: TextSpot) -> str:
        line = self._lines[spot.place]
        tips = [mark.tip for mark in self.marks_of(spot.place) if mark.start <= spot.offset <= mark.end]
        role = self.draft.role_text(line.speaker)
        if line.attribution == "unknown":
            tips.append(f"Nobody is cast yet, so it is read by {role}.")
        elif line.attribution == "guessed":
            tips.append(f"A guess. {role}")
        elif line.speaker != self.draft.narrator:
            tips.append(role)
        return "\n".join(filter(None, tips))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._is_busy:
            with QPainter(self.viewport()) as painter:
                if self.cards:
                    fill_rounded(painter, self._card_frame(), "selected")
                    outline_rounded(painter, self._card_frame(), "accent")
                for place in self.places_in_view():
                    self._paint_line(painter, place)
        super().paintEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # A card that came or went now would move the text under the pointer.
        self._is_pressed = event.button() == Qt.MouseButton.LeftButton
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._is_pressed = False
        self._show_cards()

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        spot = self.spot_at(self.cursorForPosition(event.pos()).position())
        QToolTip.showText(event.globalPos(), tooltip(self.tip_at(spot)), self)
        return True

    def _paint_line(self, painter: QPainter, place: int) -> None:
        line = self._lines[place]
        is_quote = bool(line.attribution) or (line.speaker != self.draft.narrator and line.role != "heading")
        if is_quote or place == self.heard_place:
            for box in self._boxes(place, 0, len(line.text)):
                if place == self.heard_place or line.attribution == "unknown":
                    fill = "marked" if place == self.heard_place else "warning_fill"
                    fill_rounded(painter, box.adjusted(-2, -1, 2, 2).toRect(), fill, radius=4)
                if is_quote and line.attribution != "unknown":
                    style = Qt.PenStyle.DashLine if line.attribution == "guessed" else Qt.PenStyle.SolidLine
                    _underline(painter, box, QPen(colour(self.draft.colour_of(line.speaker)), 2, style), 2)
        for mark in self.marks_of(place):
            if mark.is_dotted:
                for box in self._boxes(place, mark.start, mark.end):
                    _underline(painter, box, QPen(colour(mark.colour or "text"), 1, Qt.PenStyle.DotLine), -1)

    def _boxes(self, place: int, start: int, end: int) -> Iterator[QRectF]:
        """The boxes around some characters of a line, one for each row of the screen that they are on."""
        block = self.block_of(place)
        layout = block.layout()
        first, last = (self.position_of(TextSpot(place, at)) - block.position() for at in (start, end))
        top_row = layout.lineForTextPosition(first)
        if first == last or not top_row.isValid():
            return
        origin = layout.position()
        for number in range(top_row.lineNumber(), layout.lineCount()):
            row = layout.lineAt(number)
            if row.textStart() >= last:
                return
            ends = (max(first, row.textStart()), min(last, row.textStart() + row.textLength()))
            left, right = sorted(cast(tuple[float, int], row.cursorToX(at))[0] for at in ends)
            right = min(right, row.naturalTextRect().right())  # Without the space at which the row breaks.
            top = origin.y() + row.y() - self.verticalScrollBar().value()
            yield QRectF(origin.x() + left, top, right - left, row.height())

    def _card_frame(self) -> QRect:
        top = self._card_top - 8
        return QRect(0, top, self.viewport().width() - 2, self._card_box.geometry().bottom() + 9 - top)

    def _show_cards(self) -> None:
        if self._is_busy:
            return
        # Dragging a selection away ends a press without a release.
        if not (self._is_pressed and QApplication.mouseButtons() & Qt.MouseButton.LeftButton):
            self._choose_cards()
        if self.cards and self._room_for_cards:
            layout = self.document().documentLayout()
            paragraph = layout.blockBoundingRect(self._room_for_cards.block()).toRect()
            paragraph.translate(0, -self.verticalScrollBar().value())
            self._card_top = paragraph.top()
            self._card_box.move(SIDE, paragraph.bottom() + 4)
            self.viewport().update()

    def _choose_cards(self) -> None:
        cards = [card for source in self.card_sources if (card := source(self.place))]
        if cards != self.cards:
            for card in self.cards:
                if card not in cards:
                    if card.isAncestorOf(self.window().focusWidget() or self):
                        self.setFocus()
                    self._card_column.removeWidget(card)
                    card.hide()
            for card in cards:
                self._card_column.addWidget(card)
                card.show()
            self.cards = cards
            self._card_box.setVisible(bool(cards))
            self.viewport().update()
        width = self.viewport().width() - 2 * SIDE - 2
        self._card_column.activate()
        height = max(self._card_box.heightForWidth(width), self._card_box.minimumSizeHint().height())
        self._card_box.resize(width, height)
        earlier = self._room_for_cards
        here = QTextCursor(self.textCursor().block())
        self._room_for_cards = here if cards else None
        if earlier and (not cards or earlier.block() != here.block()):
            self._leave_room(earlier, 0)
        if cards:
            self._leave_room(here, height + 14)

    def _leave_room(self, cursor: QTextCursor, pixels: int) -> None:
        spacing = cursor.blockFormat()
        if spacing.bottomMargin() == PARAGRAPH_GAP + pixels:
            return
        spacing.setBottomMargin(PARAGRAPH_GAP + pixels)
        self._is_writing = True
        cursor.setBlockFormat(spacing)
        # Qt leaves out the margin under the last paragraph, so the page itself makes that room.
        frame = self.document().rootFrame().frameFormat()
        below = 0 if cursor.block().next().isValid() else pixels
        if frame.bottomMargin() < below:
            frame.setBottomMargin(below)
            self.document().rootFrame().setFrameFormat(frame)
        self._is_writing = False


def _underline(painter: QPainter, box: QRectF, pen: QPen, drop: int) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    painter.setPen(pen)
    painter.drawLine(QLineF(box.left(), box.bottom() + drop, box.right(), box.bottom() + drop))
