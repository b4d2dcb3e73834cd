"""Opening the database, and its transactions."""

import json
import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from sqlalchemy import URL, ColumnElement, Connection, column, create_engine, event, exc, func, select

from mediastudio.errors import DatabaseDamaged, DiskFull
from mediastudio.store.failures import sqlite_failure
from mediastudio.store.health import check_present
from mediastudio.store.tables import WORDS_TABLE, metadata

# The newest migration. Knowing it spares an ordinary start the cost of importing Alembic.
REVISION = "0003"
MOST_REMEMBERED = 500
_BUSY_SECONDS = 30
# So few pages that moving them fits in the room that giving up the reserve makes.
_PAGES_IN_A_SMALL_STEP = 16

T = TypeVar("T")


def _nothing() -> None:
    pass


class Database:
    """A SQLite database, which may be used from any thread."""

    def __init__(
        self, path: Path, on_damage: Callable[[], None] = _nothing, make_room: Callable[[], None] = _nothing
    ) -> None:
        """`make_room` frees a little space if the disk is full, for work that will free more."""
        self.path = path
        self.make_room = make_room
        self._on_damage = on_damage
        self._is_established = False
        # SQLite's own wait polls, so a long import's next transaction would always get in first.
        self._writing = threading.Lock()
        self._remembered: dict[Hashable, Any] = {}
        self._is_closed = False
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)), connect_args={"timeout": _BUSY_SECONDS}, max_overflow=-1
        )
        event.listen(self._engine, "do_connect", lambda *_arguments: self._check_still_there())
        event.listen(self._engine, "connect", _configure)

    @classmethod
    def open(
        cls, path: Path, on_damage: Callable[[], None] = _nothing, make_room: Callable[[], None] = _nothing
    ) -> "Database":
        """Opens the database, creating or migrating it first if need be."""
        database = cls(path, on_damage, make_room)
        try:
            if (found := database.revision()) is None:
                database._create()
            elif found != REVISION:
                database._migrate(found)
        except BaseException:
            database.close()
            raise
        database._is_established = True
        return database

    @classmethod
    def inspect(cls, path: Path) -> None:
        """Raises if the file is damaged or too new. Changes nothing."""
        from mediastudio.store.migrate import refuse_if_newer

        with closing(cls(path)) as database, database.read() as db:
            refuse_if_newer(path, database.revision())
            if (verdict := db.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok":
                raise DatabaseDamaged(f"{path} is damaged: {verdict}")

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
        except (exc.DatabaseError, sqlite3.DatabaseError) as error:
            if isinstance(error, exc.IntegrityError | exc.ProgrammingError):
                raise  # Our mistake, where the rest are a full disk, a damaged file and the like.
            failure = sqlite_failure(getattr(error, "orig", error), self.path)
            if isinstance(failure, DatabaseDamaged):
                self._on_damage()
            raise failure from error

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, on disk when the block ends."""
        with self._writing, self.read() as db:
            self._check_still_there()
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
        try:
            self._vacuum(pages=0)
        except DiskFull:  # Each page that moves is first written to the log.
            with suppress(DiskFull):
                self.checkpoint()
                while self._vacuum(pages=_PAGES_IN_A_SMALL_STEP):
                    pass

    def checkpoint(self) -> None:
        """Folds the write-ahead log into the file and empties it, unless a reader is still using it."""
        with self._writing, self.read() as db:
            db.exec_driver_sql("PRAGMA busy_timeout = 0")  # Waiting for a reader would hold up every writer.
            try:
                db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
            finally:
                db.exec_driver_sql(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    def _vacuum(self, pages: int) -> bool:
        """Frees that many pages, or all for 0, and says whether there were any."""
        with self._writing, self.read() as db:
            free_before = db.exec_driver_sql("PRAGMA freelist_count").scalar()
            # `execute` would free only one page.
            db.connection.cursor().executescript(f"PRAGMA incremental_vacuum({pages})")
            has_freed = db.exec_driver_sql("PRAGMA freelist_count").scalar() != free_before
        self.checkpoint()  # Only now does the file get shorter.
        return has_freed

    def _check_still_there(self) -> None:
        """SQLite would go on writing to a deleted file, and all of that would be lost at the exit."""
        if self._is_established:
            check_present(self.path)

    def _create(self) -> None:
        """Creates the tables without importing Alembic. A test checks that the migrations give the same."""
        with self.write() as db:
            metadata.create_all(db, checkfirst=False)
            db.exec_driver_sql(WORDS_TABLE)
            db.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
            db.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (REVISION,))

    def _migrate(self, revision: str) -> None:
        from mediastudio.store.migrate import back_up_before_upgrade, refuse_if_newer, upgrade

        refuse_if_newer(self.path, revision)
        back_up_before_upgrade(self.path, revision)
        with self.write() as db:  # It is one transaction, so a kill part-way leaves the old format whole.
            upgrade(db)

    def close(self) -> None:
        self._is_closed = True
        self._engine.dispose()


def among(field: ColumnElement[Any], values: Iterable[str | int]) -> ColumnElement[bool]:
    """Like `in_`, for more values than SQLite takes parameters."""
    return field.in_(select(column("value")).select_from(func.json_each(json.dumps([*values]))))


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None
    # On macOS, a plain fsync leaves the data in the drive's cache. Other systems ignore these two.
    connection.execute("PRAGMA fullfsync = ON")
    connection.execute("PRAGMA checkpoint_fullfsync = ON")
    if not connection.execute("PRAGMA page_count").fetchone()[0]:
        connection.execute("PRAGMA auto_vacuum = INCREMENTAL")  # So that deleting assets can shrink the file.
    connection.execute("PRAGMA journal_mode = WAL")
    # NORMAL could lose the last commit in a power cut, and that may be the record of a paid call.
    connection.execute("PRAGMA synchronous = FULL")
    # Some builds overwrite deleted pages through the log, so deleting would need as much room as it frees.
    connection.execute("PRAGMA secure_delete = FAST")
    connection.execute("PRAGMA foreign_keys = ON")
