"""A small rounded preview of an asset."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.ui.link import Link, Slot
from mediastudio.ui.theme.icons import KIND_ICONS, draw_icon
from mediastudio.ui.widgets.buttons import fill_rounded


class Thumbnail(QWidget):
    def __init__(self, link: Link, width: int, height: int) -> None:
        super().__init__()
        self.setFixedSize(width, height)
        self.image = QImage()
        self.peaks = b""
        self._link = link
        self._loading = Slot(self)
        self._icon, self._tokens = "", ("muted", "hover")

    def show_icon(self, icon: str, ink: str = "muted", fill: str = "hover") -> None:
        self._loading.cancel()
        self._icon, self._tokens, self.image, self.peaks = icon, (ink, fill), QImage(), b""
        self.update()

    def show_asset(self, asset: Asset) -> None:
        self.show_icon(KIND_ICONS.get(asset.kind, "file"))
        if asset.kind in KIND_ICONS:
            self._loading.start(self._load(asset))

    def show_png(self, png: bytes) -> None:
        size = self.size() * self.devicePixelRatio()
        mode, smooth = (
            Qt.AspectRatioMode.KeepAspectRatioByExpanding,
            Qt.TransformationMode.SmoothTransformation,
        )
        self.image = QImage.fromData(png).scaled(size, mode, smooth)
        self.update()

    async def _load(self, asset: Asset) -> None:
        try:
            if asset.kind == "audio":
                self.peaks = await self._link.run(self._link.studio.assets.waveform(asset))
                self.update()
            else:
                self.show_png(await self._link.run(self._link.studio.assets.thumbnail(asset)))
        except StudioError:
            pass  # The icon stays. The stage explains, if the person opens it.

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fill_rounded(painter, self.rect(), "selected" if self.peaks else self._tokens[1], 6)
            if not self.image.isNull():
                self._paint_image(painter)
            elif self.peaks:
                self._paint_peaks(painter)
            elif self._icon:
                draw_icon(painter, self.rect(), self._icon, self._tokens[0], 18)

    def _paint_image(self, painter: QPainter) -> None:
        shape = QPainterPath()
        shape.addRoundedRect(self.rect(), 6, 6)
        painter.setClipPath(shape)
        target = QRectF(self.image.rect())
        target.setSize(target.size() / self.devicePixelRatio())
        target.moveCenter(self.rect().toRectF().center())
        painter.drawImage(target, self.image)

    def _paint_peaks(self, painter: QPainter) -> None:
        count, top = (self.width() - 10) // 4, max(*self.peaks, 1)
        for bar in range(count):
            start = bar * len(self.peaks) // count
            level = max(self.peaks[start : max(start + 1, (bar + 1) * len(self.peaks) // count)])
            height = max(2, round(self.height() * 0.6 * level / top))
            fill_rounded(painter, QRect(7 + bar * 4, (self.height() - height) // 2, 2, height), "bar", 1)
