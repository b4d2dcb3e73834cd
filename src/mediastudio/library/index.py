"""Keeping the search index in step with the assets, inside the transaction that changes them."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, bindparam, select

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.family import heads_of, with_derivatives
from mediastudio.library.records import read_assets
from mediastudio.library.search_terms import fold, fold_name
from mediastudio.library.speech_search import folded_words, with_words
from mediastudio.library.stores import Stores
from mediastudio.store.database import among
from mediastudio.store.tables import asset_words, assets, jobs, labels

SEARCHED_BYTES = 8_000_000  # Of each text: some 3,000 pages.
_LONG_TEXT = 2000  # Characters.


class SearchIndex:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores

    def refresh(self, db: Connection, asset_ids: Collection[str]) -> None:
        """Indexes these assets afresh, each with its parent and its derivatives."""
        heads = read_assets(db, among(assets.c.id, heads_of(db, asset_ids)))
        prompts = prompts_of(db, heads)
        tags = _tags(db, heads)
        parents = set(db.scalars(select(assets.c.parent_id).where(among(assets.c.parent_id, prompts))))
        with_speech = parents | with_words(db, prompts)
        self.forget(db, [head.number for head in heads])
        rows = []
        for head in heads:
            alone = [head] if head.info.is_text else []
            texts = texts_in(db, head) if head.id in parents else alone
            said = folded_words(db, with_derivatives(db, [head.id])) if head.id in with_speech else []
            row: dict[str, Any] = {
                "rowid": head.number,
                "name": fold_name(head.filename) + (f" {fold_name(head.folder)}" if head.folder else ""),
                "prompt": fold(prompts[head.id]),
                "tags": fold(tags[head.id]),
                "text": " ".join([*(fold(self.searched_text(text)) for text in texts), *said]),
            }
            if len(row["text"]) > _LONG_TEXT:  # Many long texts held together would fill the memory.
                db.execute(asset_words.insert(), row)
            else:
                rows.append(row)
        if rows:
            db.execute(asset_words.insert(), rows)

    def refresh_tags(self, db: Connection, asset_ids: Collection[str]) -> None:
        """Indexes only their tags afresh, which unlike `refresh` reads no text."""
        tagged = read_assets(db, among(assets.c.id, asset_ids))
        tags = _tags(db, tagged)
        if rows := [{"number": asset.number, "tags": fold(tags[asset.id])} for asset in tagged]:
            db.execute(asset_words.update().where(asset_words.c.rowid == bindparam("number")), rows)

    def forget(self, db: Connection, numbers: Collection[int]) -> None:
        db.execute(asset_words.delete().where(among(asset_words.c.rowid, numbers)))

    def searched_text(self, asset: Asset) -> str:
        with suppress(StudioError), self._stores[asset.mode].open(asset.sha256) as file:
            return file.read(SEARCHED_BYTES).decode("utf-8-sig", "replace")
        return ""  # Its bytes are missing, which opening it will say.


def texts_in(db: Connection, head: Asset) -> list[Asset]:
    family = read_assets(db, among(assets.c.id, with_derivatives(db, [head.id])))
    return [asset for asset in family if asset.info.is_text]


def prompts_of(db: Connection, found: Collection[Asset]) -> dict[str, str]:
    job_ids = [asset.job_id for asset in found if asset.job_id]
    asked = {
        job.id: job.prompt
        for job in db.execute(select(jobs.c.id, jobs.c.prompt).where(among(jobs.c.id, job_ids)))
    }
    return {asset.id: asked.get(asset.job_id) or (asset.recipe or {}).get("prompt", "") for asset in found}


def _tags(db: Connection, found: Collection[Asset]) -> dict[str, str]:
    tags: dict[str, str] = defaultdict(str)
    for row in db.execute(labels.select().where(among(labels.c.asset_id, [asset.id for asset in found]))):
        tags[row.asset_id] += f" {row.name}" if row.kind == "tag" else ""
    return tags
