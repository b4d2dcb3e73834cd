"""A voice's sample: fetched or spoken once, and cached. Samples are not jobs, and stay out of the library."""

import asyncio
import hashlib
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mediastudio.backends.local.speech import piper_voices
from mediastudio.backends.local.speech.inputs import PIPER, SAMPLE_PHRASE
from mediastudio.backends.local.worker_process import WorkerProcess
from mediastudio.backends.models import Voice
from mediastudio.backends.protocol import Report
from mediastudio.errors import StudioError
from mediastudio.library.amounts import size_text
from mediastudio.library.disk import write_whole
from mediastudio.voices.sounds import Sound, measured

IDLE_SECONDS = 90
LARGEST_SAMPLE = 25_000_000
MOST_TYPED = 100  # Samples of typed sentences. A pronunciation is spoken again at each pause in the typing.

_PHRASES = {
    "en": SAMPLE_PHRASE,
    "de": "Die Flut war gekommen, bevor jemand nach dem Boot suchte.",
    "es": "La marea cambió antes de que nadie pensara en buscar la barca.",
    "fr": "La marée avait tourné avant que personne ne pense à chercher le bateau.",
    "hi": "किसी के नाव खोजने से पहले ही पानी उतर चुका था।",
    "it": "La marea era cambiata prima che qualcuno pensasse a cercare la barca.",
    "nl": "Het tij was gekeerd voordat iemand de boot ging zoeken.",
    "pt": "A maré virou antes que alguém pensasse em procurar o barco.",
    "ru": "Начался отлив, прежде чем кто-то вспомнил о лодке.",
    "zh": "还没有人想到去找那条船，潮水就已经退了。",
}
_COUNTING = "1, 2, 3, 4, 5, 6, 7, 8, 9, 10."  # Every voice reads this in its own language.


class VoiceSamples:
    def __init__(self, cache: Path, scratch: Path, service_url: str) -> None:
        self._cache = cache / "samples"
        self._typed = self._cache / "typed"
        self._scratch = scratch
        self._service_url = service_url
        # A worker of its own, so that a sample never waits for a video.
        self.worker = WorkerProcess(IDLE_SECONDS)
        self._turn = asyncio.Lock()

    def cached(self, voice: Voice, sentence: str = "") -> Sound | None:
        """The voice's sample, if it is in the cache. It blocks."""
        path = self._place(voice, sentence)
        with suppress(StudioError):
            return measured(path, path.with_suffix(".json")) if path.exists() else None
        path.unlink()  # It is not sound, and the next try may do better.
        return None

    async def get(
        self, voice: Voice, folders: Sequence[str], may_download: bool, report: Report, sentence: str = ""
    ) -> Sound:
        if sound := await asyncio.to_thread(self.cached, voice, sentence):
            return sound
        if not voice.model_id:
            await self._fetch(voice)
        elif sentence or not voice.to_download or not await asyncio.to_thread(self._take_published, voice):
            if voice.to_download and not may_download:
                size = size_text(voice.to_download)
                raise StudioError(
                    "not_downloaded", f"To hear {voice.name}, press its play button. That downloads {size}."
                )
            await self._speak(voice, sentence, folders, report)
        if sound := await asyncio.to_thread(self.cached, voice, sentence):
            return sound
        raise StudioError("unreadable_file", f"The sample of {voice.name} is not a sound.")

    def _place(self, voice: Voice, sentence: str) -> Path:
        key = (voice.id, voice.file, sentence) if sentence else (voice.id, voice.file)
        return (self._typed if sentence else self._cache) / hashlib.sha256(repr(key).encode()).hexdigest()[
            :32
        ]

    def _take_published(self, voice: Voice) -> bool:
        with suppress(StudioError):
            return voice.model_id == PIPER and bool(self._keep(voice, piper_voices.sample_clip(voice)))
        return False

    def _keep(self, voice: Voice, source: Path, sentence: str = "") -> Path:
        kept = write_whole(self._place(voice, sentence), lambda new: shutil.copyfile(source, new))
        if sentence:
            self._forget_oldest_typed()
        return kept

    def _forget_oldest_typed(self) -> None:
        sounds = [path for path in self._typed.iterdir() if not path.suffix and path.is_file()]
        for path in sorted(sounds, key=lambda path: path.stat().st_mtime_ns)[:-MOST_TYPED]:
            path.unlink()
            path.with_suffix(".json").unlink(missing_ok=True)

    async def _fetch(self, voice: Voice) -> None:
        from mediastudio.net.guard import Guard
        from mediastudio.net.transfers import download

        if not voice.sample_url:
            raise StudioError("no_sample", f"{voice.name} has no sample. Add it to the audition to hear it.")
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            path = Path(folder, "sample")
            await download(Guard(self._service_url), voice.sample_url, path, limit=LARGEST_SAMPLE, seconds=60)
            await asyncio.to_thread(self._keep, voice, path)

    async def _speak(self, voice: Voice, sentence: str, folders: Sequence[str], report: Report) -> None:
        """If the caller gives up, a sample that is under way is finished, unless it is a download."""
        await self._turn.acquire()
        speaking = asyncio.create_task(self._run(voice, sentence, folders, report))
        speaking.add_done_callback(self._end_turn)
        # Stopping it would end the worker, and the next sample would wait for a new one to start.
        await (speaking if voice.to_download else asyncio.shield(speaking))

    def _end_turn(self, speaking: asyncio.Task[None]) -> None:
        self._turn.release()
        if not speaking.cancelled():
            speaking.exception()  # Nobody may be left to hear of it.

    async def _run(self, voice: Voice, sentence: str, folders: Sequence[str], report: Report) -> None:
        if self._place(voice, sentence).exists():
            return
        text = sentence or _PHRASES.get(next(iter(voice.languages), "en"), _COUNTING)
        values = {"text": text, "voice_id": voice.id, "voice_folders": [*folders]}
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            [path] = await self.worker.run(str(voice.model_id), values, Path(folder), report)
            await asyncio.to_thread(self._keep, voice, path, sentence)
