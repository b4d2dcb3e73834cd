"""Saving, changing and removing the person's own palettes and logo."""

from collections.abc import Callable, Coroutine
from typing import Any

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.catalog.fields import LOGO_HINT, UNSET
from mediastudio.catalog.form import Form
from mediastudio.errors import StudioError
from mediastudio.library.asset import is_asset_id
from mediastudio.studio.looks.saved_palettes import LONGEST_NAME, SavedPalette
from mediastudio.timeline.caption_style import EXAMPLE_CODE
from mediastudio.timeline.palettes import PALETTES, USUAL_PALETTE, Palette, read_palette
from mediastudio.ui.form.field_row import FieldRow, FormContext
from mediastudio.ui.form.file_editor import FileEditor
from mediastudio.ui.looks.colour_choices import ColourEdit
from mediastudio.ui.looks.model_preview import ModelPreviewView
from mediastudio.ui.looks.swatches import PaletteSwatches
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, field, fill_dialog
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column, row, scrolling
from mediastudio.workflows.templates import compared

_SAMPLE_MODEL = "local/image/title-card"
_SAMPLE_INPUT = {"text": "The tide had turned", "subtitle": "A smaller line below it", "resolution": "480p"}
_COLOUR_NAMES = ("Background, top", "Background, bottom", "Glow", "Text")  # In a palette's order.
_PREVIEW_SIZE = (400, 225)
_FIELDS_WIDTH = 340
_SWATCH_COLUMNS = 8
_SWATCHES_HEIGHT = 80
_MESSAGE_HEIGHT = 52  # Room is kept for a message, so that no button moves when one comes.


