"""Reading and writing the rows of the `assets` table."""

import dataclasses
import json
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Row, func, literal_column, select, true

from mediastudio.backends.protocol import DriveCopy
from mediastudio.errors import Location, StudioError
from mediastudio.library.asset import Asset, Derivation, joined_cautions
from mediastudio.library.unconfirmed import IS_UNCONFIRMED
from mediastudio.media.info import MediaInfo
from mediastudio.store.database import Database, among
from mediastudio.store.name_order import sort_name
from mediastudio.store.tables import assets, job_inputs, jobs

T = TypeVar("T")

BATCH = 1000  # Assets changed in one transaction, so that a job never waits long for the database.

WAS_PAID_FOR = (jobs.c.charged != "no") & (jobs.c.origin != "collected")  # Of a job.

_NOT_COLUMNS = ("info", "drive", "derivation", "unconfirmed", "is_spoken_line", "run_name")
_PLAIN = [f.name for f in dataclasses.fields(Asset) if f.name not in _NOT_COLUMNS]
_UNCONFIRMED = (
    select(jobs.c.id).where(jobs.c.id == assets.c.job_id, IS_UNCONFIRMED).correlate(assets).exists()
)
_IS_SPOKEN_LINE = (
    select(jobs.c.id).where(jobs.c.id == assets.c.job_id, jobs.c.task == "speak").correlate(assets).exists()
)
_RUN_NAME = select(jobs.c.run_name).where(jobs.c.id == assets.c.job_id).correlate(assets).scalar_subquery()
_ROWS = select(
    assets,
    _UNCONFIRMED.label("unconfirmed"),
    _IS_SPOKEN_LINE.label("is_spoken_line"),
    _RUN_NAME.label("run_name"),
).order_by(assets.c.number)


class AssetRecords:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, asset_id: str) -> Asset:
        with self._database.read() as db:
            return read_asset(db, asset_id)

    def with_ids(self, asset_ids: Collection[str]) -> list[Asset]:
        return self.where(among(assets.c.id, asset_ids))

    def with_numbers(self, numbers: Collection[int]) -> list[Asset]:
        return self.where(among(assets.c.number, numbers))

    def ids_of(self, numbers: Collection[int]) -> list[str]:
        with self._database.read() as db:
            query = select(assets.c.id).where(among(assets.c.number, numbers))
            return list(db.scalars(query.order_by(assets.c.number)))

    def names_of(self, asset_ids: Sequence[str]) -> list[tuple[str, str]]:
        """A pair of filename and id for each asset. The id also stands for the name of one that is gone."""
        query = select(assets.c.id, assets.c.filename).where(among(assets.c.id, asset_ids))
        with self._database.read() as db:
            names = dict(db.execute(query).all())
        return [(names.get(asset_id, asset_id), asset_id) for asset_id in asset_ids]

    def caution_on(self, asset_ids: Collection[str]) -> str | None:
        query = select(assets.c.caution).where(among(assets.c.id, asset_ids)).distinct()
        with self._database.read() as db:
            return joined_cautions(db.scalars(query))

    def with_content(self, sha256: str) -> list[Asset]:
        return self.where(assets.c.sha256 == sha256)

    def derivatives_of(self, asset_id: str) -> list[Asset]:
        return self.where(assets.c.parent_id == asset_id)

    def of_jobs(self, job_ids: Collection[str]) -> dict[str, list[Asset]]:
        """Each job's results, in order."""
        results = defaultdict(list)
        for asset in sorted(self.where(among(assets.c.job_id, job_ids)), key=lambda a: a.job_output or 0):
            results[str(asset.job_id)].append(asset)
        return results

    def inputs_of(self, job_id: str) -> dict[Location, Asset]:
        """The asset in each of a job's file fields. Raises if one has been removed for good."""
        query = select(job_inputs.c.location, job_inputs.c.asset_id).where(job_inputs.c.job_id == job_id)
        with self._database.read() as db:
            rows = db.execute(query.order_by(literal_column("rowid"))).all()
        found = {asset.id: asset for asset in self.with_ids([row.asset_id for row in rows])}
        inputs = {}
        for row in rows:
            location = tuple(json.loads(row.location))
            if row.asset_id not in found:
                field = ".".join(map(str, location))
                raise StudioError(
                    "asset_not_found", f"The file in {field} has been deleted from the library."
                )
            inputs[location] = found[row.asset_id]
        return inputs

    def set_drive(self, asset_id: str, drive: DriveCopy | None) -> None:
        self.change(asset_id, **_drive_columns(drive))

    def change(self, asset_id: str, **columns: Any) -> None:
        """Changes columns on which neither the search index nor another asset depends."""
        self.change_all([asset_id], **columns)

    def change_all(self, asset_ids: Collection[str], **columns: Any) -> None:
        with self._database.write() as db:
            db.execute(assets.update().where(among(assets.c.id, asset_ids)).values(columns))

    def where(self, *conditions: ColumnElement[bool]) -> list[Asset]:
        with self._database.read() as db:
            return read_assets(db, *conditions)


