"""A small rounded preview of an asset."""

import asyncio

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.media.info import PDF
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.theme.icons import KIND_ICONS, draw_icon
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.painting import fill_rounded
from mediastudio.ui.widgets.thumbnail_image import thumbnail_image


class Thumbnail(QWidget):
    def __init__(self, link: StudioLink, width: int, height: int) -> None:
        super().__init__()
        self.setFixedSize(width, height)
        self.image = QImage()
        self.peaks = b""
        self._link = link
        self._loading_task = LatestTask(self)
        self._icon = ""
        self._ink = "muted"
        self._fill = "hover"

    def show_icon(self, icon: str, ink: str = "muted", fill: str = "hover") -> None:
        self._loading_task.cancel()
        self._icon = icon
        self._ink = ink
        self._fill = fill
        self.image = QImage()
        self.peaks = b""
        self.update()

    def show_asset(self, asset: Asset) -> None:
        self.show_icon(KIND_ICONS.get(asset.kind, "file-text" if asset.kind == "document" else "file"))
        if asset.kind in KIND_ICONS or asset.info.mime_type == PDF:
            self._loading_task.start(self._load(asset))

    def show_png(self, png: bytes) -> None:
        self.image = _covering(png, self.size() * self.devicePixelRatio())
        self.update()

    async def _load(self, asset: Asset) -> None:
        try:
            if asset.kind == "audio":
                self.peaks = await self._link.run(self._link.studio.assets.waveform(asset))
            else:
                encoded = await self._link.run(self._link.studio.assets.thumbnail(asset))
                size = self.size() * self.devicePixelRatio()
                self.image = await asyncio.to_thread(_covering, encoded, size)
            self.update()
        except StudioError:
            pass  # The icon stays. The stage explains, if the person opens it.

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fill_rounded(painter, self.rect(), "selected" if self.peaks else self._fill, radius=6)
            if not self.image.isNull():
                self._paint_image(painter)
            elif self.peaks:
                draw_peaks(painter, self.rect().toRectF().adjusted(7, 0, -7, 0), self.peaks, colour("bar"))
            elif self._icon:
                draw_icon(painter, self.rect(), self._icon, self._ink, size=18)

    def _paint_image(self, painter: QPainter) -> None:
        shape = QPainterPath()
        shape.addRoundedRect(self.rect(), 6, 6)
        painter.setClipPath(shape)
        target = QRectF(self.image.rect())
        target.setSize(target.size() / self.devicePixelRatio())
        target.moveCenter(self.rect().toRectF().center())
        painter.drawImage(target, self.image)


def _covering(encoded: bytes, size: QSize) -> QImage:
    mode = Qt.AspectRatioMode.KeepAspectRatioByExpanding
    return thumbnail_image(encoded).scaled(size, mode, Qt.TransformationMode.SmoothTransformation)


def draw_peaks(painter: QPainter, room: QRectF, peaks: bytes, ink: QColor) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    count = int(room.width() + 2) // 4
    top = max(*peaks, 1)
    for bar in range(count):
        start = bar * len(peaks) // count
        level = max(peaks[start : max(start + 1, (bar + 1) * len(peaks) // count)])
        height = max(2, round(room.height() * 0.6 * level / top))
        painter.drawRoundedRect(
            QRectF(room.left() + bar * 4, room.center().y() - height / 2, 2, height), 1, 1
        )
