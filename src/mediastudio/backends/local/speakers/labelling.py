"""Finding who speaks when in a recording."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.backends.local.speakers.clustering import cluster
from mediastudio.backends.local.speakers.encoder import SpeakerEncoder, chosen_encoder
from mediastudio.backends.local.speakers.evidence import describe_voices, gather_evidence
from mediastudio.backends.local.speakers.microphones import (
    Microphone,
    distinct_microphones,
    has_speech,
    own_speech,
)
from mediastudio.backends.local.speakers.pieces import cut, seconds_by_voice, sounds_of, speech_mask
from mediastudio.backends.local.speakers.segmentation import SpeakerActivity, segment
from mediastudio.backends.local.speakers.spans import SpeakerSpan, in_order, spans_of
from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples
from mediastudio.media.containers import true_length
from mediastudio.media.speech import RATE, speech_blocks

# A microphone mostly has one person, so a second needs this much more separation. A call's track has several.
_CAUTION_ON_ONE_MICROPHONE = 0.1


class FoundSpeakers(NamedTuple):
    spans: list[SpeakerSpan]  # In order of their starts. They overlap where people do.
    is_rough: bool  # There was neither an encoder nor a microphone each to tell voices apart.


def find_speakers(
    path: Path, count: int | None, encoder: str, report: Report, track: int | None = None
) -> FoundSpeakers:
    """`encoder` is a hub name or the path of an ONNX file, or empty for the default."""
    if count is not None and count < 1:
        raise StudioError("invalid_input", "The number of speakers must be at least 1.")
    model = None if count == 1 else chosen_encoder(encoder, report)
    progress = _ReadingProgress(true_length(path), report)
    microphones = [] if count == 1 else distinct_microphones(path, track)
    if len(microphones) >= (count or 2) and (
        spans := _spans_by_microphone(path, microphones, count, model, progress)
    ):
        return FoundSpeakers(spans, is_rough=False)
    windows = list(segment(progress.through(speech_blocks(path, track), readings_left=2), report))
    blocks = progress.through(speech_blocks(path, track), readings_left=1)
    spans = _spans_by_voice(windows, blocks, count, model)
    return FoundSpeakers(spans, is_rough=bool(spans) and count != 1 and model is None)


class _ReadingProgress:
    """One bar for several readings of a file, whose number is known only as the work goes on."""

    def __init__(self, length: float | None, report: Report) -> None:
        self.report = report
        self._length = length
        self._fraction = 0.0

    def through(self, blocks: Iterable[Samples], readings_left: int) -> Iterator[Samples]:
        """`readings_left` includes this one."""
        start = self._fraction
        seconds = 0.0
        for block in blocks:
            if self._length:
                self._fraction = start + (1 - start) * min(1, seconds / self._length) / readings_left
            self.report(Progress("Finding speakers", self._fraction if self._length else None))
            seconds += len(block) / RATE
            yield block


def _spans_by_microphone(
    path: Path,
    microphones: Sequence[Microphone],
    count: int | None,
    model: SpeakerEncoder | None,
    progress: _ReadingProgress,
) -> list[SpeakerSpan]:
    """None at all unless several microphones have people of their own, and as many as any `count` says."""
    speaking = []
    windows_of = []
    speech = []
    for place, microphone in enumerate(microphones):
        blocks = progress.through(microphone.blocks(path), readings_left=2 * len(microphones) - place)
        windows = list(segment(blocks, progress.report))
        mask = speech_mask(windows, frames=len(microphone.levels))
        if has_speech(mask):
            speaking.append(microphone)
            windows_of.append(windows)
            speech.append(mask)
    if len(speaking) < 2 or count not in (None, len(speaking)) or not (masks := own_speech(speaking, speech)):
        return []
    spans: list[SpeakerSpan] = []
    for place, (microphone, windows, mask) in enumerate(zip(speaking, windows_of, masks, strict=True)):
        own = _spans_by_voice(
            windows=[window.only(mask) for window in windows],
            blocks=progress.through(microphone.blocks(path), readings_left=len(speaking) - place),
            count=1 if count else None,
            model=model,
            caution=_CAUTION_ON_ONE_MICROPHONE,
        )
        taken = len({span.speaker for span in spans})
        spans += [span._replace(speaker=taken + span.speaker) for span in own]
    return in_order(spans)


def _spans_by_voice(
    windows: Sequence[SpeakerActivity],
    blocks: Iterator[Samples],
    count: int | None,
    model: SpeakerEncoder | None,
    caution: float = 0,
) -> list[SpeakerSpan]:
    if not (pieces := cut(windows)):
        return []
    heard = seconds_by_voice(pieces, windows)
    rows = [row for row, piece in enumerate(pieces) if piece.identifies_voice]
    if count == 1 or not rows:
        return spans_of(pieces, heard, np.zeros(len(pieces), np.intp))
    identifying = [pieces[row] for row in rows]
    descriptions = describe_voices(sounds_of(identifying, blocks), model)
    evidence = gather_evidence(identifying, descriptions, heard[rows], fewest_speakers=count or 1)
    labels = np.full(len(pieces), -1)
    labels[rows] = cluster(evidence, count, caution)
    return spans_of(pieces, heard, labels)
