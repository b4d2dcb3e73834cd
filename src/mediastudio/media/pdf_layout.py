"""Finding headings, lists and tables on a page that only says where each word stands."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mediastudio.media.markdown_escape import escape_inline

_BULLET = re.compile(r"^[•◦▪▫‣●○■□\uf0b7\uf0a7]\s*")  # The last two are Word's, from its symbol fonts.
_NUMBER = re.compile(r"\d{1,3}[.)]")
_HEADING_SIZES = (1.35, 1.15)  # As multiples of the body's size.
_LONGEST_HEADING = 120
# As multiples of the line's size.
_COLUMN_GAP = 0.8
_PARAGRAPH_STEP = 1.6


class PageWord(NamedTuple):
    text: str
    left: float
    right: float


class PageLine(NamedTuple):
    words: Sequence[PageWord]
    size: float
    baseline: float

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def page_markdown(lines: Sequence[PageLine], top_level: int) -> str:
    """Its largest headings get `top_level`."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    blocks = []
    for is_table, runs in itertools.groupby(_tables_and_lines(lines), lambda run: len(run) > 1):
        if is_table:
            blocks += [_table(rows) for rows in runs]
        else:
            blocks += _prose([line for [line] in runs], sizes.most_common(1)[0][0], top_level)
    return "\n\n".join(blocks)


def _cells(line: PageLine) -> list[PageWord]:
    cells = [line.words[0]]
    for word in line.words[1:]:
        last = cells[-1]
        if max(word.left - last.right, last.left - word.right) > _COLUMN_GAP * line.size:
            cells.append(word)
        else:
            cells[-1] = PageWord(
                f"{last.text} {word.text}", min(last.left, word.left), max(last.right, word.right)
            )
    return cells


def _tables_and_lines(lines: Sequence[PageLine]) -> Iterator[list[PageLine]]:
    """In a narrow justified column, lines of two words line up too, but fill it as their neighbours do."""
    at = 0
    for run in _aligned_runs(lines):
        neighbours = [*lines[max(0, at - 1) : at], *lines[at + len(run) : at + len(run) + 1]]
        is_sparse = all(len(line.words) <= 3 for line in run)
        if is_sparse and any(_same_edges(run[0], line) for line in neighbours):
            yield from ([line] for line in run)
        else:
            yield run
        at += len(run)


def _same_edges(a: PageLine, b: PageLine) -> bool:
    return max(abs(a.words[0].left - b.words[0].left), abs(a.words[-1].right - b.words[-1].right)) < 3


def _aligned_runs(lines: Sequence[PageLine]) -> list[list[PageLine]]:
    """Lines whose columns stand under each other come together, and any other comes alone."""
    runs: list[list[PageLine]] = []
    above: list[PageWord] = []
    for line in lines:
        is_item = _BULLET.match(line.text) or _NUMBER.fullmatch(line.words[0].text)
        cells = [] if is_item else _cells(line)
        if len(cells) == len(above) > 1 and _share_columns(cells, above):
            runs[-1].append(line)
        else:
            runs.append([line])
        above = cells
    return runs


def _share_columns(row: list[PageWord], above: list[PageWord]) -> bool:
    """Each pair shares an edge or a middle, which the wide spaces of justified text do not."""
    pairs = ((a.left - b.left, a.right - b.right) for a, b in zip(row, above, strict=True))
    return all(min(abs(left), abs(right), abs(left + right) / 2) < 2 for left, right in pairs)


def _table(lines: Sequence[PageLine]) -> str:
    rows = [[escape_inline(cell.text).replace("|", r"\|") for cell in _cells(line)] for line in lines]
    rows.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _prose(lines: Sequence[PageLine], body_size: float, top_level: int) -> Iterator[str]:
    for block in _paragraphs(lines):
        text = " ".join(line.text for line in block)
        levels = (n for n, scale in enumerate(_HEADING_SIZES) if block[0].size >= scale * body_size > 0)
        if (level := next(levels, None)) is not None and len(text) <= _LONGEST_HEADING:
            yield f"{'#' * (top_level + level)} {escape_inline(text)}"
        else:
            yield "\n".join(_line_markdown(line) for line in block)


def _line_markdown(line: PageLine) -> str:
    return _BULLET.sub("- ", re.sub(r"^(?=#+ |>)", r"\\", escape_inline(line.text)))


def _paragraphs(lines: Sequence[PageLine]) -> Iterator[list[PageLine]]:
    steps = [above.baseline - line.baseline for above, line in itertools.pairwise(lines)]
    # Double-spaced text has no step as small as an ordinary line's.
    usual = min((step for step in steps if step > 0), default=0) if len(steps) > 2 else 0
    block = [lines[0]]
    for line, step in zip(lines[1:], steps, strict=True):
        if abs(line.size - block[-1].size) > 0.5 or step > max(_PARAGRAPH_STEP * line.size, 1.2 * usual):
            yield block
            block = []
        block.append(line)
    yield block
