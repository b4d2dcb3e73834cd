"""The cache of hosted models. It may be partial, and is never taken for the whole catalog."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import Row, func, select

from mediastudio.backends.models import Model, Price
from mediastudio.store.database import Database
from mediastudio.store.tables import hosted_models as table

_LISTED = [column for column in table.c if column.name not in ("service_url", "input_schema")]


class ModelCache:
    def __init__(self, database: Database, service_url: str) -> None:
        self._database = database
        self._url = service_url
        self._ours = table.c.service_url == service_url

    def listing(self) -> list[Model]:
        with self._database.read() as db:
            return [_model(row) for row in db.execute(select(*_LISTED).where(self._ours))]

    def get(self, model_id: str) -> Model | None:
        with self._database.read() as db:
            row = db.execute(
                select(*_LISTED, table.c.input_schema).where(self._ours, table.c.id == model_id)
            ).first()
        return _model(row) if row else None

    def ids_with_schema(self) -> set[str]:
        with self._database.read() as db:
            return set(db.scalars(select(table.c.id).where(self._ours, table.c.input_schema.is_not(None))))

    def merge(self, models: Sequence[Model]) -> None:
        """Adds or updates. What a reply leaves out, such as the schema in a listing, is kept."""
        from sqlalchemy.dialects.sqlite import insert

        if not models:
            return
        adding = insert(table)
        new = adding.excluded
        changes = {
            "name": func.coalesce(func.nullif(new.name, new.id), table.c.name),
            **{
                k: func.coalesce(func.nullif(new[k], ""), table.c[k])
                for k in ("kind", "category", "description")
            },
            "input_schema": func.coalesce(new.input_schema, table.c.input_schema),
            "rate": new.rate,
            "unit": new.unit,
        }
        with self._database.write() as db:
            db.execute(
                adding.on_conflict_do_update(table.primary_key, set_=changes), [self._row(m) for m in models]
            )

    def feature(self, model_ids: Sequence[str]) -> None:
        with self._database.write() as db:
            db.execute(table.update().where(self._ours).values(featured=table.c.id.in_(model_ids)))

    def _row(self, model: Model) -> dict[str, Any]:
        price = {"rate": str(model.price.rate), "unit": model.price.unit} if model.price else {}
        described = ("id", "name", "kind", "category", "description", "featured", "input_schema")
        row = {name: getattr(model, name) for name in described}
        return row | {"service_url": self._url, "rate": None, "unit": None} | price


def _model(row: Row[*tuple[Any, ...]]) -> Model:
    return Model(
        id=row.id,
        name=row.name,
        kind=row.kind,
        category=row.category,
        description=row.description,
        price=None if row.rate is None else Price(Decimal(row.rate), row.unit),
        featured=row.featured,
        input_schema=getattr(row, "input_schema", None),  # A listing does not select it.
    )
