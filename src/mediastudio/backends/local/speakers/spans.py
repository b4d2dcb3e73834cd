"""From clustered pieces to one account of who speaks when."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mediastudio.backends.local.speakers.clustering import Clues, Labels, Numbers
from mediastudio.backends.local.speakers.pieces import SpeechPiece
from mediastudio.backends.local.speakers.segmentation import time_of

_LONGEST_BREATH = 0.25  # Seconds. A shorter pause does not end a span.
_SHORTEST_SPAN = 0.1
_COMPANY = 0.5  # The seconds of its own sound that a piece's company is worth.


class Span(NamedTuple):
    start: float
    end: float
    speaker: int


def reconsidered(clues: Clues, labels: Labels) -> Labels:
    """Each piece goes to the speaker whom it and its company are most like, now that all are known."""
    if not clues.vectors.size:
        return labels
    spoken = _spoken(labels, clues.seconds)
    centres = spoken.T @ clues.vectors
    centres /= np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-9)
    own = clues.seconds[:, None] * clues.likeness(clues.vectors @ centres.T)
    better: Labels = (own + _COMPANY * _company(clues.heard, spoken)).argmax(axis=1)
    return better if len(set(better)) == len(centres) else labels


def spans_of(pieces: Sequence[SpeechPiece], heard: sparse.csr_array, labels: Labels) -> list[Span]:
    """In order, with speakers numbered as they first appear. Pieces labelled -1 go by their company."""
    spoken = _spoken(labels, np.array([piece.seconds for piece in pieces]))
    known = np.flatnonzero(labels >= 0)
    # With no company either, it is whoever spoke last.
    before = labels[known[np.maximum(0, np.searchsorted(known, np.arange(len(pieces))) - 1)]]
    scores = _company(heard, spoken) + 1e-6 * (before[:, None] == np.arange(spoken.shape[1]))
    scores[known, labels[known]] = np.inf
    spans: list[Span] = []
    latest: dict[int, int] = {}
    for piece, row in zip(pieces, scores, strict=True):
        start = time_of(piece.first)
        end = time_of(piece.stop)
        for speaker in np.argsort(-row)[: min(piece.voices, np.count_nonzero(row))].tolist():
            if speaker in latest and start - spans[latest[speaker]].end <= _LONGEST_BREATH:
                spans[latest[speaker]] = spans[latest[speaker]]._replace(end=end)
            else:
                latest[speaker] = len(spans)
                spans.append(Span(start, end, speaker))
    numbers: dict[int, int] = {}
    return [
        Span(start, end, numbers.setdefault(speaker, len(numbers)))
        for start, end, speaker in spans
        if end - start >= _SHORTEST_SPAN
    ]


def _spoken(labels: Labels, seconds: Numbers) -> Numbers:
    """Pieces by speakers."""
    return np.asarray(seconds[:, None] * (labels[:, None] == np.arange(labels.max() + 1)))


def _company(heard: sparse.csr_array, spoken: Numbers) -> Numbers:
    """For each piece, each speaker's share of what the windows heard as the same voice."""
    return _shares(heard @ _shares(heard.T @ (spoken > 0)))


def _shares(rows: Numbers) -> Numbers:
    return np.asarray(rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-9))
