"""Starting, opening, importing and deleting scripts."""

import dataclasses
import functools
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.library.amounts import counted
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.voices.draft import ScriptDraft, blank_script
from mediastudio.ui.widgets.dialogs import choose_file
from mediastudio.ui.widgets.menus import add_choice, let_scroll, new_menu, pop_below
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.voices.script import Script

MOST_PLAIN_ROWS = 40
IMPORT_TITLE = "Import a script or a book: text, Markdown, Word, EPUB, PDF or CSV"


class ScriptFiles(QObject):
    book_opened = Signal()

    def __init__(self, link: StudioLink, view: QWidget, draft: ScriptDraft, status_area: StatusArea) -> None:
        super().__init__(view)
        self._link = link
        self._run = link.run
        self._scripts = link.studio.scripts
        self._view = view
        self._draft = draft
        self._status_area = status_area

    async def offer(self, anchor: QWidget) -> None:
        scripts = await self._run(self._scripts.all())
        menu = new_menu(anchor)
        let_scroll(menu)
        menu.addAction("New script", lambda: self._open(blank_script()))
        menu.addAction("Import a script or a book…", lambda: self._status_area.attempt(self.import_script))
        menu.addAction("Title, author and cover…", self.edit_details)
        menu.addAction("Delete", lambda: self._status_area.attempt(self._delete))
        menu.addSeparator()
        for script in scripts:
            words = f"{script.title} · {counted(len(script.lines), 'line')}"
            add_choice(menu, words, script.id == self._draft.script.id, functools.partial(self._open, script))
        pop_below(menu, anchor)

    async def import_script(self, path: Path | None = None) -> None:
        """Imports a file as a new script. Speakers who are in the open script too keep their voices."""
        if not (
            path := path
            or await choose_file(self._view, IMPORT_TITLE, kinds=("document", "table", "subtitles"))
        ):
            return
        self._status_area.say(f"Reading {path.name}")
        read = await self._run(self._scripts.read(path))
        present = self._draft.script
        cast = {speaker: present.cast[speaker] for speaker in read.speakers if speaker in present.cast}
        self._open(
            dataclasses.replace(read, cast=cast, delivery=present.delivery, line_pause=present.line_pause)
        )
        lines = counted(len(read.lines), "line")
        chapters = self._draft.pages[-1].chapter
        amount = f"{chapters:,} chapters, {lines}" if chapters > 1 else lines
        self._status_area.say(f"Imported {amount} for {counted(len(read.speakers), 'speaker')}.")

    def edit_details(self) -> None:
        from mediastudio.ui.voices.book_details import edit_details

        self._status_area.attempt(lambda: edit_details(self._view, self._link, self._draft))

    def _open(self, script: Script) -> None:
        # Opening the same script again would lose what was typed since it was saved.
        if script.id != self._draft.script.id:
            self._draft.open(script)
        if _is_book(script):
            self.book_opened.emit()
        self._view.setFocus()

    async def _delete(self) -> None:
        await self._draft.settle()
        deleted = self._draft.script
        others = [other for other in await self._run(self._scripts.all()) if other.id != deleted.id]
        self._draft.open(others[0] if others else blank_script())
        await self._run(self._scripts.delete(deleted.id))

        def undo() -> None:
            self._draft.open(deleted)
            self._status_area.say("Put back.")

        self._status_area.say(f"Deleted {deleted.title}. Its takes stay in the library.", ("Undo", undo))


def _is_book(script: Script) -> bool:
    """Whether it is prose, which reads badly in rows."""
    has_prose = any(line.role != "paragraph" or line.attribution for line in script.lines)
    return has_prose or (len(script.speakers) == 1 and len(script.lines) > MOST_PLAIN_ROWS)
