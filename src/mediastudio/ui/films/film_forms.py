"""The forms for what the whole film has: its music, its logo and its look."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, get_args

from PySide6.QtWidgets import QWidget

from mediastudio.films.document import FILM_FIELDS
from mediastudio.films.film import Corner, Logo, Music
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.studio.events import Event, LooksChanged
from mediastudio.ui.films.context import FilmContext
from mediastudio.ui.films.fields import (
    ChoiceField,
    FilmField,
    PaletteField,
    PercentField,
    ProseField,
    SecondsField,
    TypefaceField,
)
from mediastudio.ui.films.file_choice import PICTURE, SOUND
from mediastudio.ui.films.shot_text import file_name, without_ids
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.formatting import shortened
from mediastudio.ui.widgets.labels import FileName, WrappingLabel
from mediastudio.ui.widgets.layout import column, discard, row
from mediastudio.ui.widgets.thumbnail import Thumbnail

_MARGINS = (16, 0, 16, 12)


def _problems_with(context: FilmContext, what: str) -> str:
    """The plan starts each problem with the name of what it is about."""
    planned = context.draft.planned
    messages = (error.message for error in (planned.shown.plan.problems if planned else ()))
    own = (each.removeprefix(f"{what}: ") for each in messages if each.startswith(f"{what}: "))
    return shortened(without_ids(" ".join(own)))


class _FileSettingForm(QWidget):
    """A file that the film has at most one of, and the fields that apply once it has."""

    def __init__(
        self,
        context: FilmContext,
        name: Literal["music", "logo"],
        blank: Music | Logo,
        kinds: tuple[str, ...],
    ) -> None:
        super().__init__()
        self._context = context
        self._name = name
        self._blank = blank
        self._fields: list[FilmField] = []
        self.file_button = context.files.button(
            name.title(), kinds, lambda: self._use, remove=lambda: context.draft.change(None, **{name: None})
        )
        self.fault = WrappingLabel(role="error")
        self._links = row(spacing=16)
        self.setFocusProxy(self.file_button)

    def refresh(self) -> None:
        planned = self._context.draft.planned
        if file := self._present.file:
            self.file_button.show_choice(file_name(file, planned.shown.plan.files if planned else {}))
        else:
            self.file_button.show_choice("", "Choose or drop a file")
        self.fault.say(_problems_with(self._context, self._name.title()))
        for field in self._fields:
            field.setVisible(bool(file))
            field.refresh()

    @property
    def _present(self) -> Music | Logo:
        present: Music | Logo | None = getattr(self._context.draft.film, self._name)
        return present or self._blank

    def _lay_out(self, advice: str, *fields: FilmField) -> None:
        self._fields = list(fields)
        parts = (self.file_button, self._links, self.fault, *fields, WrappingLabel(advice, "muted"), None)
        column(*parts, on=self, spacing=12, margins=_MARGINS)

    def _field(self, name: str, is_dragged: bool = False) -> tuple[Callable[[], Any], Callable[[Any], None]]:
        def write(value: Any) -> None:
            changed = replace(self._present, **{name: value})
            self._context.draft.change((self._name, name) if is_dragged else None, **{self._name: changed})

        return lambda: getattr(self._present, name), write

    def _use(self, asset: Asset) -> None:
        self._field("file")[1](asset.id)


class MusicForm(_FileSettingForm):
    def __init__(self, context: FilmContext) -> None:
        super().__init__(context, "music", Music(""), SOUND)
        read_start, write_start = self._field("start")
        self.volume = PercentField("Volume", *self._field("volume", is_dragged=True), highest=2)
        self.start = SecondsField("Play it from", read_start, lambda seconds: write_start(seconds or 0))
        advice = "Music loops or is cut to the film, drops under speech, and fades out at the end."
        self._lay_out(advice, self.volume, self.start)


class LogoForm(_FileSettingForm):
    def __init__(self, context: FilmContext) -> None:
        super().__init__(context, "logo", Logo(""), PICTURE)
        corners = {corner: corner.replace("_", " ").capitalize() for corner in get_args(Corner)}
        self.corner = ChoiceField("Corner", corners, *self._field("position"))
        self.size_field = PercentField(
            "Size", *self._field("size", is_dragged=True), lowest=0.02, highest=0.5
        )
        self.opacity = PercentField("Opacity", *self._field("opacity", is_dragged=True))
        self._saved_id = ""
        self._saved_task = LatestTask(self)
        self.own_button = button("Use my logo", lambda: context.status_area.attempt(self._use_own), "link")
        self.save_button = button("Save as my logo", lambda: context.status_area.attempt(self._save), "link")
        self._links.addWidget(self.own_button)
        self._links.addWidget(self.save_button)
        self._links.addStretch(1)
        self._lay_out(
            "It is shown throughout, and keeps its transparency.", self.corner, self.size_field, self.opacity
        )
        context.link.announced.connect(self._on_event)
        self._saved_task.start(self._load_saved())

    def refresh(self) -> None:
        super().refresh()
        self._show_offers()

    def _show_offers(self) -> None:
        file = self._present.file
        self.own_button.setVisible(self._saved_id not in ("", file))
        self.save_button.setVisible(is_asset_id(file) and file != self._saved_id)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, LooksChanged):
            self._saved_task.start(self._load_saved())

    async def _load_saved(self) -> None:
        link = self._context.link
        logo = (await link.run(link.studio.looks.saved())).logo
        self._saved_id = logo.id if logo else ""
        self._show_offers()

    async def _use_own(self) -> None:
        link = self._context.link
        self._use(await link.run(link.studio.looks.logo_to_use()))

    async def _save(self) -> None:
        link = self._context.link
        await link.run(link.studio.looks.save_logo(self._present.file))


class LookForm(QWidget):
    def __init__(self, context: FilmContext) -> None:
        super().__init__()
        self._context = context
        self._listed: object = None  # The references that have rows.
        field = context.film_field
        self.look = ProseField(
            "Look of generated shots",
            "Such as: soft watercolour, warm evening light",
            *field("look", is_typed=True),
        )
        self.add_button = context.files.button("Reference picture", PICTURE, lambda: self._add_reference)
        self.add_button.show_choice("", "Add or drop a picture")
        self.fault = WrappingLabel(role="error")
        self.colours = PaletteField(context.link, "Title colours", *field("palette"))
        self.colours_fault = WrappingLabel(role="error")
        self.typeface = TypefaceField(context.link, "Typeface", *field("font"))
        self.references = QWidget()
        self._references_column = column(self.references)
        self.setFocusProxy(self.colours)
        column(
            self.colours,
            self.colours_fault,
            self.typeface,
            self.look,
            WrappingLabel("These words follow the prompt of every generated shot.", "muted"),
            FilmField("Reference pictures", self.add_button),
            self._references_column,
            self.fault,
            WrappingLabel(
                "They go to every shot whose model takes them, so that characters stay the same.", "muted"
            ),
            None,
            on=self,
            spacing=12,
            margins=_MARGINS,
        )

    def refresh(self) -> None:
        for field in (self.look, self.colours, self.typeface):
            field.refresh()
        self.colours_fault.say(_problems_with(self._context, "Title colours"))
        draft = self._context.draft
        files = draft.planned.shown.plan.files if draft.planned else {}
        self.fault.say(_problems_with(self._context, "Reference"))
        self.add_button.setVisible(len(draft.film.references) < FILM_FIELDS["references"]["maxItems"])
        listed = [(name, name in files) for name in draft.film.references]
        if listed == self._listed:
            return
        self._listed = listed
        discard(self.references)
        self.references = QWidget()
        rows = column(on=self.references, spacing=4)
        for name in draft.film.references:
            thumbnail = Thumbnail(self._context.link, width=40, height=40)
            thumbnail.show_icon("image")
            if name in files and (asset := files[name].asset):
                thumbnail.show_asset(asset)
            words = file_name(name, files)
            remove = IconButton(
                "x", "Remove the reference picture", functools.partial(self._remove_reference, name)
            )
            rows.addLayout(row(thumbnail, FileName(words), None, remove))
        self._references_column.addWidget(self.references)
        self.references.setVisible(bool(listed))

    def _add_reference(self, asset: Asset) -> None:
        draft = self._context.draft
        draft.change(references=tuple(dict.fromkeys([*draft.film.references, asset.id])))

    def _remove_reference(self, name: str) -> None:
        draft = self._context.draft
        draft.change(references=tuple(each for each in draft.film.references if each != name))
