"""Deleting, which can be undone, and removing for good. These methods block."""

import time
from collections import deque
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, exists, select

from mediastudio.errors import DiskFull, StudioError
from mediastudio.library.asset_writer import AssetWriter
from mediastudio.library.family import heads_of, set_trashed, with_derivatives
from mediastudio.library.files import AssetFiles
from mediastudio.library.index import SearchIndex
from mediastudio.library.records import batches, read_asset, read_assets
from mediastudio.library.released_content import forget_release, release
from mediastudio.library.stores import Stores
from mediastudio.store.database import Database, among
from mediastudio.store.tables import (
    answers,
    assets,
    documents,
    job_inputs,
    jobs,
    labels,
    released_content,
    transcripts,
)

DAY = 86_400


class RemovedAssets(NamedTuple):
    asset_ids: list[str]  # Derivatives too.
    spared: int  # Still needed by an unfinished job, a voice, the saved logo or a live link.
    freed_bytes: int


class Trash:
    def __init__(
        self, database: Database, stores: Stores, writer: AssetWriter, index: SearchIndex, files: AssetFiles
    ) -> None:
        self._database = database
        self._stores = stores
        self._writer = writer
        self._index = index
        self._files = files

    def delete(self, asset_ids: Sequence[str]) -> None:
        """Moves assets and their derivatives to the trash. A derivative deleted alone becomes an asset."""
        self._database.make_room()
        now = time.time()
        chosen = set(asset_ids)
        for batch in batches(asset_ids):
            with self._database.write() as db:
                for derivative in read_assets(
                    db, among(assets.c.id, batch), assets.c.derived_format.is_not(None)
                ):
                    if not heads_of(db, [derivative.id]) & chosen:
                        self._writer.set_apart(db, derivative, may_rejoin=True)
                set_trashed(db, batch, now)

    def restore(self, asset_ids: Sequence[str]) -> None:
        for batch in batches(asset_ids):
            with self._database.write() as db:
                edits = read_assets(
                    db, among(assets.c.id, batch), assets.c.trashed_at > 0, assets.c.edit.is_not(None)
                )
                set_trashed(db, batch, None)
                for edit in edits:
                    self._writer.rejoin(db, read_asset(db, edit.id))

    def empty(self, asset_ids: Collection[str] | None = None) -> RemovedAssets:
        """Removes these assets in the trash for good, or with no ids all that it holds."""
        self._database.make_room()
        chosen = assets.c.trashed_at > 0
        if asset_ids is not None:
            chosen &= among(assets.c.id, asset_ids)
        return self._remove(chosen, spare_links=False)

    def remove_temporary(self, asset_ids: Collection[str]) -> RemovedAssets:
        """Removes for good those of the assets that are still temporary."""
        self._database.make_room()
        return self._remove(assets.c.temporary & among(assets.c.id, asset_ids), spare_links=True)

    def collect_garbage(self, max_age_days: float, dry_run: bool = False) -> RemovedAssets:
        """Removes older temporary assets, older trash, and bytes that were released over a day ago."""
        if not max_age_days >= 0:
            raise StudioError("invalid_input", "The age must be 0 days or more.")
        self._database.make_room()
        oldest = time.time() - max_age_days * DAY
        forgotten = assets.c.temporary & assets.c.trashed_at.is_(None) & (assets.c.created_at <= oldest)
        strays = self._sweep(dry_run)
        removed = self._remove(forgotten | (assets.c.trashed_at <= oldest), spare_links=True, dry_run=dry_run)
        return removed._replace(freed_bytes=removed.freed_bytes + strays)

    def _remove(self, chosen: ColumnElement[bool], spare_links: bool, dry_run: bool = False) -> RemovedAssets:
        heads = select(assets.c.id).where(assets.c.parent_id.is_(None), chosen)
        with self._database.read() as db:
            candidates = db.scalars(heads).all()
        waiting = deque([candidates] if dry_run else batches(candidates))
        done: list[RemovedAssets] = []
        while waiting:
            batch = waiting.popleft()
            # The condition is tested again, since one may have been kept or put to use meanwhile.
            still_chosen = heads.where(among(assets.c.id, batch))
            with self._stores.lock:
                try:
                    removed, unnamed = self._remove_rows(still_chosen, spare_links, dry_run)
                except DiskFull:
                    if len(batch) <= 1:
                        raise
                    # A smaller transaction needs less room, and what it frees makes room for the next.
                    middle = len(batch) // 2
                    waiting.extendleft([batch[middle:], batch[:middle]])
                    continue
                if not dry_run:
                    self._delete_bytes(removed.asset_ids, unnamed)
            done.append(removed)
        return RemovedAssets(
            asset_ids=[asset_id for part in done for asset_id in part.asset_ids],
            spared=sum(part.spared for part in done),
            freed_bytes=sum(part.freed_bytes for part in done),
        )

    def _remove_rows(
        self, heads: Select[Any], spare_links: bool, dry_run: bool
    ) -> tuple[RemovedAssets, Collection[str]]:
        """Removes the assets that nothing needs. Also returns the hashes that it released."""
        with self._database.write() as db:
            chosen = set(db.scalars(heads))
            needed = chosen & needed_assets(db, spare_links)
            members = with_derivatives(db, chosen - needed)
            unnamed = unshared_sizes(db, members)
            if not dry_run:
                self._delete_rows(db, members)
                release(db, unnamed)
        return RemovedAssets(sorted(members), spared=len(needed), freed_bytes=sum(unnamed.values())), unnamed

    def _delete_rows(self, db: Connection, asset_ids: Collection[str]) -> None:
        for table in (labels, transcripts, answers):
            db.execute(table.delete().where(among(table.c.asset_id, asset_ids)))
        numbers = db.scalars(assets.delete().where(among(assets.c.id, asset_ids)).returning(assets.c.number))
        self._index.forget(db, numbers.all())

    def _delete_bytes(self, asset_ids: Collection[str], hashes: Collection[str]) -> None:
        self._files.forget(asset_ids, hashes)
        # Files go first, because that needs no room, and on a full disk it makes some for the rest.
        self._stores["local"].remove(hashes)
        self._stores["data_url"].remove(hashes)
        # Windows does not delete a file that is playing. It stays released, for a later `gc`.
        gone = [sha256 for sha256 in hashes if not self._stores["local"].has(sha256)]
        with self._database.write() as db:
            forget_release(db, gone)

    def _sweep(self, dry_run: bool) -> int:
        """Deletes released bytes, after a day's grace for anyone still reading a derivative's old ones."""
        is_named = exists().where(assets.c.sha256 == released_content.c.sha256)
        is_old = released_content.c.released_at < time.time() - DAY
        with self._stores.lock:
            with self._database.read() as db:
                hashes = set(db.scalars(select(released_content.c.sha256).where(is_old, ~is_named)))
            stores = self._stores.by_mode.values()
            freed = sum(store.size(sha256) or 0 for store in stores for sha256 in hashes)
            if not dry_run:
                self._files.forget_content(hashes)
                self._delete_bytes((), hashes)
        return freed


def needed_assets(db: Connection, for_links: bool) -> set[str]:
    """Those that are never removed for good. A voice's clip and the saved logo are held by a document."""
    unfinished = select(jobs.c.id).where(jobs.c.finished_at.is_(None))
    needed = {
        *db.scalars(select(job_inputs.c.asset_id).where(job_inputs.c.job_id.in_(unfinished))),
        *db.scalars(select(assets.c.id).where(assets.c.job_id.in_(unfinished))),
        *db.scalars(select(documents.c.asset_id).where(documents.c.asset_id.is_not(None))),
        *(db.scalars(select(assets.c.id).where(assets.c.linked_until > time.time())) if for_links else ()),
    }
    return heads_of(db, needed)


def unshared_sizes(db: Connection, asset_ids: set[str]) -> dict[str, int]:
    """The size of each content that no other asset shares."""
    theirs = select(assets.c.sha256).where(among(assets.c.id, asset_ids))
    rows = db.execute(
        select(assets.c.id, assets.c.sha256, assets.c.size).where(assets.c.sha256.in_(theirs))
    ).all()
    shared = {row.sha256 for row in rows if row.id not in asset_ids}
    return {row.sha256: row.size for row in rows if row.sha256 not in shared}
