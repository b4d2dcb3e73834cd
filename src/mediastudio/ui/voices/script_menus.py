"""The menus of the script: its lines' speakers and takes, its cast and its directions."""

import functools
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QMenu

from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.voices.script_player import ScriptPlayer
from mediastudio.ui.voices.script_text import ScriptText
from mediastudio.ui.widgets.dialogs import ask_text
from mediastudio.ui.widgets.formatting import duration_text
from mediastudio.ui.widgets.labels import menu_text
from mediastudio.ui.widgets.menus import add_choice, let_scroll, new_menu
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.voices.licences import kind_of
from mediastudio.voices.plan import Plan, SpeechPrice
from mediastudio.voices.script import MOST_SPEAKERS

PAUSES = (0, 0.25, 0.5, 1, 1.5, 2, 3, 5)
LONGEST_NAME = 40


class ScriptMenus:
    def __init__(
        self,
        link: StudioLink,
        shown_view: Callable[[], ScriptText],
        draft: ScriptDraft,
        player: ScriptPlayer,
        status_area: StatusArea,
        suggested_voices: Callable[[], list[Voice]],
    ) -> None:
        """`suggested_voices` gives the voices to offer for a speaker."""
        self._link = link
        self._shown_view = shown_view
        self._draft = draft
        self._player = player
        self._status_area = status_area
        self._suggested_voices = suggested_voices
        # Each adds entries to the menu of the line whose place it is given.
        self.line_actions: list[Callable[[QMenu, int], object]] = []

    @property
    def _view(self) -> ScriptText:
        return self._shown_view()

    def offer(self, fill: Callable[[QMenu], object], at: QPoint | None = None) -> None:
        """Opens a menu at `at`, or else below the caret."""
        menu = new_menu(self._view)
        fill(menu)
        menu.popup(at or self._view.viewport().mapToGlobal(self._view.cursorRect().bottomLeft()))

    def offer_speakers(self, at: QPoint | None = None) -> None:
        self.offer(self.add_speakers, at)

    def offer_takes(self, at: QPoint | None = None) -> None:
        self.offer(self.add_takes, at)

    def offer_all(self, at: QPoint) -> None:
        def fill(menu: QMenu) -> None:
            view = self._view
            menu.addAction("Play from here", lambda: self._player.play_from(view.place))
            menu.addAction("Hear this line", lambda: self._player.play_line(view.place))
            self.add_speakers(menu.addMenu("Speaker"))
            self.add_takes(menu)
            menu.addSeparator()
            for add in self.line_actions:
                add(menu, view.place)
            add_choice(menu, "Heading", view.current_line.role == "heading", view.toggle_heading)
            menu.addSeparator()
            has_selection = view.textCursor().hasSelection()
            menu.addAction("Undo", view.undo).setEnabled(self._draft.history.can_undo)
            menu.addAction("Redo", view.redo).setEnabled(self._draft.history.can_redo)
            menu.addAction("Cut", view.cut).setEnabled(has_selection)
            menu.addAction("Copy", view.copy).setEnabled(has_selection)
            menu.addAction("Paste", view.paste).setEnabled(view.canPaste())

        self.offer(fill, at)

    def add_speakers(self, menu: QMenu) -> None:
        places = self._view.selected_places()
        present = self._view.current_line.speaker
        for speaker in self._draft.speakers:
            give = functools.partial(self._draft.give_lines, places, speaker)
            add_choice(menu, speaker, speaker == present, give)
        menu.addAction("New speaker…", lambda: self._status_area.attempt(lambda: self._add_speaker(places)))
        menu.addSeparator()
        name = menu_text(present, 30)
        self._add_voices(menu.addMenu(f"Voice of {name}"), present, self._suggested_voices())
        menu.addAction(f"Rename {name}…", lambda: self._status_area.attempt(lambda: self._rename(present)))

    def add_cast(self, menu: QMenu) -> None:
        voices = self._suggested_voices()
        for speaker in self._draft.script.speakers:
            self._add_voices(menu.addMenu(menu_text(self._draft.role_text(speaker))), speaker, voices)

    def add_roles(self, menu: QMenu, voice: Voice) -> None:
        script = self._draft.script
        for speaker in script.speakers:
            cast = functools.partial(self._cast, speaker, voice)
            add_choice(menu, speaker, script.cast[speaker] == voice.id, cast)

    def choose_voice(self, speaker: str) -> None:
        async def choose() -> None:
            from mediastudio.ui.voices.voice_picker import pick_voice

            title = f"A voice for {speaker}"
            present = self._draft.script.cast.get(speaker, "")
            if voice := await pick_voice(self._view, self._link, title=title, present=present):
                self._cast(speaker, voice)

        self._status_area.attempt(choose)

    def add_takes(self, menu: QMenu) -> None:
        place = self._view.place
        plan = self._draft.takes.plan if self._draft.has_plan_for(place) else Plan()
        line = self._view.current_line
        chosen = plan.take(place, line.take)
        for number, take in enumerate(plan.takes(place), 1):
            words = f"Take {number} · {duration_text(take.assets[0].info.duration or 0)}"
            choose = functools.partial(self._choose, place, take.id)
            add_choice(menu, words, take is chosen, choose)
        request = plan.sayings[place].request if place < len(plan.sayings) else None
        price = f" · {SpeechPrice([request]).short}" if request else ""
        menu.addAction(f"New take{price}", functools.partial(self._retake, place)).setEnabled(bool(request))
        self._add_pauses(menu.addMenu("Pause after"), line.pause)

    async def offer_directions(self) -> None:
        """Offers the model's directions after a slash. The chosen direction replaces the slash."""
        position = self._view.textCursor().position()
        script = self._draft.script
        voice_id = script.cast.get(self._view.current_line.speaker, "")
        model, tags = await self._link.run(
            self._link.studio.speech_jobs.directions(voice_id, script.delivery.hosted_model)
        )

        def fill(menu: QMenu) -> None:
            menu.addAction(f"{menu_text(model)} knows").setEnabled(False)
            actions = [menu.addAction(menu_text(tag), functools.partial(self._direct, tag)) for tag in tags]
            menu.setActiveAction(actions[0])
            menu.installEventFilter(_CloseOnTyping(menu, self._view))

        # There is no menu if the person has typed on meanwhile.
        if self._view.textCursor().position() == position:
            self.offer(fill)

    def _add_pauses(self, menu: QMenu, present: float | None) -> None:
        change = functools.partial(self._view.change, self._view.selected_places())
        usual = f"As the script has it, {self._draft.script.line_pause:g} s"
        for pause in (None, *PAUSES):
            words = usual if pause is None else f"{pause:g} s"
            add_choice(menu, words, pause == present, functools.partial(change, pause=pause))

    def _add_voices(self, menu: QMenu, speaker: str, voices: list[Voice]) -> None:
        let_scroll(menu)
        present = self._draft.voice_of(speaker)
        cast_id = self._draft.script.cast.get(speaker)
        for voice in {voice.id: voice for voice in filter(None, [present, *voices])}.values():
            cast = functools.partial(self._cast, speaker, voice)
            add_choice(menu, f"{voice.name} · {kind_of(voice)}", voice.id == cast_id, cast)
        menu.addSeparator()
        menu.addAction("Another voice…", lambda: self.choose_voice(speaker))

    def _cast(self, speaker: str, voice: Voice) -> None:
        self._draft.change(cast=self._draft.script.cast | {speaker: voice.id})

    def _choose(self, place: int, take_id: str) -> None:
        self._view.change([place], take=take_id)
        self._player.play_line(place)

    def _retake(self, place: int) -> None:
        self._view.change([place], take="")
        self._player.play_line(place, again=True)

    def _direct(self, tag: str) -> None:
        cursor = self._view.textCursor()
        closing = f"</{tag[1:]}" if tag[1:-1].isalnum() and tag[0] == "<" else ""
        cursor.movePosition(QTextCursor.MoveOperation.PreviousCharacter, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(tag + (closing or " "))
        cursor.setPosition(cursor.position() - len(closing))
        self._view.setTextCursor(cursor)

    async def _add_speaker(self, places: range) -> None:
        if len(self._draft.script.speakers) >= MOST_SPEAKERS:
            raise StudioError("too_large", f"A script can have {MOST_SPEAKERS} speakers.")
        name = await ask_text(self._view, title="New speaker", label="Name", yes="Add", longest=LONGEST_NAME)
        if name:
            self._draft.give_lines(places, name)

    async def _rename(self, speaker: str) -> None:
        places = [place for place, line in enumerate(self._view.lines()) if line.speaker == speaker]
        name = await ask_text(
            self._view,
            title="Rename the speaker",
            label="Name",
            yes="Rename",
            text=speaker,
            longest=LONGEST_NAME,
        )
        if name:
            script = self._draft.script
            if name not in script.speakers:
                self._draft.change(cast=script.cast | {name: script.cast[speaker]})
            self._view.change(places, speaker=name)


class _CloseOnTyping(QObject):
    """A slash may be only a slash, so what is typed next closes the menu and goes into the text."""

    def __init__(self, menu: QMenu, view: ScriptText) -> None:
        super().__init__(menu)
        self._menu = menu
        self._view = view

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        is_letter = event.text() != "" and event.text().isprintable()
        if is_typing := is_letter or event.key() == Qt.Key.Key_Backspace:
            self._menu.close()
            self._view.keyPressEvent(event)
        return is_typing
