"""What has been spent, and the limits on it. Every figure is an estimate: the service states no charge."""

import csv
import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal

from sqlalchemy import ColumnElement, select

from mediastudio.catalog.money import CREDITS_PER_DOLLAR, credits_text
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Charged, Job, Origin, State
from mediastudio.store.database import Database
from mediastudio.store.tables import jobs

By = Literal["day", "model", "requester"]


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
            *(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True))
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

    def rows(self, days: int) -> list[SpendRow]:
        """For today and the days before it, by the local day on which each job was sent."""
        columns = (jobs.c.started_at, jobs.c.model_id, jobs.c.requester, jobs.c.charged, jobs.c.estimate)
        sums: dict[tuple[str, str, str], Spend] = defaultdict(Spend)
        with self._database.read() as db:
            for started_at, model, requester, charged, estimate in db.execute(
                select(*columns).where(_paid(days))
            ):
                one = Spend(Decimal(estimate or 0), 1, estimate is None)
                day = datetime.date.fromtimestamp(started_at).isoformat()
                sums[day, model, requester] += one if charged == Charged.YES else Spend(unsettled_jobs=1)
        return [SpendRow(*key, spend) for key, spend in sorted(sums.items())]

    def check_budget(self, new: Iterable[Job], counting_queued: bool = False) -> None:
        """Whatever may have been charged today counts, and a job with no estimate counts as one unit."""
        wanted = sum(
            (job.estimate or (job.price.rate if job.price else Decimal(0)) for job in new), Decimal(0)
        )
        if (budget := self.limits.daily_budget) is None or not wanted:
            return
        counted = _paid(1) | (jobs.c.state == State.QUEUED) if counting_queued else _paid(1)
        with self._database.read() as db:
            amounts = db.execute(select(jobs.c.estimate, jobs.c.rate).where(counted))
            left = max(
                Decimal(0),
                budget - sum((Decimal(estimate or rate or 0) for estimate, rate in amounts), Decimal(0)),
            )
        if wanted > left:
            cause = (
                f"This needs about {credits_text(wanted)}, and today's budget has {credits_text(left)} left."
            )
            advice = "Raise it in Activity (daily_budget_credits), or wait until tomorrow."
            raise StudioError("daily_budget_exceeded", f"{cause} {advice}")


def totals(rows: Iterable[SpendRow], by: By) -> dict[str, Spend]:
    """Days come latest first, and the others largest first."""
    sums: dict[str, Spend] = defaultdict(Spend)
    for row in rows:
        sums[getattr(row, by)] += row.spend
    if by == "day":
        return dict(sorted(sums.items(), reverse=True))
    return dict(sorted(sums.items(), key=lambda pair: pair[1].credits, reverse=True))


def write_csv(rows: Iterable[SpendRow], target: Path) -> None:
    # The byte order mark is how Excel knows UTF-8.
    with target.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.writer(file)
        amounts = (
            "jobs",
            "estimated_credits",
            "estimated_dollars",
            "jobs_without_estimate",
            "jobs_unsettled",
        )
        writer.writerow(("day", "model", "requester", *amounts))
        for row in rows:
            spend = row.spend
            money = (f"{spend.credits:f}", f"{spend.credits / CREDITS_PER_DOLLAR:f}")
            names = (row.day, _as_text(row.model), _as_text(row.requester))
            writer.writerow((*names, spend.jobs, *money, spend.unpriced_jobs, spend.unsettled_jobs))


def _as_text(name: str) -> str:
    """A spreadsheet would run a formula, or read a number or a date, in anything not opened by a letter."""
    return name if name[:1].isalpha() and name.upper() not in ("TRUE", "FALSE") else f"'{name}"


def _paid(days: int) -> ColumnElement[bool]:
    first_day = datetime.date.today() - datetime.timedelta(days - 1)
    since = datetime.datetime.combine(first_day, datetime.time()).timestamp()
    return (jobs.c.started_at >= since) & (jobs.c.charged != Charged.NO) & (jobs.c.origin != Origin.COLLECTED)
