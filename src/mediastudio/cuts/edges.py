"""Where in the sound the cut of some words begins and ends. These functions block."""

from collections.abc import Sequence
from pathlib import Path

from mediastudio.media.progress import Report, unreported
from mediastudio.transcripts.cutting import cut_of
from mediastudio.transcripts.edit import Cut, CutKind
from mediastudio.transcripts.transcript import Transcript


def word_cuts(
    recording: Path,
    transcript: Transcript,
    passages: Sequence[range],
    kind: CutKind = "words",
    report: Report = unreported,
) -> list[Cut]:
    """A cut for each range of words."""
    words = transcript.words
    return [cut_of(words, each, words[each.start].start, words[each[-1]].end, kind) for each in passages]
