"""Operations that make and keep the person's own voices."""

import asyncio
import dataclasses
import tempfile
from pathlib import Path

from mediastudio.backends.hosted.speech import CLIP_WORDS
from mediastudio.backends.mixes import Mix, mix_text
from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, new_id
from mediastudio.library.asset import Asset
from mediastudio.library.asset_writer import StagedFile
from mediastudio.library.library import Library
from mediastudio.media.probe import probe
from mediastudio.media.progress import Report, in_thread, part_of, unreported
from mediastudio.studio.events import Events, LibraryChanged, VoicesChanged
from mediastudio.transcripts.parts import Span
from mediastudio.voices.clip_sound import cut
from mediastudio.voices.clips import ClipProblem, best_part, check_words, clip_problems
from mediastudio.voices.directory import VoiceDirectory
from mediastudio.voices.own_voices import OwnVoice


class OwnVoices:
    def __init__(self, directory: VoiceDirectory, library: Library, scratch: Path, events: Events) -> None:
        self._directory = directory
        self._library = library
        self._scratch = scratch
        self._events = events
        self._own = directory.own

    async def get(self, voice_id: str) -> OwnVoice:
        return self._own.get(voice_id)

    async def best_part(self, recording: Asset, report: Report = unreported) -> Span:
        path = await self._path(recording)
        length = recording.info.duration or 0
        return await in_thread(lambda checked: best_part(path, part_of(checked, length)), report)

    async def examine(self, recording: Asset, span: Span) -> list[ClipProblem]:
        return await asyncio.to_thread(clip_problems, await self._path(recording), *span)

    async def add_recorded(
        self, name: str, recording: Asset, span: Span, words: str, permission: str
    ) -> Voice:
        """`permission` says whose voice it is and who agreed. The cut becomes an asset of its own."""
        name = self._own.check_name(name)
        words = " ".join(words.split())
        if not permission.strip():
            raise StudioError(
                "permission_required", "A voice may be used only with its speaker's permission."
            )
        found = [*await self.examine(recording, span), check_words(words, span[1] - span[0])]
        if refusals := [finding.words for finding in found if finding and finding.refuses]:
            raise StudioError("unusable_clip", refusals[0])
        clip = await asyncio.to_thread(self._cut, recording, await self._path(recording), span, name)
        self._events.send(LibraryChanged())
        voice = OwnVoice(
            id=new_id("voice"),
            name=name,
            kind="recorded",
            asset_id=clip.id,
            seconds=clip.info.duration or 0,
            words=words,
            permission=permission.strip(),
        )
        return await self.put(voice)

    async def add_designed(self, name: str, job: Job, sample: Asset) -> Voice:
        """Keeps one of a design job's samples as a voice."""
        if not (words := job.input.get(CLIP_WORDS)):
            raise StudioError(
                "unusable_clip", "The words of this sample are not known, and cloning needs them."
            )
        voice = OwnVoice(
            id=new_id("voice"),
            name=name,
            kind="designed",
            asset_id=sample.id,
            seconds=sample.info.duration or 0,
            words=words,
            description=job.prompt,
        )
        return await self.put(voice)

    async def add_blend(self, name: str, mix: Mix, sentence: str = "") -> Voice:
        """`sentence` is what the person tried it on, and is there again when the blend is opened."""
        return await self._put_blend(OwnVoice(new_id("voice"), name, "blend", sentence=sentence), mix)

    async def change_blend(self, voice_id: str, name: str, mix: Mix, sentence: str | None = None) -> Voice:
        """The blend keeps its id, so it stays cast wherever it is."""
        blend = self._own.get(voice_id)
        if blend.kind != "blend":
            raise StudioError("invalid_input", f"{blend.name} is not a blend.")
        sentence = blend.sentence if sentence is None else sentence
        changed = dataclasses.replace(
            blend, name=name, sentence=sentence, first_mix=blend.first_mix or blend.mix
        )
        return await self._put_blend(changed, mix)

    async def rename(self, voice_id: str, name: str) -> Voice:
        return await self.put(dataclasses.replace(self._own.get(voice_id), name=name))

    async def delete(self, voice_id: str) -> OwnVoice:
        """Deletes a voice and leaves its clip in the library. Giving the result to `put` undoes this."""
        voice = self._own.get(voice_id)
        self._own.delete(voice_id)
        self._events.send(VoicesChanged())
        return voice

    async def put(self, own: OwnVoice) -> Voice:
        voice = self._own.put(own)
        self._events.send(VoicesChanged())
        return voice

    async def _put_blend(self, blend: OwnVoice, mix: Mix) -> Voice:
        mixed = await asyncio.to_thread(self._directory.mix, mix_text(mix))
        return await self.put(dataclasses.replace(blend, mix=mixed.id, languages=mixed.languages))

    async def _path(self, recording: Asset) -> Path:
        if recording.kind not in ("audio", "video"):
            raise StudioError("no_sound", f"{recording.filename} is not a sound or a video.")
        return await asyncio.to_thread(self._library.files.path, recording)

    def _cut(self, recording: Asset, path: Path, span: Span, name: str) -> Asset:
        edit = {"name": "trim", "options": {"start": span[0], "end": span[1]}}
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            cut(path, *span, clip := Path(folder, "clip.wav"))
            staged = StagedFile.of(clip, f"{name} (voice).wav", probe(clip))
            return self._library.writer.add(staged, source_id=recording.id, edit=edit)
