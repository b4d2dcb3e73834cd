"""Mending the capitals and the punctuation on either side of a cut, so that what is left reads properly."""

import dataclasses
import itertools
from collections.abc import Collection, Sequence

from mediastudio.transcripts.breaks import ends_sentence, leans_on_next
from mediastudio.transcripts.transcript import Transcript, Word

_CLAUSE_MARKS = ",;:，、"
_SENTENCE_MARKS = ".!?。！？"


def with_joins_mended(transcript: Transcript, struck: Collection[int]) -> Transcript:
    """Every word keeps its place and its time, including those at the places in `struck`."""
    words = list(transcript.words)
    for first, stop in _runs(sorted(struck)):
        cut = words[first:stop]
        is_mid_sentence = first > 0 and _runs_on(words[first - 1], cut[0])
        if is_mid_sentence:
            words[first - 1] = _before_cut(words[first - 1], cut)
        elif stop < len(words) and cut[0].text[:1].isupper():
            words[stop] = _capitalised(words[stop])
    return dataclasses.replace(transcript, words=tuple(words))


def _runs(places: Sequence[int]) -> list[tuple[int, int]]:
    """The first place and the stop of each unbroken run."""
    runs = []
    for _, numbered in itertools.groupby(enumerate(places), key=lambda pair: pair[1] - pair[0]):
        run = [place for _, place in numbered]
        runs.append((run[0], run[-1] + 1))
    return runs


def _runs_on(word: Word, following: Word) -> bool:
    return word.speaker == following.speaker and not word.is_event and not ends_sentence(word.text)


def _before_cut(word: Word, cut: Sequence[Word]) -> Word:
    """It takes over a full stop that was cut, and loses a comma that only set off what was cut."""
    bare = word.text.rstrip(_CLAUSE_MARKS)
    if not bare[-1:].isalnum():
        return word
    if _closing_mark(cut[-1]):
        # Of several sentences that were cut, the first is this word's own.
        return word._replace(text=bare + next(filter(None, map(_closing_mark, cut))))
    if cut[-1].text.endswith(",") and leans_on_next(bare):
        return word._replace(text=bare)
    return word


def _closing_mark(word: Word) -> str:
    """It is empty if the sentence goes on, as it does after "Dr." or a row of dots."""
    marks = word.text[len(word.text.rstrip(_SENTENCE_MARKS)) :]
    return marks if len(marks) == 1 and ends_sentence(word.text) else ""


def _capitalised(word: Word) -> Word:
    """A word that has a capital anywhere, such as iPhone, stays as it is."""
    if word.is_joined or not word.text.islower():
        return word
    return word._replace(text=word.text[0].upper() + word.text[1:])
