"""Finding who speaks when in a recording."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.backends.local.speakers.clustering import Numbers, SpeakerEvidence, cluster
from mediastudio.backends.local.speakers.encoder import SpeakerEncoder, chosen_encoder
from mediastudio.backends.local.speakers.pieces import (
    SpeechPiece,
    cut,
    exchanges,
    seconds_by_voice,
    sounds_of,
)
from mediastudio.backends.local.speakers.segmentation import segment
from mediastudio.backends.local.speakers.spans import SpeakerSpan, reassigned, spans_of
from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples
from mediastudio.media.containers import true_length
from mediastudio.media.speech import RATE, speech_blocks


class FoundSpeakers(NamedTuple):
    spans: list[SpeakerSpan]  # In order of their starts. They overlap where people do.
    is_rough: bool  # There was no encoder to tell voices apart.


def find_speakers(
    path: Path, count: int | None, encoder: str, report: Report, track: int | None = None
) -> FoundSpeakers:
    """`encoder` is a hub name or the path of an ONNX file, or empty for the default."""
    if count is not None and count < 1:
        raise StudioError("invalid_input", "The number of speakers must be at least 1.")
    model = None if count == 1 else chosen_encoder(encoder, report)
    share = 0.6 if model else 1
    windows = list(segment(_reported_blocks(path, track, report, 0, share), report))
    if not (pieces := cut(windows)):
        return FoundSpeakers([], is_rough=False)
    heard = seconds_by_voice(pieces, windows)
    rows = [row for row, piece in enumerate(pieces) if piece.identifies_voice]
    if count == 1 or not rows:
        return FoundSpeakers(spans_of(pieces, heard, np.zeros(len(pieces), np.intp)), is_rough=False)
    identifying = [pieces[row] for row in rows]
    vectors = _vectors(identifying, model, _reported_blocks(path, track, report, share, 1))
    seconds = np.array([piece.seconds for piece in identifying])
    evidence = SpeakerEvidence(
        seconds=seconds,
        heard=heard[rows],
        exchanges=np.array(exchanges(pieces))[rows],
        vectors=vectors,
        same_speaker=model.same_speaker if model else 0,
    )
    labels = np.full(len(pieces), -1)
    labels[rows] = reassigned(evidence, cluster(evidence, count))
    return FoundSpeakers(spans_of(pieces, heard, labels), is_rough=model is None)


def _vectors(
    pieces: Sequence[SpeechPiece], model: SpeakerEncoder | None, blocks: Iterator[Samples]
) -> Numbers:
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
