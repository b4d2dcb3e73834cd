"""Speech cut into pieces, each short enough that the same people speak throughout."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.ndimage import uniform_filter1d
from scipy.signal import find_peaks

from mediastudio.backends.local.speakers.segmentation import (
    FRAMES,
    VOICES,
    Mask,
    SpeakerActivity,
    frames_in,
    sample_of,
    time_of,
)
from mediastudio.media.audio import Samples

# The segmentation model misses many changes between like voices, which only the encoder can then find.
# So speech is also cut at its quietest moments, which is where a turn would end.
_BETWEEN_CUTS = frames_in(1.2)  # At least.
_FROM_AN_EDGE = frames_in(0.75)
_QUIET_MOMENT = frames_in(0.12)
_SHORTEST_TO_IDENTIFY = 0.4  # Seconds.
_SAME_CHANGE = frames_in(0.3)  # Windows place one change of speaker this far apart.
_LONG_PAUSE = frames_in(0.7)  # People who answer each other mostly do so sooner.
_TRUST = np.hamming(FRAMES).astype(np.float32)  # The model knows least at a window's edges.


class SpeechPiece(NamedTuple):
    first: int  # A frame.
    stop: int
    voices: int  # How many speak at once.
    exchange: int  # Which stretch between long pauses it lies in.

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
    powers = np.zeros(len(voices))
    for window in windows:
        powers[window.first : window.stop] = window.powers
    quietness = -uniform_filter1d(powers, _QUIET_MOMENT)
    pieces: list[SpeechPiece] = []
    exchange = 0
    for first, stop in itertools.pairwise(edges):
        if voices[first]:
            inside = changes[slice(*np.searchsorted(changes, [first, stop]))].tolist()
            parts = _parts(first, stop, inside, quietness)
            pieces += [SpeechPiece(*part, voices=int(voices[first]), exchange=exchange) for part in parts]
        elif stop - first >= _LONG_PAUSE:
            exchange += 1
    return pieces


def speech_mask(windows: Sequence[SpeakerActivity], frames: int) -> Mask:
    """Whether anyone speaks, for each of a recording's `frames`."""
    speaks = _voices_at_once(windows)[:frames] > 0
    return np.pad(speaks, (0, frames - len(speaks)))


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


def _parts(
    first: int, stop: int, changes: Iterable[int], quietness: NDArray[np.float64]
) -> Iterator[tuple[int, int]]:
    edges = [first]
    for change in changes:
        if edges[-1] + _SAME_CHANGE <= change <= stop - _SAME_CHANGE:
            edges.append(change)
    for start, end in itertools.pairwise([*edges, stop]):
        earliest = start + _FROM_AN_EDGE
        cuts, _ = find_peaks(quietness[earliest : max(earliest, end - _FROM_AN_EDGE)], distance=_BETWEEN_CUTS)
        yield from itertools.pairwise([start, *(earliest + cuts).tolist(), end])
