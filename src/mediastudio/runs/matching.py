"""Deciding, for each take of a plan, whether an earlier job serves or a new one is needed."""

import dataclasses
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from mediastudio.jobs.job import COPY_OF, OVER_ALLOWANCE, PICK_FROM, Job, State, new_id
from mediastudio.jobs.quote import Quote, ReusePolicy
from mediastudio.jobs.task_kind import TaskKinds, work_key
from mediastudio.library.asset import PERSON
from mediastudio.runs.run import PlannedStep, RunPlan
from mediastudio.runs.takes import Takes


@dataclass(frozen=True)
class MatchedTake:
    """One take of a step, with the job that is to serve it.

    `add` queues a new job, and `copy` a free one that shares another's result. `resend` sends an earlier job
    again, and `reuse` takes an earlier job as it is.
    """

    action: Literal["add", "copy", "resend", "reuse"]
    step: PlannedStep
    job: Job

    @property
    def is_made_now(self) -> bool:
        return self.action in ("add", "resend")


@dataclass
class MatchedRun:
    plan: RunPlan
    run_id: str | None
    takes: list[MatchedTake] = field(default_factory=list)


class Matcher:
    """Matches the plans of one request. It writes nothing, and its answer holds until the next await."""

    def __init__(self, kinds: TaskKinds, takes: Takes, requester: str) -> None:
        self._kinds = kinds
        self._takes = takes
        self._requester = requester
        self._attempts: dict[str, list[Job]] = {}
        self._approved_ids: set[str] = set()
        self._began = time.time()
        self._new_jobs = 0

    def match(self, plan: RunPlan) -> MatchedRun:
        keys = {place: self._key_of(step.quote) for place, step in enumerate(plan.steps) if not step.needs}
        reused = [place for place, step in enumerate(plan.steps) if step.quote.reuse != ReusePolicy.NONE]
        self._look_up([key for n in reused for key in (keys.get(n), plan.steps[n].blocked_key) if key])
        has_several = sum(step.takes for step in plan.steps) > 1
        is_named = any(step.name for step in plan.steps)
        run = MatchedRun(plan, run_id=plan.run_id or (new_id("grp") if has_several or is_named else None))
        if has_several and not is_named and self._match_parts(run, [*keys.values()]):
            return run
        jobs_by_step: dict[str, list[str]] = {}
        for place, step in enumerate(plan.steps):
            needs = {name: jobs_by_step[name] for name in step.needs}
            needs |= {f"{PICK_FROM}{name}": jobs_by_step[name] for name in step.picks}
            # Until its input is known, a step is told apart by the jobs that it waits for.
            key = (
                keys.get(place)
                or step.blocked_key
                or work_key(step.quote.task, step.quote.model.id, [step.quote.values, needs])
            )
            takes = self._match_step(run, step, key, needs)
            run.takes += takes
            jobs_by_step[step.name] = [take.job.id for take in takes]
        return run

    def _key_of(self, quote: Quote) -> str:
        return quote.key or self._kinds[quote.task].key_of(quote)

    def _look_up(self, keys: Sequence[str]) -> None:
        unseen = [key for key in keys if key not in self._attempts]
        found = self._takes.attempts(unseen, self._requester)
        self._attempts |= {key: found[key] for key in unseen}

    def _match_step(
        self, run: MatchedRun, step: PlannedStep, key: str, needs: dict[str, list[str]]
    ) -> list[MatchedTake]:
        earlier = []
        if step.quote.reuse is not ReusePolicy.NONE:
            self._look_up([key])
            earlier = self._takes.usable(self._attempts[key])
            # A kill can leave a step blocked although the steps that it needs have ended.
            if step.blocked_key and step.blocked_key != key:
                earlier += self._takes.usable(self._attempts[step.blocked_key])
        if step.quote.reuse is ReusePolicy.UNDER_WAY:
            earlier = [job for job in earlier if not job.is_finished]
        takes = [self._reuse(run, step, [job], job) for job in earlier[: step.takes]]
        for number in range(len(takes) + 1, step.takes + 1):
            job = self._new_job(run, step, key)
            if needs:
                take = None if step.quote.reuse is ReusePolicy.NONE else number
                job = dataclasses.replace(job, state=State.BLOCKED, needs=needs, take=take)
            # A later step of the same request that asks for the same then shares this job.
            if key in self._attempts:
                self._attempts[key].append(job)
            takes.append(MatchedTake("add", step, job))
        return takes

    def _match_parts(self, run: MatchedRun, keys: list[str]) -> bool:
        """Matches a long recording's parts to the run that began them, so that only missing ones are paid.

        Returns False, and leaves `run` as it is, if they are not such parts or no earlier run serves.
        """
        first = run.plan.steps[0].quote
        traits = self._kinds[first.task].traits(first.model.id)
        if not traits.is_part_of_whole or first.reuse is not ReusePolicy.ANY:
            return False
        parts = self._earlier_parts(first, keys)
        if parts is None:
            for key in keys:
                self._attempts[key] = []  # A part of another transcript is of no use to this one.
            return False
        if not self._needs_own_copy(parts[0], first):
            run.run_id = parts[0].group_id
        for step, job in zip(run.plan.steps, parts, strict=True):
            if self._takes.is_usable(job) or job.state is State.SUCCEEDED:
                run.takes.append(self._reuse(run, step, parts, job))
            else:
                run.takes.append(MatchedTake("resend", step, job))
        return True

    def _earlier_parts(self, quote: Quote, keys: list[str]) -> list[Job] | None:
        """A job for each key, from the earlier run that leaves the least to do."""
        runs: dict[str, dict[str, Job]] = defaultdict(dict)
        for key in keys:
            for job in self._attempts[key]:
                if job.group_id:
                    runs[job.group_id].setdefault(key, job)
        ranked = []
        for jobs in runs.values():
            if jobs.keys() != set(keys):
                continue
            parts = [jobs[key] for key in keys]
            usable = [self._takes.is_usable(job) for job in parts]
            is_own = not self._needs_own_copy(parts[0], quote)
            # Missing parts can be sent again only in their own run, and only a whole result can be copied.
            if all(usable) or (is_own and any(usable)):
                ranked.append(((all(usable), is_own, parts[0].created_at), parts))
        return max(ranked, key=lambda entry: entry[0])[1] if ranked else None

    def _reuse(self, run: MatchedRun, step: PlannedStep, whole: Sequence[Job], earlier: Job) -> MatchedTake:
        """`whole` is every job that has to succeed before the result of `earlier` can be copied."""
        is_resolved = not step.needs and earlier.key != step.blocked_key
        if is_resolved and self._needs_own_copy(earlier, step.quote):
            if len(whole) == 1 and (own := self._own_copy_of(earlier, step.quote)):
                return MatchedTake("reuse", step, own)
            copy = dataclasses.replace(
                self._new_job(run, step, str(earlier.key)),
                state=State.BLOCKED,
                needs={COPY_OF: [job.id for job in whole]},
                estimate=Decimal(0),
            )
            return MatchedTake("copy", step, copy)
        # By asking for what an agent waits to have approved, the person approves it.
        is_waiting = earlier.error_code == OVER_ALLOWANCE and earlier.id not in self._approved_ids
        if is_waiting and self._requester == PERSON:
            self._approved_ids.add(earlier.id)
            return MatchedTake("resend", step, earlier)
        return MatchedTake("reuse", step, earlier)

    def _needs_own_copy(self, earlier: Job, quote: Quote) -> bool:
        return self._kinds[quote.task].needs_own_copy(earlier, quote, self._requester)

    def _own_copy_of(self, original: Job, quote: Quote) -> Job | None:
        """A copy that an earlier request like this one was given, if it still has its result."""
        for job in self._attempts[str(original.key)]:
            is_its_copy = job.original_id == original.original_id
            if is_its_copy and self._takes.is_made(job) and not self._needs_own_copy(job, quote):
                return job
        return None

    def _new_job(self, run: MatchedRun, step: PlannedStep, key: str) -> Job:
        kind = self._kinds[step.quote.task]
        quote = kind.new_take(step.quote) if step.name and not step.needs else step.quote
        self._new_jobs += 1
        return dataclasses.replace(
            quote.as_job(self._requester),
            created_at=self._began + self._new_jobs / 1e6,  # The microseconds keep a run's order for good.
            group_id=run.run_id,
            run_name=run.plan.name or None,
            step=step.name or None,
            key=key,
            traits=kind.traits(quote.model.id),
        )
