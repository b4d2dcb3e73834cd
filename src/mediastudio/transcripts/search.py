"""Finding text in a transcript, across the borders of its words."""

import bisect
import itertools
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from mediastudio.transcripts.transcript import Word

_SPACED_LETTER = r"[^\W\u0e00-\u109f\u1780-\u17ff\u2e80-\U0003ffff]"


class SearchTerms(NamedTuple):
    text: str
    whole_words: bool = False
    match_case: bool = False


class Hit(NamedTuple):
    """A match in `words[first:stop]`. `begin` and `end` are its places in the text of those words."""

    first: int
    stop: int
    begin: int
    end: int


def find(words: Sequence[Word], wanted: SearchTerms) -> list[Hit]:
    if not wanted.text.strip():
        return []
    pieces = [word.text if word.is_joined else f" {word.text}" for word in words]
    ends = list(itertools.accumulate(map(len, pieces)))
    hits = []
    for match in pattern_of(wanted).finditer("".join(pieces)):
        first = bisect.bisect_right(ends, match.start())
        last = bisect.bisect_left(ends, match.end())
        origin = ends[first] - len(words[first].text)
        hits.append(Hit(first, last + 1, match.start() - origin, match.end() - origin))
    return hits


def pattern_of(wanted: SearchTerms) -> re.Pattern[str]:
    text = re.escape(" ".join(unicodedata.normalize("NFC", wanted.text).split()))
    text = re.sub("['’]", "['’]", text)  # Models write one kind, and keyboards the other.
    if wanted.whole_words:
        text = f"(?<!{_SPACED_LETTER}){text}(?!{_SPACED_LETTER})"
    return re.compile(text, 0 if wanted.match_case else re.IGNORECASE)
