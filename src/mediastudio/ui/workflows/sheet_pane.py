"""The pane that holds the sheet. It takes dropped files, from other programs and from the Library."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from mediastudio.ui.widgets.dragging import sources_in

OWN_RESULT_MIME = "application/x-mediastudio-cell"  # It marks a result that is dragged out of the sheet.


class SheetPane(QWidget):
    dropped = Signal(object, QPoint)  # The sources, and the point on the screen.

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        mime = event.mimeData()
        event.setAccepted(bool(sources_in(mime)) and not mime.hasFormat(OWN_RESULT_MIME))

    def dropEvent(self, event: QDropEvent) -> None:
        # After a move action, a file manager might delete its original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.dropped.emit(sources_in(event.mimeData()), self.mapToGlobal(event.position().toPoint()))
