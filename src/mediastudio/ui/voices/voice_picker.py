"""Finding, hearing and choosing a voice: any at all, or one that a given model can speak in."""

import asyncio

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from mediastudio.backends.models import Model, Voice
from mediastudio.errors import StudioError
from mediastudio.library.amounts import size_text
from mediastudio.ui.players.loading import load_timeline
from mediastudio.ui.players.player import Player
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, fill_dialog
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.search_box import SearchBox
from mediastudio.voices.search import VoiceQuery, comes_first

TYPING_PAUSE = 0.3
MOST_HOSTED = 40


async def voices_for(link: StudioLink, model: Model | None) -> list[Voice]:
    """Those known on this computer, with the ones that are ready first."""
    listed = await link.run(link.studio.voices.listing(online=False))
    if model:
        listed = [voice for voice in listed if voice.model_id == (model.id if model.is_local else None)]
    return sorted(listed, key=lambda voice: not comes_first(voice))


class VoicePicker(QDialog):
    def __init__(self, parent: QWidget, link: StudioLink, model: Model | None) -> None:
        super().__init__(parent.window())
        self.voices: list[Voice] = []
        self._link = link
        self._model = model
        self._player = Player(self)
        self._listing_task = LatestTask(self)
        self._hearing_task = LatestTask(self)
        self.search = SearchBox("Search voices", "A name, a language or a word")
        self.list = QListWidget()
        self.list.setAccessibleName("Voices")
        self.list.setFixedHeight(300)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.note = WrappingLabel(role="muted")
        self.hear_button = button("Hear it", lambda: self._hearing_task.start(self._hear()))
        self.choose_button = button("Use this voice", self.accept, "accent")
        buttons = row(self.hear_button, None, button("Cancel", self.reject), self.choose_button)
        fill_dialog(
            self,
            f"A voice for {model.name}" if model else "Choose a voice",
            self.search,
            self.list,
            self.note,
            buttons,
        )
        self.search.textChanged.connect(lambda: self._listing_task.start(self._list()))
        self.search.stepped_down.connect(self.list.setFocus)
        self.search.entered.connect(self.choose_button.click)
        self.list.activated.connect(self.choose_button.click)
        self._player.notice_changed.connect(self.note.say)
        self.finished.connect(self._player.close)
        self._show([])
        self._listing_task.start(self._list())

    async def _list(self) -> None:
        query = VoiceQuery(self.search.text())
        found = list(filter(query.fits, await voices_for(self._link, self._model)))
        self._show(found)
        trouble = ""
        if self._model is None or not self._model.is_local:
            await asyncio.sleep(TYPING_PAUSE)
            page = await self._link.run(self._link.studio.voices.hosted(query, MOST_HOSTED, 1))
            self._show(list({voice.id: voice for voice in (*found, *page.voices)}.values()))
            trouble = page.trouble
        self.note.say(trouble or ("" if self.voices else "No voice matches."))

    def _show(self, voices: list[Voice]) -> None:
        self.voices = voices
        self.list.clear()
        for voice in voices:
            kind = "" if self._model else "Free" if voice.model_id else "Paid"
            download = f"{size_text(voice.to_download)} to download" if voice.to_download else ""
            self.list.addItem(
                " · ".join(
                    filter(None, [voice.name, kind, download, " ".join(voice.description.split())[:60]])
                )
            )
        self.list.setCurrentRow(0)
        for each in (self.hear_button, self.choose_button):
            each.setEnabled(bool(voices))

    async def _hear(self) -> None:
        self.note.say("Getting its sample")
        try:
            sound = await self._link.run(self._link.studio.voices.sample(self.voices[self.list.currentRow()]))
            self._player.set_timeline(await load_timeline(sound.path), position=0)
        except StudioError as error:
            self.note.say(error.message)
        else:
            self.note.say("")
            self._player.play()


async def pick_voice(parent: QWidget, link: StudioLink, model: Model | None = None) -> Voice | None:
    picker = VoicePicker(parent, link, model)
    return picker.voices[picker.list.currentRow()] if await accepted(picker) else None
