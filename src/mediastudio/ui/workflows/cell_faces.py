"""What a cell shows and says: its result, its state, its price, or why it is wrong."""

from decimal import Decimal
from pathlib import Path, PurePath
from typing import NamedTuple

from mediastudio.catalog.form import Form
from mediastudio.catalog.money import dollars_text
from mediastudio.errors import InvalidInput, StudioError
from mediastudio.jobs.job import Job, State
from mediastudio.jobs.task_kind import StepForm
from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.runs.run import RunPrice
from mediastudio.ui.queue.job_text import warning_text
from mediastudio.ui.widgets.formatting import duration_text
from mediastudio.ui.workflows.draft import SheetDraft
from mediastudio.ui.workflows.lookups import Lookups
from mediastudio.workflows.cell import Cell, CellInput, CellState
from mediastudio.workflows.edits import is_blank
from mediastudio.workflows.links import looks_like_file
from mediastudio.workflows.templates import compared
from mediastudio.workflows.workflow import cell_text

_MOST_REMEMBERED = 1000
_PICTURE_EXTENSIONS = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")


class CellFace(NamedTuple):
    headline: str = ""
    detail: str = ""
    token: str = "muted"  # The headline's colour.
    text: str = ""  # Typed text, or a result that is text.
    asset: Asset | None = None
    path: Path | None = None  # A picture that is not in the library.
    is_dimmed: bool = False  # What it shows is an earlier result, or a value that stands in.
    fraction: float | None = None

    @property
    def spoken(self) -> str:
        name = self.asset.filename if self.asset and self.asset.filename not in self.text else ""
        return ". ".join(filter(None, [self.headline, self.detail, name, self.text[:1000]]))


def cost_text(credits: Decimal | None) -> str:
    return "price known afterwards" if credits is None else dollars_text(credits) if credits else "free"


def total_text(price: RunPrice) -> str:
    if price.unpriced:
        return f"over {dollars_text(price.credits)}" if price.credits else "price known afterwards"
    return f"about {dollars_text(price.credits)}" if price.credits else "free"


def without_ids(message: str) -> str:
    """A message names a file by its id only when the library has no such file."""
    has_id = any(is_asset_id(word.strip(".,")) for word in message.split())
    return "Its file is no longer in the library." if has_id else message


