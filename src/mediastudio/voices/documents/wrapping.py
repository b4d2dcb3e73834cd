"""Joining the rows of wrapped text, and the words that were broken at their ends."""

import functools
import re
from collections.abc import Sequence

_ENDED = re.compile(r"[.!?…。！？।؟:\]][\"'”’»)」』]*$")
_UNSPACED = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
_SOFT_HYPHEN = "\xad"
_HYPHENS = ("-", "\u2010")
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_LAST_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*$")
_OPEN_COMPOUND = re.compile(r"(?:and|or|und|oder) \w+-\w")  # As in "pre- and post-war".


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ENDINGS = _words("ing ings ed er ers est ly ness ish less ful hood ment ties ty th tieth ways way")
_COMPOUND_STARTS = _words(
    """well self half ill quasi twenty thirty forty fifty sixty seventy eighty ninety
    two three five old high full long short good best first second third"""
)
_COMPOUND_ENDS = _words(
    """known haired eyed faced headed handed hearted minded fashioned looking shaped sized coloured colored
    based free made class year legged natured tempered skinned covered filled lit born bound proof term"""
)


def is_unfinished(text: str) -> bool:
    return not _ENDED.search(text[-8:])


def joined(first: str, second: str) -> str:
    return first + second if _UNSPACED.match(first[-1:]) and _UNSPACED.match(second) else f"{first} {second}"


def ends_in_broken_word(row: str) -> bool:
    return row.endswith((*_HYPHENS, _SOFT_HYPHEN)) and row[-2:-1].isalnum()


class RowJoiner:
    """Joins the rows of one text. How that text spells a word elsewhere settles whether its hyphen stays."""

    def __init__(self, rows: Sequence[str]) -> None:
        self._rows = rows

    def join(self, rows: Sequence[str]) -> str:
        parts = list(rows[:1])
        for row in rows[1:]:
            above = parts.pop()
            if ends_in_broken_word(above) and row[0].isalnum() and not _OPEN_COMPOUND.match(row):
                parts += [above if self._keeps_hyphen(above, row) else above[:-1], row]
            else:
                parts += [above, joined(above[-1], row)[1:]]
        return "".join(parts)

    @functools.cached_property
    def _vocabulary(self) -> set[str]:
        """The text's words, without the halves of the broken ones."""
        text = "\n".join(self._rows).lower()
        words: set[str] = set()
        for place, stretch in enumerate(stretches := re.split("[-\u2010\xad]\n", text)):
            found = _WORD.findall(stretch)
            words.update(found[1 if place else 0 : -1 if place < len(stretches) - 1 else None])
        return words

    def _keeps_hyphen(self, above: str, row: str) -> bool:
        before = _LAST_WORD.search(above[-60:-1])
        after = _WORD.match(row)
        if above.endswith(_SOFT_HYPHEN) or not before or not after:
            return False
        first = before[0].lower()
        second = after[0].lower()
        if f"{first}-{second}" in self._vocabulary:
            return True
        if first + second in self._vocabulary:
            return False
        if first[-1].isdigit() or second[0].isdigit() or (row[0].isupper() and not before[0].isupper()):
            return True
        start = first.rpartition("-")[2]
        end = second.partition("-")[0]
        if end in _ENDINGS:
            return False
        is_in_phrase = ("-" in first and start in ("in", "of", "to", "the", "and", "a")) or (
            "-" in second and end in ("in", "of", "to", "the", "and", "a")
        )
        are_both_words = min(len(start), len(end)) > 3 and {start, end} <= self._vocabulary
        return start in _COMPOUND_STARTS or end in _COMPOUND_ENDS or is_in_phrase or are_both_words
