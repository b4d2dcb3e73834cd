"""An asset's family is the one that the grid lists, with its derivatives and theirs."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from mediastudio.store.database import among
from mediastudio.store.tables import assets, job_inputs


def heads_of(db: Connection, asset_ids: Collection[str]) -> set[str]:
    heads = set()
    seen = set(asset_ids)
    wanted = set(asset_ids)
    while wanted:
        rows = db.execute(select(assets.c.id, assets.c.parent_id).where(among(assets.c.id, wanted))).all()
        heads |= {row.id for row in rows if row.parent_id is None}
        wanted = {row.parent_id for row in rows if row.parent_id} - seen
        seen |= wanted
    return heads


def with_derivatives(db: Connection, asset_ids: Collection[str]) -> set[str]:
    found = set(asset_ids)
    newest = set(asset_ids)
    while newest:
        newest = set(db.scalars(select(assets.c.id).where(among(assets.c.parent_id, newest)))) - found
        found |= newest
    return found


def sources_of(db: Connection, asset_ids: Collection[str]) -> set[str]:
    """What these were edited or generated from."""
    chosen = among(assets.c.id, asset_ids)
    inputs = select(job_inputs.c.asset_id).join_from(
        assets, job_inputs, job_inputs.c.job_id == assets.c.job_id
    )
    return set(db.scalars(inputs.where(chosen).union(select(assets.c.source_id).where(chosen)))) - {None}


def keep(db: Connection, asset_ids: Collection[str]) -> None:
    """Ends the temporary life of their families, and of everything that went into them."""
    while asset_ids:
        members = among(assets.c.id, with_derivatives(db, heads_of(db, asset_ids)))
        kept = assets.update().where(members, assets.c.temporary).values(temporary=False)
        asset_ids = sources_of(db, db.scalars(kept.returning(assets.c.id)).all())


def set_trashed(db: Connection, asset_ids: Collection[str], trashed_at: float | None) -> None:
    members = among(assets.c.id, with_derivatives(db, heads_of(db, asset_ids)))
    db.execute(assets.update().where(members).values(trashed_at=trashed_at))
