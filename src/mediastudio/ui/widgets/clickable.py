"""Frames that open on a click or Enter, and the usual one: a row with a thumbnail and its words."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame

from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.labels import ElidedLabel
from mediastudio.ui.widgets.layout import column, row, styled
from mediastudio.ui.widgets.thumbnail import Thumbnail


class ClickableFrame(QFrame):
    opened = Signal()

    def __init__(self) -> None:
        super().__init__()
        styled(self, "item")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self.opened.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.opened.emit()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.focusNextPrevChild(event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Right))
        else:
            event.ignore()


class ThumbnailRow(ClickableFrame):
    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self.thumbnail = Thumbnail(link, width=44, height=44)
        self.title = ElidedLabel()
        self.subtitle = ElidedLabel(role="muted")
        self.subtitle.hide()
        self.detail = ElidedLabel(role="muted")
        self.detail_line = row(self.detail, None, spacing=6)
        words = column(None, self.title, self.subtitle, self.detail_line, None, spacing=1)
        row(self.thumbnail, words, on=self, margins=4)

    def set_text(self, title: str, detail: str, subtitle: str = "") -> None:
        self.title.setText(title)
        self.detail.setText(detail)
        self.subtitle.setText(subtitle)
        self.subtitle.setVisible(bool(subtitle))
        self.setAccessibleName(". ".join(filter(None, [title, subtitle, detail])))
