"""Operations on jobs."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from mediastudio.catalog.form import Values
from mediastudio.errors import StudioError
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.history import RECENT_JOBS, History, ModelRecord
from mediastudio.jobs.job import Job, Origin, QueueStatus, State
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import TaskKinds, TextResult
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.records import AssetRecords
from mediastudio.runs.gate import SpendingGate
from mediastudio.runs.run import FULL_CONSENT, Consent, Requester, RunPlan
from mediastudio.studio.hosted.account import Account
from mediastudio.studio.jobs.quotes import GroupQuote, Quotes, Variations

_DECLINED = StudioError("generation_canceled", "The person declined this job. Nothing was charged.")


class Jobs:
    def __init__(
        self,
        engine: Engine,
        kinds: TaskKinds,
        gate: SpendingGate,
        quotes: Quotes,
        history: History,
        account: Account,
        assets: AssetRecords,
    ) -> None:
        self._assets = assets
        self._engine = engine
        self._kinds = kinds
        self._gate = gate
        self._quotes = quotes
        self._history = history
        self._account = account

    @property
    def awaits_reply(self) -> bool:
        return self._engine.awaits_reply()

    async def quote(self, model_id: str, values: Values, *, paths_from: Path | None = None) -> Quote:
        """Checks and prices a request. File fields may hold paths if `paths_from` says where they start."""
        return await self._quotes.one(model_id, values, paths_from)

    async def quote_group(
        self,
        model_id: str,
        values: Values,
        vary: Variations,
        *,
        paths_from: Path | None = None,
        draw_seeds: bool = False,
    ) -> GroupQuote:
        """Quotes a set of variations, with one total. `draw_seeds` gives a seed to each job with none."""
        return await self._quotes.group(model_id, values, vary, paths_from, draw_seeds)

    async def prompts_in(self, path: Path) -> list[str]:
        return await self._quotes.prompts_in(path)

    async def submit(self, quote: Quote, *, front: bool = False, requester: str = PERSON) -> Job:
        """Queues a job, which is on disk when this returns. Every `submit` takes the price as agreed.

        To have the person asked where the settings say so, use `runs.start`.
        """
        return (await self.submit_group([quote], front=front, requester=requester))[0]

    async def submit_group(
        self,
        quotes: Sequence[Quote],
        *,
        front: bool = False,
        requester: str = PERSON,
        group_id: str | None = None,
    ) -> list[Job]:
        """Queues all the quotes as one run, or none of them. With a `group_id` they join that run."""
        return self._gate.start(
            [RunPlan.of(quotes, group_id)], Requester(requester), FULL_CONSENT, front
        ).jobs

    async def submit_batch(self, groups: Sequence[Sequence[Quote]]) -> list[list[Job]]:
        """Queues several runs at once: all of them, or none."""
        started = self._gate.start([RunPlan.of(quotes) for quotes in groups], Requester(), FULL_CONSENT)
        return [run.jobs for run in started.runs]

    async def in_group(self, job: Job) -> list[Job]:
        """The job and those that it was submitted with, in order."""
        others = self._engine.records.in_groups([job.group_id]) if job.group_id else [job]
        return [self._engine.get(each.id) for each in others]

    async def get(self, job_id: str) -> Job:
        return self._engine.get(job_id)

    async def listing(self, finished: int = 50, *, whole_groups: bool = False) -> list[Job]:
        jobs = self._engine.listing(finished)
        group_ids = {job.group_id for job in jobs if job.group_id and whole_groups}
        listed = {job.id for job in jobs}
        return jobs + [job for job in self._engine.records.in_groups(group_ids) if job.id not in listed]

    async def wait(self, job_id: str) -> Job:
        """Waits until the job has finished, or has an `obstacle`."""
        job = self._engine.get(job_id)
        if not job.is_local or job.needs:
            await self._account.load_key()
        return await self._engine.wait(job_id)

    async def parts_of(self, job: Job) -> list[Job]:
        """The jobs that make one result together with it, in order. For most, that is the job alone."""
        return await self.in_group(job) if job.is_part else [self._engine.get(job.id)]

    async def text_result(self, job: Job) -> TextResult | None:
        """The pages of what a job that succeeded has made. None if its result is its assets."""
        return (
            await asyncio.to_thread(self._kinds[job.task].text_result, job) if job.traits.has_text else None
        )

    async def remark(self, job: Job) -> str:
        """What whoever asked for it should know, besides its result."""
        return self._kinds[job.task].remark(job) if job.task in self._kinds else ""

    async def input_assets(self, job: Job) -> list[Asset]:
        return [*self._assets.inputs_of(job.id).values()]

    async def obstacle(self, job: Job) -> StudioError | None:
        return self._engine.obstacle(job)

    async def carry_on(self) -> None:
        self._engine.carry_on()

    async def cancel(self, job_id: str, *, even_if_not_ours: bool = False) -> Job:
        """A recovered or collected job may be a colleague's, and is refused unless the caller has asked."""
        return self._cancel(self._engine.get(job_id), even_if_not_ours)

    async def cancel_all(self, job_ids: Sequence[str]) -> None:
        """Cancels these jobs in one step, so that none starts meanwhile. Leaves any that may not be ours."""
        for job in map(self._engine.get, job_ids):
            if job.origin is Origin.SUBMITTED:
                self._cancel(job, even_if_not_ours=False)

    async def retry(self, job_id: str) -> Job:
        """Sends a job again, or approves one that awaits approval. The price is taken as agreed."""
        return self._gate.retry([job_id], FULL_CONSENT)[0]

    async def retry_all(
        self, job_ids: Sequence[str], consent: Consent | None = None, from_card: bool = False
    ) -> list[Job]:
        """Retries or approves these jobs. Raises `ConfirmationRequired` if the person must be asked."""
        return self._gate.retry(job_ids, consent or Consent(), from_card)

    async def retry_question(self, job_ids: Sequence[str]) -> str | None:
        """What to put to the person before retrying these, if that would spend enough to ask about."""
        return self._gate.retry_question([self._engine.get(job_id) for job_id in job_ids])

    async def reorder_all(self, job_ids: Sequence[str], before: str | None) -> None:
        self._engine.records.reorder(job_ids, before)

    async def status(self) -> QueueStatus:
        return self._engine.status

    async def set_paused(self, paused: bool) -> None:
        self._engine.set_paused(paused)

    async def try_again_now(self) -> None:
        self._engine.try_again_now()

    async def prompts(self) -> list[str]:
        return self._history.prompts()

    async def record_of(self, model_id: str) -> ModelRecord:
        return ModelRecord.of(self._engine.records.of_model(model_id, RECENT_JOBS))

    def _cancel(self, job: Job, even_if_not_ours: bool) -> Job:
        is_declined = job.state is State.AWAITING_APPROVAL and job.requester != PERSON
        return self._engine.cancel(job.id, even_if_not_ours, _DECLINED if is_declined else None)
