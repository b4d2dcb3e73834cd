"""A shot's narration: its words, and the voice or the recording that says them."""

import functools
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.films import edits
from mediastudio.library.asset import Asset
from mediastudio.ui.films.context import FilmContext
from mediastudio.ui.films.fields import FileButton, ProseField
from mediastudio.ui.films.file_choice import SOUND
from mediastudio.ui.films.shot_text import credits_in_dollars, file_name
from mediastudio.ui.films.takes_row import TakesRow
from mediastudio.ui.voices.recorder import Recorder
from mediastudio.ui.voices.voice_picker import pick_voice
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, fill_dialog
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, frame, row
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.voices.licences import caution_of


class NarrationRecorder(QDialog):
    def __init__(self, parent: QWidget, scratch: Path, words: str) -> None:
        super().__init__(parent.window())
        self.path: Path | None = None
        self.recorder = Recorder(scratch)
        self.recorder.recorded.connect(self._finish)
        card = frame("card")
        line = WrappingLabel(words[:900] or "Type the words afterwards, and they become the captions.")
        column(Label("The line", "muted"), line, on=card, margins=14)
        fill_dialog(
            self, "Record the narration", card, self.recorder, row(None, button("Cancel", self.reject))
        )

    def _finish(self, path: Path) -> None:
        self.path = path
        self.accept()


class NarrationFields(QWidget):
    def __init__(self, context: FilmContext) -> None:
        super().__init__()
        self._context = context
        self.words = ProseField(
            "Narration", "What is said over this shot", lambda: context.shot.narration, self._type
        )
        self.voice_button = FileButton("Spoken by", self.offer_voices)
        self.voice_button.dropped.connect(
            lambda sources: context.files.take(sources[0], SOUND, self._recording_user())
        )
        self.caution = WrappingLabel(role="warning")
        self.takes = TakesRow(context)
        column(self.words, self.voice_button, self.caution, self.takes, on=self, spacing=6)

    def refresh(self) -> None:
        context = self._context
        shot = context.shot
        planned = context.draft.planned_shot(shot)
        self.words.refresh()
        self.takes.show_part(planned.plan.parts.get("speech") if planned else None)
        if shot.recording and not edits.has_take(shot):
            self.voice_button.show_choice(
                file_name(shot.recording, planned.plan.files if planned else {}), "recording"
            )
            self.caution.say("")
            return
        name = shot.voice or context.draft.film.voice
        detail = (
            "take from Voices" if shot.recording else "this shot only" if shot.voice else "the film's voice"
        )
        self.voice_button.show_choice(context.lookups.voice_name(name), detail)
        voice = context.lookups.voice(name)
        self.caution.say((caution_of(voice) or "") if voice and shot.narration.strip() else "")

    def offer_voices(self) -> None:
        context = self._context
        shot = context.shot
        menu = new_menu(self)
        to_films = menu.addAction(
            "The film's voice", lambda: context.draft.edit_shot(edits.with_voice(shot, ""))
        )
        to_films.setEnabled(bool(shot.voice or shot.recording))
        menu.addAction("Another voice…", lambda: context.status_area.attempt(self._choose_voice))
        planned = context.draft.planned_shot(shot)
        if planned and (speech := planned.plan.parts.get("speech")) and speech.is_made:
            words = f"Another take of the line · {credits_in_dollars(speech.estimate)}"
            menu.addAction(words, functools.partial(context.maker.make_shot, "speech", shown=speech.estimate))
        menu.addSeparator()
        menu.addAction("Record it yourself…", self.record)
        context.files.add_choices(
            menu, "The narration", SOUND, self._recording_user(), lead="A recording from"
        )
        pop_below(menu, self.voice_button)

    def record(self) -> None:
        async def record() -> None:
            context = self._context
            use = self._recording_user()
            dialog = NarrationRecorder(self, context.link.studio.folder.scratch, context.shot.narration)
            if await accepted(dialog) and dialog.path:
                context.files.take(dialog.path, SOUND, use)

        self._context.status_area.attempt(record)

    def _type(self, text: str) -> None:
        self._context.draft.edit_shot(edits.with_narration(self._context.shot, text), typed_in="narration")

    def _recording_user(self) -> Callable[[Asset], None]:
        edit = self._context.edit_later()
        return lambda asset: edit(lambda shot: edits.with_recording(shot, asset.id))

    async def _choose_voice(self) -> None:
        edit = self._context.edit_later()
        if voice := await pick_voice(self, self._context.link):
            edit(functools.partial(edits.with_voice, voice=voice.id))
