"""The menus of the script: its lines' speakers and takes, its cast, its directions, and the other scripts."""

import functools
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QMenu

from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.ui.link import Link
from mediastudio.ui.voices.draft import Draft, blank_script
from mediastudio.ui.voices.performer import Performer
from mediastudio.ui.voices.script_view import ScriptView
from mediastudio.ui.widgets.dialogs import ask_text, choose_file, new_menu
from mediastudio.ui.widgets.labels import menu_text
from mediastudio.ui.widgets.tasks import Tasks
from mediastudio.ui.widgets.words import span
from mediastudio.voices.licences import kind_of
from mediastudio.voices.plan import Bill
from mediastudio.voices.script import MOST_SPEAKERS, Script

PAUSES = (0, 0.25, 0.5, 1, 1.5, 2, 3, 5)
LONGEST_NAME = 40


class ScriptMenus:
    def __init__(
        self,
        link: Link,
        view: ScriptView,
        draft: Draft,
        performer: Performer,
        tasks: Tasks,
        at_hand: Callable[[], list[Voice]],
    ) -> None:
        """`at_hand` gives the voices to offer for a speaker."""
        self._link, self._view, self._draft, self._performer = link, view, draft, performer
        self._tasks, self._at_hand = tasks, at_hand

    def offer(self, fill: Callable[[QMenu], object], at: QPoint | None = None) -> None:
        """With no `at`, below the caret."""
        fill(menu := new_menu(self._view))
        menu.popup(at or self._view.viewport().mapToGlobal(self._view.cursorRect().bottomLeft()))

    def offer_all(self, at: QPoint) -> None:
        def fill(menu: QMenu) -> None:
            self.add_speakers(menu.addMenu("Speaker"))
            self.add_takes(menu)
            menu.addSeparator()
            (standard := self._view.createStandardContextMenu()).setParent(menu, standard.windowFlags())
            menu.addActions(standard.actions())

        self.offer(fill, at)

    def add_speakers(self, menu: QMenu) -> None:
        places, script = self._view.selected_places(), self._draft.script
        present = self._view.lines()[self._view.place].speaker
        for speaker in script.speakers:
            _choice(
                menu,
                speaker,
                speaker == present,
                functools.partial(self._view.change, places, speaker=speaker),
            )
        menu.addAction("New speaker…", lambda: self._tasks.attempt(lambda: self._name_speaker(places, "")))
        menu.addSeparator()
        self._add_voices(menu.addMenu(f"Voice of {menu_text(present, 30)}"), present)
        menu.addAction(
            f"Rename {menu_text(present, 30)}…", lambda: self._tasks.attempt(lambda: self._rename(present))
        )

    def add_cast(self, menu: QMenu) -> None:
        for speaker in self._draft.script.speakers:
            voice = self._draft.voice_of(speaker)
            self._add_voices(
                menu.addMenu(menu_text(f"{speaker}: {voice.name if voice else 'no voice'}")), speaker
            )

    def add_roles(self, menu: QMenu, voice: Voice) -> None:
        script = self._draft.script
        for speaker in script.speakers:
            _choice(
                menu, speaker, script.cast[speaker] == voice.id, functools.partial(self._cast, speaker, voice)
            )

    def add_takes(self, menu: QMenu) -> None:
        place, plan = self._view.place, self._draft.takes.plan
        line = self._view.lines()[place]
        for number, take in enumerate(plan.takes(place), 1):
            words = f"Take {number} · {span(take.assets[0].info.duration or 0)}"
            _choice(
                menu,
                words,
                take is plan.take(place, line.take),
                functools.partial(self._choose, place, take.id),
            )
        request = plan.sayings[place].request if place < len(plan.sayings) else None
        price = f" · {Bill([request]).short}" if request else ""
        menu.addAction(f"New take{price}", functools.partial(self._retake, place)).setEnabled(bool(request))
        pauses, change = (
            menu.addMenu("Pause after"),
            functools.partial(self._view.change, self._view.selected_places()),
        )
        for pause in (None, *PAUSES):
            words = (
                f"As the script has it, {self._draft.script.line_pause:g} s"
                if pause is None
                else f"{pause:g} s"
            )
            _choice(pauses, words, line.pause == pause, functools.partial(change, pause=pause))

    async def offer_directions(self) -> None:
        """After a slash, which the chosen direction replaces."""
        position, script = self._view.textCursor().position(), self._draft.script
        voice_id = script.cast.get(self._view.lines()[self._view.place].speaker, "")
        model, tags = await self._link.run(
            self._link.studio.speaking.directions(voice_id, script.delivery.hosted_model)
        )

        def fill(menu: QMenu) -> None:
            menu.addAction(f"{menu_text(model)} knows").setEnabled(False)
            actions = [menu.addAction(menu_text(tag), functools.partial(self._direct, tag)) for tag in tags]
            menu.setActiveAction(actions[0])
            menu.installEventFilter(_TypingOn(menu, self._view))

        if self._view.textCursor().position() == position:  # Or the person has typed on.
            self.offer(fill)

    async def offer_scripts(self, at: QPoint) -> None:
        scripts = await self._link.run(self._link.studio.scripts.all())

        def fill(menu: QMenu) -> None:
            menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
            menu.addAction("New script", lambda: self._draft.open(blank_script()))
            menu.addAction("Rename…", lambda: self._tasks.attempt(self._retitle))
            menu.addAction("Delete", lambda: self._tasks.attempt(self._delete))
            menu.addSeparator()
            for script in scripts:
                is_open = script.id == self._draft.script.id
                words = f"{script.title} · {counted(len(script.lines), 'line')}"
                _choice(
                    menu,
                    words,
                    is_open,
                    (lambda: None) if is_open else functools.partial(self._draft.open, script),
                )

        self.offer(fill, at)

    async def import_script(self, path: Path | None = None) -> None:
        """It becomes a new script. Speakers whom the open one has too keep their voices."""
        if path := path or await choose_file(self._view, "Import a script"):
            read, present = await self._link.run(self._link.studio.scripts.read(path)), self._draft.script
            cast = {speaker: present.cast[speaker] for speaker in read.speakers if speaker in present.cast}
            self._draft.open(
                Script(read.id, read.title, read.lines, cast, present.delivery, present.line_pause)
            )
            self._tasks.say(
                f"Imported {counted(len(read.lines), 'line')} for {counted(len(read.speakers), 'speaker')}."
            )

    def _add_voices(self, menu: QMenu, speaker: str) -> None:
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        present, cast_id = self._draft.voice_of(speaker), self._draft.script.cast.get(speaker)
        for voice in {voice.id: voice for voice in filter(None, [present, *self._at_hand()])}.values():
            _choice(
                menu,
                f"{voice.name} · {kind_of(voice)}",
                voice.id == cast_id,
                functools.partial(self._cast, speaker, voice),
            )
        menu.addSeparator()
        menu.addAction("For another, choose it in the list and press Use for").setEnabled(False)

    def _cast(self, speaker: str, voice: Voice) -> None:
        self._draft.change(cast=self._draft.script.cast | {speaker: voice.id})

    def _choose(self, place: int, take_id: str) -> None:
        self._view.change([place], take=take_id)
        self._performer.play_line(place)

    def _retake(self, place: int) -> None:
        self._view.change([place], take="")
        self._performer.play_line(place, again=True)

    def _direct(self, tag: str) -> None:
        cursor, closing = (
            self._view.textCursor(),
            f"</{tag[1:]}" if tag[1:-1].isalnum() and tag[0] == "<" else "",
        )
        cursor.movePosition(QTextCursor.MoveOperation.PreviousCharacter, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(tag + (closing or " "))
        cursor.setPosition(cursor.position() - len(closing))
        self._view.setTextCursor(cursor)

    async def _name_speaker(self, places: range | list[int], old: str) -> None:
        if not old and len(self._draft.script.speakers) >= MOST_SPEAKERS:
            raise StudioError("too_large", f"A script can have {MOST_SPEAKERS} speakers.")
        title, yes = ("Rename the speaker", "Rename") if old else ("New speaker", "Add")
        if name := await ask_text(self._view, title, "Name", old, yes, LONGEST_NAME):
            if old and name not in self._draft.script.speakers:
                self._draft.change(cast=self._draft.script.cast | {name: self._draft.script.cast[old]})
            self._view.change(places, speaker=name)

    async def _rename(self, speaker: str) -> None:
        await self._draft.settle()
        await self._name_speaker(
            [n for n, line in enumerate(self._view.lines()) if line.speaker == speaker], speaker
        )

    async def _retitle(self) -> None:
        if title := await ask_text(
            self._view, "Rename the script", "Title", self._draft.script.title, "Rename"
        ):
            self._draft.change(title=title)

    async def _delete(self) -> None:
        await self._draft.settle()
        scripts, deleted = self._link.studio.scripts, self._draft.script
        others = [other for other in await self._link.run(scripts.all()) if other.id != deleted.id]
        self._draft.open(others[0] if others else blank_script())
        await self._link.run(scripts.delete(deleted.id))

        def undo() -> None:
            self._draft.open(deleted)
            self._tasks.say("Put back.")

        self._tasks.say(f"Deleted {deleted.title}. Its takes stay in the library.", ("Undo", undo))


class _TypingOn(QObject):
    """A slash may be only a slash, so what is typed next closes the menu and goes into the text."""

    def __init__(self, menu: QMenu, view: ScriptView) -> None:
        super().__init__(menu)
        self._menu, self._view = menu, view

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if is_typing := event.key() == Qt.Key.Key_Backspace or (
            event.text() != "" and event.text().isprintable()
        ):
            self._menu.close()
            self._view.keyPressEvent(event)
        return is_typing


def _choice(menu: QMenu, words: str, is_chosen: bool, work: Callable[[], object]) -> None:
    action = menu.addAction(menu_text(words))
    action.triggered.connect(lambda: work())
    action.setCheckable(True)
    action.setChecked(is_chosen)
