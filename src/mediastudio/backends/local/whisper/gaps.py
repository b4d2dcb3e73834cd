"""Speech that Whisper passed over: where the detector hears a voice and no word accounts for it."""

import itertools

import numpy as np

from mediastudio.backends.local.whisper.voice import FRAME_SECONDS, VOICED, Frames
from mediastudio.transcripts.transcript import Word

_CLEAR = 0.7  # Murmurs and laughter mostly stay below it.
_GAP = 0.9  # Seconds of clear voice.
_GAP_AT_THE_END = 0.5  # Whisper likes to leave the end to a next window, which here never hears it.
# Seconds that a slowly spoken word may take.
_WORD = 0.4
_LETTER = 0.08


def gaps(words: list[Word], window: Frames) -> list[slice]:
    """Frames to hear again. They begin and end in pauses, so that no word is halved or heard twice."""
    pauses = _pauses(words, window)
    found = list[slice]()
    for start, end in _unexplained(words, window):
        first = max(pause for pause in pauses if pause <= start)
        stop = min(pause for pause in pauses if pause >= end)
        if found and first <= found[-1].stop:
            first = found.pop().start
        found.append(slice(first, stop))
    return found


def _unexplained(words: list[Word], window: Frames) -> list[tuple[int, int]]:
    """Alignment has to put skipped speech somewhere, so it shows as a long word or a space between two."""
    edges = [0, *(_frame(time, window) for word in words for time in (word.start, word.end)), window.size]
    allowed = [seconds for word in words for seconds in (_GAP, _GAP + _WORD + _LETTER * len(word.text))]
    return [
        (start, end)
        for (start, end), most in zip(itertools.pairwise(edges), [*allowed, _GAP_AT_THE_END], strict=True)
        if np.count_nonzero(window.steady[start:end] >= _CLEAR) * FRAME_SECONDS > most
    ]


def _pauses(words: list[Word], window: Frames) -> list[int]:
    """The middle of each silence that is not at the heart of a word, and the window's two ends."""
    is_silent = np.pad(window.voice < VOICED, 1)
    middles = np.flatnonzero(np.diff(is_silent)).reshape(-1, 2).sum(axis=1) // 2
    hearts = [(_frame(word.end - 0.25, window), _frame(word.end - 0.08, window)) for word in words]
    return [0, *(int(at) for at in middles if not any(a < at < b for a, b in hearts)), window.size]


def _frame(seconds: float, window: Frames) -> int:
    return min(round(seconds / FRAME_SECONDS), window.size)