class OwnLooksDialog(QDialog):
    def __init__(self, parent: QWidget, link: StudioLink, start_from: str = "") -> None:
        super().__init__(parent.window())
        self._link = link
        self._loading_task = LatestTask(self)
        self._working_task = LatestTask(self)
        self._editing = ""  # The name of the saved palette that is being changed.
        self._removed: SavedPalette | None = None
        self._logo_id = ""
        self.last_saved: Palette | None = None
        self.preview = ModelPreviewView(link)
        self.swatches = PaletteSwatches(link, "Palette to change or start from", _SWATCH_COLUMNS)
        self.name = line_edit("Name", "Such as your brand's")
        self.colours = [ColourEdit(name) for name in _COLOUR_NAMES]
        self.message = WrappingLabel()
        self.logo = _logo_editor(link, self)
        self.logo_note = WrappingLabel(role="muted")
        self.restore_button = button(
            "Take it out of the trash", lambda: self._work(self._restore_logo), "link"
        )
        self.remove_button = button("Remove palette", lambda: self._work(self._remove))
        self.undo_button = button("Undo removal", lambda: self._work(self._undo_removal))
        self.copy_button = button("Save as new", lambda: self._work(lambda: self._save(in_place_of="")))
        self.save_button = button("Save palette", lambda: self._work(self._save_and_close), "accent")
        self._lay_out()
        self.name.setMaxLength(LONGEST_NAME)
        self.name.returnPressed.connect(self.save_button.click)
        self.swatches.chosen.connect(self._open)
        self.logo.edited.connect(self._on_logo_edited)
        for colour in self.colours:
            colour.edited.connect(self._show_colours)
        self._open(start_from if read_palette(start_from) else USUAL_PALETTE)
        self._loading_task.start(self._load(start_from))
        self.name.setFocus()

    def _lay_out(self) -> None:
        self.preview.setFixedSize(*_PREVIEW_SIZE)
        held_swatches = QWidget()
        column(self.swatches, None, on=held_swatches)
        swatches = scrolling(held_swatches)
        swatches.setFixedSize(_FIELDS_WIDTH, _SWATCHES_HEIGHT)
        held_message = QWidget()
        held_message.setFixedSize(_FIELDS_WIDTH, _MESSAGE_HEIGHT)
        column(self.message, None, on=held_message)
        colours = [field(name, edit) for name, edit in zip(_COLOUR_NAMES, self.colours, strict=True)]
        palette_side = column(
            field("Change one of yours, or start from any", swatches),
            field("Name", self.name),
            row(*colours[:2]),
            row(*colours[2:]),
            held_message,
            spacing=10,
        )
        logo = field("Your logo", self.logo, self.logo_note, row(self.restore_button, None))
        buttons = row(
            self.remove_button,
            self.undo_button,
            None,
            button("Close", self.reject),
            self.copy_button,
            self.save_button,
        )
        sides = row(palette_side, column(self.preview, logo, None, spacing=14), spacing=24)
        fill_dialog(self, "Your colours and logo", sides, buttons)
        self.undo_button.hide()
        self.restore_button.hide()

    def _palette(self) -> Palette | None:
        codes = [colour.code for colour in self.colours]
        return Palette(*codes) if all(codes) else None

    def _open(self, value: str) -> None:
        """Shows a swatch's colours: a saved palette's to change, or any other's to start from."""
        colours = read_palette(value) or PALETTES[USUAL_PALETTE]
        own = (name for name, saved in self.swatches.saved.items() if saved.codes == value)
        was_editing = self._editing
        self._set_editing(next(own, ""))
        if self._editing or was_editing:
            self.name.setText(self._editing)
        self.swatches.show_palette(value)
        for edit, code in zip(self.colours, colours, strict=True):
            edit.show_colour(code)
        self._show_colours()

    def _set_editing(self, name: str) -> None:
        self._editing = name
        self.remove_button.setVisible(bool(name))
        self.copy_button.setVisible(bool(name))

    def _show_colours(self) -> None:
        colours = self._palette()
        self.save_button.setEnabled(colours is not None)
        self.copy_button.setEnabled(colours is not None)
        if colours is None:
            self.message.say(
                f"Write each colour as a code such as {EXAMPLE_CODE}, or choose it by its swatch.", "error"
            )
            return
        self.message.say(colours.warning, "warning")
        logo = {"logo_url": self._logo_id} if self._logo_id else {}
        self.preview.show_input(_SAMPLE_MODEL, Form({}), _SAMPLE_INPUT | {"palette": colours.codes} | logo)

    def _work(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        async def attempt() -> None:
            try:
                await work()
            except StudioError as error:
                self.message.say(error.message, "error")

        if not self._working_task.is_busy:
            self._working_task.start(attempt())

    async def _load(self, start_from: str) -> None:
        saved = await self._link.run(self._link.studio.looks.saved())
        self.swatches.saved = dict(saved.palettes)
        if saved.logo:
            self.logo.set_value(saved.logo.id)
        self._show_logo(saved.logo.id if saved.logo else "", bool(saved.logo and saved.logo.trashed_at))
        for name, colours in saved.palettes:
            if compared(start_from) in (colours.codes, compared(name)):
                self._open(colours.codes)

    async def _save(self, in_place_of: str) -> None:
        if (colours := self._palette()) is None:
            return
        looks = self._link.studio.looks
        saved = await self._link.run(looks.save_palette(self.name.text(), colours.codes, in_place_of))
        self.last_saved = saved.colours
        self._set_editing(saved.name)
        self.swatches.show_palette(saved.name)
        self.message.say(
            f"Saved as {saved.name}. {colours.warning}", "warning" if colours.warning else "muted"
        )

    async def _save_and_close(self) -> None:
        await self._save(in_place_of=self._editing)
        self.accept()

    async def _remove(self) -> None:
        self._removed = await self._link.run(self._link.studio.looks.remove_palette(self._editing))
        if self.last_saved == self._removed.colours:
            self.last_saved = None
        self._open(USUAL_PALETTE)
        self.undo_button.show()
        self.undo_button.setFocus()
        self.message.say(f"Removed {self._removed.name}. What was made with it keeps its colours.", "muted")

    async def _undo_removal(self) -> None:
        if removed := self._removed:
            await self._link.run(
                self._link.studio.looks.save_palette(removed.name, removed.colours.codes, "")
            )
            self.swatches.saved[removed.name] = removed.colours
            self._open(removed.colours.codes)
        self.name.setFocus()
        self.undo_button.hide()

    def _on_logo_edited(self) -> None:
        """A file that is still being copied in is reported again once it is an asset."""
        value = self.logo.value()
        if value is UNSET or is_asset_id(value):
            spawn(self._save_logo("" if value is UNSET else value))
        elif not self.logo.edit.isHidden():
            self.logo_note.say("Choose a file, drop one, or take one from the library.", "muted")

    async def _save_logo(self, asset_id: str) -> None:
        if asset_id == self._logo_id:
            return
        looks = self._link.studio.looks
        try:
            await self._link.run(looks.save_logo(asset_id) if asset_id else looks.remove_logo())
        except StudioError as error:
            self.logo.set_value(self._logo_id)
            self.logo_note.say(error.message, "error")
        else:
            self._show_logo(asset_id, is_in_trash=False)

    async def _restore_logo(self) -> None:
        logo = await self._link.run(self._link.studio.looks.logo_to_use())
        self._show_logo(logo.id, is_in_trash=False)

    def _show_logo(self, asset_id: str, is_in_trash: bool) -> None:
        self._logo_id = asset_id
        self.restore_button.setVisible(is_in_trash)
        if is_in_trash:
            self.logo_note.say(
                "It is in the trash, and stays there for as long as it is your logo.", "warning"
            )
        elif asset_id:
            self.logo_note.say("Saved. Title cards, audiograms and films offer it as “My logo”.", "muted")
        else:
            self.logo_note.say("A picture with a transparent background works best.", "muted")
        self._show_colours()


def _logo_editor(link: StudioLink, parent: QWidget) -> FileEditor:
    form = Form(
        {"properties": {"logo": {"type": "string", "title": "Your logo", "ui": {"field": LOGO_HINT}}}}
    )
    context = FormContext(link=link, make_editor=FileEditor, make_row=FieldRow, root=form.root, values=dict)
    editor = FileEditor(form.fields[0], context, parent)
    editor.set_value(UNSET)
    editor.edit.setPlaceholderText("Drop a picture here")
    return editor


async def edit_own_looks(parent: QWidget, link: StudioLink, start_from: str = "") -> Palette | None:
    """Returns the palette that the person last saved, if they saved any."""
    dialog = OwnLooksDialog(parent, link, start_from)
    await accepted(dialog)
    return dialog.last_saved
