"""Picks in the database."""

from typing import Any

from sqlalchemy import Select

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
        return next(iter(self._read(picks.select().where(picks.c.id == pick_id))), None)

    def open(self) -> list[Pick]:
        """The oldest first."""
        return self._read(picks.select().where(picks.c.status == "running").order_by(picks.c.created_at))

    def newest(self, agent: str, limit: int, before: float | None) -> list[Pick]:
        def read() -> list[Pick]:
            query = picks.select().where(picks.c.agent == agent)
            query = query if before is None else query.where(picks.c.created_at < before)
            return self._read(query.order_by(picks.c.created_at.desc()).limit(limit))

        return [*self._database.remembered(("picks", agent, limit, before), read)]

    def _read(self, query: "Select[Any]") -> list[Pick]:
        with self._database.read() as db:
            return [Pick(**row) for row in db.execute(query).mappings()]
