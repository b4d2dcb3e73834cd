"""Subtitles for a mixdown. A line's own times are exact. Inside it, a cut goes to the nearest pause."""

import itertools
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.backends.directions import without_directions
from mediastudio.backends.local.speech.sentences import split_sentences
from mediastudio.media.audio import levels
from mediastudio.transcripts.cues import Cue
from mediastudio.transcripts.subtitle_writer import subtitle_file
from mediastudio.voices.mixdown import Mixdown
from mediastudio.voices.pauses import silences

ROW = 42  # Characters, and a subtitle has two rows.

_STEPS = 100  # In a second.
_SHORTEST_PAUSE = 8
_REACH = 80


class Subtitle(NamedTuple):
    start: float
    end: float
    speaker: str
    text: str


def subtitles_of(mixdown: Mixdown) -> Iterator[Subtitle]:
    for line, clip in zip(mixdown.lines, mixdown.clips, strict=True):
        pieces = split_sentences(without_directions(line.text), 2 * ROW - 6)
        cuts = [0, *(_cuts(line.path, pieces) if len(pieces) > 1 else ()), clip.duration]
        for text, (start, end) in zip(pieces, itertools.pairwise(cuts), strict=False):
            yield Subtitle(clip.at + start, clip.at + end, line.speaker, text)


def subtitle_text(subtitles: list[Subtitle], format: str) -> str:
    """`srt` or `vtt`. Where there are several speakers, each is named as they begin."""
    names = list(dict.fromkeys(each.speaker for each in subtitles))
    voices = names if len(names) > 1 else []
    cues = []
    last = ""
    for start, end, speaker, text in subtitles:
        named = f"{speaker}: {text}" if format == "srt" and voices and speaker != last else text
        cues.append(Cue(start, end, _rows(named), names.index(speaker)))
        last = speaker
    return subtitle_file(cues, format, voices)


def _cuts(path: Path, pieces: list[str]) -> Iterator[float]:
    peaks = levels(path, _STEPS)
    is_heard = peaks > peaks.max() / 30
    pauses = [(begin, end) for begin, end in silences(is_heard, _SHORTEST_PAUSE) if end < len(peaks)]
    heard = np.cumsum(is_heard)
    sizes = np.cumsum([len(piece) for piece in pieces])
    last = 0
    for size in sizes[:-1]:
        guess = int(np.searchsorted(heard, heard[-1] * size / sizes[-1]))
        near = [
            (begin, end) for begin, end in pauses if begin > last and begin - _REACH < guess < end + _REACH
        ]
        # A longer pause is likelier to be the end of a sentence.
        best = min(near, key=lambda p: max(p[0] - guess, guess - p[1], 0) - 2 * (p[1] - p[0]), default=None)
        last = max(best[1] - 3 if best else guess, last + 1)
        yield last / _STEPS


def _rows(text: str) -> tuple[str, ...]:
    """A subtitle's text in at most two rows of about the same length."""
    width = ROW if len(text) <= ROW else len(text) // 2 + 1
    while (
        len(rows := textwrap.wrap(text, width, break_long_words=" " not in text, break_on_hyphens=False)) > 2
    ):
        width += 1
    return tuple(rows)
