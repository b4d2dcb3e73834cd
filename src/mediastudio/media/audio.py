"""Decoding sound, a block at a time.

Wherever there is a `track`, it is one sound track's number. None hears what `tracks.choose_tracks` picks.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, cast

import av
import numpy as np
from av.container import Flags
from numpy.typing import NDArray

from mediastudio.errors import StudioError
from mediastudio.media.containers import (
    can_seek,
    decoded,
    headers_of,
    once_per_file,
    open_media,
    sound_stream,
    start_of,
    tracks_of,
)
from mediastudio.media.filters import release_graph
from mediastudio.media.tracks import are_alternatives, choose_tracks

Samples = NDArray[np.float32]

_LEVEL_RATE = 24_000
_BATCH = 32_768  # Samples. A file's own frames are so small that most of the work would be Python's.
_MOST_PLACED = 8
_DROPOUT_SECONDS = (0.1, 3600)  # A shorter gap is a recorder's jitter, and a longer one a broken clock.
_GAINS_A_SECOND = 20  # How often the level of a mix is set.
_GAIN_RECOVERY = 1.06  # For each of those steps, which is 10 dB a second.
_UNCLIPPED_MIX = {"rematrix_maxval": "1"}
_SEEK_RETREATS = (0.5, 15)  # Seconds before the wanted time. A decoder needs some to settle.
_WORTH_SEEKING = 5  # Seconds.


class _TrackFacts(NamedTuple):
    rate: int
    channels: int
    is_deep: bool
    delay: float | None  # After the start of the file. None is for a track that holds nothing.


@once_per_file
def _facts_by_track(path: Path) -> dict[int, _TrackFacts]:
    facts = {}
    for track in tracks_of(path):
        with open_media(path, for_sound=True) as container:
            stream = sound_stream(container, track)
            rate = stream.rate
            channels = stream.channels
            is_lossless = stream.codec_context.name.startswith(("pcm_", "flac", "alac"))
            has_many_bits = bool(stream.format and stream.format.bits > 16)
            first = next(decoded(container, stream), None)
            facts[track.number] = _TrackFacts(
                rate=rate,
                channels=channels,
                is_deep=is_lossless and has_many_bits,
                delay=max(0.0, (first.time or 0) - start_of(container)) if first else None,
            )
    return facts


def _heard_facts(path: Path, track: int | None) -> list[_TrackFacts]:
    return [_facts_by_track(path)[each.number] for each in choose_tracks(tracks_of(path), path.name, track)]


def sound_shape(path: Path, track: int | None = None) -> tuple[int, int] | None:
    """Sample rate and channel count, or None for a file with no sound track."""
    heard = _heard_facts(path, track)
    if not heard:
        return None
    channels = max(facts.channels for facts in heard)
    # Tracks need not agree on where their channels are, so a mix has two at most.
    return max(facts.rate for facts in heard), channels if len(heard) == 1 else min(channels, 2)


def is_deep(path: Path, track: int | None = None) -> bool:
    """Whether its sound is stored without loss in more than 16 bits."""
    return any(facts.is_deep for facts in _heard_facts(path, track))


def sound_delay(path: Path, track: int | None = None) -> float:
    """How long after the start of a video its sound starts. In a mix, that is its earliest track."""
    return min((facts.delay for facts in _heard_facts(path, track) if facts.delay is not None), default=0)


def heard_tracks(path: Path, track: int | None = None, language: str = "") -> list[int]:
    """The numbers of the tracks that make up its sound. Raises if there are none."""
    if chosen := choose_tracks(tracks_of(path), path.name, track, language):
        return [each.number for each in chosen]
    raise StudioError("no_sound", f"{path.name} has no sound track.")


def track_in_language(path: Path, language: str) -> int | None:
    """The one to take among alternatives, or None for a file whose tracks are mixed."""
    tracks = tracks_of(path)
    return choose_tracks(tracks, path.name, language=language)[0].number if are_alternatives(tracks) else None


def decode_sound(
    path: Path, rate: int, channels: int, block: int = 4096, track: int | None = None
) -> Iterator[Samples]:
    """Yields arrays of `block` rows (the last may be shorter), with a column for each channel.

    `channels` is 1, 2 or the number that `sound_shape` gives.
    """
    return sound_between(path, rate, channels, start=0, block=block, track=track)


def sound_between(
    path: Path,
    rate: int,
    channels: int,
    start: float,
    end: float = math.inf,
    block: int = 4096,
    track: int | None = None,
) -> Iterator[Samples]:
    """Like `decode_sound`, with times counted from the first sample. A `start` below 0 puts silence first."""
    first_delay = sound_delay(path, track)
    # Each track has its own reader, since a file may store one far ahead of another.
    sounds = [
        _track_from(path, number, rate, channels, start + first_delay - sound_delay(path, number))
        for number in heard_tracks(path, track)
    ]
    left = math.inf if end == math.inf else round(end * rate) - round(start * rate)
    for samples in in_blocks(sounds[0] if len(sounds) == 1 else mixed(sounds, rate), block):
        if left <= 0:
            return
        yield samples[: int(min(left, len(samples)))]
        left -= len(samples)


def _track_from(path: Path, number: int, rate: int, channels: int, start: float) -> Iterator[Samples]:
    for silent in range(round(start * rate), 0, _BATCH):
        yield np.zeros((min(_BATCH, -silent), channels), np.float32)
    begins, frames = _frames_before(path, number, start)
    to_skip = round((start - begins) * rate)
    # Joined recordings and broadcasts change their shape part of the way through.
    for shape, run in itertools.groupby(_with_dropouts(frames), _shape_of):
        for samples in _resampled(run, shape[0], rate, channels):
            if to_skip < len(samples):
                yield samples[max(0, to_skip) :]
            to_skip -= len(samples)


def _frames_before(path: Path, number: int, start: float) -> tuple[float, Iterator[av.AudioFrame]]:
    """A track's frames from shortly before `start`, and the time of the first."""
    for retreat in _SEEK_RETREATS:
        if start - retreat < _WORTH_SEEKING:
            break
        timed = _frames_after_seek(path, number, start - retreat)
        # Without an index a seek can fail or overshoot. Reading from the top is always exact, but slow.
        if (first := next(timed, None)) and 0 <= first[0] <= start - retreat / 2:
            return first[0], (frame for _, frame in itertools.chain([first], timed))
    return 0, _frames_from_top(path, number)


