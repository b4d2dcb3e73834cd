"""Qt's input widgets, mended for use in a long form."""

from PySide6.QtCore import QMimeData, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from mediastudio.catalog.validation import MAX_CHARACTERS
from mediastudio.ui.theme.icons import draw_icon

_MOST_MEASURED = 200  # Of a list's rows, to find how wide it must open.
_POPUP_PADDING = 44
_WIDEST_POPUP = 560


def line_edit(name: str, placeholder: str = "") -> QLineEdit:
    edit = QLineEdit()
    edit.setAccessibleName(name)
    edit.setPlaceholderText(placeholder)
    edit.setMaxLength(MAX_CHARACTERS + 1)  # Qt's own limit would silently cut a long paste.
    return edit


class TextBox(QPlainTextEdit):
    def __init__(self, name: str, role: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", role)
        self.setTabChangesFocus(True)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A dropped file is left for the window, which knows what to do with one."""
        return super().canInsertFromMimeData(source) and not any(url.isLocalFile() for url in source.urls())

    def text(self) -> str:
        return self.document().toRawText().replace("\u2029", "\n")  # toPlainText loses no-break spaces.


class _TallRowDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(80, 28)


class Combo(QComboBox):
    def __init__(self, name: str, items: list[str], searchable: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(14)
        self.addItems(items)
        if searchable:
            self._make_searchable()

    def showPopup(self) -> None:
        if not isinstance(self.itemDelegate(), _TallRowDelegate):
            # Setting the delegate builds the popup, which is slow, so it waits until now.
            self.setItemDelegate(_TallRowDelegate(self))
        texts = (self.itemText(place) for place in range(min(self.count(), _MOST_MEASURED)))
        widest = max(map(self.fontMetrics().horizontalAdvance, texts), default=0)
        self.view().setMinimumWidth(min(widest + _POPUP_PADDING, _WIDEST_POPUP))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the form must not change what passes under the pointer.

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            draw_icon(
                painter, QRect(self.width() - 30, 0, 28, self.height()), "caret-down-bold", "muted", size=12
            )

    def _make_searchable(self) -> None:
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        completer = self.completer()
        assert completer
        completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)


class Slider(QSlider):
    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # Qt would step by a page towards the click. With the handle already there, it starts a drag.
        x = round(event.position().x()) - 6
        self.setSliderPosition(
            QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), x, self.width() - 12)
        )
        super().mousePressEvent(event)
