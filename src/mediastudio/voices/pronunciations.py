"""Words that are to be said otherwise than they are written."""

import re
from collections.abc import Sequence

from mediastudio.backends.directions import DIRECTION
from mediastudio.backends.reading.changes import SpokenForm, TextChange

MOST_PRONUNCIATIONS = 1000
LONGEST_PRONUNCIATION = 400  # Characters, of both its forms together.

Pronunciation = tuple[str, str]  # As written, and as said.

_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\u9fff]"  # Thai, Lao, Chinese and Japanese have no spaces to look for.


class Pronouncer:
    """Respells whole words. One written with a capital matches only so, which keeps US apart from us."""

    def __init__(self, pronunciations: Sequence[Pronunciation]) -> None:
        self._said = {written: said for written, said in pronunciations if written}
        words = "|".join(_pattern(written) for written in sorted(self._said, key=len, reverse=True))
        self._pattern = re.compile(f"(?P<direction>{DIRECTION.pattern})|{words}") if words else None

    def apply(self, text: str) -> str:
        return SpokenForm.of(text, self.changes_in(text)).text

    def changes_in(self, text: str) -> list[TextChange]:
        matches = self._pattern.finditer(text) if self._pattern else ()
        return [
            TextChange(*found.span(), self._said_for(found[0])) for found in matches if not found["direction"]
        ]

    def _said_for(self, written: str) -> str:
        return self._said.get(written, self._said.get(written.lower(), written))


def with_pronunciation(listed: Sequence[Pronunciation], written: str, said: str) -> tuple[Pronunciation, ...]:
    """The list with this in place of any earlier one for `written`. An empty `said` only removes that."""
    others = tuple(each for each in listed if not is_for(each, written))
    return (*others, (written, said)) if said else others


def is_for(pronunciation: Pronunciation, written: str) -> bool:
    return pronunciation[0] in (written, written.lower())


def _pattern(written: str) -> str:
    start = f"(?<!{_LETTER})" if re.match(_LETTER, written) else ""
    end = f"(?!{_LETTER})" if re.match(_LETTER, written[-1]) else ""
    return f"{start}(?{'i' if written.islower() else ''}:{re.escape(written)}){end}"


def read_pronunciations(text: str) -> list[Pronunciation]:
    """Reads rows of `written = said`, or two columns pasted from a spreadsheet."""
    rows = (re.split(r"\t|=>?|→|->", row.strip(), maxsplit=1) for row in text.splitlines() if row.strip())
    return [(written.strip(), "".join(said).strip()) for written, *said in rows]
