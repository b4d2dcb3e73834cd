"""A text as it is said, with the places where that differs from how it is written."""

from collections.abc import Sequence
from typing import NamedTuple


class TextChange(NamedTuple):
    """The written characters from `start` up to `end` are said as `said`. That is empty for markup."""

    start: int
    end: int
    said: str


class SpokenForm(NamedTuple):
    text: str
    changes: tuple[TextChange, ...] = ()  # In order, and never overlapping.

    @classmethod
    def of(cls, written: str, changes: Sequence[TextChange]) -> "SpokenForm":
        parts = []
        done = 0
        for start, end, said in changes:
            parts += [written[done:start], said]
            done = end
        return cls("".join([*parts, written[done:]]), tuple(changes))

    def then(self, later: "SpokenForm") -> "SpokenForm":
        """Adds the changes of a later pass over `self.text`. Changes that overlap become one."""
        if not self.changes or not later.changes:
            return SpokenForm(later.text, self.changes or later.changes)
        # Each span is a place in `self.text`, with how much longer it is as written and as finally said.
        spans = [(start, end, 0, len(said) - (end - start)) for start, end, said in later.changes]
        shift = 0
        for start, end, said in self.changes:
            shrinkage = end - start - len(said)
            spans.append((start - shift, start - shift + len(said), shrinkage, 0))
            shift += shrinkage
        changes = []
        written_shift = said_shift = 0
        for start, end, more_written, more_said in _merged(sorted(spans)):
            said = later.text[start + said_shift : end + said_shift + more_said]
            changes.append(TextChange(start + written_shift, end + written_shift + more_written, said))
            written_shift += more_written
            said_shift += more_said
        return SpokenForm(later.text, tuple(changes))


def _merged(spans: list[tuple[int, int, int, int]]) -> list[tuple[int, int, int, int]]:
    merged = spans[:1]
    for start, end, more_written, more_said in spans[1:]:
        last_start, last_end, last_written, last_said = merged[-1]
        if start < last_end:
            merged[-1] = (last_start, max(end, last_end), last_written + more_written, last_said + more_said)
        else:
            merged.append((start, end, more_written, more_said))
    return merged
