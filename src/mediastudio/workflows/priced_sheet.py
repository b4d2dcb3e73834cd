"""A sheet with the state and the price of every cell, as it stood at one moment."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from mediastudio.catalog.money import amount_text, with_surcharge
from mediastudio.errors import StudioError
from mediastudio.jobs.task_kind import StepForm
from mediastudio.runs.run import RunPrice
from mediastudio.workflows.cell import Cell, CellState
from mediastudio.workflows.templates import compared
from mediastudio.workflows.workflow import Scope, Sheet

_MOST_NAMED = 3


class PricedStep(NamedTuple):
    form: StepForm | None  # None if its model or its task is not to be had.
    needs: Sequence[int] = ()  # The places of the steps whose results it takes.
    error: StudioError | None = None  # What is wrong with it for every row.


class PlacedCell(NamedTuple):
    row: int  # From 0, as is the step.
    step: int
    cell: Cell


@dataclass(frozen=True)
class PricedSheet:
    sheet: Sheet
    steps: Sequence[PricedStep]
    cells: Sequence[Sequence[Cell]] = field(repr=False)  # By row, and then by step.

    def cells_in(self, scope: Scope) -> Iterator[PlacedCell]:
        """Row by row, with the steps that the scope's own steps need."""
        places = set(range(len(self.steps)) if scope.steps is None else step_places(self.sheet, scope.steps))
        for place in reversed(range(len(self.steps))):
            places |= set(self.steps[place].needs if place in places else ())
        steps = sorted(places)
        for row in row_places(self.sheet, scope):
            cells = self.cells[row]
            yield from (PlacedCell(row, step, cells[step]) for step in steps)

    def price(self, scope: Scope | None = None) -> RunPrice:
        """Cells that ask for the same are counted once, and each take is counted."""
        wanted = [step.takes for step in self.sheet.workflow.steps]
        if scope is None or scope.steps is None:
            rows = self.cells if scope is None else [self.cells[row] for row in row_places(self.sheet, scope)]
            valid = sum(takes for row in rows for takes, cell in zip(wanted, row, strict=True) if cell.input)
            return _price_of((cell for row in rows for cell in row if cell.missing), valid)
        placed = [each for each in self.cells_in(scope) if each.cell.input]
        return _price_of((each.cell for each in placed), sum(wanted[each.step] for each in placed))

    def reads(self, scope: Scope) -> list[str]:
        """The paths and the links from which it takes files."""
        names: dict[str, None] = {}
        for _row, _step, cell in self.cells_in(scope):
            for file in cell.input.files.values() if cell.input else ():
                names |= {file.name: None} if file.path or file.link else {}
        return list(names)

    def check(self, scope: Scope) -> None:
        """Raises if any cell of the scope has a wrong input, and names the first few with their rows."""
        steps = self.sheet.workflow.steps
        if not steps:
            raise StudioError("invalid_input", "This workflow has no steps yet.")
        if not self.cells:
            raise StudioError("invalid_input", f"{self.sheet.table.source or 'The table'} has no rows.")
        errors: dict[str, StudioError] = {}
        for row, step, cell in self.cells_in(scope):
            if cell.state is CellState.INVALID and cell.error:
                has_row = self.steps[step].error is None and bool(self.sheet.table.columns)
                errors[f"Row {row + 1}, step {steps[step].id}" if has_row else f"Step {steps[step].id}"] = (
                    cell.error
                )
        if errors:
            named = [f"{place}: {error.message}" for place, error in list(errors.items())[:_MOST_NAMED]]
            more = f" {len(errors) - len(named):,} more cells are wrong." if len(errors) > len(named) else ""
            first = next(iter(errors.values()))
            raise StudioError(first.code, " ".join(named) + more, retryable=first.retryable)


def step_places(sheet: Sheet, step_ids: Iterable[str]) -> list[int]:
    places = {compared(step.id): place for place, step in enumerate(sheet.workflow.steps)}
    for step_id in step_ids:
        if compared(step_id) not in places:
            known = ", ".join(step.id for step in sheet.workflow.steps)
            raise StudioError("invalid_input", f"There is no step {step_id[:80]}. There are: {known}.")
    return [places[compared(step_id)] for step_id in step_ids]


def row_places(sheet: Sheet, scope: Scope) -> Sequence[int]:
    count = len(sheet.table.rows)
    if scope.rows is None:
        return range(count)
    for number in scope.rows:
        if not 1 <= number <= count:
            raise StudioError("invalid_input", f"There is no row {number}. The rows go from 1 to {count:,}.")
    return sorted({number - 1 for number in scope.rows})


def _price_of(cells: Iterable[Cell], all_takes: int) -> RunPrice:
    # No object is made for each cell, or every edit of a large sheet would set off a full collection.
    to_price = {each.key or each.signature: cell for cell in cells if cell.missing and (each := cell.input)}
    most = least = Decimal(0)
    to_make = unpriced = 0
    has_surcharge = False
    for cell in to_price.values():
        each = cell.input
        missing = cell.missing
        assert each is not None
        to_make += missing
        has_surcharge |= each.has_surcharge
        if each.estimate is None:
            unpriced += missing
        elif each.estimate:
            most += each.estimate * missing
            least += (each.estimate if each.lowest_estimate is None else each.lowest_estimate) * missing
    return RunPrice(
        credits=most,
        lowest_credits=min(least, most),
        unpriced=unpriced,
        to_make=to_make,
        reused=all_takes - to_make,
        sentence=with_surcharge(price_sentence(to_make, most, unpriced), has_surcharge),
    )


def price_sentence(to_make: int, credits: Decimal, unpriced: int) -> str:
    if not to_make:
        return "There is nothing to make."
    if not unpriced:
        return f"{to_make:,} to make, " + (f"for about {amount_text(credits)}." if credits else "all free.")
    others = f" The others come to about {amount_text(credits)}." if credits else ""
    return f"{to_make:,} to make. The cost of {unpriced:,} is known only afterwards.{others}"