class CellFaces:
    def __init__(self, draft: SheetDraft, lookups: Lookups) -> None:
        self._draft = draft
        self._lookups = lookups
        self._shown_jobs: dict[str, Job] = {}  # So a cell that goes out of date in view need not look one up.
        self._labels: dict[str, dict[str, str]] = {}  # By a model's id, and then a field's name.

    def at(self, row: int, column: int) -> CellFace:
        """The table's columns come first, and then the steps."""
        table = self._draft.sheet.table
        if row >= len(table.rows):
            return CellFace(text="+ Add a row" if column == 0 else "", is_dimmed=True)
        if column < len(table.columns):
            return self._typed(table.columns[column], table.rows[row].cells[column])
        return self.of_step(row, column - len(table.columns))

    def of_step(self, row: int, step: int) -> CellFace:
        cell = self._draft.cell(row, step)
        if cell is None:
            return CellFace(detail="…")
        if cell.state is CellState.MADE and cell.chosen:
            self._note_shown(cell.chosen)
            return _made(cell)
        if cell.state is CellState.TO_PICK:
            first = cell.takes[0].assets
            return CellFace(
                "Pick one", counted(len(cell.takes), "take"), "accent_text", asset=next(iter(first), None)
            )
        if cell.state is CellState.UNDER_WAY:
            return self._under_way(row, step, cell)
        if is_blank(self._draft.sheet.table.rows[row]) and (cell.input is None or self._is_left_out(row)):
            has_own_fault = cell.error is not None and self._is_wrong_for_every_row(cell.error)
            if not has_own_fault:
                return CellFace(detail="Fill in the row")
        if cell.state is CellState.STOPPED:
            return CellFace(detail="An earlier step is wrong")
        if cell.error:
            headline = "Failed" if cell.state is CellState.FAILED else ""
            return CellFace(headline, self.problem_text(step, cell.error), "error")
        return self._not_made(row, step, cell)

    def problem_text(self, step: int, error: StudioError) -> str:
        """It names fields as their form does."""
        if not isinstance(error, InvalidInput):
            return error.message
        labels = self._labels_of(self._draft.forms[step])
        sentences = []
        for location, message in error.problems[:3]:
            label = labels.get(str(location[0]), str(location[0])) if location else ""
            message = without_ids(message)
            sentences.append(f"{label}: {message}" if label else message)
        return " ".join(sentences)

    def _typed(self, column: str, text: str) -> CellFace:
        sheet = self._draft.sheet
        if not text.strip():
            given = (
                value for name, value in sheet.workflow.inputs.items() if compared(name) == compared(column)
            )
            return CellFace(text=self._lookups.shown_text(column, cell_text(next(given, ""))), is_dimmed=True)
        shown = self._lookups.shown_text(column, text)
        if is_asset_id(text):
            return CellFace(text=shown, asset=self._lookups.asset(text))
        if "." not in text[-6:] or not looks_like_file(text) or "://" in text:
            return CellFace(text=shown)
        path = PurePath(text.strip())
        is_picture = path.suffix.lower() in _PICTURE_EXTENSIONS and (sheet.table.folder or path.is_absolute())
        whole = Path(sheet.table.folder or "", path) if is_picture else None
        return CellFace(text=path.name if is_picture or path.is_absolute() else text, path=whole)

    def _under_way(self, row: int, step: int, cell: Cell) -> CellFace:
        open_jobs = [job for job in cell.takes if not job.is_settled] or [cell.takes[0]]
        job = min(
            open_jobs, key=lambda job: (not job.needs_person, job.state in (State.QUEUED, State.BLOCKED))
        )
        if job.needs_person or job.awaits_confirmation:
            return CellFace("Needs you", f"{warning_text(job)}. See the queue.", "warning")
        if job.state is State.BLOCKED:
            pricing = self._draft.pricing
            needs = pricing.priced.steps[step].needs if pricing and self._draft.is_priced else ()
            earlier = (self._draft.cell(row, place) for place in needs)
            is_for_pick = any(each and each.state is CellState.TO_PICK for each in earlier)
            return CellFace(detail="Waits for your pick" if is_for_pick else "Waiting")
        done = f"{len(cell.takes) - len(open_jobs)} of {len(cell.takes)} takes" if len(cell.takes) > 1 else ""
        if job.state is State.QUEUED:
            return CellFace(detail=" · ".join(filter(None, ["In the queue", done])))
        return CellFace("Making", done, "accent_text", fraction=self._draft.progress.get(job.id))

    def _not_made(self, row: int, step: int, cell: Cell) -> CellFace:
        cost = cost_text(cell.credits)
        if cell.takes:
            asset = next(iter(cell.takes[0].assets), None)
            return CellFace(f"{cell.missing} more", cost.capitalize(), "warning", asset=asset)
        job_id = self._draft.earlier_job_id(row, step)
        earlier = (self._lookups.job(job_id) or self._shown_jobs.get(job_id)) if job_id else None
        if earlier is None or cell.input is None:
            return CellFace(detail=f"Not made · {cost}")
        asset = next((each for each in earlier.assets if each.kind in ("image", "video")), None)
        if asset:
            return CellFace("Out of date", cost.capitalize(), "warning", asset=asset, is_dimmed=True)
        label = self._labels_of(self._draft.forms[step]).get(_changed_field(cell.input, earlier))
        again = "Free to make again" if cell.credits == 0 else cost.capitalize()
        return CellFace(f"{label} changed" if label else "Out of date", again, "warning")

    def _note_shown(self, job: Job) -> None:
        if len(self._shown_jobs) > _MOST_REMEMBERED:
            self._shown_jobs = {}
        self._shown_jobs[job.id] = job

    def _is_left_out(self, row: int) -> bool:
        return self._draft.pricing is not None and row in self._draft.pricing.tally.blank_rows

    def _is_wrong_for_every_row(self, error: StudioError) -> bool:
        steps = self._draft.pricing.priced.steps if self._draft.pricing else ()
        return any(step.error is error for step in steps)

    def _labels_of(self, form: StepForm | None) -> dict[str, str]:
        if form and form.model.id not in self._labels:
            fields = Form(form.model.input_schema or {}).fields
            self._labels[form.model.id] = {field.name: field.label for field in fields}
        return self._labels[form.model.id] if form else {}


def _made(cell: Cell) -> CellFace:
    takes = counted(len(cell.takes), "take") if len(cell.takes) > 1 else ""
    if cell.text is not None:
        return CellFace(text=cell.text, detail=takes if cell.text.strip() else "No words")
    asset = next(iter(cell.chosen.assets), None) if cell.chosen else None
    length = duration_text(asset.info.duration) if asset and asset.info.duration else ""
    return CellFace(detail="\n".join(filter(None, [length, takes])), asset=asset)


def _changed_field(now: CellInput, earlier: Job) -> str:
    """The one field that differs from the earlier job's, or nothing if that is not clear."""
    if now.awaited:
        return ""
    files = {(str(place[0])): file.asset and file.asset.id for place, file in now.files.items()}
    changed = [name for name, value in (now.values | files).items() if earlier.input.get(name) != value]
    # A job holds a voice's id where the sheet may have its name, so the two can differ without a change.
    changed = [name for name in changed if name != "voice_id"] or changed
    return changed[0] if len(changed) == 1 else ""
