"""A transcript as text, for the database and for the worker's results: a heading, then rows of words."""

import json
from collections.abc import Sequence

from mediastudio.transcripts.transcript import Transcript, Word

_WORDS_A_LINE = 1000  # The JSON module holds the interpreter for a whole call, and the window shares it.


def packed(transcript: Transcript) -> str:
    heading = {name: getattr(transcript, name) for name in ("speakers", "language", "duration", "notes")}
    words = transcript.words
    lines = (words_line(words[at : at + _WORDS_A_LINE]) for at in range(0, len(words), _WORDS_A_LINE))
    return "".join([json.dumps(heading), "\n", *lines])


def unpacked(text: str) -> Transcript:
    first, _, rest = text.partition("\n")
    heading = json.loads(first)
    speakers, notes = tuple(heading["speakers"]), tuple(heading["notes"])
    return Transcript(words_in(rest), speakers, heading["language"], heading["duration"], notes)


def words_line(words: Sequence[Word]) -> str:
    rows = [
        (text, round(start, 3), round(end, 3), speaker, round(confidence, 3), is_joined)
        for text, start, end, speaker, confidence, is_joined in words
    ]
    return json.dumps(rows, separators=(",", ":")) + "\n"


def words_in(lines: str) -> tuple[Word, ...]:
    """A last line that is still being written is left out."""
    return tuple(Word(*row) for line in lines.split("\n")[:-1] for row in json.loads(line))
