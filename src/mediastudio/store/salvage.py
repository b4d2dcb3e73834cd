"""Copying the rows that can still be read from a damaged database into a sound one."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Column, LargeBinary, Table, Text

from mediastudio.errors import StudioError
from mediastudio.store import tables
from mediastudio.store.health import check_present, connected, is_json, json_columns
from mediastudio.store.name_order import sort_name
from mediastudio.store.snapshots import is_whole_content

# A row comes after those that it refers to.
_TABLES = (
    tables.jobs,
    tables.job_inputs,
    tables.doubtful_calls,
    tables.asset_bytes,
    tables.assets,
    tables.labels,
    tables.notes,
    tables.documents,
    tables.transcripts,
    tables.answers,
)
# A row that the sound database has is trusted more, unless this column shows that it is out of date.
_VERSION_COLUMNS = {"jobs": "revision", "documents": "changed_at", "transcripts": "changed_at"}
# Damage can surface as any of these, since it may garble the schema or the text of an error.
_UNREADABLE = (sqlite3.DatabaseError, UnicodeDecodeError, MemoryError)

IsPlausible = Callable[[Table, dict[str, Any]], bool]


def salvage(damaged: Path, sound: Path, is_plausible: IsPlausible) -> set[str]:
    """Copies rows from `damaged`, which is left as it is. Returns the ids of the assets that gained any."""
    touched: set[str] = set()
    with connected(sound, "rw") as target:
        target.execute("PRAGMA foreign_keys = ON")
        target.execute("BEGIN")
        for table, row in _readable_rows(damaged):
            if is_plausible(table, row) and _add(target, table, row):
                touched.add(row["id"] if table is tables.assets else row.get("asset_id") or "")
        target.execute("COMMIT")
    return touched - {""}


def _readable_rows(path: Path) -> Iterator[tuple[Table, dict[str, Any]]]:
    with suppress(StudioError, *_UNREADABLE):
        check_present(path)
        with connected(path, "ro") as source:
            # Without this, SQLite refuses all of a file that is shorter than its header says.
            source.execute("PRAGMA writable_schema = ON")
            for table in _TABLES:
                for rowid in _rowids(source, table):
                    if row := _read_row(source, table, rowid):
                        yield table, row


def _rowids(source: sqlite3.Connection, table: Table) -> list[int]:
    """A scan stops at the first bad page, so the table is read from both ends and through an index too."""
    found: set[int] = set()
    for route in ("NOT INDEXED ORDER BY rowid", "NOT INDEXED ORDER BY rowid DESC", ""):
        with suppress(*_UNREADABLE):
            for row in source.execute(f"SELECT rowid FROM {table.name} {route}"):
                found.add(row[0])
    return sorted(rowid for rowid in found if isinstance(rowid, int))


def _read_row(source: sqlite3.Connection, table: Table, rowid: int) -> dict[str, Any] | None:
    try:
        stored = source.execute(f"SELECT * FROM {table.name} WHERE rowid = ?", (rowid,)).fetchone()
    except _UNREADABLE:
        return None
    if stored is None:
        return None
    # An older format lacks some columns, which are all nullable.
    values = dict(stored)
    row = {column.name: values.get(column.name) for column in table.c}
    as_json = json_columns(table)
    for column in table.c:
        value = row[column.name]
        if not (is_json(value) if column.name in as_json else _fits(column, value)):
            return None
    return row if table is not tables.asset_bytes or is_whole_content(stored) else None


def _fits(column: Column[Any], value: Any) -> bool:
    if value is None:
        return bool(column.nullable)
    if isinstance(column.type, Text):
        return isinstance(value, str) and "\0" not in value
    return isinstance(value, bytes if isinstance(column.type, LargeBinary) else int | float)


def _add(target: sqlite3.Connection, table: Table, row: dict[str, Any]) -> bool:
    if table is tables.assets:
        if row["parent_id"] and not _has(target, tables.assets, row["parent_id"]):
            return False  # Nothing would list it. Its bytes come back as an asset of their own.
        if row["job_id"] and not _has(target, tables.jobs, row["job_id"]):
            row = row | {"job_id": None, "job_output": None}
        row = row | {"sort_name": sort_name(row["filename"])}  # An earlier format has none.
    names = ", ".join(f'"{name}"' for name in row)
    marks = ", ".join("?" for _ in row)
    on_conflict = "DO NOTHING"
    if version := _VERSION_COLUMNS.get(table.name):
        key = ", ".join(column.name for column in table.primary_key)
        changes = ", ".join(f'"{name}" = excluded."{name}"' for name in row)
        on_conflict = f"({key}) DO UPDATE SET {changes} WHERE excluded.{version} > {version}"
    try:
        statement = f"INSERT INTO {table.name} ({names}) VALUES ({marks}) ON CONFLICT {on_conflict}"
        return target.execute(statement, tuple(row.values())).rowcount > 0
    except sqlite3.IntegrityError:  # The row that it refers to was lost.
        return False


def _has(target: sqlite3.Connection, table: Table, row_id: str) -> bool:
    return target.execute(f"SELECT 1 FROM {table.name} WHERE id = ?", (row_id,)).fetchone() is not None
