"""Putting a sound database in place of a lost or damaged one. The damaged file is never deleted."""

import asyncio
import itertools
import re
import time
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Table, func, select

from mediastudio.errors import DatabaseDamaged, StudioError
from mediastudio.folders import DataFolder
from mediastudio.jobs.job import Charged, Origin, State
from mediastudio.library.amounts import counted
from mediastudio.library.asset import is_asset_id
from mediastudio.library.disk import sync_folders
from mediastudio.library.library import Library
from mediastudio.library.records import batches
from mediastudio.library.verification import RECOVERED_COLLECTION, recovered_sentence
from mediastudio.settings import load_settings
from mediastudio.store.database import Database
from mediastudio.store.health import check_thoroughly
from mediastudio.store.locks import try_lock
from mediastudio.store.salvage import salvage
from mediastudio.store.snapshots import IS_COPY, copy_database, database_files, remove_database
from mediastudio.store.space import make_room_to_start
from mediastudio.store.tables import assets, jobs
from mediastudio.studio.studio import open_studio
from mediastudio.studio.upkeep.database_upkeep import check_database
from mediastudio.studio.upkeep.ownership import FolderInUse, owned

_SNAPSHOT_PATIENCE = 120


class DatabaseRecovery(NamedTuple):
    problem: str
    set_aside: Path | None  # The folder that holds the damaged files, if there were any.
    snapshot_at: float | None  # The time of the last change in the snapshot, if one was brought in.
    salvaged: int  # Assets that the snapshot lacked, and that could still be read from the damaged file.

    @property
    def sentence(self) -> str:
        if self.snapshot_at is None:
            parts = ["There was no snapshot of the database, so a new one was started."]
        else:
            parts = [f"The database was recovered from its snapshot of {moment_text(self.snapshot_at)}."]
        if self.salvaged:
            parts.append(f"The records of {counted(self.salvaged, 'asset')} were saved from the damaged one.")
        if self.set_aside:
            parts.append(f"The damaged file is kept in {self.set_aside}.")
        return " ".join(parts)


def find_problem(folder: DataFolder) -> DatabaseDamaged | None:
    """The database's damage, if it has any. It blocks while it reads all of the file."""
    if folder.root.is_dir():
        make_room_to_start(folder)
    try:
        check_database(folder)
    except DatabaseDamaged as damage:
        return damage
    return None


def recover_database(folder: DataFolder) -> DatabaseRecovery | None:
    """Replaces a damaged database, or returns None. It blocks, and leaves files for `recover_unlisted`."""
    if (damage := find_problem(folder)) is None:
        return None
    try:
        with owned(folder):
            folder.snapshot.parent.mkdir(exist_ok=True)
            if (lock := try_lock(folder.snapshot_lock, _SNAPSHOT_PATIENCE)) is None:
                raise FolderInUse(folder)
            with closing(lock):
                # Another process may have recovered it while this one waited for the folder.
                return _replace_database(folder, damage.problem) if find_problem(folder) else None
    except FolderInUse:
        advice = "Close the window, or run `mediastudio serve --stop`, and then try again."
        message = f"{damage.problem} It cannot be mended while Media Studio is running. {advice}"
        raise StudioError("folder_in_use", message) from None


async def recover_library(folder: DataFolder, archive: Path | None = None) -> str:
    """All of a recovery, for a window that could not open the studio. Returns what was done, in words."""
    recovery = await asyncio.to_thread(recover_database, folder)
    sentences = [recovery.sentence] if recovery else []
    async with open_studio(folder) as studio:
        # The backup goes first, since it knows the names of files that would otherwise come back unnamed.
        if archive:
            sentences.append((await studio.exports.restore(archive)).sentence)
        if recovered := await studio.verification.recover_unlisted():
            sentences.append(recovered_sentence(len(recovered)))
    return " ".join(sentences) or "The library can be opened."


def recovery_plan(folder: DataFolder) -> str:
    """What `recover_library` would do, for the person to read first."""
    if snapshots := snapshots_of(folder):
        source = f"Recovering brings in the snapshot of {moment_text(snapshots[0].stat().st_mtime)}."
    else:
        source = "There is no snapshot of it, so use a backup if you have one."
    return (
        f"{source} Other stored files come back in the collection {RECOVERED_COLLECTION}. "
        "Nothing is deleted, and no paid job is sent again without asking you."
    )


def snapshots_of(folder: DataFolder) -> list[Path]:
    """The copies to recover from, the best first: the snapshot, then those saved before migrations."""
    before_migrations = sorted(folder.root.glob("studio-*.backup.db"), reverse=True)
    return [path for path in (folder.snapshot, *before_migrations) if path.is_file()]


def moment_text(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def _replace_database(folder: DataFolder, problem: str) -> DatabaseRecovery:
    """The new database is finished in the scratch folder first, so a failure or a kill changes nothing."""
    draft = folder.scratch / folder.database.name
    snapshot_at = _copy_best_snapshot(folder, draft)
    with closing(Database.open(draft)) as database:
        assets_before = _count_assets(database)
        touched = salvage(folder.database, draft, _is_plausible)
        index = Library(database, folder, load_settings(folder.config)).index
        for batch in batches(sorted(touched)):
            with database.write() as db:
                index.refresh(db, batch)
        with database.write() as db:
            db.exec_driver_sql(f"PRAGMA user_version = {IS_COPY}")  # Salvaged jobs need settling too.
        salvaged = _count_assets(database) - assets_before
        database.checkpoint()
    set_aside = _set_aside(folder)
    draft.replace(folder.database)
    sync_folders(folder.root)
    folder.damage_note.unlink(missing_ok=True)
    return DatabaseRecovery(problem=problem, set_aside=set_aside, snapshot_at=snapshot_at, salvaged=salvaged)


def _copy_best_snapshot(folder: DataFolder, draft: Path) -> float | None:
    for snapshot in snapshots_of(folder):
        saved_at = snapshot.stat().st_mtime
        try:
            copy_database(snapshot, draft)
            check_thoroughly(draft)
        except DatabaseDamaged:
            remove_database(draft)
        else:
            return saved_at
    return None


def _set_aside(folder: DataFolder) -> Path | None:
    """The files keep their names, because SQLite finds a write-ahead log by its database's name."""
    present = [path for path in database_files(folder.database) if path.exists()]
    if not present:
        return None
    stamp = time.strftime("%Y-%m-%d-%H%M%S")
    names = itertools.chain([stamp], (f"{stamp}-{number}" for number in itertools.count(2)))
    target = next(folder.damaged / name for name in names if not (folder.damaged / name).exists())
    target.mkdir(parents=True)
    for path in present:
        path.rename(target / path.name)
    sync_folders(target, folder.damaged)
    return target


def _count_assets(database: Database) -> int:
    with database.read() as db:
        return db.scalar(select(func.count()).select_from(assets)) or 0


def _is_plausible(table: Table, row: dict[str, Any]) -> bool:
    """Checks the values of a salvaged row that become names of files, or that must be one of a few words."""
    if table is jobs:
        has_known_words = row["state"] in set(State) and row["charged"] in set(Charged)
        return has_known_words and row["origin"] in set(Origin) and bool(re.fullmatch(r"\w+", row["id"]))
    if table is assets:
        is_well_named = is_asset_id(row["id"]) and not re.search(r"[/\\]", row["filename"])
        is_stored = row["mode"] in ("local", "data_url") and re.fullmatch("[0-9a-f]{64}", row["sha256"])
        return is_well_named and bool(is_stored)
    return True
