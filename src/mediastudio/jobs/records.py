"""Jobs in the database. Every change is committed before it is announced."""

import dataclasses
import json
import time
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, Row, Select, func, select, text

from mediastudio.backends.models import Price
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.call_window import CallWindow
from mediastudio.jobs.job import (
    FINISHED,
    NEXT_STATES,
    UNFINISHED,
    Charged,
    Job,
    Origin,
    State,
    TaskTraits,
)
from mediastudio.jobs.task_kind import TaskKinds
from mediastudio.library.asset import Asset
from mediastudio.library.library import Library
from mediastudio.library.records import batches
from mediastudio.library.unconfirmed import check_confirmed, take_names_off
from mediastudio.store.database import Database, among
from mediastudio.store.tables import job_inputs, jobs

_CONVERTED = (
    "price",
    "estimate",
    "lowest_estimate",
    "state",
    "charged",
    "origin",
    "assets",
    "progress",
    "call_window",
    "traits",
)
_PLAIN = [field.name for field in dataclasses.fields(Job) if field.name not in _CONVERTED]
# The columns of a job that has not been sent, to which one that is queued again returns.
_UNSENT: dict[str, Any] = {
    "handle": None,
    "approval_id": None,
    "earlier_handles": None,
    "started_at": None,
    "call_window": None,
    "confirmed_at": None,
    "cancel_requested": False,
    "searched": False,
    "origin": Origin.SUBMITTED,
    "charged": Charged.NO,
}

# Walks from a blocked job through the blocked jobs that it needs, to those that are not settled.
# The queued jobs of one kind and model are all held up alike, so the first stands for the rest.
_AWAITED_IDS = text("""
    WITH RECURSIVE needed(id) AS (
        SELECT :job_id
        UNION
        SELECT take.value FROM needed CROSS JOIN jobs ON jobs.id = needed.id, json_tree(jobs.needs) AS take
        WHERE jobs.state = 'blocked' AND take.type = 'text'
    )
    SELECT jobs.id, min(position) FROM needed CROSS JOIN jobs ON jobs.id = needed.id
    WHERE (state != 'blocked' OR (error_code IS NOT NULL AND jobs.id != :job_id))
        AND (finished_at IS NULL OR (state = 'succeeded' AND origin = 'recovered' AND confirmed_at IS NULL))
    GROUP BY CASE state WHEN 'queued' THEN task || ' ' || model_id ELSE jobs.id END
    ORDER BY min(position)
""")


def price_columns(price: Price | None, estimate: Decimal | None) -> dict[str, Any]:
    rate, unit = (str(price.rate), price.unit) if price else (None, None)
    return {"rate": rate, "unit": unit, "estimate": None if estimate is None else str(estimate)}


