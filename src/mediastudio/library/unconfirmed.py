"""Results that were recovered after a lost reply, and so may be a colleague's."""

from collections.abc import Collection
from pathlib import PurePosixPath

from sqlalchemy import Connection, select

from mediastudio.errors import StudioError
from mediastudio.library.names import clean_name
from mediastudio.store.database import among
from mediastudio.store.tables import assets, jobs

IS_UNCONFIRMED = (jobs.c.origin == "recovered") & jobs.c.confirmed_at.is_(None)


def confirmation_advice(job_id: str) -> str:
    return (
        "Until the person confirms it, no later work uses it: choose “Mine” or “Not mine” in the queue, "
        f"or run `jobs confirm {job_id}` or `jobs not-mine {job_id}`."
    )


def check_confirmed(db: Connection, asset_ids: Collection[str]) -> None:
    """Raises if one of these is an unconfirmed result, or an edit or a conversion of one."""
    seen: set[str] = set()
    wanted = set(asset_ids)
    while wanted:
        chosen = among(assets.c.id, wanted)
        results = select(assets.c.filename, assets.c.job_id).join_from(assets, jobs)
        if found := db.execute(results.where(chosen, IS_UNCONFIRMED)).first():
            cause = f"{found.filename} was recovered after a lost reply, and may be a colleague's."
            raise StudioError("unconfirmed_result", f"{cause} {confirmation_advice(found.job_id)}")
        seen |= wanted
        sources = db.execute(select(assets.c.source_id, assets.c.parent_id).where(chosen))
        wanted = {source for row in sources for source in row if source} - seen


def take_names_off(db: Connection, job_id: str, handle: str) -> set[str]:
    """Names a job's results after the service's id instead of our prompt. Returns the ids of all renamed.

    Their edits and conversions were named after them, and so follow.
    """
    renamed: set[str] = set()
    results = db.execute(assets.select().where(assets.c.job_id == job_id).order_by(assets.c.job_output)).all()
    for number, result in enumerate(results, 1):
        old_stem = PurePosixPath(result.filename).stem
        new_stem = f"{handle}-{number}" if len(results) > 1 else handle
        # The results also leave our set of variations, and stay together as a set of their own.
        db.execute(assets.update().where(assets.c.id == result.id).values(run=results[-1].number))
        generation = [result]
        while generation:
            for row in generation:
                if row.filename.startswith(old_stem):
                    filename = clean_name(new_stem + row.filename.removeprefix(old_stem), row.mime_type)
                    db.execute(assets.update().where(assets.c.id == row.id).values(filename=filename))
                    renamed.add(row.id)
            ids = [row.id for row in generation]
            made_from = among(assets.c.source_id, ids) | among(assets.c.parent_id, ids)
            generation = list(db.execute(assets.select().where(made_from)))
    return renamed
