"""A workflow as the JSON of its file, and a sheet as the JSON that the library keeps."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mediastudio.catalog.csv_tables import reading
from mediastudio.catalog.parsing import parse_json
from mediastudio.catalog.validation import MAX_CHARACTERS, Unparsed, check
from mediastudio.errors import InvalidInput, Problem
from mediastudio.jobs.job import DEFAULT_TASK
from mediastudio.workflows.templates import compared, parse_template, texts_in
from mediastudio.workflows.workflow import (
    MOST_STEPS,
    MOST_TAKES,
    Row,
    RowTable,
    Sheet,
    Workflow,
    WorkflowStep,
)

Json = dict[str, Any]

STEP_ID = re.compile(r"\w(?:[\w .-]{0,58}\w)?")

_STEP_SCHEMA = {
    "type": "object",
    "required": ["id"],
    "additionalProperties": False,
    "properties": {
        "id": {"type": "string", "description": "Later steps name its result as {id}."},
        "model": {"type": "string", "minLength": 1, "maxLength": 300, "description": "A model's id."},
        "task": {"type": "string", "description": "In place of model: transcribe, ask, convert or film."},
        "input": {
            "type": "object",
            "description": "In a text, {x} is a column, an input or an earlier step.",
        },
        "takes": {"type": "integer", "minimum": 1, "maximum": MOST_TAKES},
        "pick": {"type": "boolean", "description": "Later steps wait until the person chooses a take."},
    },
}
WORKFLOW_SCHEMA: Json = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "Media Studio workflow",
    "type": "object",
    "required": ["steps"],
    "additionalProperties": False,
    "properties": {
        "$schema": {"type": "string"},
        "version": {"enum": [1]},
        "name": {"type": "string", "minLength": 1, "maxLength": 200},
        "description": {"type": "string", "maxLength": 2000},
        "inputs": {"type": "object", "description": "Values for every row. A column overrides one."},
        "steps": {"type": "array", "minItems": 1, "maxItems": MOST_STEPS, "items": _STEP_SCHEMA},
        "save": {
            "type": "object",
            "additionalProperties": {"type": "string", "minLength": 1, "maxLength": 300},
            "description": "By step, the name to export its result under, without the extension.",
        },
    },
}


def read_workflow(document: Any, default_name: str = "Workflow") -> Workflow:
    """Refuses an unknown key or a wrong value by its place."""
    if problems := check(WORKFLOW_SCHEMA, document) or list(_problems_in(document)):
        raise InvalidInput(problems)
    return _workflow_from({"name": default_name} | document)


def read_workflow_file(path: Path) -> Sheet:
    return Sheet(read_workflow(read_json_file(path), default_name=path.stem), folder=path.absolute().parent)


def read_json_file(path: Path) -> Any:
    with reading(path), path.open(encoding="utf-8-sig") as file:
        if len(text := file.read(MAX_CHARACTERS + 1)) > MAX_CHARACTERS:
            raise ValueError(f"it has over {MAX_CHARACTERS:,} characters")
        if isinstance(document := parse_json(text), Unparsed):
            raise ValueError(document.reason.removesuffix("."))
    return document


def workflow_json(workflow: Workflow) -> Json:
    """What is at its default is left out."""
    parts = {
        "description": workflow.description,
        "inputs": workflow.inputs,
        "steps": [_step_json(step) for step in workflow.steps],
        "save": workflow.save,
    }
    return {"version": 1, "name": workflow.name} | {key: part for key, part in parts.items() if part}


def sheet_json(sheet: Sheet) -> Json:
    table = sheet.table
    return {
        "workflow": workflow_json(sheet.workflow),
        "folder": sheet.folder and str(sheet.folder),
        "columns": table.columns,
        "rows": table.rows,
        "rows_source": table.source,
        "rows_folder": table.folder and str(table.folder),
    }


def sheet_from(sheet_id: str, stored: Json) -> Sheet:
    """Nothing is checked, since a sheet is stored at every stage of being written."""
    table = RowTable(
        columns=tuple(stored["columns"]),
        rows=tuple(Row(row_id, tuple(cells)) for row_id, cells in stored["rows"]),
        source=stored["rows_source"],
        folder=stored["rows_folder"] and Path(stored["rows_folder"]),
    )
    folder = stored["folder"] and Path(stored["folder"])
    return Sheet(_workflow_from(stored["workflow"]), table, id=sheet_id, folder=folder)


def _workflow_from(document: Json) -> Workflow:
    return Workflow(
        name=document["name"],
        steps=tuple(
            WorkflowStep(**step | {"takes": int(step.get("takes", 1))}) for step in document.get("steps", ())
        ),
        inputs=document.get("inputs", {}),
        save=document.get("save", {}),
        description=document.get("description", ""),
    )


def _step_json(step: WorkflowStep) -> Json:
    written: Json = {"id": step.id}
    written |= {"model": step.model} if step.task == DEFAULT_TASK else {"task": step.task}
    written["input"] = step.input
    written |= {"takes": step.takes} if step.takes != 1 else {}
    return written | ({"pick": True} if step.pick else {})


def _problems_in(document: Json) -> Iterator[Problem]:
    """What a schema cannot say."""
    step_ids = set()
    for place, step in enumerate(document["steps"]):
        if not STEP_ID.fullmatch(step["id"].strip()):
            yield Problem(("steps", place, "id"), "Must be up to 60 letters, digits, spaces and dashes.")
        elif compared(step["id"]) in step_ids:
            yield Problem(("steps", place, "id"), f"An earlier step is called {step['id']} too.")
        step_ids.add(compared(step["id"]))
        if ("model" in step) == ("task" in step):
            yield Problem(("steps", place), "Needs either a model or a task.")
        yield from _template_problems(step.get("input", {}), ("steps", place, "input"))
    input_names = set()
    for name in document.get("inputs", {}):
        if compared(name) in input_names:
            yield Problem(("inputs", name), "Another input has this name, in another letter case.")
        input_names.add(compared(name))
    for step_id, name in document.get("save", {}).items():
        if compared(step_id) not in step_ids:
            yield Problem(("save", step_id), "There is no such step.")
        if re.match(r"[/\\~]|[a-z]:", name, re.IGNORECASE) or ".." in re.split(r"[/\\]", name):
            yield Problem(("save", step_id), "Must be a name inside the folder that is exported to.")
    yield from _template_problems(document.get("save", {}), ("save",))


def _template_problems(value: Any, location: tuple[str | int, ...]) -> Iterator[Problem]:
    for place, text in texts_in(value, location):
        try:
            parse_template(text)
        except ValueError as error:
            yield Problem(place, str(error))
