"""Truer times for a few words that a recogniser has heard."""

import itertools
from collections.abc import Sequence

from mediastudio.backends.local.alignment.acoustic_model import FRAMES_A_SECOND, band_powers
from mediastudio.backends.local.alignment.phones import phones_of
from mediastudio.backends.local.alignment.typed_words import edges_on, path_through
from mediastudio.backends.local.alignment.viterbi import Pronunciation
from mediastudio.media.audio import Samples
from mediastudio.transcripts.transcript import Word

_MAY_BE_EARLIER = 0.03  # These are seconds. Recognisers tend to time words too early.
_MAY_BE_LATER = 0.12
_ROOM_FOR_MORE = 0.1  # A gap this long may hold a breath or a filler that was not written.


def realigned(speech: Samples, words: Sequence[Word], language: str) -> list[Word] | None:
    """Times are counted from the start of `speech`. It gives None if the words cannot be fitted to that.

    Each word is held near its old time, so a poor fit is no worse than the recogniser's own.
    """
    breaks = [True, *itertools.starmap(_may_pause, itertools.pairwise(words))]
    spoken = {
        place: _pronunciation(word, phones, may_pause)
        for place, (word, may_pause) in enumerate(zip(words, breaks, strict=True))
        if not word.is_event and (phones := phones_of(word.text, language))
    }
    pronunciations = list(spoken.values())
    powers = band_powers([speech])
    if not len(powers) or (path := path_through(pronunciations, powers)) is None:
        return None
    timed = list(words)
    for place, (start, end) in zip(spoken, edges_on(path, pronunciations) / FRAMES_A_SECOND, strict=True):
        timed[place] = words[place]._replace(start=float(start), end=float(end))
    return timed


def _pronunciation(word: Word, phones: tuple[int, ...], may_pause: bool) -> Pronunciation:
    earliest = (word.start - _MAY_BE_EARLIER) * FRAMES_A_SECOND
    latest = (word.end + _MAY_BE_LATER) * FRAMES_A_SECOND
    return Pronunciation(phones, follows_break=may_pause, expected=(earliest, latest))


def _may_pause(before: Word, after: Word) -> bool:
    return not before.text[-1:].isalnum() or after.start - before.end >= _ROOM_FOR_MORE
