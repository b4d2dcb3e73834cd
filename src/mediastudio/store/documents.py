"""JSON documents that are read whole, by kind and id: own voices, scripts, auditions and runs."""

import time
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import select

from mediastudio.store.database import Database, among
from mediastudio.store.tables import documents

Body = dict[str, Any]


class Documents:
    def __init__(self, database: Database, kind: str) -> None:
        self._database = database
        self._kind = kind
        self._own = documents.c.kind == kind

    def get(self, document_id: str) -> Body | None:
        with self._database.read() as db:
            body: Body | None = db.scalar(
                select(documents.c.body).where(self._own, documents.c.id == document_id)
            )
        return body

    def with_ids(self, document_ids: Collection[str]) -> dict[str, Body]:
        """Those that exist, by their ids."""
        query = select(documents.c.id, documents.c.body).where(self._own, among(documents.c.id, document_ids))
        with self._database.read() as db:
            return dict(db.execute(query).all())

    def all(self) -> dict[str, Body]:
        """Every document of this kind by its id, the latest changed first."""
        query = select(documents.c.id, documents.c.body).where(self._own)
        with self._database.read() as db:
            return dict(db.execute(query.order_by(documents.c.changed_at.desc())).all())

    def put(self, document_id: str, body: Body, asset_id: str | None = None) -> None:
        """Stores a document. For as long as it names `asset_id`, that asset is never removed for good."""
        self.put_all({document_id: body}, asset_id)

    def put_all(self, bodies: Mapping[str, Body], asset_id: str | None = None) -> None:
        shared = {"kind": self._kind, "asset_id": asset_id, "changed_at": time.time()}
        if rows := [shared | {"id": key, "body": body} for key, body in bodies.items()]:
            with self._database.write() as db:
                db.execute(documents.insert().prefix_with("OR REPLACE"), rows)

    def delete(self, document_id: str) -> None:
        with self._database.write() as db:
            db.execute(documents.delete().where(self._own, documents.c.id == document_id))
