"""The task kind `translate`, by which Whisper gives a transcript its translation into English."""

import asyncio
import dataclasses
from collections.abc import Awaitable, Callable, Sequence

from mediastudio.backends.hosted.text_backend import RECEIPT
from mediastudio.backends.local.backend import LocalBackend
from mediastudio.backends.protocol import Output, Report, Runner
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.job import LOCAL_LANE, Job, TaskTraits
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import FetchOutput, Json, TaskKind, TaskRequest
from mediastudio.library.library import Library
from mediastudio.studio.transcripts.operations import Transcripts
from mediastudio.studio.transcripts.transcription import TranscribeOptions, Transcription
from mediastudio.transcripts.stored import unpacked
from mediastudio.transcripts.translations import with_translation


class TranslateTask(TaskKind):
    """It takes `transcript`, which is an id. No second transcript is added."""

    def __init__(
        self, library: Library, local: LocalBackend, transcription: Transcription, transcripts: Transcripts
    ) -> None:
        super().__init__(library)
        self._local = local
        self._transcription = transcription
        self._transcripts = transcripts

    def traits(self, model_id: str) -> TaskTraits:
        return TaskTraits(lane=LOCAL_LANE, icon="text-align-left")

    def runner(self, model_id: str) -> Runner:
        return self._local

    async def quote(self, request: TaskRequest) -> Quote:
        listed, transcript = await self._transcripts.open(str(request.values.get("transcript")))
        if transcript.language == "en":
            raise StudioError("invalid_input", "This transcript is in English already.")
        options = TranscribeOptions(language=transcript.language, diarize=False, translate=True)
        [quote] = await self._transcription.quote(listed.asset, options)
        return dataclasses.replace(
            quote,
            task="translate",
            values=quote.values | {"transcript": listed.id},
            prompt=f"{listed.asset.filename} in English",
        )

    async def quote_range(self, request: TaskRequest, pending: Sequence[Location]) -> Quote:
        raise StudioError("invalid_input", "A translation needs a transcript that exists already.")

    async def stage(self, job: Job, stage_files: Callable[[], Awaitable[Json]], report: Report) -> Json:
        return await stage_files() | {RECEIPT: job.id}

    async def collect(self, job: Job, outputs: Sequence[Output], fetch: FetchOutput) -> None:
        file = await fetch(0)
        english = await asyncio.to_thread(lambda: unpacked(file.read_text(encoding="utf-8")))
        if not english.words:
            raise StudioError("no_speech", "Whisper heard no speech, so there is nothing to translate.")
        await self._transcripts.change(
            job.input["transcript"], lambda now: with_translation(now, english), job.requester
        )
