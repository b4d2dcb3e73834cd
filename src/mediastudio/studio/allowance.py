"""Which of an agent's jobs wait for the person, and which go ahead when its allowance changes."""

from decimal import Decimal

from mediastudio.catalog.money import cost_sentence, credits_text
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import OVER_ALLOWANCE, Job, State
from mediastudio.jobs.spend import Spending


class Allowance:
    """No method awaits, so parallel calls cannot both pass one check."""

    def __init__(self, agent: str, credits: Decimal, spending: Spending, engine: Engine) -> None:
        self._agent, self._credits, self._spending, self._engine = agent, credits, spending, engine

    def question(self, job: Job) -> str | None:
        """What to put to the person, unless the job fits."""
        if job.is_local or (job.price and not job.price.rate):
            return None
        cost = cost_sentence(job.price, job.estimate)
        if job.estimate is None:
            return cost
        left = max(Decimal(0), self._credits - self._spending.committed(self._agent))
        if job.estimate <= left:
            return None
        return f"{cost} The allowance of {self._agent} has {credits_text(left)} left today."

    def reconsider(self) -> None:
        """Queues each waiting job that now fits, in order, and tells the rest what is left."""
        for job in self._waiting():
            if self.question(job) is None:
                self._engine.release(job.id)
        for job in self._waiting():
            if (question := self.question(job)) != job.error_message:
                self._engine.records.change(job.id, error_message=question)

    def _waiting(self) -> list[Job]:
        waiting = self._engine.records.in_states({State.AWAITING_APPROVAL})
        return [job for job in waiting if (job.requester, job.error_code) == (self._agent, OVER_ALLOWANCE)]
