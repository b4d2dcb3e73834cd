"""A recording's levels as a shop for audiobooks measures them. It is heard a block at a time."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mediastudio.media.audio import Samples, in_blocks
from mediastudio.media.loudness import LoudnessMeter, amplitude, decibels, powers

DIGITAL_SILENCE = -120.0  # Decibels. No level is given as lower.
QUIET = -60.0  # No sample of a quiet stretch is louder.
_TENTHS_FOR_NOISE = 5


class SoundLevels(NamedTuple):
    """Levels are in decibels below full scale."""

    seconds: float
    rms: float  # Of the whole, with its pauses.
    peak: float
    noise_floor: float  # The RMS of the quietest half second.
    quiet_before: float  # Seconds.
    quiet_after: float
    loudness: float  # In LUFS.


def sound_levels(blocks: Iterable[Samples], rate: int) -> SoundLevels:
    """The blocks have one channel."""
    tenth = rate // 10
    count = 0
    energy = 0.0
    peak = 0.0
    least_power = math.inf
    first_heard: int | None = None
    last_heard = 0
    recent_tenths = np.zeros(0)
    meter = LoudnessMeter()
    for block in in_blocks(blocks, 50 * tenth):
        samples = block.ravel()
        sizes = np.abs(samples)
        peak = max(peak, float(sizes.max()))
        if len(heard := np.flatnonzero(sizes >= amplitude(QUIET))):
            first_heard = count + int(heard[0]) if first_heard is None else first_heard
            last_heard = count + int(heard[-1]) + 1
        squares = np.square(samples, dtype=np.float64)
        energy += float(squares.sum())
        tenths = squares[: len(squares) // tenth * tenth].reshape(-1, tenth).mean(axis=1)
        recent_tenths = np.concatenate([recent_tenths[1 - _TENTHS_FOR_NOISE :], tenths])
        if len(recent_tenths) >= _TENTHS_FOR_NOISE:
            halves = sliding_window_view(recent_tenths, _TENTHS_FOR_NOISE).mean(axis=1)
            least_power = min(least_power, float(halves.min()))
        meter.add(powers(samples, rate))
        count += len(samples)
    mean_power = energy / max(1, count)
    return SoundLevels(
        seconds=count / rate,
        rms=_level(math.sqrt(mean_power)),
        peak=_level(peak),
        noise_floor=_level(math.sqrt(min(least_power, mean_power))),
        quiet_before=(count if first_heard is None else first_heard) / rate,
        quiet_after=(count - last_heard) / rate,
        loudness=meter.loudness(),
    )


def _level(size: float) -> float:
    return max(DIGITAL_SILENCE, decibels(size))
