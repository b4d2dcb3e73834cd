"""How loud each hundredth of a second of a recording is, and what counts as quiet in it."""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mediastudio.media.audio import Samples, in_blocks
from mediastudio.media.speech import RATE, speech_blocks

FRAMES_A_SECOND = 100
FRAME = RATE // FRAMES_A_SECOND

_SILENT = -100.0
_WIDEST_RANGE = 55  # Decibels. Digital silence would otherwise make every breath count as loud.
_QUIET_SHARE = 0.4  # Of the way from the noise up to the speech.


Flags = NDArray[np.bool_]


class Levels(NamedTuple):
    decibels: Samples
    noise: float
    quiet_below: float


def levels_of(decibels: Samples) -> Levels:
    noise, speech = np.percentile(decibels, [5, 95]).tolist() if len(decibels) else (_SILENT, _SILENT)
    noise = max(noise, speech - _WIDEST_RANGE)
    return Levels(decibels, noise=noise, quiet_below=noise + (speech - noise) * _QUIET_SHARE)


def frame_decibels(samples: Samples) -> Samples:
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    return np.asarray(10 * np.log10(frames.var(axis=1) + 10 ** (_SILENT / 10)), np.float32)


@functools.lru_cache(maxsize=4)  # A library's path names its content, and a slider asks again at each step.
def recording_levels(recording: Path, track: int | None) -> Levels:
    parts = [frame_decibels(block) for block in in_blocks(speech_blocks(recording, track), RATE * 10)]
    return levels_of(np.concatenate([np.zeros(0, np.float32), *parts]))