def seen_by(agent: str | None) -> ColumnElement[bool]:
    """Leaves out other agents' temporary files. None leaves out nothing."""
    return true() if agent is None else ~assets.c.temporary | (assets.c.owner == agent)


def read_asset(db: Connection, asset_id: str) -> Asset:
    if found := read_assets(db, assets.c.id == asset_id):
        return found[0]
    raise StudioError("asset_not_found", f"The library has no asset {asset_id}.")


def read_assets(db: Connection, *conditions: ColumnElement[bool]) -> list[Asset]:
    """The assets that meet all the conditions, the oldest first."""
    return [_asset(row) for row in db.execute(_ROWS.where(*conditions))]


def insert_asset(db: Connection, asset: Asset) -> Asset:
    """Inserts an asset's row, with its number and cautions, and for a result its model, run and cost."""
    number = max(round(time.time() * 1000), (db.scalar(select(func.max(assets.c.number))) or 0) + 1)
    asset = dataclasses.replace(asset, number=number, run=number, caution=_inherited_caution(db, asset))
    if asset.job_id:
        facts = select(jobs.c.model_id, jobs.c.group_id, jobs.c.estimate, WAS_PAID_FOR.label("was_paid_for"))
        job = db.execute(facts.where(jobs.c.id == asset.job_id)).one()
        cost = float(job.estimate) if job.was_paid_for and job.estimate else None
        same_run = jobs.c.group_id == job.group_id if job.group_id else jobs.c.id == asset.job_id
        run = db.scalar(select(assets.c.run).join_from(jobs, assets).where(same_run).limit(1))
        asset = dataclasses.replace(asset, model_id=job.model_id, run=run or number, cost=cost)
    db.execute(assets.insert(), columns_of(asset))
    return asset


def _inherited_caution(db: Connection, asset: Asset) -> str | None:
    cautions = [asset.caution]
    if source_id := asset.source_id or asset.parent_id:
        cautions += db.scalars(select(assets.c.caution).where(assets.c.id == source_id))
    if asset.job_id:
        inputs = (job_inputs.c.job_id == asset.job_id) & (job_inputs.c.asset_id == assets.c.id)
        of_job = select(jobs.c.caution).where(jobs.c.id == asset.job_id)
        cautions += db.scalars(of_job.union_all(select(assets.c.caution).where(inputs)))
    return joined_cautions(cautions)


def columns_of(asset: Asset) -> dict[str, Any]:
    row = {name: getattr(asset, name) for name in (*_PLAIN, "kind")} | dataclasses.asdict(asset.info)
    derived = {f"derived_{name}": getattr(asset.derivation, name, None) for name in Derivation._fields}
    return row | derived | _drive_columns(asset.drive) | {"sort_name": sort_name(asset.filename)}


def batches(items: Sequence[T], size: int = BATCH) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _asset(row: Row[*tuple[Any, ...]]) -> Asset:
    info = MediaInfo(row.mime_type, row.width, row.height, row.duration)
    drive = DriveCopy(row.drive_path, row.drive_account, row.drive_expires_at) if row.drive_path else None
    key = Derivation(row.derived_format, row.derived_plugin, row.derived_operation) if row.parent_id else None
    return Asset(
        info=info,
        drive=drive,
        derivation=key,
        unconfirmed=row.unconfirmed,
        is_spoken_line=row.is_spoken_line,
        run_name=row.run_name,
        **{name: getattr(row, name) for name in _PLAIN},
    )


def _drive_columns(drive: DriveCopy | None) -> dict[str, Any]:
    return {
        f"drive_{field.name}": getattr(drive, field.name, None) for field in dataclasses.fields(DriveCopy)
    }
