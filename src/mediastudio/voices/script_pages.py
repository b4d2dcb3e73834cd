"""The pages in which a script is shown: a chapter each, or a part of a chapter that is too long for one."""

import bisect
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mediastudio.voices.chapters import chapters_of
from mediastudio.voices.documents.document import is_chapter_row
from mediastudio.voices.script import Line

PAGE_LINES = 400
PAGE_CHARACTERS = 50_000
OVERFLOW = 1.25  # A page ends between paragraphs, unless it would grow to this many times its size.

_NUMBERED = re.compile(r"(?:\d{1,3}|[IVXL]+)(?:[.:)]| [-–—·]|$)|(?i:act|scene) (?:\d+|[IVX]+)\b")


class ScriptPage(NamedTuple):
    title: str  # Its chapter's.
    chapter: int  # Counted from 1.
    part: int  # Counted from 1, or 0 for a chapter that is on one page.
    places: range

    @property
    def name(self) -> str:
        if not self.title:
            return f"Part {self.part}" if self.part else "Opening"
        return f"{self.title}, part {self.part}" if self.part else self.title


def pages_of(lines: Sequence[Line]) -> list[ScriptPage]:
    pages = []
    for number, chapter in enumerate(chapters_of(lines), 1):
        parts = list(_parts(lines, chapter.places))
        for part, places in enumerate(parts, 1):
            pages.append(ScriptPage(chapter.title, number, part if len(parts) > 1 else 0, places))
    return pages


def listed_names(pages: Sequence[ScriptPage]) -> list[str]:
    """Chapters are numbered unless the book does that itself, since a preface would put ours out of step."""
    if len(pages) == 1 and not pages[0].title:
        return ["The whole script"]
    is_numbered = any(_NUMBERED.match(page.title) or is_chapter_row(page.title) for page in pages)
    return [
        f"{page.chapter} · {page.name}" if page.title and not is_numbered else page.name for page in pages
    ]


def page_number_of(pages: Sequence[ScriptPage], place: int) -> int:
    """The index of the page that has a line."""
    return max(0, bisect.bisect(pages, place, key=lambda page: page.places.start) - 1)


def _parts(lines: Sequence[Line], places: range) -> Iterator[range]:
    """Where a part starts depends only on the text before it, so that it stays put while it is typed in."""
    first = places.start
    characters = 0
    for place in places:
        if characters >= PAGE_CHARACTERS or place - first >= PAGE_LINES:
            fullness = max(characters / PAGE_CHARACTERS, (place - first) / PAGE_LINES)
            if lines[place].role != "run_on" or fullness >= OVERFLOW:
                yield range(first, place)
                first = place
                characters = 0
        characters += len(lines[place].text)
    yield range(first, places.stop)
