"""Buttons."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QPushButton, QSizePolicy, QWidget

from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.painting import fill_rounded, outline_rounded

T = TypeVar("T")
OnClick = Callable[[], object]
_POLICY = QSizePolicy.Policy


class PushButton(QPushButton):
    """Enter presses it while it has the focus. Qt would do nothing, or press the dialog's default button."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        has_modifier = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if not is_enter or has_modifier or self.isCheckable():
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():  # A key that is still held from the last dialog answers nothing.
            self.click()


class _Chip(PushButton):
    """A chip's text turns bold when it is on, and Qt would keep the width of whichever state came first."""

    def sizeHint(self) -> QSize:
        return self._size_around_text(QFont.Weight.Normal, 20).expandedTo(self.minimumSizeHint())

    def minimumSizeHint(self) -> QSize:
        return self._size_around_text(QFont.Weight.DemiBold, 10)

    def _size_around_text(self, weight: QFont.Weight, room: int) -> QSize:
        height = super().sizeHint().height()  # This call also applies the theme's font.
        font = self.font()
        font.setWeight(weight)
        return QSize(
            QFontMetrics(font).size(Qt.TextFlag.TextShowMnemonic, self.text()).width() + room, height
        )


def button(text: str, on_click: OnClick | None = None, role: str = "") -> QPushButton:
    made = _Chip(text) if role == "chip" else PushButton(text)
    set_up_button(made, on_click, role)
    return made


def set_up_button(made: QPushButton, on_click: OnClick | None, role: str) -> None:
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setSizePolicy(_POLICY.Maximum if role == "chip" else _POLICY.Fixed, _POLICY.Fixed)
    _make_clickable(made, on_click)


class IconButton(QAbstractButton):
    def __init__(self, icon: str, name: str, on_click: OnClick | None = None, side: int = 24) -> None:
        super().__init__()
        self.setFixedSize(side, side)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.set_icon(icon, name)
        _make_clickable(self, on_click)

    def set_icon(self, icon: str, name: str) -> None:
        self._icon = icon
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.update()

    def sizeHint(self) -> QSize:
        return self.size()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_face(painter)
            if self.hasFocus():
                outline_rounded(painter, self.rect(), "accent_text", radius=6)

    def _paint_face(self, painter: QPainter) -> None:
        if self.isChecked() or self.underMouse():
            fill_rounded(painter, self.rect(), "selected" if self.isChecked() else "pressed", radius=6)
        token = "accent_text" if self.isChecked() else "text" if self.underMouse() else "muted"
        token = token if self.isEnabled() else "faint"
        draw_icon(painter, self.rect(), self._icon, token, size=16 if self.width() < 32 else 20)


class RoundButton(IconButton):
    def _paint_face(self, painter: QPainter) -> None:
        fill, ink = ("accent", "on_accent") if self.isEnabled() else ("round", "faint")
        fill_rounded(painter, self.rect().adjusted(2, 2, -2, -2), fill, radius=self.width() / 2 - 2)
        draw_icon(painter, self.rect(), self._icon, ink, size=14)


class Switch(IconButton):
    def __init__(self, name: str) -> None:
        super().__init__("", name)
        self.setToolTip("")
        self.setCheckable(True)
        self.setFixedSize(36, 22)

    def _paint_face(self, painter: QPainter) -> None:
        fill_rounded(
            painter, self.rect().adjusted(2, 2, -2, -2), "accent" if self.isChecked() else "track", radius=9
        )
        fill_rounded(painter, QRect(18 if self.isChecked() else 4, 4, 14, 14), "on_accent", radius=7)


class Chips(QWidget, Generic[T]):
    """A row of choices, of which one is on. The first is on to begin with."""

    def __init__(self, words: dict[T, str], on_change: OnClick) -> None:
        super().__init__()
        self.buttons = {value: button(text, on_change, "chip") for value, text in words.items()}
        row(*self.buttons.values(), None, on=self, spacing=4)
        for chip in self.buttons.values():
            chip.setCheckable(True)
            chip.setAutoExclusive(True)
        next(iter(self.buttons.values())).setChecked(True)

    @property
    def value(self) -> T:
        return next(value for value, chip in self.buttons.items() if chip.isChecked())


def _make_clickable(made: QAbstractButton, on_click: OnClick | None) -> None:
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the caret where the person was typing.
    if on_click:
        made.clicked.connect(lambda: on_click())
