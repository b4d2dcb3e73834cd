"""Small named values that outlive a restart."""

from typing import Any

from sqlalchemy import select

from mediastudio.store.database import Database
from mediastudio.store.tables import notes


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str, default: Any = None) -> Any:
        with self._database.read() as db:
            row = db.execute(select(notes.c.value).where(notes.c.name == name)).first()
        return default if row is None else row.value["value"]

    def set(self, name: str, value: Any) -> None:
        # Wrapped, because SQLite gives a JSON column numeric affinity and would round a bare number.
        with self._database.write() as db:
            db.execute(notes.insert().prefix_with("OR REPLACE").values(name=name, value={"value": value}))
