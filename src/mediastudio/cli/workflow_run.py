"""The `workflow run` command."""

import asyncio
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from mediastudio.cli.consent import ask_about_files, with_consent
from mediastudio.cli.delivery import tell_cautions, tell_reads
from mediastudio.cli.job_progress import advice_for, settle_new_prices, tell_what_is_kept
from mediastudio.cli.options import json_option, parsed_with, split_pairs, yes_option
from mediastudio.cli.output import (
    ResultFailure,
    print_json,
    print_lines,
    print_table,
    showing_progress,
    tell,
)
from mediastudio.cli.studio_access import in_studio
from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.library.asset import joined_cautions
from mediastudio.studio.jobs.results import Json, listed_assets_json
from mediastudio.studio.requests.files import check_writable
from mediastudio.studio.requests.workflows import (
    outside_files_remark,
    overridden_inputs_remark,
    row_numbers,
    sheet_for,
)
from mediastudio.workflows.workflow import Scope, Sheet

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio
    from mediastudio.workflows.report import WorkflowReport

Command = TypeVar("Command", bound=Callable[..., Any])


rows_option = click.option(
    "--rows", type=Path, metavar="TABLE|FOLDER", help="A CSV, TSV or XLSX file, or a folder of media."
)


def _all_row_numbers(context: click.Context, option: click.Parameter, texts: Sequence[str]) -> list[int]:
    return parsed_with(row_numbers)(context, option, ",".join(texts) if texts else None) or []


