"""Operations on jobs for an agent, within its allowance."""

import asyncio
import dataclasses
import functools
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from mediastudio.agents.roster import Agent
from mediastudio.backends.hosted.failures import failure
from mediastudio.backends.models import Model, is_local
from mediastudio.backends.protocol import BackendError
from mediastudio.catalog.form import Values
from mediastudio.errors import StudioError
from mediastudio.films.steps import FILM_TASK
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import Job, State, as_one, new_id
from mediastudio.jobs.quote import Quote
from mediastudio.library.asset import Asset
from mediastudio.runs.gate import SpendingGate
from mediastudio.runs.run import FULL_CONSENT, Requester, RunPlan
from mediastudio.studio.agents.drive import AgentDrive
from mediastudio.studio.agents.operations import Agents
from mediastudio.studio.catalog.models import Models
from mediastudio.studio.hosted.account import Account
from mediastudio.studio.jobs.quotes import Quotes
from mediastudio.studio.tasks.acx_export import AcxExportTask
from mediastudio.studio.tasks.mix_script import MixScriptTask

MOST_UNFINISHED = 200  # For each agent.
PRICE_SECONDS = 5


class RequestedJob(NamedTuple):
    job: Job
    is_earlier: bool = False  # It was found by its `request_id` or by what it asks, and not made now.


class AgentJobs:
    def __init__(
        self,
        engine: Engine,
        quotes: Quotes,
        models: Models,
        account: Account,
        gate: SpendingGate,
        agents: Agents,
        drive: AgentDrive,
    ) -> None:
        self._engine = engine
        self._quotes = quotes
        self._models = models
        self._account = account
        self._gate = gate
        self._agents = agents
        self._drive = drive

    async def generate(
        self, agent: Agent, model_id: str, values: Values, request_id: str | None
    ) -> RequestedJob:
        async def quote() -> list[Quote]:
            return [await self.quote(agent, model_id, values)]

        return await self.request(agent, request_id, quote)

    async def quote(self, agent: Agent, model_id: str, values: Values) -> Quote:
        # A bare name gets suggestions, with no account too.
        if "/" in model_id and not is_local(model_id):
            await self._look_up_rate(model_id)
        return await self._quotes.one(model_id, values, None, functools.partial(self._drive.input_for, agent))

    async def request(
        self, agent: Agent, request_id: str | None, quote: Callable[[], Awaitable[Sequence[Quote]]]
    ) -> RequestedJob:
        """Queues what `quote` gives, and returns the first job. Past the allowance it waits or is refused."""
        if earlier := self._earlier(agent, request_id):
            return earlier
        self._check_room(agent)
        quotes = await quote()
        # Nothing below awaits, so parallel calls cannot both pass one check.
        return self._earlier(agent, request_id) or self._start(agent, quotes, request_id)

    def start_all(self, agent: Agent, quotes: Sequence[Quote]) -> list[Job]:
        """Queues them together, and returns a job for each."""
        if not quotes:
            return []
        plan = RunPlan.of(quotes, new_id("grp") if len(quotes) > 1 else None)
        return self._gate.start([plan], self.requester_for(agent), FULL_CONSENT).jobs

    def requester_for(self, agent: Agent) -> Requester:
        """What the gate is to know of an agent now. Raises if it has been revoked, or has too many jobs."""
        agent = self._agents.still(agent)
        self._check_room(agent)
        return Requester(
            name=agent.name,
            allowance=self._agents.allowance_of(agent),
            can_ask_person=self._agents.has_window,
        )

    async def is_retry(self, agent: Agent, job: Job, model_id: str, values: Values) -> bool:
        """Whether this asks for what `job` does, whose input has ids in place of paths and voices' names."""

        async def find(_model: Model, name: str) -> Asset | None:
            with suppress(StudioError):  # A link is not fetched again only to be compared.
                return await self._drive.find(agent, name)
            return None

        if model_id == job.model_id and values != job.input:
            with suppress(StudioError):
                values = (await self._quotes.one(model_id, values, None, find)).values
        return (model_id, values) == (job.model_id, job.input)

    async def with_cost_of_run(self, job: Job) -> Job:
        """A film's render and a script's mix are free themselves, but they stand for all of their run."""
        if not _ends_a_run(job):
            return job
        whole = as_one(await asyncio.to_thread(self._engine.records.in_groups, [str(job.group_id)]))
        return dataclasses.replace(job, charged=whole.charged, estimate=whole.estimate)

    async def cancel(self, agent: Agent, job_id: str) -> Job:
        job = self._engine.get(job_id)
        if job.requester != agent.name:
            raise StudioError("access_denied", "An agent can cancel only its own jobs.")
        if job.state is State.UNKNOWN:  # Dismissing it would hide a charge from the person.
            raise StudioError(
                "access_denied", "This job may have been charged. Only the person can settle it."
            )
        # An agent knows the parts of a long recording by one id too.
        parts = self._engine.records.in_groups([str(job.group_id)]) if job.is_part or _ends_a_run(job) else []
        for part in parts:
            if part.id != job.id and part.state is not State.UNKNOWN:
                self._engine.cancel(part.id)
        return self._engine.cancel(job_id)

    async def cancel_run(self, agent: Agent, run_id: str) -> list[Job]:
        """Stops what is left of one of its runs, and returns the run's jobs as they then stand."""
        jobs = self._engine.records.in_groups([run_id])
        if not jobs:
            raise StudioError("job_not_found", f"There is no run {run_id[:80]} with any job to stop.")
        if any(job.requester != agent.name for job in jobs):
            raise StudioError("access_denied", "An agent can cancel only its own jobs.")
        # The last steps go first, so that none is started by the end of the one before it.
        for job in reversed(jobs):
            if not job.is_finished and job.state is not State.UNKNOWN:
                self._engine.cancel(job.id)
        return self._engine.records.in_groups([run_id])

    async def newest(self, limit: int, before: float | None) -> list[Job]:
        return self._engine.records.newest(limit, before)

    def _earlier(self, agent: Agent, request_id: str | None) -> RequestedJob | None:
        job = self._engine.records.requested(agent.name, request_id) if request_id else None
        return RequestedJob(job, is_earlier=True) if job else None

    def _check_room(self, agent: Agent) -> None:
        if self._engine.records.count_unfinished(agent.name) >= MOST_UNFINISHED:
            message = f"An agent can have {MOST_UNFINISHED} unfinished jobs. Wait for some, or cancel them."
            raise StudioError("rate_limited", message, retryable=True)

    async def _look_up_rate(self, model_id: str) -> None:
        if not await self._account.load_key():
            raise failure("not_connected")
        # The cached rate will do: the job is checked again before it is sent, and a rise goes to the person.
        with suppress(BackendError, TimeoutError):
            async with asyncio.timeout(PRICE_SECONDS):
                await self._models.get(model_id, fresh=True)

    def _start(self, agent: Agent, quotes: Sequence[Quote], request_id: str | None) -> RequestedJob:
        plan = RunPlan.of([dataclasses.replace(quotes[0], request_id=request_id), *quotes[1:]])
        # The allowance is the person's consent, and what passes it is put to them in the queue.
        started = self._gate.start([plan], self.requester_for(agent), FULL_CONSENT)
        return RequestedJob(started.jobs[0], is_earlier=not started.price.to_make)


def _ends_a_run(job: Job) -> bool:
    """An agent knows a film or a script by the id of its last job."""
    is_film = job.task == FILM_TASK and not job.input.get("is_step")
    return bool(job.group_id) and (is_film or job.task in (MixScriptTask.name, AcxExportTask.name))
