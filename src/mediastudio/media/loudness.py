"""Loudness as ITU-R BS.1770 defines it, and a limiter."""

import functools
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mediastudio.media.audio import Samples, in_blocks

Powers = NDArray[np.float64]

SILENCE = -70.0  # LUFS.

# The standard's K-weighting at 48 kHz: a shelf for the head, and then a high-pass.
_FILTERS = (
    ((1.53512485958697, -2.69169618940638, 1.19839281085285), (1, -1.69065929318241, 0.73248077421585)),
    ((1, -2, 1), (1, -1.99004745483398, 0.99007225036621)),
)
_SILENT_POWER = 10 ** ((SILENCE + 0.691) / 10)
_TENTHS_A_BLOCK = 4
_TENTHS_AT_ONCE = 3000
_BINS_A_DECIBEL = 100
_LEVEL_BINS = 100 * _BINS_A_DECIBEL
_LIMITER_STEPS = 500  # In a second.
_LIMITER_REACH = 4  # Steps on each side of a peak over which the gain comes down and goes back.


def decibels(amplitude: float) -> float:
    return float(20 * np.log10(max(amplitude, 1e-9)))


def amplitude(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def powers(samples: Samples, rate: int) -> Powers:
    """The weighted power of each tenth of a second. Weighting a spectrum spares running a filter."""
    step = rate // 10
    channels = samples.T if samples.ndim > 1 else samples[None]
    padded = np.pad(channels, ((0, 0), (0, -len(samples) % step)))
    tenths = padded.reshape(len(channels), padded.shape[1] // step, step)
    # Not a matrix product, for which numpy would wake threads that then spin on the model's cores.
    return np.asarray((np.abs(np.fft.rfft(tenths)) ** 2 * _weights(step)).sum(axis=(0, 2)))


def loudness(parts: Iterable[Powers]) -> float:
    """Integrated, in LUFS."""
    meter = LoudnessMeter()
    for part in parts:
        meter.add(part)
    return meter.loudness()


class LoudnessMeter:
    """It sorts the standard's blocks by level, so ten hours take no more memory than ten minutes."""

    def __init__(self) -> None:
        self._waiting: list[Powers] = [np.zeros(0)]
        self._waiting_tenths = 0
        self._counts = np.zeros(_LEVEL_BINS)
        self._sums = np.zeros(_LEVEL_BINS)

    def add(self, part: Powers) -> None:
        self._waiting.append(part)
        self._waiting_tenths += len(part)
        if self._waiting_tenths >= _TENTHS_AT_ONCE:
            self._sort_waiting()

    def loudness(self) -> float:
        """In LUFS. Call it once, after the last part."""
        if self._waiting_tenths:
            self._sort_waiting()
        if not self._counts.any():
            return SILENCE
        is_loud = self._sums > self._counts * self._sums.sum() / self._counts.sum() / 10
        return float(10 * np.log10(self._sums[is_loud].sum() / self._counts[is_loud].sum()) - 0.691)

    def _sort_waiting(self) -> None:
        tenths = np.concatenate(self._waiting)
        blocks = sliding_window_view(tenths, min(_TENTHS_A_BLOCK, len(tenths))).mean(axis=1)
        blocks = blocks[blocks > _SILENT_POWER]
        bins = np.minimum(10 * np.log10(blocks / _SILENT_POWER) * _BINS_A_DECIBEL, _LEVEL_BINS - 1).astype(
            int
        )
        self._counts += np.bincount(bins, minlength=_LEVEL_BINS)
        self._sums += np.bincount(bins, blocks, minlength=_LEVEL_BINS)
        self._waiting = [tenths[1 - _TENTHS_A_BLOCK :]]
        self._waiting_tenths = 0


def limited(samples: Samples, rate: int, ceiling: float) -> Samples:
    """Turned down smoothly around each peak that is above `ceiling`."""
    if not len(samples) or np.abs(samples).max() <= ceiling:
        return samples
    step = rate // _LIMITER_STEPS
    reach = _LIMITER_REACH
    peaks = np.maximum.reduceat(np.abs(samples).ravel(), range(0, samples.size, step * samples[:1].size))
    needed = np.pad(ceiling / np.maximum(peaks, ceiling), 2 * reach + 1, mode="edge")
    held = sliding_window_view(needed, 2 * reach + 3).min(axis=1)
    gains = sliding_window_view(held, 2 * reach + 1).mean(axis=1)
    curve = np.interp(np.arange(len(samples)), (np.arange(len(gains)) + 0.5) * step, gains)
    return np.asarray((samples.T * curve).T, np.float32)


def limited_blocks(blocks: Iterable[Samples], rate: int, ceiling: float) -> Iterator[Samples]:
    """`limited` for a sound of any length. Each block is limited together with its neighbours' edges."""
    edge = rate // _LIMITER_STEPS * (2 * _LIMITER_REACH + 2)
    before = current = None
    for following in in_blocks(blocks, 10 * edge):
        if before is None or current is None:
            before = following[:0]
        else:
            yield _limited_between(before, current, following[:edge], rate, ceiling)
            before = current[-edge:]
        current = following
    if before is not None and current is not None:
        yield _limited_between(before, current, current[:0], rate, ceiling)


def _limited_between(before: Samples, block: Samples, after: Samples, rate: int, ceiling: float) -> Samples:
    return limited(np.concatenate([before, block, after]), rate, ceiling)[len(before) :][: len(block)]


@functools.cache
def _weights(step: int) -> Powers:
    delay = np.exp(-2j * np.pi * np.minimum(np.arange(step // 2 + 1) * 10, 24_000) / 48_000)
    gains = [
        np.abs(np.polyval(top[::-1], delay) / np.polyval(bottom[::-1], delay)) for top, bottom in _FILTERS
    ]
    return np.asarray(2 * (gains[0] * gains[1] / step) ** 2)
