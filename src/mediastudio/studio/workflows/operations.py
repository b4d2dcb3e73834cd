"""Operations that price, run and export a workflow."""

import asyncio
import dataclasses
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import AWAITING_PICK, Charged, Job, Origin, State, new_id
from mediastudio.jobs.task_kind import StepForm, TaskKinds
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.library import Library
from mediastudio.library.unconfirmed import confirmation_advice
from mediastudio.media.progress import Report, in_thread, unreported
from mediastudio.runs.gate import SpendingGate
from mediastudio.runs.planner import RunPlanner
from mediastudio.runs.run import Consent, Requester, Run
from mediastudio.runs.step import MOST_JOBS
from mediastudio.runs.takes import Takes
from mediastudio.store.database import Database
from mediastudio.store.documents import Documents
from mediastudio.studio.batch import Progress, unwatched
from mediastudio.studio.catalog.downloads import ModelDownloads
from mediastudio.studio.catalog.models import Models
from mediastudio.studio.events import Event, Events, JobChanged
from mediastudio.studio.hosted.account import Account
from mediastudio.studio.library.assets import Assets
from mediastudio.studio.workflows.model_uses import uses_in_sheet
from mediastudio.studio.workflows.open_sheet import OpenSheet
from mediastudio.workflows.cell import CellState
from mediastudio.workflows.export import WorkflowExport, saved_names
from mediastudio.workflows.names import Names
from mediastudio.workflows.outside_files import sent_from_outside
from mediastudio.workflows.priced_sheet import PricedSheet
from mediastudio.workflows.report import (
    CANCELED,
    WAITING,
    CellReport,
    CellTake,
    WorkflowReport,
    credits_spent,
    report_of,
    with_takes,
)
from mediastudio.workflows.sheet_pricer import SheetPricer
from mediastudio.workflows.source_files import FindAsset, SourceFiles
from mediastudio.workflows.steps import run_steps
from mediastudio.workflows.workflow import Scope, Sheet, Workflow

_OPEN = (CellState.UNDER_WAY, CellState.TO_PICK, WAITING)


class WorkflowCaller(NamedTuple):
    """An agent gives its own ways to the library, so that it names no path and no other agent's file."""

    name: str = PERSON
    requester: Callable[[], Requester] = Requester  # It is asked at the last moment, and may refuse.
    find: FindAsset | None = None
    fetch: Callable[[str], Awaitable[Asset]] | None = None


_PERSON = WorkflowCaller()


