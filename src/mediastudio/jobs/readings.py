"""What the jobs that transcribe and answer are given, and where their words go."""

import asyncio
import dataclasses
import json
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from mediastudio.backends.hosted.reader import RECEIPT, HostedReader
from mediastudio.backends.protocol import Report
from mediastudio.backends.readings import (
    HOSTED_TRANSCRIBE,
    LOCAL_UNDERSTAND,
    is_hosted_reading,
    is_transcription,
)
from mediastudio.jobs.job import Charged, Job, State
from mediastudio.library.asset import PERSON, is_asset_id
from mediastudio.library.library import Library
from mediastudio.library.transcripts import Part
from mediastudio.transcripts.answer import Answer
from mediastudio.transcripts.stored import packed, unpacked

_LEAST_LEFT = 1  # Seconds of a video that are worth another window.


def transcript_id(job: Job) -> str:
    """The parts of a long recording are a group, and make one transcript."""
    return job.group_id or job.id


def subject_of(job: Job) -> str:
    """The id of the asset that it reads, or the link."""
    return str(job.input["media"])


def sends_a_copy(job: Job) -> bool:
    """Whether the service is sent a compressed copy, in place of the asset's own bytes."""
    return job.model_id == HOSTED_TRANSCRIBE or (job.is_reading and bool(job.input.get("send_copy")))


def twin_among(jobs: Iterable[Job], wanted: Sequence[Job]) -> Job | None:
    """A job that already asks for the same hosted reading, which sending `wanted` would pay for again."""
    asked = [(job.model_id, job.input, job.requester) for job in wanted if is_hosted_reading(job.model_id)]
    twins = (job for job in jobs if (job.model_id, job.input, job.requester) in asked)
    return next((job for job in twins if not job.cancel_requested), None)


def as_one(parts: Sequence[Job]) -> Job:
    """The first part that is unfinished, or else unsuccessful, with the cost of them all."""
    lead = min(parts, key=lambda part: (part.is_finished, part.state is State.SUCCEEDED))
    if not parts[1:]:
        return lead
    charges = {part.charged for part in parts}
    charged = next(each for each in (Charged.YES, Charged.MAYBE, Charged.NO) if each in charges)
    estimate = sum((part.estimate or Decimal(0) for part in parts), Decimal(0))
    return dataclasses.replace(lead, charged=charged, estimate=estimate)


class Readings:
    def __init__(self, library: Library, hosted: HostedReader) -> None:
        self._library, self.hosted = library, hosted

    async def stage_sound(self, job: Job, report: Report) -> dict[str, Any]:
        """The input of a job for which `sends_a_copy` holds, with the uploaded copy in place of the asset."""
        asset = self._library.records.get(subject_of(job))
        path = await asyncio.to_thread(self._library.files.path, asset)
        length = asset.info.duration or 0
        if job.model_id == HOSTED_TRANSCRIBE:
            start, end = job.input["start"], job.input["end"]
            uploaded = await self.hosted.stage_sound(path, start, end, report, job.input.get("track"))
        elif asset.kind == "audio":
            uploaded = await self.hosted.stage_sound(path, 0, length, report)
        else:
            uploaded = await self.hosted.stage_video(path, job.input.get("end_seconds") or length, report)
        return job.input | {"media": uploaded}

    async def extras(self, job: Job) -> dict[str, Any]:
        """What its backend needs besides the input."""
        if job.model_id != LOCAL_UNDERSTAND:
            return {RECEIPT: job.id}
        return {RECEIPT: job.id, "transcript": await asyncio.to_thread(self._packed_transcript, job)}

    def store(self, job: Job, files: Sequence[Path]) -> None:
        """Blocks, and is safe to repeat."""
        texts = [file.read_text(encoding="utf-8") for file in files]
        if not is_transcription(job.model_id):
            self._library.answers.add(self._answer(job, json.loads(texts.pop(0))), job.requester == PERSON)
        for text in texts:  # A question about a recording that had no transcript also makes one.
            self._store_transcript(job, text)

    def _store_transcript(self, job: Job, text: str) -> None:
        if job.model_id == HOSTED_TRANSCRIBE:
            from mediastudio.backends.hosted.words import read_transcript

            made = read_transcript(json.loads(text), job.input["start"], job.input["end"])
        else:
            made = unpacked(text)
        if note := job.input.get("track_note"):
            made = dataclasses.replace(made, notes=(note, *made.notes))
        maker = f"Whisper {job.input['size']}" if job.is_local else "CoreSpeed"
        part = Part(*job.input.get("part", ()))
        self._library.transcripts.add(transcript_id(job), subject_of(job), made, maker, job.requester, part)

    def _packed_transcript(self, job: Job) -> str | None:
        listed = self._library.transcripts.of_asset(subject_of(job))
        return packed(self._library.transcripts.open(listed.id).transcript) if listed else None

    def _answer(self, job: Job, reply: dict[str, Any]) -> Answer:
        from mediastudio.backends.hosted.words import read_answer

        said: dict[str, Any] = reply if job.is_local else read_answer(reply) | {"model_name": "CoreSpeed"}
        subject, start = subject_of(job), job.input.get("start_seconds", 0)
        asset_id, link = (subject, None) if is_asset_id(subject) else (None, subject)
        window = {"start": start, "next_start": self._next_start(job, start, said["analyzed_seconds"])}
        return Answer(job.id, asset_id, link, job.prompt, created_at=job.created_at, **said, **window)

    def _next_start(self, job: Job, start: float, analyzed: float | None) -> float | None:
        """A link's length is not known, so any window of one may have another after it."""
        is_bounded = "end_seconds" in job.input or "max_cost_credits" in job.input
        end = job.input.get("end_seconds") or (start + analyzed if analyzed else None)
        if not is_asset_id(subject := subject_of(job)):
            return end if is_bounded else None
        info = self._library.records.get(subject).info
        return end if info.kind == "video" and end and end < (info.duration or 0) - _LEAST_LEFT else None
