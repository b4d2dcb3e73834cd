"""A piece of sound for a player."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.media.audio import Samples, resample, sound_between


class Cue(NamedTuple):
    source: (
        Path | tuple[Samples, int]
    )  # A take, or a sentence of one that is still being made, with its rate.
    gain: float = 1
    place: int = 0  # Which line it belongs to.
    start: float = 0  # Seconds into that line.
    pause: float = 0  # After it.

    def blocks(self, rate: int) -> Iterator[Samples]:
        """Decodes as it goes."""
        if isinstance(self.source, Path):
            sound = (block.ravel() for block in sound_between(self.source, rate, 1, self.start))
        else:
            samples, own_rate = self.source
            sound = (part for part in [resample(samples, own_rate, rate)])
        yield from (block * np.float32(self.gain) for block in sound)
        yield np.zeros(round(self.pause * rate), np.float32)
