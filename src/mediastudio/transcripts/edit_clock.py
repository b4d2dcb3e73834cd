"""The times of an edit against those of its recording."""

import bisect
import dataclasses
import itertools
from collections.abc import Sequence

from mediastudio.timeline.model import Chapter
from mediastudio.transcripts.cut_punctuation import with_joins_mended
from mediastudio.transcripts.cutting import place_at, places_of, struck_places
from mediastudio.transcripts.edit import NO_EDIT
from mediastudio.transcripts.retiming import with_only
from mediastudio.transcripts.transcript import Transcript, Word

Span = tuple[float, float]

_SLIVER = 0.03  # Seconds. Less than this between two cuts would only be heard as a click.
_WORDLESS_SLIVER = 0.25  # The same between the cuts of two words that follow each other.
_CHAPTER_LEAD = 0.2  # A chapter begins this long before its first word, so that a jump to it clips nothing.


class EditClock:
    """`kept` has the stretches of the recording that stay. `lead` and `tail` are the seconds around them."""

    def __init__(self, kept: Sequence[Span], lead: float = 0, tail: float = 0) -> None:
        self.kept = tuple(kept)
        self.lead = lead
        *self.starts, self.body_end = itertools.accumulate((end - start for start, end in kept), initial=lead)
        self.duration = self.body_end + tail

    def edit_time(self, recording_time: float) -> float:
        """A time inside a cut gives the moment at which that cut is skipped."""
        place = bisect.bisect_right(self.kept, recording_time, key=lambda span: span[0]) - 1
        if place < 0:
            return self.lead
        start, end = self.kept[place]
        return self.starts[place] + min(recording_time, end) - start

    def recording_time(self, edit_time: float) -> float:
        """A time in the intro gives the first moment that is kept, and one in the outro the last."""
        if not self.kept:
            return 0
        place = max(0, bisect.bisect_right(self.starts, edit_time) - 1)
        start, end = self.kept[place]
        return min(end, start + max(0, edit_time - self.starts[place]))


def kept_spans(transcript: Transcript, within: Span) -> list[Span]:
    """What the cuts leave of this part of the recording."""
    kept = []
    position, last = within
    next_place = None
    for cut in transcript.edit.cuts:
        places = places_of(cut, transcript.words)
        least = _WORDLESS_SLIVER if places and places.start == next_place else _SLIVER
        if min(cut.start, last) - position >= least:
            kept.append((position, min(cut.start, last)))
        if cut.end > position:
            position = cut.end
            next_place = places.stop if places else None
    if last - position >= _SLIVER:
        kept.append((position, last))
    return kept


def after_cuts(transcript: Transcript, clock: EditClock) -> Transcript:
    """What the edit says, on its own clock. Of the edit itself, only the chapters remain."""
    mended = with_joins_mended(transcript, struck_places(transcript))
    return dataclasses.replace(
        with_only(mended, _kept_places(transcript, clock), clock.edit_time),
        duration=clock.duration,
        notes=(),
        edit=dataclasses.replace(NO_EDIT, chapters=kept_chapters(transcript, clock)),
    )


def _kept_places(transcript: Transcript, clock: EditClock) -> list[int]:
    if not clock.kept:
        return []
    first = clock.kept[0][0]
    last = clock.kept[-1][1]
    struck = struck_places(transcript)
    return [
        place
        for place, word in enumerate(transcript.words)
        if place not in struck and word.end >= first and word.start <= last
    ]


def kept_chapters(transcript: Transcript, clock: EditClock) -> tuple[Chapter, ...]:
    """A chapter that is cut out whole is dropped, and one at the first word also takes in the intro."""
    struck = struck_places(transcript)
    kept = [word for place, word in enumerate(transcript.words) if place not in struck]
    by_first_word = {place_at(kept, chapter.start): chapter for chapter in transcript.edit.chapters}
    return tuple(
        Chapter(_chapter_start(kept[place - 1], kept[place], clock) if place else 0, chapter.title)
        for place, chapter in by_first_word.items()
        if place < len(kept)
    )


def _chapter_start(earlier: Word, first: Word, clock: EditClock) -> float:
    start = clock.edit_time(first.start)
    return max(start - _CHAPTER_LEAD, min(start, clock.edit_time(earlier.end)))
