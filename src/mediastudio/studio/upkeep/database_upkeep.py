"""Opening the database without taking a lost one for a new library, and keeping it recoverable."""

import asyncio
import functools
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from mediastudio.errors import DatabaseDamaged
from mediastudio.folders import DataFolder
from mediastudio.jobs.restored import settled_row
from mediastudio.store.database import REVISION, Database
from mediastudio.store.health import check_header, check_thoroughly
from mediastudio.store.snapshots import IS_COPY, note_damage, refresh_snapshot, remove_database
from mediastudio.store.space import has_room, keep_reserve, make_room
from mediastudio.store.tables import jobs, released_content

UPKEEP_SECONDS = 60


@asynccontextmanager
async def open_database(folder: DataFolder) -> AsyncIterator[Database]:
    """Opens the database for the folder's owner. Raises `DatabaseDamaged` if it must be recovered first."""
    if is_new_library(folder):
        _create(folder)
    else:
        check_database(folder, thorough=folder.damage_note.exists())
    folder.snapshot.parent.mkdir(exist_ok=True)  # From now on, this shows that there has been a library.
    database = Database.open(
        folder.database,
        on_damage=functools.partial(note_damage, folder),
        make_room=functools.partial(make_room, folder),
    )
    upkeep = asyncio.create_task(_keep_up(folder))
    try:
        with closing(database):
            _settle_if_copy(database)
            yield database
    finally:
        upkeep.cancel()
        keep_reserve(folder)
        refresh_snapshot(folder)


def is_new_library(folder: DataFolder) -> bool:
    """Whether the folder shows no sign of a library. One that had only small assets leaves few."""
    if folder.database.exists() or folder.snapshot.parent.exists():
        return False
    # A folder from before there were snapshots may show it in these ways.
    signs = (
        folder.assets.glob("*/*"),
        folder.root.glob(f"{folder.database.name}-wal"),
        folder.root.glob("studio-*.backup.db"),
        folder.cache.glob("files/*"),
        folder.cache.glob("thumbnails/*"),
        folder.cache.glob("waveforms/*"),
    )
    return not any(next(paths, None) for paths in signs)


def check_database(folder: DataFolder, *, thorough: bool = True) -> None:
    """Blocks, and needs no ownership. Raises if the database is lost, damaged or from a newer version."""
    if is_new_library(folder):
        return
    try:
        if (revision := check_header(folder.database)) != REVISION:
            from mediastudio.store.migrate import refuse_if_newer

            refuse_if_newer(folder.database, revision)
        if thorough:
            check_thoroughly(folder.database)
            folder.damage_note.unlink(missing_ok=True)
    except DatabaseDamaged:
        note_damage(folder)
        raise


def _create(folder: DataFolder) -> None:
    """Makes it under another name, so that a kill cannot leave an empty file that would look like damage."""
    draft = folder.database.with_suffix(".new")
    remove_database(draft)
    Database.open(draft).close()
    draft.replace(folder.database)


def _settle_if_copy(database: Database) -> None:
    """Settles the jobs in a snapshot that has replaced the database, since they may have run since."""
    with database.read() as db:
        if db.exec_driver_sql("PRAGMA user_version").scalar() != IS_COPY:
            return
    with database.write() as db:
        # A job that was waiting then may have been paid for since.
        for row in db.execute(jobs.select().where(jobs.c.finished_at.is_(None))).mappings().all():
            db.execute(jobs.update().where(jobs.c.id == row["id"]).values(settled_row(dict(row))))
        db.execute(released_content.delete())  # Bytes that were released then may have been stored again.
        db.exec_driver_sql("PRAGMA user_version = 0")


async def _keep_up(folder: DataFolder) -> None:
    """Renews the reserve and the snapshot now and then. A command is gone before the first round."""
    while True:
        await asyncio.sleep(UPKEEP_SECONDS)
        if await asyncio.to_thread(has_room, folder.root):
            await asyncio.to_thread(keep_reserve, folder)
            await asyncio.to_thread(refresh_snapshot, folder)
