"""Searching and filtering the voices, and playing their samples."""

import asyncio
import dataclasses
import functools

from PySide6.QtCore import QLocale, QSettings
from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.studio.events import Connection, ConnectionChanged, Event, VoicesChanged
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.voices.voice_list import VoiceList, language_name
from mediastudio.ui.widgets.buttons import Chips, OnClick, button
from mediastudio.ui.widgets.labels import menu_text
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.menus import let_scroll, new_menu, pop_below
from mediastudio.ui.widgets.notice import EmptyState, Offer
from mediastudio.ui.widgets.search_box import SearchBox
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.voices.search import VoiceQuery, comes_first
from mediastudio.voices.sound_cue import SoundCue
from mediastudio.voices.sounds import Sound

TYPING_PAUSE = 0.3
STEPPING_PAUSE = 0.15
PAGE = 30

_KINDS = {"": "All", "mine": "Mine", "local": "Local", "hosted": "Hosted", "licensed": "Licensed"}


class VoiceBrowser(QWidget):
    def __init__(
        self, link: StudioLink, speaker: Speaker, window_settings: QSettings, connect_account: OnClick
    ) -> None:
        super().__init__()
        self._link = link
        self._speaker = speaker
        self._window_settings = window_settings
        self._connect_account = connect_account
        self._operations = link.studio.voices
        self._loading_task = LatestTask(self)
        self._asking_task = LatestTask(self)
        self._sampling_task = LatestTask(self)
        self._drawing_task = LatestTask(self)
        self.known_voices: list[Voice] = []  # Every voice except those of the hosted library.
        self._hosted: list[Voice] = []
        self._pages = 0
        self._language = str(window_settings.value("voice_language", QLocale().name()[:2]))
        self._language = self._language if self._language != "C" else "en"
        self._has_account = link.studio.account.has_key
        self.search = SearchBox("Search voices")
        self.search.textChanged.connect(self._on_filter)
        self.search.entered.connect(self._enter_results)
        self.search.stepped_down.connect(self._enter_results)
        self.kinds = Chips(_KINDS, self._on_filter)
        self.language_button = button("", self._offer_languages, "chip")
        self.record_button = button("Record")
        self.design_button = button("Design")
        self.list = VoiceList(speaker)
        self.empty = EmptyState()
        self.status_area = StatusArea()
        self.more_button = button("More hosted voices", self._ask_for_more, "link")
        self.status_area.setFocusProxy(self.list)
        self._lay_out()
        self.list.stepped.connect(lambda voice: self.play(voice, may_download=False))
        self.list.play_pressed.connect(self.toggle)
        self.list.star_pressed.connect(lambda voice: self.mark(voice, starred=not voice.starred))
        link.announced.connect(self._on_event)
        self._on_filter()
        self._loading_task.start(self.reload())

    async def reload(self) -> None:
        for online in (False, True):
            self.known_voices = await self._link.run(self._operations.listing(online))
            self._show()

    async def reveal(self, voice: Voice) -> None:
        self._loading_task.cancel()
        self.known_voices = await self._link.run(self._operations.listing(online=False))
        if not self._fits(voice):
            self.kinds.buttons["mine"].click()
        if not self._fits(voice):
            self.show_all()
        self._show()
        self.list.setCurrentIndex(self.list.index_of(voice.id))
        self.list.setFocus()

    def show_all(self) -> None:
        self.kinds.buttons[""].setChecked(True)
        self.search.clear()
        self.set_language("")

    def set_language(self, language: str) -> None:
        self._language = language
        self._window_settings.setValue("voice_language", language)
        self._on_filter()

    def toggle(self, voice: Voice) -> None:
        if self._speaker.seconds_into(("sample", voice.id)) is None:
            self.play(voice, may_download=True)
        else:
            self._speaker.hold()

    def play(self, voice: Voice, may_download: bool) -> None:
        self._sampling_task.cancel()
        self._speaker.hold()
        self.status_area.drop_refusal()
        sample = self.list.samples.get(voice.id)
        if sample and sample.path.exists():
            self._sound(voice, sample)
        elif voice.to_download and may_download:
            spawn(self._download(voice))
        else:
            self._sampling_task.start(self._fetch(voice))

    def mark(self, voice: Voice, **marks: bool | str) -> None:
        """Sets a star or a note. A starred voice moves up only at the next listing, not under the pointer."""
        known = next((other for other in (*self.known_voices, *self._hosted) if other.id == voice.id), voice)
        marked = dataclasses.replace(known, **marks)  # type: ignore[arg-type]
        for voices in (self.known_voices, self._hosted, self.list.rows.voices):
            voices[:] = [marked if other.id == voice.id else other for other in voices]
        self.known_voices += [] if marked in self.known_voices else [marked]
        self.list.viewport().update()
        self.status_area.attempt(
            lambda: self._link.run(self._operations.mark(voice.id, marked.starred, marked.note))
        )

    def _enter_results(self) -> None:
        if self.list.rows.voices:
            self.list.setCurrentIndex(self.list.rows.index(0))
            self.list.setFocus()
            self.play(self.list.rows.voices[0], may_download=False)

    async def _fetch(self, voice: Voice) -> None:
        self._show_loading(voice.id)
        try:
            # The pause avoids making samples of voices that the person only steps past.
            await asyncio.sleep(STEPPING_PAUSE)
            self._sound(voice, await self._link.run(self._operations.sample(voice, may_download=False)))
        except StudioError as error:
            self.status_area.refuse(error.message)
        finally:
            if self.list.loading_id == voice.id:
                self._show_loading("")

    async def _download(self, voice: Voice) -> None:
        """Downloads a voice and plays its sample. It goes on while the person looks at other voices."""
        sample = await self.status_area.run(
            f"{voice.name}:",
            lambda progress: self._link.run(
                self._operations.sample(voice, may_download=True, progress=progress)
            ),
        )
        if sample and self.list.current and self.list.current.id == voice.id:
            self._sound(voice, sample)

    def _sound(self, voice: Voice, sample: Sound) -> None:
        self.list.samples[voice.id] = sample
        self._speaker.play(("sample", voice.id), SoundCue(sample.path, sample.gain_to()))

    def _show_loading(self, voice_id: str) -> None:
        self.list.loading_id = voice_id
        self.list.viewport().update()

    def _query(self) -> VoiceQuery:
        return VoiceQuery(
            text=self.search.text().strip(),
            language=self._language,
            licensed_only=self.kinds.value == "licensed",
        )

    def _fits(self, voice: Voice) -> bool:
        kind = "mine" if voice.is_own else "local" if voice.model_id else "hosted"
        return self._query().fits(voice) and self.kinds.value in ("", "licensed", kind)

    def _on_filter(self) -> None:
        self.language_button.setText(f"{menu_text(language_name(self._language), 12) or 'Any'} ▾")
        self._hosted = []
        self._pages = 0
        self.more_button.hide()
        self._asking_task.cancel()
        if self._has_account and self.kinds.value not in ("mine", "local"):
            self._asking_task.start(self._ask_service(TYPING_PAUSE))
        self._show(self._asking_task.is_busy)
        self.list.scrollToTop()

    def _ask_for_more(self) -> None:
        self._asking_task.start(self._ask_service(0))

    async def _ask_service(self, pause: float) -> None:
        await asyncio.sleep(pause)
        page = await self._link.run(self._operations.hosted(self._query(), PAGE, self._pages + 1))
        if page.trouble:
            again = ("Try again", self._ask_for_more)
            self.status_area.say(f"{page.trouble} Hosted voices are missing.", again, is_warning=True)
        else:
            self._hosted = self._hosted + page.voices
            self._pages = self._pages + 1
        self.more_button.setVisible(page.has_more)
        self._show()

    def _show(self, is_asking: bool = False) -> None:
        known_voices = [voice for voice in self.known_voices if self._fits(voice)]
        ordered = [*filter(comes_first, known_voices), *self._hosted, *known_voices]
        voices = [*{voice.id: voice for voice in ordered}.values()]
        self.list.show_voices(voices)
        self.list.setVisible(bool(voices))
        self.empty.setVisible(not voices)
        self._explain_emptiness(is_asking)
        self._drawing_task.start(self._load_waveforms([v for v in voices if v.id not in self.list.samples]))

    async def _load_waveforms(self, voices: list[Voice]) -> None:
        self.list.samples |= await self._link.run(self._operations.cached_samples(voices))
        self.list.viewport().update()

    def _explain_emptiness(self, is_asking: bool) -> None:
        offer: Offer
        if is_asking or not self.known_voices:
            self.empty.say("hourglass", "Looking for voices")
        elif self.kinds.value in ("hosted", "licensed") and not self._has_account:
            offer = ("Connect CoreSpeed", self._connect_account)
            self.empty.say("cloud", "These voices are hosted", "They need a CoreSpeed account.", offer)
        elif self.kinds.value == "mine" and not any(voice.is_own for voice in self.known_voices):
            advice = "Record or import one, describe one, or blend Kokoro's."
            offer = ("Design", self.design_button.click)
            self.empty.say("microphone", "No voices of your own yet", advice, offer)
        else:
            advice = "Try fewer words, or another language."
            offer = ("Show every voice", self.show_all)
            self.empty.say("magnifying-glass", "No voice matches", advice, offer)

    def _offer_languages(self) -> None:
        menu = new_menu(self)
        let_scroll(menu)
        menu.addAction("Any language", functools.partial(self.set_language, ""))
        codes = {voice.languages[0] for voice in (*self.known_voices, *self._hosted) if voice.languages}
        for code in sorted(codes, key=language_name):
            menu.addAction(menu_text(language_name(code)), functools.partial(self.set_language, code))
        pop_below(menu, self.language_button)

    def _lay_out(self) -> None:
        self.language_button.setAccessibleName("Language")
        top = row(self.search, self.record_button, self.design_button)
        choices = row(self.kinds, self.language_button, spacing=4)
        filters = column(top, choices, spacing=10, margins=(16, 16, 12, 0))
        layout = column(
            filters,
            self.list,
            self.empty,
            row(None, self.more_button, None),
            self.status_area,
            on=self,
            spacing=4,
        )
        for page in (self.list, self.empty):
            layout.setStretchFactor(page, 1)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, VoicesChanged):
            self._loading_task.start(self.reload())
        elif isinstance(event, ConnectionChanged):
            had = self._has_account
            self._has_account = event.connection is not Connection.NO_KEY
            if had != self._has_account:
                self._on_filter()
