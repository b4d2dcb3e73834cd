"""The open sheet: its edits with undo, its saving, and its cells as they were last priced."""

import asyncio
from collections.abc import Hashable
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from mediastudio.errors import StudioError, explain
from mediastudio.jobs.job import Job
from mediastudio.jobs.task_kind import StepForm
from mediastudio.studio.events import Event, JobChanged, WorkflowsChanged
from mediastudio.studio.workflows.open_sheet import OpenSheet
from mediastudio.ui.edit_history import EditHistory
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.workflows.cell import Cell
from mediastudio.workflows.links import StepForms, Use, uses_in
from mediastudio.workflows.priced_sheet import PricedSheet
from mediastudio.workflows.tally import Tally, tally_of
from mediastudio.workflows.workflow import Sheet, Workflow

SAVING_PAUSE = 0.5
NEWS_PAUSE = 0.1  # The jobs that change within this time cost one pricing.

_NO_SHEET = Sheet(Workflow(""))


class Pricing(NamedTuple):
    priced: PricedSheet
    tally: Tally
    earlier_job_ids: dict[str, dict[str, str]]


class SheetDraft(QObject):
    """An edit shows at once, and its pricing follows. Until then a cell is found by its row and its step."""

    opened = Signal()  # Another sheet, or none. `edited` follows.
    edited = Signal()
    priced = Signal()
    progressed = Signal()
    failed = Signal(str)  # It could not be saved or priced.
    _went_stale = Signal()

    def __init__(self, link: StudioLink, parent: QObject, is_stored: bool = True) -> None:
        super().__init__(parent)
        self.link = link
        self.sheet = _NO_SHEET
        self.pricing: Pricing | None = None
        self.uses: dict[str, Use] = {}
        self.progress: dict[str, float] = {}  # How far each running job has got, by its id.
        self._is_stored = is_stored
        self._saved = self.sheet
        self._open_sheet: OpenSheet | None = None
        self._forms: dict[tuple[str, str], StepForm | None] = {}
        self._row_places: dict[str, int] | None = None
        self._history = EditHistory[Sheet]()
        self._is_stale = False
        self._pricings_begun = 0
        self._pricings_ended = 0
        self._woken = asyncio.Event()
        self._switching = asyncio.Lock()
        self._saving = asyncio.Lock()
        self._pricing_task = LatestTask(self)
        self._rates_task = LatestTask(self)
        self._reading_task = LatestTask(self)
        self._saving_task = LatestTask(self)
        self._went_stale.connect(self._price_soon)
        link.announced.connect(self._on_event)

    @property
    def is_open(self) -> bool:
        return self.sheet is not _NO_SHEET

    @property
    def is_priced(self) -> bool:
        """Whether the pricing is of the sheet as it now is."""
        return self.pricing is not None and self.pricing.priced.sheet is self.sheet

    @property
    def forms(self) -> StepForms:
        return [self._forms.get((step.task, step.model)) for step in self.sheet.workflow.steps]

    @property
    def can_undo(self) -> bool:
        return self._history.can_undo

    @property
    def can_redo(self) -> bool:
        return self._history.can_redo

    async def open(self, sheet: Sheet | None) -> None:
        """Saves and closes the sheet that was open."""
        async with self._switching:
            workflows = self.link.studio.workflows
            opening = workflows.open(sheet.id, self._went_stale.emit) if sheet else None
            new = await self.link.run(opening) if opening else None
            await self.save()
            self._pricing_task.cancel()
            self._pricing_task = LatestTask(self)  # The canceled one counts as busy until its next turn.
            old = self._open_sheet
            self._open_sheet = new
            self.sheet = self._saved = sheet or _NO_SHEET
            self.pricing = None
            self.uses = {}
            self._history = EditHistory()
            self.opened.emit()
            self._announce_edit()
            if sheet and self.link.studio.account.has_key:
                self._rates_task.start(self._look_up_rates(sheet))
            if old:
                await self.link.run(old.close())

    async def close(self) -> None:
        await self.save()
        if self._open_sheet:
            await self.link.run(self._open_sheet.close())

    def edit(self, sheet: Sheet, typed_in: Hashable = None) -> None:
        """`typed_in` names a field, so that a word typed there is one step of undo."""
        if repr(sheet.workflow) == repr(self.sheet.workflow) and sheet == self.sheet:  # To `==`, 1 is True.
            return
        self._history.record(self.sheet, typed_in)
        self._change_to(sheet)

    def undo(self) -> None:
        if self.can_undo:
            self._change_to(self._history.undo(self.sheet))

    def redo(self) -> None:
        if self.can_redo:
            self._change_to(self._history.redo(self.sheet))

    async def save(self) -> None:
        async with self._saving:
            while self._is_stored and (sheet := self.sheet) is not self._saved:
                try:
                    await self.link.run(self.link.studio.sheets.put(sheet))
                except (StudioError, OSError) as error:
                    self.failed.emit(f"This workflow is not saved. {explain(error).message}")
                    return
                self._saved = sheet

    async def step_form(self, task: str, model_id: str) -> StepForm | None:
        form = await self.link.run(self.link.studio.workflows.step_form(task, model_id))
        self._forms[task, model_id] = form
        return form

    async def settled(self) -> Pricing:
        """Waits until the sheet as it now is has been priced."""
        while not (self.pricing and self.is_priced):
            if not self._pricing_task.is_busy:
                raise StudioError("invalid_input", "This workflow could not be priced.")
            await asyncio.sleep(0.01)
        return self.pricing

    async def reprice(self) -> None:
        """Waits for a pricing that begins from now."""
        begun = self._pricings_begun
        self._woken.set()
        self._price_soon()
        while self._pricings_ended <= begun and self._pricing_task.is_busy:
            await asyncio.sleep(0.01)

    async def job(self, job_id: str) -> Job | None:
        return (
            (await self.link.run(self._open_sheet.jobs([job_id]))).get(job_id) if self._open_sheet else None
        )

    async def look_again(self) -> None:
        """Files on the disk may have changed while the person was elsewhere."""
        if self._open_sheet and self.is_priced:
            await self.link.run(self._open_sheet.look_again())
            self._price_soon()

    def cell(self, row: int, step: int) -> Cell | None:
        """None for one that has not been priced yet."""
        rows = self.sheet.table.rows
        steps = self.sheet.workflow.steps
        if self.pricing is None or not (0 <= row < len(rows) and 0 <= step < len(steps)):
            return None
        priced = self.pricing.priced
        if priced.sheet is self.sheet:
            return priced.cells[row][step]
        if self._row_places is None:
            self._row_places = {each.id: place for place, each in enumerate(priced.sheet.table.rows)}
        step_ids = [each.id for each in priced.sheet.workflow.steps]
        old_row = self._row_places.get(rows[row].id)
        if old_row is None or steps[step].id not in step_ids:
            return None
        return priced.cells[old_row][step_ids.index(steps[step].id)]

    def earlier_job_id(self, row: int, step: int) -> str | None:
        """The job of the result that a cell had before it went out of date."""
        by_step = self.pricing.earlier_job_ids.get(self.sheet.table.rows[row].id) if self.pricing else None
        return by_step.get(self.sheet.workflow.steps[step].id) if by_step else None

    def _change_to(self, sheet: Sheet) -> None:
        old = self.sheet
        self.sheet = sheet
        if sheet.workflow is not old.workflow:
            self.uses = uses_in(sheet, self.forms)
        self._saving_task.start(self._save_soon())
        self._announce_edit()

    def _announce_edit(self) -> None:
        self._woken.set()
        self._price_soon()
        self.edited.emit()

    async def _look_up_rates(self, sheet: Sheet) -> None:
        """A rate that has changed is announced, and the sheet is then priced again."""
        await self.link.run(self.link.studio.workflows.look_up_rates(sheet.workflow))

    async def _save_soon(self) -> None:
        await asyncio.sleep(SAVING_PAUSE)
        await asyncio.shield(self.save())

    def _price_soon(self) -> None:
        self._is_stale = True
        if self._open_sheet and not self._pricing_task.is_busy:
            self._pricing_task.start(self._price(self._open_sheet))

    async def _price(self, open_sheet: OpenSheet) -> None:
        while self._is_stale:
            self._is_stale = False
            self._woken.clear()
            self._pricings_begun += 1
            try:
                self._take(await self.link.run(_pricing_of(open_sheet, self.sheet)))
            except StudioError as error:
                self.failed.emit(error.message)
            self._pricings_ended = self._pricings_begun
            waking = asyncio.ensure_future(self._woken.wait())  # An edit does not wait out the pause.
            try:
                await asyncio.wait([waking], timeout=NEWS_PAUSE)
            finally:
                waking.cancel()

    def _take(self, pricing: Pricing) -> None:
        has_new_steps = self.pricing is None or self.pricing.priced.steps is not pricing.priced.steps
        self.pricing = pricing
        self._row_places = None
        if has_new_steps:
            for step, priced in zip(pricing.priced.sheet.workflow.steps, pricing.priced.steps, strict=True):
                self._forms[step.task, step.model] = priced.form
            self.uses = uses_in(self.sheet, self.forms)
        self.priced.emit()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, JobChanged):
            self._note_progress(event.job)
        elif (
            isinstance(event, WorkflowsChanged)
            and event.sheet_id == self.sheet.id
            and not self._saving.locked()
        ):
            self._reading_task.start(self._read_again())

    async def _read_again(self) -> None:
        """A command or an agent has saved this workflow. That is taken as an edit, which can be undone."""
        before = self.sheet
        with suppress(StudioError):  # If it was deleted, it stays open here, and an edit stores it again.
            stored = await self.link.run(self.link.studio.sheets.get(before.id))
            if self.sheet is before is self._saved:
                self.edit(stored)

    def _note_progress(self, job: Job) -> None:
        if job.progress and job.progress.fraction is not None and not job.is_finished:
            self.progress[job.id] = job.progress.fraction
            self.progressed.emit()
        else:
            self.progress.pop(job.id, None)


async def _pricing_of(open_sheet: OpenSheet, sheet: Sheet) -> Pricing:
    """Runs on the studio's loop, since it looks at every cell."""
    shown = await open_sheet.show(sheet)
    return Pricing(shown.priced, tally_of(shown.priced), shown.earlier_job_ids)
