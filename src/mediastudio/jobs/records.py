"""Jobs in the database. Every change is committed before it is announced."""

import dataclasses
import json
import time
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, Row, Select, case, func, literal_column, select

from mediastudio.backends.models import Price
from mediastudio.backends.readings import READINGS, is_hosted_reading
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.call_window import CallWindow
from mediastudio.jobs.job import (
    FINISHED,
    HOSTED_LANE,
    LOCAL_LANE,
    NEXT_STATES,
    UNFINISHED,
    Charged,
    Job,
    Origin,
    State,
)
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.library import Library
from mediastudio.library.recovered import check_confirmed, take_names_off
from mediastudio.store.database import Database, among
from mediastudio.store.tables import job_inputs, jobs

_CONVERTED = ("price", "estimate", "state", "charged", "origin", "assets", "progress", "call_window")
_PLAIN = [field.name for field in dataclasses.fields(Job) if field.name not in _CONVERTED]
_UNSENT: dict[str, Any] = dict.fromkeys(("handle", "approval_id", "earlier_handles", "started_at"))
_UNSENT |= {"cancel_requested": False, "searched": False, "origin": Origin.SUBMITTED, "charged": Charged.NO}
_UNSENT |= {"call_window": None, "confirmed_at": None}


_LANE = case(
    (jobs.c.model_id.in_([*filter(is_hosted_reading, READINGS)]), jobs.c.model_id),
    (func.substr(jobs.c.model_id, 1, 6) == "local/", LOCAL_LANE),
    else_=HOSTED_LANE,
)


def price_columns(price: Price | None, estimate: Decimal | None) -> dict[str, Any]:
    rate, unit = (str(price.rate), price.unit) if price else (None, None)
    return {"rate": rate, "unit": unit, "estimate": None if estimate is None else str(estimate)}


