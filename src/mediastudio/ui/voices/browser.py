"""Searching and filtering the voices, and playing their samples."""

import asyncio
import dataclasses

from PySide6.QtCore import QLocale, QSettings, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import SPEAKER_MARK, Model, Voice
from mediastudio.errors import StudioError
from mediastudio.studio.events import Connection, ConnectionChanged, Event, VoicesChanged
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.voices.voice_filters import VoiceFilters
from mediastudio.ui.voices.voice_list import VoiceList
from mediastudio.ui.widgets.buttons import Chips, OnClick, button
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.notice import EmptyState, Offer
from mediastudio.ui.widgets.search_box import SearchBox
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.voices.search import VoiceQuery, comes_first, in_order_of, matching, suits
from mediastudio.voices.sound_cue import SoundCue
from mediastudio.voices.sounds import Sound

TYPING_PAUSE = 0.3
STEPPING_PAUSE = 0.15
PAGE = 30

_KINDS = {"": "All", "mine": "Mine", "local": "Local", "hosted": "Hosted", "licensed": "Licensed"}


class VoiceBrowser(QWidget):
    listed = Signal()  # The list has been filled again.

    def __init__(
        self,
        link: StudioLink,
        speaker: Speaker,
        window_settings: QSettings | None = None,
        connect_account: OnClick | None = None,
        model: Model | None = None,
    ) -> None:
        """With no `window_settings` it is a picker's, which only chooses, and remembers no language.

        With a `model`, it lists only the voices that this can speak in.
        """
        super().__init__()
        self._is_picker = window_settings is None
        self._model = model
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
        self._downloads: set[asyncio.Task[None]] = set()
        self._start_voice: Voice | None = None
        language = ""
        if window_settings is not None:
            language = str(window_settings.value("voice_language", QLocale().name()[:2]))
        self._has_account = link.studio.account.has_key
        self.search = SearchBox(
            "Search voices", "A name, or words such as british male" if self._is_picker else ""
        )
        self.search.textChanged.connect(self._on_filter)
        if not self._is_picker:
            self.search.entered.connect(self._enter_results)
        self.search.stepped_down.connect(self._enter_results)
        self.kinds = Chips(_KINDS, self._on_filter)
        self.filters = VoiceFilters(self._voices_on_offer, language if language != "C" else "en")
        self.filters.changed.connect(self._on_traits)
        self.record_button = button("Record")
        self.design_button = button("Design")
        self.list = VoiceList(speaker, self._is_picker)
        self.empty = EmptyState()
        self.status_area = StatusArea()
        self.more_button = button("More hosted voices", self._ask_for_more, "link")
        self.status_area.setFocusProxy(self.list)
        self._lay_out()
        self.list.stepped.connect(lambda voice: self.play(voice, may_download=False))
        self.list.play_pressed.connect(self.toggle)
        self.list.star_pressed.connect(lambda voice: self.mark(voice, starred=not voice.starred))
        self.list.speakers_pressed.connect(self.toggle_speakers)
        link.announced.connect(self._on_event)
        self._on_filter()
        self._loading_task.start(self.reload())

    async def reload(self) -> None:
        for online in (False, True):
            is_first = not self.known_voices
            self._know(await self._link.run(self._operations.listing(online)))
            self._show(is_new_search=is_first)

    @property
    def is_downloading(self) -> bool:
        return any(not download.done() for download in self._downloads)

    async def stop_downloads(self) -> None:
        for download in self._downloads:
            download.cancel()
        await asyncio.gather(*self._downloads, return_exceptions=True)

    def start_at(self, voice: Voice) -> None:
        """Lists a voice first and selects it, unless the person has begun to search."""
        self._start_voice = voice
        if not self.search.text():
            self._on_filter()

    async def reveal(self, voice: Voice) -> None:
        self._loading_task.cancel()
        self._know(await self._link.run(self._operations.listing(online=False)))
        if voice.is_own and not self._fits(voice):
            self.kinds.buttons["mine"].click()
        if not self._fits(voice):
            self.show_all()
        if voice.speaker:
            self.list.opened.add(voice.base_id)
        self._show()
        self.list.setCurrentIndex(self.list.index_of(voice.id))
        self.list.setFocus()

    def show_all(self) -> None:
        self.kinds.buttons[""].setChecked(True)
        self.search.clear()
        self.filters.set_gender("")
        self.set_language("")

    def set_language(self, language: str) -> None:
        self.filters.set_language(language)

    def toggle_speakers(self, voice: Voice) -> None:
        """Shows or hides the speakers of a voice, or of the voice that this is a speaker of."""
        self.list.opened ^= {voice.base_id}
        self._show()
        self.list.setCurrentIndex(self.list.index_of(voice.base_id))
        self.list.scrollTo(self.list.currentIndex())

    def toggle(self, voice: Voice) -> None:
        if self._speaker.seconds_into(("sample", voice.id)) is None:
            self.play(voice, may_download=True)
        else:
            self._speaker.hold()

    def play(self, voice: Voice, may_download: bool) -> None:
        self._sampling_task.cancel()
        self._show_loading("")
        self._speaker.hold()
        self.status_area.drop_refusal()
        sample = self.list.samples.get(voice.id)
        if sample and sample.path.exists():
            self._sound(voice, sample)
        elif voice.to_download and may_download:
            self._downloads.add(download := spawn(self._download(voice)))
            download.add_done_callback(self._downloads.discard)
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

    def _know(self, voices: list[Voice]) -> None:
        revisions = {voice.id: voice.revision for voice in self.known_voices}
        for voice in voices:
            if revisions.get(voice.id, voice.revision) != voice.revision:
                self.list.samples.pop(voice.id, None)  # A blend that has been changed has a new sample.
        self.known_voices = voices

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
        licensed_only = self.kinds.value == "licensed"
        return self.filters.query._replace(text=self.search.text().strip(), licensed_only=licensed_only)

    def _is_of_kind(self, voice: Voice) -> bool:
        kind = "mine" if voice.is_own else "local" if voice.model_id else "hosted"
        return self.kinds.value in ("", "licensed", kind) and suits(voice, self._model)

    def _fits(self, voice: Voice) -> bool:
        return self._is_of_kind(voice) and self._query().fits(voice)

    def _voices_on_offer(self) -> list[Voice]:
        return [voice for voice in (*self.known_voices, *self._hosted) if suits(voice, self._model)]

    def _on_traits(self) -> None:
        if self._window_settings is not None:
            self._window_settings.setValue("voice_language", self.filters.query.language)
        self._on_filter()

    def _on_filter(self) -> None:
        self._hosted = []
        self._pages = 0
        self.more_button.hide()
        self._asking_task.cancel()
        is_local_model = self._model is not None and self._model.is_local
        if self._has_account and not is_local_model and self.kinds.value not in ("mine", "local"):
            self._asking_task.start(self._ask_service(TYPING_PAUSE))
        self._show(self._asking_task.is_busy, is_new_search=True)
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
        if page.note:
            self.status_area.say(page.note)
        self.more_button.setVisible(page.has_more)
        self._show()

    def _show(self, is_asking: bool = False, is_new_search: bool = False) -> None:
        """Only a new search sorts the list again, so that no row moves from under the pointer."""
        voices = self._found()
        if not is_new_search:
            voices = in_order_of(self.list.rows.voices, voices)
        voices = _with_speakers_nested(voices, self.list.opened)
        self.list.show_voices(voices)
        if self._is_picker and (is_new_search or not self.list.current):
            self.list.setCurrentIndex(self.list.rows.index(0))
        self.list.setVisible(bool(voices))
        self.empty.setVisible(not voices)
        self._explain_emptiness(is_asking)
        self._drawing_task.start(self._load_waveforms([v for v in voices if v.id not in self.list.samples]))
        self.listed.emit()

    def _found(self) -> list[Voice]:
        found = matching(list(filter(self._is_of_kind, self.known_voices)), self._query(), self.list.opened)
        first = [self._start_voice] if self._start_voice and self._fits(self._start_voice) else []
        ordered = [*first, *filter(comes_first, found), *self._hosted, *found]
        return [*{voice.id: voice for voice in ordered}.values()]

    async def _load_waveforms(self, voices: list[Voice]) -> None:
        self.list.samples |= await self._link.run(self._operations.cached_samples(voices))
        self.list.viewport().update()

    def _explain_emptiness(self, is_asking: bool) -> None:
        offer: Offer | None
        if is_asking or not self.known_voices:
            self.empty.say("hourglass", "Looking for voices")
        elif self.kinds.value in ("hosted", "licensed") and not self._has_account:
            offer = ("Connect CoreSpeed", self._connect_account) if self._connect_account else None
            self.empty.say("cloud", "These voices are hosted", "They need a CoreSpeed account.", offer)
        elif self.kinds.value == "mine" and not any(voice.is_own for voice in self.known_voices):
            advice = "Record or import one, describe one, or blend Kokoro's."
            offer = None if self._is_picker else ("Design", self.design_button.click)
            self.empty.say("microphone", "No voices of your own yet", advice, offer)
        else:
            advice = "Try fewer words, or another language."
            if self._query().asks_for_traits:
                advice += " An accent or a gender is found only where a voice's source states it."
            offer = ("Show every voice", self.show_all)
            self.empty.say("magnifying-glass", "No voice matches", advice, offer)

    def _lay_out(self) -> None:
        top = row(self.search, self.record_button, self.design_button)
        filters = column(
            top, column(self.kinds, self.filters, spacing=6), spacing=10, margins=(16, 16, 12, 0)
        )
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
        self.record_button.setHidden(self._is_picker)
        self.design_button.setHidden(self._is_picker)
        self.kinds.setHidden(self._model is not None)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, VoicesChanged):
            self._loading_task.start(self.reload())
        elif isinstance(event, ConnectionChanged):
            had = self._has_account
            self._has_account = event.connection is not Connection.NO_KEY
            if had != self._has_account:
                self._on_filter()


def _with_speakers_nested(voices: list[Voice], opened: set[str]) -> list[Voice]:
    """Puts the speakers of each opened voice right below it, in the publisher's order."""
    by_id = {voice.id: voice for voice in voices}
    parents = opened & by_id.keys()
    nested = []
    for voice in voices:
        if voice.id in parents:
            ids = (f"{voice.id}{SPEAKER_MARK}{label}" for label in voice.speakers)
            nested += [voice, *filter(None, map(by_id.get, ids))]
        elif voice.base_id not in parents:
            nested.append(voice)
    return nested
