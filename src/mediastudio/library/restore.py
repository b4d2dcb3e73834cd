"""Merging a backup into the library. It removes nothing, so it is safe to stop and safe to repeat."""

import dataclasses
import json
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from sqlalchemy import Connection, func, select

from mediastudio.errors import DiskFull, StudioError
from mediastudio.library.amounts import counted, size_text
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.library.backup import CONTENT, FORMAT, MANIFEST, ROWS
from mediastudio.library.disk import copy_hashing
from mediastudio.library.index import SearchIndex
from mediastudio.library.integrity import Integrity
from mediastudio.library.names import clean_name
from mediastudio.library.records import batches, columns_of, read_assets
from mediastudio.library.released_content import forget_release
from mediastudio.library.stores import Stores
from mediastudio.media.progress import Report, part_of, unreported
from mediastudio.store.database import Database, among
from mediastudio.store.tables import (
    answers,
    assets,
    documents,
    doubtful_calls,
    job_inputs,
    jobs,
    labels,
    notes,
    transcripts,
)

Settle = Callable[[dict[str, Any]], dict[str, Any]]  # A job's row, as it should stand after a restore.

_BATCH = 100
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, NotImplementedError)


class Restored(NamedTuple):
    added: int
    present: int  # Already in the library.
    damaged: list[str]  # The names of assets whose bytes the archive does not hold whole.
    mended: int = 0  # Of those present: their bytes were damaged or missing here.

    @property
    def sentence(self) -> str:
        present = f" The library had {self.present:,} already." if self.present else ""
        lost = (
            f" {len(self.damaged):,} are damaged in the archive, such as {self.damaged[0]}."
            if self.damaged
            else ""
        )
        mended = f" Mended {self.mended:,} whose bytes were damaged or missing." if self.mended else ""
        return f"Restored {counted(self.added, 'asset')}.{present}{mended}{lost}"


