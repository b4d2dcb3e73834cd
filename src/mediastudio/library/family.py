"""An asset's family is the one that the grid lists, with its derivatives and theirs."""

import time
from collections.abc import Collection

from sqlalchemy import Connection, func, literal, select

from mediastudio.library.asset import Asset
from mediastudio.store.database import among
from mediastudio.store.tables import assets, documents, job_inputs, labels

_KEPT_JOB = "kept_job"  # A kind of document.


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


def inherit_labels(db: Connection, made: Asset, source_ids: Collection[str]) -> None:
    """Gives it the tags and collections that all the sources have. A temporary asset never has any."""
    if made.temporary:
        return
    heads = heads_of(db, source_ids)
    shared = (
        select(labels.c.kind, labels.c.name, literal(made.id))
        .where(among(labels.c.asset_id, heads))
        .group_by(labels.c.kind, labels.c.name)
        .having(func.count() == len(heads))
    )
    db.execute(labels.insert().prefix_with("OR IGNORE").from_select([*labels.c], shared))


def keep(db: Connection, asset_ids: Collection[str]) -> None:
    """Ends the temporary life of their families, and of everything that went into them."""
    while asset_ids:
        members = among(assets.c.id, with_derivatives(db, heads_of(db, asset_ids)))
        kept = assets.update().where(members, assets.c.temporary).values(temporary=False)
        asset_ids = sources_of(db, db.scalars(kept.returning(assets.c.id)).all())


def keep_results(db: Connection, job_id: str) -> None:
    """Keeps a job's present results, and records that its later ones are not to be temporary."""
    record = {"kind": _KEPT_JOB, "id": job_id, "body": {}, "changed_at": time.time()}
    db.execute(documents.insert().prefix_with("OR IGNORE"), record)
    keep(db, db.scalars(select(assets.c.id).where(assets.c.job_id == job_id)).all())


def are_results_kept(db: Connection, job_id: str) -> bool:
    record = select(documents.c.id).where(documents.c.kind == _KEPT_JOB, documents.c.id == job_id)
    return db.scalar(record) is not None


def set_trashed(db: Connection, asset_ids: Collection[str], trashed_at: float | None) -> None:
    members = among(assets.c.id, with_derivatives(db, heads_of(db, asset_ids)))
    db.execute(assets.update().where(members).values(trashed_at=trashed_at))
