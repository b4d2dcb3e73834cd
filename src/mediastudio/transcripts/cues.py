"""Words as subtitle cues."""

import bisect
import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.transcripts.breaks import AWKWARD, CLAUSE, INSIDE_WORD, SENTENCE, break_cost
from mediastudio.transcripts.splitting import UNSPACED, one_line, spread
from mediastudio.transcripts.transcript import Word, text_of

_WIDE = re.compile(f"[{UNSPACED}\u3001-\u303f\uac00-\ud7af\uff01-\uff60]")
_BREATH = 0.3  # Seconds. A gap of this length is as good a place to break as a comma.
_READING_SPEED = 17  # Characters in a second.
# In milliseconds: how long a cue keeps the screen from one that overlaps it, and how late that may be.
_GLIMPSE = 200
_HOLD = 700
_LATEST = 500
_EACH_CUE = 15  # Its cost, on the scale of `break_cost`.
_SCRAP = 0.4  # Of a line. Less of a sentence than this looks lost in a cue apart from the rest.


class Cue(NamedTuple):
    start: float
    end: float
    lines: tuple[str, ...]
    speaker: int
    words: tuple[Word, ...] = ()  # As they stand in its lines.


class Layout(NamedTuple):
    line_length: int = 42
    lines: int = 2
    names_speakers: bool = False  # "Ann:" opens each turn, where there are several speakers.
    wide_line_length: int = 21  # A further limit for Chinese, Japanese and Korean, which are twice as wide.
    shortest: float = 1.0  # Seconds on show, unless the next cue needs the room.
    longest: float = 7.0
    pause: float = 1.5  # A silence of this length always ends a cue.


class Markup(NamedTuple):
    """What a file format adds to a line, so that the line keeps within its limit as it is written."""

    size: Callable[[str], int] = len
    opening: Callable[[int], int] = lambda speaker: 0  # The characters before each cue of a speaker.


USUAL_LAYOUT = Layout()
_NO_MARKUP = Markup()


def cues_of(
    words: Sequence[Word],
    layout: Layout = USUAL_LAYOUT,
    speakers: Sequence[str] = (),
    markup: Markup = _NO_MARKUP,
) -> list[Cue]:
    """Cues that do not overlap, in whole milliseconds. `speakers` names them if the layout asks for it."""
    if min(layout.line_length, layout.wide_line_length, layout.lines) < 1:
        raise StudioError("invalid_input", "A subtitle needs at least one line of at least one character.")
    cues: list[Cue] = []
    for speaker, turn in itertools.groupby(_printable(words), key=lambda word: word.speaker):
        name = one_line(speakers[speaker]) if layout.names_speakers and speaker < len(speakers) > 1 else ""
        cues += _CueCutter(list(turn), name, layout, markup).cues()
    return _scheduled(cues, layout)


def _printable(words: Iterable[Word]) -> Iterator[Word]:
    for word in words:
        if text := one_line(word.text):
            yield word if text == word.text else word._replace(text=text)


