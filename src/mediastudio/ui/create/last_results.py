"""Small previews of the person's last result from each model, loaded once their rows are painted."""

import asyncio
from contextlib import suppress

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.theme.icons import KIND_ICONS, draw_icon
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.painting import fill_rounded
from mediastudio.ui.widgets.thumbnail import draw_peaks

PREVIEW_SIZE = QSize(44, 36)


class LastResults:
    def __init__(self, link: StudioLink, view: QWidget) -> None:
        """`view` is painted again when a preview arrives."""
        self._link = link
        self._view = view
        self._loading_task = LatestTask(view)
        # By asset: a picture, the peaks of a sound, or None while there is neither.
        self.previews: dict[str, QImage | bytes | None] = {}
        self._waiting: list[str] = []

    def keep_only(self, asset_ids: set[str]) -> None:
        self.previews = {each: preview for each, preview in self.previews.items() if each in asset_ids}

    def paint(self, painter: QPainter, box: QRect, asset_id: str, kind: str) -> None:
        if asset_id not in self.previews:
            self.previews[asset_id] = None
            self._waiting.append(asset_id)
            if not self._loading_task.is_busy:
                self._loading_task.start(self._load_waiting())
        preview = self.previews[asset_id]
        fill_rounded(painter, box, "round", radius=5)
        if isinstance(preview, QImage):
            _draw_picture(painter, box.toRectF(), preview)
        elif preview:
            draw_peaks(painter, box.toRectF().adjusted(6, 0, -4, 0), preview, colour("bar"))
        else:
            draw_icon(painter, box, KIND_ICONS.get(kind, "file"), "muted", size=16)

    async def _load_waiting(self) -> None:
        while self._waiting:
            asset_id = self._waiting.pop()  # The row that was painted last is the likeliest to be in view.
            with suppress(StudioError):  # The icon stays for a file that is damaged or gone.
                self.previews[asset_id] = await self._load(asset_id)
                self._view.update()

    async def _load(self, asset_id: str) -> QImage | bytes | None:
        assets = self._link.studio.assets
        asset = await self._link.run(assets.get(asset_id))
        if asset.kind == "audio":
            return await self._link.run(assets.waveform(asset))
        if asset.kind not in KIND_ICONS:
            return None
        png = await self._link.run(assets.thumbnail(asset))
        return await asyncio.to_thread(_scaled, png, PREVIEW_SIZE * self._view.devicePixelRatio())


def _scaled(png: bytes, size: QSize) -> QImage:
    """It fills `size`, and loses what stands out on either side."""
    mode = Qt.AspectRatioMode.KeepAspectRatioByExpanding
    image = QImage.fromData(png).scaled(size, mode, Qt.TransformationMode.SmoothTransformation)
    middle = image.rect()
    middle.setSize(size)
    middle.moveCenter(image.rect().center())
    return image.copy(middle)


def _draw_picture(painter: QPainter, box: QRectF, image: QImage) -> None:
    shape = QPainterPath()
    shape.addRoundedRect(box, 5, 5)
    painter.save()
    painter.setClipPath(shape, Qt.ClipOperation.IntersectClip)
    painter.drawImage(box, image)
    painter.restore()
