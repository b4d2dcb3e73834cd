"""Reading the reply to a transcription or a question. It is paid for, so whatever can be read is kept."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

from mediastudio.backends.hosted.assumptions import TEXT
from mediastudio.backends.hosted.replies import (
    Json,
    as_object,
    has_text_result_fields,
    parse_object,
    rows,
    text_of,
)
from mediastudio.transcripts.alignment import join_reply
from mediastudio.transcripts.parts import Span, shifted
from mediastudio.transcripts.transcript import Transcript, numbered_speakers

NO_TIMES = "CoreSpeed gave no times for the words, so they are estimated."

_OPENING_SECONDS = 1


def read_transcript(reply: Json, start: float, end: float) -> Transcript:
    """`start` and `end` say which part of the recording was sent."""
    in_text = parse_object(reply["text"])  # Some tools give their whole result as JSON in the text.
    data = in_text | reply["data"]
    timed = [(_text(row), *span) for row, span in _with_spans(rows(data, "segments"))]
    turns = [
        (str(row.get("speaker")), _text(row), *span) for row, span in _with_spans(rows(data, "speaker_turns"))
    ]
    text = ("" if in_text else reply["text"]).strip() or _text_within(data)
    words = join_reply(_encodable(text) or _text_from_rows(timed, turns), timed, turns, end - start)
    if all(word.is_event for word in words):
        words = []
    # A word that starts at a part's very end would be sorted among the next part's words.
    last = max(0, end - start - 0.002)
    words = [word._replace(start=min(word.start, last), end=min(word.end, end - start)) for word in words]
    return Transcript(
        words=shifted(tuple(words), start),
        speakers=numbered_speakers(max((word.speaker for word in words), default=-1) + 1),
        language=_encodable(text_of(data, "language_code")[:16]) if words else "",
        duration=end,
        notes=(NO_TIMES,) if words and not timed else (),
    )


def read_answer(reply: Json) -> Json:
    text = reply["text"].strip()
    data = reply["data"]
    # The question may have asked for JSON, so the text is unpacked only if it is plainly the whole result.
    in_text = parse_object(text)
    if text_of(in_text, *TEXT) and (in_text == data or (has_text_result_fields(in_text) and not data)):
        text = ""
        data = in_text
    return {
        "text": _encodable(text or text_of(data, *TEXT)),
        "truncated": data.get("truncated") is True,
        "analyzed_seconds": _seconds(data.get("analyzed_seconds")),
        "usage": as_object(data.get("usage")),
    }


def _text_within(data: Json) -> str:
    """The text in a field of the result, or of an object just below it."""
    holders = [data, *map(as_object, data.values())]
    return next(filter(None, (text_of(holder, *TEXT) for holder in holders)), "")


def _text_from_rows(timed: list[tuple[str, float, float]], turns: list[tuple[str, str, float, float]]) -> str:
    """The transcript from its turns or its words, for a reply that has no text."""
    numbers = {speaker: n for n, speaker in enumerate(dict.fromkeys(turn[0] for turn in turns))}
    by_turns = " ".join(f"<|speaker:{numbers[speaker]}|>{text}" for speaker, text, _, _ in turns)
    return by_turns or " ".join(text for text, _, _ in timed)


def _text(row: Json) -> str:
    return _encodable(text_of(row, "text"))


def _encodable(text: str) -> str:
    """JSON can carry half of a character, which the database cannot."""
    return re.sub("[\ud800-\udfff\0]", "", text)


def _with_spans(timed_rows: Iterable[Json]) -> Iterator[tuple[Json, Span]]:
    """The rows that have times. A time just before the recording's start is its start."""
    previous = 0.0
    for row in timed_rows:
        start = _number(row.get("start"))
        # Later in the recording, a negative time can only mean that the time is not known.
        if start is None or (start < 0 and previous > _OPENING_SECONDS):
            continue
        start = max(0.0, start)
        yield row, (start, max(start, _number(row.get("end")) or 0))
        previous = start


def _seconds(value: Any) -> float | None:
    seconds = _number(value)
    return seconds if seconds is not None and seconds >= 0 else None


def _number(value: Any) -> float | None:
    try:
        return number if math.isfinite(number := float(value)) else None
    except (TypeError, ValueError, OverflowError):
        return None
