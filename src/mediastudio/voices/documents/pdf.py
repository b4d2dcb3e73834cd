"""Reading a PDF as headings and paragraphs, which run on from page to page."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from mediastudio.errors import StudioError
from mediastudio.media.pdf import opened_pdf
from mediastudio.voices.documents.document import Block, Document, is_chapter_row, letters_of, stated
from mediastudio.voices.documents.furniture import is_page_number, running_heads
from mediastudio.voices.documents.pdf_rows import PrintedRow, rows_on
from mediastudio.voices.documents.wrapping import ends_in_broken_word, is_unfinished
from mediastudio.voices.script import check_length

Page = list[PrintedRow]

# As multiples of the size of the body's type.
_HEADING_SIZE = 1.15
_FOOTNOTE_SIZE = 0.92
_INDENT = 0.6
_LONGEST_HEADING = 150
_FOOTNOTE_START = re.compile(r"\d{1,3}(?!\d)|[*†‡¹²³⁴-⁹]")
_BULLET = re.compile(r"^[•◦▪▫‣●○■□\uf0b7\uf0a7]\s*")


class _Bookmark(NamedTuple):
    title: str
    level: int
    height: float | None  # On its page, where the outline says.


def read_pdf(path: Path) -> Document:
    pages = []
    length = 0
    with opened_pdf(path) as document:
        for number in range(len(document)):
            with closing(document[number]) as page, closing(page.get_textpage()) as letters:
                length += letters.count_chars()
                check_length(length)
                pages.append(rows_on(letters))
        outline = _outline(document)
        title = stated(document.get_metadata_value("Title"))
        author = stated(document.get_metadata_value("Author"))
    layout = _Layout(pages)
    pages = [layout.without_footnotes(page) for page in layout.without_margins(pages, title)]
    if not any(pages):
        advice = "Run it through text recognition (OCR) first"
        raise StudioError("no_text", f"{path.name} has no text: its pages are scans or pictures. {advice}.")
    return Document(blocks=layout.blocks(pages, outline), title=title, author=author)


def _outline(document: Any) -> dict[int, list[_Bookmark]]:
    bookmarks: dict[int, list[_Bookmark]] = defaultdict(list)
    for entry in document.get_toc():
        target = entry.get_dest()
        if target and (title := " ".join(entry.get_title().split())):
            _mode, view = target.get_view()
            height = view[1] if len(view) == 3 and view[1] else None
            bookmarks[target.get_index()].append(_Bookmark(title, entry.level + 1, height))
    return bookmarks


class _Layout:
    """How a book's body is set, and the paragraphs that follow from that."""

    def __init__(self, pages: Sequence[Page]) -> None:
        sizes: Counter[float] = Counter()
        for row in itertools.chain(*pages):
            sizes[row.size] += len(row.text)
        self.size = max(sizes, key=sizes.__getitem__, default=0)
        self._heading_sizes = sorted((s for s in sizes if s >= _HEADING_SIZE * self.size > 0), reverse=True)
        pairs = [pair for page in pages for pair in itertools.pairwise(page) if pair[0].size == self.size]
        steps = Counter(
            round(above.baseline - row.baseline)
            for above, row in pairs
            if is_unfinished(above.text) and above.baseline > row.baseline and row.size == self.size
        )
        self._step = max(steps, key=steps.__getitem__, default=1.2 * self.size)
        widths = sorted(row.right - row.left for page in pages for row in page if row.size == self.size)
        self._width = widths[len(widths) * 9 // 10] if widths else 0

    def without_margins(self, pages: list[Page], title: str) -> list[Page]:
        """A height at the top or foot is a margin if most that is printed there is a number or a head."""
        large = (row.text for row in itertools.chain(*pages) if row.size in self._heading_sizes)
        names = {letters_of(text) for text in (title, *large)} - {""}
        for _layer in range(2):  # A page's number may stand below its running foot.
            by_height: defaultdict[int, list[tuple[int, PrintedRow]]] = defaultdict(list)
            for number, page in enumerate(pages):
                for row in self._edge_rows(page):
                    by_height[round(row.baseline)].append((number, row))
            printed = Counter(round(row.baseline) for row in itertools.chain(*pages))
            left_out: set[tuple[int, PrintedRow]] = set()
            for height, found in by_height.items():
                heads = running_heads([row.text for _, row in found], least=2)
                small = [(number, row) for number, row in found if row.size not in self._heading_sizes]
                count = sum(
                    row.text in heads
                    or is_page_number(row.text)
                    or (number > 0 and _repeats_name(row, names))
                    for number, row in small
                )
                if 2 * count > printed[height] or (count > 1 and 2 * count == printed[height]):
                    left_out.update(small)
                elif len(found) == len(pages) > 2 and len({row.text for _, row in found}) == 1:
                    left_out.update(found[1:])  # The title, in large type above every page.
            pages = [[row for row in page if (at, row) not in left_out] for at, page in enumerate(pages)]
        return pages

    def _edge_rows(self, page: Page) -> Iterator[PrintedRow]:
        """The highest and lowest rows, unless they stand as close to the next as the body's rows do."""
        heights = sorted({round(row.baseline) for row in page})
        for row in page:
            height = round(row.baseline)
            if height in (heights[0], heights[-1]):
                gap = min((abs(height - other) for other in heights if other != height), default=math.inf)
                if gap > 1.15 * self._step or row.size != self.size or is_page_number(row.text):
                    yield row

    def without_footnotes(self, page: Page) -> Page:
        small = list(itertools.takewhile(lambda row: row.size < _FOOTNOTE_SIZE * self.size, reversed(page)))
        places = range(len(page) - len(small), len(page)) if len(small) < len(page) else ()
        return page[: next((at for at in places if _FOOTNOTE_START.match(page[at].text)), len(page))]

    def blocks(self, pages: Sequence[Page], outline: dict[int, list[_Bookmark]]) -> list[Block]:
        blocks: list[Block] = []
        above: PrintedRow | None = None
        for number, page in enumerate(pages):
            margin = min((row.left for row in page), default=0)
            for place, (row, level) in enumerate(self._with_levels(page, outline.get(number, []))):
                text = _BULLET.sub("", row.text)
                if not above or level != blocks[-1].level or text != row.text:
                    goes_on = False
                elif level is not None:
                    goes_on = place > 0 and 0 < above.baseline - row.baseline < 1.8 * row.size
                else:
                    goes_on = self._goes_on(above, row, margin if place == 0 else None)
                if goes_on:
                    blocks[-1].rows.append(text)
                elif text:
                    blocks.append(Block([text], level, is_one_paragraph=True))
                above = row if text else None
        # A whole paragraph in large type is no heading.
        return [
            block._replace(level=None) if len(block.text) > _LONGEST_HEADING else block for block in blocks
        ]

    def _goes_on(self, above: PrintedRow, row: PrintedRow, new_margin: float | None) -> bool:
        """Whether a row carries on the paragraph above. `new_margin` is given for a page's first row."""
        if abs(row.size - above.size) > 0.1 * self.size or is_chapter_row(above.text):
            return False
        is_open = is_unfinished(above.text)
        if ends_in_broken_word(above.text) or (is_open and row.text[0].islower()):
            return True
        step = above.baseline - row.baseline
        if is_chapter_row(row.text) or (new_margin is None and step > 1.25 * self._step):
            return False
        indent = row.left - (above.left if new_margin is None else new_margin)
        if _INDENT * self.size < indent < self._width / 2 and not is_open:
            return False
        # A paragraph has ended where the next word would have fitted on the row.
        next_word = (len(row.text.partition(" ")[0]) + 1) * (row.right - row.left) / len(row.text)
        room = self._width - (above.right - above.left)
        return room < next_word + (0.25 if is_open else 0.08) * self._width

    def _with_levels(self, page: Page, bookmarks: list[_Bookmark]) -> Iterator[tuple[PrintedRow, int | None]]:
        """A bookmark marks the rows that print its title, and is itself the heading if none does."""
        levels = [
            self._heading_sizes.index(row.size) + 1
            if row.size in self._heading_sizes and letters_of(row.text)
            else None
            for row in page
        ]
        unprinted: dict[int, list[_Bookmark]] = defaultdict(list)
        for bookmark in bookmarks:
            top = (bookmark.height or math.inf) + self.size
            start = next((place for place, row in enumerate(page) if row.baseline <= top), 0)
            if places := _rows_printing(bookmark.title, page):
                for place in places:
                    levels[place] = levels[place] or len(self._heading_sizes) + bookmark.level
            elif not any(levels[max(0, start - 1) : start + 2]):
                unprinted[start].append(bookmark)
        for place, row in enumerate(page):
            for bookmark in unprinted[place]:
                yield row._replace(text=bookmark.title), len(self._heading_sizes) + bookmark.level
            yield row, levels[place]


def _repeats_name(row: PrintedRow, names: set[str]) -> bool:
    """Whether it repeats the title or a heading, with or without its page's number."""
    name = letters_of(row.text)
    return name in names or name.strip("0123456789") in names


def _rows_printing(title: str, page: Page) -> range:
    wanted = letters_of(title)
    names = [letters_of(row.text) for row in page]
    for first, count in itertools.product(range(len(page)), (1, 2, 3)):
        printed = "".join(names[first : first + count])
        if wanted and names[first] and wanted in (printed, printed.lstrip("0123456789")):
            return range(first, min(first + count, len(page)))
    return range(0)
