"""Operations that find voices, play their samples and look after the local ones."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mediastudio.backends.hosted import speech
from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.local.speech.inputs import PIPER
from mediastudio.backends.models import Model, Voice
from mediastudio.catalog.form import Form, Values
from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from mediastudio.library.asset import Asset
from mediastudio.studio.batch import Progress, unwatched
from mediastudio.studio.events import Event, Events, JobChanged, VoicesChanged
from mediastudio.studio.hosted.account import Account
from mediastudio.studio.library.assets import Assets
from mediastudio.voices.casting import Cast, cast
from mediastudio.voices.directory import VoiceDirectory, with_licence
from mediastudio.voices.samples import VoiceSamples
from mediastudio.voices.search import VoiceQuery, matching
from mediastudio.voices.sounds import Sound, measured
from mediastudio.voices.traits import GENDERS, gender_called, language_called

# The service cannot search for an accent or a gender, so this many of its rows are read for them.
SCANNED_PAGES = 5
SCANNED_PAGE_SIZE = 100


class VoicePage(NamedTuple):
    voices: list[Voice]
    has_more: bool
    trouble: str = ""  # Why the hosted voices are missing.
    note: str = ""  # Why there may be more hosted voices that fit.

    @property
    def remark(self) -> str:
        return f"{self.trouble} These are the local voices." if self.trouble else self.note


class Voices:
    def __init__(
        self,
        directory: VoiceDirectory,
        samples: VoiceSamples,
        hosted: HostedBackend,
        account: Account,
        assets: Assets,
        cache: Path,
        events: Events,
    ) -> None:
        self.directory = directory
        self._samples = samples
        self._hosted = hosted
        self._account = account
        self._assets = assets
        self._measures = cache / "measures"
        self._events = events
        self._measuring = asyncio.Lock()
        events.subscribe(self._on_event)

    async def listing(self, online: bool = True) -> list[Voice]:
        """Every voice but the hosted library's. Unless `online`, Piper's list is not downloaded."""
        return await asyncio.to_thread(self.directory.listing, online)

    async def hosted(self, query: VoiceQuery, limit: int, page: int) -> VoicePage:
        """A page of the hosted library. With no account it is empty, and nothing is sent."""
        if not await self._account.load_key():
            return VoicePage([], False)
        try:
            with self._account.watching():
                if query.asks_for_traits:
                    found = await self._scan(query, limit, page)
                else:
                    listed = await self._list_hosted(query, limit, page)
                    found = VoicePage(listed[:limit], len(listed) >= limit)
        except StudioError as error:
            return VoicePage([], False, error.message)
        await asyncio.to_thread(self.directory.remember_hosted, found.voices)
        return found._replace(voices=self.directory.marked(found.voices))

    async def search(
        self,
        query: str,
        language: str,
        licensed_only: bool,
        limit: int,
        page: int,
        *,
        accent: str = "",
        gender: str = "",
        speakers_of: str = "",
    ) -> VoicePage:
        """With an account, own and local voices take up to half of each page. Pages count from 1.

        With `speakers_of`, which names a voice that has several speakers, only those are searched.
        """
        if gender and not gender_called(gender):
            raise StudioError("invalid_input", f"The gender is {' or '.join(GENDERS)}, not {gender[:40]}.")
        wanted = VoiceQuery(query, language, licensed_only, accent, gender)
        if speakers_of:
            speakers = list(filter(wanted.fits, await self._speakers_of(speakers_of)))
            return VoicePage(speakers[(page - 1) * limit : page * limit], page * limit < len(speakers))
        ours = matching([v for v in await self.listing() if v.model_id or v.is_own], wanted)
        share = min(len(ours), limit // 2) if await self._account.load_key() else limit
        found = ours[(page - 1) * share : page * share]
        has_more = 0 < page * share < len(ours)
        hosted = await self.hosted(wanted, limit - share, page)
        return hosted._replace(voices=found + hosted.voices, has_more=has_more or hosted.has_more)

    async def find(self, names: Sequence[str]) -> list[Voice | None]:
        """The voice with each id or name, among those that are known here."""
        return await asyncio.to_thread(lambda: [self.directory.find(name) for name in names])

    async def look_up(self, names: Sequence[str]) -> list[Voice | None]:
        """Like `find`, but for a name that is not known here it asks Piper's hub and the service."""
        if None not in (found := await self.find(names)):
            return found
        await self.listing()
        found = await self.find(names)
        if None not in found:
            return found
        for name in dict.fromkeys(name for name, voice in zip(names, found, strict=True) if voice is None):
            await self.hosted(VoiceQuery(name), limit=20, page=1)
        return await self.find(names)

    async def take_as_hosted(self, voice_id: str) -> Voice:
        """Takes an id that no search has listed as a hosted voice, and a community one until it is listed."""
        await asyncio.to_thread(self.directory.remember_hosted, [voice := Voice(voice_id, voice_id)])
        return voice

    async def model_for(self, names: Sequence[str]) -> str:
        """The speech model of the first voice. Piper, which can suggest a spelling, if that is not known."""
        voice = next(iter(await self.look_up(names)), None)
        return (voice.model_id or speech.USUAL_MODEL) if voice else PIPER

    async def cast(self, model: Model, form: Form, values: Values) -> Cast:
        return await asyncio.to_thread(cast, self.directory, model, form, values)

    async def with_licence(self, voice: Voice) -> Voice:
        found = await asyncio.to_thread(with_licence, voice)
        if found.licence != voice.licence:  # Its badge in the list changes too.
            self.directory.look_again()
            self._events.send(VoicesChanged())
        return found

    async def mark(self, voice_id: str, starred: bool, note: str) -> None:
        self.directory.mark(voice_id, starred, note)

    async def sample(
        self, voice: Voice, may_download: bool = True, progress: Progress = unwatched, sentence: str = ""
    ) -> Sound:
        """A local voice says `sentence`, if one is given, in place of its usual sample."""
        source = await asyncio.to_thread(self._source_of, voice)
        if isinstance(source, str):
            return await self.sound_of(await self._assets.get(source))
        folders = self.directory.folders
        sound = await self._samples.get(
            source, folders, may_download, lambda p: progress(p.text, p.fraction or 0), sentence.strip()
        )
        if source.to_download:
            self._events.send(VoicesChanged())
        return sound

    async def cached_samples(self, voices: Sequence[Voice]) -> dict[str, Sound]:
        """The samples of these voices that can be played at once, by voice id."""
        others = [voice for voice in voices if not voice.is_own]
        found = await asyncio.to_thread(lambda: {voice.id: self._samples.cached(voice) for voice in others})
        for voice in (voice for voice in voices if voice.is_own):
            with suppress(StudioError):
                source = await asyncio.to_thread(self._source_of, voice)
                if isinstance(source, str):
                    found[voice.id] = await self.sound_of(await self._assets.get(source))
                else:
                    found[voice.id] = await asyncio.to_thread(self._samples.cached, source)
        return {voice_id: sound for voice_id, sound in found.items() if sound}

    async def sound_of(self, asset: Asset) -> Sound:
        path = await self._assets.path(asset)
        async with self._measuring:  # The player and the timeline ask at the same moment.
            return await asyncio.to_thread(measured, path, self._measures / f"{asset.sha256}.json")

    async def folders(self) -> list[str]:
        return self.directory.folders

    async def add_folder(self, folder: Path) -> list[Voice]:
        """Adds a folder of voices to the list, and returns them. Their files stay where they are."""
        found = await asyncio.to_thread(self.directory.add_folder, folder)
        self._events.send(VoicesChanged())
        return found

    async def forget_folder(self, folder: Path) -> None:
        await asyncio.to_thread(self.directory.forget_folder, folder)
        self._events.send(VoicesChanged())

    async def remove_download(self, voice: Voice) -> None:
        await asyncio.to_thread(self.directory.remove_download, voice)
        self._events.send(VoicesChanged())

    async def _list_hosted(self, query: VoiceQuery, limit: int, page: int) -> list[Voice]:
        language = language_called(query.language) or query.language
        return await self._hosted.list_voices(query.text, language, query.licensed_only, limit, page)

    async def _scan(self, query: VoiceQuery, limit: int, page: int) -> VoicePage:
        """Reads the hosted library from its start, until it has the page of those that fit."""
        plain = query.without_traits()
        found: dict[str, Voice] = {}
        if query.text.casefold() != plain.text:  # The words may also be a name, such as “Old man”.
            named = await self._list_hosted(query, SCANNED_PAGE_SIZE, 1)
            found = {voice.id: voice for voice in named if query.fits(voice)}
        note = ""
        for number in range(1, SCANNED_PAGES + 1):
            listed = await self._list_hosted(plain, SCANNED_PAGE_SIZE, number)
            found |= {voice.id: voice for voice in listed if query.fits(voice)}
            if len(listed) < SCANNED_PAGE_SIZE or len(found) > page * limit:
                break
        else:
            most = SCANNED_PAGES * SCANNED_PAGE_SIZE
            note = f"Only the first {most} hosted voices were searched. Part of a name reaches others."
        voices = list(found.values())
        return VoicePage(voices[(page - 1) * limit : page * limit], len(voices) > page * limit, note=note)

    async def _speakers_of(self, name: str) -> list[Voice]:
        await self.listing()
        [voice] = await self.find([name])
        if voice is None:
            raise StudioError("voice_not_found", f"There is no voice “{name}”.")
        if not voice.speakers:
            raise StudioError("invalid_input", f"{voice.name} has one speaker.")
        return await asyncio.to_thread(self.directory.marked, [*map(voice.with_speaker, voice.speakers)])

    def _source_of(self, voice: Voice) -> Voice | str:
        """The voice that speaks its sample, or the asset that is its sample."""
        if not voice.is_own:
            return voice
        own = self.directory.own.get(voice.id)
        return own.asset_id or self.directory.mix(own.mix)

    def _on_event(self, event: Event) -> None:
        """A job that has spoken in a local voice has also downloaded it."""
        if isinstance(event, JobChanged) and event.job.is_local and event.job.state is State.SUCCEEDED:
            given = event.job.input.get(speech.VOICE, [])
            if any(map(self.directory.lists_as_absent, given if isinstance(given, list) else [given])):
                self.directory.look_again()
                self._events.send(VoicesChanged())
