"""Where video is drawn. Unlike a QVideoWidget, it needs no GPU and shows in screenshots."""

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtMultimediaWidgets import QGraphicsVideoItem
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

from mediastudio.ui.widgets.layout import styled


class VideoView(QGraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.item = QGraphicsVideoItem()
        self.setScene(QGraphicsScene(self))
        self.scene().addItem(self.item)
        styled(self, "bare").setAccessibleName("Video")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.item.setSize(QSizeF(self.viewport().size()))
        self.setSceneRect(self.viewport().rect())
