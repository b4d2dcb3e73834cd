"""A transcript as lines that an answer can cite, and those that bear on a question when not all fit."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mediastudio.transcripts.times import clock
from mediastudio.transcripts.transcript import Word, text_of

# A passage's length in words. Between the two limits, it ends where a sentence does.
_SHORTEST = 20
_LONGEST = 60
_LONG_PAUSE = 5  # Seconds.
_STEM = 5  # Words match by this many first letters, which is rough but works in every language.
# Scripts with no spaces between words, and Korean, whose endings are joined on. They match by pairs.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TERM = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W{_UNSPACED}]+)")
_TIME = re.compile(r"(?<![\d:])(?:(\d{1,2}):)?(\d{1,3}):([0-5]\d)(?!\d)")
_COMMON = 0.3  # A term in more of the passages than this says nothing of which is meant.
_NEIGHBOURLY = 0.5  # The reply to a matching passage often has none of its words.


class Passage(NamedTuple):
    start: float
    line: str


def passages_of(words: Sequence[Word], speakers: Sequence[str]) -> list[Passage]:
    passages = []
    for run in _runs(words):
        name = f" {speakers[run[0].speaker]}:" if run[0].speaker < len(speakers) else ""
        passages.append(Passage(run[0].start, f"[{clock(run[0].start)}]{name} {text_of(run)}\n"))
    return passages


def most_relevant(
    passages: Sequence[Passage], question: str, room: int, size: Callable[[str], int]
) -> list[Passage]:
    """The best matches that fit, in order. Any room left is spread over the whole, as a summary needs."""
    scores = _relevance(passages, question)
    # With its bits reversed, counting visits places evenly: the start, the middle, the quarters.
    ranked = sorted(range(len(passages)), key=lambda place: (-scores[place], f"{place:032b}"[::-1]))
    chosen = []
    for place in ranked:
        if (room := room - size(passages[place].line)) < 0:
            break
        chosen.append(place)
    return [passages[place] for place in sorted(chosen)]


def _runs(words: Sequence[Word]) -> Iterator[list[Word]]:
    run: list[Word] = []
    for word in words:
        if run and _is_over(run, word):
            yield run
            run = []
        run.append(word)
    if run:
        yield run


def _is_over(run: Sequence[Word], following: Word) -> bool:
    if following.speaker != run[-1].speaker or following.start - run[-1].end > _LONG_PAUSE:
        return True
    return len(run) >= (_SHORTEST if run[-1].text.endswith(tuple(".?!。？！")) else _LONGEST)


def _relevance(passages: Sequence[Passage], question: str) -> list[float]:
    """Rare terms count most, and a time in the question counts above any."""
    asked = _terms(_TIME.sub(" ", question))
    matches = [asked & _terms(passage.line.partition("]")[2]) for passage in passages]
    shares = {term: n / len(passages) for term, n in Counter(t for terms in matches for t in terms).items()}
    own = [sum(math.log(shares[term]) ** 2 for term in terms if shares[term] <= _COMMON) for terms in matches]
    for hours, minutes, seconds in _TIME.findall(question) if passages else ():
        moment = 3600 * int(hours or 0) + 60 * int(minutes) + int(seconds)
        own[max(0, sum(passage.start < moment + 1 for passage in passages) - 1)] += 1000
    return [score + _NEIGHBOURLY * max(own[max(0, place - 1) : place + 2]) for place, score in enumerate(own)]


def _terms(text: str) -> set[str]:
    return {pair or word.removesuffix("s")[:_STEM] for pair, word in _TERM.findall(text.casefold())}
