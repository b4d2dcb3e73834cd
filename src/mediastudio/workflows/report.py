"""How a workflow's cells stand, in the plain form that commands, agents and the export are given."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from typing import Any

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Charged, Job
from mediastudio.library.asset import Asset
from mediastudio.runs.run import RunPrice
from mediastudio.workflows.cell import CellState
from mediastudio.workflows.priced_sheet import PricedSheet
from mediastudio.workflows.workflow import Scope

CANCELED = "canceled"
WAITING = "waiting"  # For the person, over something other than a pick. The cell's error says what.

_AMOUNTS = ("credits", "lowest_credits")
_STORED_OF_CELL = ("row", "step", "reused", "take_ids", "must_be_picked")


@dataclass(frozen=True)
class CellReport:
    row: int  # From 1.
    step: str
    status: str  # A `CellState`, or `canceled` or `waiting`.
    reused: bool  # It was made, or under way, before the run asked for it.
    job_id: str | None = None  # The job of the chosen take, or else of the first.
    take_ids: tuple[str, ...] = ()
    assets: tuple[Asset, ...] = ()  # Of the take that was picked, or else of every take.
    text: str | None = None
    credits: Decimal | None = Decimal(0)  # Estimated: what it would cost if it is not made, or else did.
    error: StudioError | None = None
    must_be_picked: bool = False


@dataclass(frozen=True)
class WorkflowReport:
    run_id: str | None  # None if nothing was started.
    price: RunPrice  # As it stood at the start.
    cells: tuple[CellReport, ...]
    reads: tuple[str, ...] = ()  # The paths and the links from which it takes files.
    sent_from_outside: tuple[str, ...] = ()  # Those of them that the person should know are to be uploaded.
    download_notice: str = ""  # What it downloads first, with the size.

    @property
    def status(self) -> str:
        """The status that calls for the most attention among its cells."""
        statuses = {cell.status for cell in self.cells}
        ranked = (
            CellState.UNDER_WAY,
            CellState.FAILED,
            WAITING,
            CellState.TO_PICK,
            CANCELED,
            CellState.NOT_MADE,
        )
        return str(next((status for status in ranked if status in statuses), CellState.MADE))

    @property
    def job_ids(self) -> list[str]:
        """Those of the cells that have not ended."""
        open_cells = (
            cell for cell in self.cells if cell.status in (CellState.UNDER_WAY, WAITING, CellState.TO_PICK)
        )
        return list(dict.fromkeys(job_id for cell in open_cells for job_id in cell.take_ids))


@dataclass(frozen=True)
class CellTake:
    row: int  # From 1.
    step: str
    job_id: str
    is_used: bool  # Later steps build on it.
    assets: tuple[Asset, ...]
    text: str | None


def report_of(priced: PricedSheet, scope: Scope) -> WorkflowReport:
    """The sheet as it stands, with nothing started."""
    steps = priced.sheet.workflow.steps
    counted = set()
    cells = []
    for row, place, cell in priced.cells_in(scope):
        takes = cell.takes[: steps[place].takes]
        is_first = cell.identity not in counted
        counted.add(cell.identity)
        report = CellReport(
            row=row + 1,
            step=steps[place].id,
            status=cell.state.value,
            reused=not (cell.missing and is_first),
            credits=cell.credits if is_first else Decimal(0),
            error=cell.error,
            must_be_picked=steps[place].pick,
        )
        if takes:
            shown = takes[:1] if cell.is_picked else takes
            spent = report.credits if cell.missing or not is_first else credits_spent(takes)
            report = replace(with_takes(report, takes, shown), text=cell.text, credits=spent)
        cells.append(report)
    return WorkflowReport(
        run_id=None, price=priced.price(scope), cells=tuple(cells), reads=tuple(priced.reads(scope))
    )


def stored_report(report: WorkflowReport) -> dict[str, Any]:
    """What the jobs of a started run do not tell of it, as JSON."""
    price = asdict(report.price)
    return {
        "price": price | {name: str(price[name]) for name in _AMOUNTS},
        "cells": [{name: getattr(cell, name) for name in _STORED_OF_CELL} for cell in report.cells],
    }


def report_from(run_id: str, stored: dict[str, Any]) -> WorkflowReport:
    """Every cell counts as under way, until the report is refreshed."""
    price = stored["price"]
    cells = (
        CellReport(status=CellState.UNDER_WAY.value, **cell | {"take_ids": tuple(cell["take_ids"])})
        for cell in stored["cells"]
    )
    amounts = {name: Decimal(price[name]) for name in _AMOUNTS}
    return WorkflowReport(run_id=run_id, price=RunPrice(**price | amounts), cells=tuple(cells))


def with_takes(cell: CellReport, takes: Sequence[Job], shown: Sequence[Job]) -> CellReport:
    """`shown` are the takes whose results count, with the chosen one first."""
    return replace(
        cell,
        job_id=(shown or takes)[0].id,
        take_ids=tuple(job.id for job in takes),
        assets=tuple(asset for job in shown if job.is_finished for asset in job.assets),
    )


def credits_spent(takes: Sequence[Job]) -> Decimal | None:
    estimates = [job.estimate for job in takes if job.charged is not Charged.NO or not job.is_finished]
    return None if None in estimates else sum(filter(None, estimates), Decimal(0))
