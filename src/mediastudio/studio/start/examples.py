"""The start page's examples. Each runs on this computer for free.

An example is added once. Asking for it again gives it as the person has left it.
"""

import asyncio
import dataclasses
from collections.abc import Iterable
from pathlib import Path

import mediastudio_resources

from mediastudio.backends.models import ModelUse
from mediastudio.catalog.form import Form
from mediastudio.cuts.output import EditOutput
from mediastudio.films import starting
from mediastudio.films.film import Shot
from mediastudio.library.asset import Asset
from mediastudio.library.disk import sha256_of
from mediastudio.library.library import Library
from mediastudio.store.notes import Notes
from mediastudio.studio.catalog.downloads import ModelDownloads
from mediastudio.studio.catalog.drafts import Drafts
from mediastudio.studio.catalog.models import Models
from mediastudio.studio.films.sources import FilmSources
from mediastudio.studio.films.store import FilmStore
from mediastudio.studio.library.assets import Assets
from mediastudio.studio.start.example import Example, ExampleKind
from mediastudio.studio.transcripts.operations import Transcripts
from mediastudio.studio.voices.operations import Voices
from mediastudio.studio.voices.scripts import Scripts
from mediastudio.studio.workflows.sheets import Sheets
from mediastudio.transcripts.edit import NO_EDIT
from mediastudio.transcripts.stored import unpacked
from mediastudio.voices.audition import Audition
from mediastudio.voices.script import USUAL_VOICES
from mediastudio.workflows.examples import event_posters

# `scripts/start_material.py` makes the pictures and the recording in this folder.
MATERIAL = Path(mediastudio_resources.__file__).with_name("examples")
RECORDING_OUTPUT = EditOutput(format="mp4", captions={}, shape="16:9", palette="ocean", title="The tapes")

_TITLE_CARD = "local/image/title-card"
_TWO_VOICES = USUAL_VOICES[:2]  # The fewest for a cast or an audition. Every example keeps to these.
_MOST_AUDITIONED = 4
_FILM_NAME = "Why tides happen"
_NARRATION = {
    "beach.jpg": "Twice a day, the sea climbs the beach and slips away again.",
    "moon.jpg": "The cause is the moon. Its gravity draws the ocean into two bulges.",
    "coast.jpg": "As the earth turns, your coast passes through both.",
    "shore.jpg": "So next time you are at the shore, look up.",
}


