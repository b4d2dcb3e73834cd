"""The task kind `transcribe`. A step gives it `media`, and any of the options of a transcription."""

import dataclasses
import itertools
import json
import unicodedata
from collections.abc import Awaitable, Callable, Sequence
from decimal import Decimal

from mediastudio.backends.hosted.text_backend import HostedTextBackend
from mediastudio.backends.local.backend import LocalBackend
from mediastudio.backends.local.extending import file_field, integer_field, text_field
from mediastudio.backends.protocol import Report
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.job import Job, ResultView, TaskTraits
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import Json, StepForm, TaskRequest, TextResult, task_model
from mediastudio.library.library import Library
from mediastudio.studio.library.assets import Assets
from mediastudio.studio.tasks.text_task import (
    BACKEND_FIELD,
    OTHER_MEDIA_NAMES,
    TextTask,
    read_options,
    subject_of,
    transcript_id,
)
from mediastudio.studio.transcripts.languages import language_name
from mediastudio.studio.transcripts.transcription import TranscribeOptions, Transcription
from mediastudio.transcripts import parts
from mediastudio.transcripts.stored import unpacked
from mediastudio.transcripts.transcript import Transcript, Word, text_of

WORDS_ON_A_PAGE = 5000


class TranscribeTask(TextTask):
    def __init__(
        self,
        library: Library,
        assets: Assets,
        local: LocalBackend,
        hosted: HostedTextBackend,
        transcription: Transcription,
    ) -> None:
        super().__init__(library, assets, local, hosted)
        self._transcription = transcription

    def traits(self, model_id: str) -> TaskTraits:
        return dataclasses.replace(
            super().traits(model_id),
            plural="parts",
            icon="text-align-left",
            view=ResultView.TRANSCRIPT,
            is_part_of_whole=True,
        )

    async def quote(self, request: TaskRequest) -> Quote:
        quotes = await self._transcription.quote(await self.asset_in(request), _options_in(request))
        if len(quotes) > 1:
            message = (
                "A step can have up to 60 minutes transcribed by the hosted service. Use the local backend."
            )
            raise StudioError("too_large", message)
        return quotes[0]

    async def quote_range(self, request: TaskRequest, pending: Sequence[Location]) -> Quote:
        if list(pending) != [("media",)]:
            raise StudioError(
                "invalid_input", "Only the media of a transcription can come from another step."
            )
        known = request.pending_files.get(("media",))
        seconds = (known and known.duration) or parts.LONGEST_PART
        longest = await self._transcription.quote_length(seconds, _options_in(request))
        return dataclasses.replace(longest, values=request.values, lowest_estimate=Decimal(0))

    async def step_form(self, model_id: str) -> StepForm:
        fields = {
            "media": file_field("Recording", "A sound or a video.", media="audio"),
            "backend": BACKEND_FIELD,
            "language": text_field("Language", "Such as en. Left empty, it is detected.", longest=40),
            "speakers": integer_field("Speakers", "How many there are, if you know.", minimum=1, maximum=32),
            "track": integer_field(
                "Sound track", "From 1. Left empty, all are heard.", minimum=1, maximum=64
            ),
            "size": text_field("Whisper size", "Left empty, the one in the settings.", longest=40),
            "names": {"type": "array", "title": "Names to spell right", "items": {"type": "string"}},
            "diarize": {"type": "boolean", "title": "Tell speakers apart", "default": True},
            "verbatim": {"type": "boolean", "title": "Keep ums and uhs", "default": False},
            "translate": {"type": "boolean", "title": "Translate into English", "default": False},
        }
        model = task_model("transcribe", "Transcribe", fields, required=["media"])
        return StepForm(model=model, gives="text", other_names=OTHER_MEDIA_NAMES)

    async def stage(self, job: Job, stage_files: Callable[[], Awaitable[Json]], report: Report) -> Json:
        if job.is_local:
            return await super().stage(job, stage_files, report)
        return await self.stage_sound(job, job.input["start"], job.input["end"], report)

    def store(self, job: Job, texts: Sequence[str]) -> None:
        from mediastudio.backends.hosted.text_replies import read_transcript

        if job.is_local:
            self.store_transcript(job, unpacked(texts[0]))
        else:
            self.store_transcript(
                job, read_transcript(json.loads(texts[0]), job.input["start"], job.input["end"])
            )

    def has_result(self, job: Job) -> bool:
        return self.library.transcripts.exists(transcript_id(job))

    def result_value(self, job: Job) -> str:
        return self.library.transcripts.open(transcript_id(job)).transcript.text

    def copy_result(self, job: Job, original: Job) -> None:
        """The words as they were recognised. Corrections belong to the asset on which they were made."""
        opened = self.library.transcripts.open(transcript_id(original), original=True)
        self.library.transcripts.add(
            transcript_id(job),
            asset_id=subject_of(job),
            transcript=opened.transcript,
            maker=opened.listed.maker,
            requester=job.requester,
        )

    def text_result(self, job: Job) -> TextResult:
        transcript = self.library.transcripts.open(transcript_id(job)).transcript
        return TextResult(
            length=len(transcript.words),
            page_length=WORDS_ON_A_PAGE,
            page=lambda start, stop: _page(job, transcript, start, stop),
        )


def _options_in(request: TaskRequest) -> TranscribeOptions:
    return read_options(
        TranscribeOptions, {name: value for name, value in request.values.items() if name != "media"}
    )


def _page(job: Job, transcript: Transcript, start: int, stop: int) -> Json:
    """In the shape of the hosted service's reply."""
    words = transcript.words[start:stop]
    page: Json = {
        "text": _marked_text(words, has_several_turns=len(transcript.turns) > 1),
        "duration": round(transcript.duration, 3),
        "language_code": transcript.language,
        "language": language_name(transcript.language),
        "notes": [*transcript.notes, *([] if transcript.words else ["There is no speech."])],
        "asset_id": subject_of(job),
    }
    if job.input["timestamps"]:
        spoken = (word for word in words if not word.is_event)
        page["segments"] = [_timed([word]) | {"text": _without_punctuation(word.text)} for word in spoken]
    if job.input["timestamps"] and job.input["diarize"]:
        page["speaker_turns"] = [
            {"speaker": f"speaker:{number}", "name": transcript.speakers[number], **_timed(words[first:last])}
            for number, first, last in dataclasses.replace(transcript, words=words).turns
        ]
    return page


def _marked_text(words: Sequence[Word], has_several_turns: bool) -> str:
    turns = itertools.groupby(words, lambda word: word.speaker)
    return " ".join(
        (f"<|speaker:{speaker}|> " if has_several_turns else "") + text_of(turn) for speaker, turn in turns
    )


def _timed(words: Sequence[Word]) -> Json:
    return {"text": text_of(words), "start": words[0].start, "end": max(word.end for word in words)}


def _without_punctuation(word: str) -> str:
    marks = "".join(
        sign for sign in word if unicodedata.category(sign).startswith("P") and sign not in "%#&@"
    )
    return word.strip(marks) or word
