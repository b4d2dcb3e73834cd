"""A recording as the one channel that speech models take."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mediastudio.errors import StudioError
from mediastudio.media.audio import (
    Samples,
    heard_tracks,
    in_blocks,
    mixed,
    sound_between,
    sound_delay,
    sound_shape,
)

RATE = 16_000
_READ_ON = 60 * RATE  # This and the next are in samples.
_KEPT_BEHIND = 5 * RATE
_OPPOSED = -0.5  # The correlation below which two channels would cancel more than they add.


def require_sound(path: Path, name: str = "", track: int | None = None) -> tuple[int, int]:
    """Its sample rate and channel count. `name` is what to call it, if not its own."""
    if (shape := sound_shape(path, track)) is None:
        raise StudioError("no_sound", f"{name or path.name} has no sound track.")
    return shape


def speech_blocks(path: Path, track: int | None = None, start: float = 0) -> Iterator[Samples]:
    """About a second at a time, on the file's own clock, so that times fit a video's picture."""
    sounds = [_track_as_speech(path, number, start) for number in heard_tracks(path, track)]
    yield from sounds[0] if len(sounds) == 1 else in_blocks(mixed(sounds, RATE), RATE)


class SpeechReader:
    """Reads excerpts. It seeks only to go far back or ahead, since some files are slow to seek in."""

    def __init__(self, path: Path, track: int | None = None) -> None:
        self._path = path
        self._track = track
        self._blocks: Iterator[Samples] | None = None
        self._held = np.zeros(0, np.float32)
        self._held_from = 0

    def read(self, start: float, end: float) -> Samples:
        """It gives less where the recording ends."""
        first = round(start * RATE)
        stop = round(end * RATE)
        if self._blocks is None or not 0 <= first - self._held_from <= len(self._held) + _READ_ON:
            self._held_from = max(0, first - _KEPT_BEHIND)
            self._held = self._held[:0]
            self._blocks = speech_blocks(self._path, self._track, self._held_from / RATE)
        parts = [self._held]
        held_until = self._held_from + len(self._held)
        while held_until < stop and (block := next(self._blocks, None)) is not None:
            parts.append(block)
            held_until += len(block)
        dropped = max(0, min(first - _KEPT_BEHIND, held_until) - self._held_from)
        self._held = np.concatenate(parts)[dropped:]
        self._held_from += dropped
        return self._held[first - self._held_from : stop - self._held_from]


def _track_as_speech(path: Path, track: int, start: float) -> Iterator[Samples]:
    _, channels = require_sound(path, track=track)
    signs = np.ones(channels, np.float32)
    for block in sound_between(
        path, RATE, channels, start - sound_delay(path, track), block=RATE, track=track
    ):
        _turn_opposed(block, signs)
        yield block @ (signs / np.float32(channels))


def _turn_opposed(block: Samples, signs: Samples) -> None:
    """A plain mix-down would cancel speech whose channels are in opposite phase."""
    products = (block.T @ block) * np.outer(signs, signs)
    for first, second in itertools.combinations(range(len(signs)), 2):
        if products[first, second] < _OPPOSED * np.sqrt(products[first, first] * products[second, second]):
            signs[second] *= -1
            products[second, :] *= -1
            products[:, second] *= -1
