"""The task kind `ask`: a question about a picture, a video or a recording."""

import asyncio
import dataclasses
import json
from collections.abc import Awaitable, Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from mediastudio.backends.hosted.text_backend import RECEIPT, HostedTextBackend
from mediastudio.backends.local.backend import LocalBackend
from mediastudio.backends.local.extending import file_field, number_field
from mediastudio.backends.protocol import Report
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.job import Job, ResultView, TaskTraits
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import Json, StepForm, TaskRequest, TextResult, task_model
from mediastudio.library.asset import PERSON, is_asset_id
from mediastudio.library.library import Library
from mediastudio.studio.jobs.text_results import answer_json
from mediastudio.studio.library.assets import Assets
from mediastudio.studio.tasks.text_task import (
    BACKEND_FIELD,
    OTHER_MEDIA_NAMES,
    TextTask,
    read_options,
    subject_of,
)
from mediastudio.studio.transcripts.questions import Questions, VideoRange, is_left_to_service
from mediastudio.transcripts.answer import Answer
from mediastudio.transcripts.stored import packed, unpacked

CHARACTERS_ON_A_PAGE = 28_000
_LEAST_LEFT = 1  # Seconds of a video that are worth another window.


class AskInput(NamedTuple):
    """What a step gives, besides `media`."""

    prompt: str
    backend: str = "local"
    start_seconds: float | None = None
    end_seconds: float | None = None
    max_cost_credits: Decimal | None = None
    mime_type: str = ""


class AskTask(TextTask):
    def __init__(
        self,
        library: Library,
        assets: Assets,
        local: LocalBackend,
        hosted: HostedTextBackend,
        questions: Questions,
    ) -> None:
        super().__init__(library, assets, local, hosted)
        self._questions = questions

    def traits(self, model_id: str) -> TaskTraits:
        return dataclasses.replace(
            super().traits(model_id), plural="questions", icon="chat-circle-text", view=ResultView.ANSWER
        )

    async def quote(self, request: TaskRequest) -> Quote:
        asked = _input_of(request.values)
        media = str(request.values.get("media", ""))
        return await self._questions.quote(
            subject=media.strip()
            if is_left_to_service(media, asked.backend)
            else await self.asset_in(request),
            question=asked.prompt,
            backend=asked.backend,
            window=VideoRange(asked.start_seconds, asked.end_seconds, asked.max_cost_credits),
            mime_type=asked.mime_type,
        )

    async def quote_range(self, request: TaskRequest, pending: Sequence[Location]) -> Quote:
        if not set(pending) <= {("media",), ("prompt",)}:
            raise StudioError(
                "invalid_input", "Only a question's media and prompt can come from other steps."
            )
        # The question itself is free, so any text can stand in for one that is yet to be made.
        values = request.values | ({"prompt": "?"} if ("prompt",) in pending else {})
        if ("media",) in pending:
            quote = await self._questions.quote_unseen(_input_of(values).backend)
            return dataclasses.replace(quote, values=request.values)
        quote = await self.quote(dataclasses.replace(request, values=values))
        return dataclasses.replace(quote, values=request.values | {"media": quote.values["media"]})

    async def step_form(self, model_id: str) -> StepForm:
        seconds = {"minimum": 0, "maximum": 1_000_000}
        fields = {
            "media": file_field("File", "A picture, a video or a recording.", media="url"),
            "prompt": {"type": "string", "title": "Question", "minLength": 1},
            "backend": BACKEND_FIELD,
            "start_seconds": number_field("From", "In a video, in seconds.", **seconds),
            "end_seconds": number_field("To", "In a video, in seconds.", **seconds),
        }
        model = task_model("ask", "Ask about a file", fields, required=["media", "prompt"])
        return StepForm(model=model, gives="text", other_names=OTHER_MEDIA_NAMES | {"question": "prompt"})

    async def stage(self, job: Job, stage_files: Callable[[], Awaitable[Json]], report: Report) -> Json:
        if job.input.get("send_copy"):
            return await self._stage_copy(job, report)
        values = await super().stage(job, stage_files, report)
        if job.is_local:
            values["transcript"] = await asyncio.to_thread(self._packed_transcript, job)
        return values

    def store(self, job: Job, texts: Sequence[str]) -> None:
        answer_text, *transcript_texts = texts
        answer = self._answer_in(job, json.loads(answer_text))
        self.library.answers.add(answer, is_persons_work=job.requester == PERSON)
        for text in transcript_texts:  # A question about a recording that had no transcript also makes one.
            self.store_transcript(job, unpacked(text))

    def has_result(self, job: Job) -> bool:
        return self.library.answers.get(job.id) is not None

    def result_value(self, job: Job) -> str:
        return self.library.answers.require(job.id).text

    def copy_result(self, job: Job, original: Job) -> None:
        answer = self.library.answers.require(original.id)
        copy = dataclasses.replace(answer, id=job.id, asset_id=subject_of(job) if answer.asset_id else None)
        self.library.answers.add(copy, is_persons_work=job.requester == PERSON)

    def text_result(self, job: Job) -> TextResult:
        answer = self.library.answers.require(job.id)
        return TextResult(
            length=len(answer.text),
            page_length=CHARACTERS_ON_A_PAGE,
            page=lambda start, stop: answer_json(answer) | {"text": answer.text[start:stop]},
        )

    async def _stage_copy(self, job: Job, report: Report) -> Json:
        """Uploads a converted copy of a file that the service might not take as it is."""
        asset = self.library.records.get(subject_of(job))
        length = asset.info.duration or 0
        if asset.kind == "audio":
            return await self.stage_sound(job, 0, length, report)
        path = await self.checked_path(job)
        uploaded = await self._hosted.stage_video(path, job.input.get("end_seconds") or length, report)
        return job.input | {"media": uploaded, RECEIPT: job.id}

    def _packed_transcript(self, job: Job) -> str | None:
        listed = self.library.transcripts.of_asset(subject_of(job))
        return packed(self.library.transcripts.open(listed.id).transcript) if listed else None

    def _answer_in(self, job: Job, reply: Json) -> Answer:
        from mediastudio.backends.hosted.text_replies import read_answer

        said: Json = reply if job.is_local else read_answer(reply) | {"model_name": "CoreSpeed"}
        subject = subject_of(job)
        start = job.input.get("start_seconds", 0)
        return Answer(
            id=job.id,
            asset_id=subject if is_asset_id(subject) else None,
            link=None if is_asset_id(subject) else subject,
            question=job.prompt,
            created_at=job.created_at,
            start=start,
            next_start=self._next_start(job, start, said["analyzed_seconds"]),
            **said,
        )

    def _next_start(self, job: Job, start: float, analyzed: float | None) -> float | None:
        """Where the video's next window begins, if more may be left. A link's length is never known."""
        is_bounded = "end_seconds" in job.input or "max_cost_credits" in job.input
        end = job.input.get("end_seconds") or (start + analyzed if analyzed else None)
        if not is_asset_id(subject_of(job)):
            return end if is_bounded else None
        info = self.library.records.get(subject_of(job)).info
        return end if info.kind == "video" and end and end < (info.duration or 0) - _LEAST_LEFT else None


def _input_of(values: Json) -> AskInput:
    return read_options(AskInput, {name: value for name, value in values.items() if name != "media"})
