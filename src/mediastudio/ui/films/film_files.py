"""Starting, opening, renaming and deleting films."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.films.film import Film
from mediastudio.library.amounts import counted
from mediastudio.library.asset import PERSON, Asset
from mediastudio.ui.films.draft import FilmDraft
from mediastudio.ui.widgets.dialogs import ask_text, choose_file
from mediastudio.ui.widgets.menus import add_choice, let_scroll, new_menu, pop_below
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.voices.script import Script
from mediastudio.workflows.templates import unused_name

_LAST_FILM = "last_film"


class FilmFiles:
    def __init__(self, draft: FilmDraft, status_area: StatusArea, window_settings: QSettings) -> None:
        self._draft = draft
        self._status_area = status_area
        self._window_settings = window_settings
        self._run = draft.link.run
        self._store = draft.link.studio.film_store
        self._studio = draft.link.studio
        draft.opened.connect(lambda: window_settings.setValue(_LAST_FILM, draft.film.id))

    async def open_last(self) -> None:
        """Opens the film that was open before, or else the latest, or else a new one."""
        ids = [each.id for each in await self._run(self._store.listing())]
        last = self._window_settings.value(_LAST_FILM)
        await (self.open(str(last) if last in ids else ids[0]) if ids else self.new())

    async def open(self, film_id: str) -> None:
        if film_id != self._draft.film.id:  # Opening it again would lose its undo.
            await self._draft.open(await self._run(self._store.get(film_id)))

    async def new(self) -> None:
        await self._draft.save()
        await self._draft.open(await self._run(self._studio.film_sources.blank()))

    async def add(self, film: Film) -> None:
        await self._draft.save()
        await self._draft.open(await self._run(self._store.put(replace(film, id=""))))

    async def add_from_script(self, script: Script) -> None:
        await self.add(await self._run(self._studio.film_sources.from_script(script)))

    async def open_render(self, asset: Asset) -> None:
        if (film := await self._run(self._store.of_asset(asset))) is None:
            raise StudioError("film_not_found", f"{asset.filename} was not made from a film.")
        await (self.open(film.id) if film.id else self.add(film))

    async def import_file(self, path: Path | None = None) -> None:
        if path := path or await choose_file(self._status_area, "Open a film's JSON", ["json"]):
            await self.add(await self._run(self._store.read_file(path)))

    async def duplicate(self) -> None:
        await self.add(self._draft.film)

    async def other_names(self) -> Sequence[str]:
        return [
            each.name for each in await self._run(self._store.listing()) if each.id != self._draft.film.id
        ]

    async def rename(self) -> None:
        taken = await self.other_names()
        name = await ask_text(
            self._status_area,
            title="Rename the film",
            label="Name",
            yes="Rename",
            text=self._draft.film.name,
            longest=200,
            problem_in=lambda text: "" if unused_name(text, taken) == text else "Another film has that name.",
        )
        if name:
            self._draft.change(name=name)

    async def delete(self) -> None:
        await self._draft.save()
        deleted = self._draft.film
        await self._run(self._store.delete(deleted.id))
        await self.open_last()

        async def put_back() -> None:
            await self._draft.open(await self._run(self._store.put(deleted)))

        undo = ("Undo", lambda: self._status_area.attempt(put_back))
        self._status_area.say(f"Deleted {deleted.name}. What it made stays in the Library.", undo)

    async def offer(self, anchor: QWidget) -> None:
        await self._draft.save()
        listed = await self._run(self._store.listing())
        menu = new_menu(anchor)
        let_scroll(menu)
        commands = {
            "New film": self.new,
            "Open a film's JSON…": self.import_file,
            "Rename…": self.rename,
            "Duplicate": self.duplicate,
            "Delete": self.delete,
        }
        for words, command in commands.items():
            menu.addAction(words, functools.partial(self._status_area.attempt, command))
        menu.addSeparator()
        for each in listed:
            by = "" if each.author == PERSON else f" · by {each.author}"
            open_it = functools.partial(self._status_area.attempt, functools.partial(self.open, each.id))
            words = f"{each.name[:36]} · {counted(each.shots, 'shot')}{by}"
            add_choice(menu, words, each.id == self._draft.film.id, open_it)
        pop_below(menu, anchor)
