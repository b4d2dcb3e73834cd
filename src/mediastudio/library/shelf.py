"""Putting an asset in the library: its bytes first, and then its row and its words together."""

import dataclasses
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset, Derivation, new_asset_id
from mediastudio.library.disk import sha256_of, sync_file
from mediastudio.library.family import keep, set_trashed, sources_of
from mediastudio.library.index import SearchIndex
from mediastudio.library.names import clean_name
from mediastudio.library.records import columns_of, insert_asset, read_asset, read_assets
from mediastudio.library.stores import Stores
from mediastudio.media.info import MediaInfo
from mediastudio.store.database import Database
from mediastudio.store.tables import assets


class Staged(NamedTuple):
    """A file of our own in the scratch folder, which the library may move."""

    path: Path
    filename: str
    info: MediaInfo
    sha256: str

    @classmethod
    def of(cls, path: Path, name: str, info: MediaInfo, sha256: str = "") -> "Staged":
        return cls(path, clean_name(name, info.mime_type), info, sha256 or sha256_of(path))


class Shelf:
    def __init__(self, database: Database, stores: Stores, index: SearchIndex, largest: int) -> None:
        self._database, self._stores, self._index = database, stores, index
        self.largest = largest

    def check_size(self, filename: str, size: int) -> None:
        if not size:
            raise StudioError("empty_file", f"{filename} is empty.")
        if size > self.largest:
            limit = f"{self.largest:,} (MEDIASTUDIO_ASSET_STORE_MAX_BYTES)"
            raise StudioError("too_large", f"{filename} has {size:,} bytes, and the limit is {limit}.")

    def add(self, staged: Staged, **origin: Any) -> Asset:
        """`origin` is any other fields of `Asset`."""
        with self.storing(staged, **origin) as (db, asset):
            return self.insert(db, asset)

    @contextmanager
    def storing(self, staged: Staged, **origin: Any) -> Iterator[tuple[Connection, Asset]]:
        """Stores the bytes, and opens the transaction for the row that is to name them."""
        size = staged.path.stat().st_size
        sync_file(staged.path)  # The slow part of storing a large file, which must not hold up others.
        with self._stores.lock:
            mode = self._stores.put({staged.sha256: staged.path})[staged.sha256]
            described = (staged.filename, staged.info, size, staged.sha256, mode, time.time())
            with self._database.write() as db:
                # Which mends any asset whose equal bytes had gone missing.
                stranded = (assets.c.sha256 == staged.sha256) & (assets.c.mode != mode)
                db.execute(assets.update().where(stranded).values(mode=mode))
                yield db, Asset(new_asset_id(), *described, **origin)

    def insert(self, db: Connection, asset: Asset) -> Asset:
        asset = insert_asset(db, asset)
        if not asset.temporary and (asset.job_id or asset.source_id):
            keep(db, sources_of(db, [asset.id]))
        if asset.parent_id is None or asset.info.is_text:
            self._index.refresh(db, [asset.id])
        return asset

    def renew(self, db: Connection, old: Asset, new: Asset) -> Asset:
        """For the same file handed in again: `old` stands for `new`, so it must be as safe and visible."""
        row = assets.update().where(assets.c.id == old.id)
        if old.temporary:
            db.execute(row.values(created_at=new.created_at))  # Or the next `gc` could take it.
        if new.recipe and not old.recipe:
            db.execute(row.values(recipe=new.recipe))
            self._index.refresh(db, [old.id])
        set_trashed(db, [old.id], None)
        keep(db, () if new.temporary else [old.id])
        return read_asset(db, old.id)

    def replace(self, db: Connection, old: Asset, new: Asset) -> Asset:
        """It keeps the old id, so whoever was given that by a first try still finds it."""
        new = dataclasses.replace(new, id=old.id, number=old.number, run=old.run, caution=old.caution)
        db.execute(assets.update().where(assets.c.id == old.id).values(columns_of(new)))
        if old.info.is_text or new.info.is_text:
            self._index.refresh(db, [new.id])
        return new

    def disown(self, db: Connection, job_id: str) -> None:
        """Its results were someone else's, so they lose its model and its prompt."""
        unjoined = {"job_id": None, "job_output": None, "model_id": None}
        results = assets.update().where(assets.c.job_id == job_id).values(unjoined)
        self._index.refresh(db, db.scalars(results.returning(assets.c.id)).all())

    def set_apart(self, db: Connection, derivative: Asset, may_rejoin: bool = False) -> None:
        """Makes a derivative an asset of its own, which the lineage still joins to its parent."""
        assert derivative.derivation and derivative.parent_id
        key = {"key": derivative.derivation} if may_rejoin else {}
        edit = {"name": "convert", "options": {"format": derivative.derivation.format}, **key}
        unjoined = dict.fromkeys(("parent_id", "derived_format", "derived_plugin", "derived_operation"))
        changes = unjoined | {"source_id": derivative.parent_id, "edit": edit}
        db.execute(assets.update().where(assets.c.id == derivative.id).values(changes))
        self._index.refresh(db, [derivative.id, derivative.parent_id])

    def rejoin(self, db: Connection, apart: Asset) -> None:
        """Undoes `set_apart`, unless the parent has gone or has another such derivative by now."""
        if not apart.edit or "key" not in apart.edit:
            return
        key, parents = Derivation(*apart.edit["key"]), read_assets(db, assets.c.id == apart.source_id)
        siblings = read_assets(db, assets.c.parent_id == apart.source_id)
        if not parents or parents[0].trashed_at or any(each.derivation == key for each in siblings):
            return
        joined = dataclasses.replace(
            apart, parent_id=apart.source_id, derivation=key, source_id=None, edit=None
        )
        db.execute(assets.update().where(assets.c.id == apart.id).values(columns_of(joined)))
        keep(db, () if parents[0].temporary else [apart.id])
        self._index.forget(db, [apart.number])
        self._index.refresh(db, [apart.id])
