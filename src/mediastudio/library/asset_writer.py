"""Putting an asset in the library: its bytes first, and then its row and its words together."""

import dataclasses
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection

from mediastudio.errors import StudioError
from mediastudio.library.asset import PERSON, Asset, Derivation, new_asset_id
from mediastudio.library.disk import sha256_of, sync_file
from mediastudio.library.family import are_results_kept, inherit_labels, keep, set_trashed, sources_of
from mediastudio.library.index import SearchIndex
from mediastudio.library.names import clean_name
from mediastudio.library.records import columns_of, insert_asset, read_asset, read_assets
from mediastudio.library.released_content import forget_release, release
from mediastudio.library.result_names import distinct_name
from mediastudio.library.stores import Stores
from mediastudio.media.info import MediaInfo
from mediastudio.store.database import Database, among
from mediastudio.store.tables import assets

_SLOW_TO_SYNC = 1 << 20  # Bytes.


class StagedFile(NamedTuple):
    """A file of our own in the scratch folder, which the library may move."""

    path: Path
    filename: str
    info: MediaInfo
    sha256: str

    @classmethod
    def of(cls, path: Path, name: str, info: MediaInfo, sha256: str = "") -> "StagedFile":
        return cls(path, clean_name(name, info.mime_type), info, sha256 or sha256_of(path))


class AssetWriter:
    def __init__(
        self,
        database: Database,
        stores: Stores,
        index: SearchIndex,
        largest: int,
        largest_own: int | None = None,
    ) -> None:
        """`largest` is an agent's limit in bytes, and `largest_own` the person's, if they have one."""
        self._database = database
        self._stores = stores
        self._index = index
        self.largest = largest
        self._largest_own = largest_own

    def largest_for(self, owner: str | None) -> int:
        return (self._largest_own or sys.maxsize) if owner == PERSON else self.largest

    def check_size(self, filename: str, size: int, owner: str | None = None) -> None:
        """`owner` is who brings it in or makes it. Anyone but the person has an agent's limit."""
        if not size:
            raise StudioError("empty_file", f"{filename} is empty.")
        if size > (largest := self.largest_for(owner)):
            limit = f"{largest:,} (asset_store_max_bytes in the settings)"
            raise StudioError("too_large", f"{filename} has {size:,} bytes, and the limit is {limit}.")

    def add(self, staged: StagedFile, place: int | None = None, **origin: Any) -> Asset:
        """`place` counts from 1 among the several files of a job. `origin` is any other fields of `Asset`."""
        with self.storing(staged, **origin) as (db, asset):
            return self.insert(db, asset, place)

    @contextmanager
    def storing(self, staged: StagedFile, **origin: Any) -> Iterator[tuple[Connection, Asset]]:
        """Stores the bytes, and opens the transaction for the row that is to name them."""
        with self.storing_all([staged]) as (db, [asset]):
            yield db, dataclasses.replace(asset, **origin)

    @contextmanager
    def storing_all(self, files: Sequence[StagedFile]) -> Iterator[tuple[Connection, list[Asset]]]:
        """Like `storing`, for many files, which share one wait for the disk. Each gets a new asset."""
        sizes = [staged.path.stat().st_size for staged in files]
        for staged, size in zip(files, sizes, strict=True):
            if size > _SLOW_TO_SYNC:  # The store syncs it too, but would hold up others meanwhile.
                sync_file(staged.path)
        with self._stores.lock:
            modes = self._stores.put({staged.sha256: staged.path for staged in files})
            new = [
                Asset(
                    id=new_asset_id(),
                    filename=staged.filename,
                    info=staged.info,
                    size=size,
                    sha256=staged.sha256,
                    mode=modes[staged.sha256],
                    created_at=time.time(),
                )
                for staged, size in zip(files, sizes, strict=True)
            ]
            with self._database.write() as db:
                _point_at_stores(db, modes)
                forget_release(db, modes)
                yield db, new

    def insert_imports(self, db: Connection, imports: Sequence[Asset]) -> list[Asset]:
        """Like `insert`, in a few statements, for assets that have no job, source or parent."""
        if not imports:
            return []
        first = insert_asset(db, imports[0])
        rest = [
            dataclasses.replace(asset, number=number, run=number)
            for number, asset in enumerate(imports[1:], first.number + 1)
        ]
        if rest:
            db.execute(assets.insert(), [columns_of(asset) for asset in rest])
        self._index.refresh(db, [asset.id for asset in imports])
        return [first, *rest]

    def insert(self, db: Connection, asset: Asset, place: int | None = None) -> Asset:
        """A result or an edit gets a name of its own, and an edit its source's tags and collections."""
        if asset.job_id or asset.source_id:
            asset = dataclasses.replace(asset, filename=distinct_name(db, asset, place))
        if asset.temporary and asset.job_id and are_results_kept(db, asset.job_id):
            asset = dataclasses.replace(asset, temporary=False)
        asset = insert_asset(db, asset)
        # A mask is a tool for a model, and no version of its picture.
        if asset.source_id and (asset.edit or {}).get("name") != "mask":
            inherit_labels(db, asset, [asset.source_id])
        if not asset.temporary and (asset.job_id or asset.source_id):
            keep(db, sources_of(db, [asset.id]))
        if asset.parent_id is None or asset.info.is_text:
            self._index.refresh(db, [asset.id])
        return asset

    def renew(self, db: Connection, old: Asset, new: Asset) -> Asset:
        """Lets `old` stand for the same file imported again: it leaves the trash, and lasts as long."""
        row = assets.update().where(assets.c.id == old.id)
        if old.temporary:
            db.execute(row.values(created_at=new.created_at))  # Or the next `gc` could take it.
        if (new.recipe and not old.recipe) or (new.folder and not old.folder):
            db.execute(row.values(recipe=old.recipe or new.recipe, folder=old.folder or new.folder))
            self._index.refresh(db, [old.id])
        set_trashed(db, [old.id], None)
        keep(db, () if new.temporary else [old.id])
        return read_asset(db, old.id)

    def replace(self, db: Connection, old: Asset, new: Asset) -> Asset:
        """Gives a derivative new bytes. It keeps its id, so whoever was given that still finds it."""
        new = dataclasses.replace(new, id=old.id, number=old.number, run=old.run, caution=old.caution)
        db.execute(assets.update().where(assets.c.id == old.id).values(columns_of(new)))
        release(db, [old.sha256])
        if old.info.is_text or new.info.is_text:
            self._index.refresh(db, [new.id])
        return new

    def disown(self, db: Connection, job_id: str) -> None:
        """Parts a job from results that were someone else's, so that they lose its model and prompt."""
        unjoined = {"job_id": None, "job_output": None, "model_id": None, "cost": None}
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
        if not may_rejoin:
            inherit_labels(db, derivative, [derivative.parent_id])
        self._index.refresh(db, [derivative.id, derivative.parent_id])

    def rejoin(self, db: Connection, apart: Asset) -> None:
        """Undoes `set_apart`, unless the parent has gone or has another such derivative by now."""
        if not apart.edit or "key" not in apart.edit:
            return
        key = Derivation(*apart.edit["key"])
        parents = read_assets(db, assets.c.id == apart.source_id)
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


def _point_at_stores(db: Connection, modes: Mapping[str, str]) -> None:
    """Mends any asset whose bytes had gone missing, and have now been put in another store."""
    for mode in set(modes.values()):
        hashes = [sha256 for sha256, its_mode in modes.items() if its_mode == mode]
        stranded = among(assets.c.sha256, hashes) & (assets.c.mode != mode)
        db.execute(assets.update().where(stranded).values(mode=mode))
