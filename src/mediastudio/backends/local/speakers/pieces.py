"""Speech cut into pieces, each short enough that the same people speak throughout."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mediastudio.backends.local.speakers.segmentation import (
    FRAMES,
    VOICES,
    SpeakerActivity,
    frames_in,
    sample_of,
    time_of,
)
from mediastudio.media.audio import Samples

# The segmentation model misses many changes between like voices, which only the encoder can then find.
_LONGEST = frames_in(1.7)
_SHORTEST_TO_IDENTIFY = 0.4  # Seconds.
_SAME_CHANGE = frames_in(0.3)  # Windows place one change of speaker this far apart.
_LONG_PAUSE = frames_in(0.7)  # People who answer each other mostly do so sooner.
_TRUST = np.hamming(FRAMES).astype(np.float32)  # The model knows least at a window's edges.


class SpeechPiece(NamedTuple):
    first: int  # A frame.
    stop: int
    voices: int  # How many speak at once.

    @property
    def seconds(self) -> float:
        return time_of(self.stop) - time_of(self.first)

    @property
    def identifies_voice(self) -> bool:
        """Its sound is enough to know a voice by."""
        return self.voices == 1 and self.seconds >= _SHORTEST_TO_IDENTIFY


def cut(windows: Sequence[SpeakerActivity]) -> list[SpeechPiece]:
    voices = _voices_at_once(windows)
    changes = np.unique([frame for window in windows for frame in _changes(window)])
    edges = np.flatnonzero(np.diff(voices, prepend=0, append=0)).tolist()
    return [
        SpeechPiece(*part, int(voices[first]))
        for first, stop in itertools.pairwise(edges)
        if voices[first]
        for part in _parts(first, stop, changes[slice(*np.searchsorted(changes, [first, stop]))].tolist())
    ]


def seconds_by_voice(pieces: Sequence[SpeechPiece], windows: Sequence[SpeakerActivity]) -> sparse.csr_array:
    """For each piece, the seconds of it that each voice of each window speaks."""
    firsts, stops = np.array([piece[:2] for piece in pieces]).T
    heard = sparse.lil_array((len(pieces), VOICES * len(windows)))
    for place, window in enumerate(windows):
        for row in range(np.searchsorted(stops, window.first, "right"), np.searchsorted(firsts, window.stop)):
            frames = window.activity[max(0, firsts[row] - window.first) : stops[row] - window.first]
            for voice, count in enumerate(frames.sum(axis=0)):
                heard[row, VOICES * place + voice] = count / frames_in(1)
    return heard.tocsr()


def exchanges(pieces: Sequence[SpeechPiece]) -> list[int]:
    """For each piece, the number of the stretch between long pauses that it lies in."""
    pauses = (after.first - before.stop >= _LONG_PAUSE for before, after in itertools.pairwise(pieces))
    return list(itertools.accumulate(pauses, initial=0))


def sounds_of(pieces: Iterable[SpeechPiece], blocks: Iterator[Samples]) -> Iterator[Samples]:
    held = np.zeros(0, np.float32)
    end = 0
    for piece in pieces:
        first = sample_of(piece.first)
        stop = sample_of(piece.stop)
        while end < stop and (block := next(blocks, None)) is not None:
            held = np.concatenate([held[max(0, len(held) + first - end) :], block])
            end += len(block)
        yield held[len(held) + first - end :][: stop - first]


def _voices_at_once(windows: Sequence[SpeakerActivity]) -> Samples:
    votes, trust = np.zeros((2, max((window.stop for window in windows), default=0)), np.float32)
    for window in windows:
        weights = _TRUST[: len(window.activity)]
        votes[window.first : window.stop] += weights * window.activity.sum(axis=1)
        trust[window.first : window.stop] += weights
    return np.rint(votes / np.maximum(trust, 1e-6))


def _changes(window: SpeakerActivity) -> list[int]:
    """The frames at which one voice takes over from another."""
    alone = np.flatnonzero(window.activity.sum(axis=1) == 1)
    is_new = np.diff(window.activity[alone].argmax(axis=1)) != 0
    return [window.first + int(frame) for frame in alone[1:][is_new]]


def _parts(first: int, stop: int, changes: Iterable[int]) -> Iterator[tuple[int, int]]:
    edges = [first]
    for change in changes:
        if edges[-1] + _SAME_CHANGE <= change <= stop - _SAME_CHANGE:
            edges.append(change)
    for start, end in itertools.pairwise([*edges, stop]):
        count = math.ceil((end - start) / _LONGEST)
        yield from itertools.pairwise(start + (end - start) * part // count for part in range(count + 1))
