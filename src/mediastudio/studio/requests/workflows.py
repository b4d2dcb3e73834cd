"""Turning a workflow's file, name or document, with rows and inputs, into a sheet that can be run."""

import dataclasses
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mediastudio.errors import StudioError
from mediastudio.library.amounts import first_few
from mediastudio.workflows.names import names_used
from mediastudio.workflows.templates import compared
from mediastudio.workflows.workflow import MOST_ROWS, Sheet, Workflow

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


async def sheet_for(
    studio: "Studio",
    workflow: str | Path | Mapping[str, Any],
    rows: Path | Sequence[Mapping[str, Any]] | None = None,
    inputs: Mapping[str, Any] | None = None,
    *,
    folder: Path | None,
) -> Sheet:
    """With no `rows`, a saved workflow or an example keeps its own.

    `folder` is where the paths in these arguments start. With none, as for an agent, a text is only a name.
    """
    from mediastudio.workflows.document import read_workflow
    from mediastudio.workflows.tables import table_of_objects

    if isinstance(workflow, Mapping):
        sheet = Sheet(read_workflow(dict(workflow)), folder=folder)
    elif folder and (isinstance(workflow, Path) or os.path.isfile(os.path.expanduser(workflow))):  # noqa: PTH111, PTH113
        sheet = await studio.sheets.read_file(folder / Path(workflow).expanduser())
    else:
        sheet = await _sheet_called(studio, str(workflow), may_be_file=folder is not None)
    if isinstance(rows, Path):
        table = await studio.sheet_sources.rows_from_path(rows.expanduser(), workflow=sheet.workflow)
        sheet = dataclasses.replace(sheet, table=table)
    elif rows is not None:
        sheet = dataclasses.replace(sheet, table=dataclasses.replace(table_of_objects(rows), folder=folder))
    _check_inputs(sheet.workflow, inputs or {})
    return dataclasses.replace(sheet, overrides=dict(inputs or {}), overrides_folder=folder)


def overridden_inputs_remark(sheet: Sheet) -> str | None:
    """What to tell someone whose input for this run will not be used where they expect it."""
    columns = {compared(column) for column in sheet.table.columns}
    if names := [name for name in sheet.overrides if compared(name) in columns]:
        return f"The table has its own {', '.join(names)}, so your value fills only the empty cells there."
    return None


def outside_files_remark(paths: Sequence[str], fate: str) -> str:
    """`fate` says what would become of them, as in `would go to CoreSpeed`."""
    return f"From outside the folders of the workflow and its rows, {first_few(paths)} {fate}."


def row_numbers(text: str) -> list[int]:
    """The rows in text such as `3`, `1,4` or `1-1000`."""
    numbers: list[int] = []
    for part in text.split(","):
        span = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-–]\s*([0-9]{1,9})\s*)?", part)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= MOST_ROWS:
            raise StudioError("invalid_input", f"Write rows as 3, 1,4 or 1-20, from 1 to {MOST_ROWS:,}.")
        numbers += range(int(span[1]), int(span[2] or span[1]) + 1)
    return numbers


async def _sheet_called(studio: "Studio", name: str, may_be_file: bool) -> Sheet:
    """A saved workflow comes before an example of the same name."""
    try:
        return await studio.sheets.get(name)
    except StudioError as error:
        if error.code != "workflow_not_found":
            raise
    examples = await studio.sheet_sources.examples()
    for example in examples:
        if compared(example.workflow.name) == compared(name):
            return example
    saved = [each.name for each in await studio.sheets.listing()]
    known = ", ".join(dict.fromkeys([*saved[:12], *(example.workflow.name for example in examples)]))
    wanted = "file or workflow" if may_be_file else "workflow"
    raise StudioError(
        "workflow_not_found", f"There is no {wanted} “{name[:200]}”. The workflows are: {known}."
    )


def _check_inputs(workflow: Workflow, inputs: Mapping[str, Any]) -> None:
    """A misspelled input would leave the workflow's own value in force, and every row paid for in vain."""
    known = names_used(workflow)
    if not workflow.save:
        known.setdefault("name", "name")  # Its results are then saved under that.
    if unknown := [name for name in inputs if compared(name) not in known]:
        advice = f"It has: {', '.join(known.values())}." if known else "It has none."
        raise StudioError("invalid_input", f"{workflow.name} has no input {unknown[0][:80]}. {advice}")
