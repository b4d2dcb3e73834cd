"""Times for translated words, which have no sound of their own.

Alignment finds about where a phrase was said, but piles its words on a few moments. So each phrase's words
share the speech from its beginning to that of the next phrase.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from mediastudio.backends.local.whisper.voice_activity import FRAME_SECONDS, VOICED, Frames
from mediastudio.transcripts.transcript import Word

_LEAST_FRAMES_A_LETTER = 1.0  # A phrase that would be faster shares its time with its neighbour.
_PAUSE = 5  # Frames.
_NEAR = 15  # Frames of speech. A phrase that begins this near to a pause begins after it.


def spread_over_speech(words: list[Word], window: Frames) -> list[Word]:
    voiced = np.flatnonzero(window.voice >= VOICED)
    if not words or not len(voiced):
        return words
    # Two clocks are matched at the start of each phrase: letters written, and frames of speech.
    letters = np.cumsum([0, *(len(word.text) + 1 for word in words)])
    known = [(0, 0)]
    for place in range(1, len(words)):
        if not words[place - 1].text[-1].isalnum():
            start = (int(letters[place]), _frames_spoken_before(words[place], window, voiced))
            if _has_room(known[-1], start) and _has_room(start, (int(letters[-1]), len(voiced))):
                known.append(start)
    known.append((int(letters[-1]), len(voiced)))
    known_letters, known_frames = np.array(known).T
    edges = np.interp(letters, known_letters, known_frames).astype(int)
    return [
        word._replace(
            start=float(voiced[min(first, len(voiced) - 1)]) * FRAME_SECONDS,
            end=float(voiced[min(max(first, stop - 1), len(voiced) - 1)] + 1) * FRAME_SECONDS,
        )
        for word, (first, stop) in zip(words, itertools.pairwise(edges), strict=True)
    ]


def _frames_spoken_before(word: Word, window: Frames, voiced: NDArray[np.intp]) -> int:
    count = int(np.searchsorted(voiced, word.start / FRAME_SECONDS))
    after_pauses = 1 + np.flatnonzero(np.diff(window.places[voiced]) > _PAUSE)
    near = (int(place) for place in after_pauses if abs(place - count) <= _NEAR)
    return min(near, key=lambda place: abs(place - count), default=count)


def _has_room(start: tuple[int, int], end: tuple[int, int]) -> bool:
    """Each is a count of letters and one of frames."""
    return end[1] - start[1] >= _LEAST_FRAMES_A_LETTER * (end[0] - start[0])
