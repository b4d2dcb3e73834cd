"""A piece of sound for a player."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.media.audio import Samples, resample, sound_between


class SoundCue(NamedTuple):
    # A take, or a sentence of one that is still being made, with its rate.
    source: Path | tuple[Samples, int]
    gain: float = 1
    place: int = 0  # Which line it belongs to.
    start: float = 0  # Seconds into that line.
    pause: float = 0  # After it.

    def blocks(self, rate: int) -> Iterator[Samples]:
        """The cue's samples, decoded block by block, and then its pause."""
        sound: Iterable[Samples]
        if isinstance(self.source, Path):
            sound = sound_between(self.source, rate, 1, self.start)
        else:
            sound = [resample(*self.source, rate)]
        yield from (block.ravel() * np.float32(self.gain) for block in sound)
        yield np.zeros(round(self.pause * rate), np.float32)
