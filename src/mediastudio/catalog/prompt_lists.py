"""Reading a list of prompts: one a line, or the prompt column of a CSV file."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mediastudio.catalog.csv_tables import Rows, Table, check_quotes, column_names, headed, reading, tables_in
from mediastudio.catalog.form import Form
from mediastudio.catalog.validation import MAX_CHARACTERS

PROMPT_HEADINGS = ("prompt", "prompts", "text")


class PromptTable(NamedTuple):
    prompts: list[str]
    other_columns: dict[str, list[str]]  # By heading, with a cell for each prompt.


def prompts_in_text(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def read_prompts(path: Path) -> list[str]:
    return read_prompt_table(path).prompts


def read_prompt_table(path: Path) -> PromptTable:
    with reading(path), path.open(encoding="utf-8-sig") as file:
        if len(text := file.read(MAX_CHARACTERS + 1)) > MAX_CHARACTERS:
            raise ValueError(f"it has over {MAX_CHARACTERS:,} characters")
        is_table = path.suffix.lower() in (".csv", ".tsv")
        table = _table_in(text) if is_table else PromptTable(prompts_in_text(text), other_columns={})
        if not table.prompts:
            raise ValueError("it has no prompts")
    return table


def columns_by_field(form: Form, columns: Sequence[str]) -> dict[str, str]:
    """The heading of the column that fills each field. A heading may be a field's name or its label."""
    by_heading = dict(zip(column_names([*columns]), columns, strict=True))
    matched = {}
    for spellings in ([field.name for field in form.fields], [field.label for field in form.fields]):
        for field, heading in zip(form.fields, column_names(spellings), strict=True):
            if heading in by_heading and field.name not in matched:
                matched[field.name] = by_heading.pop(heading)
    return matched


def _table_in(text: str) -> PromptTable:
    tables = tables_in(text)
    table = headed(tables, _heading_in) or _one_column(tables)
    check_quotes(text, table.separator)
    column = table.column_named(PROMPT_HEADINGS)
    rows = [[cell.strip() for cell in cells] for cells in table.cells("prompt") if cells[column].strip()]
    other_columns = {
        heading.strip(): [cells[place] for cells in rows]
        for place, heading in enumerate(table.heading)
        if place != column and heading.strip()
    }
    return PromptTable([cells[column] for cells in rows], other_columns)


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
