"""A picture that is worked on with the left button, and panned with the others."""

import math

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QTransform

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.ui.players.picture import PictureView


def true_size(asset: Asset) -> tuple[int, int]:
    if not (asset.info.width and asset.info.height):
        raise StudioError("invalid_input", f"{asset.filename} has no size in pixels, so it cannot be edited.")
    return asset.info.width, asset.info.height


class EditCanvas(PictureView):
    """Its points are in the pixels of the true picture, of which `image` may be a shrunk copy."""

    largest_fit = math.inf
    inset = 8
    corner = 0

    def __init__(self, image: QImage, bounds: tuple[int, int]) -> None:
        super().__init__()
        self.bounds = bounds
        self.setMouseTracking(True)
        self.setMinimumSize(240, 160)
        self.show_image(image)

    @property
    def to_view(self) -> QTransform:
        target = self.target
        across = target.width() / self.bounds[0]
        down = target.height() / self.bounds[1]
        return QTransform(across, 0, 0, down, target.left(), target.top())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._press(self._true_point(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._drag(self._true_point(event))
        else:
            super().mouseMoveEvent(event)
            self._hover(self._true_point(event))

    def _true_point(self, event: QMouseEvent) -> QPointF:
        point: QPointF = self.to_view.inverted()[0].map(event.position())
        return point

    def _press(self, point: QPointF) -> None:
        raise NotImplementedError

    def _drag(self, point: QPointF) -> None:
        raise NotImplementedError

    def _hover(self, point: QPointF) -> None:
        raise NotImplementedError