class Restorer:
    def __init__(
        self,
        database: Database,
        stores: Stores,
        integrity: Integrity,
        index: SearchIndex,
        scratch: Path,
        settle: Settle,
        waiting: Collection[str],
    ) -> None:
        """A job here in one of the `waiting` states gives way to a later record of it."""
        self._database = database
        self._stores = stores
        self._index = index
        self._integrity = integrity
        self._scratch = scratch
        self._settle = settle
        self._waiting = waiting

    def restore(self, path: Path, report: Report = unreported) -> Restored:
        """Adds what the archive has and the library lacks. It blocks."""
        with _opened(path) as archive, tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            self._check_room(archive, path)
            with _member(archive, ROWS) as packed, (rows := Path(folder, ROWS)).open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            with closing(_open_rows(rows, path)) as saved, saved.read() as old:
                self._merge_jobs(old, path)
                with self._database.write() as db:
                    _add_words(old, db, None)
                return self._merge_assets(old, archive, report)

    def _check_room(self, archive: zipfile.ZipFile, path: Path) -> None:
        with self._database.read() as db:
            marked = set(db.scalars(select(assets.c.sha256).where(assets.c.damage.is_not(None))))
        # The stores are asked, since after the loss of a database they hold much that no row names.
        stored = {each.sha256 for store in self._stores.by_mode.values() for each in store.contents()}
        present = {CONTENT + sha256 for sha256 in stored - marked}
        needed = sum(member.file_size for member in archive.infolist() if member.filename not in present)
        if needed > (free := shutil.disk_usage(self._scratch).free):
            sizes = f"{path.name} unpacks to {size_text(needed)}, with {size_text(free)} free"
            raise StudioError("disk_full", f"The disk is too full: {sizes}. Free some space and try again.")

    def _merge_jobs(self, old: Connection, path: Path) -> None:
        for table in (jobs, job_inputs, doubtful_calls, notes, documents):
            for part in old.execute(table.select()).mappings().partitions(1000):
                rows = [self._settle(dict(row)) if table is jobs else dict(row) for row in part]
                # An id becomes the name of a folder.
                if table is jobs and not all(re.fullmatch(r"\w{1,64}", row["id"], re.ASCII) for row in rows):
                    raise _not_a_backup(path)
                with self._database.write() as db:
                    db.execute(table.insert().prefix_with("OR IGNORE"), rows)
                    self._catch_up(db, rows if table is jobs else ())

    def _catch_up(self, db: Connection, saved: Sequence[dict[str, Any]]) -> None:
        """Replaces waiting jobs by their later records, so that none offers to pay for what is here now."""
        query = select(jobs.c.id, jobs.c.revision).where(jobs.c.state.in_(self._waiting))
        waiting = dict(db.execute(query).all())
        for row in saved:
            if row["revision"] > waiting.get(row["id"], row["revision"]):
                db.execute(jobs.update().where(jobs.c.id == row["id"]).values(row))

    def _merge_assets(self, old: Connection, archive: zipfile.ZipFile, report: Report) -> Restored:
        listed = old.execute(select(assets.c.number, assets.c.size).order_by(assets.c.number)).all()
        added = 0
        done = 0
        total = sum(row.size for row in listed)
        damaged = []
        mended = 0
        for batch in batches(listed, _BATCH):
            saved = read_assets(old, among(assets.c.number, [row.number for row in batch]))
            with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
                staged, lost = self._unpack(archive, saved, Path(folder), report, done, total)
                with self._stores.lock:
                    mended += self._count_naming(staged)
                    self._stores.put(staged)
                    whole = self._in_store([asset for asset in saved if asset.sha256 not in lost])
                    added += self._add(old, whole)
            whole_ids = {asset.id for asset in whole}
            damaged += [asset.filename for asset in saved if asset.id not in whole_ids]
            done += sum(row.size for row in batch)
        return Restored(
            added=added, present=len(listed) - added - len(damaged), damaged=damaged, mended=mended
        )

    def _unpack(
        self,
        archive: zipfile.ZipFile,
        saved: Sequence[Asset],
        folder: Path,
        report: Report,
        done: int,
        total: int,
    ) -> tuple[dict[str, Path], set[str]]:
        """The contents that the library does not have whole, and the hashes of those that neither has."""
        staged: dict[str, Path] = {}
        lost = set()
        for asset in filter(_is_well_named, saved):
            report_bytes = part_of(report, total, done)
            report_bytes(0)
            if asset.sha256 not in staged and not self._has_whole(asset, report_bytes):
                found = None
                # What is damaged in the archive is reported, and the rest go in.
                with suppress(*_DAMAGE), _member(archive, CONTENT + asset.sha256) as member:
                    found = copy_hashing(member, folder / asset.sha256, report_bytes)
                if found == asset.sha256:
                    staged[asset.sha256] = folder / asset.sha256
                else:
                    lost.add(asset.sha256)
            done += asset.size
        return staged, lost

    def _has_whole(self, saved: Asset, report_bytes: Report) -> bool:
        if (mode := self._stores.mode_of(saved.sha256)) is None:
            return False
        ours = dataclasses.replace(saved, mode=mode)
        return not self._integrity.examine(ours, lambda fraction: report_bytes(fraction * saved.size))

    def _count_naming(self, hashes: Collection[str]) -> int:
        with self._database.read() as db:
            return db.scalar(select(func.count()).where(among(assets.c.sha256, hashes))) or 0

    def _in_store(self, saved: Sequence[Asset]) -> list[Asset]:
        return [
            dataclasses.replace(
                asset, mode=mode, filename=clean_name(asset.filename, asset.info.mime_type), damage=None
            )
            for asset in filter(_is_well_named, saved)
            if (mode := self._stores.mode_of(asset.sha256))
        ]

    def _add(self, old: Connection, whole: Sequence[Asset]) -> int:
        with self._database.write() as db:
            present = set(db.scalars(select(assets.c.id).where(among(assets.c.id, [a.id for a in whole]))))
            for asset in whole:
                if asset.id in present:  # Its bytes may have been missing, and have gone to another store.
                    same_content = assets.update().where(assets.c.sha256 == asset.sha256)
                    db.execute(same_content.values(mode=asset.mode, damage=None))
                else:
                    _insert(db, asset)
            forget_release(db, [asset.sha256 for asset in whole])
            new = [asset.id for asset in whole if asset.id not in present]
            for label in old.execute(labels.select().where(among(labels.c.asset_id, new))).mappings():
                db.execute(labels.insert(), dict(label))
            self._index.refresh(db, {*new, *_add_words(old, db, [asset.id for asset in whole])})
        return len(new)


