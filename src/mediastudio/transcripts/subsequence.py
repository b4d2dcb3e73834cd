"""Pairing the equal items of two long sequences, in order."""

import itertools
from collections.abc import Iterator, Sequence

_BLOCK = 256  # One row in so many is kept, and the rest are worked out again on the way back.


def matches(first: Sequence[str], second: Sequence[str]) -> list[tuple[int, int]]:
    """The places of a longest common subsequence. Unlike difflib, it is not slowed by repetition."""
    pairs: list[tuple[int, int]] = []
    last_a = last_b = -1
    for a, b in reversed(list(_from_the_end(first, second))):
        # A common word also matches inside a passage that one side lacks. It belongs with its neighbour.
        if (a == last_a + 1 or b == last_b + 1) and first[last_a + 1] == second[last_b + 1]:
            a = last_a + 1
            b = last_b + 1
        pairs.append((a, b))
        last_a = a
        last_b = b
    return pairs


def _from_the_end(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[int, int]]:
    """A row of the usual table is one integer, whose bit `b` is clear where `second[b]` adds to the count."""
    places = dict.fromkeys(first, 0)
    for place, item in enumerate(second):
        if item in places:
            places[item] |= 1 << place
    full = (1 << len(second)) - 1

    def next_row(row: int, item: str) -> int:
        hits = row & places[item]
        return ((row + hits) | (row ^ hits)) & full

    kept = list(itertools.islice(itertools.accumulate(first, next_row, initial=full), 0, None, _BLOCK))
    a = len(first) - 1
    b = len(second) - 1
    while a >= 0 and b >= 0:
        top = a - a % _BLOCK
        rows = list(itertools.accumulate(first[top : a + 1], next_row, initial=kept[top // _BLOCK]))
        while a >= top and b >= 0:
            if first[a] == second[b]:
                yield a, b
                a = a - 1
                b = b - 1
            elif rows[a - top + 1] >> b & 1:
                b -= 1
            else:
                a -= 1
