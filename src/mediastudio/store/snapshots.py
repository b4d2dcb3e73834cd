"""Keeping one recent copy of the database that is known to be whole, to recover from. These block."""

import hashlib
import logging
import os
import shutil
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

from mediastudio.errors import DatabaseDamaged, StudioError
from mediastudio.folders import DataFolder, patiently
from mediastudio.processes import DETACHED, child_command, lower_priority
from mediastudio.store.health import check_header, check_thoroughly, connected
from mediastudio.store.locks import try_lock

log = logging.getLogger(__name__)

# Up to this size a copy takes too little time to notice, so every change gets one.
SMALL_DATABASE = 4_000_000
# A larger database is copied less often, to spare the disk: one of 600 MB at most once an hour.
BYTES_PER_SECOND_OF_WAITING = 600_000_000 / 3600
LONGEST_WAIT = 86_400
# `PRAGMA user_version` in a copy, until the studio has opened it and settled the jobs in it.
IS_COPY = 1


def refresh_snapshot(folder: DataFolder) -> None:
    """Renews the snapshot if that is due. A large one is left to a process that nobody waits for."""
    try:
        size = sum(path.stat().st_size for path in _live_files(folder))
        changed_at = _changed_at(folder)
        saved_at = folder.snapshot.stat().st_mtime_ns if folder.snapshot.exists() else 0
        if changed_at == saved_at:
            return
        if folder.database.stat().st_size <= SMALL_DATABASE:
            take_snapshot(folder)
        elif abs(time.time() - saved_at / 1e9) >= min(size / BYTES_PER_SECOND_OF_WAITING, LONGEST_WAIT):
            _start_child(folder)
    except (OSError, StudioError) as error:
        log.warning("No snapshot of the database was taken: %s", error)


def take_snapshot(folder: DataFolder) -> None:
    """Replaces the snapshot, but only with a whole one. Any damage is noted for the next start."""
    folder.snapshot.parent.mkdir(exist_ok=True)
    if (lock := try_lock(folder.snapshot_lock)) is None:
        return  # Another process is taking one.
    draft = folder.snapshot.with_suffix(".new")
    with closing(lock):
        try:
            remove_database(draft)
            changed_at = _changed_at(folder)
            size = sum(path.stat().st_size for path in _live_files(folder))
            if shutil.disk_usage(folder.root).free < 2 * size:
                log.warning("No snapshot of the database was taken, to leave room on the disk.")
                return
            copy_database(folder.database, draft)
            check_thoroughly(draft)
            _keep_whole_contents(draft, folder.snapshot)
            # The snapshot carries the time of the last change in it, which shows whether it is current.
            os.utime(draft, ns=(changed_at, changed_at))
            patiently(lambda: draft.replace(folder.snapshot))
        except DatabaseDamaged:
            note_damage(folder)
            raise
        finally:
            remove_database(draft)


def copy_database(source: Path, target: Path) -> None:
    """Makes one file that stands alone and is marked as a copy. It is on the disk on return."""
    check_header(source)
    with connected(source, "rw") as original, connected(target, "rwc") as copy:
        copy.execute("PRAGMA synchronous = OFF")  # The last write below syncs all of the file.
        original.backup(copy)
        copy.execute("PRAGMA journal_mode = MEMORY")
        copy.execute("PRAGMA synchronous = FULL")
        copy.execute("PRAGMA fullfsync = ON")
        copy.execute(f"PRAGMA user_version = {IS_COPY}")


def note_damage(folder: DataFolder) -> None:
    """Has the next start read all of the database, where it usually reads only the first pages."""
    with suppress(OSError):
        folder.damage_note.touch()


def database_files(path: Path) -> list[Path]:
    """The database first, and then the files that SQLite may keep beside it."""
    return [path.with_name(path.name + suffix) for suffix in ("", "-wal", "-shm", "-journal")]


def remove_database(path: Path) -> None:
    for file in database_files(path):
        file.unlink(missing_ok=True)


def main(root: str) -> int:
    """The child process."""
    lower_priority()
    take_snapshot(DataFolder(Path(root)))
    return 0


def _start_child(folder: DataFolder) -> None:
    child = subprocess.Popen(
        child_command("snapshot", str(folder.root)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **DETACHED,
    )
    threading.Thread(target=child.wait, name="snapshot", daemon=True).start()


def _live_files(folder: DataFolder) -> list[Path]:
    """The database and its write-ahead log. An empty log is left out, since merely reading makes one."""
    wal = folder.database.with_name(f"{folder.database.name}-wal")
    return [folder.database, wal] if wal.exists() and wal.stat().st_size else [folder.database]


def _changed_at(folder: DataFolder) -> int:
    return max(path.stat().st_mtime_ns for path in _live_files(folder))


def _keep_whole_contents(draft: Path, last_snapshot: Path) -> None:
    """Mends small assets' bytes from the last snapshot, since SQLite does not notice damage inside them."""
    with connected(draft, "rw") as new:
        rows = new.execute("SELECT sha256, content FROM asset_bytes")
        damaged = [row["sha256"] for row in rows if not is_whole_content(row)]
        for sha256 in damaged:
            if (content := saved_content(last_snapshot, sha256)) is not None:
                new.execute("UPDATE asset_bytes SET content = ? WHERE sha256 = ?", (content, sha256))


def saved_content(snapshot: Path, sha256: str) -> bytes | None:
    """A small asset's bytes, if the snapshot has them whole."""
    with suppress(StudioError), connected(snapshot, "ro") as connection:
        row = connection.execute("SELECT * FROM asset_bytes WHERE sha256 = ?", (sha256,)).fetchone()
        if row and is_whole_content(row):
            return bytes(row["content"])
    return None


def is_whole_content(row: sqlite3.Row) -> bool:
    return isinstance(row["content"], bytes) and hashlib.sha256(row["content"]).hexdigest() == row["sha256"]
