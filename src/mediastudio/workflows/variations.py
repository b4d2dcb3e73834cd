"""Turning a filled-in form and a table into a workflow of one step."""

import re
from collections.abc import Sequence

from mediastudio.backends.models import Model
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.prompt_lists import PROMPT_HEADINGS, columns_by_field
from mediastudio.workflows.templates import compared, escaped, escaped_texts, placeholders_in, unused_name
from mediastudio.workflows.workflow import RowTable, Sheet, Workflow, WorkflowStep, step_id_for


def variations_sheet(model: Model, values: Values, table: RowTable) -> Sheet:
    """A column fills the field of its name, and the form's own value fills that column's empty cells."""
    form = Form(model.input_schema or {})
    columns = [column for column in table.columns if not re.search("[{}]", column)]
    step_input: Values = escaped_texts(values)
    matched = columns_by_field(form, columns)
    if prompt := form.prompt:
        template = _with_columns(form.prompt_of(values), columns)
        if placeholders_in(template):
            step_input[prompt.name] = template
            matched.pop(prompt.name, None)
        elif column := matched.get(prompt.name) or _prompt_column(columns, taken=[*matched.values()]):
            matched[prompt.name] = column
    named = {placeholder.name for placeholder in placeholders_in(step_input)}
    inputs = {
        column: values[name]
        for name, column in matched.items()
        if values.get(name) not in (None, "") and compared(column) not in named
    }
    step = WorkflowStep(
        id=unused_name(step_id_for(model.kind), taken=table.columns),
        model=model.id,
        input=step_input | {name: f"{{{column}}}" for name, column in matched.items()},
    )
    return Sheet(Workflow(f"{model.name} variations", steps=(step,), inputs=inputs), table)


def _prompt_column(columns: Sequence[str], taken: Sequence[str]) -> str | None:
    """A table of one column is a list of prompts, whatever its heading."""
    free = [column for column in columns if column not in taken]
    named = (column for column in free if compared(column) in PROMPT_HEADINGS)
    return next(named, free[0] if free and len(columns) == 1 else None)


def _with_columns(prompt: str, columns: Sequence[str]) -> str:
    """The prompt as a template. Braces around anything but a column's name are the prompt's own."""
    known = {compared(column) for column in columns}
    parts = re.split(r"(\{[^{}]*\})", prompt)
    return "".join(
        part if place % 2 and compared(part[1:-1]) in known else escaped(part)
        for place, part in enumerate(parts)
    )
