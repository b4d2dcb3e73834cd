"""Where a typed phrase is said. It matches whole words, whatever their letter case and punctuation."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.transcripts.cutting import place_at
from mediastudio.transcripts.excerpts import span_around
from mediastudio.transcripts.fillers import filler_places
from mediastudio.transcripts.parts import Span
from mediastudio.transcripts.times import clock
from mediastudio.transcripts.transcript import Transcript, Word

# Seconds into the recording, or words, which stand for the first place at which they are said.
Moment = float | str

_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_LETTER = rf"[^\s'.,\[\]{_UNSPACED}]"
# "We're" is not "were", 3.5 is not 35, and the sound [laughter] is not the word. In a script that has no
# spaces, each character is a term.
_TERM = re.compile(rf"\[[^\[\]]+\]|[{_UNSPACED}]|{_LETTER}+(?:(?:'|(?<=\d)[.,](?=\d)){_LETTER}+)*")
_SPACED_LETTER = re.compile(rf"[^\W{_UNSPACED}]")


class _WholeWord(NamedTuple):
    places: range  # A recogniser may give one word in pieces, as in "uh" and "-huh".
    terms: list[str]


def places_said(transcript: Transcript, phrase: str) -> list[range]:
    """Each passage that says it, even with a filler inside. Raises if none does."""
    if not (wanted := _terms(phrase)):
        raise StudioError("invalid_input", f"“{phrase[:80]}” has no words to look for.")
    words = [each for each in _whole_words(transcript.words) if each.terms]
    fillers = set(filler_places(transcript))
    passages = []
    position = 0
    while position < len(words):
        last = _end_of_match(words, position, wanted, fillers)
        if last is not None:
            passages.append(range(words[position].places.start, words[last].places.stop))
        position = (position if last is None else last) + 1
    if not passages:
        raise StudioError("words_not_found", f"“{phrase[:80]}” is not said in this transcript.")
    return passages


def place_of(transcript: Transcript, moment: Moment) -> int:
    """The first word that is said from that moment."""
    if isinstance(moment, str):
        return places_said(transcript, moment)[0].start
    if not moment >= 0 or (place := place_at(transcript.words, moment)) == len(transcript.words):
        raise StudioError("invalid_input", f"Nothing is said from {moment:g} s on.")
    return place


def span_between(transcript: Transcript, start: Moment, end: Moment | None) -> Span:
    """Words at `end` are inside it. With no `end`, it is the words at `start`, or else all that follows."""
    if isinstance(start, str):
        passage = places_said(transcript, start)[0]
        first = passage.start
        begins, ends = span_around(transcript, first, passage.stop)
    else:
        first = place_at(transcript.words, start)
        begins, ends = start, transcript.duration
    if isinstance(end, str):
        closing = next((each for each in places_said(transcript, end) if each.start >= first), None)
        if closing is None:
            raise StudioError("words_not_found", f"“{end[:80]}” is not said after {clock(begins)}.")
        return begins, span_around(transcript, closing.start, closing.stop)[1]
    return begins, ends if end is None else end


def _end_of_match(
    words: Sequence[_WholeWord], first: int, wanted: list[str], fillers: set[int]
) -> int | None:
    matched = 0
    for position in range(first, len(words)):
        places, terms = words[position]
        if wanted[matched : matched + len(terms)] == terms:
            matched += len(terms)
            if matched == len(wanted):
                return position
        elif not (matched and places.start in fillers):
            break
    return None


def _whole_words(words: Sequence[Word]) -> list[_WholeWord]:
    starts = [
        place for place in range(len(words)) if not (place and _are_one(words[place - 1], words[place]))
    ]
    return [
        _WholeWord(range(first, stop), _terms("".join(word.text for word in words[first:stop])))
        for first, stop in zip(starts, [*starts[1:], len(words)], strict=False)
    ]


def _are_one(before: Word, word: Word) -> bool:
    return word.is_joined and all(_SPACED_LETTER.search(each.text) for each in (before, word))


@functools.lru_cache(maxsize=16_384)  # An agent may quote a long transcript a hundred times in a call.
def _terms(text: str) -> list[str]:
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("i\u0307", "i")
    spaced = "".join(
        each if unicodedata.category(each)[0] in "LMN" or each in "'.,[]" else " " for each in folded
    )
    return _TERM.findall(spaced)
