"""Reading any part of a source's sound for the mixer, as it was recorded or with less noise."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.media.audio import Samples, sound_between, sound_delay
from mediastudio.media.containers import FileVersion, version_of
from mediastudio.media.noise import (
    CONTEXT_HOPS,
    HOPS_A_SECOND,
    MEASURING_SLACK,
    Spectrum,
    denoised,
    hop_at,
    noise_spectrum,
)

_READ_ON_SECONDS = 20  # Decoding through a longer gap is usually slower than seeking.
_HOPS_A_BLOCK = HOPS_A_SECOND
_HOPS_A_STRETCH = 10 * HOPS_A_SECOND  # Noise is measured anew this often, since a fan can be switched on.


class SoundSource(NamedTuple):
    path: Path
    track: int | None
    rate: int
    channels: int


class SoundReader:
    """It decodes on from where it is, and seeks only to go back or far ahead."""

    def __init__(self, source: SoundSource) -> None:
        self._source = source
        self._blocks: Iterator[Samples] | None = None
        self._held = np.zeros((0, source.channels), np.float32)
        self._held_from = 0

    def read(self, first: int, count: int) -> Samples:
        """It gives fewer samples where the source ends."""
        path, track, rate, channels = self._source
        held_until = self._held_from + len(self._held)
        if self._blocks is None or not self._held_from <= first <= held_until + _READ_ON_SECONDS * rate:
            start = first / rate - sound_delay(path, track)
            self._blocks = sound_between(path, rate, channels, start, block=rate // 2, track=track)
            self._held = self._held[:0]
            self._held_from = held_until = first
        # What is read now is kept, because the next clip may overlap it in a crossfade.
        parts = [self._held[first - self._held_from :]]
        while held_until < first + count and (block := next(self._blocks, None)) is not None:
            parts.append(block[max(0, first - held_until) :])
            held_until += len(block)
        self._held = np.concatenate(parts) if len(parts) > 1 else parts[0]
        self._held_from = min(first, held_until)
        return self._held[:count]


class DenoisedReader:
    """Its frames lie on the source's own clock, so no cut and no starting moment changes a sample."""

    def __init__(self, source: SoundSource) -> None:
        self._source = source
        self._hop = hop_at(source.rate)
        self._sound = SoundReader(source)
        self._sound_ahead = SoundReader(source)
        self._measured = _measured_noise(version_of(source.path), source)
        self._blocks: dict[int, Samples] = {}

    def read(self, first: int, count: int) -> Samples:
        """It gives fewer samples where the source ends."""
        length = _HOPS_A_BLOCK * self._hop
        numbers = range(first // length, (first + count - 1) // length + 1)
        self._blocks = {n: self._blocks[n] if n in self._blocks else self._block(n) for n in numbers}
        skipped = first - numbers[0] * length
        blocks = [*self._blocks.values()]
        return (blocks[0] if len(blocks) == 1 else np.concatenate(blocks))[skipped : skipped + count]

    def _block(self, number: int) -> Samples:
        hops = range(number * _HOPS_A_BLOCK - CONTEXT_HOPS, (number + 1) * _HOPS_A_BLOCK + CONTEXT_HOPS)
        wanted = len(hops) * self._hop
        samples = self._sound.read(hops.start * self._hop, wanted)
        stretches, places = np.unique(np.maximum(hops[:-1], 0) // _HOPS_A_STRETCH, return_inverse=True)
        noise = np.stack([self._noise_in(int(stretch)) for stretch in stretches])[places]
        padded = np.pad(samples, ((0, wanted - len(samples)), (0, 0)))
        return denoised(padded, noise, self._source.rate)[: max(0, len(samples) - CONTEXT_HOPS * self._hop)]

    def _noise_in(self, stretch: int) -> Spectrum:
        """A stretch that seems noisier than both its neighbours more likely has no pause to measure."""
        before, own, after = map(self._measure, (stretch - 1, stretch, stretch + 1))
        neighbours = [each for each in (before, after) if each is not None]
        if not neighbours:
            return np.zeros(self._hop + 1, np.float32) if own is None else own
        nearby: Spectrum = np.max(neighbours, axis=0)
        return nearby if own is None else np.minimum(own, MEASURING_SLACK * nearby)

    def _measure(self, stretch: int) -> Spectrum | None:
        if stretch >= 0 and stretch not in self._measured:
            length = _HOPS_A_STRETCH * self._hop
            samples = self._sound_ahead.read(stretch * length, length)
            self._measured[stretch] = noise_spectrum(samples, self._source.rate)
        return self._measured.get(stretch)


@functools.lru_cache(maxsize=8)
def _measured_noise(_version: FileVersion, _source: SoundSource) -> dict[int, Spectrum | None]:
    """Readers share what they have measured, by stretch, since a player starts a new one after each edit."""
    return {}
