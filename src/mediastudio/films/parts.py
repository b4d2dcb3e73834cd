"""A part of a shot that a model makes: its line, its picture or its animation."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from mediastudio.backends.models import Model, is_local
from mediastudio.catalog.file_limits import file_problem
from mediastudio.catalog.form import Form, Values, replaced
from mediastudio.errors import InvalidInput, Location, Problem, StudioError
from mediastudio.jobs.job import DEFAULT_TASK, DEPENDENCY_FAILED, UNSUCCESSFUL, Job, State
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import TaskKinds, TaskRequest, work_key
from mediastudio.library.asset import Asset
from mediastudio.runs.step import pending_places
from mediastudio.runs.takes import Takes
from mediastudio.workflows.cell import CellState
from mediastudio.workflows.source_files import SourceFile, SourceFiles


@dataclass(frozen=True)
class Part:
    state: CellState
    model_id: str
    task: str = DEFAULT_TASK
    model: Model | None = None
    values: Values = field(default_factory=dict)  # Its input, which may refer to other steps.
    files: dict[Location, SourceFile] = field(default_factory=dict)
    signature: str = ""  # It is equal for parts that ask for the same, whatever has been made so far.
    keys: tuple[str, ...] = ()  # Every key under which a take would serve, that of `values` first.
    estimate: Decimal | None = Decimal(0)
    has_surcharge: bool = False
    takes: tuple[Job, ...] = ()  # All that are made or under way: the chosen one, and then the newest first.
    shown: Job | None = None  # The chosen take. While a new one is being made, it is the last.
    error: StudioError | None = None

    @property
    def asset(self) -> Asset | None:
        return self.shown.assets[0] if self.shown else None

    @property
    def is_made(self) -> bool:
        return self.state is CellState.MADE

    @property
    def is_missing(self) -> bool:
        return self.state in (CellState.NOT_MADE, CellState.FAILED)

    @property
    def is_free(self) -> bool:
        return is_local(self.model_id)

    @property
    def identity(self) -> str:
        """It is equal for parts that one job serves."""
        return self.keys[0] if self.keys else self.signature


class PartRequest(NamedTuple):
    model: Model
    task: str
    values: Values
    signature: str
    folder: Path | None = None
    # What to add to `values`. The first is asked for, and a take that was made with any other serves too.
    variants: Sequence[Values] = ({},)
    is_fresh: bool = False


class PartFinder:
    def __init__(self, kinds: TaskKinds, takes: Takes, files: SourceFiles, requester: str) -> None:
        self.files = files
        self._kinds = kinds
        self._takes = takes
        self._requester = requester
        self._models: dict[str, tuple[Model, Form] | StudioError] = {}

    def forget(self) -> None:
        self._models.clear()
        self.files.forget_assets()

    async def model(self, model_id: str) -> tuple[Model, Form]:
        """A failure is remembered too, so that a service which is away is asked once for all the shots."""
        if model_id not in self._models:
            try:
                step_form = await self._kinds[DEFAULT_TASK].step_form(model_id)
                assert step_form is not None
                self._models[model_id] = step_form.model, Form(step_form.model.input_schema or {})
            except StudioError as error:
                self._models[model_id] = error
        if isinstance(found := self._models[model_id], StudioError):
            raise found.with_traceback(None)
        return found

    async def find(self, request: PartRequest) -> Part:
        """Checks and prices it, and finds its takes. Raises if its input is wrong."""
        model = request.model
        values = request.values | request.variants[0]
        files = await self._files_in(request, values)
        pending = pending_places(values)
        open_places = [*files, *pending]
        asked = TaskRequest(
            model.id, replaced(values, dict.fromkeys(open_places, "x")), requester=self._requester
        )
        quote = await self._kinds[request.task].quote_range(asked, open_places)
        is_known = not pending and all(file.content for file in files.values())
        keys = self._keys(request, quote, files) if is_known else []
        part = Part(
            state=CellState.NOT_MADE,
            model_id=model.id,
            task=request.task,
            model=model,
            values=values,
            files=files,
            signature=request.signature,
            keys=tuple(keys),
            estimate=quote.estimate,
            has_surcharge=quote.has_surcharge,
        )
        return part if request.is_fresh else await asyncio.to_thread(self._with_takes, part, request)

    async def _files_in(self, request: PartRequest, values: Values) -> dict[Location, SourceFile]:
        _model, form = await self.model(request.model.id)
        files = {}
        for each in form.files(values):
            if each.value.lower().startswith("https://") and not request.model.is_local:
                continue  # The service fetches it by itself.
            try:
                file = files[each.location] = await self.files.named(each.value, request.folder)
            except StudioError as error:
                raise InvalidInput([Problem(each.location, error.message)]) from None
            if problem := file.info and file_problem(each.field, file.info, file.size):
                raise InvalidInput([Problem(each.location, problem)])
        return files

    def _keys(self, request: PartRequest, quote: Quote, files: dict[Location, SourceFile]) -> list[str]:
        kind = self._kinds[request.task]
        contents = {place: file.content for place, file in files.items()}
        contents |= {place: kind.library.records.get(each).sha256 for place, each in quote.assets.items()}
        rest = {
            name: value
            for name, value in replaced(quote.values, contents).items()
            if name not in request.variants[0]
        }
        return [
            work_key(request.task, quote.model.id, kind.key_values(quote, rest | each))
            for each in request.variants
        ]

    def _with_takes(self, part: Part, request: PartRequest) -> Part:
        attempts = self._takes.attempts([*part.keys, part.signature], self._requester)
        for key, variant in zip(part.keys, request.variants, strict=False):
            if usable := self._takes.usable(attempts[key]):
                return replace(
                    part,
                    state=CellState.MADE if usable[0].is_settled else CellState.UNDER_WAY,
                    values=request.values | variant,
                    keys=(key, *part.keys),
                    takes=tuple(usable),
                    shown=self._takes.chosen([job for job in usable if job.is_settled]),
                )
        if blocked := [job for job in attempts[part.signature] if not job.is_finished]:
            return replace(part, state=CellState.UNDER_WAY, takes=tuple(blocked))
        tried = [job for key in (*part.keys[:1], part.signature) for job in attempts[key]]
        last = max(tried, key=lambda job: job.finished_at or 0, default=None)
        if last and last.state in UNSUCCESSFUL - {State.CANCELED} and last.error_code != DEPENDENCY_FAILED:
            return replace(part, state=CellState.FAILED, error=last.error)
        return part
