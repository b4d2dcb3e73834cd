"""Cutting words into subtitle cues automatically. `cue_list` puts these around the cues that are set."""

import bisect
import functools
import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.transcripts.breaks import AWKWARD, CLAUSE, INSIDE_WORD, SENTENCE, break_cost
from mediastudio.transcripts.cue_text import letter_count
from mediastudio.transcripts.set_cue import TextSpan
from mediastudio.transcripts.splitting import UNSPACED, one_line, spread
from mediastudio.transcripts.transcript import Word, text_of

WIDE = re.compile(f"[{UNSPACED}\u3001-\u303f\uac00-\ud7af\uff01-\uff60]")
REMEMBERED_CUES = 16_384  # Enough for a long recording and a few translations.

_BREATH = 0.3  # Seconds. A gap of this length is as good a place to break as a comma.
_READING_SPEED = 17  # Characters in a second.
# In milliseconds: how long a cue keeps the screen from one that overlaps it, and how late that may be.
_GLIMPSE = 200
_HOLD = 700
_LATEST = 500
_EACH_CUE = 15  # Its cost, on the scale of `break_cost`.
_TOO_LONG = 200  # The same for one that stays too long, which the list of cues would then mark.
_SCRAP = 0.4  # Of a line. Less of a sentence than this looks lost in a cue apart from the rest.


class Cue(NamedTuple):
    start: float
    end: float
    lines: tuple[str, ...]
    speaker: int
    words: tuple[Word, ...] = ()  # As they stand in its lines.
    places: range = range(
        0
    )  # Of its words in the transcript. Cues that share a very long word have the same.
    letters_before: int = 0  # The letters at those places that are in earlier cues.
    italics: tuple[TextSpan, ...] = ()  # In `text`.
    openers: tuple[str, ...] = ()  # The dash or name with which each line begins. Empty if none has one.
    is_set: bool = False  # By hand or by an import.

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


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
NO_MARKUP = Markup()


def cues_of(
    words: Sequence[Word],
    layout: Layout = USUAL_LAYOUT,
    speakers: Sequence[str] = (),
    markup: Markup = NO_MARKUP,
) -> list[Cue]:
    """Cues that do not overlap, in whole milliseconds. `speakers` names them if the layout asks for it."""
    names = tuple(speakers) if layout.names_speakers and len(speakers) > 1 else ()
    return scheduled(CueCutting(tuple(words), layout, names, markup).cues(0, len(words)), layout)


def wrapped(words: Sequence[Word], layout: Layout = USUAL_LAYOUT) -> tuple[str, ...]:
    """The lines for one cue with all these words, however many it takes."""
    return _CueCutter(list(_printable(words)), "", layout, NO_MARKUP).lines()


class CueCutting:
    """Cuts passages of these words. A cue depends only on the few words from its first, and is remembered."""

    def __init__(self, words: tuple[Word, ...], layout: Layout, names: Sequence[str], markup: Markup) -> None:
        if min(layout.line_length, layout.wide_line_length, layout.lines) < 1:
            message = "A subtitle needs at least one line of at least one character."
            raise StudioError("invalid_input", message)
        self._words = words
        self._layout = layout
        self._names = names
        self._markup = markup
        self._offsets = list(
            itertools.accumulate((len(w.text) + (not w.is_joined) for w in words), initial=0)
        )
        # A cut is judged by the words after it too, as far as a scrap of a sentence can reach.
        self._reach = math.ceil((layout.lines + _SCRAP) * (layout.line_length + 1))

    def cues(self, first: int, stop: int) -> list[Cue]:
        """The cues of `words[first:stop]`, with the times of their words."""
        cues: list[Cue] = []
        while first < stop:
            # It looks past `stop`, so that setting a cue as it stands does not change the one before it.
            seen = bisect.bisect_right(self._offsets, self._offsets[first + 1] + self._reach) + 1
            found, count = self._opening(first, seen)
            if first + count > stop:
                found, count = self._opening(first, stop)
            places = range(first, first + count)
            cues += (cue._replace(places=places) for cue in found)
            first += count
        return cues

    def _opening(self, first: int, stop: int) -> tuple[tuple[Cue, ...], int]:
        speaker = self._words[first].speaker
        is_named = speaker < len(self._names) and not (first and self._words[first - 1].speaker == speaker)
        name = one_line(self._names[speaker]) if is_named else ""
        return _opening_cues(self._words[first:stop], name, self._layout, self._markup)


@functools.lru_cache(maxsize=REMEMBERED_CUES)
def _opening_cues(
    words: tuple[Word, ...], name: str, layout: Layout, markup: Markup
) -> tuple[tuple[Cue, ...], int]:
    """The first cue, with any that share a very long word with it, and the number of words that they take."""
    turn = list(itertools.takewhile(lambda word: word.speaker == words[0].speaker, words))
    if not (printable := list(_printable(turn))):
        return (), len(turn)
    label = f"{name}: " if name else ""
    sizes = (letter_count(one_line(word.text)) for word in turn)
    counts = {letters: count for count, letters in enumerate(itertools.accumulate(sizes), 1) if letters}
    cues = []
    done = -letter_count(label)
    for cue in _CueCutter(printable, name, layout, markup).cues():
        openers = (label, *[""] * (len(cue.lines) - 1)) if done < 0 and cue.text.startswith(label) else ()
        cues.append(cue._replace(letters_before=max(0, done), openers=openers))
        if (done := done + letter_count(cue.text)) in counts:
            break
    return tuple(cues), counts[done]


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

    def lines(self) -> tuple[str, ...]:
        _, cuts = self._wrapped(0, len(self._words))
        return tuple(text_of(self._words[a:b]) for a, b in itertools.pairwise(cuts))

    def _width(self, text: str) -> int:
        wide = 0 if text.isascii() else len(WIDE.findall(text))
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
        if (overrun := words[stop - 1].end - words[first].start - layout.longest) > 0:
            cost += _TOO_LONG + min(200, 40 * overrun)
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


def scheduled(cues: list[Cue], layout: Layout, after: float = 0, before: float = math.inf) -> list[Cue]:
    """Gives each cue its time on screen, in milliseconds, so that writing a file rounds none together.

    They keep clear of set cues that end at `after` and start at `before`, where that leaves them any time.
    """
    starts: list[float] = []
    earliest = free = 0
    taken_until = round(after * 1000)
    taken_from = round(before * 1000) if before < math.inf else before
    for cue in cues:
        due = round(cue.start * 1000)
        begin = max(due, earliest, min(free, due + _LATEST))
        if begin < taken_until <= min(taken_from - 1, max(due + _LATEST, round(cue.end * 1000) - _GLIMPSE)):
            begin = taken_until
        starts.append(begin)
        earliest = begin + 1
        free = begin + min(_HOLD, max(_GLIMPSE, round(cue.end * 1000) - begin))
    timed = []
    for cue, (start, following) in zip(cues, itertools.pairwise([*starts, math.inf]), strict=True):
        reading = min(layout.longest, max(layout.shortest, sum(map(len, cue.lines)) / _READING_SPEED))
        end = min(following, max(start + 1, round(start + reading * 1000), round(cue.end * 1000)))
        if start < taken_from:
            end = min(end, taken_from)
        timed.append(cue._replace(start=start / 1000, end=end / 1000))
    return timed
