"""What a sheet's cells add up to: which rows a run can take now, and what is wrong or under way."""

import itertools
from collections import Counter
from operator import attrgetter
from typing import NamedTuple

from mediastudio.runs.run import RunPrice
from mediastudio.runs.step import MOST_JOBS
from mediastudio.workflows.cell import CellState
from mediastudio.workflows.edits import is_blank
from mediastudio.workflows.priced_sheet import PricedSheet
from mediastudio.workflows.workflow import Scope

_MISSING = attrgetter("missing")


class Tally(NamedTuple):
    scope: (
        Scope  # The rows with something to make that are neither blank nor wrong, as many as one run takes.
    )
    price: RunPrice  # Of that scope.
    left_for_later: int  # The takes that do not fit in one run.
    counts: Counter[CellState]
    wrong_rows: list[int]  # From 0.
    open_jobs: dict[str, str]  # The run of each job that is under way for it, by the job's id.
    blank_rows: frozenset[int]  # They are left out without complaint.


def tally_of(priced: PricedSheet) -> Tally:
    rows = priced.sheet.table.rows
    counts = Counter(map(attrgetter("state"), itertools.chain.from_iterable(priced.cells)))
    blank = frozenset(place for place, row in enumerate(rows) if is_blank(row))
    if len(blank) == len(rows) and not counts[CellState.INVALID]:
        blank = frozenset()  # The steps need nothing from the rows.
    wrong = [
        place
        for place, cells in enumerate(priced.cells if counts[CellState.INVALID] else ())
        if place not in blank and not all(cell.input for cell in cells)
    ]
    cells = itertools.chain.from_iterable(priced.cells if counts[CellState.UNDER_WAY] else ())
    takes = itertools.chain.from_iterable(map(attrgetter("takes"), cells))
    open_jobs = {job.id: job.group_id for job in takes if job.group_id and not job.is_finished}
    numbers, is_cut_short = _rows_for_one_run(priced, left_out=blank.union(wrong))
    scope = Scope(rows=numbers)
    later = itertools.chain.from_iterable(priced.cells[max(numbers, default=0) :] if is_cut_short else ())
    return Tally(
        scope=scope,
        price=priced.price(scope),
        left_for_later=sum(map(_MISSING, later)),
        counts=counts,
        wrong_rows=wrong,
        open_jobs=open_jobs,
        blank_rows=blank,
    )


def _rows_for_one_run(priced: PricedSheet, left_out: frozenset[int]) -> tuple[tuple[int, ...], bool]:
    """The rows' numbers, and whether there were more rows with something to make."""
    wanted = [step.takes for step in priced.sheet.workflow.steps]
    numbers: list[int] = []
    jobs = 0
    for place, cells in enumerate(priced.cells):
        if place in left_out or not any(map(_MISSING, cells)):
            continue
        unmade = (
            takes for takes, cell in zip(wanted, cells, strict=True) if cell.state is not CellState.MADE
        )
        jobs += sum(unmade)
        if jobs > MOST_JOBS:
            return tuple(numbers), True
        numbers.append(place + 1)
    return tuple(numbers), False
