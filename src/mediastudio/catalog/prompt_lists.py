"""Reading a list of prompts: one a line, or the prompt column of a CSV file."""

import csv
import itertools
from pathlib import Path

from mediastudio.catalog.tables import Rows, check_quotes, tables_in
from mediastudio.catalog.validation import MAX_CHARACTERS
from mediastudio.errors import StudioError

_HEADINGS = ("prompt", "prompts", "text")
_TITLE_ROWS = 10


def prompts_in_text(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def read_prompts(path: Path) -> list[str]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise ValueError(f"it has over {MAX_CHARACTERS:,} characters")
        prompts = (
            _prompts_in_table(text) if path.suffix.lower() in (".csv", ".tsv") else prompts_in_text(text)
        )
        if not prompts:
            raise ValueError("it has no prompts")
    except UnicodeDecodeError:
        raise StudioError("invalid_input", f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, csv.Error) as error:
        raise StudioError("invalid_input", f"Cannot read {path.name}: {error}.") from None
    return prompts


def _prompts_in_table(text: str) -> list[str]:
    tables = tables_in(text)
    headed = [(found, separator) for separator, rows in tables.items() if (found := _heading(rows))]
    if not headed:
        if any(
            len(rows) > 1 and len({len(cells) for _, cells in rows}) == 1 < len(rows[0][1])
            for rows in tables.values()
        ):
            raise ValueError("it seems to have several columns. Put the heading prompt above the one to use")
        check_quotes(text, ",")
        return _column(tables[","], 0, 1, ",")
    (width, place, column), separator = max(headed, key=lambda pair: pair[0][0])
    check_quotes(text, separator)
    return _column(tables[separator][place + 1 :], column, width, separator)


def _heading(rows: Rows) -> tuple[int, int, int] | None:
    """The width of the heading row, its place among the rows, and the column of the prompts."""
    for name, (place, (_, cells)) in itertools.product(_HEADINGS, enumerate(rows[:_TITLE_ROWS])):
        names = [cell.strip().strip('"').lower() for cell in cells]
        if name in names:
            return len(cells), place, names.index(name)
    return None


def _column(rows: Rows, column: int, width: int, separator: str) -> list[str]:
    prompts = []
    for line, cells in rows:
        if width == 1:  # With one column, a separator is part of the words.
            cells = [separator.join(cells)]
        if "".join(cells[width:]).strip():
            raise ValueError(f"line {line} has more columns than the heading. Put quotes around its prompt")
        prompts += [cell.strip() for cell in cells[column : column + 1] if cell.strip()]
    return prompts
