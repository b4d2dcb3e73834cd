"""Picks in the database."""

from sqlalchemy import ColumnElement

from mediastudio.agents.pick import Pick
from mediastudio.store.database import Database
from mediastudio.store.tables import picks


class PickRecords:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, pick: Pick) -> None:
        with self._database.write() as db:
            db.execute(picks.insert().prefix_with("OR REPLACE"), pick._asdict())

    def find(self, pick_id: str) -> Pick | None:
        return next(iter(self._where(picks.c.id == pick_id)), None)

    def open(self) -> list[Pick]:
        """The oldest first."""
        return self._where(picks.c.status == "running")

    def _where(self, condition: ColumnElement[bool]) -> list[Pick]:
        with self._database.read() as db:
            rows = db.execute(picks.select().where(condition).order_by(picks.c.created_at))
            return [Pick(**row) for row in rows.mappings()]
