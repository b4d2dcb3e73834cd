"""Reading a list of prompts: one a line, or the prompt column of a CSV file."""

from pathlib import Path

from mediastudio.catalog.csv_tables import Rows, Table, check_quotes, column_names, headed, reading, tables_in
from mediastudio.catalog.validation import MAX_CHARACTERS

PROMPT_HEADINGS = ("prompt", "prompts", "text")


def prompts_in_text(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def read_prompts(path: Path) -> list[str]:
    with reading(path), path.open(encoding="utf-8-sig") as file:
        if len(text := file.read(MAX_CHARACTERS + 1)) > MAX_CHARACTERS:
            raise ValueError(f"it has over {MAX_CHARACTERS:,} characters")
        is_table = path.suffix.lower() in (".csv", ".tsv")
        if not (prompts := _prompts_in_table(text) if is_table else prompts_in_text(text)):
            raise ValueError("it has no prompts")
    return prompts


def _prompts_in_table(text: str) -> list[str]:
    tables = tables_in(text)
    table = headed(tables, _heading_in) or _one_column(tables)
    check_quotes(text, table.separator)
    column = table.column_named(PROMPT_HEADINGS)
    return [prompt for cells in table.cells("prompt") if (prompt := cells[column].strip())]


def _heading_in(rows: list[list[str]]) -> int | None:
    return next(
        (at for name in PROMPT_HEADINGS for at, cells in enumerate(rows) if name in column_names(cells)), None
    )


def _one_column(tables: dict[str, Rows]) -> Table:
    for rows in tables.values():
        widths = {len(cells) for _, cells in rows}
        if len(rows) > 1 and len(widths) == 1 and max(widths) > 1:
            raise ValueError("it seems to have several columns. Put the heading prompt above the one to use")
    return Table(heading=["prompt"], rows=tables[","], separator=",")