class JobRecords:
    def __init__(self, database: Database, library: Library, announce: Callable[[Job], None]) -> None:
        self._database, self._announce = database, announce
        self._assets, self._shelf = library.records, library.shelf
        self._index = library.index

    def add(self, new: Sequence[tuple[Job, dict[Location, str]]], front: bool = False) -> list[Job]:
        """All or none. Each job comes with the asset id in each of its file fields."""
        with self._database.write() as db:
            check_confirmed(db, [asset_id for _, inputs in new for asset_id in inputs.values()])
            first = _free_position(db, front) - (len(new) - 1 if front else 0)
            for offset, (job, inputs) in enumerate(new):
                row = {name: getattr(job, name) for name in (*_PLAIN, "state", "charged", "origin")}
                row |= price_columns(job.price, job.estimate) | {"position": first + offset}
                db.execute(jobs.insert(), row)
                for location, asset_id in inputs.items():
                    link = {"job_id": job.id, "location": json.dumps(location), "asset_id": asset_id}
                    db.execute(job_inputs.insert(), link)
        return [self._announced(job.id) for job, _ in new]

    def get(self, job_id: str) -> Job:
        if found := self._database.remembered(
            job_id, lambda: self._read(jobs.select().where(jobs.c.id == job_id))
        ):
            return found[0]
        raise StudioError("job_not_found", f"There is no job {job_id}.")

    def inputs(self, job_id: str) -> dict[Location, Asset]:
        """Raises if one has been removed for good, which can only follow the job's end."""
        query = select(job_inputs.c.location, job_inputs.c.asset_id).where(job_inputs.c.job_id == job_id)
        with self._database.read() as db:
            rows = db.execute(query.order_by(literal_column("rowid"))).all()
        found = {asset.id: asset for asset in self._assets.with_ids([row.asset_id for row in rows])}
        if gone := [
            ".".join(map(str, json.loads(row.location))) for row in rows if row.asset_id not in found
        ]:
            raise StudioError("asset_not_found", f"The file in {gone[0]} has been deleted from the library.")
        return {tuple(json.loads(location)): found[asset_id] for location, asset_id in rows}

    def in_states(self, states: Collection[State] = UNFINISHED) -> list[Job]:
        """In the order of the queue."""
        return self._read(jobs.select().where(jobs.c.state.in_(states)).order_by(jobs.c.position))

    def next_queued(self, lane: str, among: Collection[str] | None, but: Collection[str] = ()) -> Job | None:
        in_lane = _LANE.is_(lane)
        query = jobs.select().where(jobs.c.state == State.QUEUED, in_lane, jobs.c.id.not_in(but))
        query = query if among is None else query.where(jobs.c.id.in_(among))
        return next(iter(self._read(query.order_by(jobs.c.position).limit(1))), None)

    def finished(self, limit: int) -> list[Job]:
        """The latest first."""
        query = jobs.select().where(jobs.c.finished_at.is_not(None))
        return self._read(query.order_by(jobs.c.finished_at.desc()).limit(limit))

    def newest(self, limit: int, before: float | None) -> list[Job]:
        def read() -> list[Job]:
            query = jobs.select() if before is None else jobs.select().where(jobs.c.created_at < before)
            return self._read(query.order_by(jobs.c.created_at.desc()).limit(limit))

        return [*self._database.remembered(("jobs", limit, before), read)]

    def requested(self, requester: str, request_id: str) -> Job | None:
        query = jobs.select().where(jobs.c.requester == requester, jobs.c.request_id == request_id)
        return next(iter(self._read(query)), None)

    def with_requests(self, request_ids: Collection[str]) -> list[Job]:
        """The person's own, the oldest first."""
        query = jobs.select().where(among(jobs.c.request_id, request_ids), jobs.c.requester == PERSON)
        return self._read(query.order_by(jobs.c.created_at))

    def with_keys(self, keys: Collection[str]) -> list[Job]:
        """The jobs that asked for the same work as one of these keys, whoever asked, the oldest first."""
        return self._read(jobs.select().where(among(jobs.c.key, keys)).order_by(jobs.c.created_at))

    def count_unfinished(self, requester: str) -> int:
        with self._database.read() as db:
            return (
                db.scalars(select(jobs.c.requester).where(jobs.c.state.in_(UNFINISHED)))
                .all()
                .count(requester)
            )

    def in_groups(self, group_ids: Collection[str]) -> list[Job]:
        return self._read(jobs.select().where(jobs.c.group_id.in_(group_ids)).order_by(jobs.c.created_at))

    def by_handle(self, handles: Collection[str]) -> dict[str, Job]:
        """Where a job was both collected and recovered, the recovered one."""
        return {
            str(job.handle): job
            for job in self._read(jobs.select().where(jobs.c.handle.in_(handles)).order_by(jobs.c.origin))
        }

    def of_model(self, model_id: str, limit: int) -> list[Job]:
        """Its finished jobs, the latest first."""
        query = jobs.select().where(jobs.c.model_id == model_id, jobs.c.finished_at.is_not(None))
        return self._read(query.order_by(jobs.c.finished_at.desc()).limit(limit))

    def move(self, job_id: str, state: State, error: StudioError | None = None, **changes: Any) -> Job:
        """Takes a job to `state`, recording why if it is not good news."""
        with self._database.write() as db:
            current = State(db.execute(select(jobs.c.state).where(jobs.c.id == job_id)).scalar_one())
            if state not in NEXT_STATES[current]:
                raise ValueError(f"a job cannot go from {current} to {state}")
            if state is State.QUEUED:
                # A retry goes to the back. An interrupted job keeps its place.
                changes |= _UNSENT | ({"position": _free_position(db, False)} if current in FINISHED else {})
            if state is State.UNKNOWN:
                self._disown_results(db, job_id)
            changes |= {"error_code": error and error.code, "error_message": error and error.message}
            _update(
                db, job_id, state=state, finished_at=time.time() if state in FINISHED else None, **changes
            )
        return self._announced(job_id)

    def change(self, job_id: str, **changes: Any) -> Job:
        """For what changes while the state does not."""
        with self._database.write() as db:
            _update(db, job_id, **changes)
        return self._announced(job_id)

    def reorder(self, job_ids: Sequence[str], before: str | None) -> None:
        """Puts queued jobs ahead of another, or last."""
        query = (
            select(jobs.c.id, jobs.c.position).where(jobs.c.state == State.QUEUED).order_by(jobs.c.position)
        )
        with self._database.write() as db:
            places = {row.id: row.position for row in db.execute(query)}
            if not places.keys() >= {*job_ids, *([before] if before else [])}:
                raise StudioError("not_queued", "Only jobs that are still waiting can be reordered.")
            if before in job_ids:
                return
            order = [other for other in places if other not in job_ids]
            at = order.index(before) if before else len(order)
            order[at:at] = job_ids
            moved = {i: place for i, place in zip(order, places.values(), strict=True) if places[i] != place}
            for other, place in moved.items():
                _update(db, other, position=place)
        for other in moved:
            self._announced(other)

    def _disown_results(self, db: Connection, job_id: str) -> None:
        """Any results were someone else's. They stay in the library, without our name and recipe."""
        handle = db.scalar(select(jobs.c.handle).where(jobs.c.id == job_id))
        renamed = take_names_off(db, job_id, str(handle))
        self._shelf.disown(db, job_id)
        self._index.refresh(db, renamed)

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
    if window := changes.get("call_window"):
        changes["call_window"] = window.as_json()
    db.execute(jobs.update().where(jobs.c.id == job_id).values(revision=jobs.c.revision + 1, **changes))


def _free_position(db: Connection, front: bool) -> int:
    edge = func.min(jobs.c.position) - 1 if front else func.max(jobs.c.position) + 1
    return db.scalar(select(edge).where(jobs.c.state.in_(UNFINISHED))) or 0


def _job(row: Row[*tuple[Any, ...]], results: list[Asset]) -> Job:
    return Job(
        price=None if row.rate is None else Price(Decimal(row.rate), row.unit),
        estimate=None if row.estimate is None else Decimal(row.estimate),
        state=State(row.state),
        charged=Charged(row.charged),
        origin=Origin(row.origin),
        call_window=CallWindow.from_json(row.call_window),
        # An unfinished job must know all that it has collected, or it would fetch a file twice.
        assets=tuple(a for a in results if not a.trashed_at or row.state != State.SUCCEEDED),
        **{name: getattr(row, name) for name in _PLAIN},
    )
