"""Assets' rows."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Row

from mediastudio.backends.protocol import DriveCopy
from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.media.info import MediaInfo
from mediastudio.store.database import Database
from mediastudio.store.tables import assets

_PLAIN = [field.name for field in dataclasses.fields(Asset) if field.name not in ("info", "drive")]


class AssetRecords:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, asset: Asset) -> None:
        row = {name: getattr(asset, name) for name in _PLAIN} | dataclasses.asdict(asset.info)
        row |= _drive_columns(asset.drive)
        with self._database.write() as db:
            db.execute(assets.insert().values(kind=asset.kind, **row))

    def get(self, asset_id: str) -> Asset:
        if found := self._where(assets.c.id == asset_id):
            return found[0]
        raise StudioError("asset_not_found", f"The library has no asset {asset_id}.")

    def with_content(self, sha256: str) -> list[Asset]:
        return self._where(assets.c.sha256 == sha256)

    def newest(self, kinds: Collection[str] = (), name: str = "", limit: int = 200) -> list[Asset]:
        conditions: list[ColumnElement[bool]] = [assets.c.filename.icontains(name, autoescape=True)]
        return self._where(*conditions, *([assets.c.kind.in_(kinds)] if kinds else []), limit=limit)

    def of_jobs(self, job_ids: Collection[str]) -> dict[str, list[Asset]]:
        """Each job's results, in order."""
        results = defaultdict(list)
        for asset in sorted(self._where(assets.c.job_id.in_(job_ids)), key=lambda a: a.job_output or 0):
            results[str(asset.job_id)].append(asset)
        return results

    def set_starred(self, asset_id: str, starred: bool) -> Asset:
        changes = {"starred": True, "temporary": False} if starred else {"starred": False}
        with self._database.write() as db:
            db.execute(assets.update().where(assets.c.id == asset_id).values(changes))
        return self.get(asset_id)

    def set_drive(self, asset_id: str, drive: DriveCopy | None) -> None:
        with self._database.write() as db:
            db.execute(assets.update().where(assets.c.id == asset_id).values(_drive_columns(drive)))

    def _where(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Asset]:
        query = assets.select().where(*conditions).order_by(assets.c.created_at.desc()).limit(limit)
        with self._database.read() as db:
            return [_asset(row) for row in db.execute(query)]


def _asset(row: Row[*tuple[Any, ...]]) -> Asset:
    info = MediaInfo(row.mime_type, row.width, row.height, row.duration)
    drive = DriveCopy(row.drive_path, row.drive_account, row.drive_expires_at) if row.drive_path else None
    return Asset(info=info, drive=drive, **{name: getattr(row, name) for name in _PLAIN})


def _drive_columns(drive: DriveCopy | None) -> dict[str, Any]:
    return {
        f"drive_{field.name}": getattr(drive, field.name, None) for field in dataclasses.fields(DriveCopy)
    }
