"""Finding out whether a database file is whole, without harming one that is not. These block."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import JSON, Table

from mediastudio.errors import DatabaseDamaged
from mediastudio.store.failures import sqlite_failure
from mediastudio.store.tables import asset_bytes, metadata


@contextmanager
def connected(path: Path, mode: Literal["ro", "rw", "rwc"]) -> Iterator[sqlite3.Connection]:
    """A plain connection. Only `rwc` creates the file, and `ro` never folds its write-ahead log into it."""
    try:
        address = f"{path.absolute().as_uri()}?mode={mode}"
        with closing(sqlite3.connect(address, uri=True, timeout=30, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            yield connection
    except sqlite3.DatabaseError as error:
        raise sqlite_failure(error, path) from error


def check_present(path: Path) -> None:
    """Raises for a missing or empty file, where SQLite would start a new database and delete the log."""
    try:
        size = path.stat().st_size
    except FileNotFoundError:
        raise DatabaseDamaged(f"The library's database, {path}, is missing.") from None
    if not size:
        raise DatabaseDamaged(f"The library's database, {path}, is empty.")


def check_header(path: Path) -> str:
    """Quick enough for every start. Finds a file that is cut short or is not ours. Returns its format."""
    check_present(path)
    with connected(path, "ro") as connection:
        is_ours = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchone()
        row = is_ours and connection.execute("SELECT version_num FROM alembic_version").fetchone()
    if not row or not str(row["version_num"]).isdecimal():
        raise _damaged(path, "it holds no library")
    return str(row["version_num"])


def check_thoroughly(path: Path) -> None:
    """Reads every page and every row. Assets' bytes are left to be checked against their hashes."""
    check_header(path)
    with connected(path, "ro") as connection:
        [verdict] = connection.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise _damaged(path, verdict.splitlines()[-1])
        present = {row["name"] for row in connection.execute("SELECT name FROM sqlite_master")}
        for table in metadata.sorted_tables:
            if table.name in present and table is not asset_bytes:
                _check_rows(connection, table, path)
    with connected(path, "rw") as connection:  # The search index's own check is worded as a write.
        connection.execute("BEGIN")
        connection.execute("INSERT INTO asset_words (asset_words) VALUES ('integrity-check')")
        connection.execute("ROLLBACK")


def json_columns(table: Table) -> set[str]:
    return {column.name for column in table.c if isinstance(column.type, JSON)}


def is_json(value: Any) -> bool:
    """Whether a JSON column's value is sound. A bare number and NULL are, and are not stored as text."""
    try:
        if isinstance(value, str | bytes):
            json.loads(value)
    except ValueError:
        return False
    return True


def _check_rows(connection: sqlite3.Connection, table: Table, path: Path) -> None:
    rows = connection.execute(f"SELECT * FROM {table.name}")
    names = json_columns(table) & {description[0] for description in rows.description}
    for row in rows:
        if not all(is_json(row[name]) for name in names):
            raise _damaged(path, f"a row of {table.name} is garbled")


def _damaged(path: Path, reason: str) -> DatabaseDamaged:
    return DatabaseDamaged(f"The library's database, {path}, is damaged: {reason}.")
