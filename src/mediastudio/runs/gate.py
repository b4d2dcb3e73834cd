"""The one gate before all spending: duplicate check, estimate, confirmation, daily budget and allowance."""

import dataclasses
import shlex
from collections.abc import Sequence
from decimal import Decimal

from mediastudio.catalog.money import amount_text, cost_sentence, total_sentence, with_surcharge
from mediastudio.errors import StudioError
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import DEPENDENCY_FAILED, OVER_ALLOWANCE, Charged, Job, State
from mediastudio.jobs.quote import ReusePolicy
from mediastudio.jobs.spend import Spending, check_caller_may_pay
from mediastudio.jobs.task_kind import TaskKinds
from mediastudio.runs.allowance import Allowance
from mediastudio.runs.matching import MatchedRun, MatchedTake, Matcher
from mediastudio.runs.records import RunRecords
from mediastudio.runs.run import (
    ConfirmationRequired,
    Consent,
    Requester,
    Run,
    RunPlan,
    RunPrice,
    StartedRuns,
    Take,
)
from mediastudio.runs.takes import Takes

_SECOND_CHARGE = (
    "The first try may have run and been charged. If it was, sending it again pays a second time."
)
_MADE_SINCE = "The same has been asked for again since, so sending this too pays for a second take."


class SpendingGate:
    """No method awaits, so two calls at once cannot both pass one check, or both miss each other's job."""

    def __init__(
        self, engine: Engine, kinds: TaskKinds, takes: Takes, runs: RunRecords, spending: Spending
    ) -> None:
        self._engine = engine
        self._kinds = kinds
        self._takes = takes
        self._runs = runs
        self._spending = spending

    def price(self, plans: Sequence[RunPlan], requester: Requester) -> RunPrice:
        return _price_of(self._match(plans, requester))

    def start(
        self, plans: Sequence[RunPlan], requester: Requester, consent: Consent, front: bool = False
    ) -> StartedRuns:
        """Queues all that is missing, or raises and queues nothing."""
        matched = self._match(plans, requester)
        price = _price_of(matched)
        takes = [take for run in matched for take in run.takes]
        made_now = [take.job for take in takes if take.is_made_now]
        check_caller_may_pay(made_now)
        self._spending.check_budget(made_now, counting_queued=True)
        self._check_consent(made_now, price.sentence, consent)
        question = self._allowance_question(made_now, requester)

        for run in matched:
            self._runs.add(run)
        new = [take for take in takes if take.action in ("add", "copy")]
        self._engine.add([(_waiting(take.job, question), take.step.quote.assets) for take in new], front)
        for take in new:
            # A new take of a step was asked for, so an earlier choice must not hide it.
            if take.step.name and take.step.quote.reuse is ReusePolicy.NONE:
                self._takes.forget_choice(str(take.job.key))
        for take in takes:
            if take.action in ("reuse", "resend"):
                self._take_up_earlier(take, requester, question)
        return StartedRuns(runs=tuple(map(self._started, matched)), price=price)

    def retry(self, job_ids: Sequence[str], consent: Consent, from_card: bool = False) -> list[Job]:
        """Sends jobs again, or approves them, together with the steps that hang on them.

        `from_card` says that the person is looking at the queue's card. That shows the price of a job that
        awaits approval, and does not warn of a second charge.
        """
        jobs = self._with_companions(job_ids)
        if not consent.to_anything:
            question = self.retry_question(jobs, from_card)
            if question and question != consent.to_question:
                raise ConfirmationRequired(question)
        check_caller_may_pay([job for job in jobs if job.retry_resends])
        retried = {job.id: self._engine.retry(job.id) for job in jobs}
        return [retried[job_id] for job_id in job_ids]

    def retry_question(self, jobs: Sequence[Job], from_card: bool = False) -> str | None:
        resent = [job for job in jobs if job.retry_resends]
        paid = [job for job in resent if not job.is_free and job.price]
        sentences = []
        if from_card and any(job.charged is Charged.MAYBE for job in resent):
            sentences.append(_SECOND_CHARGE)
        if any(map(self._has_later_take, paid)):
            sentences.append(_MADE_SINCE)
        is_price_shown = from_card and all(job.state is State.AWAITING_APPROVAL for job in jobs)
        if len(paid) > 1 and not is_price_shown:
            sentences.append(total_sentence([job.estimate for job in paid]))
        elif paid and not is_price_shown and self._spending.needs_confirmation([paid[0].estimate]):
            sentences.append(cost_sentence(paid[0].price, paid[0].estimate))
        return " ".join(sentences) or None

    def _has_later_take(self, job: Job) -> bool:
        """Running a workflow or a film again makes its failed steps anew, and their old cards remain."""
        if job.key is None or job.finished_at is None:
            return False
        takes = self._takes.usable(self._takes.attempts([job.key], job.requester)[job.key])
        return any(take.created_at > job.finished_at for take in takes)

    def _match(self, plans: Sequence[RunPlan], requester: Requester) -> list[MatchedRun]:
        matcher = Matcher(self._kinds, self._takes, requester.name)
        return [matcher.match(plan) for plan in plans]

    def _check_consent(self, jobs: Sequence[Job], question: str, consent: Consent) -> None:
        if consent.to_anything or consent.to_question == question:
            return
        estimates = [job.estimate for job in jobs]
        total = sum(filter(None, estimates), Decimal(0))
        is_above_shown = consent.shown_credits is not None and total > consent.shown_credits
        if is_above_shown or self._spending.needs_confirmation(estimates):
            raise ConfirmationRequired(question)

    def _allowance_question(self, jobs: Sequence[Job], requester: Requester) -> str | None:
        if requester.allowance is None:
            return None
        allowance = Allowance(requester.name, requester.allowance, self._spending, self._engine)
        question = allowance.question_for_run(jobs)
        if question and not requester.can_ask_person:
            raise StudioError("key_spend_limit_exceeded", f"{question} {_advice_for(requester, jobs)}")
        return question

    def _take_up_earlier(self, take: MatchedTake, requester: Requester, question: str | None) -> None:
        """Makes an earlier job serve this request too, and sets this process to work on it."""
        records = self._engine.records
        job = records.get(take.job.id)
        if new_input := self._kinds[job.task].on_reuse(job, take.step.quote, requester.name):
            job = records.change(job.id, input=new_input)
        if take.action == "resend":
            self._engine.retry(job.id, StudioError(OVER_ALLOWANCE, question) if question else None)
        elif not job.is_finished:  # An earlier process may have left it.
            self._engine.admit(job)

    def _started(self, run: MatchedRun) -> Run:
        takes = (
            Take(step=take.step.name, job=self._engine.get(take.job.id), is_reused=not take.is_made_now)
            for take in run.takes
        )
        return Run(id=run.run_id, name=run.plan.name, takes=tuple(takes))

    def _with_companions(self, job_ids: Sequence[str]) -> list[Job]:
        """Adds the rest of a run that awaits one approval, and the steps that ended for want of these."""
        jobs = {job_id: self._engine.get(job_id) for job_id in job_ids}
        for job in jobs.values():
            if not job.can_be_retried:
                raise StudioError("not_retryable", f"This job is {job.state}, so there is nothing to retry.")
        run_ids = {job.group_id for job in jobs.values() if job.group_id}
        asking = {job.group_id for job in jobs.values() if job.error_code == OVER_ALLOWANCE}
        # A run's jobs are listed each after those that it needs, so one pass reaches every later step.
        for other in self._engine.records.in_groups(run_ids):
            is_asking_too = other.error_code == OVER_ALLOWANCE and other.group_id in asking
            was_stopped = other.error_code == DEPENDENCY_FAILED and not jobs.keys().isdisjoint(
                other.needed_ids
            )
            if is_asking_too or was_stopped:
                jobs.setdefault(other.id, other)
        return sorted(jobs.values(), key=lambda job: job.created_at)


