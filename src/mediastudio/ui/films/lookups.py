"""The thumbnails, waveforms and voices' names of the shots that are in view."""

import asyncio
from pathlib import Path

from PySide6.QtCore import QObject, QPoint, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPixmap, QPixmapCache

from mediastudio.backends.models import Voice
from mediastudio.films.film import Film
from mediastudio.studio.events import Event, VoicesChanged
from mediastudio.timeline.model import PictureClip
from mediastudio.ui.background_cache import BackgroundCache
from mediastudio.ui.studio_link import StudioLink

LEVELS_A_SECOND = 20

_LONGEST_SIDE = 320
_MOST_KEPT = 240  # So many pictures take about 60 MB.


class FilmLookups(BackgroundCache):
    def __init__(self, link: StudioLink, parent: QObject) -> None:
        super().__init__(parent, _MOST_KEPT)
        self._link = link
        link.announced.connect(self._on_event)

    def picture(self, clip: PictureClip) -> QImage | None:
        """The whole of its first frame."""
        return self.get(
            "picture", (clip.source, clip.start), lambda: asyncio.to_thread(_picture, clip.source, clip.start)
        )

    def thumbnail(self, clip: PictureClip, size: QSize, scale: float) -> QPixmap | None:
        """The part of its first frame that fills `size`, for a screen of that `scale`."""
        if (picture := self.picture(clip)) is None:
            return None
        key = f"film-{picture.cacheKey()}-{clip.focus}-{size.width()}x{size.height()}-{scale}"
        if not QPixmapCache.find(key, pixmap := QPixmap()):
            part = part_in_frame(QSizeF(picture.size()), QSizeF(size), clip.focus).toRect()
            smooth = picture.copy(part).scaled(size * scale, mode=Qt.TransformationMode.SmoothTransformation)
            pixmap = QPixmap.fromImage(smooth)
            pixmap.setDevicePixelRatio(scale)
            QPixmapCache.insert(key, pixmap)
        return pixmap

    def levels(self, sound: Path) -> bytes | None:
        """`LEVELS_A_SECOND` peaks for each second, with the highest at 255."""
        return self.get("levels", sound, lambda: asyncio.to_thread(_levels, sound))

    def voice(self, name: str) -> Voice | None:
        """An empty name is the usual voice."""
        return self.get("voice", name, lambda: self._link.run(self._link.studio.film_sources.voice(name)))

    def voice_name(self, name: str) -> str:
        if voice := self.voice(name):
            return voice.name
        return "Unlisted voice" if self.has_tried("voice", name) else "…"

    def _on_event(self, event: Event) -> None:
        if isinstance(event, VoicesChanged):
            self.outdate(["voice"])


def shape_of(film: Film) -> QSizeF:
    return QSizeF(*map(int, film.aspect_ratio.split(":")))


def part_in_frame(picture: QSizeF, frame: QSizeF, focus: tuple[float, float]) -> QRectF:
    """The part of a picture that fills a frame of that shape, as near to the focal point as it can be."""
    size = frame.scaled(picture, Qt.AspectRatioMode.KeepAspectRatio)
    left = min(max(focus[0] * picture.width() - size.width() / 2, 0), picture.width() - size.width())
    top = min(max(focus[1] * picture.height() - size.height() / 2, 0), picture.height() - size.height())
    return QRectF(left, top, size.width(), size.height())


def draw_tiled(painter: QPainter, room: QRect, tile: QPixmap, origin: QPoint) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tile)
    painter.setBrushOrigin(origin)
    painter.drawRoundedRect(room, 5, 5)
    painter.setBrushOrigin(0, 0)


def draw_widened(painter: QPainter, room: QRect, tile: QPixmap) -> None:
    """Draws the tile in the middle, and stretches its first and last columns to the ends of the room."""
    middle = QRect(QPoint(), tile.deviceIndependentSize().toSize())
    middle.moveCenter(room.center())
    shape = QPainterPath()
    shape.addRoundedRect(room, 5, 5)
    left_half = room.adjusted(0, 0, -(room.width() // 2), 0)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipPath(shape)
    painter.drawPixmap(room, tile, QRect(tile.width() - 1, 0, 1, tile.height()))
    painter.drawPixmap(left_half, tile, QRect(0, 0, 1, tile.height()))
    painter.drawPixmap(middle, tile)
    painter.restore()


# The functions below run on a worker thread.


def _picture(path: Path, seconds: float) -> QImage:
    from mediastudio.media.images import flatten, load_image
    from mediastudio.media.video import poster
    from mediastudio.timeline.sources import describe

    is_video = describe(path).kind == "video"
    frame = poster(path, seconds, _LONGEST_SIDE) if is_video else load_image(path, _LONGEST_SIDE)
    frame.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    pixels = flatten(frame, "black").convert("RGBA").tobytes()
    image = QImage(pixels, frame.width, frame.height, QImage.Format.Format_RGBA8888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def _levels(path: Path) -> bytes:
    from mediastudio.media.audio import levels

    peaks = levels(path, LEVELS_A_SECOND)
    return bytes((peaks / peaks.max(initial=1e-3) * 255).astype("uint8"))
