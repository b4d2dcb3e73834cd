"""Labels. Qt would guess that text with tags is HTML, so every one of ours is plain."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from mediastudio.ui.widgets.layout import restyle


def tooltip(text: str) -> str:
    """Tooltips have no plain mode, so escape the text. Being HTML also makes it wrap."""
    return f'<p style="white-space: pre-wrap">{html.escape(text[:1500])}</p>' if text else ""


def menu_text(text: str, longest: int = 70) -> str:
    """In a menu or on a button, & would mark a shortcut and a tab would start a column."""
    line = " ".join(text[: longest * 2].split())
    return (line if len(line) <= longest else f"{line[: longest - 1]}…").replace("&", "&&")


class Label(QLabel):
    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)


class WrappingLabel(Label):
    """A label that wraps, and is hidden while it has no text."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, role)
        self.setWordWrap(True)
        self.setMinimumWidth(1)  # Otherwise one long word would widen the whole pane.
        if not text:
            self.hide()

    def say(self, text: str, role: str | None = None) -> None:
        if role is not None:
            restyle(self, "role", role)
        self.setText(text)
        self.setVisible(bool(text))


class ElidedLabel(Label):
    """One line that ends in an ellipsis rather than widening its pane."""

    elision = Qt.TextElideMode.ElideRight

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(12, self.fontMetrics().height())

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self._line()) + 2, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            shown = self.fontMetrics().elidedText(self._line(), self.elision, self.width())
            painter.drawText(self.rect(), self.alignment() | Qt.AlignmentFlag.AlignAbsolute, shown)

    def _line(self) -> str:
        return " ".join(self.text()[:400].split())


class FileName(ElidedLabel):
    """A file's name, cut in the middle, because the files of a run differ at the end."""

    elision = Qt.TextElideMode.ElideMiddle
