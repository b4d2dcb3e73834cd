"""Choosing a value that should not be typed: a voice, one of a list, or a file."""

import functools
from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QWidget

from mediastudio.backends.models import Model
from mediastudio.catalog.fields import Kind
from mediastudio.catalog.labels import choice_labels
from mediastudio.catalog.parsing import parse_text
from mediastudio.ui.form.asset_picker import kinds_for, pick_asset
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.voices.voice_picker import pick_voice, voices_for
from mediastudio.ui.widgets.dialogs import choose_file
from mediastudio.ui.widgets.menus import add_choice, let_scroll, new_menu
from mediastudio.voices.search import comes_first
from mediastudio.workflows.links import Use
from mediastudio.workflows.templates import compared
from mediastudio.workflows.workflow import cell_text

MOST_VOICES_IN_MENU = 12

OnChosen = Callable[[str], object]


def is_chosen_from_menu(use: Use) -> bool:
    return use.is_voice or use.field.file_media is not None or use.field.kind in (Kind.CHOICE, Kind.BOOLEAN)


async def value_menu(parent: QWidget, link: StudioLink, use: Use, present: str, on_chosen: OnChosen) -> QMenu:
    """The menu gives `on_chosen` the text for a cell or a value."""
    if use.is_voice:
        return await voice_menu(parent, link, use.model, present, on_chosen)
    menu = new_menu(parent)
    field = use.field

    async def from_library() -> None:
        if asset := await pick_asset(parent, link, field):
            on_chosen(asset.id)

    async def browse() -> None:
        if path := await choose_file(
            parent, f"Choose a file for {field.label}", kinds_for(field.file_media or "")
        ):
            on_chosen(str(path))

    if field.file_media is not None:
        menu.addAction("From the library…", lambda: spawn(from_library()))
        menu.addAction("Browse…", lambda: spawn(browse()))
        return menu
    let_scroll(menu)
    choices = field.choices or [True, False]
    for choice, label in zip(
        choices, choice_labels(choices) if field.choices else ["On", "Off"], strict=True
    ):
        is_chosen = bool(present) and parse_text(field, present) == choice
        add_choice(menu, label, is_chosen, functools.partial(on_chosen, cell_text(choice)))
    if field.takes_colours and field.hint == "palette":
        # A cell is read by people, so it holds the name. Each job is given the colours.
        for name, _colours in (await link.run(link.studio.looks.saved())).palettes:
            add_choice(menu, name, compared(name) == compared(present), functools.partial(on_chosen, name))
    return menu


async def voice_menu(
    parent: QWidget, link: StudioLink, model: Model, present: str, on_chosen: OnChosen
) -> QMenu:
    """The voices that are ready to speak, and the way to all the others."""
    [chosen] = await link.run(link.studio.voices.find([present])) if present else [None]
    voices = [voice for voice in await voices_for(link, model) if comes_first(voice)][:MOST_VOICES_IN_MENU]
    if chosen and chosen.id not in [voice.id for voice in voices]:
        voices.insert(0, chosen)

    async def search() -> None:
        if voice := await pick_voice(parent, link, model):
            on_chosen(voice.id)

    menu = new_menu(parent)
    for voice in voices:
        is_chosen = chosen is not None and chosen.id == voice.id
        words = " · ".join(filter(None, [voice.name, voice.description.partition(" · ")[0][:40]]))
        # A voice that is chosen again keeps its spelling, so that nothing goes out of date.
        add_choice(menu, words, is_chosen, functools.partial(on_chosen, present if is_chosen else voice.id))
    menu.addSeparator()
    menu.addAction("Hear and find voices…", lambda: spawn(search()))
    return menu
