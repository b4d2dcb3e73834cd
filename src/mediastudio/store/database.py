"""Opening the database, and its transactions."""

import json
import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

from sqlalchemy import URL, ColumnElement, Connection, column, create_engine, event, exc, func, select

from mediastudio.errors import StudioError
from mediastudio.store.tables import WORDS_TABLE, metadata

# The newest migration. Knowing it spares an ordinary start the cost of importing Alembic.
REVISION = "0003"
MOST_REMEMBERED = 500

T = TypeVar("T")


class Database:
    """May be used from any thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # SQLite's own wait polls, so a long import's next transaction would always get in first.
        self._writing = threading.Lock()
        self._remembered: dict[Hashable, Any] = {}
        self._is_closed = False
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)), connect_args={"timeout": 30}, max_overflow=-1
        )
        event.listen(self._engine, "connect", _configure)

    @classmethod
    def open(cls, path: Path) -> "Database":
        """Opens the database, creating or migrating it first if need be."""
        database = cls(path)
        try:
            if (found := database.revision()) is None:
                database._create()
            elif found != REVISION:
                from mediastudio.store.migrate import upgrade

                upgrade(database, found)
        except BaseException:
            database.close()
            raise
        return database

    @classmethod
    def inspect(cls, path: Path) -> None:
        """Raises if the file is damaged or too new. Changes nothing."""
        from mediastudio.store.migrate import refuse_if_newer

        with closing(cls(path)) as database, database.read() as db:
            refuse_if_newer(path, database.revision())
            if (verdict := db.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok":
                raise StudioError("database_error", f"{path} is damaged: {verdict}")

    def revision(self) -> str | None:
        with self.read() as db:
            if not db.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").first():
                return None
            return db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as db:
                try:
                    yield db
                finally:
                    if self._is_closed:  # A thread has outlived its cancelled caller.
                        db.invalidate()  # Or the pool would keep the file open.
        except exc.DatabaseError as error:
            if isinstance(error, exc.IntegrityError | exc.ProgrammingError):
                raise  # Our mistake, where the rest are a full disk, a damaged file and the like.
            raise StudioError("database_error", f"Cannot use {self.path}: {error.orig}.") from error

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, on disk when the block ends."""
        with self._writing, self.read() as db:
            # Taking the write lock first makes a second writer wait rather than fail half-way.
            db.exec_driver_sql("BEGIN IMMEDIATE")
            yield db
            db.commit()
            self._remembered = {}

    def remembered(self, key: Hashable, read: Callable[[], T]) -> T:
        """What `read` gave last time, unless anything has been written since. It is for agents that poll."""
        known = self._remembered  # Taken first, so that what a write overtakes goes into the discarded one.
        if key not in known:
            if len(known) >= MOST_REMEMBERED:
                return read()
            known[key] = read()
        return cast(T, known[key])

    def remembers(self, key: Hashable) -> bool:
        return key in self._remembered

    def shrink(self) -> None:
        """Gives the room of deleted rows back to the disk."""
        with self._writing, self.read() as db:
            db.connection.cursor().executescript("PRAGMA incremental_vacuum")  # `execute` frees one page.

    def _create(self) -> None:
        """The same tables as all the migrations would make, as a test checks, without importing Alembic."""
        with self.write() as db:
            metadata.create_all(db, checkfirst=False)
            db.exec_driver_sql(WORDS_TABLE)
            db.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
            db.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (REVISION,))

    def close(self) -> None:
        self._is_closed = True
        self._engine.dispose()


def among(field: ColumnElement[Any], values: Iterable[str | int]) -> ColumnElement[bool]:
    """Like `in_`, for more values than SQLite takes parameters."""
    return field.in_(select(column("value")).select_from(func.json_each(json.dumps([*values]))))


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None
    if not connection.execute("PRAGMA page_count").fetchone()[0]:
        connection.execute("PRAGMA auto_vacuum = INCREMENTAL")  # So that deleting assets can shrink the file.
    connection.execute("PRAGMA journal_mode = WAL")
    # NORMAL could lose the last commit in a power cut, and that may be the record of a paid call.
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")
