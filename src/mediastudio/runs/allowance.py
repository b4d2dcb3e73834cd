"""Which of an agent's jobs wait for the person, and which go ahead when its allowance changes."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from mediastudio.catalog.money import cost_sentence, credits_text
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import OVER_ALLOWANCE, Job, State
from mediastudio.jobs.spend import Spending


class Allowance:
    """One agent's daily allowance. No method awaits, so parallel calls cannot both pass one check."""

    def __init__(self, agent: str, credits: Decimal, spending: Spending, engine: Engine) -> None:
        self._agent = agent
        self._credits = credits
        self._spending = spending
        self._engine = engine

    def used(self) -> Decimal:
        """Today, with what the agent has queued."""
        return self._spending.committed(self._agent)

    def left(self) -> Decimal:
        return max(Decimal(0), self._credits - self.used())

    def question(self, job: Job) -> str | None:
        """What to put to the person, unless the job fits."""
        return self.question_for_run([job])

    def question_for_run(self, jobs: Sequence[Job]) -> str | None:
        """What to put to the person, unless all these jobs fit. They go ahead together or not at all."""
        paid = [job for job in jobs if not job.is_free]
        for job in paid:
            if job.estimate is None:
                return cost_sentence(job.price, None)
        total = sum((job.estimate or Decimal(0) for job in paid), Decimal(0))
        if not total:
            return None
        left = self.left()
        if total <= left:
            return None
        cost = cost_sentence(paid[0].price, total)
        return f"{cost} The allowance of {self._agent} has {credits_text(left, round_down=True)} left today."

    def reconsider(self) -> None:
        """Queues each waiting run that now fits, in order, and tells the rest what is left."""
        for jobs in self._waiting_runs():
            if self.question_for_run(jobs) is None:
                for job in jobs:
                    self._engine.release(job.id)
        for jobs in self._waiting_runs():
            question = self.question_for_run(jobs)
            for job in jobs:
                if question != job.error_message:
                    self._engine.records.change(job.id, error_message=question)

    def _waiting_runs(self) -> list[list[Job]]:
        runs = defaultdict(list)
        for job in self._engine.records.in_states({State.AWAITING_APPROVAL}):
            if job.requester == self._agent and job.error_code == OVER_ALLOWANCE:
                runs[job.group_id or job.id].append(job)
        return list(runs.values())
