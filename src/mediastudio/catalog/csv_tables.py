"""A CSV file's rows, read with each separator in turn, so that its heading can tell which is meant."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from mediastudio.errors import StudioError

SEPARATORS = ",;\t|"
TITLE_ROWS = 10

Rows = list[tuple[int, list[str]]]  # Each with the number of its line.


class Table(NamedTuple):
    heading: list[str]
    rows: Rows
    separator: str

    def column_named(self, names: Sequence[str]) -> int:
        """The place of the column with the first of these names that the heading has. It must have one."""
        heading = column_names(self.heading)
        return next(heading.index(name) for name in names if name in heading)

    def cells(self, content: str) -> Iterator[list[str]]:
        """Each row, as wide as the heading. `content` is what to advise putting in quotes."""
        width = len(self.heading)
        for line, cells in self.rows:
            if width == 1:  # With one column, a separator is part of the words.
                cells = [self.separator.join(cells)]
            if "".join(cells[width:]).strip():
                advice = f"Put quotes around its {content}"
                raise ValueError(f"line {line} has more columns than the heading. {advice}")
            yield [*cells, *[""] * width][:width]


def column_names(cells: list[str]) -> list[str]:
    """A row's cells as headings are compared: `"Speaker_Name:"` is `speaker name`."""
    return [cell.strip().strip('"').strip(" :").lower().replace("_", " ") for cell in cells]


def as_text(cell: str) -> str:
    """A spreadsheet would run a formula, or read a number or a date, in anything not opened by a letter."""
    is_safe = not cell or (cell[0].isalpha() and cell.upper() not in ("TRUE", "FALSE"))
    return cell if is_safe else f"'{cell}"


def tables_in(text: str) -> dict[str, Rows]:
    return {separator: list(rows_in(text, separator)) for separator in SEPARATORS}


def headed(tables: dict[str, Rows], heading_in: Callable[[list[list[str]]], int | None]) -> Table | None:
    """The table with the widest heading. `heading_in` finds the heading among the first rows, if any."""
    found = (
        Table(heading=rows[place][1], rows=rows[place + 1 :], separator=separator)
        for separator, rows in tables.items()
        if (place := heading_in([cells for _, cells in rows[:TITLE_ROWS]])) is not None
    )
    return max(found, key=lambda table: len(table.heading), default=None)


def check_quotes(text: str, separator: str, skip_spaces: bool = False) -> None:
    """Refuses a quote that is never closed. It adds a last row, which such a quote would swallow."""
    *earlier, (_, last) = rows_in(f"{text}\nend", separator, skip_spaces)
    if last != ["end"]:
        raise ValueError(f"a quote after line {earlier[-1][0] if earlier else 0} is never closed")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns a `ValueError` into a refusal that names the file."""
    try:
        yield
    except UnicodeDecodeError:
        raise StudioError("invalid_input", f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, csv.Error) as error:
        raise StudioError("invalid_input", f"Cannot read {path.name}: {error}.") from None


def rows_in(text: str, separator: str, skip_spaces: bool = False) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty. With `skip_spaces`, a quote still opens a cell after a space."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=skip_spaces)
    return ((reader.line_num, cells) for cells in reader if "".join(cells).strip())
