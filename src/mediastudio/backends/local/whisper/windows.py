"""Speech packed into Whisper's 30-second windows, without the silence, and cut where nobody is talking."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from mediastudio.backends.local.whisper.voice_activity import FRAME_SECONDS, NO_FRAMES, Frames, peak_chance

_MOST = int(29 / FRAME_SECONDS)
_LEAST = int(21 / FRAME_SECONDS)
_MARGIN = int(0.4 / FRAME_SECONDS)  # Kept on each side of speech, for its soft beginnings and ends.
_FAINT = 0.12
_ANCHOR = 0.45
# The chances of speech from which a sound is given to Whisper. Music and machines mostly stay below them.
_STEADY = 0.6
_ALERT = 0.82
_CERTAIN = 0.9
_REACH = int(3 / FRAME_SECONDS)  # Faint speech counts only this near to likely speech.


def windows(recording: Iterable[Frames]) -> Iterator[Frames]:
    return filter(has_speech, _packed(recording))


def has_speech(frames: Frames) -> bool:
    return peak_chance(frames.steady) >= _STEADY or peak_chance(frames.voice) >= _ALERT


def is_certain(frames: Frames) -> bool:
    return peak_chance(frames.steady) >= _CERTAIN


def _packed(recording: Iterable[Frames]) -> Iterator[Frames]:
    held = NO_FRAMES
    for frames in _without_silence(recording):
        held = held.then(frames)
        while held.size > _MOST:
            cut = best_cut(held, _LEAST, _MOST - _MARGIN)
            yield held.part(slice(cut))
            held = held.part(slice(cut, None))
    yield held


def best_cut(frames: Frames, first: int, last: int) -> int:
    """The middle of the longest pause between two frames, or failing that the quietest moment."""
    loudness = frames.samples.std(axis=1)
    busy = frames.voice + loudness / max(loudness.max(), 1e-9)
    cost = uniform_filter1d(busy, 3) + uniform_filter1d(busy, 2 * _MARGIN + 1)
    return first + int(np.argmin(cost[first:last] + np.linspace(0.1, 0, last - first)))


def _without_silence(recording: Iterable[Frames]) -> Iterator[Frames]:
    held = NO_FRAMES
    judged = 0
    for frames in recording:
        held = held.then(frames)
        known = max(judged, held.size - _REACH)  # Later frames depend on what is yet to come.
        yield _near_speech(held, slice(judged, known))
        held = held.part(slice(max(0, known - _REACH), None))
        judged = min(known, _REACH)
    yield _near_speech(held, slice(judged, None))


def _near_speech(frames: Frames, rows: slice) -> Frames:
    is_near = maximum_filter1d(frames.voice, 2 * _MARGIN + 1) >= _FAINT
    is_near &= maximum_filter1d((frames.steady >= _ANCHOR) | (frames.voice >= _ALERT), 2 * _REACH + 1)
    return frames.part(rows).part(is_near[rows])
