"""Deleting, which can be undone, and removing for good. These methods block."""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from mediastudio.errors import StudioError
from mediastudio.library.family import heads_of, set_trashed, with_derivatives
from mediastudio.library.files import AssetFiles
from mediastudio.library.index import SearchIndex
from mediastudio.library.records import batches, read_asset, read_assets
from mediastudio.library.shelf import Shelf
from mediastudio.library.stores import Stores
from mediastudio.store.database import Database, among
from mediastudio.store.tables import answers, assets, documents, job_inputs, jobs, labels, transcripts

DAY = 86_400


class Removed(NamedTuple):
    asset_ids: list[str]  # Derivatives too.
    spared: int  # Still needed by an unfinished job, a voice or a live link.
    freed_bytes: int


class Trash:
    def __init__(
        self, database: Database, stores: Stores, shelf: Shelf, index: SearchIndex, files: AssetFiles
    ) -> None:
        self._database, self._stores, self._shelf = database, stores, shelf
        self._index, self._files = index, files

    def delete(self, asset_ids: Sequence[str]) -> None:
        """Derivatives go with their parent. One deleted alone becomes an asset, for the trash to list."""
        now, chosen = time.time(), set(asset_ids)
        for batch in batches(asset_ids):
            with self._database.write() as db:
                for derivative in read_assets(
                    db, among(assets.c.id, batch), assets.c.derived_format.is_not(None)
                ):
                    if not heads_of(db, [derivative.id]) & chosen:
                        self._shelf.set_apart(db, derivative, may_rejoin=True)
                set_trashed(db, batch, now)

    def restore(self, asset_ids: Sequence[str]) -> None:
        for batch in batches(asset_ids):
            with self._database.write() as db:
                edits = read_assets(
                    db, among(assets.c.id, batch), assets.c.trashed_at > 0, assets.c.edit.is_not(None)
                )
                set_trashed(db, batch, None)
                for edit in edits:
                    self._shelf.rejoin(db, read_asset(db, edit.id))

    def empty(self, asset_ids: Collection[str] | None = None) -> Removed:
        """All of the trash, or only these."""
        chosen = assets.c.trashed_at > 0
        return self._remove(chosen if asset_ids is None else chosen & among(assets.c.id, asset_ids), False)

    def collect_garbage(self, max_age_days: float, dry_run: bool = False) -> Removed:
        """Older temporary assets, older trash, and day-old bytes that no row names."""
        if not max_age_days >= 0:
            raise StudioError("invalid_input", "The age must be 0 days or more.")
        oldest = time.time() - max_age_days * DAY
        forgotten = assets.c.temporary & assets.c.trashed_at.is_(None) & (assets.c.created_at <= oldest)
        strays = self._sweep(dry_run)
        removed = self._remove(forgotten | (assets.c.trashed_at <= oldest), True, dry_run)
        return removed._replace(freed_bytes=removed.freed_bytes + strays)

    def _remove(self, chosen: ColumnElement[bool], spare_links: bool, dry_run: bool = False) -> Removed:
        heads = select(assets.c.id).where(assets.c.parent_id.is_(None), chosen)
        with self._database.read() as db:
            candidates = db.scalars(heads).all()
        gone: list[str] = []
        spared = freed = 0
        for batch in [candidates] if dry_run else batches(candidates):
            with self._stores.lock:
                with self._database.write() as db:
                    # Asked again here, since one may have been kept or put to use meanwhile.
                    still = set(db.scalars(heads.where(among(assets.c.id, batch))))
                    needed = still & _needed(db, spare_links)
                    members = with_derivatives(db, still - needed)
                    unnamed = _named_only_by(db, members)
                    if not dry_run:
                        self._delete_rows(db, members)
                if not dry_run:
                    self._delete_bytes(members, unnamed)
            gone += sorted(members)
            spared, freed = spared + len(needed), freed + sum(unnamed.values())
        return Removed(gone, spared, freed)

    def _delete_rows(self, db: Connection, asset_ids: Collection[str]) -> None:
        for table in (labels, transcripts, answers):
            db.execute(table.delete().where(among(table.c.asset_id, asset_ids)))
        numbers = db.scalars(assets.delete().where(among(assets.c.id, asset_ids)).returning(assets.c.number))
        self._index.forget(db, numbers.all())

    def _delete_bytes(self, asset_ids: Collection[str], hashes: Collection[str]) -> None:
        self._files.forget(asset_ids, hashes)
        for store in self._stores.by_mode.values():
            store.remove(hashes)

    def _sweep(self, dry_run: bool) -> int:
        stores = self._stores
        with stores.lock:
            with self._database.read() as db:
                named = set(db.scalars(select(assets.c.sha256)))
            stored = (each for store in stores.by_mode.values() for each in store.contents())
            strays = {
                s.sha256: s.size for s in stored if s.sha256 not in named and s.stored_at < time.time() - DAY
            }
            if not dry_run:
                self._files.forget_content(strays)
                self._delete_bytes((), strays)
        return sum(strays.values())


def _needed(db: Connection, for_links: bool) -> set[str]:
    unfinished = select(jobs.c.id).where(jobs.c.finished_at.is_(None))
    needed = {
        *db.scalars(select(job_inputs.c.asset_id).where(job_inputs.c.job_id.in_(unfinished))),
        *db.scalars(select(assets.c.id).where(assets.c.job_id.in_(unfinished))),
        *db.scalars(select(documents.c.asset_id).where(documents.c.asset_id.is_not(None))),
        *(db.scalars(select(assets.c.id).where(assets.c.linked_until > time.time())) if for_links else ()),
    }
    return heads_of(db, needed)


def _named_only_by(db: Connection, asset_ids: set[str]) -> dict[str, int]:
    """The size of each content that no other asset shares."""
    theirs = select(assets.c.sha256).where(among(assets.c.id, asset_ids))
    rows = db.execute(
        select(assets.c.id, assets.c.sha256, assets.c.size).where(assets.c.sha256.in_(theirs))
    ).all()
    shared = {row.sha256 for row in rows if row.id not in asset_ids}
    return {row.sha256: row.size for row in rows if row.sha256 not in shared}
