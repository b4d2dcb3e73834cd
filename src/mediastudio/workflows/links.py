"""Which columns, values and earlier steps can fill a field, and which field each one fills."""

import mimetypes
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from mediastudio.backends.hosted import speech
from mediastudio.backends.models import Model
from mediastudio.catalog.fields import LOGO_HINT, Field, Kind
from mediastudio.catalog.form import Form, Values, branch_for
from mediastudio.catalog.parsing import parse_text
from mediastudio.catalog.schema import Schema
from mediastudio.catalog.validation import Unparsed
from mediastudio.jobs.job import DEFAULT_TASK
from mediastudio.jobs.task_kind import StepForm
from mediastudio.library.asset import is_asset_id
from mediastudio.timeline.palettes import read_palette
from mediastudio.workflows.edits import linked_name, missing_names
from mediastudio.workflows.filling import result_problem
from mediastudio.workflows.templates import compared, placeholders_in
from mediastudio.workflows.workflow import Sheet, WorkflowStep, cell_text

# Each step's form, or None for one whose model is not to be had.
StepForms = Sequence[StepForm | None]

_SAMPLED_ROWS = 20
_LONGEST_NAME = 60
_NAMES_BY_RESULT = {"image": "picture", "video": "clip", "audio": "sound"}
_NAMES_BY_TASK = {"transcribe": "words", "ask": "answer", "convert": "converted", "film": "film"}


class Link(NamedTuple):
    name: str
    source: Literal["column", "value", "step"]


class Use(NamedTuple):
    """A field that one column or value fills by itself, and which therefore gives it a type."""

    field: Field
    model: Model

    @property
    def is_voice(self) -> bool:
        return takes_library_voice(self.field, self.model)


def takes_library_voice(field: Field, model: Model) -> bool:
    """Other hosted models have voices of their own, which their schemas list."""
    return field.name == speech.VOICE and (model.is_local or speech.uses_library(model.id))


def row_links(sheet: Sheet) -> list[Link]:
    links = {compared(name): Link(name, "column") for name in sheet.table.columns}
    for name in sheet.workflow.inputs:
        links.setdefault(compared(name), Link(name, "value"))
    return [link for link in links.values() if linked_name(f"{{{link.name}}}")]


def links_for(sheet: Sheet, forms: StepForms, place: int, field: Field) -> list[Link]:
    """What a field of the step at `place` may take. For a file, the earlier steps come first."""
    earlier = zip(sheet.workflow.steps[:place], forms, strict=False)
    steps = [
        Link(step.id, "step") for step, form in earlier if form and not result_problem(form.gives, field)
    ]
    if field.file_media is None:
        return [link for link in row_links(sheet) if _may_fit(sheet, link, field)] + steps
    return steps + [link for link in row_links(sheet) if _may_name_files(sheet, link)]


def new_step(sheet: Sheet, forms: StepForms, form: StepForm, task: str = DEFAULT_TASK) -> WorkflowStep:
    """A step to follow the others, with its files and its text linked to what seems meant for them."""
    is_speech = form.model.category == "text-to-speech"
    name = _NAMES_BY_TASK.get(task) or ("speech" if is_speech else _NAMES_BY_RESULT.get(form.gives, task))
    model = form.model.id if task == DEFAULT_TASK else ""
    given = first_links(sheet, forms, len(sheet.workflow.steps), form)
    return WorkflowStep(id=name, input=given, model=model, task=task)