class Examples:
    def __init__(
        self,
        *,
        library: Library,
        notes: Notes,
        assets: Assets,
        models: Models,
        drafts: Drafts,
        film_store: FilmStore,
        film_sources: FilmSources,
        sheets: Sheets,
        scripts: Scripts,
        transcripts: Transcripts,
        voices: Voices,
        downloads: ModelDownloads,
    ) -> None:
        self._library = library
        self._notes = notes
        self._assets = assets
        self._models = models
        self._drafts = drafts
        self._film_store = film_store
        self._film_sources = film_sources
        self._sheets = sheets
        self._scripts = scripts
        self._transcripts = transcripts
        self._voices = voices
        self._downloads = downloads
        self._adding = asyncio.Lock()  # Or a double click would add two.

    async def open(self, kind: ExampleKind) -> Example:
        """Adds the example unless it is there. Nothing is downloaded, and no job is queued."""
        openers = {
            ExampleKind.FILM: self._film,
            ExampleKind.WORKFLOW: self._workflow,
            ExampleKind.PICTURE: self._picture,
            ExampleKind.BOOK: self._book,
            ExampleKind.RECORDING: self._recording,
            ExampleKind.AUDITION: self._audition,
        }
        async with self._adding:
            return await openers[kind]()

    async def _film(self) -> Example:
        known_id = self._id_of(ExampleKind.FILM)
        if any(each.id == known_id for each in await self._film_store.listing()):
            film = await self._film_store.get(known_id)
        else:
            title = Shot(title=_FILM_NAME, subtitle="In twenty seconds", duration=starting.TITLE_SECONDS)
            shots = (title, *(Shot(narration=line) for line in _NARRATION.values()))
            blank = await self._film_sources.blank(_FILM_NAME)
            film = dataclasses.replace(blank, shots=shots, resolution="720p")
            photos = [await self._asset(name) for name in _NARRATION]
            film = await self._film_store.put(starting.with_files(film, photos))
        self._remember(ExampleKind.FILM, film.id)
        return Example(ExampleKind.FILM, film.id, await self._downloads.film_notice(film))

    async def _workflow(self) -> Example:
        sheet_id = self._id_of(ExampleKind.WORKFLOW)
        if not any(each.id == sheet_id for each in await self._sheets.listing()):
            sheet_id = (await self._sheets.put(event_posters())).id
        self._remember(ExampleKind.WORKFLOW, sheet_id)
        return Example(ExampleKind.WORKFLOW, sheet_id)

    async def _picture(self) -> Example:
        """A draft of the title card that holds the person's own words takes the example's place."""
        values = await self._drafts.get(_TITLE_CARD)
        prompt = Form((await self._models.get(_TITLE_CARD)).input_schema or {}).prompt
        assert prompt
        if not values or values in ({prompt.name: example} for example in prompt.examples):
            values = {
                prompt.name: "North of the light",
                "subtitle": "A story in three tides",
                "image_url": (await self._asset("coast.jpg")).id,
                "font": "serif",
                "position": "top",
            }
        return Example(ExampleKind.PICTURE, _TITLE_CARD, values=values)

    async def _book(self) -> Example:
        script = await self._scripts.get(self._id_of(ExampleKind.BOOK))
        if script is None:
            script = (await self._scripts.read(MATERIAL / "book.md")).fully_cast()
            script = dataclasses.replace(script, cover=(await self._asset("cover.jpg")).id)
            await self._scripts.save(script)
        voices = (script.cast[speaker] for speaker in script.speakers if speaker in script.cast)
        self._remember(ExampleKind.BOOK, script.id)
        return Example(ExampleKind.BOOK, script.id, await self._notice_for(voices))

    async def _recording(self) -> Example:
        known_id = self._id_of(ExampleKind.RECORDING)
        if self._library.transcripts.exists(known_id):
            listed, _ = await self._transcripts.open(known_id)
            if not listed.asset.trashed_at:
                return Example(ExampleKind.RECORDING, known_id)
        recording = await self._asset("recording.opus", filename="The tapes.opus")
        text = await asyncio.to_thread((MATERIAL / "recording.transcript").read_text, encoding="utf-8")
        edited = unpacked(text)
        whole = dataclasses.replace(edited, edit=NO_EDIT)
        listed, _ = await self._transcripts.add(recording, whole, maker="Typed words")
        await self._transcripts.save(listed, edited)
        self._remember(ExampleKind.RECORDING, listed.id)
        return Example(ExampleKind.RECORDING, listed.id)

    async def _audition(self) -> Example:
        """An audition that has voices is the person's own. In a new one, their other voices take part too."""
        audition = await self._scripts.audition()
        if not audition.voice_ids:
            usual = filter(None, await self._voices.find(USUAL_VOICES))
            voice_ids = dict.fromkeys([*_TWO_VOICES, *(voice.id for voice in usual if not voice.to_download)])
            audition = Audition(
                phrase=audition.phrase.strip() or Audition().phrase,
                voice_ids=tuple(voice_ids)[:_MOST_AUDITIONED],
                is_hidden=True,
                hosted_model=audition.hosted_model,
            ).shuffled()
            await self._scripts.save_audition(audition)
        return Example(ExampleKind.AUDITION, "", await self._notice_for(sorted(audition.voice_ids)))

    def _id_of(self, kind: ExampleKind) -> str:
        """Empty until it has been added. The person may have deleted it since."""
        return str(self._notes.get(f"example {kind}", ""))

    def _remember(self, kind: ExampleKind, example_id: str) -> None:
        self._notes.set(f"example {kind}", example_id)

    async def _notice_for(self, voice_ids: Iterable[str]) -> str:
        voices = filter(None, await self._voices.find([*voice_ids]))
        uses = [ModelUse(voice.model_id, {"voice_id": voice.id}) for voice in voices if voice.model_id]
        return await self._downloads.notice(uses)

    async def _asset(self, name: str, filename: str | None = None) -> Asset:
        """A file of the examples. It is imported only if the library does not have it."""
        path = MATERIAL / name
        for twin in self._library.records.with_content(await asyncio.to_thread(sha256_of, path)):
            if not twin.trashed_at and not twin.damage:
                return twin
        return await self._assets.import_file(path, filename)
