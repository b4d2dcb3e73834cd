"""Truer edges for words, so that a cut can be made between two.

Whisper's alignment is early by about a tenth of a second, and at times gives a word no length. So the
words' phones are matched to the sound, as for typed speech, and Whisper's times only keep them near.
"""

import functools

import numpy as np

from mediastudio.backends.local.alignment import acoustic_model
from mediastudio.backends.local.alignment.acoustic_model import FRAMES_A_SECOND
from mediastudio.backends.local.alignment.phones import ANY_SPEECH, phones_of
from mediastudio.backends.local.alignment.viterbi import Pronunciation, best_path
from mediastudio.backends.local.whisper.fillers import is_filler
from mediastudio.backends.local.whisper.spelling import letters_of
from mediastudio.backends.local.whisper.voice_activity import FRAME_SECONDS, VOICED, Frames
from mediastudio.media.audio import Samples
from mediastudio.transcripts.transcript import Word

# A word is expected this many seconds after Whisper's start, and up to this many after its end.
_START_LAG = 0.05
_END_LAG = 0.1
_MOST_UNREADABLE = 0.2  # The share of words without phones, beyond which there is too little to match.


def fitted_to_sound(words: list[Word], window: Frames, language: str) -> list[Word] | None:
    """Times are seconds into the window. There are none if the words cannot be matched to the sound."""
    unreadable_count = sum(ANY_SPEECH in phones_of(word.text, language) for word in words)
    if not words or unreadable_count > _MOST_UNREADABLE * len(words):
        return None
    powers = acoustic_model.band_powers([window.samples.ravel()])
    path = best_path(
        _pronunciations(words, language),
        functools.partial(acoustic_model.phone_scores, acoustic_model.features(powers)),
        frame_count=len(powers),
        audible_count=round(window.spoken_seconds * FRAMES_A_SECOND),
        expected=_expected_frames(words),
    )
    if path is None:
        return None
    frames = np.flatnonzero(path.words >= 0)
    bounds = np.searchsorted(path.words[frames], np.arange(len(words) + 1))
    starts = (frames[bounds[:-1]] / FRAMES_A_SECOND).tolist()
    ends = ((frames[bounds[1:] - 1] + 1) / FRAMES_A_SECOND).tolist()
    fitted = []
    for word, start, end, earliest in zip(words, starts, ends, [0, *ends], strict=False):
        moved = word._replace(start=start, end=end)
        fitted.append(
            _with_its_onset(moved, earliest, window) if is_filler(letters_of(word.text), language) else moved
        )
    return fitted


def _pronunciations(words: list[Word], language: str) -> list[Pronunciation]:
    follows_break = [True, *(not word.text[-1].isalnum() for word in words)]
    return [
        Pronunciation(phones_of(word.text, language) or (ANY_SPEECH,), follows_break[place])
        for place, word in enumerate(words)
    ]


def _with_its_onset(filler: Word, earliest: float, window: Frames) -> Word:
    """People do not say a filler as it is spelled, so it also takes the spare voice that runs into it."""
    stop = min(int(filler.start / FRAME_SECONDS), window.size - 1)
    pauses = np.flatnonzero(window.voice[: stop + 1] < VOICED)
    onset = float(pauses[-1] if len(pauses) else 0) * FRAME_SECONDS
    return filler._replace(start=min(filler.start, onset)) if onset > earliest else filler


def _expected_frames(words: list[Word]) -> Samples:
    spans = np.array([(word.start + _START_LAG, word.end + _END_LAG) for word in words], np.float32)
    return spans * np.float32(FRAMES_A_SECOND)
