"""A passage of a transcript, for a clip."""

import dataclasses

from mediastudio.transcripts.edit import NO_EDIT
from mediastudio.transcripts.parts import Span
from mediastudio.transcripts.retiming import with_only
from mediastudio.transcripts.transcript import Transcript


def between(transcript: Transcript, start: float, end: float) -> Transcript:
    """What a clip of that span says, on the clip's own clock."""
    words = enumerate(transcript.words)
    inside = [place for place, word in words if start <= word.middle <= end]
    clipped = with_only(transcript, inside, lambda time: min(max(time, start), end) - start)
    return dataclasses.replace(clipped, duration=end - start, notes=(), edit=NO_EDIT)


def span_around(transcript: Transcript, first: int, stop: int, margin: float = 0.2) -> Span:
    """The time of `words[first:stop]` with a margin either side, which stops at the neighbouring words."""
    words = transcript.words
    start = words[first].start
    end = max(word.end for word in words[first:stop])
    earliest = min(start, words[first - 1].end) if first else 0
    latest = max(end, words[stop].start if stop < len(words) else transcript.duration)
    start = max(earliest, start - margin)
    return start, max(min(latest, end + margin), start + 0.1)
