"""A workflow, a table of rows for it, and the two together as a sheet. All are plain data."""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from mediastudio.errors import StudioError
from mediastudio.jobs.job import DEFAULT_TASK

MOST_STEPS = 50
MOST_TAKES = 50
MOST_ROWS = 20_000
MOST_COLUMNS = 200
MOST_CELLS = 200_000  # Rows times steps.


@dataclass(frozen=True)
class WorkflowStep:
    id: str
    input: dict[str, Any] = field(default_factory=dict, hash=False)  # Each text in it is a template.
    model: str = ""
    task: str = DEFAULT_TASK
    takes: int = 1
    pick: bool = False


@dataclass(frozen=True)
class Workflow:
    name: str
    steps: tuple[WorkflowStep, ...] = ()
    inputs: dict[str, Any] = field(default_factory=dict, hash=False)  # Values for every row.
    save: dict[str, str] = field(default_factory=dict, hash=False)  # A file name's template, by step.
    description: str = ""


class Row(NamedTuple):
    id: str  # It stays the same when the row is edited or moved.
    cells: tuple[str, ...]  # One for each column.


@dataclass(frozen=True)
class RowTable:
    columns: tuple[str, ...] = ()
    rows: tuple[Row, ...] = (Row("1", ()),)  # With no table there is one row.
    source: str = ""  # What to call the file or the folder that it came from.
    folder: Path | None = None  # Where the paths in its cells start. With none, paths are refused.


@dataclass(frozen=True)
class Sheet:
    workflow: Workflow
    table: RowTable = RowTable()
    id: str = ""  # It is empty until the sheet is stored.
    folder: Path | None = None  # Where the paths in the workflow start. With none, paths are refused.
    overrides: dict[str, Any] = field(default_factory=dict, hash=False)  # Inputs for this run alone.
    overrides_folder: Path | None = None

    def first_row_as_inputs(self) -> Workflow:
        """A workflow's file has no table, so this is how one row goes with it."""
        cells = dict(zip(self.table.columns, self.table.rows[0].cells, strict=True))
        return dataclasses.replace(self.workflow, inputs=self.workflow.inputs | cells)

    def check_size(self) -> None:
        rows = len(self.table.rows)
        if rows > MOST_ROWS or len(self.table.columns) > MOST_COLUMNS:
            limit = f"{MOST_ROWS:,} rows and {MOST_COLUMNS} columns"
            raise StudioError("too_large", f"A workflow takes a table of at most {limit}.")
        if (cells := rows * len(self.workflow.steps)) > MOST_CELLS:
            limit = f"at most {MOST_CELLS:,} cells, which is its rows times its steps"
            raise StudioError("too_large", f"A workflow can have {limit}. This has {cells:,}.")


class ListedSheet(NamedTuple):
    id: str
    name: str
    description: str
    steps: int
    rows: int  # It is 0 for a workflow that has no table.

    @classmethod
    def of(cls, sheet: Sheet) -> "ListedSheet":
        rows = len(sheet.table.rows) if sheet.table.columns else 0
        workflow = sheet.workflow
        return cls(sheet.id, workflow.name, workflow.description, steps=len(workflow.steps), rows=rows)


@dataclass(frozen=True)
class Scope:
    """The part of a sheet to make. The default is all that is missing or out of date."""

    rows: tuple[int, ...] | None = None  # By their numbers, from 1.
    steps: tuple[str, ...] | None = None  # The steps that these need are made too.
    fresh: tuple[str, ...] = ()  # These steps get new takes, although they are made.


def step_id_for(kind: str) -> str:
    """What to call a step that makes this kind of file."""
    return {"image": "picture", "audio": "sound", "video": "video"}.get(kind, "result")


def cell_text(value: Any) -> str:
    """Any JSON value as a cell would hold it. The field that it goes into gives it a type again."""
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
