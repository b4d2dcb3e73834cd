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
from mediastudio.voices.search import VoiceQuery
from mediastudio.voices.sounds import Sound, measured


class VoicePage(NamedTuple):
    voices: list[Voice]
    has_more: bool
    trouble: str = ""  # Why the hosted voices are missing.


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
                listed = await self._hosted.list_voices(
                    query.text, query.language, query.licensed_only, limit, page
                )
        except StudioError as error:
            return VoicePage([], False, error.message)
        found = listed[:limit]
        await asyncio.to_thread(self.directory.remember_hosted, found)
        return VoicePage(self.directory.marked(found), len(found) >= limit)

    async def search(
        self, query: str, language: str, licensed_only: bool, limit: int, page: int
    ) -> VoicePage:
        """With an account, own and local voices take up to half of each page. Pages count from 1."""
        wanted = VoiceQuery(query, language, licensed_only)
        ours = [v for v in await self.listing() if (v.model_id or v.is_own) and wanted.fits(v)]
        share = min(len(ours), limit // 2) if await self._account.load_key() else limit
        found = ours[(page - 1) * share : page * share]
        has_more = 0 < page * share < len(ours)
        hosted = await self.hosted(wanted, limit - share, page)
        return VoicePage(found + hosted.voices, has_more or hosted.has_more, hosted.trouble)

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

    async def sample(self, voice: Voice, may_download: bool = True, progress: Progress = unwatched) -> Sound:
        source = await asyncio.to_thread(self._source_of, voice)
        if isinstance(source, str):
            return await self.sound_of(await self._assets.get(source))
        folders = self.directory.folders
        sound = await self._samples.get(
            source, folders, may_download, lambda p: progress(p.text, p.fraction or 0)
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
