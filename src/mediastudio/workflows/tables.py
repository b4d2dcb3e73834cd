"""Making a table of rows from lines of cells, from a spreadsheet's clipboard, or from objects."""

import itertools
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from mediastudio.catalog.csv_tables import TITLE_ROWS, Rows
from mediastudio.errors import StudioError
from mediastudio.workflows.templates import compared
from mediastudio.workflows.workflow import MOST_COLUMNS, MOST_ROWS, Row, RowTable, cell_text

MOST_CHARACTERS = 30_000_000
MOST_LINES = MOST_ROWS + TITLE_ROWS  # A reader can stop once it has more, since they are too many.
TOO_MANY_ROWS = f"it has over {MOST_ROWS:,} rows, which is the most that a workflow takes"
TOO_MANY_COLUMNS = f"it has over {MOST_COLUMNS} columns, which is the most that a workflow takes"

_LONGEST_NAME = 200
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)
# A spreadsheet puts quotes only around a cell that needs them, so any others are the cell's own.
_PASTED_CELL = re.compile(r'(?:"(?=[^"]*[\t\n]|[^"]*"")((?:[^"]|"")*+)"|([^\t\n]*))(\t|\n|\Z)')


def cells_in_text(text: str) -> list[list[str]]:
    """The block of cells in text that was copied from a spreadsheet. All its rows are equally wide."""
    if len(text) > MOST_CHARACTERS:
        raise _too_much_pasted(f"it has over {MOST_CHARACTERS:,} characters")
    rows: list[list[str]] = [[]]
    for cell in _PASTED_CELL.finditer(re.sub(r"\r\n?", "\n", text).rstrip("\n")):
        quoted, plain, ending = cell.groups()
        rows[-1].append(plain if quoted is None else quoted.replace('""', '"'))
        if len(rows[-1]) > MOST_COLUMNS or len(rows) > MOST_LINES:
            raise _too_much_pasted(TOO_MANY_ROWS if len(rows) > MOST_LINES else TOO_MANY_COLUMNS)
        if not ending:
            break
        if ending == "\n":
            rows.append([])
    width = max(map(len, rows))
    return [[*cells, *[""] * (width - len(cells))] for cells in rows]


def table_of_objects(objects: Sequence[Mapping[str, Any]]) -> RowTable:
    """A row for each object, and a column for each key that any of them has."""
    if len(objects) > MOST_ROWS:
        raise StudioError("too_large", f"A workflow takes at most {MOST_ROWS:,} rows.")
    columns: dict[str, str] = {}  # As each was first spelled, by the way it is compared.
    rows = []
    for number, given in enumerate(objects, 1):
        cells = {compared(key): cell_text(value) for key, value in given.items()}
        if len(cells) < len(given) or "" in cells:
            raise StudioError("invalid_input", f"Row {number} has a blank key, or one key in two spellings.")
        columns |= {compared(key): key.strip() for key in given if compared(key) not in columns}
        if len(columns) > MOST_COLUMNS:
            raise StudioError("too_large", f"A workflow takes at most {MOST_COLUMNS} columns.")
        rows.append(cells)
    return numbered_table(columns.values(), ([cells.get(name, "") for name in columns] for cells in rows))


def numbered_table(columns: Iterable[str], rows: Iterable[Sequence[str]]) -> RowTable:
    return RowTable(tuple(columns), tuple(Row(str(n), tuple(cells)) for n, cells in enumerate(rows, 1)))


def headed_table(lines: Rows, heading_at: int) -> RowTable:
    """The table under one of the lines, without empty columns. Raises `ValueError` if it is not usable."""
    heading, *rows = ([cell.strip() for cell in cells] for _, cells in lines[heading_at:])
    used = sorted({place for cells in (heading, *rows) for place in filled_places(cells)})
    if len(used) > MOST_COLUMNS:
        raise ValueError(TOO_MANY_COLUMNS)
    heading, *rows = ([cells[at] if at < len(cells) else "" for at in used] for cells in (heading, *rows))
    if len(used) > 1:  # Tables that were joined, or saved page by page, have their heading again.
        rows = [cells for cells in rows if cells != heading]
    if _ends_in_total(rows):
        rows.pop()
    if len(rows) > MOST_ROWS:
        raise ValueError(TOO_MANY_ROWS)
    return numbered_table(_column_names(heading), rows)


def heading_place(lines: Rows, wanted: Collection[str] = ()) -> int:
    """The place of the heading among lines that are not empty. Those above it are a title.

    `wanted` are the names that a workflow uses. The line that has the most of them is the heading.
    """
    counts = [count_wanted(cells, wanted) for _, cells in lines[:TITLE_ROWS]]
    likeliest = _place_by_shape(lines)
    return likeliest if counts[likeliest] == max(counts) else counts.index(max(counts))


def count_wanted(cells: Sequence[str], wanted: Collection[str]) -> int:
    return len({compared(cell) for cell in cells if len(cell) < _LONGEST_NAME}.intersection(wanted))


def filled_places(cells: Sequence[str]) -> list[int]:
    return [place for place, cell in enumerate(cells) if cell.strip()]


def _place_by_shape(lines: Rows) -> int:
    top = [(number, filled_places(cells)) for number, cells in lines[:TITLE_ROWS]]
    widest = max(len(filled) for _, filled in top)
    last_column = max(filled[-1] for _, filled in top)
    for place, (_, filled) in enumerate(top):
        # A heading may have blanks, so a lone cell over the last column is one.
        is_lone = len(filled) == 1 < widest and filled[0] < last_column
        if not is_lone and not _is_in_title_block(top[place:], widest):
            return place
    return 0


def _is_in_title_block(lines: list[tuple[int, list[int]]], widest: int) -> bool:
    """Whether it starts with narrow lines, such as `Printed,3 March`, that an empty line sets apart."""
    for (number, filled), (next_number, _) in itertools.pairwise(lines):
        if len(filled) > 1 and len(filled) >= widest - (widest > 3):
            return False
        if next_number > number + 1:
            return widest > 1
    return False


def _ends_in_total(rows: list[list[str]]) -> bool:
    """An item may be called Total, so that line must also have the sum of a column."""
    if len(rows) < 3 or not any(map(_TOTAL.fullmatch, rows[-1])):
        return False
    for column in zip(*rows, strict=True):
        *amounts, total = map(_amount_in, column)
        if total and abs(sum(amounts) - total) < Decimal("0.01") * len(amounts):
            return True
    return False


def _amount_in(cell: str) -> Decimal:
    """Zero if it has no number. A point or a comma before three digits counts thousands."""
    number = re.search(r"(-?\d[\d,. \xa0']{0,30}?)(?:[.,](\d\d?))?(?![\d,.]?\d)(?![ \xa0']\d)", cell)
    return Decimal(re.sub(r"[^-\d]", "", number[1]) + f".{number[2] or 0}") if number else Decimal(0)


def _column_names(heading: list[str]) -> list[str]:
    names = [" ".join(cell.split()) or f"column {number}" for number, cell in enumerate(heading, 1)]
    seen = set()
    for name in names:
        if compared(name) in seen:
            raise ValueError(f"two of its columns are called {name[:80]}. Rename one of them")
        seen.add(compared(name))
    return names


def _too_much_pasted(cause: str) -> StudioError:
    return StudioError("too_large", f"Cannot paste this: {cause}.")