class Workflows:
    def __init__(
        self,
        library: Library,
        database: Database,
        engine: Engine,
        kinds: TaskKinds,
        gate: SpendingGate,
        takes: Takes,
        assets: Assets,
        account: Account,
        models: Models,
        events: Events,
        unblocked: Callable[[], Awaitable[None]],
        downloads: ModelDownloads,
    ) -> None:
        """`unblocked` returns once every blocked job that can go on has been moved on."""
        self._library = library
        self._database = database
        self._engine = engine
        self._kinds = kinds
        self._gate = gate
        self._takes = takes
        self._assets = assets
        self._account = account
        self._models = models
        self._events = events
        self._unblocked = unblocked
        self._downloads = downloads

    async def open(self, sheet_id: str, on_stale: Callable[[], None]) -> OpenSheet:
        """For a window. `on_stale` is called, on the studio's loop, when a cell may have changed."""
        earlier = Documents(self._database, "workflow_results")
        return OpenSheet(sheet_id, self._pricer(_PERSON), earlier, self._engine, self._events, on_stale)

    async def look_up_rates(self, workflow: Workflow) -> None:
        await self._models.look_up_rates({step.model for step in workflow.steps if step.model})

    async def step_form(self, task: str, model_id: str = "") -> StepForm | None:
        """What a step of this task or model may be given. None if there is no such kind of step."""
        return await self._kinds[task].step_form(model_id) if task in self._kinds else None

    async def text_of(self, take: Job) -> str:
        """The result of a take whose step gives text."""
        return str(self._kinds[take.task].result_value(take))

    async def preview(self, sheet: Sheet, scope: Scope | None = None) -> WorkflowReport:
        """What a run would make and cost. It raises for a wrong cell, and adds nothing to the library."""
        return await self.preview_as(_PERSON, sheet, scope or Scope())

    async def start(
        self, sheet: Sheet, scope: Scope | None = None, consent: Consent | None = None, front: bool = False
    ) -> WorkflowReport:
        """Queues all that is missing, or nothing. Raises `ConfirmationRequired` to ask the person."""
        return await self.start_as(_PERSON, sheet, scope or Scope(), consent or Consent(), front)

    async def download_notice(self, priced: PricedSheet, scope: Scope) -> str:
        """What making the missing cells would download first. Empty if that is nothing."""
        uses = uses_in_sheet(priced, scope, self._downloads.uses_in_film)
        return await asyncio.to_thread(self._downloads.sentence, uses)

    async def preview_as(self, caller: WorkflowCaller, sheet: Sheet, scope: Scope) -> WorkflowReport:
        priced = await self._checked(self._pricer(caller), sheet, scope)
        return await self._report_before(priced, scope)

    async def start_as(
        self, caller: WorkflowCaller, sheet: Sheet, scope: Scope, consent: Consent, front: bool = False
    ) -> WorkflowReport:
        pricer = self._pricer(caller)
        priced = await self._checked(pricer, sheet, scope)
        before = await self._report_before(priced, scope)
        if before.price.to_make > MOST_JOBS:
            cause = f"One run makes at most {MOST_JOBS:,}, and this has {before.price.to_make:,} to make."
            raise StudioError("too_large", f"{cause} Run some of its rows at a time.")
        steps = run_steps(priced, scope, await self._bring_in_files(priced, scope, pricer.files, caller))
        if not steps:
            return dataclasses.replace(before, run_id=new_id("grp"))
        planner = RunPlanner(self._kinds, self._takes)
        plan = await planner.plan([*steps.values()], sheet.workflow.name, None, caller.name)
        if not all(step.quote.model.is_local for step in plan.steps):
            await self._account.load_key()
        started = self._gate.start([plan], caller.requester(), consent, front)
        names = [
            steps[cell.identity].name if cell.identity in steps else None
            for _, _, cell in priced.cells_in(scope)
        ]
        all_takes = before.price.to_make + before.price.reused
        report = dataclasses.replace(
            before,
            run_id=started.runs[0].id,
            price=dataclasses.replace(started.price, reused=all_takes - started.price.to_make),
            cells=_with_jobs(before.cells, names, started.runs[0]),
        )
        return await self.refresh(report)

    async def wait(self, report: WorkflowReport, progress: Progress = unwatched) -> WorkflowReport:
        """Returns once each cell has ended or waits for the person."""
        jobs = self._engine.records.with_ids(report.job_ids)
        if not all(job.is_local for job in jobs.values()):
            await self._account.load_key()
        for job in jobs.values():
            self._engine.admit_once(job)
        with self._events.listening(_progress_listener(jobs, progress)):
            while True:
                # A pick may have been made since a step was marked as waiting for it.
                await self._unblocked()
                for job_id in jobs:
                    await self._engine.wait(job_id)
                await self._unblocked()
                if (latest := await self.refresh(report)).status != CellState.UNDER_WAY:
                    return latest

    async def wait_for_end(self, report: WorkflowReport, progress: Progress = unwatched) -> None:
        """Like `wait`, but it also waits for the person, until no job of the run is left."""
        jobs = self._engine.records.with_ids(report.job_ids)
        unfinished = {job.id for job in jobs.values() if not job.is_finished}
        ended = asyncio.Event()

        def note_end(event: Event) -> None:
            if isinstance(event, JobChanged) and event.job.is_finished:
                unfinished.discard(event.job.id)
                if not unfinished:
                    ended.set()

        with self._events.listening(note_end), self._events.listening(_progress_listener(jobs, progress)):
            if unfinished:
                await ended.wait()

    async def stop(self, report: WorkflowReport) -> list[Job]:
        """Cancels the jobs that have cost nothing, and returns those that have been sent and go on."""
        jobs = self._engine.records.with_ids(report.job_ids)
        unfinished = [jobs[job_id] for job_id in report.job_ids if not jobs[job_id].is_finished]
        # The last steps go first, so that none is started by the end of the one before it.
        for job in reversed(unfinished):
            if job.charged is Charged.NO and job.origin is Origin.SUBMITTED:
                self._engine.cancel(job.id)
        return [job for job in unfinished if job.charged is not Charged.NO]

    async def takes(self, sheet: Sheet, scope: Scope | None = None) -> list[CellTake]:
        """The finished takes of each cell that has several or wants a pick, the oldest first."""
        scope = scope or Scope()
        priced = await self._checked(self._pricer(_PERSON), sheet, scope)
        listed = []
        for row, place, cell in priced.cells_in(scope):
            step = sheet.workflow.steps[place]
            made = sorted(filter(self._takes.is_made, cell.takes), key=lambda job: job.created_at)
            listed += [
                CellTake(
                    row=row + 1,
                    step=step.id,
                    job_id=job.id,
                    is_used=cell.chosen is not None and job.id == cell.chosen.id,
                    assets=tuple(job.assets),
                    text=self._kinds[job.task].result_value(job) if job.traits.has_text else None,
                )
                for job in (made if len(made) > 1 or step.pick else ())
            ]
        return listed

    async def refresh(self, report: WorkflowReport) -> WorkflowReport:
        """The same cells as they stand now."""
        jobs = self._engine.records.with_ids(report.job_ids)
        counted = set()
        cells = []
        for cell in report.cells:
            if cell.status in _OPEN:
                cell = self._refreshed(cell, [jobs[job_id] for job_id in cell.take_ids])
                cell = dataclasses.replace(cell, credits=Decimal(0)) if cell.take_ids in counted else cell
            counted.add(cell.take_ids)
            cells.append(cell)
        return dataclasses.replace(report, cells=tuple(cells))

    async def check_export(self, sheet: Sheet, plan: WorkflowReport, folder: Path) -> None:
        """Refuses now what `export` would refuse once the work is paid for."""
        await asyncio.to_thread(WorkflowExport(self._library, sheet, folder).check, plan.cells)

    async def export(
        self, sheet: Sheet, results: WorkflowReport, folder: Path, report: Report = unreported
    ) -> list[Path]:
        """Saves the results of the steps that the workflow names under `save`, and a table of them."""
        export = WorkflowExport(self._library, sheet, folder)
        return await in_thread(lambda checked: export.save(results.cells, checked), report)

    def _pricer(self, caller: WorkflowCaller) -> SheetPricer:
        links = Documents(self._database, f"fetched_link:{caller.name}")
        files = SourceFiles(self._library.records, links, caller.find)
        return SheetPricer(self._kinds, self._takes, files, caller.name)

    async def _report_before(self, priced: PricedSheet, scope: Scope) -> WorkflowReport:
        return dataclasses.replace(
            report_of(priced, scope),
            sent_from_outside=tuple(await asyncio.to_thread(sent_from_outside, priced, scope)),
            download_notice=await self.download_notice(priced, scope),
        )

    async def _checked(self, pricer: SheetPricer, sheet: Sheet, scope: Scope) -> PricedSheet:
        if scope.steps is None:
            Names(sheet).check_all_known()
        priced = await pricer.price(sheet, scope)
        priced.check(scope)
        saved_names(sheet)  # A name that cannot be made is refused now, and not after the work is paid for.
        return priced

    async def _bring_in_files(
        self, priced: PricedSheet, scope: Scope, files: SourceFiles, caller: WorkflowCaller
    ) -> dict[str, str]:
        """The id of the asset for each path and link that a cell to be made takes."""
        asset_ids = {}
        for row, _step, cell in priced.cells_in(scope):
            for file in cell.input.files.values() if cell.input and cell.state is not CellState.MADE else ():
                if file.asset or file.name in asset_ids:
                    continue
                try:
                    if file.path:
                        asset = await self._assets.import_file(file.path, any_type=True)
                    else:
                        asset = await (caller.fetch or self._assets.import_url)(file.name)
                        files.remember_link(file.name, asset)
                except StudioError as error:
                    raise StudioError(error.code, f"Row {row + 1}: {error.message}") from error
                asset_ids[file.name] = asset.id
        return asset_ids

    def _refreshed(self, cell: CellReport, takes: list[Job]) -> CellReport:
        made = sorted(filter(self._takes.is_made, takes), key=lambda job: job.created_at, reverse=True)
        picked = self._takes.picked(made) if len(takes) > 1 or cell.must_be_picked else None
        shown = [picked] if picked else made
        status, error = self._status_of(takes, has_result=bool(made))
        if status == CellState.MADE and cell.must_be_picked and not picked:
            status = CellState.TO_PICK
        has_text = bool(shown) and shown[0].traits.has_text
        return dataclasses.replace(
            with_takes(cell, takes, shown),
            status=str(status),
            error=error,
            text=self._kinds[shown[0].task].result_value(shown[0]) if has_text else None,
            credits=credits_spent(takes),
        )

    def _status_of(self, takes: list[Job], has_result: bool) -> tuple[str, StudioError | None]:
        obstacles = [self._engine.obstacle(job) for job in takes if not job.is_finished]
        if None in obstacles:
            return CellState.UNDER_WAY, None
        if obstacles and (obstacle := obstacles[0]):
            return CellState.TO_PICK if obstacle.code == AWAITING_PICK else WAITING, obstacle
        if doubtful := next((job for job in takes if job.awaits_confirmation), None):
            cause = "It was recovered after a lost reply, and may be a colleague's."
            return WAITING, StudioError("unconfirmed_result", f"{cause} {confirmation_advice(doubtful.id)}")
        if has_result:
            return CellState.MADE, None
        if takes[0].state is State.SUCCEEDED:
            return CellState.FAILED, StudioError("asset_not_found", "Its result has been deleted.")
        return CANCELED if takes[0].state is State.CANCELED else CellState.FAILED, takes[0].error


