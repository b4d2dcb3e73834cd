"""A transcript or an answer as a tool's reply, in the shapes of the hosted service."""

import dataclasses
import itertools
import unicodedata
from collections.abc import Sequence

from mediastudio.backends.readings import is_question
from mediastudio.endpoint.replies import Reply
from mediastudio.endpoint.shapes import NEXT_CURSOR, Json, of, record, rows, text
from mediastudio.endpoint.tool import Call
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.jobs.readings import subject_of, transcript_id
from mediastudio.library.asset import PERSON, is_asset_id
from mediastudio.studio.drive import can_see
from mediastudio.studio.languages import language_name
from mediastudio.studio.reading_results import answer_json
from mediastudio.transcripts.transcript import Transcript, Word, text_of

_TIMED = {"text": text(), "start": of("number"), "end": of("number")}
TRANSCRIPT_FIELDS = {
    "text": text("The same as the reply's text."),
    "segments": rows(record(_TIMED), "With `timestamps`: each word, in seconds."),
    "speaker_turns": rows(record({"speaker": text(), **_TIMED}, {"name": text()}), "With `timestamps`."),
    "duration": of("number"),
    "language_code": text(),
    "language": text(),
    "notes": rows(text(), "What to know about it, such as that the speaker labels are rough."),
    "asset_id": text(),
    "next_cursor": NEXT_CURSOR,
}
ANSWER_FIELDS = {
    "text": text("The same as the reply's text."),
    "truncated": of("boolean", "The answer hit the length limit."),
    "analyzed_seconds": of("number"),
    "next_start_seconds": of("number", "The `start_seconds` of the next window."),
    "usage": of("object", "What the hosted service billed."),
    "answered_by": text(),
    "asset_id": text(),
    "next_cursor": NEXT_CURSOR,
}

_MOST_WORDS, _MOST_CHARACTERS = 5000, 28_000  # No page holds more.
_GOES_ON = "\n\n[It goes on: call media__get_result with job_id {} and cursor {}.]"


async def reading_reply(call: Call, job: Job, about: Json, start: int) -> Reply:
    """`start` counts the words of a transcript, or the characters of an answer."""
    await _check_access(call, job)
    if is_question(job.model_id):
        answer = await call.studio.questions.get(job.id)
        whole, size = len(answer.text), _MOST_CHARACTERS

        def page(stop: int) -> Json:
            return answer_json(answer) | {"text": answer.text[start:stop]}
    else:
        transcript = (await call.studio.transcripts.open(transcript_id(job))).transcript
        whole, size = len(transcript.words), _MOST_WORDS

        def page(stop: int) -> Json:
            return _transcript_page(job, transcript, start, stop) | {"asset_id": subject_of(job)}

    while True:
        cursor = str(start + size) if start + size < whole else None
        data = page(start + size)
        words = data["text"] + (_GOES_ON.format(job.id, cursor) if cursor else "")
        reply = Reply(about | data | {"next_cursor": cursor}, words=words)
        if reply.fits() or size == 1:
            return reply
        size = min(size, whole - start) * 3 // 4 or 1


async def _check_access(call: Call, job: Job) -> None:
    """Words are as private as their file. Those about a link are as private as an agent's temporary files."""
    agent = call.agent
    if is_asset_id(subject := subject_of(job)):
        if (asset := await call.studio.assets.get(subject)).trashed_at:
            raise StudioError("asset_not_found", "Its file has been deleted from the library.")
        is_open = can_see(agent, asset)
    else:
        is_open = agent.sees_others or job.requester == PERSON
    if not is_open and job.requester != agent.name:
        raise StudioError("access_denied", "This is another agent's, which the person has not let you see.")


def marked_text(words: Sequence[Word], has_several: bool) -> str:
    turns = itertools.groupby(words, lambda word: word.speaker)
    return " ".join((f"<|speaker:{number}|> " if has_several else "") + text_of(run) for number, run in turns)


def _transcript_page(job: Job, transcript: Transcript, start: int, stop: int) -> Json:
    words = transcript.words[start:stop]
    data: Json = {
        "text": marked_text(words, len(transcript.turns) > 1),
        "duration": round(transcript.duration, 3),
        "language_code": transcript.language,
        "language": language_name(transcript.language),
        "notes": [*transcript.notes, *([] if transcript.words else ["There is no speech."])],
    }
    if job.input["timestamps"]:
        spoken = (word for word in words if not word.is_event)
        data["segments"] = [_timed([word]) | {"text": _bare(word.text)} for word in spoken]
    if job.input["timestamps"] and job.input["diarize"]:
        data["speaker_turns"] = [
            {"speaker": f"speaker:{number}", "name": transcript.speakers[number], **_timed(words[first:last])}
            for number, first, last in dataclasses.replace(transcript, words=words).turns
        ]
    return data


def _timed(words: Sequence[Word]) -> Json:
    return {"text": text_of(words), "start": words[0].start, "end": max(word.end for word in words)}


def _bare(word: str) -> str:
    """The service's segments have no punctuation."""
    marks = "".join(c for c in word if unicodedata.category(c).startswith("P") and c not in "%#&@")
    return word.strip(marks) or word
