"""Words that are to be said otherwise than they are written."""

import re
from collections.abc import Sequence

from mediastudio.backends.directions import DIRECTION

MOST_PRONUNCIATIONS = 1000

Pronunciation = tuple[str, str]  # As written, and as said.

_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\u9fff]"  # Thai, Lao, Chinese and Japanese have no spaces to look for.


class Pronouncer:
    """Respells whole words. One written with a capital matches only so, which keeps US apart from us."""

    def __init__(self, pronunciations: Sequence[Pronunciation]) -> None:
        self._said = dict(pronunciations)
        words = "|".join(_pattern(written) for written in sorted(self._said, key=len, reverse=True))
        self._pattern = re.compile(f"(?P<direction>{DIRECTION.pattern})|{words}") if words else None

    def apply(self, text: str) -> str:
        return self._pattern.sub(self._replacement, text) if self._pattern else text

    def _replacement(self, found: re.Match[str]) -> str:
        return found["direction"] or self._said.get(found[0], self._said.get(found[0].lower(), found[0]))


def _pattern(written: str) -> str:
    start = f"(?<!{_LETTER})" if re.match(_LETTER, written) else ""
    end = f"(?!{_LETTER})" if re.match(_LETTER, written[-1]) else ""
    return f"{start}(?{'i' if written.islower() else ''}:{re.escape(written)}){end}"


def read_pronunciations(text: str) -> list[Pronunciation]:
    """Reads rows of `written = said`, or two columns pasted from a spreadsheet."""
    rows = (re.split(r"\t|=>?|→|->", row.strip(), maxsplit=1) for row in text.splitlines() if row.strip())
    return [(written.strip(), "".join(said).strip()) for written, *said in rows]
