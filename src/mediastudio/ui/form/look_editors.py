"""Editors for the fields that a schema marks as a palette, a colour, a typeface, a caption look or a logo."""

from typing import Any

from mediastudio.catalog.fields import LOGO_HINT, UNSET, Field, Kind
from mediastudio.library.asset import is_asset_id
from mediastudio.studio.events import Event, LooksChanged
from mediastudio.timeline.caption_style import LOOKS, SAVED_LOOK, TYPEFACES, USUAL_STYLE, colour_code
from mediastudio.ui.form.field_row import Editor
from mediastudio.ui.form.file_editor import FileEditor
from mediastudio.ui.form.simple_editors import as_text
from mediastudio.ui.looks.colour_choices import ColourChoices
from mediastudio.ui.looks.palette_picker import PalettePicker
from mediastudio.ui.looks.samples import CaptionLookPicker, TypefacePicker
from mediastudio.ui.looks.tiles import TileChoices
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.layout import row

_COLOUR_NAMES = ("white", "black", "yellow", "green", "blue", "violet", "red")


class _PickedEditor(Editor):
    _value: Any = UNSET

    def value(self) -> Any:
        return self._value

    def set_value(self, value: Any) -> None:
        self._value = value if self._show(value) else UNSET

    def _show(self, value: Any) -> bool:
        """Returns whether it could. The row holds a value that it could not, and says so."""
        raise NotImplementedError

    def _choose(self, value: str) -> None:
        self.set_value(value)
        self.edited.emit()


class PaletteEditor(_PickedEditor):
    def _build(self) -> None:
        self.picker = PalettePicker(self.context.link, self.field.label)
        self.picker.chosen.connect(self._choose)
        self.setFocusProxy(self.picker)
        row(self.picker, on=self)

    def _show(self, value: Any) -> bool:
        self.picker.show_palette(as_text(value))
        return isinstance(value, str)


class ColourEditor(_PickedEditor):
    def _build(self) -> None:
        self.picker = ColourChoices(self.field.label, _COLOUR_NAMES, self._choose)
        self.setFocusProxy(self.picker)
        row(self.picker, on=self)

    def _show(self, value: Any) -> bool:
        code = colour_code(as_text(value))
        self.picker.show_colour(code or "")
        return code is not None


class _TilesEditor(_PickedEditor):
    def _build(self) -> None:
        self.picker = self._make_picker()
        self.picker.chosen.connect(self._choose)
        self.setFocusProxy(self.picker)
        row(self.picker, on=self)

    def _make_picker(self) -> TileChoices[Any]:
        raise NotImplementedError

    def _show(self, value: Any) -> bool:
        self.picker.mark(value)
        return value in self.field.choices


class TypefaceEditor(_TilesEditor):
    def _make_picker(self) -> TileChoices[Any]:
        return TypefacePicker(self.context.link, self.field.label, self.field.choices)


class CaptionLookEditor(_TilesEditor):
    def _make_picker(self) -> TileChoices[Any]:
        usual = next((look for look in LOOKS if look == self.field.schema.get("x-usual")), USUAL_STYLE.look)
        return CaptionLookPicker(self.context.link, self.field.label, self.field.choices, usual)


class LogoEditor(FileEditor):
    """A file field that offers the saved logo, and offers to save the picture that it holds."""

    def _build(self) -> None:
        super()._build()
        self._saved_id = ""
        self._saved_task = LatestTask(self)
        self.own_button = button("My logo", lambda: self._choosing_task.start(self._use_own()), "link")
        self.save_button = button("Save as my logo", lambda: self._choosing_task.start(self._save()), "link")
        self.links.insertWidget(0, self.own_button)
        self.links.insertWidget(self.links.count() - 1, self.save_button)
        self._link.announced.connect(self._on_event)
        self._saved_task.start(self._load_saved())

    def _on_event(self, event: Event) -> None:
        if isinstance(event, LooksChanged):
            self._saved_task.start(self._load_saved())

    async def _load_saved(self) -> None:
        logo = (await self._link.run(self._link.studio.looks.saved())).logo
        self._saved_id = logo.id if logo else ""
        self._show_offers()

    async def _use_own(self) -> None:
        self.take([(await self._link.run(self._link.studio.looks.logo_to_use())).id])

    async def _save(self) -> None:
        await self._link.run(self._link.studio.looks.save_logo(self._file))

    def _show_offers(self) -> None:
        is_picture = is_asset_id(as_text(self._file)) and not self.problem.text()
        can_save = is_picture and self._file != self._saved_id
        self.own_button.setVisible(bool(self._saved_id) and self._file is UNSET)
        self.save_button.setVisible(can_save)
        self.detail.setVisible(self._file is not UNSET and not can_save)


def look_editor_for(field: Field) -> type[Editor] | None:
    """None for any other field, and for one whose choices cannot all be drawn."""
    if field.takes_colours:
        return PaletteEditor if field.hint == "palette" else ColourEditor
    if field.kind is Kind.FILE:
        return LogoEditor if field.hint == LOGO_HINT else None
    editor, known = {
        "typeface": (TypefaceEditor, TYPEFACES),
        "caption_style": (CaptionLookEditor, (SAVED_LOOK, *LOOKS)),
    }.get(field.hint, (None, ()))
    return editor if field.choices and all(choice in known for choice in field.choices) else None