def _add_words(old: Connection, db: Connection, asset_ids: Sequence[str] | None) -> list[str]:
    """Copies the transcripts and answers of these assets, or for None the answers about links.

    Returns the ids of the assets that gained one.
    """
    gained = []
    for table in (transcripts, answers):
        theirs = table.c.asset_id.is_(None) if asset_ids is None else among(table.c.asset_id, asset_ids)
        for row in old.execute(table.select().where(theirs)).mappings():
            is_new = db.execute(table.insert().prefix_with("OR IGNORE"), dict(row)).rowcount
            if is_new or (table is transcripts and _add_later_version(db, dict(row))):
                gained.append(row["asset_id"])
    return gained


def _add_later_version(db: Connection, saved: dict[str, Any]) -> bool:
    """Takes in a saved transcript if it has more parts or later corrections than the library's.

    It replaces the library's, or goes beside it if that has corrections of its own.
    """
    ours = db.execute(transcripts.select().where(transcripts.c.id == saved["id"])).one()
    has_more_parts = not set(ours.missing_parts) <= set(saved["missing_parts"])
    is_corrected_later = saved["changed_at"] > ours.changed_at and saved["corrected"] != ours.corrected
    if not has_more_parts and not is_corrected_later:
        return False
    if ours.corrected is None and set(saved["missing_parts"]) <= set(ours.missing_parts):
        db.execute(transcripts.update().where(transcripts.c.id == ours.id).values(saved))
        return True
    beside = saved | {"id": f"{ours.id}_{int(saved['changed_at'])}"}  # The same again if this is repeated.
    return bool(db.execute(transcripts.insert().prefix_with("OR IGNORE"), beside).rowcount)


def _insert(db: Connection, asset: Asset) -> None:
    while db.scalar(select(assets.c.id).where(assets.c.number == asset.number)):
        asset = dataclasses.replace(asset, number=asset.number + 1)
    has_parent = not asset.parent_id or db.scalar(select(assets.c.id).where(assets.c.id == asset.parent_id))
    if not has_parent or not db.execute(assets.insert().prefix_with("OR IGNORE"), columns_of(asset)).rowcount:
        # This library has its own file for that result or that derivative, so the saved one stands alone.
        links: dict[str, Any] = dict.fromkeys(("job_id", "job_output", "parent_id", "derivation"))
        alone = dataclasses.replace(asset, source_id=asset.source_id or asset.parent_id, **links)
        db.execute(assets.insert(), columns_of(alone))


def _is_well_named(asset: Asset) -> bool:
    """Checks an asset's id and hash, since both become names of files."""
    return is_asset_id(asset.id) and bool(re.fullmatch("[0-9a-f]{64}", asset.sha256))


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    if not path.is_file():
        raise StudioError("file_not_found", f"There is no file {path}. Give the zip archive of a backup.")
    try:
        with zipfile.ZipFile(path) as archive:
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise StudioError("encrypted_file", f"{path.name} is encrypted with a password.")
            with _member(archive, MANIFEST) as manifest:
                if json.loads(manifest.read(10_000))["format"] > FORMAT:
                    raise _too_new(path)
            yield archive
    except (*_DAMAGE, TypeError) as error:
        raise _not_a_backup(path) from error


def _member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    """Opens a member. For a damaged entry zipfile would raise OSError, which reads as a disk's fault."""
    listed = archive.getinfo(name)
    if listed.header_offset < 0 or listed.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(name)
    return archive.open(listed)


def _open_rows(rows: Path, path: Path) -> Database:
    if not rows.stat().st_size:  # SQLite would take an empty file for a new database.
        raise _not_a_backup(path)
    try:
        Database.inspect(rows)
        return Database.open(rows)
    except DiskFull:
        raise
    except StudioError as error:
        raise (_too_new if error.code == "newer_database" else _not_a_backup)(path) from error


def _too_new(path: Path) -> StudioError:
    return StudioError(
        "newer_database", f"{path.name} was made by a newer Media Studio. Update to restore it."
    )


def _not_a_backup(path: Path) -> StudioError:
    return StudioError(
        "unreadable_file", f"{path.name} is not a Media Studio backup, or is cut off or damaged."
    )
