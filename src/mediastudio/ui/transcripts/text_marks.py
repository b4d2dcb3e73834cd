"""What an edit adds to the text: struck words, proposed cuts, shortened pauses and chapter headings."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from mediastudio.transcripts.cutting import place_at, places_of
from mediastudio.transcripts.edit import Cut
from mediastudio.transcripts.edit_clock import EditClock, Span
from mediastudio.transcripts.transcript import Transcript, Word

BEFORE_FIRST_WORD = -1
_NOTHING_LEFT = 0.05  # Seconds.


class PauseChip(NamedTuple):
    recorded: float  # The seconds of the pause before it was shortened.
    left: float
    cuts: tuple[Cut, ...]

    @property
    def text(self) -> str:
        # The rounding first removes the noise of the clock's sums, which would tip a figure either way.
        return f"{round(self.recorded, 3):.1f} s → {round(self.left, 3):.1f} s"


_NO_PAUSE = PauseChip(recorded=0, left=0, cuts=())


@dataclass(frozen=True)
class TextMarks:
    """Every number is the place of a word."""

    struck: Set[int] = frozenset()
    proposed: Set[int] = frozenset()
    chips: Mapping[int, PauseChip] = field(default_factory=dict)  # Each comes after its word.
    headings: Mapping[int, str] = field(default_factory=dict)  # Each comes before its word.


class TextMarker:
    """Works out the marks. It remembers each cut's words, since one change leaves a thousand as they were."""

    def __init__(self) -> None:
        self._words: Sequence[Word] = ()
        self._places: dict[Cut, range] = {}

    def marks_of(self, transcript: Transcript) -> TextMarks:
        words = transcript.words
        edit = transcript.edit
        if not words:
            return TextMarks()
        known = self._places if words is self._words else {}
        self._words = words
        self._places = {cut: known[cut] if cut in known else places_of(cut, words) for cut in edit.cuts}
        struck = set(itertools.chain.from_iterable(self._places.values()))
        return TextMarks(
            struck=struck,
            proposed={place for each in edit.proposals for place in marked_places(each.cut, transcript)},
            chips=self._pause_chips(transcript, struck),
            headings={min(place_at(words, each.start), len(words) - 1): each.title for each in edit.chapters},
        )

    def _pause_chips(self, transcript: Transcript, struck: Set[int]) -> dict[int, PauseChip]:
        # A pause that runs across a cut word is several cuts, which have one silence.
        by_silence = defaultdict[Span, list[Cut]](list)
        for cut in transcript.edit.cuts:
            if cut.kind == "pause":
                by_silence[cut.covers_from, cut.covers_to].append(cut)
        clock = EditClock(list(_between(transcript.edit.cuts)))
        chips: dict[int, PauseChip] = {}
        for (start, end), cuts in by_silence.items():
            word = self._places[cuts[0]].start - 1
            left = clock.edit_time(end) - clock.edit_time(start)
            if left < _NOTHING_LEFT and word in struck and word + 1 in struck:
                continue  # The whole passage is cut.
            earlier = chips.get(word, _NO_PAUSE)
            chips[word] = PauseChip(
                recorded=earlier.recorded + left + sum(cut.end - cut.start for cut in cuts),
                left=earlier.left + left,
                cuts=(*earlier.cuts, *cuts),
            )
        return chips


def marked_places(cut: Cut, transcript: Transcript) -> range:
    """The words at which a cut is shown. One with no words of its own, as in a pause, has the word before."""
    places = places_of(cut, transcript.words)
    return places or range(max(0, places.start - 1), max(1, places.start))


def _between(cuts: Sequence[Cut]) -> Iterator[Span]:
    """What the cuts leave. Unlike `kept_spans` it keeps slivers, which are too short to change a chip."""
    position = 0.0
    for cut in cuts:
        if cut.start > position:
            yield position, cut.start
        position = max(position, cut.end)
    yield position, math.inf
