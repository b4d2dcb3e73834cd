"""Decoding sound, a block at a time."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from mediastudio.errors import StudioError
from mediastudio.media.containers import open_media

Samples = NDArray[np.float32]

_LEVEL_RATE = 24_000


def sound_shape(path: Path) -> tuple[int, int] | None:
    """Sample rate and channel count, or None for a file with no sound track."""
    with open_media(path) as container:
        return next(((track.rate, track.channels) for track in container.streams.audio), None)


def decode_sound(path: Path, rate: int, channels: int, block: int = 4096) -> Iterator[Samples]:
    """Yields arrays of `block` rows (the last may be shorter), with a column for each of 1 or 2 channels."""
    with open_media(path) as container:
        if not container.streams.audio:
            raise StudioError("no_sound", f"{path.name} has no sound track.")
        resampler = av.AudioResampler("flt", "mono" if channels == 1 else "stereo", rate, frame_size=block)
        for frame in itertools.chain(container.decode(audio=0), [None]):
            for resampled in resampler.resample(frame):
                yield np.asarray(resampled.to_ndarray(), np.float32).reshape(-1, channels)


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
