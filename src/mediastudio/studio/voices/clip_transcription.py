"""The operation that says which words a short part of a recording holds, for a voice's reference text."""

import asyncio
import tempfile
from pathlib import Path

from mediastudio.backends.local.worker_process import WorkerProcess
from mediastudio.backends.protocol import Report, unreported
from mediastudio.backends.text_models import LOCAL_TRANSCRIBE
from mediastudio.library.asset import Asset
from mediastudio.studio.transcripts.operations import Transcripts
from mediastudio.studio.transcripts.transcription import Transcription
from mediastudio.transcripts.excerpts import between
from mediastudio.transcripts.parts import Span
from mediastudio.transcripts.stored import unpacked
from mediastudio.transcripts.transcript import Transcript, text_of
from mediastudio.voices.clip_sound import cut

IDLE_SECONDS = 60


class ClipTranscription:
    def __init__(self, transcription: Transcription, transcripts: Transcripts, scratch: Path) -> None:
        self._transcription = transcription
        self._transcripts = transcripts
        self._scratch = scratch
        # A worker of its own, so that half a minute of sound never waits for an hour of it.
        self.worker = WorkerProcess(IDLE_SECONDS)
        self._turn = asyncio.Lock()

    async def words_between(self, recording: Asset, span: Span, report: Report = unreported) -> str:
        """The words said in a span: from the recording's transcript if it has one, with any corrections."""
        if (listed := await self._transcripts.of_asset(recording.id)) and not listed.missing_parts:
            heard = between((await self._transcripts.open(listed.id)).transcript, *span)
        else:
            heard = await self._listen(await self._transcription.sound_of(recording), span, report)
        return text_of(word for word in heard.words if not word.is_event)

    async def _listen(self, path: Path, span: Span, report: Report) -> Transcript:
        values = {"size": self._transcription.usual_size, "diarize": False, "receipt": "so-far"}
        async with self._turn:
            with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as name:
                await asyncio.to_thread(cut, path, *span, clip := Path(name, "clip.wav"))
                [made] = await self.worker.run(
                    LOCAL_TRANSCRIBE, values | {"media": str(clip)}, Path(name), report
                )
                return unpacked(made.read_text(encoding="utf-8"))
