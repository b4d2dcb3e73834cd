"""Reading a table of rows from an XLSX workbook. What cannot be read raises `ValueError`."""

import dataclasses
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mediastudio.catalog.csv_tables import TITLE_ROWS, Rows
from mediastudio.workflows.number_formats import shown
from mediastudio.workflows.tables import (
    MOST_LINES,
    TOO_MANY_ROWS,
    count_wanted,
    filled_places,
    headed_table,
    heading_place,
)
from mediastudio.workflows.workflow import RowTable

MOST_MARKUP_BYTES = 60_000_000
_MOST_CELLS_LOOKED_AT = 10_000_000  # A cell with only a colour, far to the right, makes its whole row long.


class _Refusal(ValueError):
    """Tells our own reasons from the errors that a damaged workbook causes."""


def table_in_workbook(path: Path, wanted: Collection[str] = ()) -> RowTable:
    """From the sheet whose heading has the most `wanted` names, or else the one that was showing."""
    with _opened(path, for_values=True) as book:
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        if not visible:
            raise _Refusal("it is empty")
        sheet = max(visible, key=lambda each: (*_promise_of(each, wanted), each is book.active))
        lines, valueless = _lines_of(sheet, most=MOST_LINES + 1)
    if len(lines) > MOST_LINES:
        raise _Refusal(TOO_MANY_ROWS)
    if valueless:
        _check_no_formulas(path, sheet.title, valueless)
    if not lines:
        raise _Refusal("it is empty")
    source = f"{path.name} ({sheet.title})" if len(visible) > 1 else path.name
    return dataclasses.replace(headed_table(lines, heading_place(lines, wanted)), source=source)


def _promise_of(sheet: Any, wanted: Collection[str]) -> tuple[int, int]:
    """How many of the names it has, and then whether it has more than a line, as a cover does not."""
    lines, _valueless = _lines_of(sheet, most=TITLE_ROWS)
    return max((count_wanted(cells, wanted) for _, cells in lines), default=0), min(len(lines), 2)


@contextmanager
def _opened(path: Path, for_values: bool) -> Iterator[Any]:
    import openpyxl

    # It warns of the parts that it would lose in saving, and we never save.
    warnings.filterwarnings("ignore", module="openpyxl")
    with path.open("rb") as file:
        try:
            _check_unpacked_size(zipfile.ZipFile(file))
            yield openpyxl.load_workbook(file, read_only=True, data_only=for_values, keep_links=False)
        except _Refusal:
            raise
        except Exception as error:  # Damage comes out of openpyxl as almost any kind of error.
            raise _Refusal("it is damaged, has a password, or is not an XLSX workbook") from error


def _check_unpacked_size(archive: zipfile.ZipFile) -> None:
    """zipfile never unpacks more than the sizes that are stated here. Pictures are not unpacked at all."""
    pictures = (each for each in archive.infolist() if each.filename.startswith("xl/media/"))
    # A part that only poses as a picture is found out by how well it packs.
    unread = sum(each.file_size for each in pictures if each.file_size < 20 * each.compress_size)
    if sum(each.file_size for each in archive.infolist()) - unread > MOST_MARKUP_BYTES:
        raise _Refusal(f"it unpacks to over {MOST_MARKUP_BYTES // 10**6} MB. Save the one sheet as CSV")


def _lines_of(sheet: Any, most: int) -> tuple[Rows, set[tuple[int, int]]]:
    """The lines that are not empty, and the rows and columns of the cells that are stored with no value."""
    from openpyxl.cell.read_only import EMPTY_CELL

    sheet.reset_dimensions()  # Many programs state a wrong size, which would cut the table short.
    lines: Rows = []
    valueless = set()
    looked_at = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        if (looked_at := looked_at + len(row) + 1) > _MOST_CELLS_LOOKED_AT:
            raise _Refusal(f"its sheet has over {_MOST_CELLS_LOOKED_AT:,} cells. Save it as CSV")
        cells = [""] * len(row)
        for place, cell in enumerate(row):
            if cell.value is not None:
                cells[place] = shown(cell.value, cell.number_format, sheet.parent.epoch)
            elif cell is not EMPTY_CELL and cell.data_type == "n":
                valueless.add((cell.row, cell.column))
        if filled_places(cells):
            lines.append((number, cells))
        if len(lines) == most:
            break
    return lines, valueless


def _check_no_formulas(path: Path, sheet_name: str, valueless: set[tuple[int, int]]) -> None:
    """A workbook that a script wrote has formulas that nothing has worked out, which would read as empty."""
    with _opened(path, for_values=False) as book:
        (sheet := book[sheet_name]).reset_dimensions()
        for cell in (cell for row in sheet.iter_rows() for cell in row):
            if cell.data_type == "f" and (cell.row, cell.column) in valueless:
                advice = "Open it in a spreadsheet program and save it again"
                raise _Refusal(f"the formula in {cell.coordinate} has not been worked out. {advice}")
