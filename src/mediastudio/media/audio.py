"""Decoding sound, a block at a time."""

import itertools
import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from mediastudio.errors import StudioError
from mediastudio.media.containers import decoded, open_media, sound_track, start_of

Samples = NDArray[np.float32]

_LEVEL_RATE = 24_000
_BATCH = 32_768  # Samples. A file's own frames are so small that most of the work would be Python's.
_MOST_PLACED = 8
_DROPOUT_SECONDS = (0.1, 3600)  # A shorter gap is a recorder's jitter, and a longer one a broken clock.
_UNCLIPPED_MIX = {"rematrix_maxval": "1"}


def sound_shape(path: Path) -> tuple[int, int] | None:
    """Sample rate and channel count, or None for a file with no sound track."""
    with open_media(path) as container:
        track = sound_track(container)
        return (track.rate, track.channels) if track else None


def is_deep(path: Path) -> bool:
    """Whether its sound is stored without loss in more than 16 bits."""
    with open_media(path) as container:
        track = sound_track(container)
        is_exact = track and track.codec_context.name.startswith(("pcm_", "flac", "alac"))
        return bool(track and is_exact and track.format and track.format.bits > 16)


def decode_sound(path: Path, rate: int, channels: int, block: int = 4096) -> Iterator[Samples]:
    """Yields arrays of `block` rows (the last may be shorter), with a column for each channel.

    `channels` is 1, 2 or the number that the file has.
    """
    with open_media(path) as container:
        if (track := sound_track(container)) is None:
            raise StudioError("no_sound", f"{path.name} has no sound track.")
        # Joined recordings and broadcasts change their shape part of the way through.
        runs = itertools.groupby(_with_dropouts(decoded(container, track)), _shape_of)
        parts = (part for shape, run in runs for part in _resampled(run, shape[0], rate, channels))
        yield from in_blocks(parts, block)


def _shape_of(frame: av.AudioFrame) -> tuple[int, str, str, int]:
    return frame.layout.nb_channels, frame.layout.name, frame.format.name, frame.rate


def _with_dropouts(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Puts silence where a recording has no sound, which keeps what follows in step with the picture."""
    due = math.inf
    for frame in frames:
        time = due if frame.time is None else frame.time
        if _DROPOUT_SECONDS[0] < time - due < _DROPOUT_SECONDS[1]:
            for left in range(round((time - due) * frame.rate), 0, -4096):
                yield _silence(frame, min(left, 4096))
        due = time + frame.samples / frame.rate
        yield frame


def _silence(like: av.AudioFrame, samples: int) -> av.AudioFrame:
    frame = av.AudioFrame(like.format, like.layout, samples)
    frame.rate = like.rate
    for plane in frame.planes:
        plane.update((b"\x80" if like.format.bits == 8 else b"\0") * plane.buffer_size)
    return frame


def _resampled(frames: Iterable[av.AudioFrame], own: int, rate: int, channels: int) -> Iterator[Samples]:
    # FFmpeg mixes down only channels whose places it knows, and makes mono quieter as it spreads it.
    is_mixed_there = channels < own <= _MOST_PLACED and channels <= 2
    layout = ("mono", "stereo")[channels - 1] if is_mixed_there else None
    resampler = av.AudioResampler("flt", layout, rate, _BATCH, options=_UNCLIPPED_MIX)
    for frame in itertools.chain(frames, [None]):
        for resampled in resampler.resample(frame):
            samples = np.nan_to_num(resampled.to_ndarray(), posinf=1, neginf=-1).astype(np.float32)
            samples = samples.reshape(resampled.samples, -1)
            if samples.shape[1] != channels:
                samples = (samples / samples.shape[1]).sum(axis=1, keepdims=True).repeat(channels, 1)
            yield samples


def in_blocks(parts: Iterable[Samples], block: int) -> Iterator[Samples]:
    held: list[Samples] = []
    count = 0
    for part in parts:
        held.append(part)
        if (count := count + len(part)) >= block:
            joined, whole = np.concatenate(held), count - count % block
            yield from np.split(joined[:whole], whole // block)
            held, count = [joined[whole:]], count - whole
    if count:
        yield np.concatenate(held)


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
        track = sound_track(container)
        first = next(decoded(container, track), None) if track else None
        return max(0.0, (first.time or 0) - start_of(container)) if first else 0


def levels(path: Path, per_second: int) -> Samples:
    """The peak level of each 1/`per_second` of a second. Its length also gives the true duration."""
    step = _LEVEL_RATE // per_second
    # Every channel, since a mix-down would cancel sound that is in opposite phase.
    _, channels = sound_shape(path) or (0, 1)
    blocks = decode_sound(path, _LEVEL_RATE, channels, block=step * per_second)
    peaks = [np.maximum.reduceat(np.abs(b).ravel(), range(0, b.size, step * channels)) for b in blocks]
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
