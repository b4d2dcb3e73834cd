"""Reading a table of rows from CSV, TSV or pasted text. What cannot be read raises `ValueError`."""

import itertools
import re
from collections.abc import Collection
from typing import NamedTuple

from mediastudio.catalog.csv_tables import check_quotes, rows_in
from mediastudio.workflows.tables import (
    MOST_CHARACTERS,
    MOST_LINES,
    TOO_MANY_COLUMNS,
    TOO_MANY_ROWS,
    cells_in_text,
    count_wanted,
    filled_places,
    headed_table,
    heading_place,
)
from mediastudio.workflows.workflow import RowTable

_SEPARATORS = "\t;,|"  # Where two fit equally well, the earlier is the less likely to be part of the words.
_WIDEST_LINE = 16_384  # A spreadsheet may save this many cells, all but a few of them empty.
_SAMPLED_LINES = 200
_SAMPLED_CHARACTERS = 100_000  # Fewer than `csv` allows in one cell, which a wrong separator may never end.
_NAMED_SEPARATOR = re.compile(r'"?sep=(.)"?[\t;, ]*(?=\n)', re.IGNORECASE)  # Excel's first line.
_NUMBER = re.compile(r"\s*[-+]?\d+([.,]\d+)?\s*")


class _Reading(NamedTuple):
    """How well a separator explains the first lines. The greater reading is the better."""

    wanted_names: int
    is_regular: bool
    earliness: int
    regularity: float
    width: int


def table_in_csv(text: str, usual_separator: str = ",", wanted: Collection[str] = ()) -> RowTable:
    """`usual_separator` is what a table of one column would have been saved with."""
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"it has over {MOST_CHARACTERS:,} characters")
    if "\0" in text:
        raise ValueError("it is not UTF-8 text. Save it as UTF-8")
    text = _without_fence(text)
    named = _NAMED_SEPARATOR.match(text)
    text = text[named.end() :] if named else text
    found = named[1] if named else _separator_in(text, wanted)
    separator = found or usual_separator
    lines = list(itertools.islice(rows_in(text, separator, skip_spaces=bool(found)), MOST_LINES + 1))
    if not lines:
        raise ValueError("it is empty")
    if len(lines) > MOST_LINES:
        raise ValueError(TOO_MANY_ROWS)
    if max(len(cells) for _, cells in lines) > _WIDEST_LINE:
        raise ValueError(TOO_MANY_COLUMNS)
    check_quotes(text, separator, skip_spaces=bool(found))
    if not found:  # With one column, a separator is part of the words.
        lines = [(number, [separator.join(cells)]) for number, cells in lines]
    heading_at = heading_place(lines, wanted)
    width = len(lines[heading_at][1])
    for number, cells in lines[heading_at:]:
        if filled_places(cells[width:]):
            advice = "Put quotes around a cell that holds the separator"
            raise ValueError(f"line {number} has more columns than the heading. {advice}")
    return headed_table(lines, heading_at)


def table_in_pasted(text: str, wanted: Collection[str] = ()) -> RowTable:
    """Cells from a spreadsheet have tabs between them. Other text is one column, unless it is a CSV's."""
    text = _without_fence(re.sub(r"\r\n?", "\n", text))
    first_line = text.lstrip().partition("\n")[0]
    if "\t" not in text and any(separator in first_line for separator in _SEPARATORS):
        return table_in_csv(text, wanted=wanted)
    lines = [(number, cells) for number, cells in enumerate(cells_in_text(text), 1) if filled_places(cells)]
    if not lines:
        raise ValueError("it is empty")
    return headed_table(lines, heading_place(lines, wanted))


def _without_fence(text: str) -> str:
    """A table that was copied from a chat or a README has a line of backticks on each side."""
    if not text.startswith("```"):
        return text
    return "\n" + text.partition("\n")[2].rstrip().removesuffix("```")


def _separator_in(text: str, wanted: Collection[str]) -> str | None:
    """None for a table of one column."""
    sample = text[:_SAMPLED_CHARACTERS]
    readings = {each: reading for each in _SEPARATORS if (reading := _reading(sample, each, wanted))}
    return max(readings, key=readings.__getitem__, default=None)


def _reading(sample: str, separator: str, wanted: Collection[str]) -> _Reading | None:
    lines = list(itertools.islice(rows_in(sample, separator, skip_spaces=True), _SAMPLED_LINES))
    if not lines:
        return None
    place = heading_place(lines, wanted)
    heading, *rows = (cells for _, cells in lines[place:])
    if len(heading) < 2:
        return None
    wanted_names = count_wanted(heading, wanted)
    regularity = sum(len(cells) == len(heading) for cells in rows) / len(rows) if rows else 1
    # A lone first cell is a title only if a table follows it. Otherwise it heads words with commas in them.
    if place and len(lines[0][1]) == 1 and not wanted_names:
        is_set_apart = lines[place][0] > lines[place - 1][0] + 1
        written = sample.split("\n")[lines[place][0] - 1]
        is_prose = f"{separator} " in written or any(map(_NUMBER.fullmatch, heading))
        if not rows or regularity < 0.5 or (is_prose and not (is_set_apart and regularity == 1)):
            return None
    return _Reading(
        wanted_names, regularity >= 0.5, earliness=-place, regularity=regularity, width=len(heading)
    )
