"""Starting and stopping the work of the open sheet."""

import functools
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError, explain
from mediastudio.jobs.job import DEFAULT_TASK
from mediastudio.runs.run import Consent
from mediastudio.studio.events import Event, JobChanged
from mediastudio.ui.studio_link import spawn
from mediastudio.ui.widgets.consent import with_consent
from mediastudio.ui.workflows.draft import Pricing, SheetDraft
from mediastudio.workflows.workflow import Scope


class Runner(QObject):
    changed = Signal()  # It has begun or finished starting or stopping, or the last job has ended.
    starting = Signal()  # It comes before the sheet is read, so that an open editor can finish.
    started = Signal()

    def __init__(self, parent: QWidget, draft: SheetDraft, refuse: Callable[[str], object]) -> None:
        super().__init__(parent)
        self.activity = ""  # "Starting" or "Stopping", while that lasts.
        self._widget = parent
        self._draft = draft
        self._link = draft.link
        self._refuse = refuse
        # By a sheet's id, the run of each unfinished job. After an edit such a job may serve no cell.
        self._open_jobs: dict[str, dict[str, str]] = defaultdict(dict)
        self._ended_ids: set[str] = set()  # A pricing can be older than the news of a job's end.
        draft.priced.connect(self._on_priced)
        draft.link.announced.connect(self._on_event)

    @property
    def unfinished(self) -> int:
        """How many jobs of the open sheet's runs have yet to end."""
        return len(self._open_jobs[self._draft.sheet.id])

    @property
    def needs_account(self) -> bool:
        steps = zip(self._draft.sheet.workflow.steps, self._draft.forms, strict=True)
        is_hosted = any(
            step.task == DEFAULT_TASK and form and not form.model.is_local for step, form in steps
        )
        return is_hosted and not self._link.studio.account.has_key

    def make(self, scope_of: Callable[[Pricing], Scope], shown_credits: Decimal | None) -> None:
        """The gate asks the person if the work now costs more than the button showed."""
        if not self.activity:
            self._set_activity("Starting")
            self.starting.emit()
            spawn(self._make(scope_of, Consent(shown_credits=shown_credits)))

    def make_cell(self, row: int, step: int) -> None:
        """Makes it, with the steps that it needs. One that is made gets new takes."""
        scope, credits = self.cell_scope(row, step)
        self.make(lambda _pricing: scope, credits)

    def cell_scope(self, row: int, step: int) -> tuple[Scope, Decimal | None]:
        """What making one cell takes in, and its price if that is known."""
        made = self._draft.sheet.workflow.steps[step]
        scope = Scope(rows=(row + 1,), steps=(made.id,))
        cell = self._draft.cell(row, step)
        if cell and cell.input and not cell.missing:
            estimate = cell.input.estimate
            fresh = Scope(scope.rows, scope.steps, fresh=(made.id,))
            return fresh, None if estimate is None else estimate * made.takes
        if self._draft.pricing is None or not self._draft.is_priced:
            return scope, Decimal(0)  # No price was shown, so the gate asks before any spending.
        price = self._draft.pricing.priced.price(scope)
        return scope, None if price.unpriced else price.credits

    def stop(self) -> None:
        if not self.activity:
            self._set_activity("Stopping")
            spawn(self._stop())

    async def _make(self, scope_of: Callable[[Pricing], Scope], consent: Consent) -> None:
        try:
            pricing = await self._draft.settled()
            sheet = pricing.priced.sheet
            start = functools.partial(self._link.studio.workflows.start, sheet, scope_of(pricing))
            title = f"Run “{sheet.workflow.name}”?"
            report = await with_consent(
                self._widget, self._link, start, title=title, yes="Make", consent=consent
            )
        except (StudioError, OSError) as error:
            self._refuse(f"Nothing was started. {explain(error).message}")
        else:
            if report:
                self._note_open(sheet.id, dict.fromkeys(report.job_ids, str(report.run_id)))
                self.started.emit()
                await self._draft.reprice()  # Until then the button would offer the same work again.
        finally:
            self._set_activity("")

    async def _stop(self) -> None:
        run_ids = dict.fromkeys(reversed(self._open_jobs[self._draft.sheet.id].values()))
        try:
            for run_id in run_ids:
                await self._link.run(self._link.studio.runs.cancel(run_id))
        except StudioError as error:
            self._refuse(error.message)
        finally:
            self._set_activity("")

    def _note_open(self, sheet_id: str, runs_by_job: dict[str, str]) -> None:
        unended = {job_id: run_id for job_id, run_id in runs_by_job.items() if job_id not in self._ended_ids}
        self._open_jobs[sheet_id] |= unended

    def _on_priced(self) -> None:
        if self._draft.pricing:
            self._note_open(self._draft.sheet.id, self._draft.pricing.tally.open_jobs)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, JobChanged) and not event.job.is_finished:
            self._ended_ids.discard(event.job.id)
        elif isinstance(event, JobChanged):
            self._ended_ids.add(event.job.id)
            was_busy = self.unfinished > 0
            for jobs in self._open_jobs.values():
                jobs.pop(event.job.id, None)
            if was_busy and not self.unfinished:
                self.changed.emit()

    def _set_activity(self, activity: str) -> None:
        self.activity = activity
        self.changed.emit()
