"""From clustered pieces to one account of who speaks when."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mediastudio.backends.local.speakers.evidence import Labels, Numbers
from mediastudio.backends.local.speakers.pieces import SpeechPiece
from mediastudio.backends.local.speakers.segmentation import time_of

_LONGEST_BREATH = 0.25  # Seconds. A shorter pause does not end a span.
_SHORTEST_SPAN = 0.1


class SpeakerSpan(NamedTuple):
    start: float
    end: float
    speaker: int


def spans_of(pieces: Sequence[SpeechPiece], heard: sparse.csr_array, labels: Labels) -> list[SpeakerSpan]:
    """In order, with speakers numbered as they first appear. Segmentation decides for a label of -1."""
    spoken = _spoken(labels, np.array([piece.seconds for piece in pieces]))
    known = np.flatnonzero(labels >= 0)
    # Where segmentation says nothing either, the piece goes to whoever spoke last.
    before = labels[known[np.maximum(0, np.searchsorted(known, np.arange(len(pieces))) - 1)]]
    scores = _same_voice_shares(heard, spoken) + 1e-6 * (before[:, None] == np.arange(spoken.shape[1]))
    scores[known, labels[known]] = np.inf
    spans: list[SpeakerSpan] = []
    latest: dict[int, int] = {}
    for piece, row in zip(pieces, scores, strict=True):
        start = time_of(piece.first)
        end = time_of(piece.stop)
        for speaker in np.argsort(-row)[: min(piece.voices, np.count_nonzero(row))].tolist():
            if speaker in latest and start - spans[latest[speaker]].end <= _LONGEST_BREATH:
                spans[latest[speaker]] = spans[latest[speaker]]._replace(end=end)
            else:
                latest[speaker] = len(spans)
                spans.append(SpeakerSpan(start, end, speaker))
    return in_order(span for span in spans if span.end - span.start >= _SHORTEST_SPAN)


def in_order(spans: Iterable[SpeakerSpan]) -> list[SpeakerSpan]:
    """By their starts, with the speakers numbered as they first appear."""
    numbers: dict[int, int] = {}
    return [span._replace(speaker=numbers.setdefault(span.speaker, len(numbers))) for span in sorted(spans)]


def _spoken(labels: Labels, seconds: Numbers) -> Numbers:
    """The seconds spoken, with a row for each piece and a column for each speaker."""
    return np.asarray(seconds[:, None] * (labels[:, None] == np.arange(labels.max() + 1)))


def _same_voice_shares(heard: sparse.csr_array, spoken: Numbers) -> Numbers:
    """For each piece, each speaker's share of what the windows heard as the same voice."""
    return _shares(heard @ _shares(heard.T @ (spoken > 0)))


def _shares(rows: Numbers) -> Numbers:
    return np.asarray(rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-9))
