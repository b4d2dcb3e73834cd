"""Telling a full disk and a damaged file from SQLite's other failures."""

import sqlite3
from pathlib import Path

from mediastudio.errors import DatabaseDamaged, DiskFull, StudioError
from mediastudio.store.space import has_room


def sqlite_failure(error: BaseException, path: Path) -> StudioError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # The upper bits only say which step failed.
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return DatabaseDamaged(f"The library's database, {path}, is damaged: {error}.")
    if str(error).startswith("Could not decode to UTF-8"):  # This comes from Python, and has no code.
        return DatabaseDamaged(f"The library's database, {path}, is damaged: it holds garbled text.")
    # A write-ahead log or shared memory that cannot be made or grown is reported as one of these.
    may_be_full = code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
    if code == sqlite3.SQLITE_FULL or (may_be_full and not has_room(path.parent)):
        return DiskFull(path)
    return StudioError("database_error", f"Cannot use {path}: {error}.")
