"""A transcript in paragraphs of a readable size, each by one speaker."""

from collections.abc import Iterator

from mediastudio.transcripts.breaks import AWKWARD, SENTENCE, break_cost
from mediastudio.transcripts.transcript import Transcript, Turn, Word

# In characters. A paragraph ends at a pause past the first, a sentence past the second, a word past the last.
_SHORT, _USUAL, _LONG = 150, 400, 1000
_PAUSE = 2.0


def paragraphs_of(transcript: Transcript) -> Iterator[Turn]:
    words = transcript.words
    for speaker, first, stop in transcript.turns:
        size = 0
        for place in range(first + 1, stop):
            size += len(words[place - 1].text) + 1
            if size >= _SHORT and _ends_here(words[place - 1], words[place], size):
                yield Turn(speaker, first, place)
                first, size = place, 0
        yield Turn(speaker, first, stop)


def _ends_here(before: Word, after: Word, size: int) -> bool:
    is_pause = after.start - before.end >= _PAUSE
    if not (is_pause or size >= _USUAL) or not (before.text and after.text):
        return False
    cost = break_cost(before.text, after.text, after.is_joined)
    return cost < AWKWARD if size >= _LONG else cost == SENTENCE or (is_pause and size >= _USUAL)
