"""The task kinds that run a model of the catalog: `generate`, and `speak` for the lines of a script."""

import asyncio
import dataclasses
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.local.backend import LocalBackend
from mediastudio.backends.models import is_local
from mediastudio.backends.protocol import Output, Runner
from mediastudio.catalog.catalog import Catalog
from mediastudio.catalog.estimate import estimate
from mediastudio.catalog.form import Form
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.job import HOSTED_LANE, LOCAL_LANE, SPEAK_TASK, Job, TaskTraits
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import FetchOutput, Json, StepForm, TaskKind, TaskRequest
from mediastudio.library.asset import PERSON
from mediastudio.library.library import Library
from mediastudio.library.names import stem_from
from mediastudio.studio.jobs.quotes import Quotes


class GenerateTask(TaskKind):
    def __init__(
        self, library: Library, catalog: Catalog, quotes: Quotes, local: LocalBackend, hosted: HostedBackend
    ) -> None:
        super().__init__(library)
        self._catalog = catalog
        self._quotes = quotes
        self._local = local
        self._hosted = hosted

    def traits(self, model_id: str) -> TaskTraits:
        return TaskTraits(
            lane=LOCAL_LANE if is_local(model_id) else HOSTED_LANE,
            plural="variations",
            has_form=True,
            takes_stage=True,
        )

    def runner(self, model_id: str) -> Runner:
        return self._local if is_local(model_id) else self._hosted

    async def quote(self, request: TaskRequest) -> Quote:
        return await self._quotes.one(
            request.model_id, request.values, request.paths_from, is_agent=request.requester != PERSON
        )

    async def quote_range(self, request: TaskRequest, pending: Sequence[Location]) -> Quote:
        return await self._quotes.ranged(
            request.model_id,
            request.values,
            request.paths_from,
            pending,
            is_agent=request.requester != PERSON,
        )

    async def step_form(self, model_id: str) -> StepForm:
        model = await self._quotes.model(model_id)
        local = self._local.models.find(model_id)
        # A local model's own check may change any value.
        return StepForm(model=model, gives=model.kind, takes_text_as_it_is=not (local and local.check))

    def key_values(self, quote: Quote, values: Json) -> Json:
        return values | self._local.chosen_models_for(quote.model.id)

    def new_take(self, quote: Quote) -> Quote:
        return dataclasses.replace(quote, values=Form(quote.model.input_schema or {}).with_seed(quote.values))

    async def reprice(self, job: Job) -> Job:
        model = await self._catalog.get(job.model_id)
        credits = estimate(model.price, Form(model.input_schema or {}), job.input)
        return dataclasses.replace(job, price=model.price, estimate=credits)

    async def collect(self, job: Job, outputs: Sequence[Output], fetch: FetchOutput) -> None:
        """Files that are in the library already are skipped, and a part-done download carries on."""
        collected = {asset.job_output for asset in job.assets}
        stem = self._stem(job)
        troubles = []
        for number, output in enumerate(outputs):
            if number in collected:
                continue
            place = number + 1 if len(outputs) > 1 else None
            try:
                await self._add_to_library(job, output, number, await fetch(number), stem=stem, place=place)
            except StudioError as error:  # One bad file must not keep the others out.
                troubles.append(error)
        if troubles:
            raise min(troubles, key=lambda error: error.code == "link_dead")

    def remark(self, job: Job) -> str:
        return self._local.models.remark(job.model_id, job.input) if job.needs is None else ""

    async def _add_to_library(
        self, job: Job, output: Output, number: int, file: Path, *, stem: str, place: int | None
    ) -> None:
        drive = output.drive
        if drive and job.started_at:  # Its days at the service count from the job, not from this download.
            drive = dataclasses.replace(drive, expires_at=drive.expires_at - (time.time() - job.started_at))
        await asyncio.to_thread(
            self.library.intake.add_result,
            file,
            stem=stem,
            place=place,
            job_id=job.id,
            job_output=number,
            owner=job.requester,
            drive=drive,
        )

    def _stem(self, job: Job) -> str:
        """The name for a job's files: from its prompt, or else its first input, or else its model."""
        input_names = []
        with suppress(StudioError):  # A deleted input is no reason to leave a paid result behind.
            input_names = [
                Path(asset.filename).stem for asset in self.library.records.inputs_of(job.id).values()
            ]
        stems = map(stem_from, [job.prompt, *input_names[:1], job.model_name])
        return next(filter(None, stems), "")


class SpeakTask(GenerateTask):
    """Its key comes from the words and the voice, so a take is found again after an undo or a restart."""

    def traits(self, model_id: str) -> TaskTraits:
        return dataclasses.replace(super().traits(model_id), plural="takes", takes_stage=False)

    async def quote(self, request: TaskRequest) -> Quote:
        return dataclasses.replace(await super().quote(request), task=SPEAK_TASK)

    async def quote_range(self, request: TaskRequest, pending: Sequence[Location]) -> Quote:
        return dataclasses.replace(await super().quote_range(request, pending), task=SPEAK_TASK)
