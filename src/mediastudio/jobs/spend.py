"""What has been spent, and the limits on it. Every figure is an estimate: the service states no charge."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from sqlalchemy import CompoundSelect, func, literal, select

from mediastudio.catalog.money import credits_text
from mediastudio.errors import StudioError
from mediastudio.jobs.job import OVER_ALLOWANCE, Charged, Job, Origin, State
from mediastudio.store.database import Database
from mediastudio.store.tables import doubtful_calls, jobs

By = Literal["day", "model", "requester"]

_COMMITTED = (State.QUEUED, State.BLOCKED)  # These go ahead with no further question.
# A job with no estimate counts as the least that it can cost, which is at least one unit.
_BUDGETED = func.coalesce(jobs.c.estimate, jobs.c.lowest_estimate, jobs.c.rate).label("budgeted")

# Why the present caller may queue no paid job. It follows the call, so no operation can forget to pass it on.
paid_work_refusal: ContextVar[StudioError | None] = ContextVar("paid_work_refusal", default=None)


@dataclass(frozen=True)
class Limits:
    confirm_above: Decimal
    daily_budget: Decimal | None


@dataclass(frozen=True)
class Spend:
    credits: Decimal = Decimal(0)
    jobs: int = 0
    unpriced_jobs: int = 0  # Charged, with no estimate to add.
    unsettled_jobs: int = 0  # Still running, or of unknown outcome. They are in no other figure.

    @property
    def job_words(self) -> str:
        counts = {"of unknown cost": self.unpriced_jobs, "more not yet settled": self.unsettled_jobs}
        remarks = "".join(f", {count} {what}" for what, count in counts.items() if count)
        return f"{self.jobs:,} job{'' if self.jobs == 1 else 's'}{remarks}"

    def __add__(self, other: "Spend") -> "Spend":
        return Spend(
            credits=self.credits + other.credits,
            jobs=self.jobs + other.jobs,
            unpriced_jobs=self.unpriced_jobs + other.unpriced_jobs,
            unsettled_jobs=self.unsettled_jobs + other.unsettled_jobs,
        )


@dataclass(frozen=True)
class SpendRow:
    day: str
    model: str
    requester: str
    spend: Spend


class Spending:
    def __init__(self, database: Database, limits: Limits) -> None:
        self._database = database
        self.limits = limits

    def needs_confirmation(self, estimates: Sequence[Decimal | None]) -> bool:
        return None in estimates or sum(filter(None, estimates), Decimal(0)) > self.limits.confirm_above

    def remember_doubt(self, job: Job) -> None:
        """Records the call of a job of unknown outcome that is to be sent again, so that it still counts."""
        with self._database.write() as db:
            call = {"job_id": job.id, "sent_at": job.started_at or job.created_at}
            db.execute(doubtful_calls.insert().prefix_with("OR IGNORE"), call)

    def rows(self, days: int) -> list[SpendRow]:
        """The spend of the last `days` days, by the local day on which each job was sent."""
        sums: dict[tuple[str, str, str], Spend] = defaultdict(Spend)
        with self._database.read() as db:
            for sent_at, charged, model, requester, estimate, _budgeted in db.execute(_calls(days)):
                one = Spend(credits=Decimal(estimate or 0), jobs=1, unpriced_jobs=int(estimate is None))
                day = datetime.date.fromtimestamp(sent_at).isoformat()
                sums[day, model, requester] += one if charged == Charged.YES else Spend(unsettled_jobs=1)
        return [
            SpendRow(day, model, requester, spend) for (day, model, requester), spend in sorted(sums.items())
        ]

    def committed(self, requester: str) -> Decimal:
        """What may have been charged today, and what may yet be without a question about the allowance."""
        is_cleared = jobs.c.state.in_(_COMMITTED) | (
            (jobs.c.state == State.AWAITING_APPROVAL) & (jobs.c.error_code != OVER_ALLOWANCE)
        )
        waiting = select(jobs.c.requester, jobs.c.estimate, _BUDGETED).where(is_cleared)
        with self._database.read() as db:
            rows = [*db.execute(_calls(1)), *db.execute(waiting)]
        return sum((Decimal(r.budgeted or 0) for r in rows if r.requester == requester), Decimal(0))

    def check_budget(self, new: Iterable[Job], counting_queued: bool = False) -> None:
        """Raises if the new jobs would pass the daily budget. All that may have been charged today counts."""
        wanted = sum(map(_budgeted, new), Decimal(0))
        if (budget := self.limits.daily_budget) is None or not wanted:
            return
        queued = select(jobs.c.estimate, _BUDGETED).where(jobs.c.state.in_(_COMMITTED))
        with self._database.read() as db:
            counted = [*db.execute(_calls(1)), *(db.execute(queued) if counting_queued else ())]
        spent = sum((Decimal(row.budgeted or 0) for row in counted), Decimal(0))
        left = max(Decimal(0), budget - spent)
        if wanted > left:
            remainder = credits_text(left, round_down=True)
            cause = f"This needs about {credits_text(wanted)}, and today's budget has {remainder} left."
            advice = "Raise it in Activity (daily_budget_credits), or wait until tomorrow."
            raise StudioError("daily_budget_exceeded", f"{cause} {advice}")


def check_caller_may_pay(new: Iterable[Job]) -> None:
    if (refusal := paid_work_refusal.get()) and not all(job.is_local for job in new):
        raise refusal


def _budgeted(job: Job) -> Decimal:
    if job.estimate is not None:
        return job.estimate
    return job.lowest_estimate or (job.price.rate if job.price else Decimal(0))


def totals(rows: Iterable[SpendRow], by: By) -> dict[str, Spend]:
    """Days come latest first, and the others largest first."""
    sums: dict[str, Spend] = defaultdict(Spend)
    for row in rows:
        sums[getattr(row, by)] += row.spend
    if by == "day":
        return dict(sorted(sums.items(), reverse=True))
    return dict(sorted(sums.items(), key=lambda pair: pair[1].credits, reverse=True))


def _calls(days: int) -> "CompoundSelect[*tuple[Any, ...]]":
    """Each call of ours, today or in the days before, that was or may have been charged."""
    today = datetime.date.today()
    since = _start_of(today - datetime.timedelta(days - 1))
    # A call sent while the clock was ahead is dated in the future, and counts only when that day comes.
    until = _start_of(today + datetime.timedelta(1))
    about = (jobs.c.model_id, jobs.c.requester, jobs.c.estimate, _BUDGETED)
    is_ours_to_pay = (jobs.c.charged != Charged.NO) & (jobs.c.origin != Origin.COLLECTED)
    latest = select(jobs.c.started_at, jobs.c.charged, *about).where(
        jobs.c.started_at >= since, jobs.c.started_at < until, is_ours_to_pay
    )
    earlier = select(doubtful_calls.c.sent_at, literal(Charged.MAYBE.value), *about).join_from(
        doubtful_calls, jobs
    )
    sent_at = doubtful_calls.c.sent_at
    return latest.union_all(earlier.where(sent_at >= since, sent_at < until))


def _start_of(day: datetime.date) -> float:
    return datetime.datetime.combine(day, datetime.time()).timestamp()
