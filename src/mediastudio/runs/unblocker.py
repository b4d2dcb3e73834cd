"""Moving a blocked step on once the jobs that it waits for have ended."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from mediastudio.catalog.money import amount_text
from mediastudio.errors import StudioError, explain
from mediastudio.jobs.backoff import Backoff
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import AWAITING_PICK, COPY_OF, DEPENDENCY_FAILED, PICK_FROM, Charged, Job, State
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.records import price_columns
from mediastudio.jobs.task_kind import TaskKinds, TaskRequest
from mediastudio.library.asset import joined_cautions
from mediastudio.runs.records import RunRecords
from mediastudio.runs.step import with_results
from mediastudio.runs.takes import Takes

log = logging.getLogger(__name__)


class Unblocker:
    """Handles one blocked job at a time, so that the takes of a step are queued in their order."""

    def __init__(self, engine: Engine, kinds: TaskKinds, takes: Takes, runs: RunRecords) -> None:
        self._engine = engine
        self._records = engine.records
        self._kinds = kinds
        self._takes = takes
        self._runs = runs
        # By job id: the blocked jobs that wait for it, as an ordered set, and the jobs that it waits for.
        self._dependents: dict[str, dict[str, None]] = defaultdict(dict)
        self._awaited: dict[str, set[str]] = {}
        self._awaiting_pick: dict[str, dict[str, None]] = defaultdict(dict)  # By the key of the takes.
        self._due: asyncio.Queue[str] = asyncio.Queue()
        self._backoffs: dict[str, Backoff] = defaultdict(Backoff)
        self._working = asyncio.create_task(self._work())

    async def stop(self) -> None:
        self._working.cancel()
        await asyncio.wait([self._working])

    def watch(self, job: Job) -> None:
        """Takes on a blocked job, and moves it on as soon as it can be."""
        self._due.put_nowait(job.id)

    async def catch_up(self) -> None:
        """Returns once every job that is due has been looked at."""
        await self._due.join()

    def on_job_changed(self, job: Job) -> None:
        """A blocked job is read again only when the last job that it waits for has settled."""
        if not job.is_settled:
            return
        self._awaited.pop(job.id, None)
        for waiting_id in self._awaiting_pick.pop(str(job.key), ()):
            self._due.put_nowait(waiting_id)
        for dependent_id in self._dependents.pop(job.id, ()):
            if (awaited := self._awaited.get(dependent_id)) is not None:
                awaited.discard(job.id)
                if not awaited:
                    del self._awaited[dependent_id]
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
            self._due.task_done()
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
        by_id = self._records.with_ids(job.needed_ids)
        needed = {name: [by_id[take_id] for take_id in ids] for name, ids in (job.needs or {}).items()}
        if unsettled := {other.id for other in by_id.values() if not other.is_settled}:
            self._awaited[job.id] = unsettled
            for other_id in unsettled:
                self._dependents[other_id][job.id] = None
        elif not job.is_copy:
            await self._resolve(job, needed)
        elif all(map(self._takes.is_made, needed[COPY_OF])):
            await self._copy(job, needed[COPY_OF][0])
        else:
            await self._do_without_original(job, needed[COPY_OF])

    async def _copy(self, job: Job, original: Job) -> None:
        result = await asyncio.to_thread(self._kinds[job.task].copy_result, job, original)
        if self._is_blocked(job.id):
            self._records.move(job.id, State.SUCCEEDED, result=result)

    async def _do_without_original(self, job: Job, originals: Sequence[Job]) -> None:
        """The work that a copy was to share gave no result, so it shares other work or does its own.

        A copy's estimate is nothing, so the person is asked before it is sent. It gets its real estimate only
        if its run was approved for that, and the original provably cost nothing.
        """
        was_free = all(other.charged is Charged.NO and not other.is_unconfirmed for other in originals)
        may_be_approved = was_free and job.take is not None and not job.is_local
        estimate = (await self._kinds[job.task].reprice(job)).estimate if may_be_approved else None
        if not self._is_blocked(job.id):
            return
        if len(originals) == 1 and (other := self._job_to_share(job, str(job.key))):
            moved = self._records.change(job.id, needs={COPY_OF: [other.id]})
        else:
            is_approved = estimate is not None and estimate <= self._credits_left(job)
            priced = price_columns(job.price, estimate) if is_approved else {}
            moved = self._records.move(job.id, State.QUEUED, needs=None, **priced)
        self._engine.admit(moved)

    async def _resolve(self, job: Job, needed: dict[str, list[Job]]) -> None:
        """Puts the results of the needed steps into the job's input, and checks and prices that."""
        steps = {name: takes for name, takes in needed.items() if not name.startswith(PICK_FROM)}
        chosen = {}
        for name, takes in steps.items():
            if (take := self._takes.chosen(takes)) is None:
                self._end_without(job, name, takes)
                return
            chosen[name] = take
        for name in (name for name in steps if f"{PICK_FROM}{name}" in needed):
            if (picked := self._picked_for(job, name, key=str(chosen[name].key))) is None:
                return
            chosen[name] = picked
        results = {
            name: await asyncio.to_thread(self._kinds[take.task].result_value, take)
            for name, take in chosen.items()
        }
        values = with_results(job.input, results, self._takes.seconds_of)
        request = TaskRequest(job.model_id, values, requester=job.requester)
        quote = await self._kinds[job.task].quote(request)
        if self._is_blocked(job.id):
            self._queue(job, quote)

    def _picked_for(self, job: Job, step_name: str, key: str) -> Job | None:
        """Any take with that key can be picked, even one made later. Until then the job waits."""
        picked = self._takes.picked(self._takes.attempts([key], job.requester)[key])
        if picked and picked.is_settled:
            return picked
        self._awaiting_pick[key][job.id] = None
        message = f"It waits for a take of {step_name} to be picked."
        if job.error_message != message:
            self._records.change(job.id, error_code=AWAITING_PICK, error_message=message)
        return None

    def _queue(self, job: Job, quote: Quote) -> None:
        """Nothing here awaits, so no other job with this key can appear between the look and the move."""
        kind = self._kinds[job.task]
        key = quote.key or kind.key_of(quote)
        shared = self._job_to_share(job, key) if job.take else None
        if job.take is None:  # A new take was asked for, so an earlier choice must not hide it.
            self._takes.forget_choice(key)
        quote = kind.new_take(quote)
        resolved = {
            "key": key,
            "input": quote.values,
            "prompt": quote.prompt,
            "model_name": quote.model.name,
            "caution": joined_cautions([job.caution, quote.caution]),
        }
        if shared:
            kind.on_reuse(shared, quote, job.requester)
            needs = {COPY_OF: [shared.id]}
            free = price_columns(quote.model.price, Decimal(0))
            no_error = {"error_code": None, "error_message": None}
            moved = self._records.change(
                job.id, files=quote.assets, needs=needs, **resolved, **free, **no_error
            )
        else:
            question = self._question_about(job, quote)
            state = State.AWAITING_APPROVAL if question else State.QUEUED
            priced = price_columns(quote.model.price, quote.estimate)
            moved = self._records.move(
                job.id, state, question, files=quote.assets, needs=None, **resolved, **priced
            )
        self._engine.admit(moved)

    def _job_to_share(self, job: Job, key: str) -> Job | None:
        """An earlier take with this key that no other take of the job's step has made or shares already."""
        earlier = self._takes.usable(self._takes.attempts([key], job.requester)[key])
        if len(earlier) < (job.take or 1):
            return None
        taken = {
            other.original_id
            for other in self._records.with_keys([key])
            if job.step and (other.group_id, other.step) == (job.group_id, job.step) and other.id != job.id
        }
        return next((other for other in earlier if other.original_id not in taken), None)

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
        if approved := self._runs.approved_credits(str(job.group_id)):
            cause = f"This step takes the run past the {amount_text(approved)} that were approved."
        else:
            cause = "No sum was approved for this run."
        return StudioError("price_changed", f"{cause} {quote.cost_sentence}")

    def _credits_left(self, job: Job) -> Decimal:
        """What the run's other jobs leave of its approved total. One that came cheaper leaves more."""
        run_id = str(job.group_id)
        return self._runs.approved_credits(run_id) - self._records.credits_taken(run_id, but=job.id)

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
