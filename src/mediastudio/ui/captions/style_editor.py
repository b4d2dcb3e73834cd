"""The editor of a caption style, with a live preview on a real frame."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.studio.events import CaptionStyleChanged, Event
from mediastudio.timeline.caption_style import (
    LARGEST_SIZE,
    LOOKS,
    POSITIONS,
    SMALLEST_SIZE,
    USUAL_STYLE,
)
from mediastudio.timeline.model import CaptionStyle, Timeline
from mediastudio.ui.looks.colour_choices import ColourChoices
from mediastudio.ui.looks.samples import TypefacePicker
from mediastudio.ui.looks.tiles import TILE_PICTURE, PictureTile, TileChoices, draw_rounded_picture, image_of
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.buttons import Chips, button
from mediastudio.ui.widgets.dialogs import field
from mediastudio.ui.widgets.inputs import Slider
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.painting import fill_rounded

if TYPE_CHECKING:
    from PIL import Image

    from mediastudio.timeline.caption_preview import CaptionPreview

WIDTH = 400
_PREVIEW_HEIGHT = 260
_ROW_HEIGHT = 28
_SIZE_STEPS = 20  # In a size of 1.
_TEXT_COLOURS = ("white", "yellow", "black")
_HIGHLIGHT_COLOURS = ("violet", "blue", "green", "yellow", "red")


class _PreviewView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview of the captions")
        self.setFixedSize(WIDTH, _PREVIEW_HEIGHT)
        self.picture: QImage | None = None
        self.problem = ""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fill_rounded(painter, self.rect(), "rail")
            if self.problem:
                painter.setPen(colour("muted"))
                wrapped = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(20, 20, -20, -20), wrapped, self.problem)
            elif self.picture:
                size = self.picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
                room = QRect(self.rect().topLeft(), size)
                room.moveCenter(self.rect().center())
                draw_rounded_picture(painter, room, self.picture)


class CaptionStyleEditor(QWidget):
    """It opens on the saved style, unless it is given another. Only its Save button changes the saved one."""

    changed = Signal(object)  # The style, after the person has changed it.

    def __init__(self, link: StudioLink, style: CaptionStyle | None = None) -> None:
        super().__init__()
        self._link = link
        self.caption_style = style or USUAL_STYLE
        self._follows_saved = style is None  # Until the person changes something.
        self._saved: CaptionStyle | None = None
        self._preview: CaptionPreview | None = None
        self._loading_task = LatestTask(self)
        self._drawing_task = LatestTask(self)
        self._saved_style_task = LatestTask(self)
        self._is_drawing_stale = False

        self.view = _PreviewView()
        self.looks = TileChoices("Look", len(LOOKS), {each: PictureTile(each.title()) for each in LOOKS})
        self.looks.chosen.connect(lambda look: self._change(look=look))
        self.fonts = TypefacePicker(link, "Typeface")
        self.fonts.chosen.connect(lambda font: self._change(font=font))
        self.size_slider = Slider("Size")
        self.size_slider.setRange(round(SMALLEST_SIZE * _SIZE_STEPS), round(LARGEST_SIZE * _SIZE_STEPS))
        self.size_slider.valueChanged.connect(lambda steps: self._change(size=steps / _SIZE_STEPS))
        self._size_label = Label(role="small")
        self._size_label.setFixedSize(40, _ROW_HEIGHT)
        self.positions: Chips[str] = Chips(
            {each: each.title() for each in POSITIONS}, lambda: self._change(position=self.positions.value)
        )
        self.colours = ColourChoices("Text colour", _TEXT_COLOURS, lambda code: self._change(colour=code))
        self.highlight_colours = ColourChoices(
            "Highlight colour", _HIGHLIGHT_COLOURS, lambda code: self._change(highlight_colour=code)
        )
        self._highlight_field = QWidget()
        self.save_button = button("Save style", lambda: self._saved_style_task.start(self._save()))
        self.save_button.setToolTip("Captions start from this style from now on")
        self._lay_out()
        self._show_style()
        link.announced.connect(self._on_event)
        self._saved_style_task.start(self._load_saved())

    def show_timeline(self, build: Callable[[], Timeline]) -> None:
        """Previews a frame of the timeline that `build` gives. That is called in another thread."""
        self._loading_task.start(self._load(build))

    def set_style(self, style: CaptionStyle) -> None:
        """It sends no `changed`."""
        self._follows_saved = False
        self.caption_style = style
        self._show_style()

    def _lay_out(self) -> None:
        column(field("Highlight", self.highlight_colours), on=self._highlight_field)
        placing = row(
            field("Size", row(self.size_slider, self._size_label)), field("Position", self.positions)
        )
        placing.setStretch(0, 1)
        self.positions.setFixedHeight(_ROW_HEIGHT)
        colours = row(field("Colour", self.colours), self._highlight_field, None, spacing=12)
        colours.addWidget(self.save_button, alignment=Qt.AlignmentFlag.AlignBottom)
        column(self.view, self.looks, self.fonts, placing, colours, on=self, spacing=10)
        self.setFixedWidth(WIDTH)

    def _change(self, **changes: Any) -> None:
        before = self.caption_style
        self.set_style(replace(before, **changes))
        if self.caption_style != before:
            self.changed.emit(self.caption_style)

    def _show_style(self) -> None:
        style = self.caption_style
        self.looks.mark(style.look)
        self.fonts.mark(style.font)
        self.size_slider.blockSignals(True)
        self.size_slider.setValue(round(style.size * _SIZE_STEPS))
        self.size_slider.blockSignals(False)
        self._size_label.setText(f"{style.size:.0%}")
        self.positions.buttons[style.position].setChecked(True)
        self.colours.show_colour(style.colour)
        self.highlight_colours.show_colour(style.highlight_colour)
        self._highlight_field.setVisible(style.look == "highlight")
        self.save_button.setEnabled(self._saved not in (None, style))
        self.save_button.setText("Saved" if style == self._saved else "Save style")
        self._draw_soon()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, CaptionStyleChanged):
            self._on_saved(event.style)

    def _on_saved(self, style: CaptionStyle) -> None:
        self._saved = style
        if self._follows_saved:
            self.caption_style = style
        self._show_style()

    async def _load_saved(self) -> None:
        self._on_saved(await self._link.run(self._link.studio.captions.style()))

    async def _save(self) -> None:
        await self._link.run(self._link.studio.captions.save_style(self.caption_style))

    async def _load(self, build: Callable[[], Timeline]) -> None:
        longest_side = round(WIDTH * self.devicePixelRatioF())

        def load() -> "CaptionPreview":
            from mediastudio.timeline.caption_preview import CaptionPreview

            return CaptionPreview(build(), longest_side)

        try:
            self._preview = await asyncio.to_thread(load)
        except StudioError as error:
            self._show_problem(error.message)
        else:
            self._draw_soon()

    def _draw_soon(self) -> None:
        """One drawing runs at a time, so dragging the slider does not queue up work."""
        self._is_drawing_stale = True
        if not self._drawing_task.is_busy:
            self._drawing_task.start(self._draw())

    async def _draw(self) -> None:
        while self._is_drawing_stale:
            self._is_drawing_stale = False
            try:
                if preview := self._preview:
                    self.view.picture = _image(await asyncio.to_thread(preview.picture, self.caption_style))
                    self._show_problem("")
                await self._draw_tiles()
            except StudioError as error:
                self._show_problem(error.message)

    async def _draw_tiles(self) -> None:
        """They show the frame's colours once there is a frame."""
        size = TILE_PICTURE * self.devicePixelRatioF()
        pixels = size.width(), size.height()
        for look, tile in self.looks.tiles.items():
            if self._is_drawing_stale:  # The large preview comes first.
                return
            style = replace(self.caption_style, look=look)
            if preview := self._preview:
                tile.show_picture(_image(await asyncio.to_thread(preview.sample, style, pixels)))
            else:
                sample = self._link.studio.look_previews.of_captions(style, pixels)
                tile.show_picture(image_of(await self._link.run(sample)))

    def _show_problem(self, problem: str) -> None:
        self.view.problem = problem
        self.view.update()


def _image(picture: "Image.Image") -> QImage:
    pixels = picture.tobytes()
    return QImage(
        pixels, picture.width, picture.height, 3 * picture.width, QImage.Format.Format_RGB888
    ).copy()
