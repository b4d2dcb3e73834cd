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
_OPPOSED = -0.5  # The correlation below which two channels would cancel more than they add.


def require_sound(path: Path, name: str = "", track: int | None = None) -> tuple[int, int]:
    """Its sample rate and channel count. `name` is what to call it, if not its own."""
    if (shape := sound_shape(path, track)) is None:
        raise StudioError("no_sound", f"{name or path.name} has no sound track.")
    return shape


def speech_blocks(path: Path, track: int | None = None) -> Iterator[Samples]:
    """About a second at a time, on the file's own clock, so that times fit a video's picture."""
    sounds = [_track_as_speech(path, number) for number in heard_tracks(path, track)]
    yield from sounds[0] if len(sounds) == 1 else in_blocks(mixed(sounds, RATE), RATE)


def _track_as_speech(path: Path, track: int) -> Iterator[Samples]:
    _, channels = require_sound(path, track=track)
    signs = np.ones(channels, np.float32)
    for block in sound_between(path, RATE, channels, -sound_delay(path, track), block=RATE, track=track):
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
