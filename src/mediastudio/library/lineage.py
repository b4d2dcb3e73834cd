"""What an asset came from, what came from it, and what the chain cost. These functions block."""

from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from mediastudio.library.asset import Asset
from mediastudio.library.family import with_derivatives
from mediastudio.library.records import WAS_PAID_FOR, read_assets
from mediastudio.store.database import Database, among
from mediastudio.store.tables import assets, job_inputs, jobs

MOST_OFFSPRING = 200

Edge = tuple[str, str]  # From the earlier asset to the later.


class Lineage(NamedTuple):
    generations: dict[int, list[Asset]]  # The asset itself is in 0, and what it came from is below that.
    edges: set[Edge]
    credits: Decimal  # Estimated, for the jobs that led to it. Each counts once, and in full.
    paid_jobs: int
    unpriced_jobs: int  # Among those, with no estimate to add.
    has_gaps: bool  # Something that it came from has been removed for good.


def lineage_of(database: Database, asset: Asset) -> Lineage:
    with database.read() as db:
        earlier, edges = _walk(db, asset, -1)
        later, more_edges = _walk(db, asset, 1)
        known = {each.id for generation in (earlier | later).values() for each in generation}
        job_ids = {each.job_id for generation in earlier.values() for each in generation if each.job_id}
        estimates = db.scalars(select(jobs.c.estimate).where(among(jobs.c.id, job_ids), WAS_PAID_FOR)).all()
    return Lineage(
        generations=dict(sorted((earlier | later).items())),
        edges={edge for edge in edges | more_edges if known.issuperset(edge)},
        credits=sum((Decimal(estimate) for estimate in estimates if estimate), Decimal(0)),
        paid_jobs=len(estimates),
        unpriced_jobs=estimates.count(None),
        has_gaps=any(source not in known for source, _ in edges),
    )


def _walk(db: Connection, start: Asset, step: int) -> tuple[dict[int, list[Asset]], set[Edge]]:
    """Goes back through the sources for a `step` of -1, and on through what was made for 1."""
    generations = {0: [start]}
    seen = {start.id}
    edges = set()
    depth = 0
    while step < 0 or len(seen) < MOST_OFFSPRING:
        found = (_sources if step < 0 else _offspring)(db, generations[depth])
        edges |= found
        wanted = {source if step < 0 else made for source, made in found} - seen
        reached = read_assets(db, among(assets.c.id, wanted))
        # A deleted source still explains the chain. What was made and thrown away only crowds it.
        if step > 0:
            reached = [asset for asset in reached if not asset.trashed_at][-MOST_OFFSPRING:]
        if not reached:
            break
        depth += step
        generations[depth] = reached
        seen |= wanted
    return generations, edges


def _sources(db: Connection, later: Collection[Asset]) -> set[Edge]:
    edges = {(source, asset.id) for asset in later if (source := asset.source_id or asset.parent_id)}
    return edges | _through_jobs(db, among(assets.c.id, [asset.id for asset in later]))


def _offspring(db: Connection, earlier: Collection[Asset]) -> set[Edge]:
    """What came from a derivative counts as coming from its parent, whose strip shows the derivative."""
    parents = {member: asset.id for asset in earlier for member in with_derivatives(db, [asset.id])}
    edits = db.execute(select(assets.c.source_id, assets.c.id).where(among(assets.c.source_id, parents)))
    edges = [*edits, *_through_jobs(db, among(job_inputs.c.asset_id, parents))]
    return {(parents[source], made) for source, made in edges}


def _through_jobs(db: Connection, chosen: ColumnElement[bool]) -> set[Edge]:
    query = select(job_inputs.c.asset_id, assets.c.id).where(job_inputs.c.job_id == assets.c.job_id, chosen)
    return {(source, made) for source, made in db.execute(query)}
