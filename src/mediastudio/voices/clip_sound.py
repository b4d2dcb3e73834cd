"""A part of a recording: its levels, and its sound as a clip. These functions block."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mediastudio.media.audio import Samples, in_blocks, sound_between, sound_delay
from mediastudio.media.progress import Report, unreported
from mediastudio.media.sound_writer import writing_sound
from mediastudio.media.speech import require_sound

HIGHEST_RATE = 48_000  # With one channel of 16 bits, the longest clip has 2.9 MB of the 10 allowed.
STEPS = 50  # In a second.
_FULL_SCALE = 0.985


class Levels(NamedTuple):
    """A recording's levels, for each fiftieth of a second."""

    decibels: NDArray[np.float64]
    clipped: NDArray[np.float64]  # The share of its samples that are at full scale.


def cut(path: Path, start: float, end: float, target: Path) -> None:
    rate = min(require_sound(path)[0], HIGHEST_RATE)
    with writing_sound(target, rate, 1) as file:
        for block in _between(path, rate, 1, start, end, rate):
            file.write(np.clip(block, -1, 1))


def levels_of(path: Path, start: float, end: float, report: Report = unreported) -> Levels:
    """Measures the file's own samples, since mixing or resampling them would hide clipping."""
    rate, channels = require_sound(path)
    rate += -rate % STEPS
    powers = [np.zeros(0)]
    clipped = [np.zeros(0)]
    for seconds, block in enumerate(_between(path, rate, channels, start, end, rate)):
        report(seconds)
        steps = block[: len(block) - len(block) % (rate // STEPS)].reshape(-1, rate // STEPS, channels)
        powers.append(steps.mean(axis=2).var(axis=1, dtype=np.float64))
        clipped.append((np.abs(steps) >= _FULL_SCALE).mean(axis=(1, 2)))
    return Levels(10 * np.log10(np.concatenate(powers) + 1e-10), np.concatenate(clipped))


def _between(path: Path, rate: int, channels: int, start: float, end: float, block: int) -> Iterator[Samples]:
    """The sound from `start` to `end` in whole blocks. For a video, those are times of its picture."""
    delay = sound_delay(path)
    return in_blocks(sound_between(path, rate, channels, start - delay, end - delay), block)
