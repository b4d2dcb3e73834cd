"""Who speaks when in a recording, and so who said each word."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.backends.local.speakers.clustering import Clues, Numbers, cluster
from mediastudio.backends.local.speakers.encoder import Encoder
from mediastudio.backends.local.speakers.encoder_choice import chosen_encoder
from mediastudio.backends.local.speakers.pieces import SpeechPiece, cut, exchanges, hearings, sounds_of
from mediastudio.backends.local.speakers.segmentation import segment
from mediastudio.backends.local.speakers.spans import Span, reconsidered, spans_of
from mediastudio.backends.local.speakers.words import label_words
from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples
from mediastudio.media.containers import true_length
from mediastudio.media.speech import RATE, speech_blocks

__all__ = ["Span", "Speakers", "find_speakers", "label_words"]


class Speakers(NamedTuple):
    spans: list[Span]  # In order of their starts. They overlap where people do.
    is_rough: bool  # There was no encoder to tell voices apart.


def find_speakers(
    path: Path, count: int | None, encoder: str, report: Report, track: int | None = None
) -> Speakers:
    """`encoder` is a hub name or the path of an ONNX file, or empty for the default."""
    if count is not None and count < 1:
        raise StudioError("invalid_input", "The number of speakers must be at least 1.")
    model = None if count == 1 else chosen_encoder(encoder, report)
    share = 0.6 if model else 1
    windows = list(segment(_reported_blocks(path, track, report, 0, share), report))
    if not (pieces := cut(windows)):
        return Speakers([], is_rough=False)
    heard = hearings(pieces, windows)
    rows = [row for row, piece in enumerate(pieces) if piece.is_telling]
    if count == 1 or not rows:
        return Speakers(spans_of(pieces, heard, np.zeros(len(pieces), np.intp)), is_rough=False)
    telling = [pieces[row] for row in rows]
    vectors = _vectors(telling, model, _reported_blocks(path, track, report, share, 1))
    seconds = np.array([piece.seconds for piece in telling])
    clues = Clues(
        seconds, heard[rows], np.array(exchanges(pieces))[rows], vectors, model.same_speaker if model else 0
    )
    labels = np.full(len(pieces), -1)
    labels[rows] = reconsidered(clues, cluster(clues, count))
    return Speakers(spans_of(pieces, heard, labels), is_rough=model is None)


def _vectors(pieces: Sequence[SpeechPiece], model: Encoder | None, blocks: Iterator[Samples]) -> Numbers:
    if model is None:
        return np.zeros((len(pieces), 0))
    return np.array([model.embed(sound) for sound in sounds_of(pieces, blocks)], np.float64)


def _reported_blocks(
    path: Path, track: int | None, report: Report, start: float, end: float
) -> Iterator[Samples]:
    """One reading of the file, which takes the progress from `start` to `end`."""
    length = true_length(path)
    done = 0.0
    for block in speech_blocks(path, track):
        report(
            Progress("Finding speakers", start + (end - start) * min(1, done / length) if length else None)
        )
        done += len(block) / RATE
        yield block