def first_links(sheet: Sheet, forms: StepForms, place: int, step_form: StepForm) -> Values:
    form = Form(step_form.model.input_schema or {})
    if step_form.model.id == "film":  # Its own files are music and a logo, and results belong in its shots.
        earlier = zip(sheet.workflow.steps[:place], forms, strict=False)
        seen = [step.id for step, each in earlier if each and each.gives in ("image", "video")]
        return {"shots": [{"file": f"{{{seen[-1]}}}"}]} if seen else {}
    by_name = {compared(link.name): link.name for link in row_links(sheet)}
    linked: dict[str, str] = {}
    # A model such as image-to-video is there to work on a file, even if its schema does not require one.
    source_kind = step_form.model.category.partition("-to-")[0]
    source = next((field for field in _by_need(form) if field.file_media == source_kind), None)
    for field in _by_need(form):
        name = by_name.get(compared(field.name)) or by_name.get(compared(field.label))
        if not name and field.file_media is not None and "mask" not in field.name and field.hint != LOGO_HINT:
            taken = list(linked.values())
            name = _nearest_file(sheet, forms, place, field, taken)
            if not name and (field.required or field is source):
                name = _file_column(sheet, field, taken)
        elif not name and field is form.prompt and step_form.gives != "text":
            name = _likely_text(sheet, forms[:place])
        if name:
            linked[field.name] = name
    lists = {field.name for field in form.fields if field.kind is Kind.LIST}
    return {key: [f"{{{name}}}"] if key in lists else f"{{{name}}}" for key, name in linked.items()}


def naming_column(sheet: Sheet) -> str | None:
    """The first column whose texts could name the rows' files: short, all different, and not files."""
    for link in row_links(sheet):
        if link.source == "column" and not _holds_files(sheet, link.name):
            place = sheet.table.columns.index(link.name)
            texts = {row.cells[place].strip().casefold() for row in sheet.table.rows}
            if len(texts) == len(sheet.table.rows) and all(0 < len(text) <= _LONGEST_NAME for text in texts):
                return link.name
    return None


def uses_in(sheet: Sheet, forms: StepForms) -> dict[str, Use]:
    """By a column's or a value's name, as compared: the first field that it fills by itself."""
    uses: dict[str, Use] = {}
    for step, step_form in zip(sheet.workflow.steps, forms, strict=True):
        for field, text in texts_by_field(step, step_form) if step_form else ():
            if step_form and (name := linked_name(text)):
                uses.setdefault(name, Use(field, step_form.model))
    return uses


def files_named(sheet: Sheet, forms: StepForms) -> list[str]:
    """The paths and the links that the workflow itself names, whatever rows it is given."""
    values = {compared(name): cell_text(value) for name, value in sheet.workflow.inputs.items()}
    named = []
    for step, step_form in zip(sheet.workflow.steps, forms, strict=True):
        for field, text in texts_by_field(step, step_form) if step_form else ():
            if field.file_media is not None:
                name = linked_name(text)
                named.append(values.get(name, "") if name else text)
    return [name for name in dict.fromkeys(named) if name.strip() and not is_asset_id(name)]


def inputs_schema(sheet: Sheet, forms: StepForms) -> Schema:
    """One form for a single run: a field for each column and value that the steps use."""
    uses = uses_in(sheet, forms)
    used = {each.name for each in placeholders_in([step.input for step in sheet.workflow.steps])}
    with_values = set(map(compared, sheet.workflow.inputs))
    properties = {}
    required = []
    for name in [*(link.name for link in row_links(sheet)), *missing_names(sheet)]:
        if compared(name) not in used:
            continue
        use = uses.get(compared(name))
        schema: Schema = {"type": "string"}
        if use and use.field.file_media is not None:
            schema["ui"] = {"field": use.field.file_media or "url"}
        elif use and use.field.kind in (Kind.CHOICE, Kind.INTEGER, Kind.NUMBER, Kind.BOOLEAN):
            schema = dict(use.field.schema)
        properties[name] = schema | {"title": name[:1].upper() + name[1:]}
        if (use is None or use.field.required) and compared(name) not in with_values:
            required.append(name)
    return {"type": "object", "properties": properties, "required": required}


def texts_by_field(step: WorkflowStep, step_form: StepForm) -> Iterator[tuple[Field, str]]:
    given = {step_form.other_names.get(name, name): value for name, value in step.input.items()}
    return _texts_in(Form(step_form.model.input_schema or {}).root, given)


