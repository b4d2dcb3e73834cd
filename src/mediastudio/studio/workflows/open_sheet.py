"""A sheet that a window shows. It keeps its cells up to date, and remembers results that went out of date."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import Job
from mediastudio.runs.run import RunPrice
from mediastudio.store.documents import Documents
from mediastudio.studio.events import (
    CaptionStyleChanged,
    CatalogChanged,
    ConnectionChanged,
    Event,
    Events,
    JobChanged,
    LibraryChanged,
    LooksChanged,
    VoicesChanged,
    WordsChanged,
)
from mediastudio.workflows.priced_sheet import PricedSheet
from mediastudio.workflows.sheet_pricer import SheetPricer
from mediastudio.workflows.workflow import Sheet

_MAY_CHANGE_ANY_CELL = (
    CaptionStyleChanged,
    CatalogChanged,
    ConnectionChanged,
    LooksChanged,
    VoicesChanged,
    WordsChanged,
)


class ShownSheet(NamedTuple):
    priced: PricedSheet
    # By a row's id and then a step's id: the job of the last result that the cell had before it changed.
    earlier_job_ids: dict[str, dict[str, str]]

    @property
    def price(self) -> RunPrice:
        """Of the whole sheet. It looks at every cell, each time."""
        return self.priced.price()


class OpenSheet:
    """Its methods run on the studio's loop."""

    def __init__(
        self,
        sheet_id: str,
        pricer: SheetPricer,
        earlier_results: Documents,
        engine: Engine,
        events: Events,
        on_stale: Callable[[], None],
    ) -> None:
        self._id = sheet_id
        self._pricer = pricer
        self._earlier_results = earlier_results
        self._engine = engine
        self._on_stale = on_stale
        self._earlier: dict[str, dict[str, str]] = earlier_results.get(sheet_id) or {}
        self._last: PricedSheet | None = None
        self._pricing = asyncio.Lock()
        self._storing: asyncio.Task[None] | None = None
        self._listening = contextlib.ExitStack()
        self._listening.enter_context(events.listening(self._on_event))

    async def show(self, sheet: Sheet) -> ShownSheet:
        """Works out the sheet as it now is. Rows that nothing has touched keep the very same cells."""
        async with self._pricing:
            priced = await self._pricer.price(sheet)
            if self._last and (outdated := _results_lost(self._last, priced)):
                kept = {row.id: self._earlier[row.id] for row in sheet.table.rows if row.id in self._earlier}
                self._earlier = kept | {
                    row_id: kept.get(row_id, {}) | jobs for row_id, jobs in outdated.items()
                }
                self._storing = asyncio.ensure_future(self._store_earlier(self._storing))
            self._last = priced
        return ShownSheet(priced, self._earlier)

    async def jobs(self, job_ids: list[str]) -> dict[str, Job]:
        return self._engine.records.with_ids(job_ids)

    async def look_again(self) -> None:
        """Files on the disk change with no event, so a window calls this as it is shown."""
        self._pricer.forget()

    async def close(self) -> None:
        self._listening.close()
        if self._storing:
            await self._storing

    async def _store_earlier(self, write_before: asyncio.Task[None] | None) -> None:
        """An edit does not wait for the disk. If this is lost, a cell merely lacks its dimmed result."""
        if write_before:
            await write_before
        with contextlib.suppress(StudioError):
            await asyncio.to_thread(self._earlier_results.put, self._id, self._earlier)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, JobChanged):
            if self._pricer.note_job(event.job):
                self._on_stale()
        elif isinstance(event, _MAY_CHANGE_ANY_CELL) or (
            isinstance(event, LibraryChanged) and event.affects_jobs
        ):
            self._pricer.forget()
            self._on_stale()


def _results_lost(before: PricedSheet, after: PricedSheet) -> dict[str, dict[str, str]]:
    """The jobs of the cells that had a result, and now ask for something else."""
    old_rows = dict(zip((row.id for row in before.sheet.table.rows), before.cells, strict=True))
    old_places = {step.id: place for place, step in enumerate(before.sheet.workflow.steps)}
    lost: dict[str, dict[str, str]] = {}
    for row, cells in zip(after.sheet.table.rows, after.cells, strict=True):
        if (old_cells := old_rows.get(row.id, cells)) is cells:
            continue
        for step, cell in zip(after.sheet.workflow.steps, cells, strict=True):
            old = old_cells[old_places[step.id]] if step.id in old_places else cell
            if old.chosen and not cell.chosen and old.identity != cell.identity:
                lost.setdefault(row.id, {})[step.id] = old.chosen.id
    return lost
