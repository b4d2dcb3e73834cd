"""What transcribing and asking have in common: each makes text about one file or link."""

import abc
import asyncio
import dataclasses
import json
import re
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from mediastudio.backends.hosted.rates import text_job_estimate
from mediastudio.backends.hosted.text_backend import RECEIPT, HostedTextBackend
from mediastudio.backends.local.backend import LocalBackend
from mediastudio.backends.local.extending import choice_field
from mediastudio.backends.models import is_local
from mediastudio.backends.protocol import Output, Report, Runner
from mediastudio.errors import StudioError
from mediastudio.jobs.job import LOCAL_LANE, Job, TaskTraits
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import FetchOutput, Json, TaskKind, TaskRequest
from mediastudio.library.asset import PERSON, Asset, is_asset_id
from mediastudio.library.library import Library
from mediastudio.library.transcripts import RecordingPart
from mediastudio.studio.library.assets import Assets
from mediastudio.transcripts.transcript import Transcript

T = TypeVar("T")

BACKEND_FIELD = choice_field("Runs", "Hosted costs credits.", options=["local", "hosted"])
OTHER_MEDIA_NAMES = dict.fromkeys(("file", "asset", "asset_id", "audio", "audio_url"), "media")

# Word times are always stored, so asking for them changes only the reply. The rest follow from the file.
_NOT_IN_KEY = ("timestamps", "track_note", "pixels", "send_copy")


def transcript_id(job: Job) -> str:
    """The parts of a long recording are a run of their own, and make one transcript under its id."""
    return job.group_id if job.group_id and not job.step else job.id


def subject_of(job: Job) -> str:
    """The id of the asset that the job reads, or the link."""
    return str(job.input["media"])


class TextTask(TaskKind):
    def __init__(
        self, library: Library, assets: Assets, local: LocalBackend, hosted: HostedTextBackend
    ) -> None:
        super().__init__(library)
        self._assets = assets
        self._local = local
        self._hosted = hosted

    def traits(self, model_id: str) -> TaskTraits:
        if is_local(model_id):
            return TaskTraits(lane=LOCAL_LANE, has_text=True)
        # A hosted call holds its lane for minutes, so each kind has a lane of its own.
        return TaskTraits(lane=model_id, has_text=True, is_single_call=True)

    def runner(self, model_id: str) -> Runner:
        return self._local if is_local(model_id) else self._hosted

    def key_values(self, quote: Quote, values: Json) -> Json:
        deciding = {name: value for name, value in values.items() if name not in _NOT_IN_KEY}
        return deciding | self._local.chosen_models if quote.model.is_local else deciding

    async def stage(self, job: Job, stage_files: Callable[[], Awaitable[Json]], report: Report) -> Json:
        return await stage_files() | {RECEIPT: job.id}

    async def reprice(self, job: Job) -> Job:
        model = await self._hosted.priced(job.model_id, job.input.get("kind", ""))
        return dataclasses.replace(job, price=model.price, estimate=text_job_estimate(model, job.input))

    async def collect(self, job: Job, outputs: Sequence[Output], fetch: FetchOutput) -> None:
        files = [await fetch(number) for number in range(len(outputs))]
        await asyncio.to_thread(lambda: self.store(job, [file.read_text(encoding="utf-8") for file in files]))

    @abc.abstractmethod
    def store(self, job: Job, texts: Sequence[str]) -> None:
        """Puts the job's outputs in the library. It blocks, and must be safe to repeat."""

    def may_reuse(self, earlier: Job, requester: str) -> bool:
        """Whoever has the same file and asks the same learns nothing private from another's result."""
        return True

    def needs_own_copy(self, earlier: Job, quote: Quote, requester: str) -> bool:
        """The text is kept with its asset, and text about a link is hidden from other agents."""
        if is_asset_id(subject_of(earlier)):
            return subject_of(earlier) != str(quote.values["media"])
        return not super().may_reuse(earlier, requester)

    def on_reuse(self, earlier: Job, quote: Quote, requester: str) -> Json | None:
        if requester == PERSON and earlier.requester != PERSON and quote.assets:
            self.library.labels.keep([*quote.assets.values()])
        if quote.values.get("timestamps") and not earlier.input.get("timestamps"):
            return earlier.input | {"timestamps": True}
        return None

    async def stage_sound(self, job: Job, start: float, end: float, report: Report) -> Json:
        """The input with a compressed copy of that part's sound in place of the asset."""
        path = await self.checked_path(job)
        uploaded = await self._hosted.stage_sound(path, start, end, report, job.input.get("track"))
        return job.input | {"media": uploaded, RECEIPT: job.id}

    async def checked_path(self, job: Job) -> Path:
        return await asyncio.to_thread(self.library.files.path, self.library.records.get(subject_of(job)))

    def store_transcript(self, job: Job, transcript: Transcript) -> None:
        if note := job.input.get("track_note"):
            transcript = dataclasses.replace(transcript, notes=(note, *transcript.notes))
        self.library.transcripts.add(
            transcript_id(job),
            asset_id=subject_of(job),
            transcript=transcript,
            maker=job.model_name if job.is_local else "CoreSpeed",
            requester=job.requester,
            part=RecordingPart(*job.input.get("part", ())),
        )

    async def asset_in(self, request: TaskRequest) -> Asset:
        """The asset that `media` names. A path or a link comes into the library."""
        name = request.values.get("media")
        if not isinstance(name, str) or not name:
            raise StudioError("invalid_input", "media is required: an asset's id, a path or a link.")
        if is_asset_id(name):
            return await self._assets.get(name)
        if re.match("https?://", name, re.IGNORECASE):
            return await self._assets.import_url(name)
        if request.paths_from is None:
            raise StudioError("file_not_found", "Give a file from the library, or a public https link.")
        return await self._assets.import_file(request.paths_from / Path(name).expanduser())


def read_options(options_type: type[T], values: Any) -> T:
    """A step's values as a tuple or a dataclass of options, with a wrong one refused by its name."""
    import pydantic

    try:
        return pydantic.TypeAdapter(options_type).validate_python(json.loads(json.dumps(values, default=str)))
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        raise StudioError("invalid_input", f"{'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
