"""Working out every cell of a sheet, and after an edit or a job's end only the rows that it touches."""

import asyncio
import dataclasses
from collections.abc import Collection, Sequence

from mediastudio.catalog.form import Form
from mediastudio.errors import InvalidInput, StudioError
from mediastudio.jobs.job import DEPENDENCY_FAILED, OVER_ALLOWANCE, UNSUCCESSFUL, Job, State
from mediastudio.jobs.task_kind import StepForm, TaskKinds
from mediastudio.library.asset import PERSON
from mediastudio.runs.takes import Takes
from mediastudio.workflows.cell import Cell, CellInput, CellState
from mediastudio.workflows.filling import StepFiller
from mediastudio.workflows.priced_sheet import PricedSheet, PricedStep, row_places, step_places
from mediastudio.workflows.source_files import SourceFiles
from mediastudio.workflows.step_pricer import StepPricer
from mediastudio.workflows.workflow import Row, Scope, Sheet, WorkflowStep

_CELLS_A_TURN = 200  # After so many, other work on the studio's loop gets its turn.
_STOPPED = Cell(CellState.STOPPED)


class SheetPricer:
    """It remembers its last answer, and must be told of what changes in the library. One call at a time."""

    def __init__(self, kinds: TaskKinds, takes: Takes, files: SourceFiles, requester: str) -> None:
        self.files = files
        self._kinds = kinds
        self._takes = takes
        self._requester = requester
        self._layout: Sheet | None = None  # The sheet, without its rows, that the pricers were made for.
        self._steps: list[PricedStep] = []
        self._pricers: list[StepPricer | None] = []
        self._rows: dict[str, tuple[Row, Sequence[Cell]]] = {}  # By a row's id.
        self._attempts: dict[str, list[Job]] = {}  # By key, for the keys that have any.
        self._seen_keys: set[str] = set()
        self._seen_jobs: dict[str, Job] = {}
        self._stale_keys: set[str] = set()
        self._is_all_stale = False

    def note_job(self, job: Job) -> bool:
        """Returns whether any cell may have changed. A job's progress changes none."""
        seen = self._seen_jobs.get(job.id)
        if seen and seen.revision == job.revision:
            return False
        keys = {str(job.key), str(seen.key) if seen else ""} & self._seen_keys
        self._stale_keys |= keys
        return bool(keys)

    def forget(self) -> None:
        """For a change that may touch any cell, such as a deleted result or a new rate."""
        self._is_all_stale = True

    async def price(self, sheet: Sheet, scope: Scope | None = None) -> PricedSheet:
        """With a `scope`, only its rows have cells, and its fresh steps count as not made."""
        sheet.check_size()
        self._drop_stale()
        await self._lay_out(sheet)
        rows = sheet.table.rows
        if scope is not None:
            places = row_places(sheet, scope)
            fresh = step_places(sheet, scope.fresh)
            worked_out = dict(
                zip(places, await self._cells_of(sheet, [rows[n] for n in places], fresh), strict=True)
            )
            return PricedSheet(sheet, self._steps, [worked_out.get(place, ()) for place in range(len(rows))])
        changed = [row for row in rows if row.id not in self._rows or self._rows[row.id][0] != row]
        for row, cells in zip(changed, await self._cells_of(sheet, changed, fresh=()), strict=True):
            self._rows[row.id] = row, cells
        return PricedSheet(sheet, self._steps, [self._rows[row.id][1] for row in rows])

    def _drop_stale(self) -> None:
        if self._is_all_stale:
            self._is_all_stale = False
            self._layout = None
            self._stale_keys = set(self._seen_keys)
            self._rows = {}
            self.files.forget_assets()
        stale = self._stale_keys
        self._stale_keys = set()
        self._seen_keys -= stale
        for key in stale:
            for job in self._attempts.pop(key, ()):
                self._seen_jobs.pop(job.id, None)
        if stale:
            self._rows = {
                row_id: kept
                for row_id, kept in self._rows.items()
                if not any(c.input and (c.input.key in stale or c.input.signature in stale) for c in kept[1])
            }

    async def _lay_out(self, sheet: Sheet) -> None:
        layout = dataclasses.replace(
            sheet,
            workflow=dataclasses.replace(sheet.workflow, name="", description="", save={}),
            table=dataclasses.replace(sheet.table, rows=(), source=""),
            id="",
        )
        # To `==`, 1 is the same as 1.0 and as True, and to a key it is not.
        if repr(layout) == repr(self._layout):
            return
        steps: list[PricedStep] = []
        pricers: list[StepPricer | None] = []
        for place, step in enumerate(sheet.workflow.steps):
            step_form = None
            try:
                step_form = await self._form_of(step)
                form = Form(step_form.model.input_schema or {})
                filler = StepFiller(sheet, place, [*(each.form for each in steps), step_form], form)
                _check_fixed_values(form, filler)
            except StudioError as error:
                steps.append(PricedStep(step_form, error=error))
                pricers.append(None)
                continue
            kind = self._kinds[step.task]
            steps.append(PricedStep(step_form, needs=filler.needs))
            pricers.append(StepPricer(step, kind, step_form, form, filler, self.files, self._requester))
        self._layout = layout
        self._steps = steps
        self._pricers = pricers
        self._rows = {}

    async def _form_of(self, step: WorkflowStep) -> StepForm:
        if step.task == WorkflowStep.task and not step.model:
            raise StudioError("invalid_input", "It has no model yet.")
        form = await self._kinds[step.task].step_form(step.model) if step.task in self._kinds else None
        if form is None:
            message = f"There is no task {step.task[:80]}. There are: transcribe, ask, convert and film."
            raise StudioError("task_not_found", message)
        return form

    async def _cells_of(self, sheet: Sheet, rows: Sequence[Row], fresh: Collection[int]) -> list[list[Cell]]:
        """A step at a time, so that the jobs for all its rows are looked up together."""
        cells: list[list[Cell]] = [[] for _ in rows]
        for place, step in enumerate(sheet.workflow.steps):
            inputs = []
            for count, (row, earlier) in enumerate(zip(rows, cells, strict=True), 1):
                inputs.append(await self._input_for(place, row, earlier))
                if not count % _CELLS_A_TURN:
                    await asyncio.sleep(0)
            valid = [each for each in inputs if isinstance(each, CellInput)]
            may_be_blocked = (
                self._steps[place].needs or step.task != WorkflowStep.task
            )  # A film waits for its parts.
            blocked_keys = [each.signature for each in valid] if may_be_blocked else []
            await self._look_up({*(each.key for each in valid if each.key), *blocked_keys})
            for count, (each, earlier) in enumerate(zip(inputs, cells, strict=True), 1):
                earlier.append(each if isinstance(each, Cell) else self._cell(step, each, place in fresh))
                if not count % _CELLS_A_TURN:
                    await asyncio.sleep(0)
        return cells

    async def _input_for(self, place: int, row: Row, earlier: Sequence[Cell]) -> CellInput | Cell:
        """A cell, if it has no valid input."""
        if (pricer := self._pricers[place]) is None:
            return Cell(CellState.INVALID, error=self._steps[place].error)
        for needed in pricer.filler.needs:
            if earlier[needed].input is None:
                return _STOPPED
        try:
            return await pricer.input_for(row, earlier)
        except InvalidInput as error:
            return Cell(CellState.INVALID, error=_with_columns(error, pricer.filler))
        except StudioError as error:
            return Cell(CellState.INVALID, error=error.with_traceback(None))

    async def _look_up(self, keys: set[str]) -> None:
        unseen = keys - self._seen_keys
        self._seen_keys |= unseen  # First, so that a job which changes during the look-up is noted.
        try:
            found = await asyncio.to_thread(self._takes.attempts, unseen, self._requester) if unseen else {}
        except BaseException:
            self._seen_keys -= unseen
            raise
        self._attempts |= found
        self._seen_jobs |= {job.id: job for jobs in found.values() for job in jobs}

    def _cell(self, step: WorkflowStep, given: CellInput, is_fresh: bool) -> Cell:
        attempts = self._attempts.get(given.key or "", ())
        blocked = self._attempts.get(given.signature, ())
        if is_fresh or not (attempts or blocked):
            return Cell(CellState.NOT_MADE, given, missing=step.takes)
        usable = self._takes.usable(attempts)
        takes = (*usable, *(job for job in blocked if not job.is_finished))
        missing = max(0, step.takes - len(takes))
        if self._requester == PERSON:  # By asking for what an agent waits to have allowed, they pay for it.
            missing += sum(job.error_code == OVER_ALLOWANCE for job in takes[: step.takes])
        chosen = self._takes.to_build_on(usable, wanted=step.takes, must_be_picked=step.pick)
        last = max((*attempts, *blocked), key=lambda job: job.finished_at or 0)
        has_failed = last.state in UNSUCCESSFUL - {State.CANCELED} and last.error_code != DEPENDENCY_FAILED
        if missing:
            state = CellState.FAILED if has_failed else CellState.NOT_MADE
        elif not all(job.is_settled for job in takes[: step.takes]):
            state = CellState.UNDER_WAY
        else:
            state = CellState.MADE if chosen else CellState.TO_PICK
        return Cell(
            state=state,
            input=given,
            takes=takes,
            missing=missing,
            chosen=chosen,
            text=self._kinds[chosen.task].result_value(chosen) if chosen and chosen.traits.has_text else None,
            error=last.error if state is CellState.FAILED else None,
            is_picked=(len(usable) > 1 or step.pick) and self._takes.picked(usable) is not None,
        )


def _check_fixed_values(form: Form, filler: StepFiller) -> None:
    """A wrong fixed value is named once for its step, and not again for every row."""
    # A voice's name is checked with the row, because it becomes other fields first.
    checked_later = {name for name in ("voice_id", *filler.filled) if form.root.child(name)}
    found = form.check(filler.fixed | dict.fromkeys(filler.filled))
    problems = [problem for problem in found if checked_later.isdisjoint(problem.location[:1])]
    if problems:
        raise InvalidInput(problems)


def _with_columns(error: InvalidInput, filler: StepFiller) -> StudioError:
    """Adds the columns that fill each wrong field, since those are what the person has to mend."""
    problems = []
    for problem in error.problems:
        columns = filler.columns_in(str(problem.location[0])) if problem.location else []
        source = f" It comes from the column {' and '.join(columns)}." if columns else ""
        problems.append(problem._replace(message=problem.message + source))
    return InvalidInput(problems)
