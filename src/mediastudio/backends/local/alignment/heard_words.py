"""Truer times for a few words that a recogniser has heard."""

from collections.abc import Sequence

import numpy as np

from mediastudio.backends.local.alignment.acoustic_model import FRAMES_A_SECOND, band_powers
from mediastudio.backends.local.alignment.phones import phones_of
from mediastudio.backends.local.alignment.typed_words import edges_on, path_through
from mediastudio.backends.local.alignment.viterbi import Pronunciation
from mediastudio.media.audio import Samples
from mediastudio.transcripts.transcript import Word

_MAY_BE_EARLIER = 0.03  # These are seconds. Recognisers tend to time words too early.
_MAY_BE_LATER = 0.12
_MOST_INTO_GAP = 0.5
_ROOM_FOR_MORE = 0.1  # A gap this long may hold a breath or a filler that was not written.


def realigned(speech: Samples, words: Sequence[Word], language: str) -> list[Word] | None:
    """Times are counted from the start of `speech`. It gives None if the words cannot be fitted to that.

    Each word is held near its old time, so a poor fit is no worse than the recogniser's own.
    """
    spoken = {
        place: Pronunciation(phones, follows_break=_may_pause_before(words, place))
        for place, word in enumerate(words)
        if not word.is_event and (phones := phones_of(word.text, language))
    }
    pronunciations = list(spoken.values())
    expected = np.array([_expected_span(words, place) for place in spoken], np.float32) * np.float32(
        FRAMES_A_SECOND
    )
    powers = band_powers([speech])
    if not len(powers) or (path := path_through(pronunciations, powers, expected)) is None:
        return None
    timed = list(words)
    for place, (start, end) in zip(spoken, edges_on(path, pronunciations) / FRAMES_A_SECOND, strict=True):
        timed[place] = words[place]._replace(start=float(start), end=float(end))
    return timed


def _may_pause_before(words: Sequence[Word], place: int) -> bool:
    earlier = words[max(0, place - 1)]
    return words[place].start - earlier.end >= _ROOM_FOR_MORE or not earlier.text[-1:].isalnum()


def _expected_span(words: Sequence[Word], place: int) -> tuple[float, float]:
    """A word beside a gap may reach further into it, since a drawn-out word is timed too short."""
    word = words[place]
    gap_before = word.start - words[place - 1].end if place else 0
    gap_after = words[place + 1].start - word.end if place + 1 < len(words) else 0
    earliest = word.start - max(_MAY_BE_EARLIER, min(gap_before / 2, _MOST_INTO_GAP))
    latest = word.end + max(_MAY_BE_LATER, min(gap_after / 2, _MOST_INTO_GAP))
    return earliest, latest
