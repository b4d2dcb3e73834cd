"""Decoding sound, a block at a time.

Wherever there is a `track`, it is one sound track's number. None hears what `tracks.choose_tracks` picks.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer
from numpy.typing import NDArray

from mediastudio.errors import StudioError
from mediastudio.media.containers import decoded, open_media, sound_stream, sound_tracks, start_of, tracks_of
from mediastudio.media.tracks import are_alternatives, choose_tracks

Samples = NDArray[np.float32]

_LEVEL_RATE = 24_000
_BATCH = 32_768  # Samples. A file's own frames are so small that most of the work would be Python's.
_MOST_PLACED = 8
_DROPOUT_SECONDS = (0.1, 3600)  # A shorter gap is a recorder's jitter, and a longer one a broken clock.
_GAINS_A_SECOND = 20  # How often the level of a mix is set.
_GAIN_RECOVERY = 1.06  # For each of those steps, which is 10 dB a second.
_UNCLIPPED_MIX = {"rematrix_maxval": "1"}


def sound_shape(path: Path, track: int | None = None) -> tuple[int, int] | None:
    """Sample rate and channel count, or None for a file with no sound track."""
    with open_media(path) as container:
        streams = _heard_streams(container, path, track)
        if not streams:
            return None
        channels = max(stream.channels for stream in streams)
        # Tracks need not agree on where their channels are, so a mix has two at most.
        return max(stream.rate for stream in streams), channels if len(streams) == 1 else min(channels, 2)


def is_deep(path: Path, track: int | None = None) -> bool:
    """Whether its sound is stored without loss in more than 16 bits."""
    with open_media(path) as container:
        return any(
            stream.codec_context.name.startswith(("pcm_", "flac", "alac"))
            and stream.format
            and stream.format.bits > 16
            for stream in _heard_streams(container, path, track)
        )


def heard_tracks(path: Path, track: int | None = None, language: str = "") -> list[int]:
    """The numbers of the tracks that make up its sound. Raises if there are none."""
    if chosen := choose_tracks(tracks_of(path), path.name, track, language):
        return [each.number for each in chosen]
    raise StudioError("no_sound", f"{path.name} has no sound track.")


def track_in_language(path: Path, language: str) -> int | None:
    """The one to take among alternatives, or None for a file whose tracks are mixed."""
    tracks = tracks_of(path)
    return choose_tracks(tracks, path.name, language=language)[0].number if are_alternatives(tracks) else None


def _heard_streams(container: InputContainer, path: Path, track: int | None) -> list[AudioStream]:
    chosen = choose_tracks(sound_tracks(container), path.name, track)
    return [sound_stream(container, each) for each in chosen]


def decode_sound(
    path: Path, rate: int, channels: int, block: int = 4096, track: int | None = None
) -> Iterator[Samples]:
    """Yields arrays of `block` rows (the last may be shorter), with a column for each channel.

    `channels` is 1, 2 or the number that `sound_shape` gives.
    """
    numbers = heard_tracks(path, track)
    if len(numbers) == 1:
        yield from in_blocks(_decode_track(path, numbers[0], rate, channels), block)
        return
    first = sound_delay(path)
    # Each track has its own reader, since a file may store one far ahead of another.
    sounds = [sound_between(path, rate, channels, first - sound_delay(path, n), track=n) for n in numbers]
    yield from in_blocks(mixed(sounds, rate), block)


def _decode_track(path: Path, number: int, rate: int, channels: int) -> Iterator[Samples]:
    with open_media(path) as container:
        [stream] = _heard_streams(container, path, number)
        # Joined recordings and broadcasts change their shape part of the way through.
        for shape, run in itertools.groupby(_with_dropouts(decoded(container, stream)), _shape_of):
            yield from _resampled(run, shape[0], rate, channels)


def mixed(sounds: Sequence[Iterable[Samples]], rate: int) -> Iterator[Samples]:
    """The sum of sounds that start together. Each keeps its level, except where the sum would clip."""
    steps = itertools.zip_longest(*(in_blocks(sound, rate // _GAINS_A_SECOND) for sound in sounds))
    return _limited(_sum_of([part for part in parts if part is not None]) for parts in steps)


def _sum_of(parts: Sequence[Samples]) -> Samples:
    total = np.zeros_like(max(parts, key=len))
    for part in parts:
        total[: len(part)] += part
    return total


def _limited(steps: Iterable[Samples]) -> Iterator[Samples]:
    """Looks one step ahead, so that the gain has slid down before a loud step begins."""
    with_room = ((step, 1 / max(1.0, float(np.abs(step).max()))) for step in steps)
    gain = 1.0
    ending = (np.zeros(0, np.float32), 1.0)
    for (step, room), (_, next_room) in itertools.pairwise(itertools.chain(with_room, [ending])):
        first_gain = min(gain, room)
        gain = min(room, next_room, first_gain * _GAIN_RECOVERY)
        slope = np.linspace(first_gain, gain, len(step), dtype=np.float32)
        yield (step.T * slope).T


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
            joined = np.concatenate(held)
            whole = count - count % block
            yield from np.split(joined[:whole], whole // block)
            held = [joined[whole:]]
            count = count - whole
    if count:
        yield np.concatenate(held)


def sound_between(
    path: Path,
    rate: int,
    channels: int,
    start: float,
    end: float = math.inf,
    block: int = 4096,
    track: int | None = None,
) -> Iterator[Samples]:
    """Like `decode_sound`, exact to the sample. A `start` below 0 puts silence first."""
    first = round(start * rate)
    at = 0
    for silent in range(first, 0, block):
        yield np.zeros((min(block, -silent), channels), np.float32)
    for samples in decode_sound(path, rate, channels, block, track):
        if at >= end * rate:
            return
        part = samples[max(0, first - at) : round(min(len(samples), end * rate - at))]
        at += len(samples)
        if len(part):
            yield part


def sound_delay(path: Path, track: int | None = None) -> float:
    """How long after the start of a video its sound starts. In a mix, that is its earliest track."""
    delays = (_track_delay(path, each.number) for each in choose_tracks(tracks_of(path), path.name, track))
    return min((delay for delay in delays if delay is not None), default=0)


def _track_delay(path: Path, number: int) -> float | None:
    """None for a track that holds nothing."""
    with open_media(path) as container:
        [stream] = _heard_streams(container, path, number)
        first = next(decoded(container, stream), None)
        return max(0.0, (first.time or 0) - start_of(container)) if first else None


def levels(path: Path, per_second: int, track: int | None = None) -> Samples:
    """The peak level of each 1/`per_second` of a second. Its length also gives the true duration."""
    step = _LEVEL_RATE // per_second
    # Every channel, since a mix-down would cancel sound that is in opposite phase.
    _, channels = sound_shape(path, track) or (0, 1)
    blocks = decode_sound(path, _LEVEL_RATE, channels, block=step * per_second, track=track)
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
