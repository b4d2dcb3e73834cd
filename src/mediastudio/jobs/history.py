"""What past jobs tell: prompts, and how each model has done."""

import statistics
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy import func, select

from mediastudio.backends.models import KINDS
from mediastudio.jobs.job import Job, Origin, State
from mediastudio.library.asset import PERSON
from mediastudio.store.database import Database
from mediastudio.store.tables import assets, jobs

RECENT_JOBS = 500


@dataclass(frozen=True)
class ModelRecord:
    """The person's own record with a model, over its latest jobs."""

    runs: int
    failures: int
    usual_seconds: float | None
    usual_credits: Decimal | None
    latest: tuple[Job, ...]  # The latest jobs that succeeded.

    @classmethod
    def of(cls, finished: list[Job]) -> "ModelRecord":
        own = [
            job for job in finished if job.origin is not Origin.COLLECTED and job.state is not State.CANCELED
        ]
        good = [job for job in own if job.state is State.SUCCEEDED]
        times = [job.finished_at - job.started_at for job in good if job.finished_at and job.started_at]
        costs = [job.estimate for job in good if job.estimate is not None]
        return cls(
            runs=len(own),
            failures=len(own) - len(good),
            usual_seconds=statistics.median(times) if times else None,
            usual_credits=statistics.median(costs) if costs else None,
            latest=tuple(good[:4]),
        )


class History:
    def __init__(self, database: Database, model_tasks: Collection[str]) -> None:
        """`model_tasks` are the task kinds that run a model of the catalog."""
        self._database = database
        self._ran_a_model = jobs.c.task.in_(model_tasks)

    def prompts(self) -> list[str]:
        """The person's recent prompts, each once, the latest first."""
        query = select(jobs.c.prompt).where(jobs.c.prompt != "", jobs.c.requester == PERSON)
        query = query.where(self._ran_a_model).order_by(jobs.c.created_at.desc())
        with self._database.read() as db:
            return list(dict.fromkeys(db.scalars(query.limit(RECENT_JOBS))))

    def usual_seconds(self) -> dict[str, float | None]:
        """For each model used lately, the latest first: the median time of its successes."""
        took = jobs.c.finished_at - jobs.c.started_at
        query = (
            select(jobs.c.model_id, jobs.c.state, took)
            .where(jobs.c.origin != Origin.COLLECTED, self._ran_a_model)
            .order_by(jobs.c.created_at.desc())
            .limit(RECENT_JOBS)
        )
        times: dict[str, list[float]] = defaultdict(list)
        with self._database.read() as db:
            for model_id, state, seconds in db.execute(query):
                times[model_id] += [seconds] if state == State.SUCCEEDED and seconds else []
        return {model_id: statistics.median(runs) if runs else None for model_id, runs in times.items()}

    def runs(self) -> dict[str, int]:
        """For each model, how many of the person's latest jobs it made."""
        query = select(jobs.c.model_id, jobs.c.requester, jobs.c.state).where(self._ran_a_model)
        latest = query.order_by(jobs.c.created_at.desc()).limit(RECENT_JOBS).subquery()
        counts = (
            select(latest.c.model_id, func.count())
            .where(latest.c.requester == PERSON, latest.c.state == State.SUCCEEDED)
            .group_by(latest.c.model_id)
        )
        with self._database.read() as db:
            return dict(db.execute(counts).all())

    def last_results(self) -> dict[str, str]:
        """For each model ever used, the id of its newest result that is not in the trash."""
        used = select(jobs.c.model_id).distinct().subquery()
        newest = (
            select(assets.c.id)
            .select_from(jobs.join(assets, assets.c.job_id == jobs.c.id))
            .where(jobs.c.model_id == used.c.model_id, assets.c.trashed_at.is_(None))
            .order_by(jobs.c.finished_at.desc())
            .limit(1)
            .scalar_subquery()
        )
        with self._database.read() as db:
            rows = db.execute(select(used.c.model_id, newest))
            return {model_id: asset_id for model_id, asset_id in rows if asset_id}

    def kinds_at_hand(self) -> set[str]:
        """The kinds of file that the library has, and that a job could therefore be given."""
        listed = select(assets.c.number).where(assets.c.parent_id.is_(None), assets.c.trashed_at.is_(None))
        with self._database.read() as db:
            return {kind for kind in KINDS if db.scalar(listed.where(assets.c.kind == kind).limit(1))}