def _texts_in(field: Field, value: Any) -> Iterator[tuple[Field, str]]:
    if isinstance(value, str):
        yield field, value
    elif isinstance(value, dict | list):
        field = (branch_for(field, value) if field.kind is Kind.UNION else None) or field
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(key, str):
                child = field.child(key)
            else:
                child = field.children[min(key, len(field.children) - 1)] if field.children else None
            yield from _texts_in(child, part) if child else ()


def _nearest_file(sheet: Sheet, forms: StepForms, place: int, field: Field, taken: list[str]) -> str | None:
    """An optional field takes only a result of its very kind, and no result is linked twice."""
    earlier = reversed(list(zip(sheet.workflow.steps[:place], forms, strict=False)))
    fitting = [
        (step.id, form.gives == field.file_media)
        for step, form in earlier
        if form and form.gives != "text" and step.id not in taken and not result_problem(form.gives, field)
    ]
    names = [name for name, is_exact in fitting if is_exact]
    if field.required:
        names += [name for name, _is_exact in fitting]
    return next(iter(names), None)


def _file_column(sheet: Sheet, field: Field, taken: list[str]) -> str | None:
    """A column whose file names are of the field's kind comes first."""
    columns = [name for name in sheet.table.columns if name not in taken and _holds_files(sheet, name)]
    kinds = {name: _kinds_named(sheet, name) for name in columns}
    fitting = [name for name in columns if field.file_media in kinds[name]]
    fitting += [name for name in columns if field.required or not kinds[name]]
    return next(iter(fitting), None)


def _kinds_named(sheet: Sheet, column: str) -> set[str]:
    """Such as `image`, by the extensions in the column. An asset's id tells nothing."""
    types = (mimetypes.guess_type(text)[0] for text in _samples(sheet, column))
    return {mime_type.partition("/")[0] for mime_type in types if mime_type}


def _by_need(form: Form) -> list[Field]:
    return sorted(form.fields, key=lambda field: not field.required)


def _likely_text(sheet: Sheet, forms: StepForms) -> str | None:
    if forms and forms[-1] and forms[-1].gives == "text":
        return sheet.workflow.steps[len(forms) - 1].id
    columns = (link.name for link in row_links(sheet) if link.source == "column")
    return next((name for name in columns if not _holds_files(sheet, name)), None)


def _samples(sheet: Sheet, name: str) -> list[str]:
    if name not in sheet.table.columns:
        texts = [cell_text(sheet.workflow.inputs[name])]
    else:
        place = sheet.table.columns.index(name)
        texts = [row.cells[place] for row in sheet.table.rows[:_SAMPLED_ROWS]]
    return [text.strip() for text in texts if text.strip()]


def _holds_files(sheet: Sheet, name: str) -> bool:
    return any(map(looks_like_file, _samples(sheet, name)))


def _may_fit(sheet: Sheet, link: Link, field: Field) -> bool:
    """A number, a switch or a choice is not offered a column in which no cell could be one."""
    if field.kind not in (Kind.INTEGER, Kind.NUMBER, Kind.BOOLEAN, Kind.CHOICE):
        return True
    values = [parse_text(field, text) for text in _samples(sheet, link.name)]
    if field.takes_colours:
        # Only the studio knows the saved palettes' names, so the column's own name counts too.
        is_named = any(word in link.name.casefold() for word in ("palette", "colour", "color"))
        return (
            is_named or not values or any(read_palette(value) for value in values if isinstance(value, str))
        )
    if field.kind is Kind.CHOICE:
        return not values or any(value in field.choices for value in values)
    return not values or not all(isinstance(value, Unparsed) for value in values)


def _may_name_files(sheet: Sheet, link: Link) -> bool:
    return _holds_files(sheet, link.name) or not _samples(sheet, link.name)


def looks_like_file(text: str) -> bool:
    if len(text) > 2000 or "\n" in text:
        return False
    extension = PurePath(text).suffix[1:]
    has_extension = 2 < len(extension) < 6 and extension.isalnum() and not extension.isdecimal()
    return has_extension or is_asset_id(text) or text.lower().startswith(("https://", "http://"))