class _CueCutter:
    """One speaker's words on one long line, to be cut. A cut at `n` comes before word `n`."""

    def __init__(self, words: list[Word], name: str, layout: Layout, markup: Markup) -> None:
        self._layout = layout
        self._size = markup.size
        # Widths are whole numbers, in a unit that makes a full line of either kind of character the same.
        self._narrow = min(layout.wide_line_length, layout.line_length)
        self._line = self._narrow * layout.line_length
        self._indent = self._narrow * min(markup.opening(words[0].speaker), layout.line_length // 2)
        label = [*self._fitted(words[0]._replace(text=f"{name}:", end=words[0].start))] if name else []
        words[0] = words[0]._replace(is_joined=False)
        self._words = label + [piece for word in words for piece in self._fitted(word)]
        self._lefts, self._rights = self._edges()
        self._costs = [SENTENCE, *itertools.starmap(self._cost, itertools.pairwise(self._words)), SENTENCE]
        if label:
            self._costs[len(label)] = INSIDE_WORD - 1
        self._sentences = [cut for cut, cost in enumerate(self._costs) if cost <= SENTENCE]

    def cues(self) -> Iterator[Cue]:
        first = 0
        while first < len(self._words):
            cuts = self._best_cuts(first)
            words = self._words[first : cuts[-1]]
            lines = tuple(text_of(self._words[a:b]) for a, b in itertools.pairwise(cuts))
            # A word that is stretched over a long silence does not keep its cue on show.
            latest = max(words[0].start + self._layout.longest, words[-1].start + self._layout.shortest)
            end = min(max(word.end for word in words), latest)
            yield Cue(words[0].start, end, lines, words[0].speaker, tuple(words))
            first = cuts[-1]

    def _width(self, text: str) -> int:
        wide = 0 if text.isascii() else len(_WIDE.findall(text))
        return (self._size(text) - wide) * self._narrow + wide * self._layout.line_length

    def _fitted(self, word: Word) -> Sequence[Word]:
        """A word too long for a line comes apart at its spaces, or else into characters."""
        if self._width(word.text) <= self._line - self._indent:
            return (word,)
        is_phrase = " " in word.text
        first, *others = word.text.split() if is_phrase else list(word.text)
        rest = (word._replace(text=text, is_joined=not is_phrase) for text in others)
        pieces = spread([word._replace(text=first), *rest], word.start, word.end)
        return [part for piece in pieces for part in self._fitted(piece)] if is_phrase else pieces

    def _edges(self) -> tuple[list[int], list[int]]:
        lefts = []
        rights = []
        right = 0
        for word in self._words:
            lefts.append(left := right if word.is_joined else right + self._narrow)
            rights.append(right := left + self._width(word.text))
        return lefts, rights

    def _cost(self, before: Word, after: Word) -> int:
        """The cost of a cut between two words. One below `SENTENCE` is a pause that must end the cue."""
        cost = break_cost(before.text, after.text, after.is_joined)
        gap = after.start - before.end
        if gap < _BREATH or cost >= INSIDE_WORD:
            return cost
        if gap >= self._layout.pause:
            return SENTENCE - 1
        return cost if cost >= AWKWARD and not after.is_joined else min(cost, CLAUSE)

    def _best_cuts(self, first: int) -> list[int]:
        """Where the cue that begins at `first` has its lines begin, and then where it stops."""
        farthest = first
        for line in range(self._layout.lines):
            if farthest < len(self._words):
                farthest = self._reach(farthest, 0 if line else self._indent)
        farthest = next((cut for cut in range(first + 1, farthest) if self._costs[cut] < SENTENCE), farthest)
        # A short cue only puts off the next cut, so a cost is weighed against the words that it deals with.
        spans = {stop: self._span(first, stop) for stop in range(first + 1, farthest + 1)}
        least = math.inf
        best = []
        for cost, stop in sorted((self._cue_cost(first, stop) / span, stop) for stop, span in spans.items()):
            if cost >= least:  # Its lines could only add to that.
                break
            more, cuts = self._wrapped(first, stop)
            if (cost := cost + more / spans[stop]) < least:
                least = cost
                best = cuts
        return best

    def _reach(self, first: int, indent: int) -> int:
        """The last cut that a line from `first` can stop at."""
        return max(first + 1, bisect.bisect_right(self._rights, self._lefts[first] + self._line - indent))

    def _span(self, first: int, stop: int) -> float:
        """The width of `words[first:stop]`, in lines."""
        return (self._rights[stop - 1] - self._lefts[first]) / self._line

    def _cue_cost(self, first: int, stop: int) -> float:
        layout = self._layout
        words = self._words
        cost: float = _EACH_CUE + self._costs[stop]
        cost += min(200, 40 * max(0, words[stop - 1].end - words[first].start - layout.longest))
        if stop < len(words):
            cost += 40 * max(0, layout.shortest - (words[stop].start - words[first].start))
        if self._costs[stop] > SENTENCE:
            place = bisect.bisect(self._sentences, stop)
            begun, ends = self._sentences[place - 1 : place + 1]
            cost += 25 if begun > first else 0
            for part in (self._span(max(first, begun), stop), self._span(stop, ends)):
                cost += 90 * max(0, 1 - part / _SCRAP)
        return cost

    def _wrapped(self, first: int, stop: int) -> tuple[float, list[int]]:
        """The cuts for as few lines as will do, and their cost."""
        # Filling lines from the end shows how early each can begin.
        earliest = [stop]
        reach = self._reach(first, self._indent)
        while earliest[-1] > reach:
            fits = bisect.bisect_left(self._lefts, self._rights[earliest[-1] - 1] - self._line)
            earliest.append(min(fits, earliest[-1] - 1))
        total = 0.0
        cuts = [first]
        for below in range(len(earliest) - 1, 0, -1):
            begin = cuts[-1]
            even = self._span(begin, stop) / (below + 1)
            cost, cut = min(
                (0.6 * self._costs[cut] + 120 * (self._span(begin, cut) - even) ** 2, cut)
                for cut in range(max(begin + 1, earliest[below]), min(reach, stop - below) + 1)
            )
            total = total + cost
            reach = self._reach(cut, 0)
            cuts.append(cut)
        return total, [*cuts, stop]


def _scheduled(cues: list[Cue], layout: Layout) -> list[Cue]:
    """Gives each cue its time on screen, in milliseconds, so that writing a file rounds none together."""
    starts: list[float] = []
    earliest = free = 0
    for cue in cues:
        due = round(cue.start * 1000)
        begin = max(due, earliest, min(free, due + _LATEST))
        starts.append(begin)
        earliest = begin + 1
        free = begin + min(_HOLD, max(_GLIMPSE, round(cue.end * 1000) - begin))
    scheduled = []
    for cue, (start, following) in zip(cues, itertools.pairwise([*starts, math.inf]), strict=True):
        reading = min(layout.longest, max(layout.shortest, sum(map(len, cue.lines)) / _READING_SPEED))
        end = min(following, max(start + 1, round(start + reading * 1000), round(cue.end * 1000)))
        scheduled.append(cue._replace(start=start / 1000, end=end / 1000))
    return scheduled
