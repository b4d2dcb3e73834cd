"""Times for words: from Whisper's alignment, trimmed to the voice, and put on the recording's clock."""

import numpy as np

from mediastudio.backends.local.whisper.spelling import SpelledWord, is_unspaced
from mediastudio.backends.local.whisper.voice_activity import FRAME_SECONDS, VOICED, Frames
from mediastudio.transcripts.transcript import Word

_PAUSE = 6  # Frames. A shorter silence may lie within a word.
_BRIEFEST = 4  # Frames. A shorter sound is the edge of the next word.


def timed(words: list[SpelledWord], times: list[float], chances: list[float]) -> list[Word]:
    """`times` and `chances` have an entry for each token of the words."""
    result = list[Word]()
    at = 0
    for word in words:
        first = at
        last = at + word.sounded
        at = at + len(word.tokens)
        is_joined = not word.text[:1].isspace() if result else is_unspaced(word.letters[:1])
        if word.text.strip():
            confidence = float(np.mean(chances[first:last]))
            result.append(
                Word(
                    text=" ".join(word.text.split()),
                    start=times[first],
                    end=times[last],
                    confidence=confidence,
                    is_joined=is_joined,
                )
            )
    return result


def on_recording(words: list[Word], window: Frames, are_fitted: bool) -> list[Word]:
    """Turns times in the window, which has had its silences cut out, into times in the recording.

    Words that are fitted to the sound keep their length, unless one would span a cut.
    """
    placed = []
    for word in words:
        first, last = (min(int(at / FRAME_SECONDS), window.size - 1) for at in (word.start, word.end))
        if are_fitted and _is_uncut(window, first, last):
            shift = float(window.places[first] - first) * FRAME_SECONDS
            placed.append(word._replace(start=word.start + shift, end=word.end + shift))
        else:
            placed.append(_placed(word, window))
    return placed


def _placed(word: Word, window: Frames) -> Word:
    first, stop = _voiced_part(word, window)
    shift = float(window.places[first] - first) * FRAME_SECONDS
    start, end = (min(max(t, first * FRAME_SECONDS), stop * FRAME_SECONDS) for t in (word.start, word.end))
    return word._replace(start=start + shift, end=end + shift)


def _voiced_part(word: Word, window: Frames) -> tuple[int, int]:
    """Alignment gives the pause before a word to the word. The frames returned span no cut."""
    first = min(int(word.start / FRAME_SECONDS), window.size - 1)
    stop = min(int(word.end / FRAME_SECONDS) + 1, window.size)
    rows = first + np.flatnonzero(window.voice[first:stop] >= VOICED)
    if not len(rows):
        return _unvoiced_part(word, window, first, stop)
    steps = np.diff(window.places[rows])
    runs = np.split(rows, 1 + np.flatnonzero((steps > _PAUSE) | (steps != np.diff(rows))))
    run = max(reversed(runs), key=lambda run: min(len(run), _BRIEFEST))
    early = max(first, run[0] - 2)  # The detector is that late for a soft beginning.
    return int(early if _is_uncut(window, early, run[0]) else run[0]), int(run[-1]) + 1


def _unvoiced_part(word: Word, window: Frames, first: int, stop: int) -> tuple[int, int]:
    """Places a word in which the detector heard no voice.

    Beside a cut-out silence, an error of one frame could be minutes. So the last word of a clause is put with
    the speech before the cut, and any other with the speech after it.
    """
    voiced = np.flatnonzero(window.voice >= VOICED)
    stays_back = not word.text[-1].isalnum()
    beside = voiced[voiced < first][-1:] if stays_back else voiced[voiced >= stop][:1]
    anchor = int(beside[0]) if len(beside) else first
    if _is_uncut(window, min(anchor, first), max(anchor, stop - 1)):
        return first, stop
    return anchor, anchor + 1


def _is_uncut(window: Frames, first: int, last: int) -> bool:
    return bool(window.places[last] - window.places[first] == last - first)
