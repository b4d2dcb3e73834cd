"""Truer times for a few words that a recogniser has heard."""

import itertools
from collections.abc import Sequence

from mediastudio.backends.local.alignment import acoustic_model
from mediastudio.backends.local.alignment.phones import phones_of
from mediastudio.backends.local.alignment.typed_words import WrittenWord, align_words
from mediastudio.backends.local.alignment.viterbi import Pronunciation
from mediastudio.media.audio import Samples
from mediastudio.transcripts.transcript import Word

_ROOM_FOR_MORE = 0.1  # Seconds. A gap this long may hold a breath or a filler that was not written.


def realigned(speech: Samples, words: Sequence[Word], language: str) -> list[Word] | None:
    """Times are counted from the start of `speech`. It gives None if that does not seem to say the words."""
    breaks = [True, *itertools.starmap(_may_pause, itertools.pairwise(words))]
    written = [
        WrittenWord(word, Pronunciation(() if word.is_event else phones_of(word.text, language), may_pause))
        for word, may_pause in zip(words, breaks, strict=True)
    ]
    alignment = align_words(acoustic_model.band_powers([speech]), written, first_frame=0)
    return alignment.words if alignment.is_heard else None


def _may_pause(before: Word, after: Word) -> bool:
    return not before.text[-1:].isalnum() or after.start - before.end >= _ROOM_FOR_MORE
