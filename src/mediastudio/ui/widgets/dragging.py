"""What a drag or the clipboard carries: assets going out, and files coming in."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QMimeData, QObject, QPoint, Qt, QUrl
from PySide6.QtGui import QCursor, QDrag, QDragEnterEvent, QDropEvent, QImage, QMouseEvent, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from mediastudio.library.asset import Asset
from mediastudio.ui.widgets.layout import restyle

ASSET_MIME = "application/x-mediastudio-asset"

Source = str | Path | QImage  # A string is an asset id or a link.


def asset_mime(asset: Asset, path: Path) -> QMimeData:
    return assets_mime({asset.id: path})


def assets_mime(paths: Mapping[str, Path]) -> QMimeData:
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path) for path in paths.values()])
    mime.setData(ASSET_MIME, " ".join(paths).encode())
    return mime


class MimeWithoutFiles(QMimeData):
    """Assets that are too large to copy in advance. Our own windows take them by their ids."""

    def __init__(self, asset_ids: Sequence[str], on_dropped_elsewhere: Callable[[], None]) -> None:
        super().__init__()
        self.setData(ASSET_MIME, " ".join(asset_ids).encode())
        self.on_dropped_elsewhere = on_dropped_elsewhere


def text_in(mime: QMimeData, format_name: str) -> str:
    return bytes(mime.data(format_name).data()).decode(errors="replace")


def sources_in(mime: QMimeData) -> list[Source]:
    if mime.hasFormat(ASSET_MIME):
        return [*text_in(mime, ASSET_MIME).split()]
    if paths := [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]:
        return [*paths]
    if mime.hasImage():
        return [QImage(mime.imageData())]
    return [url.toString() for url in mime.urls()]


def accept_file_drag(field: QWidget, event: QDragEnterEvent) -> None:
    """Lets a drag of files enter a field, which lights up until `end_drag`."""
    event.setAccepted(bool(sources_in(event.mimeData())))
    restyle(field, "dropping", event.isAccepted())


def end_drag(field: QWidget) -> None:
    restyle(field, "dropping", False)


def accept_file_drop(field: QWidget, event: QDropEvent) -> list[Source]:
    end_drag(field)
    # After a move action, a file manager might delete its original.
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
    return sources_in(event.mimeData())


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


class DragSource(QObject):
    """Starts a drag of whatever `payload` gives, when the pointer is pulled across `widget`."""

    def __init__(
        self,
        widget: QWidget,
        payload: Callable[[], QMimeData | None],
        picture: Callable[[], QPixmap] | None = None,
    ) -> None:
        super().__init__(widget)
        self._widget = widget
        self.payload = payload
        self._picture = picture or widget.grab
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
        picture = self._picture()
        drag.setPixmap(
            picture.scaledToWidth(min(200, picture.width()), Qt.TransformationMode.SmoothTransformation)
        )
        make_files = mime.on_dropped_elsewhere if isinstance(mime, MimeWithoutFiles) else None
        drag.exec(Qt.DropAction.CopyAction)
        if make_files and QApplication.widgetAt(QCursor.pos()) is None:
            make_files()
