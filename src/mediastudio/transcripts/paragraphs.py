"""A transcript in paragraphs of a readable size, each by one speaker."""

import itertools
from collections.abc import Iterator

from mediastudio.transcripts.breaks import AWKWARD, SENTENCE, break_cost
from mediastudio.transcripts.transcript import Transcript, Turn, Word

# In characters. A paragraph ends at a pause past the first, a sentence past the second, a word past the last.
_SHORT = 150
_USUAL = 400
_LONG = 1000
_PAUSE = 2.0


def paragraphs_of(transcript: Transcript) -> Iterator[Turn]:
    words = transcript.words
    for speaker, first, stop in transcript.turns:
        size = 0
        for place, (before, after) in enumerate(itertools.pairwise(words[first:stop]), first + 1):
            size += len(before.text) + 1
            may_end = size >= _SHORT and (size >= _USUAL or after.start - before.end >= _PAUSE)
            if may_end and _ends_here(before, after, size):
                yield Turn(speaker, first, place)
                first = place
                size = 0
        yield Turn(speaker, first, stop)


def _ends_here(before: Word, after: Word, size: int) -> bool:
    if not (before.text and after.text):
        return False
    cost = break_cost(before.text, after.text, after.is_joined)
    if size >= _LONG:
        return cost < AWKWARD
    return cost == SENTENCE or (size >= _USUAL and after.start - before.end >= _PAUSE)
