"""Listing and searching the library. These methods block."""

import itertools
import json
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select

from mediastudio.library.asset import Asset
from mediastudio.library.family import with_derivatives
from mediastudio.library.index import SearchIndex, prompts_of, texts_in
from mediastudio.library.query import Facets, Match, Query
from mediastudio.library.records import read_assets, seen_by
from mediastudio.library.search_terms import fold, has_term, terms_of
from mediastudio.library.speech_search import match_in_words
from mediastudio.store.database import Database, among
from mediastudio.store.tables import asset_words, assets, jobs, labels

EXCERPT = 160  # Characters.


class AssetSearch:
    """Finds assets, the newest first. A derivative is never listed, and its text counts as its parent's."""

    def __init__(self, database: Database, index: SearchIndex) -> None:
        self._database = database
        self._index = index

    def find(self, query: Query, limit: int) -> list[Asset]:
        numbers, _ = self.listing(query, limit)
        with self._database.read() as db:
            return read_assets(db, among(assets.c.number, numbers))[::-1]

    def listing(self, query: Query, limit: int | None = None) -> tuple[list[int], list[int]]:
        """The assets' numbers and their runs. Read as two JSON arrays, they take a fifth of the time."""
        rows = _listed(query).limit(limit).subquery()
        with self._database.read() as db:
            both = select(func.json_group_array(rows.c.number), func.json_group_array(rows.c.run))
            numbers, runs = db.execute(both).one()
        return json.loads(numbers), json.loads(runs)

    def matches(self, found: Collection[Asset], text: str, excerpts: bool = True) -> dict[str, Match]:
        """Where each asset matched. Without `excerpts`, a text is read only to choose among several."""
        if not (terms := terms_of(text)):
            return {}
        short = (asset_words.c.rowid, asset_words.c.name, asset_words.c.prompt, asset_words.c.tags)
        with self._database.read() as db:
            indexed = db.execute(select(*short).where(among(asset_words.c.rowid, [a.number for a in found])))
            words = {row.rowid: row for row in indexed}
            prompts = prompts_of(db, found)
            return {
                asset.id: self._match(db, asset, terms, words[asset.number], prompts[asset.id], excerpts)
                for asset in found
                if asset.number in words
            }

    def facets(self) -> Facets:
        groups = (assets.c.kind, assets.c.model_id, assets.c.owner, assets.c.starred)
        counts: list[Counter[Any]] = [Counter() for _ in groups]
        listed = (assets.c.parent_id.is_(None), assets.c.trashed_at.is_(None))
        with self._database.read() as db:
            for *values, count in db.execute(select(*groups, func.count()).where(*listed).group_by(*groups)):
                for counter, value in zip(counts, values, strict=True):
                    counter[value] += count
            kinds, models, owners, stars = counts
            del models[None]
            names = {
                model: db.scalar(select(jobs.c.model_name).where(jobs.c.model_id == model).limit(1)) or model
                for model in models
            }
            trashed = (
                db.scalar(select(func.count()).select_from(_listed(Query(trashed=True)).subquery())) or 0
            )
            return Facets(
                kinds=kinds,
                models=models,
                model_names=names,
                owners=owners,
                tags=_label_counts(db, "tag"),
                collections=_label_counts(db, "collection"),
                starred=stars[True],
                trashed=trashed,
            )

    def _match(
        self, db: Connection, asset: Asset, terms: list[str], words: Any, prompt: str, excerpts: bool
    ) -> Match:
        """Names the most hidden place that the terms needed, since a name or a tag is in plain sight."""
        for place in ("name", "tags", "prompt"):
            left = [term for term in terms if not has_term(getattr(words, place), term)]
            if not left:
                return Match(place, None, _excerpt(prompt, terms[0]) if place == "prompt" else "")
            terms = left
        if asset.kind != "document" and (
            said := match_in_words(db, with_derivatives(db, [asset.id]), terms, excerpts)
        ):
            return said
        holders = texts_in(db, asset)
        for holder in holders if excerpts or len(holders) > 1 else ():
            if excerpt := _excerpt(self._index.searched_text(holder), terms[0]):
                return Match("text", holder, excerpt)
        return Match("text", next(iter(holders), None))


def _listed(query: Query) -> "Select[int, int]":
    rows = select(assets.c.number, assets.c.run).where(*_conditions(query))
    if not (terms := terms_of(query.text)):
        # Signs such as # and % are not words, and yet names hold them.
        named = (
            [assets.c.filename.contains(query.text.strip(), autoescape=True)] if query.text.strip() else []
        )
        return rows.where(*named).order_by(assets.c.number.desc())
    matching = asset_words.c.asset_words.match(" ".join(f'"{term}"*' for term in terms))
    # The index gives its rows newest first, so a first page stops early. The sum makes SQLite start there.
    return rows.where(matching, assets.c.number == asset_words.c.rowid + 0).order_by(
        asset_words.c.rowid.desc()
    )


def _conditions(query: Query) -> Iterator[ColumnElement[bool]]:
    yield assets.c.parent_id.is_(None)
    yield assets.c.trashed_at > 0 if query.trashed else assets.c.trashed_at.is_(None)
    wanted = {
        "model_id": query.model_id,
        "owner": query.owner,
        "run": query.run,
        "starred": query.starred or None,
    }
    yield from (assets.c[name] == value for name, value in wanted.items() if value is not None)
    if query.seen_by is not None:
        yield seen_by(query.seen_by)
    if query.kinds:
        yield assets.c.kind.in_(query.kinds)
    if query.since is not None:
        yield assets.c.created_at >= query.since
    if query.until is not None:
        yield assets.c.created_at < query.until
    if query.before is not None:
        yield assets.c.number < query.before
    for kind, name in (("tag", query.tag), ("collection", query.collection)):
        if name is not None:
            yield assets.c.id.in_(
                select(labels.c.asset_id).where(labels.c.kind == kind, labels.c.name == name)
            )


def _label_counts(db: Connection, kind: str) -> dict[str, int]:
    trashed = select(assets.c.id).where(assets.c.parent_id.is_(None), assets.c.trashed_at > 0)
    query = select(labels.c.name, func.count()).where(
        labels.c.kind == kind, labels.c.asset_id.not_in(trashed)
    )
    counts = db.execute(query.group_by(labels.c.name))
    return dict(sorted(counts.all(), key=lambda row: row.name.casefold()))


def _excerpt(text: str, term: str) -> str:
    """Looks through ever smaller overlapping windows, since folding changes where each letter stands."""
    for size in (EXCERPT * 100, EXCERPT):
        windows = (text[start : start + size] for start in range(0, len(text), size // 4))
        if not (hits := [*itertools.islice((w for w in windows if has_term(fold(w), term)), 2)]):
            return ""
        text = hits[0 if size > EXCERPT or len(text) <= size else -1]  # The second has it nearer its middle.
    return " ".join(text.split())