def _progress_listener(jobs: Mapping[str, Job], progress: Progress) -> Callable[[Event], None]:
    finished = {job.id for job in jobs.values() if job.is_finished}

    def on_event(event: Event) -> None:
        if not isinstance(event, JobChanged) or (job := event.job).id not in jobs:
            return
        finished.update([job.id] if job.is_finished else ())
        doing = f" · {job.step}: {job.progress.text}" if job.progress and not job.is_finished else ""
        progress(f"{len(finished):,} of {len(jobs):,} done{doing}", len(finished) / len(jobs))

    return on_event


def _with_jobs(
    cells: tuple[CellReport, ...], step_names: list[str | None], run: Run
) -> tuple[CellReport, ...]:
    """`step_names` has each cell's step in the run, or None for one that is made."""
    takes = defaultdict(list)
    for take in run.takes:
        takes[take.step].append(take)
    served = set()
    changed = []
    for cell, name in zip(cells, step_names, strict=True):
        if name is not None and cell.status != CellState.MADE:
            cell = dataclasses.replace(
                cell,
                status=CellState.UNDER_WAY.value,
                reused=name in served or all(take.is_reused for take in takes[name]),
                take_ids=tuple(take.job.id for take in takes[name]),
            )
            served.add(name)
        changed.append(cell)
    return tuple(changed)
