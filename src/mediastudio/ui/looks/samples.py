"""Typefaces and caption looks, chosen from samples that the real drawing makes."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QRect, QRectF, QSize
from PySide6.QtGui import QPainter

from mediastudio.studio.events import CaptionStyleChanged, Event
from mediastudio.timeline.caption_style import LOOKS, SAVED_LOOK, TYPEFACES, USUAL_STYLE
from mediastudio.timeline.model import CaptionLook, Typeface
from mediastudio.ui.looks.tiles import TILE_PICTURE, PictureTile, TileChoices, image_of
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.painting import fill_rounded, outline_rounded

_TYPE_SAMPLE = QSize(72, 32)
_SHARPNESS = 1.25  # A tile may be a little wider than `TILE_PICTURE`.


class _TypefaceTile(PictureTile):
    def __init__(self, font: Typeface) -> None:
        super().__init__(font.title(), _TYPE_SAMPLE.height(), is_named=False)

    def _paint_picture(self, painter: QPainter, room: QRect) -> None:
        fill_rounded(painter, room, "field", radius=6)
        outline_rounded(painter, room, "field_line", radius=6)
        if self.picture is None:
            return
        letters = self.picture.copy()
        with QPainter(letters) as tint:
            tint.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            tint.fillRect(letters.rect(), colour("text"))
        target = QRect(room.topLeft(), _TYPE_SAMPLE)
        target.moveCenter(room.center())
        painter.drawImage(QRectF(target), letters)


class TypefacePicker(TileChoices[Typeface]):
    def __init__(self, link: StudioLink, name: str, fonts: Sequence[Typeface] = TYPEFACES) -> None:
        super().__init__(name, len(TYPEFACES), {font: _TypefaceTile(font) for font in fonts})
        self._drawing_task = LatestTask(self)
        self._drawing_task.start(self._draw(link))

    async def _draw(self, link: StudioLink) -> None:
        size = _TYPE_SAMPLE * self.devicePixelRatioF()
        for font, tile in self.tiles.items():
            sample = link.studio.look_previews.of_typeface(font, (size.width(), size.height()))
            tile.show_picture(image_of(await link.run(sample)))


class CaptionLookPicker(TileChoices[str]):
    """Each sample is the saved style in another look, which is what a model would draw."""

    def __init__(self, link: StudioLink, name: str, looks: Sequence[str], usual_look: CaptionLook) -> None:
        """`usual_look` is what "saved" gives while no style has been saved."""
        names = {look: "Saved style" if look == SAVED_LOOK else look.title() for look in looks}
        tiles = {look: PictureTile(words) for look, words in names.items()}
        super().__init__(name, 3 if len(tiles) == 3 else 2, tiles)
        self._link = link
        self._unsaved_style = replace(USUAL_STYLE, look=usual_look)
        self._drawing_task = LatestTask(self)
        self._drawing_task.start(self._draw())
        link.announced.connect(self._on_event)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, CaptionStyleChanged):
            self._drawing_task.start(self._draw())

    async def _draw(self) -> None:
        studio = self._link.studio
        saved = await self._link.run(studio.captions.style(self._unsaved_style))
        styles = {SAVED_LOOK: saved} | {str(look): replace(saved, look=look) for look in LOOKS}
        size = TILE_PICTURE * (self.devicePixelRatioF() * _SHARPNESS)
        for look, tile in self.tiles.items():
            sample = studio.look_previews.of_captions(styles[look], (size.width(), size.height()))
            tile.show_picture(image_of(await self._link.run(sample)))
