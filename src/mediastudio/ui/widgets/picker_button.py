"""A button that looks like a field, and opens a menu or a picker."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.widgets.buttons import OnClick, PushButton, set_up_button
from mediastudio.ui.widgets.painting import draw_text, set_font_size


class PickerButton(PushButton):
    def __init__(self, name: str, on_click: OnClick) -> None:
        super().__init__()
        self._name = name
        set_up_button(self, on_click, "picker")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.show_choice("")

    def show_choice(self, words: str, detail: str = "") -> None:
        self.words = words
        self.detail = detail
        self.setAccessibleName(f"{self._name}: {words} {detail}".strip())
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, 36)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        room = self.rect().adjusted(11, 0, -30, 0)
        with QPainter(self) as painter:
            set_font_size(painter, 13)
            taken = draw_text(painter, room, self.words, "text")
            set_font_size(painter, 12)
            detail = f"· {self.detail}" if self.words and self.detail else self.detail
            draw_text(painter, room.adjusted(taken + 4 * bool(taken), 0, 0, 0), detail, "muted")
            draw_icon(painter, QRect(room.right(), 0, 28, self.height()), "caret-down-bold", "muted", size=12)
