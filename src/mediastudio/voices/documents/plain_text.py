"""Reading plain text, which may be wrapped and may have been copied from printed pages."""

import itertools
import re
from collections.abc import Sequence

from mediastudio.voices.documents.document import Block, is_chapter_row
from mediastudio.voices.documents.furniture import is_page_number, running_heads
from mediastudio.voices.documents.wrapping import is_unfinished

WRAPPED = 55  # An unfinished row of this length was broken by an editor, and a shorter one is a heading.

_SHORTEST_PAGE = 100  # Characters. Numbers that stand closer together are a list.
_LABELLED_PAGE = re.compile(r"(?i:page) \d+(?: of \d+)?|[-–—] ?\d+ ?[-–—]|\[(?i:page|pg\.?) ?\d+\]")


def blocks_in(text: str) -> list[Block]:
    pages = [[" ".join(row.split()) for row in page.splitlines()] for page in text.split("\f")]
    if len(pages) == 1:
        pages = _cut_at_page_numbers(pages[0])
    rows = _joined_pages(pages) if len(pages) > 1 else pages[0]
    return [Block(list(run)) for has_words, run in itertools.groupby(rows, bool) if has_words]


def _cut_at_page_numbers(rows: list[str]) -> list[list[str]]:
    """Numbers alone on their rows count pages if they say so, or if one falls inside a sentence."""
    places = [place for place, row in enumerate(rows) if is_page_number(row) and re.search(r"\d", row)]
    numbers = [int(re.findall(r"\d+", rows[place])[0]) for place in places]
    rising = {at for at in range(1, len(places)) if numbers[at] == numbers[at - 1] + 1}
    counted = [
        place
        for at, place in enumerate(places)
        if at in rising or at + 1 in rising or _LABELLED_PAGE.fullmatch(rows[place])
    ]
    counted = counted or [place for place in places if _is_set_in_sentence(rows, place)]
    if not counted or sum(map(len, rows)) < _SHORTEST_PAGE * len(counted):
        return [rows]
    if not any(_LABELLED_PAGE.fullmatch(rows[place]) or _interrupts(rows, place) for place in counted):
        return [rows]
    return [rows[above + 1 : stop] for above, stop in itertools.pairwise([-1, *counted, len(rows)])]


def _is_set_in_sentence(rows: Sequence[str], place: int) -> bool:
    """A year can be the last row of a paragraph, but then no blank row is above it."""
    return place > 0 and not rows[place - 1] and _interrupts(rows, place)


def _interrupts(rows: Sequence[str], place: int) -> bool:
    above = [row for row in rows[max(0, place - 6) : place] if row][-2:]
    below = [row for row in rows[place + 1 : place + 7] if row][:2]
    is_open = any(len(row) >= WRAPPED // 2 and is_unfinished(row) for row in above)
    is_wrapped = bool(above) and is_unfinished(above[-1])
    return is_open and is_wrapped and any(row[0].islower() for row in below)


def _joined_pages(pages: list[list[str]]) -> list[str]:
    pages = [_trimmed(page, set()) for page in pages]
    edges = [row for page in pages for row in {*page[:1], *page[-1:]} if is_unfinished(row)]
    heads = running_heads(edges, least=2)
    # A chapter's heading may go on as its running head.
    unseen_chapters = {row for row in heads if is_chapter_row(row)}
    rows: list[str] = []
    for whole in pages:
        page = _trimmed(whole, heads - unseen_chapters)
        unseen_chapters.difference_update(page)
        goes_on = bool(rows and page) and is_unfinished(rows[-1]) and not is_chapter_row(page[0])
        if page:
            rows += page if goes_on else ["", *page]
    return rows


def _trimmed(page: list[str], heads: set[str]) -> list[str]:
    kept = [place for place, row in enumerate(page) if row and row not in heads and not is_page_number(row)]
    return page[kept[0] : kept[-1] + 1] if kept else []
