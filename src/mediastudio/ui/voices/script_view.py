"""The script's text, with each line's speaker on its left, and its take and play button on its right."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip

from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.voices.script_text import GAP, LEFT, RIGHT, ScriptText, line_in
from mediastudio.ui.widgets.labels import tooltip
from mediastudio.ui.widgets.painting import draw_play, draw_text, fill_rounded, set_font_size
from mediastudio.voices.script import Line

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute


class LineLook(NamedTuple):
    speaker_token: str
    voice_name: str
    status: str = ""
    status_token: str = "muted"
    explanation: str = ""
    is_playing: bool = False


class ScriptView(ScriptText):
    part_pressed = Signal(str, int, QPoint)  # `speaker`, `status` or `play`; the line; where a menu opens.
    menu_wanted = Signal(QPoint)
    slash_typed = Signal()

    def __init__(self, look_of: Callable[[int, Line], LineLook]) -> None:
        super().__init__()
        self._look_of = look_of
        self.viewport().setMouseTracking(True)
        self.textChanged.connect(self.viewport().update)

    def parts_of(self, place: int) -> dict[str, QRect]:
        block = self.document().findBlockByNumber(place)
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

    def bring_into_view(self, place: int) -> None:
        whole = self.parts_of(place)["row"]
        bar = self.verticalScrollBar()
        if whole.top() < 0 or whole.bottom() > self.viewport().height():
            bar.setValue(bar.value() + whole.top() - self.viewport().height() // 3)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for place in self._places_in_view():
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

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.document().characterAt(self.textCursor().selectionStart() - 1)
        super().keyPressEvent(event)
        if event.text() == "/" and not (before.isalnum() and before.isascii()) and before not in "</:":
            self.slash_typed.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        cursor = self.cursorForPosition(event.pos())
        if event.reason() == QContextMenuEvent.Reason.Mouse and not self.textCursor().hasSelection():
            self.setTextCursor(cursor)
        self.menu_wanted.emit(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        place, part = self._part_at(event.pos())
        line = line_in(self.document().findBlockByNumber(place))
        look = self._look_of(place, line)
        words = {
            "speaker": f"{line.speaker}: {look.voice_name}",
            "status": look.explanation or "A new take, earlier takes and the pause",
        }
        QToolTip.showText(event.globalPos(), tooltip(words.get(part, "")), self)
        return True

    def _places_in_view(self) -> range:
        first, last = (
            self.cursorForPosition(QPoint(LEFT, y)).blockNumber() for y in (0, self.viewport().height())
        )
        return range(max(0, first - 1), min(last + 2, self.document().blockCount()))

    def _part_at(self, point: QPoint) -> tuple[int, str]:
        for place in self._places_in_view():
            for name, box in self.parts_of(place).items():
                if name != "row" and box.contains(point):
                    return place, name
        return 0, ""

    def _paint_line(self, painter: QPainter, place: int, parts: dict[str, QRect]) -> None:
        line = line_in(self.document().findBlockByNumber(place))
        look = self._look_of(place, line)
        whole = parts["row"]
        chip = parts["speaker"]
        if look.is_playing:
            painter.fillRect(whole, colour("selected"))
        painter.fillRect(QRect(0, whole.bottom(), whole.width(), 1), colour("line"))
        fill_rounded(painter, chip, "round", radius=12)
        fill_rounded(painter, QRect(chip.x() + 10, chip.center().y() - 3, 8, 8), look.speaker_token, radius=4)
        set_font_size(painter, 12)
        draw_text(painter, chip.adjusted(24, 0, -8, 0), line.speaker, "text")
        if look.status:  # The caret says that it opens the takes.
            status = parts["status"]
            draw_text(painter, status.adjusted(0, 0, -14, 0), look.status, look.status_token, align=_RIGHT)
            draw_icon(painter, status.adjusted(status.width() - 11, 0, 0, 0), "caret-down", "muted", size=11)
        draw_play(painter, parts["play"], look.is_playing)
