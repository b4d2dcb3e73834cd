"""Shorthand for rows, columns and styled frames."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

Margins = int | tuple[int, int, int, int]
LayoutItem = QWidget | QLayout | None  # None is empty space that stretches.
W = TypeVar("W", bound=QWidget)


def row(*items: LayoutItem, on: QWidget | None = None, spacing: int = 8, margins: Margins = 0) -> QBoxLayout:
    return _fill(QHBoxLayout(on) if on else QHBoxLayout(), items, spacing, margins)


def column(
    *items: LayoutItem, on: QWidget | None = None, spacing: int = 8, margins: Margins = 0
) -> QBoxLayout:
    return _fill(QVBoxLayout(on) if on else QVBoxLayout(), items, spacing, margins)


def styled(widget: W, role: str) -> W:
    widget.setProperty("role", role)
    return widget


def frame(role: str) -> QFrame:
    return styled(QFrame(), role)


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Sets a property that the style sheet looks at. Qt does not notice such a change by itself."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def scrolling(content: QWidget | None = None) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    styled(area.viewport(), "bare")
    if content:
        area.setWidget(styled(content, "bare"))
    return area


def discard(widget: QWidget) -> None:
    parent = widget.parentWidget()
    if parent and (layout := parent.layout()):
        layout.removeWidget(widget)
    widget.hide()
    widget.deleteLater()


def _fill(layout: QBoxLayout, items: tuple[LayoutItem, ...], spacing: int, margins: Margins) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout
