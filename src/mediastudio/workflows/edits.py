"""Edits of a sheet. Each returns a new sheet and shares what it leaves alone, so undo keeps the old one.

Rows, columns and steps are given by their places, from 0.
"""

import itertools
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any, TypeVar

from mediastudio.errors import StudioError
from mediastudio.workflows.document import STEP_ID
from mediastudio.workflows.templates import compared, escaped, parse_template, placeholders_in, unused_name
from mediastudio.workflows.workflow import MOST_STEPS, Row, RowTable, Sheet, Workflow, WorkflowStep

T = TypeVar("T")

ROW_NUMBER = "row"  # A saved file's name may use it with no such column.
_LONGEST_NAME_FROM_FILE = 80


def new_sheet(table: RowTable | None = None) -> Sheet:
    """It is named after the file or the folder that its rows came from, if they did."""
    name = PurePath(table.source).stem[:_LONGEST_NAME_FROM_FILE].strip() if table and table.folder else ""
    return Sheet(
        Workflow(name or "New workflow"), table or RowTable(columns=("name",), rows=(Row("1", ("",)),))
    )


def with_name(sheet: Sheet, name: str) -> Sheet:
    return _with_workflow(sheet, name=name)


def with_saved_names(sheet: Sheet, templates: dict[str, str]) -> Sheet:
    return _with_workflow(sheet, save=templates)


# Names


def names_in(sheet: Sheet) -> list[str]:
    return [*sheet.table.columns, *sheet.workflow.inputs, *(step.id for step in sheet.workflow.steps)]


def free_name(sheet: Sheet, wanted: str) -> str:
    """`wanted`, with a number if a column, a value or a step has that name."""
    return unused_name(wanted, taken=names_in(sheet))


def name_problem(sheet: Sheet, name: str, old_name: str = "", is_step: bool = False) -> str:
    """Why a column, a value or a step cannot be given this name, or nothing."""
    if not name.strip():
        return "Give it a name."
    if re.search(r"[{}]", name):
        return "A name cannot have braces."
    if is_step and not STEP_ID.fullmatch(name.strip()):
        return "A step's name has up to 60 letters, digits, spaces and dashes."
    if compared(name) != compared(old_name) and compared(name) in map(compared, names_in(sheet)):
        return f"A column, a value or a step is called {name.strip()} already."
    return ""


def missing_names(sheet: Sheet) -> list[str]:
    """The names that the steps or the saved files use, and that nothing in the sheet has."""
    known = set(map(compared, names_in(sheet)))
    used = placeholders_in([step.input for step in sheet.workflow.steps])
    used += [each for each in placeholders_in(sheet.workflow.save) if each.name != ROW_NUMBER]
    return list({each.name: each.written for each in used if each.name not in known}.values())


def with_placeholders_renamed(sheet: Sheet, old: str, new: str) -> Sheet:
    steps = tuple(replace(step, input=_renamed_in(step.input, old, new)) for step in sheet.workflow.steps)
    return _with_workflow(sheet, steps=steps, save=_renamed_in(sheet.workflow.save, old, new))


def with_column_or_value_renamed(sheet: Sheet, old: str, new: str) -> Sheet:
    """A value fills the empty cells of the column of its name, so the two are renamed together."""
    _check_name(sheet, new, old)

    def renamed(name: str) -> str:
        return new if compared(name) == compared(old) else name

    inputs = {renamed(name): value for name, value in sheet.workflow.inputs.items()}
    sheet = _with_table(sheet, columns=tuple(map(renamed, sheet.table.columns)))
    return with_placeholders_renamed(_with_workflow(sheet, inputs=inputs), old, new)


# Cells


def with_block(sheet: Sheet, top: int, left: int, block: Sequence[Sequence[str]]) -> Sheet:
    """Puts texts in the cells, as pasting does. Rows and columns are added where the block needs them."""
    right = left + max(map(len, block), default=0)
    grown = replace(sheet.table, columns=("",) * right, rows=(Row("", ()),) * (top + len(block)))
    replace(sheet, table=grown).check_size()
    while len(sheet.table.columns) < right:
        sheet = with_column(sheet, free_name(sheet, "column"))
    rows = list(with_blank_rows(sheet, count=top + len(block) - len(sheet.table.rows)).table.rows)
    for place, texts in enumerate(block, top):
        cells = rows[place].cells
        rows[place] = Row(rows[place].id, (*cells[:left], *texts, *cells[left + len(texts) :]))
    return _with_table(sheet, rows=tuple(rows))


def with_cells_filled(sheet: Sheet, rows: Collection[int], columns: Collection[int], text: str) -> Sheet:
    def filled(row: Row) -> Row:
        return Row(row.id, tuple(text if place in columns else cell for place, cell in enumerate(row.cells)))

    chosen = set(rows)
    changed = (filled(row) if place in chosen else row for place, row in enumerate(sheet.table.rows))
    return _with_table(sheet, rows=tuple(changed))


def is_blank(row: Row) -> bool:
    """A sheet with no columns has one row with no cells, which is not blank."""
    return bool(row.cells) and not any(map(str.strip, row.cells))


def starts_with_headings(sheet: Sheet, block: Sequence[Sequence[str]]) -> bool:
    """Whether pasted text is a whole table, and not cells for the one that is there."""
    if len(block) < 2:
        return False
    known = set(map(compared, [*sheet.table.columns, *missing_names(sheet)]))
    is_unused = not sheet.workflow.steps and all(map(is_blank, sheet.table.rows))
    return not known.isdisjoint(map(compared, block[0])) or (is_unused and len(block[0]) > 1)


# Rows


def with_table(sheet: Sheet, table: RowTable) -> Sheet:
    changed = replace(sheet, table=table)
    changed.check_size()
    return changed


def with_table_appended(sheet: Sheet, table: RowTable) -> Sheet:
    """Its cells go to the columns of their names, and it replaces any blank rows."""
    kept = [row for row in sheet.table.rows if row.cells and not is_blank(row)]
    if not kept:
        sheet = _with_table(sheet, source=table.source)
    for column in table.columns:
        if compared(column) not in map(compared, sheet.table.columns):
            sheet = with_column(sheet, column)
    width = len(sheet.table.columns)
    places = {compared(column): place for place, column in enumerate(table.columns)}
    sources = [places.get(compared(column)) for column in sheet.table.columns]
    rows = [Row(row.id, row.cells + ("",) * (width - len(row.cells))) for row in kept]
    for row_id, row in zip(_free_row_ids(sheet), table.rows, strict=False):
        rows.append(Row(row_id, tuple("" if place is None else row.cells[place] for place in sources)))
    return _with_table(sheet, rows=tuple(rows), folder=sheet.table.folder or table.folder)


def with_blank_rows(sheet: Sheet, count: int = 1, before: int | None = None) -> Sheet:
    rows = sheet.table.rows
    place = len(rows) if before is None else before
    ids = itertools.islice(_free_row_ids(sheet), count) if count > 0 else ()
    added = (Row(row_id, ("",) * len(sheet.table.columns)) for row_id in ids)
    return _with_table(sheet, rows=(*rows[:place], *added, *rows[place:]))


def without_rows(sheet: Sheet, places: Collection[int]) -> Sheet:
    """One blank row is left in place of the last, to type in."""
    removed = set(places)
    rows = tuple(row for place, row in enumerate(sheet.table.rows) if place not in removed)
    return _with_table(sheet, rows=rows or with_blank_rows(sheet).table.rows[-1:])


def with_row_moved(sheet: Sheet, place: int, to: int) -> Sheet:
    return _with_table(sheet, rows=_moved(sheet.table.rows, place, to))


# Columns


def with_column(sheet: Sheet, name: str, text: str = "") -> Sheet:
    """Adds it after the others, with `text` in each cell."""
    return _with_columns_changed(sheet, lambda cells: (*cells, text), (*sheet.table.columns, name))


def without_column(sheet: Sheet, place: int) -> Sheet:
    def without(cells: tuple[str, ...]) -> tuple[str, ...]:
        return (*cells[:place], *cells[place + 1 :])

    sheet = _with_columns_changed(sheet, without, without(sheet.table.columns))
    return sheet if sheet.table.columns else _with_table(sheet, rows=sheet.table.rows[:1])


def with_column_moved(sheet: Sheet, place: int, to: int) -> Sheet:
    columns = _moved(sheet.table.columns, place, to)
    return _with_columns_changed(sheet, lambda cells: _moved(cells, place, to), columns)


def with_missing_columns(sheet: Sheet) -> Sheet:
    for name in missing_names(sheet):
        sheet = with_column(sheet, name)
    return sheet


# Values for every row


def with_value(sheet: Sheet, name: str, value: Any) -> Sheet:
    return _with_workflow(sheet, inputs=sheet.workflow.inputs | {name: value})


def without_value(sheet: Sheet, name: str) -> Sheet:
    inputs = {other: value for other, value in sheet.workflow.inputs.items() if other != name}
    return _with_workflow(sheet, inputs=inputs)


# Steps


def with_step_added(sheet: Sheet, step: WorkflowStep) -> Sheet:
    if len(sheet.workflow.steps) >= MOST_STEPS:
        raise StudioError("too_large", f"A workflow has at most {MOST_STEPS} steps.")
    return _with_workflow(sheet, steps=(*sheet.workflow.steps, replace(step, id=free_name(sheet, step.id))))


def with_step_changed(sheet: Sheet, place: int, **changes: Any) -> Sheet:
    steps = list(sheet.workflow.steps)
    steps[place] = replace(steps[place], **changes)
    return _with_workflow(sheet, steps=tuple(steps))


def with_step_renamed(sheet: Sheet, place: int, name: str) -> Sheet:
    steps = sheet.workflow.steps
    old = steps[place].id
    _check_name(sheet, name, old, is_step=True)
    # Up to this step, a placeholder of its name can mean only a column or a value.
    later = (replace(step, input=_renamed_in(step.input, old, name)) for step in steps[place + 1 :])
    save = {
        name if compared(key) == compared(old) else key: each for key, each in sheet.workflow.save.items()
    }
    return _with_workflow(sheet, steps=(*steps[:place], replace(steps[place], id=name), *later), save=save)


def without_step(sheet: Sheet, place: int) -> Sheet:
    """A field that held only its result is emptied."""
    steps = sheet.workflow.steps
    name = compared(steps[place].id)
    later = (replace(step, input=_unlinked(step.input, name)) for step in steps[place + 1 :])
    save = {key: each for key, each in sheet.workflow.save.items() if compared(key) != name}
    return _with_workflow(sheet, steps=(*steps[:place], *later), save=save)


def with_step_moved(sheet: Sheet, place: int, to: int) -> Sheet:
    """Raises if a step would then come before one whose result it takes."""
    steps = sheet.workflow.steps
    moved = _moved(steps, place, to)
    for number, step in enumerate(moved):
        used = {each.name for each in placeholders_in(step.input)}
        for other in moved[number + 1 :]:
            if compared(other.id) in used and steps.index(other) < steps.index(step):
                raise StudioError(
                    "invalid_input", f"{step.id} takes the result of {other.id}, so it stays after it."
                )
    return _with_workflow(sheet, steps=moved)


def linked_name(value: Any) -> str | None:
    """The name, as compared, of the one placeholder that is the whole of this value."""
    is_alone = isinstance(value, str) and re.fullmatch(r"\{[^{}]+\}", value)
    return (compared(value[1:-1]) or None) if is_alone else None


def _unlinked(value: Any, name: str) -> Any:
    if isinstance(value, dict):
        return {key: _unlinked(part, name) for key, part in value.items() if linked_name(part) != name}
    if isinstance(value, list):
        return [_unlinked(part, name) for part in value if linked_name(part) != name]
    return value


def _renamed_in(value: Any, old: str, new: str) -> Any:
    if isinstance(value, dict):
        return {key: _renamed_in(part, old, new) for key, part in value.items()}
    if isinstance(value, list):
        return [_renamed_in(part, old, new) for part in value]
    if all(each.name != compared(old) for each in placeholders_in(value)):
        return value
    return "".join(
        escaped(part)
        if isinstance(part, str)
        else f"{{{new if part.name == compared(old) else part.written}}}"
        for part in parse_template(value)
    )


def _check_name(sheet: Sheet, name: str, old_name: str, is_step: bool = False) -> None:
    if problem := name_problem(sheet, name, old_name, is_step):
        raise StudioError("invalid_input", problem)


def _free_row_ids(sheet: Sheet) -> Iterable[str]:
    last = max((int(row.id) for row in sheet.table.rows if row.id.isdecimal()), default=0)
    return map(str, itertools.count(last + 1))


def _moved(items: tuple[T, ...], place: int, to: int) -> tuple[T, ...]:
    others = [*items[:place], *items[place + 1 :]]
    others.insert(max(0, to), items[place])
    return tuple(others)


def _with_columns_changed(
    sheet: Sheet, change: Callable[[tuple[str, ...]], tuple[str, ...]], columns: tuple[str, ...]
) -> Sheet:
    rows = tuple(Row(row.id, change(row.cells)) for row in sheet.table.rows)
    return _with_table(sheet, columns=columns, rows=rows)


def _with_table(sheet: Sheet, **changes: Any) -> Sheet:
    return with_table(sheet, replace(sheet.table, **changes))


def _with_workflow(sheet: Sheet, **changes: Any) -> Sheet:
    changed = replace(sheet, workflow=replace(sheet.workflow, **changes))
    changed.check_size()
    return changed