def _waiting(job: Job, question: str | None) -> Job:
    if question is None:
        return job
    return dataclasses.replace(
        job, state=State.AWAITING_APPROVAL, error_code=OVER_ALLOWANCE, error_message=question
    )


def _price_of(runs: Sequence[MatchedRun]) -> RunPrice:
    takes = [take for run in runs for take in run.takes]
    made_now = [take for take in takes if take.is_made_now]
    quotes = [take.step.quote for take in made_now]
    estimates = [take.job.estimate for take in made_now]
    most = sum(filter(None, estimates), Decimal(0))
    lowest = [quote.estimate if quote.lowest_estimate is None else quote.lowest_estimate for quote in quotes]
    least = min(most, sum(filter(None, lowest), Decimal(0)))
    has_surcharge = any(quote.has_surcharge for quote in quotes)
    if not quotes:
        sentence = "It has been asked for before, so it costs nothing more."
    elif len(runs) == 1 and runs[0].plan.cost_sentence and len(made_now) == len(takes):
        sentence = runs[0].plan.cost_sentence
        has_surcharge = False  # Those words mention it.
    elif len(quotes) == 1:
        sentence = cost_sentence(quotes[0].model.price, estimates[0])
    else:
        sentence = total_sentence(estimates)
    if least < most:
        lower = f"as little as {amount_text(least)}" if least else "much less"
        sentence += f" That is the most: it depends on earlier steps, and may be {lower}."
    return RunPrice(
        credits=most,
        lowest_credits=least,
        unpriced=estimates.count(None),
        to_make=len(made_now),
        reused=len(takes) - len(made_now),
        sentence=with_surcharge(sentence, has_surcharge),
    )


def _advice_for(agent: Requester, jobs: Sequence[Job]) -> str:
    if any(job.estimate is None for job in jobs):
        return "No allowance covers that. The person must open the Media Studio window, to allow it there."
    return (
        "Nothing was sent. The person can raise the allowance in the window's Activity, with "
        f"`mediastudio agents set {shlex.quote(agent.name)} --allowance CREDITS`, or for all agents with "
        "MEDIASTUDIO_AGENT_ALLOWANCE. With the window open, they are asked instead."
    )
