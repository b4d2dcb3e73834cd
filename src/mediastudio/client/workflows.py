"""Workflows: several steps over many rows, with one price."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, TypedDict, Unpack

from mediastudio.client.arguments import FilePath, absolute, as_list
from mediastudio.client.assets import Asset, as_json, public_asset
from mediastudio.client.connection import Confirm, Feature
from mediastudio.client.spending import Estimate
from mediastudio.errors import StudioError
from mediastudio.studio.requests.files import check_writable
from mediastudio.studio.requests.workflows import outside_files_remark, overridden_inputs_remark, sheet_for
from mediastudio.studio.workflows.results import first_trouble
from mediastudio.workflows.document import workflow_json
from mediastudio.workflows.report import WorkflowReport
from mediastudio.workflows.workflow import Scope, Sheet

# Its document, its file, or the name of a saved workflow or an example.
WorkflowSource = Mapping[str, Any] | FilePath
# A CSV, TSV or XLSX file, a folder, or each row's cells by column.
RowSource = FilePath | Iterable[Mapping[str, Any]]


@dataclass(frozen=True)
class Cell:
    """One step for one row."""

    row: int  # From 1.
    step: str
    status: str  # `succeeded`, `failed`, `canceled`, `awaiting_pick` or `waiting`.
    reused: bool
    job_id: str | None
    assets: tuple[Asset, ...]  # Of the take that was picked, or else of every take.
    text: str | None  # The result of a transcription or a question.
    error: StudioError | None


@dataclass(frozen=True)
class WorkflowRun:
    id: str
    status: str  # `succeeded`, or else that of the cell which most needs you.
    estimate: Estimate  # Of what had to be made.
    reused: int
    cells: tuple[Cell, ...]  # Row by row.
    saved: tuple[Path, ...]

    def assets(self, step: str) -> list[Asset]:
        """One step's results, in the order of the rows."""
        return [asset for cell in self.cells if cell.step == step for asset in cell.assets]


@dataclass(frozen=True)
class WorkflowEstimate(Estimate):
    reused: int
    reads: tuple[str, ...]  # The paths and the links from which it takes files.


@dataclass(frozen=True)
class Take:
    row: int
    step: str
    job_id: str
    is_used: bool  # Later steps build on it.
    assets: tuple[Asset, ...]
    text: str | None


class WorkflowError(StudioError):
    """A cell failed, or waits for you. `run` has them all. Another run makes only what is missing."""

    def __init__(self, cause: StudioError, run: WorkflowRun) -> None:
        super().__init__(cause.code, cause.message)
        self.run = run


class WorkflowArguments(TypedDict, total=False):
    inputs: Mapping[str, Any]  # Values for every row.
    only: Iterable[int]  # Rows, from 1.
    fresh: str | Sequence[str]  # Steps that get a new take, although they are made.


