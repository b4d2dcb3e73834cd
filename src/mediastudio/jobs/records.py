"""Jobs in the database. Every change is committed before it is announced."""

import dataclasses
import json
import time
from collections.abc import Callable, Collection
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, Row, Select, func, literal_column, select

from mediastudio.backends.models import Price
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.job import FINISHED, NEXT_STATES, UNFINISHED, Charged, Job, State
from mediastudio.library.asset import Asset
from mediastudio.library.records import AssetRecords
from mediastudio.store.database import Database
from mediastudio.store.tables import job_inputs, jobs

_CONVERTED = ("price", "estimate", "state", "charged", "assets", "progress")
_PLAIN = [field.name for field in dataclasses.fields(Job) if field.name not in _CONVERTED]


class JobRecords:
    def __init__(self, database: Database, assets: AssetRecords, announce: Callable[[Job], None]) -> None:
        self._database, self._assets, self._announce = database, assets, announce

    def add(self, job: Job, inputs: dict[Location, str], front: bool = False) -> Job:
        """`inputs` gives the asset id in each file field."""
        row = {name: getattr(job, name) for name in (*_PLAIN, "state", "charged")}
        row |= {"rate": str(job.price.rate), "unit": job.price.unit} if job.price else {}
        row |= {"estimate": None if job.estimate is None else str(job.estimate)}
        with self._database.write() as db:
            db.execute(jobs.insert().values(row | {"position": _free_position(db, front)}))
            for location, asset_id in inputs.items():
                db.execute(
                    job_inputs.insert().values(
                        job_id=job.id, location=json.dumps(location), asset_id=asset_id
                    )
                )
        return self._announced(job.id)

    def get(self, job_id: str) -> Job:
        if found := self._read(jobs.select().where(jobs.c.id == job_id)):
            return found[0]
        raise StudioError("job_not_found", f"There is no job {job_id}.")

    def inputs(self, job_id: str) -> dict[Location, Asset]:
        query = select(job_inputs.c.location, job_inputs.c.asset_id).where(job_inputs.c.job_id == job_id)
        with self._database.read() as db:
            rows = db.execute(query.order_by(literal_column("rowid"))).all()
        return {tuple(json.loads(location)): self._assets.get(asset_id) for location, asset_id in rows}

    def in_states(self, states: Collection[State] = UNFINISHED) -> list[Job]:
        """In the order of the queue."""
        return self._read(jobs.select().where(jobs.c.state.in_(states)).order_by(jobs.c.position))

    def next_queued(self, local: bool, among: Collection[str] | None) -> Job | None:
        in_lane = (func.substr(jobs.c.model_id, 1, 6) == "local/") == local
        query = jobs.select().where(jobs.c.state == State.QUEUED, in_lane).order_by(jobs.c.position).limit(1)
        return next(iter(self._read(query if among is None else query.where(jobs.c.id.in_(among)))), None)

    def finished(self, limit: int) -> list[Job]:
        """The latest first."""
        query = jobs.select().where(jobs.c.finished_at.is_not(None))
        return self._read(query.order_by(jobs.c.finished_at.desc()).limit(limit))

    def move(self, job_id: str, state: State, error: StudioError | None = None, **changes: Any) -> Job:
        """Takes a job to `state`, recording why if it is not good news."""
        with self._database.write() as db:
            current = State(db.execute(select(jobs.c.state).where(jobs.c.id == job_id)).scalar_one())
            if state not in NEXT_STATES[current]:
                raise ValueError(f"a job cannot go from {current} to {state}")
            if state is State.QUEUED:
                changes |= {"handle": None, "started_at": None, "cancel_requested": False}
                # A retry goes to the back. An interrupted job keeps its place.
                changes |= {"position": _free_position(db, False)} if current in FINISHED else {}
            changes |= {"error_code": error and error.code, "error_message": error and error.message}
            _update(
                db, job_id, state=state, finished_at=time.time() if state in FINISHED else None, **changes
            )
        return self._announced(job_id)

    def request_cancel(self, job_id: str) -> Job:
        with self._database.write() as db:
            _update(db, job_id, cancel_requested=True)
        return self._announced(job_id)

    def reorder(self, job_id: str, before: str | None) -> None:
        """Puts a queued job ahead of another, or last."""
        query = (
            select(jobs.c.id, jobs.c.position).where(jobs.c.state == State.QUEUED).order_by(jobs.c.position)
        )
        with self._database.write() as db:
            places = {row.id: row.position for row in db.execute(query)}
            if job_id not in places or (before is not None and before not in places):
                raise StudioError("not_queued", "Only jobs that are still waiting can be reordered.")
            order = [other for other in places if other != job_id]
            order.insert(
                list(places).index(job_id) if before == job_id else [*order, None].index(before), job_id
            )
            moved = {i: place for i, place in zip(order, places.values(), strict=True) if places[i] != place}
            for other, place in moved.items():
                _update(db, other, position=place)
        for other in moved:
            self._announced(other)

    def _announced(self, job_id: str) -> Job:
        job = self.get(job_id)
        self._announce(job)
        return job

    def _read(self, query: "Select[Any]") -> list[Job]:
        with self._database.read() as db:
            rows = db.execute(query).all()
        started = [row.id for row in rows if row.handle]
        results = self._assets.of_jobs(started) if started else {}
        return [_job(row, results.get(row.id, [])) for row in rows]


def _update(db: Connection, job_id: str, **changes: Any) -> None:
    db.execute(jobs.update().where(jobs.c.id == job_id).values(revision=jobs.c.revision + 1, **changes))


def _free_position(db: Connection, front: bool) -> int:
    edge = func.min(jobs.c.position) - 1 if front else func.max(jobs.c.position) + 1
    return db.scalar(select(edge).where(jobs.c.state.in_(UNFINISHED))) or 0


def _job(row: Row[*tuple[Any, ...]], assets: list[Asset]) -> Job:
    return Job(
        price=None if row.rate is None else Price(Decimal(row.rate), row.unit),
        estimate=None if row.estimate is None else Decimal(row.estimate),
        state=State(row.state),
        charged=Charged(row.charged),
        assets=tuple(assets),
        **{name: getattr(row, name) for name in _PLAIN},
    )
