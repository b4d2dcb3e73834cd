"""A lock between processes. The system drops it when its holder dies, so a crash never leaves it held."""

import sqlite3
from pathlib import Path

from mediastudio.errors import DiskFull, StudioError
from mediastudio.store.failures import sqlite_failure


def try_lock(path: Path, seconds: float = 0) -> sqlite3.Connection | None:
    """Takes the lock, or returns None if another process has it. Closing the result lets it go.

    It is SQLite's lock and not `filelock`'s, because released versions take this one. The two do not exclude
    each other, so an older program that is still running could own the same data folder and pay twice.
    """
    holder = None
    try:
        holder = sqlite3.connect(path, timeout=seconds, isolation_level=None, check_same_thread=False)
        holder.execute("PRAGMA journal_mode = OFF")
        holder.execute("BEGIN EXCLUSIVE")
        return holder
    except sqlite3.Error as error:
        if holder:
            holder.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return None
        if isinstance(failure := sqlite_failure(error, path), DiskFull):
            raise failure from error
        raise StudioError("file_error", f"Cannot lock {path}: {error}.") from error
