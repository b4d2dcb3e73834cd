"""Adding shots from a script or from files, and moving, copying and removing them."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.errors import StudioError
from mediastudio.films import edits, starting
from mediastudio.films.film import Film, Shot
from mediastudio.library.asset import Asset
from mediastudio.ui.films.context import FilmContext
from mediastudio.ui.films.file_choice import PICTURE_OR_CLIP
from mediastudio.ui.films.film_files import FilmFiles
from mediastudio.ui.keys import with_keys
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, fill_dialog
from mediastudio.ui.widgets.dragging import Source, sources_in
from mediastudio.ui.widgets.inputs import TextBox
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.voices.script import Line

_NUDGE = 0.1  # Seconds.


class FilmScriptDialog(QDialog):
    def __init__(self, parent: QWidget, text: str) -> None:
        super().__init__(parent.window())
        self.box = TextBox("Script")
        self.box.setPlainText(text)
        self.box.setFixedHeight(240)
        advice = (
            "Each paragraph becomes a shot, or each sentence if there is only one paragraph. "
            "A heading becomes a title card."
        )
        buttons = row(None, button("Cancel", self.reject), button("Make shots", self.accept, "accent"))
        fill_dialog(self, "Type or paste a script", WrappingLabel(advice, "muted"), self.box, buttons)
        self.box.setFocus()


class ShotActions:
    def __init__(self, context: FilmContext, film_files: FilmFiles) -> None:
        self._context = context
        self._draft = context.draft
        self._film_files = film_files
        self._status_area = context.status_area
        self._unused_script = ""  # What was typed in a dialog that was then closed.

    def offer_new_shots(self, anchor: QWidget) -> None:
        menu = new_menu(anchor)
        menu.addAction("Pictures or clips…", self.choose_files)
        menu.addAction("From the library…", self.choose_from_library)
        menu.addAction("A script…", self.write_script)
        menu.addSeparator()
        menu.addAction("A title card", self.add_title)
        menu.addAction("An empty shot, to narrate or generate", self.add_empty)
        pop_below(menu, anchor)

    def offer_for_shot(self, at: QPoint) -> None:
        if self._draft.shot:
            menu = new_menu(self._status_area)
            menu.addAction(with_keys("Move earlier\tCtrl+Up"), lambda: self.move(-1))
            menu.addAction(with_keys("Move later\tCtrl+Down"), lambda: self.move(1))
            menu.addAction("Duplicate", self.duplicate)
            menu.addAction("Delete\tDel", self.delete)
            menu.popup(at)

    def choose_files(self) -> None:
        async def choose() -> None:
            if paths := await self._context.files.browse():
                await self.add_sources(paths)

        self._status_area.attempt(choose)

    def choose_from_library(self) -> None:
        async def choose() -> None:
            if asset := await self._context.files.pick("A shot", PICTURE_OR_CLIP):
                await self._add([asset], [])

        self._status_area.attempt(choose)

    def write_script(self) -> None:
        async def write() -> None:
            dialog = FilmScriptDialog(self._status_area, self._unused_script)
            is_accepted = await accepted(dialog)
            self._unused_script = dialog.box.text()
            if is_accepted:
                await self._add_text(self._unused_script)
                self._unused_script = ""

        self._status_area.attempt(write)

    def paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData() or QMimeData())

    def take(self, mime: QMimeData, first: int = 0) -> None:
        """Takes a drop or a paste. Pictures fill the shots that have none from the place `first` on."""
        text = mime.text()
        if sources := sources_in(mime):
            self._status_area.attempt(lambda: self.add_sources(sources, first))
        else:
            self._status_area.attempt(lambda: self._add_text(text))

    async def add_sources(self, sources: Sequence[Source], first: int = 0) -> None:
        if len(sources) == 1 and isinstance(sources[0], Path) and sources[0].suffix.lower() == ".json":
            await self._film_files.import_file(sources[0])
            return
        film_id = self._draft.film.id
        if (material := await self._context.files.gather(sources)) is None:
            return
        if self._draft.film.id != film_id:
            self._status_area.say("Another film was opened meanwhile. The files are in the Library.")
            return
        await self._add(material.assets, material.lines, first)
        if material.failures:
            self._status_area.report("", material.failures)

    def add_title(self) -> None:
        film = self._draft.film
        is_first = not any(shot.title for shot in film.shots) and not film.name.startswith(starting.UNTITLED)
        shot = starting.title_card(film.name if is_first else "Title")
        self._insert(0 if is_first else self._next_place, shot)

    def add_empty(self) -> None:
        self._insert(self._next_place, Shot())

    def duplicate(self) -> None:
        if shot := self._draft.shot:
            self._insert(self._next_place, edits.copy_of(shot))

    def move(self, places: int) -> None:
        if self._draft.shot:
            place = self._draft.place
            self._draft.edit(edits.moved(self._draft.film, place, place + places), place=place + places)

    def delete(self) -> None:
        if self._draft.shot:
            self._draft.edit(edits.removed(self._draft.film, self._draft.place))

    def lengthen(self, steps: int) -> None:
        if plan := self._draft.current_plan():
            shot = plan.shot
            # The plan may be one key press behind, and the shot never is.
            trimmed = shot.end - shot.start if shot.end and plan.spoken is None else None
            seconds = (shot.duration or trimmed or plan.seconds) + steps * _NUDGE
            self._draft.edit_shot(edits.with_length(plan, round(seconds, 1)), typed_in="length")

    @property
    def _next_place(self) -> int:
        return min(self._draft.place + 1, len(self._draft.film.shots))

    def _insert(self, place: int, shot: Shot) -> None:
        try:
            self._draft.edit(edits.inserted(self._draft.film, place, shot), place=place)
        except StudioError as error:
            self._status_area.refuse(error.message)

    async def _add_text(self, text: str) -> None:
        link = self._context.link
        if not (lines := await link.run(link.studio.film_sources.lines_in(text))):
            raise StudioError("invalid_input", "There are no words, files or pictures to add.")
        await self._add([], lines)

    async def _add(self, assets: Sequence[Asset], lines: Sequence[Line], first: int = 0) -> None:
        """All of it is one step of undo. The first shot that it changes is chosen."""
        taken = await self._film_files.other_names() if lines else ()
        before = self._draft.film
        film = starting.with_files(starting.with_lines(before, lines, taken), assets, first)
        if film != before:
            self._status_area.drop_refusal()
            self._draft.edit(film, place=_first_change(before, film))


def _first_change(before: Film, after: Film) -> int | None:
    changed = (place for place, shot in enumerate(after.shots) if before.shots[place : place + 1] != (shot,))
    return next(changed, None)
