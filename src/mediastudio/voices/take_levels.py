"""Listening to a take once, for all that levelling needs to know of it. It blocks."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.media.audio import Samples, decode_sound, sound_delay
from mediastudio.media.loudness import SILENCE, Powers, amplitude, loudness, powers

_FRAMES_A_SECOND = 100
_QUIET_BELOW_PEAK = amplitude(-45)
_NOTHING = amplitude(-80)
# In frames. The margins keep the soft beginnings and ends of words.
_MARGIN_BEFORE = 4
_MARGIN_AFTER = 8
_SHORTEST_PAUSE = 25


class HeardTake(NamedTuple):
    length: int  # In samples.
    delay: float  # The seconds on the file's clock before its first sample.
    powers: Powers
    energy: float  # The sum of its samples' squares.
    spans: Sequence[tuple[int, int]]  # The first sample and the stop of each stretch between its pauses.


def hear_take(path: Path, rate: int) -> HeardTake:
    frame = rate // _FRAMES_A_SECOND
    length = 0
    energy = 0.0
    weighted = [np.zeros(0)]
    peaks = [np.zeros(0, np.float32)]
    for block in decode_sound(path, rate, channels=1, block=10 * rate):
        length += len(block)
        energy += float(np.square(block, dtype=np.float64).sum())
        weighted.append(powers(block, rate))
        peaks.append(np.maximum.reduceat(np.abs(block).ravel(), np.arange(0, len(block), frame)))
    spans = [
        (first * frame, min(length, stop * frame)) for first, stop in _heard_spans(np.concatenate(peaks))
    ]
    return HeardTake(
        length=length, delay=sound_delay(path), powers=np.concatenate(weighted), energy=energy, spans=spans
    )


def speaker_gains(speakers: Sequence[str], takes: Sequence[HeardTake], target: float) -> list[float]:
    """A gain for each take that brings its speaker to `target` LUFS, so that a whisper stays a whisper."""
    heard: dict[str, list[Powers]] = defaultdict(list)
    for speaker, take in zip(speakers, takes, strict=True):
        heard[speaker].append(take.powers)
    levels = {speaker: loudness(parts) for speaker, parts in heard.items()}
    gains = {
        speaker: amplitude(target - level) if level > SILENCE else 1 for speaker, level in levels.items()
    }
    return [gains[speaker] for speaker in speakers]


def _heard_spans(peaks: Samples) -> list[tuple[int, int]]:
    heard = np.flatnonzero(peaks > max(_NOTHING, peaks.max(initial=0) * _QUIET_BELOW_PEAK))
    runs = np.split(heard, np.flatnonzero(np.diff(heard) > _SHORTEST_PAUSE) + 1)
    return [
        (max(0, int(run[0]) - _MARGIN_BEFORE), int(run[-1]) + 1 + _MARGIN_AFTER) for run in runs if len(run)
    ]
