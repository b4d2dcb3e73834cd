"""The record of bytes that the library gave up on purpose.

That no asset names some bytes proves nothing, since the database may have been lost or replaced by an
older one. So only bytes recorded here are ever deleted.
"""

import time
from collections.abc import Collection

from sqlalchemy import Connection, select

from mediastudio.store.database import among
from mediastudio.store.tables import assets, released_content


def release(db: Connection, hashes: Collection[str]) -> None:
    """Marks bytes as deletable, in the transaction that stops naming them. Any still named are spared."""
    named = set(db.scalars(select(assets.c.sha256).where(among(assets.c.sha256, hashes))))
    rows = [{"sha256": sha256, "released_at": time.time()} for sha256 in hashes if sha256 not in named]
    if rows:
        db.execute(released_content.insert().prefix_with("OR REPLACE"), rows)


def forget_release(db: Connection, hashes: Collection[str]) -> None:
    """Takes the mark off bytes that have been stored again, or have now been deleted."""
    db.execute(released_content.delete().where(among(released_content.c.sha256, hashes)))


def released_hashes(db: Connection) -> set[str]:
    return set(db.scalars(select(released_content.c.sha256)))
