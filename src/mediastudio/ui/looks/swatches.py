"""A swatch for each palette: the built-in ones, the person's own, and any other that has been shown."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter

from mediastudio.studio.events import Event, LooksChanged
from mediastudio.timeline.palettes import PALETTES, Palette, read_palette
from mediastudio.ui.looks.tiles import PictureTile, TileChoices, draw_rounded_picture, image_of
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.labels import tooltip
from mediastudio.ui.widgets.painting import outline_rounded, set_font_size
from mediastudio.workflows.templates import compared

UNSAVED_NAME = "Other colours"
_HEIGHT = 32
_SAMPLE_SIZE = (80, 64)


class _PaletteTile(PictureTile):
    def __init__(self, colours: Palette) -> None:
        super().__init__("", _HEIGHT, is_named=False)
        self._colours = colours

    def _paint_picture(self, painter: QPainter, room: QRect) -> None:
        if self.picture:
            draw_rounded_picture(painter, room, self.picture)
        outline_rounded(painter, room, "field_line", radius=6)
        set_font_size(painter, 12)
        font = painter.font()
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor(self._colours.ink))
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter, "Aa")


class PaletteSwatches(TileChoices[str]):
    """A swatch's value is a built-in palette's name, or else the colours themselves."""

    shown = Signal()  # Another swatch is ticked, or its name has changed.

    def __init__(self, link: StudioLink, name: str, columns: int = len(PALETTES)) -> None:
        super().__init__(name, columns)
        self._link = link
        self._text = ""
        self.saved: dict[str, Palette] = {}  # By name.
        self._unsaved: Palette | None = None  # Its swatch stays, so that the person can go back to it.
        self._loading_task = LatestTask(self)
        self._drawing_task = LatestTask(self)
        self.chosen.connect(self.show_palette)
        link.announced.connect(self._on_event)
        self._refresh()
        self._loading_task.start(self._load())

    @property
    def present_name(self) -> str:
        return next((tile.accessibleName() for tile in self.tiles.values() if tile.isChecked()), "")

    def show_palette(self, text: str) -> None:
        """Takes any value of a palette field."""
        self._text = text
        self._refresh()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, LooksChanged):
            self._loading_task.start(self._load())

    async def _load(self) -> None:
        self.saved = dict((await self._link.run(self._link.studio.looks.saved())).palettes)
        self._refresh()

    def _refresh(self) -> None:
        word = compared(self._text)
        named = (colours for name, colours in self.saved.items() if compared(name) == word)
        present = read_palette(self._text) or next(named, None)
        if present and word not in PALETTES and present not in self.saved.values():
            self._unsaved = present
        listed = {name: (name.title(), colours) for name, colours in PALETTES.items()}
        listed |= {colours.codes: (name, colours) for name, colours in self.saved.items()}
        if self._unsaved:
            listed.setdefault(self._unsaved.codes, (UNSAVED_NAME, self._unsaved))
        if list(listed) != list(self.tiles):
            self.set_tiles(
                {value: self.tiles.get(value) or _PaletteTile(listed[value][1]) for value in listed}
            )
            self._drawing_task.start(self._draw())
        for value, (name, _colours) in listed.items():
            self.tiles[value].setAccessibleName(name)
            self.tiles[value].setToolTip(tooltip(name))
        self.mark(word if word in PALETTES else present and present.codes)
        self.shown.emit()

    async def _draw(self) -> None:
        for value, tile in self.tiles.items():
            if tile.picture is None:
                sample = self._link.studio.look_previews.of_palette(value, _SAMPLE_SIZE)
                tile.show_picture(image_of(await self._link.run(sample)))