class Workflows(Feature):
    def run(
        self,
        workflow: WorkflowSource,
        rows: RowSource | None = None,
        *,
        output: FilePath | None = None,
        confirm: Confirm = False,
        **options: Unpack[WorkflowArguments],
    ) -> WorkflowRun:
        """Makes what is missing or out of date, and saves the results in the folder `output`.

        Raises `WorkflowError` unless every cell succeeds. What did succeed is saved even then.
        """
        call = self._connection.run
        workflows = self._studio.workflows
        folder = None if output is None else absolute(output)
        if folder:
            check_writable(folder)
        sheet, scope, plan = self._plan(workflow, rows, **options)
        if folder:
            call(workflows.check_export(sheet, plan, folder))
        if plan.sent_from_outside:
            self._connection.ask_about_files(
                outside_files_remark(plan.sent_from_outside, "would go to CoreSpeed"), confirm
            )
        self._connection.announce(plan.download_notice)
        started = self._connection.run_paid(lambda consent: workflows.start(sheet, scope, consent), confirm)
        report = call(workflows.wait(started))
        run = self._public(report, saved=call(workflows.export(sheet, report, folder)) if folder else ())
        if trouble := first_trouble(report):
            raise WorkflowError(trouble[1], run)
        return run

    def estimate(
        self, workflow: WorkflowSource, rows: RowSource | None = None, **options: Unpack[WorkflowArguments]
    ) -> WorkflowEstimate:
        """Checks every cell and prices what `run` would make. It queues nothing."""
        _sheet, _scope, plan = self._plan(workflow, rows, **options)
        return WorkflowEstimate(**vars(_estimate_of(plan)), reused=plan.price.reused, reads=plan.reads)

    def takes(
        self,
        workflow: WorkflowSource,
        rows: RowSource | None = None,
        *,
        inputs: Mapping[str, Any] | None = None,
    ) -> list[Take]:
        """The takes of each cell that has several, or that waits for a pick."""
        found = self._connection.run(self._studio.workflows.takes(self._sheet(workflow, rows, inputs)))
        return [
            Take(
                row=take.row,
                step=take.step,
                job_id=take.job_id,
                is_used=take.is_used,
                assets=tuple(public_asset(asset, self._connection) for asset in take.assets),
                text=take.text,
            )
            for take in found
        ]

    def pick(self, take: Take | str) -> None:
        """Later steps build on this take, or the one with this job id, from now on."""
        self._connection.run(self._studio.runs.choose_take(take if isinstance(take, str) else take.job_id))

    def save(self, workflow: WorkflowSource, rows: RowSource | None = None) -> str:
        """Keeps it in the library with the files that it names, in place of any of its name. Returns that."""
        call = self._connection.run
        sheet = self._sheet(workflow, rows)
        files = call(self._studio.sheet_sources.files_named(sheet))
        for remark in files.remarks:
            self._connection.warn(remark)
        if files.outside and not isinstance(workflow, Mapping):
            self._connection.warn(outside_files_remark(files.outside, "came into the library"))
        sheet = call(self._studio.sheet_sources.with_library_files(sheet))
        return call(self._studio.sheets.put_by_name(sheet)).workflow.name

    def names(self) -> list[str]:
        """Those of the saved workflows, the latest changed first, and then of the examples."""
        saved = [each.name for each in self._connection.run(self._studio.sheets.listing())]
        examples = self._connection.run(self._studio.sheet_sources.examples())
        return list(dict.fromkeys([*saved, *(sheet.workflow.name for sheet in examples)]))

    def get(self, name: str) -> dict[str, Any]:
        """The document of a saved workflow or an example."""
        return workflow_json(self._connection.run(sheet_for(self._studio, name, folder=None)).workflow)

    def from_asset(self, asset: Asset | str) -> dict[str, Any]:
        """The document that would make an asset again. Its prompts and source files are its `inputs`."""
        asset_id = asset if isinstance(asset, str) else asset.id
        sheet = self._connection.run(self._studio.sheet_sources.from_asset(asset_id))
        return workflow_json(sheet.first_row_as_inputs())

    def delete(self, name: str) -> None:
        """What it made stays in the library."""
        sheet = self._connection.run(self._studio.sheets.get(name))
        self._connection.run(self._studio.sheets.delete(sheet.id))

    def _sheet(
        self, workflow: WorkflowSource, rows: RowSource | None, inputs: Mapping[str, Any] | None = None
    ) -> Sheet:
        source = absolute(workflow) if isinstance(workflow, os.PathLike) else as_json(workflow)
        table = None
        if rows is not None:
            table = absolute(rows) if isinstance(rows, str | os.PathLike) else as_json(list(rows))
        request = sheet_for(self._studio, source, table, as_json(inputs), folder=Path.cwd())
        return self._connection.run(request)

    def _plan(
        self,
        workflow: WorkflowSource,
        rows: RowSource | None,
        inputs: Mapping[str, Any] | None = None,
        only: Iterable[int] | None = None,
        fresh: str | Sequence[str] = (),
    ) -> tuple[Sheet, Scope, WorkflowReport]:
        sheet = self._sheet(workflow, rows, inputs)
        scope = Scope(rows=None if only is None else tuple(only), fresh=tuple(as_list(fresh)))
        if remark := overridden_inputs_remark(sheet):
            self._connection.warn(remark)
        self._connection.run(self._studio.workflows.look_up_rates(sheet.workflow))
        return sheet, scope, self._connection.run(self._studio.workflows.preview(sheet, scope))

    def _public(self, report: WorkflowReport, saved: Sequence[Path]) -> WorkflowRun:
        cells = (
            Cell(
                row=cell.row,
                step=cell.step,
                status=cell.status,
                reused=cell.reused,
                job_id=cell.job_id,
                assets=tuple(public_asset(asset, self._connection) for asset in cell.assets),
                text=cell.text,
                error=cell.error,
            )
            for cell in report.cells
        )
        return WorkflowRun(
            id=str(report.run_id),
            status=report.status,
            estimate=_estimate_of(report),
            reused=report.price.reused,
            cells=tuple(cells),
            saved=tuple(saved),
        )


def _estimate_of(report: WorkflowReport) -> Estimate:
    credits: Decimal | None = None if report.price.unpriced else report.price.credits
    return Estimate(credits=credits, jobs=report.price.to_make, sentence=report.price.sentence)
