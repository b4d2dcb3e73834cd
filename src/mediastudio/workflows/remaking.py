"""The workflow that would make an asset again, worked out from its lineage. It blocks."""

from pathlib import PurePath
from typing import Any, NamedTuple

from mediastudio.catalog.form import Values, replaced
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.job import DEFAULT_TASK, Job
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.records import JobRecords
from mediastudio.jobs.task_kind import TaskKinds, free_model
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.edits import EDITS
from mediastudio.library.library import Library
from mediastudio.library.recipes import CATALOG_TASKS
from mediastudio.runs.takes import Takes
from mediastudio.workflows.tables import numbered_table
from mediastudio.workflows.templates import escaped_texts, unused_name
from mediastudio.workflows.workflow import MOST_STEPS, RowTable, Sheet, Workflow, WorkflowStep, step_id_for

_WORDING_FIELDS = ("title", "subtitle", "captions", "lyrics")  # Like a prompt, they differ from row to row.


class _Making(NamedTuple):
    """How one asset was made, as a step can say it."""

    step_id: str
    values: Values
    sources: dict[Location, Asset]
    model: str = ""
    task: str = DEFAULT_TASK
    wording: tuple[str, ...] = ()  # The fields that become columns.


class Remaker:
    """One is used for one asset."""

    def __init__(self, library: Library, jobs: JobRecords, kinds: TaskKinds, takes: Takes) -> None:
        self._library = library
        self._jobs = jobs
        self._kinds = kinds
        self._takes = takes
        self._steps: list[WorkflowStep] = []
        self._steps_begun = 0
        self._cells: dict[str, str] = {}  # By column.
        self._names: dict[str, str] = {}  # The step or the column for each asset, by its id.

    def sheet_for(self, asset: Asset) -> Sheet:
        """Its prompts, and the files that no step makes, are the columns of its one row."""
        if (making := self._making_of(asset)) is None:
            cause = (
                "No step of a workflow can make it" if asset.job_id or asset.source_id else "It was imported"
            )
            raise StudioError("not_reusable", f"{asset.filename} cannot be made again. {cause}.")
        self._add_step(making)
        name = PurePath(asset.filename).stem
        table = numbered_table(self._cells, [[*self._cells.values()]]) if self._cells else RowTable()
        return Sheet(Workflow(f"Like {name}"[:200], steps=tuple(self._steps)), table)

    def _add_step(self, making: _Making) -> str:
        self._steps_begun += 1
        names = {place: self._name_for(source) for place, source in making.sources.items()}
        for field in making.wording:
            column = f"{making.step_id}_{field}" if field in self._cells else field
            names[field,] = self._column_for(column, making.values[field])
        placeholders = {place: f"{{{name}}}" for place, name in names.items()}
        step = WorkflowStep(
            id=self._unused(making.step_id),
            input=replaced(escaped_texts(making.values), placeholders),
            model=making.model,
            task=making.task,
        )
        self._steps.append(step)
        return step.id

    def _name_for(self, source: Asset) -> str:
        if source.id not in self._names:
            # A step hands on only the first of its results, so a later one cannot come from a step.
            can_be_step = not source.job_output and self._steps_begun < MOST_STEPS
            making = self._making_of(source) if can_be_step else None
            self._names[source.id] = self._add_step(making) if making else self._column_for("file", source.id)
        return self._names[source.id]

    def _column_for(self, name: str, text: str) -> str:
        """Steps that had the same words go on sharing them."""
        column = next((column for column, cell in self._cells.items() if cell == text), self._unused(name))
        self._cells[column] = text
        return column

    def _unused(self, name: str) -> str:
        return unused_name(name, taken=[*self._cells, *(step.id for step in self._steps)])

    def _making_of(self, asset: Asset) -> _Making | None:
        try:
            if asset.parent_id and asset.derivation:
                return self._conversion(asset, self._library.records.get(asset.parent_id))
            if asset.source_id and asset.edit and asset.edit["name"] == "convert":  # A former derivative.
                return self._conversion(asset, self._library.records.get(asset.source_id))
            if asset.source_id and asset.edit and asset.edit["name"] in EDITS:
                source = self._library.records.get(asset.source_id)
                values = {"format": PurePath(asset.filename).suffix[1:], "options": asset.edit["options"]}
                return _convert_step(EDITS[asset.edit["name"]][1], source, values)
            return self._generation(asset, self._jobs.get(asset.job_id)) if asset.job_id else None
        except StudioError as error:
            if error.code != "asset_not_found":
                raise
            return None  # What it was made from has been removed for good.

    def _generation(self, asset: Asset, job: Job) -> _Making | None:
        if job.task not in CATALOG_TASKS or job.origin == "collected":
            return None
        sources = self._library.records.inputs_of(job.id)
        texts = {name: text for name, text in job.input.items() if isinstance(text, str) and text.strip()}
        prompt = [name for name, text in texts.items() if text == job.prompt][:1]
        return _Making(
            step_id=step_id_for(asset.kind),
            values=self._without_drawn_seed(job, sources),
            sources=sources,
            model=job.model_id,
            wording=tuple(dict.fromkeys([*prompt, *(name for name in _WORDING_FIELDS if name in texts)])),
        )

    def _without_drawn_seed(self, job: Job, sources: dict[Location, Asset]) -> Values:
        """A seed that a run drew is no part of the job's key, so with it a step would not find that job.

        It stays if the key now leads to another take, since only the seed can then give this one.
        """
        seedless = {name: value for name, value in job.input.items() if name != "seed"}
        if seedless == job.input or not job.key:
            return job.input
        takes = self._takes.usable(self._takes.attempts([job.key], PERSON)[job.key])
        if not takes or takes[0].original_id != job.original_id:
            return job.input
        model = free_model(job.model_id, job.model_name)
        asset_ids = {place: source.id for place, source in sources.items()}
        for values in (seedless, job.input | {"seed": -1}, job.input | {"seed": None}):
            quote = Quote(model, values, job.prompt, asset_ids, estimate=None, task=job.task)
            if self._kinds[job.task].key_of(quote) == job.key:
                return values
        return job.input

    def _conversion(self, asset: Asset, parent: Asset) -> _Making | None:
        """Only the job that made a derivative knows its options."""
        for job in self._jobs.taking(parent.id, task="convert"):
            if (job.result or {}).get("sha256") == asset.sha256:
                offers = self._library.derivatives.offers(parent)
                has_rivals = sum(offer.key.format == job.input["format"] for offer in offers) > 1
                fields = ("format", "options", "plugin", "operation") if has_rivals else ("format", "options")
                return _convert_step(job.input["format"], parent, {name: job.input[name] for name in fields})
        return None


def _convert_step(step_id: str, source: Asset, values: dict[str, Any]) -> _Making:
    given = {name: value for name, value in values.items() if value}
    return _Making(step_id, {"file": source.id} | given, sources={("file",): source}, task="convert")
