"""Dragging an asset to a file field, or out to another program."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, Qt, QUrl
from PySide6.QtGui import QDrag, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from mediastudio.library.asset import Asset

ASSET_MIME = "application/x-mediastudio-asset"


def asset_mime(asset: Asset, path: Path) -> QMimeData:
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    mime.setData(ASSET_MIME, asset.id.encode())
    return mime


def text_in(mime: QMimeData, format_name: str) -> str:
    return bytes(mime.data(format_name).data()).decode(errors="replace")


class DragSource(QObject):
    """Starts a drag of whatever `payload` gives, when the pointer is pulled across `widget`."""

    def __init__(self, widget: QWidget, payload: Callable[[], QMimeData | None]) -> None:
        super().__init__(widget)
        self._widget, self.payload = widget, payload
        self._pressed_at: QPoint | None = None
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        if event.type() != QEvent.Type.MouseMove:
            held = event.buttons() == Qt.MouseButton.LeftButton
            self._pressed_at = event.position().toPoint() if held else None
        elif self._pressed_at is not None:
            distance = (event.position().toPoint() - self._pressed_at).manhattanLength()
            if distance >= QApplication.startDragDistance() and (mime := self.payload()):
                self._pressed_at = None
                self._drag(mime)
                return True
        return False

    def _drag(self, mime: QMimeData) -> None:
        drag = QDrag(self._widget.window())  # The widget itself may be gone before the drop.
        drag.setMimeData(mime)
        picture = self._widget.grab()
        drag.setPixmap(
            picture.scaledToWidth(min(200, picture.width()), Qt.TransformationMode.SmoothTransformation)
        )
        drag.exec(Qt.DropAction.CopyAction)
