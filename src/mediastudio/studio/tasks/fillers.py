"""The task kind `fillers`, which listens to a recording again for the ums and uhs that were left out."""

import asyncio
import dataclasses
from collections.abc import Awaitable, Callable, Sequence

from mediastudio.backends.hosted.text_backend import RECEIPT
from mediastudio.backends.local.backend import LocalBackend
from mediastudio.backends.protocol import Output, Report, Runner
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.job import LOCAL_LANE, Job, TaskTraits
from mediastudio.jobs.quote import Quote, ReusePolicy
from mediastudio.jobs.task_kind import FetchOutput, Json, TaskKind, TaskRequest
from mediastudio.library.library import Library
from mediastudio.studio.transcripts.transcription import TranscribeOptions, Transcription
from mediastudio.transcripts.heard_fillers import HeardFiller, heard_fillers
from mediastudio.transcripts.stored import unpacked
from mediastudio.transcripts.transcript import Word


class FillersTask(TaskKind):
    """It takes `media` and `language`. The fillers stay in the job's result, and no transcript is added."""

    def __init__(self, library: Library, local: LocalBackend, transcription: Transcription) -> None:
        super().__init__(library)
        self._local = local
        self._transcription = transcription

    def traits(self, model_id: str) -> TaskTraits:
        return TaskTraits(lane=LOCAL_LANE, icon="text-align-left")

    def runner(self, model_id: str) -> Runner:
        return self._local

    async def quote(self, request: TaskRequest) -> Quote:
        recording = await asyncio.to_thread(self.library.records.get, str(request.values.get("media")))
        options = TranscribeOptions(
            language=str(request.values.get("language") or ""), diarize=False, verbatim=True
        )
        [quote] = await self._transcription.quote(recording, options)
        return dataclasses.replace(
            quote, task="fillers", prompt=f"Fillers in {recording.filename}", reuse=ReusePolicy.ANY
        )

    async def quote_range(self, request: TaskRequest, pending: Sequence[Location]) -> Quote:
        raise StudioError("invalid_input", "Listening for fillers cannot be a step of a run.")

    async def stage(self, job: Job, stage_files: Callable[[], Awaitable[Json]], report: Report) -> Json:
        return await stage_files() | {RECEIPT: job.id}

    async def collect(self, job: Job, outputs: Sequence[Output], fetch: FetchOutput) -> Json:
        file = await fetch(0)
        heard = await asyncio.to_thread(lambda: heard_fillers(unpacked(file.read_text(encoding="utf-8"))))
        return {"fillers": [[list(word) for word in each] for each in heard]}

    def has_result(self, job: Job) -> bool:
        return True


def fillers_in(job: Job) -> list[HeardFiller]:
    rows = (job.result or {})["fillers"]
    return [HeardFiller(*(Word(*word) for word in row)) for row in rows]
