"""Aligning a hosted transcription's punctuated text with its timed segments, which have no punctuation."""

import bisect
import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mediastudio.transcripts.breaks import SENTENCE, break_cost
from mediastudio.transcripts.parts import Span
from mediastudio.transcripts.splitting import EVENT, PHRASED, UNSPACED, shares, words_in
from mediastudio.transcripts.subsequence import matches
from mediastudio.transcripts.transcript import Word

_MARKER = re.compile(r"<\|\s?speaker:\s?(\w{1,20})\s?\|>")
_UNSPOKEN = re.compile(f"{_MARKER.pattern}|{EVENT}")
_TOKEN = re.compile(rf"(?=\w)[{UNSPACED}{PHRASED}]|[^\W_{UNSPACED}{PHRASED}]+")
_PACE = 0.08  # The seconds that a letter takes, for words that have no time of their own.
_BRIEFEST = 0.2  # And the least for a word, such as one Chinese character.
_SLOWEST = 2.5  # Times that. In any more room, there must be silence as well.


class _Heard(NamedTuple):
    token: str
    start: float
    end: float


def join_reply(
    text: str,
    timed: Sequence[tuple[str, float, float]],
    turns: Sequence[tuple[str, str, float, float]],
    duration: float,
) -> list[Word]:
    """Every word and cue of `text`, once and in order. Only its markers say who speaks."""
    words = _words(text)
    duration = duration if 0 < duration < math.inf else 0
    if heard := _heard(timed) or _heard(turn[1:] for turn in turns):
        spans = _filled(words, _matched(words, heard), duration)
    else:
        spans = shares([len(word.text) for word in words], 0, duration or sum(map(_seconds, words)))
    joined = []
    latest = 0.0
    for word, (start, end) in zip(words, spans, strict=True):
        latest = max(latest, start)
        joined.append(word._replace(start=round(latest, 3), end=round(max(latest, end), 3)))
    return joined


def _words(text: str) -> list[Word]:
    opening, *marked = _MARKER.split(text)
    # Music before the first marker is nobody's, and must not count as one more speaker.
    opener = marked[0] if marked and not _tokens(opening) else "0"
    words: list[Word] = []
    numbers: dict[str, int] = {}
    before = ""
    for label, part in [(opener, opening), *zip(marked[::2], marked[1::2], strict=True)]:
        number = numbers.get(label, len(numbers))
        if found := words_in(part, number, before if words and words[-1].speaker == number else ""):
            numbers[label] = number
            before = part
            words += found
    return words


def _tokens(text: str) -> list[str]:
    """Cuts text into tokens that match between the text and the segments, whatever their punctuation."""
    plain = unicodedata.normalize("NFKC", _UNSPOKEN.sub(" ", text)).casefold()
    return _TOKEN.findall(plain.replace("'", "").replace("’", ""))


def _heard(segments: Iterable[tuple[str, float, float]]) -> list[_Heard]:
    heard: list[_Heard] = []
    for text, start, end in segments:
        if math.isfinite(start + end):
            tokens = _tokens(text)
            # A turn that overlaps the one before has its words after that one's.
            begin = max(start, heard[-1].start if heard and len(tokens) > 1 else 0)
            spans = shares([len(token) for token in tokens], begin, end)
            heard += (_Heard(token, *span) for token, span in zip(tokens, spans, strict=True))
    return heard


def _matched(words: Sequence[Word], heard: Sequence[_Heard]) -> list[Span | None]:
    """Each word's time, if it was heard, or if something else was heard in its place."""
    owned = [(place, token) for place, word in enumerate(words) for token in _tokens(word.text)]
    tokens = [token for _, token in owned]
    times: list[Span | None] = []
    used = 0
    for a, b in [*matches(tokens, [each.token for each in heard]), (len(tokens), len(heard))]:
        if a > len(times):
            times += _respelled(tokens[len(times) : a], heard[used:b])
        times += [(each.start, each.end) for each in heard[b : b + 1]]
        used = b + 1
    spans: list[Span | None] = [None] * len(words)
    for (place, _), time in zip(owned, times, strict=True):
        if time:
            spans[place] = ((spans[place] or time)[0], time[1])
    return spans


def _respelled(tokens: Sequence[str], heard: Sequence[_Heard]) -> Iterator[Span | None]:
    """Times tokens that were heard under another spelling, such as "25" for "twenty five"."""
    if not heard:
        yield from [None] * len(tokens)
        return
    if len(tokens) == len(heard):
        yield from ((each.start, each.end) for each in heard)
        return
    edges = [0, *itertools.accumulate(len(each.token) for each in heard)]

    def time_at(letter: float, place: int) -> float:
        token, start, end = heard[place := min(max(place, 0), len(heard) - 1)]
        return start + (end - start) * (letter - edges[place]) / len(token)

    for first, last in shares([len(token) for token in tokens], 0, edges[-1]):
        yield (
            time_at(first, bisect.bisect_right(edges, first) - 1),
            time_at(last, bisect.bisect_left(edges, last) - 1),
        )


def _filled(words: Sequence[Word], spans: Sequence[Span | None], duration: float) -> list[Span]:
    """A span for every word. Those with no time of their own go between their neighbours."""
    filled: list[Span] = []
    for place, span in enumerate(spans):
        if span:
            if place > len(filled):
                begin = min(filled[-1][1], span[0]) if filled else 0
                filled += _between(words, len(filled), place, (begin, span[0]))
            filled.append(span)
    begin = filled[-1][1] if filled else 0
    end = duration or begin + sum(map(_seconds, words[len(filled) :]))
    return filled + _between(words, len(filled), len(words), (begin, end))


def _between(words: Sequence[Word], first: int, stop: int, room: Span) -> list[Span]:
    """In a long silence, a sentence's end stays with what came before, and the rest with what follows."""
    seconds = [_seconds(word) for word in words[first:stop]]
    if room[1] - room[0] <= _SLOWEST * sum(seconds):
        return shares([len(word.text) for word in words[first:stop]], *room)
    cuts = (cut for cut in range(first, stop) if cut == 0 or _are_apart(words[cut - 1], words[cut]))
    early = (stop if stop == len(words) else next(cuts, stop)) - first
    before = itertools.accumulate(seconds[:early], initial=room[0])
    after = itertools.accumulate(seconds[early:], initial=room[1] - sum(seconds[early:]))
    return [*itertools.pairwise(before), *itertools.pairwise(after)]


def _are_apart(before: Word, after: Word) -> bool:
    if before.speaker != after.speaker:
        return True
    return not after.is_event and break_cost(before.text, after.text, after.is_joined) == SENTENCE


def _seconds(word: Word) -> float:
    return max(_BRIEFEST, _PACE * len(word.text))