def sheet_options(command: Command) -> Command:
    """Its values make a `SheetArguments`."""
    options = (
        click.argument("name", metavar="FILE|NAME"),
        rows_option,
        click.option("--set", "pairs", multiple=True, metavar="KEY=VALUE", help="An input, for this run."),
        click.option(
            "--only", multiple=True, metavar="ROW", callback=_all_row_numbers, help="Such as 3, 1,4 or 1-20."
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


@dataclass(frozen=True)
class SheetArguments:
    name: str
    rows: Path | None
    pairs: Sequence[str]
    only: Sequence[int]

    async def sheet(self, studio: "Studio") -> Sheet:
        return await sheet_for(studio, self.name, self.rows, dict(split_pairs(self.pairs)), folder=Path.cwd())

    def scope(self, fresh: Sequence[str] = ()) -> Scope:
        return Scope(rows=tuple(self.only) or None, fresh=tuple(fresh))


@click.command()
@sheet_options
@click.option("--fresh", multiple=True, metavar="STEP", help="Make a new take of this step, and pay again.")
@click.option("--dry-run", is_flag=True, help="Show what it would read, make and cost, and stop.")
@click.option("-o", "--output", type=Path, metavar="DIR", help="Save the results here, with results.csv.")
@yes_option
@json_option
def run(
    fresh: tuple[str, ...], dry_run: bool, output: Path | None, yes: bool, as_json: bool, **values: Any
) -> None:
    """Make what is missing or out of date. Run it again to carry on after a stop, or after an edit.

    NAME is a saved workflow or an example, as `workflow list` gives them. With no --rows it uses its own.
    """
    given = SheetArguments(**values)
    scope = given.scope(fresh)
    folder = output.expanduser().absolute() if output else None
    if folder:
        check_writable(folder)

    async def work(studio: "Studio") -> None:
        sheet = await given.sheet(studio)
        await studio.workflows.look_up_rates(sheet.workflow)
        plan = await studio.workflows.preview(sheet, scope)
        if folder:
            await studio.workflows.check_export(sheet, plan, folder)
        _tell_plan(sheet, plan, lists_all=dry_run)
        if plan.sent_from_outside:
            remark = outside_files_remark(plan.sent_from_outside, "would go to CoreSpeed")
            ask_about_files(remark, yes or dry_run)
        if dry_run:
            await _print_plan(studio, plan, as_json)
            return
        report = await _start(studio, sheet, scope, yes)
        await _deliver(studio, sheet, await _wait(studio, report), folder, as_json)

    in_studio(work)


def _tell_plan(sheet: Sheet, plan: "WorkflowReport", lists_all: bool) -> None:
    rows = counted(len({cell.row for cell in plan.cells}), "row")
    source = f" ({sheet.table.source})" if sheet.table.source else ""
    reused = f" {plan.price.reused:,} reused." if plan.price.reused else ""
    tell(f"{sheet.workflow.name}, {rows}{source}: {plan.price.sentence}{reused}")
    tell_reads(plan.reads, lists_all)
    if plan.download_notice:
        tell(plan.download_notice)
    if remark := overridden_inputs_remark(sheet):
        tell(remark)


async def _print_plan(studio: "Studio", plan: "WorkflowReport", as_json: bool) -> None:
    from mediastudio.catalog.money import amount_text

    if as_json:
        print_json(await _result_json(studio, plan))
        return
    lines = []
    for step in dict.fromkeys(cell.step for cell in plan.cells):
        cells = [cell for cell in plan.cells if cell.step == step]
        costs = [cell.credits for cell in cells if not cell.reused]
        total = sum(filter(None, costs))
        price = "cost known afterwards" if None in costs else amount_text(total) if total else "free"
        lines.append(
            (step, f"{counted(len(costs), 'row')} to make", f"{len(cells) - len(costs):,} reused", price)
        )
    print_table(lines)


async def _start(studio: "Studio", sheet: Sheet, scope: Scope, yes: bool) -> "WorkflowReport":
    try:
        return await with_consent(lambda consent: studio.workflows.start(sheet, scope, consent), yes)
    except asyncio.CancelledError:
        # A large run takes seconds to queue, so Ctrl+C may come after that and before the answer.
        await _stop(studio, await studio.workflows.preview(sheet, Scope(rows=scope.rows)))
        raise


async def _stop(studio: "Studio", report: "WorkflowReport") -> None:
    if report.job_ids:
        tell("Canceling what has cost nothing.")
        tell_what_is_kept(await studio.workflows.stop(report))


async def _wait(studio: "Studio", report: "WorkflowReport") -> "WorkflowReport":
    """Ctrl+C cancels the jobs that have cost nothing."""
    try:
        while True:
            with showing_progress() as progress:
                report = await studio.workflows.wait(report, progress)
            repriced = (cell for cell in report.cells if cell.error and cell.error.code == "price_changed")
            job_ids = dict.fromkeys(job_id for cell in repriced for job_id in cell.take_ids)
            if not await settle_new_prices(studio, [await studio.jobs.get(job_id) for job_id in job_ids]):
                return report
    except asyncio.CancelledError:
        await _stop(studio, report)
        raise


async def _deliver(
    studio: "Studio", sheet: Sheet, report: "WorkflowReport", folder: Path | None, as_json: bool
) -> None:
    """What did succeed is saved and printed, whatever became of the other cells."""
    result = await _result_json(studio, report) if as_json else {}
    tell_cautions(joined_cautions(asset.caution for cell in report.cells for asset in cell.assets))
    if folder:
        try:
            with showing_progress() as progress:
                paths = await studio.workflows.export(
                    sheet, report, folder, lambda done: progress("Saving", done)
                )
        except StudioError as error:
            comfort = "The results are safe in the library, and another run saves them for nothing."
            raise ResultFailure(error.code, f"{error.message} {comfort}", result) from error
        result["saved"] = [str(path) for path in paths]
    if not as_json:
        print_lines(result["saved"] if folder else await _results_in_library(studio, sheet, report))
    if failure := await _failure_of(studio, report):
        raise ResultFailure(failure.code, failure.message, result)
    if as_json:
        print_json(result)


async def _results_in_library(studio: "Studio", sheet: Sheet, report: "WorkflowReport") -> list[object]:
    from mediastudio.workflows.export import saved_names

    saved_steps = saved_names(sheet)
    lines: list[object] = []
    for cell in (cell for cell in report.cells if cell.step in saved_steps):
        lines += (
            [await studio.assets.path(asset) for asset in cell.assets] if cell.text is None else [cell.text]
        )
    return lines


async def _failure_of(studio: "Studio", report: "WorkflowReport") -> StudioError | None:
    from mediastudio.studio.workflows.results import first_trouble
    from mediastudio.workflows.cell import CellState
    from mediastudio.workflows.report import WAITING

    if (trouble := first_trouble(report)) is None:
        return None
    cell, error = trouble
    advice = "Running it again makes only what is missing."
    if cell.status == CellState.TO_PICK:
        advice = "`workflow takes` lists them, and `workflow pick JOB_ID` chooses. Then run it again."
    elif cell.status == WAITING:
        jobs = [await studio.jobs.get(job_id) for job_id in cell.take_ids]
        kept = next((job for job in jobs if not job.is_finished), None)
        advice = f"{advice_for(kept) if kept else ''} Then run it again.".lstrip()
    return StudioError(error.code, f"{error.message} {advice}")


async def _result_json(studio: "Studio", report: "WorkflowReport") -> Json:
    from mediastudio.studio.workflows.results import cell_json, report_json

    assets = [asset for cell in report.cells for asset in cell.assets]
    described = iter(await listed_assets_json(assets, studio.assets))
    cells = [
        cell_json(cell) | {"assets": list(itertools.islice(described, len(cell.assets)))}
        for cell in report.cells
    ]
    files = {"reads": report.reads, "sent_from_outside": report.sent_from_outside, "saved": []}
    return report_json(report) | files | {"cells": cells}
