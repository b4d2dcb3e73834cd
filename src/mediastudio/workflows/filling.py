"""Filling a step's templates from one row, and from the results of the earlier steps."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mediastudio.catalog.fields import UNSET, Field, Kind
from mediastudio.catalog.file_limits import KIND_WORDS, accepts
from mediastudio.catalog.form import Form, branch_for
from mediastudio.catalog.parsing import parse_text
from mediastudio.errors import InvalidInput, Location, Problem
from mediastudio.jobs.task_kind import StepForm
from mediastudio.workflows.cell import AwaitedText, Cell
from mediastudio.workflows.names import EarlierStep, Meaning, Names, RowValue
from mediastudio.workflows.templates import Placeholder, parse_template, placeholders_in
from mediastudio.workflows.workflow import Row, Sheet

# It takes a row and that row's earlier cells, and gives a value, or `UNSET` to leave the field out.
Filler = Callable[[Row, Sequence[Cell]], Any]


class FileName(str):
    """The text of a file field, with the folder that it starts from if it is a path."""

    folder: Path | None = None


class FilledField(NamedTuple):
    field: Field
    fill: Filler


class StepFiller:
    """It reads a step's templates once. Raises `InvalidInput` for what no row could put right."""

    def __init__(self, sheet: Sheet, place: int, forms: Sequence[StepForm | None], form: Form) -> None:
        """`forms` has each step's form up to this one, or None where a step is invalid."""
        self._sheet = sheet
        self._names = Names(sheet)
        self._place = place
        self._forms = forms
        self._problems: list[Problem] = []
        self._used: dict[str, Meaning] = {}
        step = sheet.workflow.steps[place]
        step_form = forms[place]
        other_names = step_form.other_names if step_form else {}
        self.fixed: dict[str, Any] = {}
        self.filled: dict[str, FilledField] = {}  # The fields that have a placeholder or may hold a file.
        for given_name, value in step.input.items():
            name = other_names.get(given_name, given_name)
            field = form.root.child(name) or _shapeless(name)
            fill = self._filler(value, field, (name,))
            if placeholders_in(value) or _may_hold_files(field):
                self.filled[name] = FilledField(field, fill)
            elif not self._problems and (fixed := fill(Row("", ()), ())) is not UNSET:
                self.fixed[name] = fixed
        if self._problems:
            raise InvalidInput(self._problems)
        self.needs = sorted({used.place for used in self._used.values() if isinstance(used, EarlierStep)})
        self._row_values = [used for used in self._used.values() if isinstance(used, RowValue)]
        self._description = json.dumps([step.task, step.model, step.input], sort_keys=True)

    def signature(self, row: Row, cells: Sequence[Cell], contents: Sequence[str]) -> str:
        """`contents` are the hashes of the files that no earlier step gives."""
        texts = [value.in_row(row)[0] for value in self._row_values]
        earlier = [cell.input.signature for place in self.needs if (cell := cells[place]).input]
        described = repr((self._description, texts, earlier, contents))
        return hashlib.blake2b(described.encode(), digest_size=16).hexdigest()

    def columns_in(self, field_name: str) -> list[str]:
        """The columns from which a field is filled, for a message about its value."""
        value = self._sheet.workflow.steps[self._place].input.get(field_name)
        used = (self._used.get(placeholder.name) for placeholder in placeholders_in(value))
        places = [each.column for each in used if isinstance(each, RowValue) and each.column is not None]
        return [self._sheet.table.columns[place] for place in dict.fromkeys(places)]

    def _filler(self, value: Any, field: Field, location: Location) -> Filler:
        if isinstance(value, str):
            try:
                return self._text_filler(value, field)
            except ValueError as error:
                self._problems.append(Problem(location, str(error)))
        elif isinstance(value, dict | list):
            field = (branch_for(field, value) if field.kind is Kind.UNION else None) or field
            keys = value if isinstance(value, dict) else range(len(value))
            parts = {key: self._filler(value[key], _child(field, key), (*location, key)) for key in keys}

            def fill(row: Row, cells: Sequence[Cell]) -> Any:
                filled = {key: one for key, part in parts.items() if (one := part(row, cells)) is not UNSET}
                return filled if isinstance(value, dict) else list(filled.values())

            return fill
        return lambda _row, _cells: value

    def _text_filler(self, text: str, field: Field) -> Filler:
        parts = [
            self._meaning(part) if isinstance(part, Placeholder) else part for part in parse_template(text)
        ]
        for part in parts:
            if isinstance(part, EarlierStep):
                self._check_result_fits(part.place, field, is_alone=len(parts) == 1)
        is_alone = len(parts) == 1 and not isinstance(parts[0], str)
        takes_file = field.file_media is not None
        has_placeholder = not all(isinstance(part, str) for part in parts)
        # A field with no shape, such as one of a film, gets text, since nothing says what type it wants.
        is_typed = has_placeholder and field.kind not in (Kind.TEXT, Kind.FILE, Kind.JSON)
        own_folder = self._sheet.folder

        def fill(row: Row, cells: Sequence[Cell]) -> Any:
            pieces: list[str | int] = []
            folder = own_folder
            for part in parts:
                if isinstance(part, RowValue):
                    piece, its_folder = part.in_row(row)
                    folder = its_folder if is_alone else folder
                    pieces.append(piece)
                else:
                    pieces.append(
                        part if isinstance(part, str) else _result_of(cells[part.place], part.place)
                    )
            value = _joined(pieces)
            if is_alone and not value.strip():
                return UNSET
            if takes_file and not isinstance(value, AwaitedText):
                value = FileName(value)
                value.folder = folder
            return parse_text(field, value) if is_typed else value

        return fill

    def _meaning(self, placeholder: Placeholder) -> Meaning:
        meaning = self._used[placeholder.name] = self._names.meaning(placeholder, self._place)
        return meaning

    def _check_result_fits(self, place: int, field: Field, is_alone: bool) -> None:
        if (earlier := self._forms[place]) is None:
            return  # That step's own problem stops this one.
        name = self._sheet.workflow.steps[place].id
        if problem := result_problem(earlier.gives, field):
            raise ValueError(f"{name} {problem}")
        if earlier.gives != "text" and not is_alone:
            raise ValueError(f"{name} gives a file, which must stand alone in its field.")


