"""What past jobs tell: prompts, the models in use, and spending."""

import statistics
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy import select

from mediastudio.jobs.job import Charged, State
from mediastudio.store.database import Database
from mediastudio.store.tables import jobs

RECENT_JOBS = 500


@dataclass(frozen=True)
class Spend:
    credits: Decimal = Decimal(0)
    unpriced_jobs: int = 0  # Charged, with no estimate to add.


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def prompts(self) -> list[str]:
        """The latest first, each once."""
        query = select(jobs.c.prompt).where(jobs.c.prompt != "").order_by(jobs.c.created_at.desc())
        with self._database.read() as db:
            return list(dict.fromkeys(db.scalars(query.limit(RECENT_JOBS))))

    def usual_seconds(self) -> dict[str, float | None]:
        """For each model used lately, the latest first: the median time of its successes."""
        took = jobs.c.finished_at - jobs.c.started_at
        query = (
            select(jobs.c.model_id, jobs.c.state, took).order_by(jobs.c.created_at.desc()).limit(RECENT_JOBS)
        )
        times: dict[str, list[float]] = defaultdict(list)
        with self._database.read() as db:
            for model_id, state, seconds in db.execute(query):
                times[model_id] += [seconds] if state == State.SUCCEEDED and seconds else []
        return {model_id: statistics.median(runs) if runs else None for model_id, runs in times.items()}

    def spend_since(self, moment: float) -> Spend:
        query = select(jobs.c.estimate).where(jobs.c.finished_at >= moment, jobs.c.charged == Charged.YES)
        with self._database.read() as db:
            estimates = db.scalars(query).all()
        known = [Decimal(estimate) for estimate in estimates if estimate is not None]
        return Spend(sum(known, Decimal(0)), len(estimates) - len(known))
