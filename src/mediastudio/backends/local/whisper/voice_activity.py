"""Where in a recording somebody speaks, by Silero's detector.

A long wait dulls the detector: it learns to ignore music, but then also misses one lone word in three. So it
runs twice. The steady run keeps its memory, and the alert run starts afresh after every silence.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from faster_whisper.vad import get_vad_model
from numpy.typing import NDArray
from scipy.signal import butter, sosfilt, sosfilt_zi

from mediastudio.media.audio import Samples, in_blocks
from mediastudio.media.speech import RATE

FRAME = 512  # Samples, as the detector takes them.
FRAME_SECONDS = FRAME / RATE
VOICED = 0.3  # The chance from which a frame counts as speech.

_CONTEXT = 64  # Samples of the frame before, which the detector wants too.
_BLOCK = 64  # Frames.
_LEVEL = 0.3  # The peak that the detector is given. It is deaf to quiet speech as recorded.
_RELEASE = 0.5  # What is left of a peak a block later. Forgetting it at once would turn up every pause.
_FAINTEST = 1e-4
_CONTRAST = 6
_NO_RUMBLE = butter(4, 100, "highpass", fs=RATE, output="sos")  # Rumble would hide whole sentences.
# The detector is surer of a voice that starts in a quiet room than of one that starts in digital silence.
_HISS = 0.001 * np.random.default_rng(0).standard_normal((_BLOCK, _CONTEXT + FRAME), np.float32)

_State = dict[str, Samples]


class Frames(NamedTuple):
    """A row for each frame."""

    samples: Samples
    places: NDArray[np.int64]  # Its number in the recording.
    voice: Samples  # The chance that it is speech, by whichever run says more.
    steady: Samples  # By the steady run alone.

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
        return Frames(self.samples[rows], self.places[rows], self.voice[rows], self.steady[rows])

    def then(self, more: "Frames") -> "Frames":
        pairs: Iterable[Any] = zip(self, more, strict=True)
        return Frames(*(np.concatenate(pair) for pair in pairs))


NO_FRAMES = Frames(
    samples=np.zeros((0, FRAME), np.float32),
    places=np.zeros(0, np.int64),
    voice=np.zeros(0, np.float32),
    steady=np.zeros(0, np.float32),
)


def peak_chance(chances: Samples) -> float:
    """The chance of speech over the likeliest frames, about a syllable's worth."""
    return float(np.sort(chances)[-5:].mean()) if len(chances) else 0


def detect_speech(blocks: Iterable[Samples]) -> Iterator[Frames]:
    detector = _Detector()
    place = 0
    for block in in_blocks(blocks, _BLOCK * FRAME):
        samples = np.pad(block, (0, -len(block) % FRAME), "edge").reshape(-1, FRAME)
        voice, steady = detector.rate(samples)
        yield Frames(
            samples=samples, places=np.arange(place, place + len(samples)), voice=voice, steady=steady
        )
        place += len(samples)


class _Detector:
    """faster-whisper's own wrapper forgets the network's state between calls, so it cannot stream."""

    def __init__(self) -> None:
        self._steady = dict.fromkeys("hc", np.zeros((1, 1, 128), np.float32))
        _, self._fresh = _run(_HISS[:16], self._steady)
        self._alert = self._fresh
        self._tail = np.zeros((1, _CONTEXT), np.float32)
        self._filter: NDArray[np.float64] | None = None
        self._peak = 0.0

    def rate(self, samples: Samples) -> tuple[Samples, Samples]:
        rows = self._prepared(samples)
        steady, self._steady = _run(rows, self._steady)
        alert, state = _run(rows, self._alert)
        self._alert = state if alert.max() >= VOICED else self._fresh
        is_credible = steady.max() >= VOICED or _stands_out(rows[:, _CONTEXT:], alert)
        return np.maximum(steady, alert) if is_credible else steady, steady

    def _prepared(self, samples: Samples) -> Samples:
        if self._filter is None:
            self._filter = sosfilt_zi(_NO_RUMBLE) * samples[0, 0]
        filtered, self._filter = sosfilt(_NO_RUMBLE, samples.ravel(), zi=self._filter)
        samples = filtered.astype(np.float32).reshape(-1, FRAME)
        self._peak = max(float(np.abs(samples).max()), self._peak * _RELEASE, _FAINTEST)
        samples *= _LEVEL / self._peak
        tails = np.concatenate([self._tail, samples[:, -_CONTEXT:]])
        self._tail = tails[-1:]
        rows: Samples = np.hstack([tails[:-1], samples]) + _HISS[: len(samples)]
        return rows


def _stands_out(samples: Samples, chances: Samples) -> bool:
    """A lone word rises out of quiet. What the alert run mistakes in music has more music around it."""
    loudness = samples.std(axis=1)
    is_voiced = chances >= VOICED
    return bool(is_voiced.any() and loudness[is_voiced].max() > _CONTRAST * np.percentile(loudness, 30))


def _run(rows: Samples, state: _State) -> tuple[Samples, _State]:
    chances, *after = get_vad_model().session.run(None, {"input": rows, **state})
    return chances.ravel(), dict(zip("hc", after, strict=True))
