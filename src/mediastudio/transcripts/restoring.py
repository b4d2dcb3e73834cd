"""Restoring part of a cut, and renewing pauses. Both keep the rest of the edit as the person left it."""

import bisect
import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mediastudio.transcripts.cutting import cuts_over, places_of, with_cuts, without_cuts
from mediastudio.transcripts.edit import Cut
from mediastudio.transcripts.transcript import Transcript

_TOUCHING = 0.03  # Seconds. Pauses are measured in frames, and so end a little way from a cut's edge.


class Remainder(NamedTuple):
    """The words at one end of a cut that stay struck when others are restored."""

    whole: Cut
    places: range
    is_before: bool

    def with_outer_edge(self, cut: Cut) -> Cut:
        """`cut` is the new cut of these words. The edge that it shares may have been set by hand."""
        kept = cut._replace(start=self.whole.start) if self.is_before else cut._replace(end=self.whole.end)
        return (kept if kept.start < kept.end else cut)._replace(kind=self.whole.kind)


def remainders(transcript: Transcript, restored: range) -> list[Remainder]:
    found = []
    for cut in cuts_over(transcript, restored):
        own = places_of(cut, transcript.words)
        found.append(Remainder(cut, range(own.start, restored.start), is_before=True))
        found.append(Remainder(cut, range(restored.stop, own.stop), is_before=False))
    return [each for each in found if each.places]


def with_pauses_renewed(transcript: Transcript, found: Iterable[Cut], near: Sequence[Cut]) -> Transcript:
    """Puts the pauses that were `found` for the old ones, but only beside the cuts that have come or gone.

    Elsewhere, a pause that the person restored or moved stays so.
    """
    old = _touching((cut for cut in transcript.edit.cuts if cut.kind == "pause"), near)
    # An old pause may have been one silence with another, which is not itself beside such a cut.
    new = _touching(found, [*near, *old])
    return with_cuts(without_cuts(transcript, old), new)


def _touching(pauses: Iterable[Cut], cuts: Sequence[Cut]) -> list[Cut]:
    """The pauses whose silence reaches one of the cuts."""
    in_order = sorted(cuts)
    starts = [cut.start for cut in in_order]
    latest_ends = [-math.inf, *itertools.accumulate((cut.end for cut in in_order), max)]
    return [
        pause
        for pause in pauses
        if latest_ends[bisect.bisect_right(starts, pause.covers_to + _TOUCHING)]
        >= pause.covers_from - _TOUCHING
    ]
