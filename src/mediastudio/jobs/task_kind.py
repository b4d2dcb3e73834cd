"""What the engine and the runs ask of a kind of work. Neither knows any kind by name."""

import abc
import hashlib
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from mediastudio.backends.models import Model, Price
from mediastudio.backends.protocol import Output, Report, Runner
from mediastudio.catalog.form import replaced
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.job import Job, TaskTraits
from mediastudio.jobs.quote import Quote
from mediastudio.library.asset import PERSON
from mediastudio.library.library import Library
from mediastudio.media.info import MediaInfo

Json = dict[str, Any]
FREE = Price(Decimal(0), "job")

# Brings the output with that number into the scratch folder, and returns its path there.
FetchOutput = Callable[[int], Awaitable[Path]]


@dataclass(frozen=True)
class TaskRequest:
    """What a step of a run asks of its kind, before anything is checked."""

    model_id: str
    values: Json
    paths_from: Path | None = None  # Where a relative path starts. With none, paths are refused.
    requester: str = PERSON
    # What is known of the files at pending places, where they exist and are not yet in the library.
    pending_files: Mapping[Location, MediaInfo] = field(default_factory=dict)


@dataclass(frozen=True)
class StepForm:
    """What a step of a workflow may be given, and what it gives."""

    model: Model  # Its name, its rate and the schema of its input.
    gives: str  # `image`, `video`, `audio` or `text`. It is empty for a file whose kind is not known before.
    other_names: Mapping[str, str] = field(default_factory=dict)  # For a field, by each other name.
    # Its key and its price follow from its files and its free text as they are. One quote then serves all
    # the rows that differ only in those.
    takes_text_as_it_is: bool = False


class TextResult(NamedTuple):
    """A result that is read in pages, such as a transcript."""

    length: int  # In the units that `page` counts, such as words.
    page_length: int
    page: Callable[[int, int], Json]  # From a start up to a stop. Its `text` is for people to read.


class TaskKind(abc.ABC):
    """A kind of work: what its input is, what it costs, which lane runs it and how its result is stored."""

    def __init__(self, library: Library) -> None:
        self.library = library

    @abc.abstractmethod
    def traits(self, model_id: str) -> TaskTraits: ...

    @abc.abstractmethod
    def runner(self, model_id: str) -> Runner:
        """What does the work. Jobs whose traits name one lane must have one runner."""

    @abc.abstractmethod
    async def quote(self, request: TaskRequest) -> Quote:
        """Checks and prices a request. It costs nothing."""

    @abc.abstractmethod
    async def quote_range(self, request: TaskRequest, pending: Sequence[Location]) -> Quote:
        """Prices, at its highest, a request whose values at `pending` are results yet to be made."""

    @abc.abstractmethod
    async def collect(self, job: Job, outputs: Sequence[Output], fetch: FetchOutput) -> Json | None:
        """Stores a finished job's outputs, and returns `Job.result`. It must be safe to repeat."""

    async def step_form(self, model_id: str) -> StepForm | None:
        """None for a kind that cannot be a step of a workflow."""
        return None

    async def stage(self, job: Job, stage_files: Callable[[], Awaitable[Json]], report: Report) -> Json:
        """The values for the runner. `stage_files` gives the input with its files where the runner reads."""
        return await stage_files()

    async def reprice(self, job: Job) -> Job:
        """The job at today's rate. A paid job is asked this just before it is sent."""
        return job

    def key_of(self, quote: Quote) -> str:
        """A key that is equal for any two quotes of the same work. Files count by their content."""
        contents = {
            asset.id: asset.sha256 for asset in self.library.records.with_ids([*quote.assets.values()])
        }
        files = {location: contents.get(asset_id, asset_id) for location, asset_id in quote.assets.items()}
        return work_key(quote.task, quote.model.id, self.key_values(quote, replaced(quote.values, files)))

    def key_values(self, quote: Quote, values: Json) -> Json:
        """All that decides the result, given the values with a hash for each file."""
        return values

    def new_take(self, quote: Quote) -> Quote:
        """Adds what should differ from take to take, such as a seed. The key has been worked out already."""
        return quote

    def has_result(self, job: Job) -> bool:
        """Whether what a job that succeeded made is still there to be used."""
        return bool(job.assets)

    def result_value(self, job: Job) -> Any:
        """What a later step is given in place of this job: an asset's id, or text."""
        return job.assets[0].id

    def text_result(self, job: Job) -> TextResult | None:
        """The pages of a job's result, if this kind's traits have `has_text`. It blocks."""
        return None

    def remark(self, job: Job) -> str:
        """What whoever asked for the job should know about it, besides its result."""
        return ""

    def may_reuse(self, earlier: Job, requester: str) -> bool:
        """Whether `earlier` may serve this requester. An agent may have no right to another agent's work."""
        return requester == PERSON or earlier.requester in (PERSON, requester)

    def needs_own_copy(self, earlier: Job, quote: Quote, requester: str) -> bool:
        """Whether the caller needs a job of its own that copies the result, in place of `earlier` itself."""
        return False

    def on_reuse(self, earlier: Job, quote: Quote, requester: str) -> Json | None:
        """Called as `earlier` stands in for a quote. Returns a new input for it, if it needs one."""
        if requester == PERSON and earlier.requester != PERSON and not earlier.is_finished:
            self.library.labels.keep_results_of(earlier.id)  # Or `gc` would take them as an agent's.
        elif requester == PERSON and any(asset.temporary for asset in earlier.assets):
            self.library.labels.keep([asset.id for asset in earlier.assets])
        return None

    def copy_result(self, job: Job, original: Job) -> Json | None:
        """Gives `job` the result of one that asked for the same. It blocks, and must be safe to repeat."""
        return (original.result or {}) | {"asset_ids": [asset.id for asset in original.assets]}


class TaskKinds:
    """The kinds by name. Each is built when it is first needed, which keeps start-up short."""

    def __init__(self, builders: Mapping[str, Callable[[], TaskKind]]) -> None:
        self._builders = dict(builders)
        self._built: dict[str, TaskKind] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._builders

    def __getitem__(self, name: str) -> TaskKind:
        if name not in self._built:
            if name not in self._builders:
                known = ", ".join(self._builders)
                raise StudioError("task_not_found", f"There is no task {name[:80]}. There are: {known}.")
            self._built.setdefault(name, self._builders[name]())
        return self._built[name]

    def traits(self, name: str, model_id: str) -> TaskTraits:
        """A kind that this studio lacks gets the default traits, since its stored jobs are still listed."""
        return self[name].traits(model_id) if name in self else TaskTraits()


def task_model(task: str, name: str, fields: Json, required: Sequence[str]) -> Model:
    """Stands for a task kind in a `StepForm`. It has no rate, since that depends on its input."""
    schema = {"type": "object", "properties": fields, "required": list(required)}
    return Model(id=task, name=name, kind="", category="", price=None, input_schema=schema)


def free_model(model_id: str, name: str) -> Model:
    """Stands for work on this computer that no catalog lists. Its id starts with `local/`."""
    return Model(id=model_id, name=name, kind="", category="", price=FREE)


def work_key(task: str, model_id: str, values: object) -> str:
    """Hashes a piece of work. Keys are stored, so changing this would make paid results look unmade."""
    work = json.dumps([task, model_id, values], sort_keys=True)
    return hashlib.sha256(work.encode()).hexdigest()[:32]