def _frames_from_top(path: Path, number: int) -> Iterator[av.AudioFrame]:
    with open_media(path, for_sound=True) as container:
        yield from decoded(container, container.streams.audio[number - 1])


def _frames_after_seek(path: Path, number: int, seconds: float) -> Iterator[tuple[float, av.AudioFrame]]:
    """Each with its time since the track's first sample. It yields none if the file cannot say that."""
    with open_media(path, for_sound=True) as container:
        if not can_seek(path, container):
            return
        if (summary := headers_of(path).mp3_summary) and summary.has_constant_bit_rate and summary.fits_file:
            container.flags |= cast(int, Flags.fast_seek.value)  # Or FFmpeg reads every frame on the way.
        stream = container.streams.audio[number - 1]
        first_time = start_of(container) + sound_delay(path, number)
        try:
            container.seek(round((first_time + seconds) * av.time_base))
        except av.FFmpegError:
            return
        frames = decoded(container, stream)
        next(frames, None)  # Some decoders give their first frame a length, and so a time, that is wrong.
        for frame in frames:
            yield (-1 if frame.pts is None else frame.time - first_time), frame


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
        # Small gaps are left to add up, so that many of them cannot carry the sound away from the picture.
        is_jitter = abs(time - due) <= _DROPOUT_SECONDS[0]
        due = (due if is_jitter else time) + frame.samples / frame.rate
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
    try:
        for frame in itertools.chain(_batched(frames), [None]):
            for resampled in resampler.resample(frame):
                samples = np.nan_to_num(resampled.to_ndarray(), posinf=1, neginf=-1).astype(np.float32)
                samples = samples.reshape(resampled.samples, -1)
                if samples.shape[1] != channels:
                    samples = (samples / samples.shape[1]).sum(axis=1, keepdims=True).repeat(channels, 1)
                yield samples
    finally:
        release_graph(resampler)


def _batched(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Handing the resampler each of a file's own frames would cost as much as decoding them."""
    waiting = av.AudioFifo()
    for frame in frames:
        frame.pts = None  # The queue refuses times that do not run on exactly.
        waiting.write(frame)
        if waiting.samples >= _BATCH and (batch := waiting.read()):
            yield batch
    if rest := waiting.read():
        yield rest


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


def levels(
    path: Path, per_second: int, track: int | None = None, start: float = 0, end: float = math.inf
) -> Samples:
    """The peak level of each 1/`per_second` of a second. Its length also gives the true duration."""
    step = _LEVEL_RATE // per_second
    # Every channel, since a mix-down would cancel sound that is in opposite phase.
    _, channels = sound_shape(path, track) or (0, 1)
    blocks = sound_between(path, _LEVEL_RATE, channels, start, end, block=step * per_second, track=track)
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
    release_graph(resampler)
    return np.concatenate([part.to_ndarray().ravel() for part in frames], dtype=np.float32)