class JobRecords:
    def __init__(
        self, database: Database, library: Library, kinds: TaskKinds, announce: Callable[[Job], None]
    ) -> None:
        self._database = database
        self._kinds = kinds
        self._announce = announce
        self._assets = library.records
        self._asset_writer = library.writer
        self._index = library.index

    def add(self, new: Sequence[tuple[Job, dict[Location, str]]], front: bool = False) -> list[Job]:
        """Stores all the jobs or none. Each comes with the asset id in each of its file fields."""
        if not new:
            return []
        with self._database.write() as db:
            first = _free_position(db, front) - (len(new) - 1 if front else 0)
            for offset, (job, files) in enumerate(new):
                row = {name: getattr(job, name) for name in (*_PLAIN, "state", "charged", "origin")}
                row |= price_columns(job.price, job.estimate)
                row["lowest_estimate"] = None if job.lowest_estimate is None else str(job.lowest_estimate)
                traits = self._kinds.traits(job.task, job.model_id)
                row["lane"] = traits.lane
                row["position"] = first + offset
                db.execute(jobs.insert(), row)
                if files and not traits.takes_unconfirmed:
                    check_confirmed(db, list(files.values()))
                _link_files(db, job.id, files)
        return [self._announced(job.id) for job, _ in new]

    def get(self, job_id: str) -> Job:
        if found := self._database.remembered(
            job_id, lambda: self._read(jobs.select().where(jobs.c.id == job_id))
        ):
            return found[0]
        raise StudioError("job_not_found", f"There is no job {job_id}.")

    def with_ids(self, job_ids: Collection[str]) -> dict[str, Job]:
        return {job.id: job for job in self._read(jobs.select().where(among(jobs.c.id, job_ids)))}

    def awaited_by(self, job_id: str) -> list[Job]:
        """The jobs that may be holding up a blocked one, directly or through other blocked jobs."""
        with self._database.read() as db:
            job_ids = db.scalars(_AWAITED_IDS, {"job_id": job_id}).all()
        return [self.get(awaited_id) for awaited_id in job_ids]

    def credits_taken(self, run_id: str, but: str) -> Decimal:
        """The estimates of a run's jobs that were charged or may yet be, except for the job `but`."""
        may_cost = jobs.c.finished_at.is_(None) | (jobs.c.charged != Charged.NO)
        query = select(jobs.c.estimate, func.count()).where(jobs.c.group_id == run_id, jobs.c.id != but)
        with self._database.read() as db:
            counts = db.execute(query.where(may_cost).group_by(jobs.c.estimate)).all()
        return sum((Decimal(estimate or 0) * count for estimate, count in counts), Decimal(0))

    def in_states(self, states: Collection[State] = UNFINISHED) -> list[Job]:
        """The jobs in these states, in the order of the queue."""
        return self._read(jobs.select().where(jobs.c.state.in_(states)).order_by(jobs.c.position))

    def next_queued(
        self, lane: str, admitted: Collection[str] | None, but: Collection[str] = ()
    ) -> Job | None:
        query = jobs.select().where(jobs.c.state == State.QUEUED, jobs.c.lane == lane, jobs.c.id.not_in(but))
        query = query if admitted is None else query.where(among(jobs.c.id, admitted))
        return next(iter(self._read(query.order_by(jobs.c.position).limit(1))), None)

    def finished(self, limit: int) -> list[Job]:
        """The finished jobs, the latest first."""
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

    def with_keys(self, keys: Collection[str]) -> list[Job]:
        """The jobs that asked for the same work as one of these keys, whoever asked, the oldest first."""
        return self._read(jobs.select().where(among(jobs.c.key, keys)).order_by(jobs.c.created_at))

    def hosted_prompts(self, key_prefix: str) -> set[str]:
        """The words of each hosted job that succeeded and whose key starts so."""
        prompts = select(jobs.c.prompt).where(
            jobs.c.key.startswith(key_prefix),
            jobs.c.state == State.SUCCEEDED,
            ~jobs.c.model_id.startswith("local/"),
        )
        with self._database.read() as db:
            return set(db.scalars(prompts))

    def count_unfinished(self, requester: str) -> int:
        unfinished = select(func.count()).where(jobs.c.state.in_(UNFINISHED), jobs.c.requester == requester)
        with self._database.read() as db:
            return db.scalar(unfinished) or 0

    def in_groups(self, group_ids: Collection[str]) -> list[Job]:
        return self._read(jobs.select().where(jobs.c.group_id.in_(group_ids)).order_by(jobs.c.created_at))

    def by_handle(self, handles: Collection[str]) -> dict[str, Job]:
        """Our job for each of the service's ids. A recovered job wins over a collected one."""
        return {
            str(job.handle): job
            for job in self._read(jobs.select().where(jobs.c.handle.in_(handles)).order_by(jobs.c.origin))
        }

    def taking(self, asset_id: str, task: str) -> list[Job]:
        """The jobs of one kind that have this asset among their inputs, the newest first."""
        takers = select(job_inputs.c.job_id).where(job_inputs.c.asset_id == asset_id)
        query = jobs.select().where(jobs.c.id.in_(takers), jobs.c.task == task)
        return self._read(query.order_by(jobs.c.created_at.desc()))

    def of_model(self, model_id: str, limit: int) -> list[Job]:
        """A model's finished jobs, the latest first."""
        query = jobs.select().where(jobs.c.model_id == model_id, jobs.c.finished_at.is_not(None))
        return self._read(query.order_by(jobs.c.finished_at.desc()).limit(limit))

    def move(self, job_id: str, state: State, error: StudioError | None = None, **changes: Any) -> Job:
        """Takes a job to `state`, recording why if it is not good news."""
        with self._database.write() as db:
            current = State(db.execute(select(jobs.c.state).where(jobs.c.id == job_id)).scalar_one())
            if state not in NEXT_STATES[current]:
                raise ValueError(f"a job cannot go from {current} to {state}")
            if state in (State.QUEUED, State.BLOCKED) or (
                current in FINISHED and state is State.AWAITING_APPROVAL
            ):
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
        """Changes a job's columns and leaves its state as it is."""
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
        """Takes our name and recipe off results that were someone else's. They stay in the library."""
        handle = db.scalar(select(jobs.c.handle).where(jobs.c.id == job_id))
        renamed = take_names_off(db, job_id, str(handle))
        self._asset_writer.disown(db, job_id)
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
        named_ids = [asset_id for row in rows for asset_id in _asset_ids_in(row.result)]
        named = {asset.id: asset for asset in self._assets.with_ids(named_ids)} if named_ids else {}
        return [
            _job_from_row(
                row,
                results=results.get(row.id)
                or [named[each] for each in _asset_ids_in(row.result) if each in named],
                traits=self._kinds.traits(row.task, row.model_id),
            )
            for row in rows
        ]


