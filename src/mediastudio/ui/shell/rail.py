"""The rail of workspaces."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QPainter
from PySide6.QtWidgets import QFrame

from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.buttons import IconButton
from mediastudio.ui.widgets.layout import column, styled
from mediastudio.ui.widgets.painting import fill_rounded, set_font_size


class RailButton(IconButton):
    dragged_over = Signal()

    def __init__(self, icon: str, name: str) -> None:
        super().__init__(icon, name)
        self.setFixedSize(58, 52)
        self.setText(name)
        self.setToolTip("")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        # Switching on hover lets an asset be dragged from the Library to a field in Create.
        if not self.isChecked():
            self.click()
            self.dragged_over.emit()

    def _paint_face(self, painter: QPainter) -> None:
        if self.isChecked() or self.underMouse():
            fill_rounded(painter, self.rect(), "selected" if self.isChecked() else "hover")
        token = "text" if self.isChecked() or self.underMouse() else "muted"
        draw_icon(painter, QRect(0, 6, self.width(), 24), self._icon, token, size=20)
        set_font_size(painter, 10)
        painter.setPen(colour(token))
        painter.drawText(QRect(0, 31, self.width(), 14), Qt.AlignmentFlag.AlignCenter, self.text())


class Rail(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.workspaces = {
            "create": RailButton("sparkle", "Create"),
            "library": RailButton("squares-four", "Library"),
            "voices": RailButton("microphone", "Voices"),
            "transcripts": RailButton("text-align-left", "Transcripts"),
            "activity": RailButton("activity", "Activity"),
            "films": RailButton("film-strip", "Films"),
            "workflows": RailButton("table", "Workflows"),
        }
        for workspace in self.workspaces.values():
            workspace.setCheckable(True)
            workspace.setAutoExclusive(True)
            workspace.setAcceptDrops(True)
        self.workspaces["create"].setChecked(True)
        self.queue_button = RailButton("queue", "Queue")
        self.menu_button = RailButton("list", "Menu")
        self.setFixedWidth(68)
        buttons = (*self.workspaces.values(), None, self.queue_button, self.menu_button)
        column(*buttons, on=styled(self, "rail"), spacing=4, margins=(5, 12, 4, 8))
