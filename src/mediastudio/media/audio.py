"""Decoding sound, a block at a time."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from mediastudio.errors import StudioError
from mediastudio.media.containers import open_media, start_of

Samples = NDArray[np.float32]

_LEVEL_RATE = 24_000
_MOST_PLACED = 8


def sound_shape(path: Path) -> tuple[int, int] | None:
    """Sample rate and channel count, or None for a file with no sound track."""
    with open_media(path) as container:
        return next(((track.rate, track.channels) for track in container.streams.audio), None)


def decode_sound(path: Path, rate: int, channels: int, block: int = 4096) -> Iterator[Samples]:
    """Yields arrays of `block` rows (the last may be shorter), with a column for each channel.

    `channels` is 1, 2 or the number that the file has.
    """
    with open_media(path) as container:
        if not container.streams.audio:
            raise StudioError("no_sound", f"{path.name} has no sound track.")
        own = container.streams.audio[0].layout
        # FFmpeg mixes down only channels whose places it knows, and a field recorder's have none.
        is_mixed_here = channels != own.nb_channels > _MOST_PLACED
        layout = None if is_mixed_here else {1: "mono", 2: "stereo"}.get(channels)
        resampler = av.AudioResampler("flt", layout, rate, frame_size=block)
        for frame in itertools.chain(container.decode(audio=0), [None]):
            for resampled in resampler.resample(frame):
                samples = np.asarray(resampled.to_ndarray(), np.float32).reshape(resampled.samples, -1)
                yield samples.mean(axis=1, keepdims=True).repeat(channels, 1) if is_mixed_here else samples


def sound_between(
    path: Path, rate: int, channels: int, start: float, end: float = math.inf, block: int = 4096
) -> Iterator[Samples]:
    """Like `decode_sound`, exact to the sample. A `start` below 0 puts silence first."""
    first, at = round(start * rate), 0
    for silent in range(first, 0, block):
        yield np.zeros((min(block, -silent), channels), np.float32)
    for samples in decode_sound(path, rate, channels, block):
        if at >= end * rate:
            return
        part = samples[max(0, first - at) : round(min(len(samples), end * rate - at))]
        at += len(samples)
        if len(part):
            yield part


def sound_delay(path: Path) -> float:
    """How long after the start of a video its sound starts."""
    with open_media(path) as container:
        first = next(container.decode(audio=0), None)
        return max(0.0, (first.time or 0) - start_of(container)) if first else 0


def levels(path: Path, per_second: int) -> Samples:
    """The peak level of each 1/`per_second` of a second. Its length also gives the true duration."""
    step = _LEVEL_RATE // per_second
    # Two channels, since a mix-down would cancel sound that is in opposite phase.
    blocks = decode_sound(path, _LEVEL_RATE, 2, block=step * per_second)
    peaks = [np.maximum.reduceat(np.abs(block).ravel(), range(0, block.size, step * 2)) for block in blocks]
    if not peaks:
        raise StudioError("no_sound", f"{path.name} holds no sound.")
    return np.concatenate(peaks)


def waveform(path: Path, points: int) -> Samples:
    """At most `points` peaks that span the whole recording."""
    fine = levels(path, 200)
    if len(fine) <= points:
        return fine
    return np.maximum.reduceat(fine, np.linspace(0, len(fine), points, endpoint=False).astype(int))


def resample(mono: Samples, rate: int, new_rate: int) -> Samples:
    if rate == new_rate:
        return mono
    frame = av.AudioFrame.from_ndarray(mono.reshape(1, -1), format="flt", layout="mono")
    frame.rate = rate
    resampler = av.AudioResampler("flt", "mono", new_rate)
    frames = resampler.resample(frame) + resampler.resample(None)
    return np.concatenate([part.to_ndarray().ravel() for part in frames], dtype=np.float32)
