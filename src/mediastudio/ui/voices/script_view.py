"""The script's text, with each line's speaker on its left, and its take and play button on its right."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QToolTip

from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.voices.script_progress import take_of
from mediastudio.ui.voices.script_text import ScriptText
from mediastudio.ui.widgets.formatting import duration_text
from mediastudio.ui.widgets.labels import tooltip
from mediastudio.ui.widgets.layout import styled
from mediastudio.ui.widgets.painting import draw_play, draw_text, fill_rounded, set_font_size
from mediastudio.voices.script import Line

# Pixels left free for the speaker, for the take, and between lines.
LEFT = 124
RIGHT = 142
GAP = 26

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute


class LineStatus(NamedTuple):
    words: str = ""
    token: str = "muted"
    explanation: str = ""


class ScriptView(ScriptText):
    part_pressed = Signal(str, int, QPoint)  # `speaker`, `status` or `play`; the line; where a menu opens.

    def __init__(self, draft: ScriptDraft) -> None:
        super().__init__(draft)
        self.has_takes = False  # Once the script has any, a line without one is marked as edited.
        styled(self, "script").setAccessibleName("Script. Each paragraph is a line.")
        self.viewport().setMouseTracking(True)
        frame = self.document().rootFrame().frameFormat()
        frame.setLeftMargin(LEFT)
        frame.setRightMargin(RIGHT)
        frame.setTopMargin(GAP // 2)
        self.document().rootFrame().setFrameFormat(frame)

    def style_block(self, cursor: QTextCursor, is_heading: bool) -> None:
        spacing = QTextBlockFormat()
        spacing.setBottomMargin(GAP)
        letters = QTextCharFormat()
        letters.setFontWeight(QFont.Weight.Bold if is_heading else QFont.Weight.Normal)
        cursor.setBlockFormat(spacing)
        cursor.setBlockCharFormat(letters)
        cursor.setCharFormat(letters)

    def status_of(self, place: int) -> LineStatus:
        if not self.draft.has_plan_for(place):
            return LineStatus()
        tracker = self.draft.takes
        state = tracker.state_of(place)
        if job := state.under_way:
            return LineStatus(
                tracker.step_text(job), "warning" if job.needs_person else "muted", state.trouble
            )
        if take := take_of(self._lines[place], state.takes):
            which = f"{state.takes.index(take) + 1}/{len(state.takes)} · " if len(state.takes) > 1 else ""
            return LineStatus(
                which + duration_text(take.assets[0].info.duration or 0), "muted", state.trouble
            )
        if state.trouble:
            return LineStatus(
                "Failed" if tracker.plan.attempts(place) else "Cannot speak", "error", state.trouble
            )
        return LineStatus("Edited" if self.has_takes and state.is_unspoken else "", "warning")

    def parts_of(self, place: int) -> dict[str, QRect]:
        block = self.block_of(place)
        width = self.viewport().width()
        text = self.document().documentLayout().blockBoundingRect(block).toRect()
        text.translate(0, -self.verticalScrollBar().value())
        middle = text.top() + self.fontMetrics().height() // 2
        return {
            "speaker": QRect(0, middle - 11, LEFT - 12, 24),
            "status": QRect(width - RIGHT + 4, middle - 11, RIGHT - 46, 24),
            "play": QRect(width - 32, middle - 14, 30, 30),
            "row": QRect(0, text.top() - GAP // 2, width, text.height() + GAP),
        }

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for place in self.places_in_view():
                parts = self.parts_of(place)
                if parts["row"].intersects(event.rect()):
                    self._paint_line(painter, place, parts)
        super().paintEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place, part = self._part_at(event.position().toPoint())
        if not part or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
            return
        if place not in self.selected_places():
            self.go_to(place)
        self.part_pressed.emit(
            part, place, self.viewport().mapToGlobal(self.parts_of(place)[part].bottomLeft())
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        is_button = bool(self._part_at(event.position().toPoint())[1])
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if is_button else Qt.CursorShape.IBeamCursor
        )

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        place, part = self._part_at(event.pos())
        line = self._lines[place]
        look = self.status_of(place)
        words = {
            "speaker": self.draft.role_text(line.speaker),
            "status": look.explanation or "A new take, earlier takes and the pause",
        }
        QToolTip.showText(event.globalPos(), tooltip(words.get(part, "")), self)
        return True

    def _part_at(self, point: QPoint) -> tuple[int, str]:
        for place in self.places_in_view():
            for name, box in self.parts_of(place).items():
                if name != "row" and box.contains(point):
                    return place, name
        return self.page.start, ""

    def _paint_line(self, painter: QPainter, place: int, parts: dict[str, QRect]) -> None:
        line = self._lines[place]
        look = self.status_of(place)
        whole = parts["row"]
        chip = parts["speaker"]
        if place == self.heard_place:
            painter.fillRect(whole, colour("selected"))
        painter.fillRect(QRect(0, whole.bottom(), whole.width(), 1), colour("line"))
        fill_rounded(painter, chip, "round", radius=12)
        fill_rounded(
            painter,
            QRect(chip.x() + 10, chip.center().y() - 3, 8, 8),
            self.draft.colour_of(line.speaker),
            radius=4,
        )
        set_font_size(painter, 12)
        draw_text(painter, chip.adjusted(24, 0, -8, 0), _speaker_label(line), "text")
        if look.words:  # The caret says that it opens the takes.
            status = parts["status"]
            draw_text(painter, status.adjusted(0, 0, -14, 0), look.words, look.token, align=_RIGHT)
            draw_icon(painter, status.adjusted(status.width() - 11, 0, 0, 0), "caret-down", "muted", size=11)
        draw_play(painter, parts["play"], place == self.heard_place)


def _speaker_label(line: Line) -> str:
    """The speaker's name, with a question mark where it is not sure."""
    return {"unknown": "Who?", "guessed": f"{line.speaker}?"}.get(line.attribution, line.speaker)
