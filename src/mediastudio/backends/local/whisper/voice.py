"""Where in a recording somebody speaks, by Silero's detector."""

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from faster_whisper.vad import get_vad_model
from numpy.typing import NDArray

from mediastudio.media.audio import Samples, in_blocks
from mediastudio.media.speech import RATE

FRAME = 512  # Samples, as the detector takes them.
FRAME_SECONDS = FRAME / RATE
VOICED = 0.3  # The chance from which a frame counts as speech.

_CONTEXT = 64  # Samples of the frame before, which the detector wants too.
_BLOCK = 64  # Frames.
_LEVEL = 0.3  # The peak that the detector is given. It is deaf to quiet speech as recorded.
_RELEASE = 0.25  # What is left of a peak a block later. Forgetting it at once would turn up every pause.
_FAINTEST = 1e-4


class Frames(NamedTuple):
    """A row for each frame."""

    samples: Samples
    places: NDArray[np.int64]  # Its number in the recording.
    voice: Samples  # The chance that it is speech.

    @property
    def size(self) -> int:
        return len(self.places)

    @property
    def seconds(self) -> float:
        return self.size * FRAME_SECONDS

    @property
    def spoken_seconds(self) -> float:
        return float(np.count_nonzero(self.voice >= VOICED)) * FRAME_SECONDS

    def part(self, rows: slice | NDArray[np.bool_]) -> "Frames":
        return Frames(self.samples[rows], self.places[rows], self.voice[rows])

    def then(self, more: "Frames") -> "Frames":
        return Frames(*map(np.concatenate, zip(self, more, strict=True)))


NO_FRAMES = Frames(np.zeros((0, FRAME), np.float32), np.zeros(0, np.int64), np.zeros(0, np.float32))


def rated_frames(blocks: Iterable[Samples]) -> Iterator[Frames]:
    detector, place = _Detector(), 0
    for block in in_blocks(blocks, _BLOCK * FRAME):
        samples = np.pad(block, (0, -len(block) % FRAME)).reshape(-1, FRAME)
        yield Frames(samples, np.arange(place, place := place + len(samples)), detector.rate(samples))


class _Detector:
    """faster-whisper's own wrapper forgets the network's state between calls, so it cannot stream."""

    def __init__(self) -> None:
        self._run = functools.partial(get_vad_model().session.run, None)
        self._state = dict.fromkeys("hc", np.zeros((1, 1, 128), np.float32))
        self._tail = np.zeros((1, _CONTEXT), np.float32)
        self._peak = 0.0

    def rate(self, samples: Samples) -> Samples:
        samples = samples - samples.mean()
        self._peak = max(float(np.abs(samples).max()), self._peak * _RELEASE, _FAINTEST)
        samples *= _LEVEL / self._peak
        tails = np.concatenate([self._tail, samples[:, -_CONTEXT:]])
        voice, *state = self._run({"input": np.hstack([tails[:-1], samples]), **self._state})
        self._state, self._tail = dict(zip("hc", state, strict=True)), tails[-1:]
        return np.asarray(voice, np.float32).ravel()
