"""Finding the paths that a sheet spells out in full, so that library files can take their place."""

import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from mediastudio.catalog.form import Form, replaced
from mediastudio.errors import Location
from mediastudio.jobs.task_kind import StepForm
from mediastudio.library.asset import is_asset_id
from mediastudio.workflows.filling import field_at
from mediastudio.workflows.source_files import is_link, path_named
from mediastudio.workflows.templates import Placeholder, compared, parse_template, placeholders_in, texts_in
from mediastudio.workflows.workflow import Sheet, WorkflowStep


def with_paths_replaced(
    sheet: Sheet, forms: Sequence[StepForm | None], name_for: Callable[[Path], str]
) -> Sheet:
    """Replaces each path that is a step's fixed value, an input or a cell.

    A path that is put together from parts stays, and so does one that some step also reads as words.
    """

    def changed(text: Any, folder: Path | None) -> Any:
        name = text.strip() if isinstance(text, str) else ""
        is_path = name and not (is_link(name) or is_asset_id(name))
        return name_for(path) if is_path and (path := path_named(name, folder)) else text

    workflow = sheet.workflow
    as_files: set[str] = set()
    as_words = {each.name for each in placeholders_in(workflow.save)}
    steps = []
    for step, form in zip(workflow.steps, forms, strict=True):
        file_places = _file_places(step, form)
        fixed = {}
        for place, text in texts_in(step.input):
            match parse_template(text) if place in file_places else None:
                case (str(path),):
                    fixed[place] = name if (name := changed(path, sheet.folder)) != path else text
                case (Placeholder(name=name),):
                    as_files.add(name)
                case _:
                    as_words |= {each.name for each in placeholders_in(text)}
        steps.append(dataclasses.replace(step, input=replaced(step.input, fixed)))
    names = as_files - as_words
    inputs = {
        name: changed(value, sheet.folder) if compared(name) in names else value
        for name, value in workflow.inputs.items()
    }
    table = sheet.table
    holds_files = [compared(column) in names for column in table.columns]
    rows = []
    for row in table.rows:
        cells = zip(row.cells, holds_files, strict=True)
        rows.append(
            row._replace(cells=tuple(changed(t, table.folder) if is_file else t for t, is_file in cells))
        )
    return dataclasses.replace(
        sheet,
        workflow=dataclasses.replace(workflow, steps=tuple(steps), inputs=inputs),
        table=dataclasses.replace(table, rows=tuple(rows)),
    )


def _file_places(step: WorkflowStep, form: StepForm | None) -> set[Location]:
    if form is None:
        return set()
    root = Form(form.model.input_schema or {}).root
    return {
        (name, *inner)
        for name, value in step.input.items()
        for inner, _text in texts_in(value)
        if (field := root.child(form.other_names.get(name, name)))
        and field_at(field, value, inner).file_media is not None
    }
