"""What an edit adds to the text: struck words, proposed cuts, shortened pauses and chapter headings."""

from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from mediastudio.transcripts.cutting import place_at, places_of
from mediastudio.transcripts.edit import Cut
from mediastudio.transcripts.edit_clock import EditClock, Span, kept_spans
from mediastudio.transcripts.transcript import Transcript

BEFORE_FIRST_WORD = -1
_NOTHING_LEFT = 0.05  # Seconds.


class PauseChip(NamedTuple):
    recorded: float  # The seconds of the pause before it was shortened.
    left: float
    cuts: tuple[Cut, ...]

    @property
    def text(self) -> str:
        return f"{self.recorded:.1f} s → {self.left:.1f} s"


@dataclass(frozen=True)
class TextMarks:
    """Every number is the place of a word."""

    struck: Set[int] = frozenset()
    proposed: Set[int] = frozenset()
    chips: Mapping[int, PauseChip] = field(default_factory=dict)  # Each comes after its word.
    headings: Mapping[int, str] = field(default_factory=dict)  # Each comes before its word.


def cut_marks(transcript: Transcript, struck: Set[int]) -> TextMarks:
    words = transcript.words
    edit = transcript.edit
    if not words:
        return TextMarks()
    return TextMarks(
        struck=struck,
        proposed={place for each in edit.proposals for place in marked_places(each.cut, transcript)},
        chips=_pause_chips(transcript, struck),
        headings={min(place_at(words, each.start), len(words) - 1): each.title for each in edit.chapters},
    )


def marked_places(cut: Cut, transcript: Transcript) -> range:
    """The words at which a cut is shown. One with no words of its own, as in a pause, has the word before."""
    places = places_of(cut, transcript.words)
    return places or range(max(0, places.start - 1), max(1, places.start))


def _pause_chips(transcript: Transcript, struck: Set[int]) -> dict[int, PauseChip]:
    # A pause that runs across a cut word is several cuts, which have one silence.
    by_silence = defaultdict[Span, list[Cut]](list)
    for cut in transcript.edit.cuts:
        if cut.kind == "pause":
            by_silence[cut.covers_from, cut.covers_to].append(cut)
    if not by_silence:
        return {}
    clock = EditClock(kept_spans(transcript, (0, transcript.duration)))
    chips: dict[int, PauseChip] = {}
    for (start, end), cuts in by_silence.items():
        word = places_of(cuts[0], transcript.words).start - 1
        left = clock.edit_time(end) - clock.edit_time(start)
        if left < _NOTHING_LEFT and word in struck and word + 1 in struck:
            continue  # The whole passage is cut.
        earlier = chips.get(word, PauseChip(recorded=0, left=0, cuts=()))
        chips[word] = PauseChip(
            recorded=earlier.recorded + left + sum(cut.end - cut.start for cut in cuts),
            left=earlier.left + left,
            cuts=(*earlier.cuts, *cuts),
        )
    return chips
