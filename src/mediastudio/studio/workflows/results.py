"""A workflow's report as the JSON that the `workflow` command and the `workflow__run` tool give."""

from collections import Counter

from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.studio.jobs.results import Json, credits_json, error_json
from mediastudio.workflows.cell import CellState
from mediastudio.workflows.report import CellReport, WorkflowReport

PLANNED = "planned"  # The status of a dry run.


def report_json(report: WorkflowReport) -> Json:
    """All but its cells, whose assets each front end describes in its own way."""
    price = report.price
    return {
        "run_id": report.run_id,
        "status": report.status if report.run_id else PLANNED,
        "estimated_credits": None if price.unpriced else credits_json(price.credits),
        "cost": price.sentence,
        "to_make": price.to_make,
        "reused": price.reused,
        "counts": dict(Counter(str(cell.status) for cell in report.cells)),
    } | ({"download": report.download_notice} if report.download_notice else {})


def cell_json(cell: CellReport) -> Json:
    described: Json = {
        "row": cell.row,
        "step": cell.step,
        "status": str(cell.status),
        "reused": cell.reused,
        "job_id": cell.job_id,
        "estimated_credits": None if cell.credits is None else credits_json(cell.credits),
    }
    described |= {"takes": list(cell.take_ids)} if len(cell.take_ids) > 1 else {}
    described |= {} if cell.text is None else {"text": cell.text}
    return described | ({"error": error_json(cell.error)} if cell.error else {})


def first_trouble(report: WorkflowReport) -> tuple[CellReport, StudioError] | None:
    """The first cell with the report's own status, which is the cause of the later ones, and words for it."""
    status = report.status
    if status in (CellState.MADE, CellState.UNDER_WAY):
        return None
    cell = next(cell for cell in report.cells if cell.status == status)
    unmade = sum(cell.status != CellState.MADE for cell in report.cells)
    count = f"{unmade:,} of {counted(len(report.cells), 'cell')} {'is' if unmade == 1 else 'are'} not done."
    cause = cell.error or StudioError(status, "It waits for one of its takes to be picked.")
    message = f"{count} Row {cell.row}, step {cell.step}: {cause.message.rstrip('.')}."
    return cell, StudioError(cause.code, message)
