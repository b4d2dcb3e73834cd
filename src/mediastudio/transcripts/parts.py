"""A recording that is too long for one hosted call: where to cut it, and how its parts come together."""

import dataclasses
import heapq
import itertools
import math
from pathlib import Path

from mediastudio.transcripts.transcript import Transcript, Word

LONGEST_PART = 3600  # Seconds.
MATCH_SPEAKERS = (
    "This recording was transcribed in parts, and each part names its own speakers. "
    "They need matching across the parts: merge those who are the same person."
)
_PADDING = 0.02  # More than compressing adds, which would take a full hour over the limit.
_REACH = 45  # The seconds either side of an even cut in which a pause is looked for.
_STEPS = 10  # In a second.
_PAUSE_STEPS = 7

Span = tuple[float, float]


def spans_of(path: Path, duration: float, track: int | None = None) -> list[Span]:
    """Parts of about the same length, each cut at the quietest moment nearby. Blocks."""
    if duration <= LONGEST_PART:
        return [(0, min(duration, LONGEST_PART - _PADDING))]
    import numpy as np

    from mediastudio.media.audio import levels, sound_delay

    peaks = np.pad(levels(path, _STEPS, track), (round(sound_delay(path, track) * _STEPS), 0))
    duration = min(duration, len(peaks) / _STEPS)  # A video's sound may end long before its picture.
    if duration <= LONGEST_PART:
        return spans_of(path, duration, track)
    loudness = np.convolve(peaks, np.hanning(_PAUSE_STEPS + 2), "same")
    count = math.ceil(duration / (LONGEST_PART - 2 * _REACH))
    cuts = []
    for number in range(1, count):
        first = round((duration * number / count - _REACH) * _STEPS)
        cuts.append((first + int(loudness[first : first + 2 * _REACH * _STEPS].argmin())) / _STEPS)
    return list(itertools.pairwise([0, *cuts, duration]))


def with_part(whole: Transcript, part: Transcript, number: int) -> Transcript:
    """Merges a part, whose times are the whole recording's, into a transcript. Any order will do."""
    offset = len(whole.speakers)
    added = (word._replace(speaker=word.speaker + offset) for word in part.words)
    return dataclasses.replace(
        whole,
        words=tuple(heapq.merge(whole.words, added, key=lambda word: word.start)),
        speakers=(*whole.speakers, *(f"{name}, part {number}" for name in part.speakers)),
        language=whole.language or part.language,
        duration=max(whole.duration, part.duration),
        notes=tuple(dict.fromkeys([*whole.notes, *part.notes, MATCH_SPEAKERS])),
    )


def shifted(words: tuple[Word, ...], seconds: float) -> tuple[Word, ...]:
    return tuple(
        word._replace(start=max(0, word.start + seconds), end=max(0, word.end + seconds)) for word in words
    )
