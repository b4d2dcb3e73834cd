"""Queuing free work and waiting for it, for the operations that return their result."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from mediastudio.errors import StudioError, explain
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import Job, State, new_id
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import Json, TaskKinds, TaskRequest
from mediastudio.library.asset import PERSON
from mediastudio.library.records import batches
from mediastudio.media.progress import Report, part_of, unreported
from mediastudio.runs.gate import SpendingGate
from mediastudio.runs.run import Consent, Requester, RunPlan
from mediastudio.studio.batch import Failure, Outcome, Progress, item_report
from mediastudio.studio.events import Event, Events, JobChanged

T = TypeVar("T")

QUEUED_AT_ONCE = 500  # Of a larger selection, the next are queued when these have ended.


class FreeWork:
    """A caller that gives up cancels its work. A studio that closes leaves it for the next start."""

    def __init__(self, engine: Engine, kinds: TaskKinds, gate: SpendingGate, events: Events) -> None:
        self._engine = engine
        self._kinds = kinds
        self._gate = gate
        self._events = events
        self._callers: Counter[str] = Counter()  # For each job's id, how many callers wait for it.

    async def quote(self, task: str, values: Json) -> Quote:
        return await self._kinds[task].quote(TaskRequest(model_id="", values=values))

    async def do(self, quote: Quote, report: Report = unreported, requester: str = PERSON) -> Job:
        """Returns the job once it has succeeded, or raises its error."""
        return await self.do_plan(RunPlan.of([quote]), report, requester)

    async def do_plan(self, plan: RunPlan, report: Report = unreported, requester: str = PERSON) -> Job:
        """Returns the last job, or raises the error of the first that did not succeed."""
        steps = len(plan.steps)
        jobs = await self._run(plan, [part_of(report, steps, place) for place in range(steps)], requester)
        for job in jobs:
            if job.state is not State.SUCCEEDED:
                raise job.error
        return jobs[-1]

    async def do_each(
        self, items: Sequence[tuple[str, T]], quote: Callable[[T], Awaitable[Quote]], progress: Progress
    ) -> Outcome[Job]:
        """Each item comes with its name. They are one run, in which one that fails does not stop the rest."""
        outcome: Outcome[Job] = Outcome([], [])
        run_id = new_id("grp") if len(items) > 1 else None
        for batch in batches([*enumerate(items)], QUEUED_AT_ONCE):
            names = []
            quotes = []
            reports = []
            for place, (name, item) in batch:
                try:
                    quotes.append(await quote(item))
                except (StudioError, OSError) as error:
                    outcome.failures.append(Failure(name, explain(error)))
                    continue
                names.append(name)
                reports.append(item_report(progress, name, place, len(items)))
            jobs = await self._run(RunPlan.of(quotes, run_id), reports, PERSON)
            for name, job in zip(names, jobs, strict=True):
                if job.state is State.SUCCEEDED:
                    outcome.done.append(job)
                else:
                    outcome.failures.append(Failure(name, job.error))
        return outcome

    async def _run(self, plan: RunPlan, reports: Sequence[Report], requester: str) -> list[Job]:
        jobs = self._gate.start([plan], Requester(requester), Consent()).jobs
        own = Counter(job.id for job in jobs)
        self._callers += own
        try:
            return [await self._wait(job, report) for job, report in zip(jobs, reports, strict=True)]
        except BaseException:
            # Two callers who ask for the same work share one job, which goes on while either waits.
            abandoned = [job for job in jobs if self._callers[job.id] == own[job.id]]
            await asyncio.shield(self.abandon(abandoned))
            raise
        finally:
            self._callers -= own

    async def _wait(self, job: Job, report: Report) -> Job:
        def on_event(event: Event) -> None:
            if isinstance(event, JobChanged) and event.job.id == job.id and event.job.progress:
                report(event.job.progress.fraction or 0)

        report(0)
        with self._events.listening(on_event):
            return await self._engine.wait(job.id)

    async def abandon(self, jobs: Sequence[Job]) -> None:
        """Cancels the jobs, and returns once their work has stopped. A closing studio keeps them."""
        if self._engine.is_closing:
            return
        for job in reversed(jobs):
            self._engine.cancel(job.id)
        for job in jobs:
            await self._engine.wait(job.id)