def _asset_ids_in(result: dict[str, Any] | None) -> list[str]:
    return list(result.get("asset_ids", ())) if result else []


def _link_files(db: Connection, job_id: str, files: dict[Location, str]) -> None:
    for batch in batches([*files.items()]):  # A book's export has thousands.
        links = [
            {"job_id": job_id, "location": json.dumps(location), "asset_id": asset_id}
            for location, asset_id in batch
        ]
        db.execute(job_inputs.insert().prefix_with("OR REPLACE"), links)


def _update(db: Connection, job_id: str, files: dict[Location, str] | None = None, **changes: Any) -> None:
    """`files` are inputs that have become known since the job was added."""
    if files:
        check_confirmed(db, list(files.values()))
        _link_files(db, job_id, files)
    if window := changes.get("call_window"):
        changes["call_window"] = window.as_json()
    db.execute(jobs.update().where(jobs.c.id == job_id).values(revision=jobs.c.revision + 1, **changes))


def _free_position(db: Connection, front: bool) -> int:
    edge = func.min(jobs.c.position) - 1 if front else func.max(jobs.c.position) + 1
    return db.scalar(select(edge).where(jobs.c.state.in_(UNFINISHED))) or 0


def _job_from_row(row: Row[*tuple[Any, ...]], results: list[Asset], traits: TaskTraits) -> Job:
    return Job(
        price=None if row.rate is None else Price(Decimal(row.rate), row.unit),
        estimate=None if row.estimate is None else Decimal(row.estimate),
        lowest_estimate=None if row.lowest_estimate is None else Decimal(row.lowest_estimate),
        traits=traits,
        state=State(row.state),
        charged=Charged(row.charged),
        origin=Origin(row.origin),
        call_window=CallWindow.from_json(row.call_window),
        # An unfinished job must know all that it has collected, or it would fetch a file twice.
        assets=tuple(a for a in results if not a.trashed_at or row.state != State.SUCCEEDED),
        **{name: getattr(row, name) for name in _PLAIN},
    )
