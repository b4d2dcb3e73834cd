"""Where video is drawn. Unlike a QVideoWidget, it needs no GPU and shows in screenshots."""

from PySide6.QtCore import QSize, QSizeF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtMultimedia import QtVideo, QVideoFrame, QVideoSink
from PySide6.QtMultimediaWidgets import QGraphicsVideoItem
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

from mediastudio.ui.widgets.layout import styled

_SIDEWAYS = (QtVideo.Rotation.Clockwise90, QtVideo.Rotation.Clockwise270)


class VideoView(QGraphicsView):
    """Holds the last frame that `sink` was given, where Qt would end on a blank."""

    def __init__(self) -> None:
        super().__init__()
        self.item = QGraphicsVideoItem()
        self.sink = QVideoSink(self)
        self.sink.videoFrameChanged.connect(self._show_frame)
        self.setScene(QGraphicsScene(self))
        self.scene().addItem(self.item)
        styled(self, "bare").setAccessibleName("Video")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def clear(self) -> None:
        for sink in (self.sink, self.item.videoSink()):
            sink.setVideoFrame(QVideoFrame())

    def sizeHint(self) -> QSize:
        return QSize(160, 90)  # Qt's follows the scene, so a view that was once large would stay so.

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.item.setSize(QSizeF(self.viewport().size()))
        self.item.setTransformOriginPoint(self.viewport().rect().toRectF().center())
        self.setSceneRect(self.viewport().rect())

    def _show_frame(self) -> None:
        # Not the signal's own frame, which comes from another thread and may belong to an earlier file.
        if (frame := self.sink.videoFrame()).isValid():
            shape = frame.surfaceFormat()
            # Qt mirrors and turns in the wrong order, which stands a front camera's video on its head.
            self.item.setRotation(180 if shape.isMirrored() and shape.rotation() in _SIDEWAYS else 0)
            self.item.videoSink().setVideoFrame(frame)