def result_problem(gives: str, field: Field) -> str | None:
    """Why a field cannot take the result of a step that gives this, as words to follow the step's name."""
    media = field.file_media
    wanted = "a fixed value or a column" if media is None else KIND_WORDS.get(media, "a file")
    if gives == "text":
        is_text = any(each.kind in (Kind.TEXT, Kind.JSON) for each in (field, *field.children[:8]))
        fits = is_text and field.kind not in (Kind.OBJECT, Kind.TUPLE) and field.name != "voice_id"
        return None if fits else f"gives text, and this field takes {wanted}."
    if field.kind is Kind.JSON or (media is not None and (not gives or accepts(media, gives))):
        return None
    wanted = "text" if field.kind is Kind.TEXT else wanted
    return f"gives {KIND_WORDS.get(gives, 'a file')}, and this field takes {wanted}."


def field_at(field: Field, value: Any, location: Location) -> Field:
    """The field of the part of `value` that is at this location."""
    for key in location:
        field = _child((branch_for(field, value) if field.kind is Kind.UNION else None) or field, key)
        value = value[key]
    return field


def _result_of(cell: Cell, place: int) -> str | int:
    """A step's result, or its place if there is none yet."""
    if cell.chosen is None:
        return place
    return cell.chosen.assets[0].id if cell.text is None else cell.text


def _joined(pieces: list[Any]) -> str:
    if int not in map(type, pieces):
        return "".join(pieces)
    awaited = AwaitedText("x")
    awaited.parts = tuple(pieces)
    return awaited


def _child(field: Field, key: str | int) -> Field:
    if field.kind is Kind.OBJECT:
        return field.child(str(key)) or _shapeless(str(key))
    if field.kind in (Kind.LIST, Kind.TUPLE) and isinstance(key, int):
        return field.children[min(key, len(field.children) - 1)]
    return _shapeless(str(key))


def _shapeless(name: str) -> Field:
    return Field(name=name, label=name, kind=Kind.JSON, schema={})


def _may_hold_files(field: Field) -> bool:
    return field.kind is Kind.FILE or any(map(_may_hold_files, field.children))
