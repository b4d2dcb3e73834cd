"""Moving a blocked step on once the jobs that it waits for have ended."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from mediastudio.catalog.form import replaced
from mediastudio.catalog.money import amount_text
from mediastudio.errors import StudioError, explain
from mediastudio.jobs.backoff import Backoff
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import COPY_OF, DEPENDENCY_FAILED, Charged, Job, State
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.records import price_columns
from mediastudio.jobs.task_kind import TaskKinds, TaskRequest
from mediastudio.library.asset import joined_cautions
from mediastudio.runs.records import RunRecords
from mediastudio.runs.step import references_in
from mediastudio.runs.takes import Takes

log = logging.getLogger(__name__)


class Unblocker:
    """It looks at one job at a time, so the takes of a step are settled in their order."""

    def __init__(self, engine: Engine, kinds: TaskKinds, takes: Takes, runs: RunRecords) -> None:
        self._engine = engine
        self._records = engine.records
        self._kinds = kinds
        self._takes = takes
        self._runs = runs
        self._dependents: dict[str, dict[str, None]] = defaultdict(dict)  # Ordered sets of job ids.
        self._due: asyncio.Queue[str] = asyncio.Queue()
        self._backoffs: dict[str, Backoff] = defaultdict(Backoff)
        self._working = asyncio.create_task(self._work())

    async def stop(self) -> None:
        self._working.cancel()
        await asyncio.wait([self._working])

    def watch(self, job: Job) -> None:
        """For a blocked job that this process is to work on."""
        for needed_id in job.needed_ids:
            self._dependents[needed_id][job.id] = None
        self._due.put_nowait(job.id)

    def on_job_changed(self, job: Job) -> None:
        if job.is_finished and not job.is_unconfirmed:
            for dependent_id in self._dependents.pop(job.id, ()):
                self._due.put_nowait(dependent_id)

    async def _work(self) -> None:
        while True:
            job_id = await self._due.get()
            try:
                await self._unblock(self._records.get(job_id))
            except Exception as fault:
                self._after_fault(job_id, fault)
            else:
                self._backoffs.pop(job_id, None)
            await asyncio.sleep(0)  # A long run must not hold up everything else on this loop.

    def _after_fault(self, job_id: str, fault: Exception) -> None:
        error = explain(fault)
        log.info("Cannot unblock %s: %s", job_id, error.code, exc_info=error is not fault)
        backoff = self._backoffs[job_id]
        try:
            if not error.retryable or backoff.is_exhausted:
                if self._is_blocked(job_id):
                    self._records.move(job_id, State.FAILED, error)
                del self._backoffs[job_id]
                return
        except StudioError:  # The disk may be full, and then not even the failure can be recorded.
            pass
        asyncio.get_running_loop().call_later(backoff.wait_after(error), self._due.put_nowait, job_id)

    async def _unblock(self, job: Job) -> None:
        if job.state is not State.BLOCKED:
            return
        needed = {name: [*map(self._records.get, ids)] for name, ids in (job.needs or {}).items()}
        every_needed = [other for takes in needed.values() for other in takes]
        if unsettled := [other for other in every_needed if not other.is_finished or other.is_unconfirmed]:
            for other in unsettled:
                self._dependents[other.id][job.id] = None
        elif job.is_copy:
            await self._copy(job, needed[COPY_OF])
        else:
            await self._resolve(job, needed)

    async def _copy(self, job: Job, originals: Sequence[Job]) -> None:
        if not all(map(self._takes.is_made, originals)):
            # Its estimate is still nothing, so it asks the person before it costs anything.
            self._engine.admit(self._records.move(job.id, State.QUEUED, needs=None))
            return
        result = await asyncio.to_thread(self._kinds[job.task].copy_result, job, originals[0])
        if self._is_blocked(job.id):
            self._records.move(job.id, State.SUCCEEDED, result=result)

    async def _resolve(self, job: Job, needed: dict[str, list[Job]]) -> None:
        results = {}
        for name, takes in needed.items():
            if (chosen := self._takes.chosen(takes)) is None:
                self._end_without(job, name, takes)
                return
            results[name] = await asyncio.to_thread(self._kinds[chosen.task].result_value, chosen)
        values = replaced(
            job.input, {place: results[name] for place, name in references_in(job.input).items()}
        )
        quote = await self._kinds[job.task].quote(TaskRequest(model_id=job.model_id, values=values))
        if self._is_blocked(job.id):
            self._queue(job, quote)

    def _queue(self, job: Job, quote: Quote) -> None:
        """Nothing here awaits, so no other job with this key can appear between the look and the move."""
        kind = self._kinds[job.task]
        key = quote.key or kind.key_of(quote)
        earlier = self._takes.usable(self._takes.attempts([key], job.requester)[key]) if job.take else []
        quote = kind.new_take(quote)
        resolved = {
            "key": key,
            "input": quote.values,
            "prompt": quote.prompt,
            "model_name": quote.model.name,
            "caution": joined_cautions([job.caution, quote.caution]),
        }
        if job.take and len(earlier) >= job.take:
            needs = {COPY_OF: [earlier[job.take - 1].id]}
            free = price_columns(quote.model.price, Decimal(0))
            moved = self._records.change(job.id, files=quote.assets, needs=needs, **resolved, **free)
        else:
            question = self._question_about(job, quote)
            state = State.AWAITING_APPROVAL if question else State.QUEUED
            priced = price_columns(quote.model.price, quote.estimate)
            moved = self._records.move(
                job.id, state, question, files=quote.assets, needs=None, **resolved, **priced
            )
        self._engine.admit(moved)

    def _question_about(self, job: Job, quote: Quote) -> StudioError | None:
        """What to ask the person, if the real price takes the run past what they approved."""
        if quote.estimate is None:
            is_approved = job.estimate is None
        elif job.estimate is None:  # It was approved with its cost unknown.
            is_approved = True
        else:
            is_approved = quote.estimate <= job.estimate or quote.estimate <= self._credits_left(job)
        if is_approved:
            return None
        approved = amount_text(self._runs.approved_credits(str(job.group_id)))
        cause = f"This step takes the run past the {approved} that were approved."
        return StudioError("price_changed", f"{cause} {quote.cost_sentence}")

    def _credits_left(self, job: Job) -> Decimal:
        """What the run's other jobs leave of its approved total. One that came cheaper leaves more."""
        others = [other for other in self._records.in_groups([str(job.group_id)]) if other.id != job.id]
        counted = [other for other in others if not other.is_finished or other.charged is not Charged.NO]
        taken = sum((other.estimate or 0 for other in counted), Decimal(0))
        return self._runs.approved_credits(str(job.group_id)) - taken

    def _end_without(self, job: Job, step_name: str, takes: Sequence[Job]) -> None:
        was_canceled = all(take.state is State.CANCELED for take in takes)
        was_deleted = any(take.state is State.SUCCEEDED for take in takes)
        fate = "was canceled" if was_canceled else "has been deleted" if was_deleted else "did not succeed"
        error = StudioError(DEPENDENCY_FAILED, f"It needs {step_name}, which {fate}.")
        if self._is_blocked(job.id):
            self._records.move(job.id, State.CANCELED if was_canceled else State.FAILED, error)

    def _is_blocked(self, job_id: str) -> bool:
        """The person may have canceled it during an await."""
        return self._records.get(job_id).state is State.BLOCKED
