"""What the cells in view need from the library. Each is None at first, and loads in the background."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QBrush, QImage, QPainter

from mediastudio.catalog.fields import UNSET
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.studio.events import Event, LibraryChanged, VoicesChanged
from mediastudio.ui.background_cache import BackgroundCache
from mediastudio.ui.widgets.svg_image import svg_image
from mediastudio.ui.widgets.thumbnail_image import thumbnail_image
from mediastudio.ui.workflows.draft import SheetDraft
from mediastudio.workflows.templates import compared
from mediastudio.workflows.workflow import cell_text

PICTURE_SIZE = QSize(92, 52)
BARS = 24
MOST_KEPT = 1200


class Lookups(BackgroundCache):
    def __init__(self, draft: SheetDraft, scale: Callable[[], float]) -> None:
        super().__init__(draft, MOST_KEPT)
        self._draft = draft
        self.link = draft.link
        self._scale = scale
        self.link.announced.connect(self._on_event)

    def asset(self, asset_id: str) -> Asset | None:
        return self.get("asset", asset_id, lambda: self.link.run(self.link.studio.assets.get(asset_id)))

    def job(self, job_id: str) -> Job | None:
        return self.get("job", job_id, lambda: self._draft.job(job_id))

    def picture(self, asset: Asset) -> QImage | None:
        async def load() -> QImage:
            encoded = await self.link.run(self.link.studio.assets.thumbnail(asset))
            scale = self._scale()
            return await asyncio.to_thread(lambda: _fitted(thumbnail_image(encoded), scale))

        return self.get("picture", asset.sha256, load) if asset.kind in ("image", "video") else None

    def picture_at(self, path: Path) -> QImage | None:
        return self.get("picture", path, lambda: asyncio.to_thread(_read_picture, path, self._scale()))

    def levels(self, sound: Asset) -> tuple[float, ...] | None:
        """The height of each bar of its waveform, from 0 to 1."""

        async def load() -> tuple[float, ...]:
            peaks = await self.link.run(self.link.studio.assets.waveform(sound)) or b"\0"
            starts = [bar * len(peaks) // BARS for bar in range(BARS + 1)]
            parts = (peaks[starts[bar] : max(starts[bar] + 1, starts[bar + 1])] for bar in range(BARS))
            top = max(*peaks, 1)
            return tuple(max(part) / top for part in parts)

        return self.get("levels", sound.sha256, load)

    def voice_name(self, text: str) -> str:
        async def load() -> str | None:
            [voice] = await self.link.run(self.link.studio.voices.find([text]))
            return voice.name if voice else None

        return (self.get("voice", text, load) or text) if text.strip() else ""

    def shown_text(self, name: str, text: str) -> str:
        """The text of the column or the value `name`, with a file's or a voice's name in place of its id.

        For an empty one it is the default of the field that it fills.
        """
        use = self._draft.uses.get(compared(name))
        if use and not text.strip() and not use.field.required and use.field.file_media is None:
            text = "" if use.field.default is UNSET else cell_text(use.field.default)
        if is_asset_id(text):
            if asset := self.asset(text):
                return f"{asset.filename}, in the trash" if asset.trashed_at else asset.filename
            return "Deleted file" if self.has_tried("asset", text) else "…"
        return self.voice_name(text) if use and use.is_voice else text

    def _on_event(self, event: Event) -> None:
        if isinstance(event, LibraryChanged | VoicesChanged):
            self.outdate(("voice",) if isinstance(event, VoicesChanged) else ("asset", "job"))


# The functions below run on a worker thread.


def _read_picture(path: Path, scale: float) -> QImage | None:
    """Pillow reads it, for the reason that `thumbnail_image` gives."""
    from mediastudio.media.images import load_image

    side = round(2 * scale * PICTURE_SIZE.width())
    if not path.is_file():
        return None
    try:
        if path.suffix.lower() == ".svg":
            picture = svg_image(path, QSize(side, side))
        else:
            pixels = load_image(path, side).convert("RGBA")
            picture = QImage(pixels.tobytes(), *pixels.size, QImage.Format.Format_RGBA8888).copy()
    except (StudioError, OSError):
        return None
    return None if picture.isNull() else _fitted(picture, scale)


def _fitted(picture: QImage, scale: float) -> QImage:
    """The whole picture with rounded corners, as large as fits a cell."""
    if picture.isNull():
        return picture
    smooth = Qt.TransformationMode.SmoothTransformation
    picture = picture.scaled(PICTURE_SIZE * scale, Qt.AspectRatioMode.KeepAspectRatio, smooth)
    image = QImage(picture.size(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QBrush(picture))
        painter.drawRoundedRect(image.rect(), 5 * scale, 5 * scale)
    image.setDevicePixelRatio(scale)
    return image
