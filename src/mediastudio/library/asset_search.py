"""Listing and searching the library. These methods block."""

import itertools
import json
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, func, or_, select

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.family import with_derivatives
from mediastudio.library.index import SearchIndex, prompts_of, texts_in
from mediastudio.library.query import Facets, Match, Query, Sort
from mediastudio.library.records import read_assets, seen_by
from mediastudio.library.search_terms import fold, fold_name, has_term, terms_of
from mediastudio.library.speech_search import match_in_words
from mediastudio.store.database import Database, among
from mediastudio.store.tables import asset_words, assets, jobs, labels

EXCERPT = 160  # Characters.

# For each sort: its column, and whether the highest comes first.
_ORDERS: dict[Sort, tuple[ColumnElement[Any], bool]] = {
    "newest": (assets.c.number, True),
    "oldest": (assets.c.number, False),
    "name": (assets.c.sort_name, False),
    "size": (assets.c.size, True),
    "length": (assets.c.duration, True),
    "cost": (assets.c.cost, True),
    "kind": (assets.c.kind, False),
    "model": (assets.c.model_id, False),
}


class AssetSearch:
    """Finds assets. A derivative is never listed, and its text counts as its parent's."""

    def __init__(self, database: Database, index: SearchIndex) -> None:
        self._database = database
        self._index = index

    def find(self, query: Query, limit: int) -> list[Asset]:
        numbers, _ = self.listing(query, limit)
        with self._database.read() as db:
            found = {asset.number: asset for asset in read_assets(db, among(assets.c.number, numbers))}
        return [found[number] for number in numbers if number in found]

    def listing(self, query: Query, limit: int | None = None) -> tuple[list[int], list[int]]:
        """The assets' numbers and their runs. Read as two JSON arrays, they take a fifth of the time."""
        with self._database.read() as db:
            rows = listed(db, query).limit(limit).subquery()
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
        is_listed = (assets.c.parent_id.is_(None), assets.c.trashed_at.is_(None))
        with self._database.read() as db:
            for *values, count in db.execute(
                select(*groups, func.count()).where(*is_listed).group_by(*groups)
            ):
                for counter, value in zip(counts, values, strict=True):
                    counter[value] += count
            kinds, models, owners, stars = counts
            del models[None]
            names = {
                model: db.scalar(select(jobs.c.model_name).where(jobs.c.model_id == model).limit(1)) or model
                for model in models
            }
            trashed = (
                db.scalar(select(func.count()).select_from(listed(db, Query(trashed=True)).subquery())) or 0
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
        # The index has the folder's name together with the file's.
        places = {
            "name": fold_name(asset.filename),
            "folder": words.name,
            "tags": words.tags,
            "prompt": words.prompt,
        }
        for place, folded in places.items():
            left = [term for term in terms if not has_term(folded, term)]
            if not left:
                whole = {"prompt": prompt, "folder": asset.folder or ""}.get(place, "")
                return Match(place, None, _excerpt(whole, terms[0]))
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


def listed(db: Connection, query: Query) -> "Select[int, int]":
    """The number and the run of each asset that the query finds, in its order."""
    column, descends = _ORDERS[query.sort]
    descends ^= query.reverse
    rows = select(assets.c.number, assets.c.run).where(*_conditions(query))
    if query.after is not None:
        rows = rows.where(_following(db, query.after, column, descends))
    order: list[ColumnElement[Any]] = [column] if column is assets.c.number else [column, assets.c.number]
    if terms := terms_of(query.text):
        matching = asset_words.c.asset_words.match(" ".join(f'"{term}"*' for term in terms))
        if column is assets.c.number:
            # The words are in this order, so a first page stops early. The sum makes SQLite start with them.
            rows = rows.where(matching, assets.c.number == asset_words.c.rowid + 0)
            order = [asset_words.c.rowid]
        else:
            rows = rows.where((assets.c.number + 0).in_(select(asset_words.c.rowid).where(matching)))
    elif signs := query.text.strip():
        # Signs such as # and % are not words, and yet names hold them.
        rows = rows.where(assets.c.filename.contains(signs, autoescape=True))
    if descends:
        return rows.order_by(*(each.desc() for each in order))
    return rows.order_by(order[0] if len(order) == 1 else column.asc().nulls_last(), *order[1:])


def _following(
    db: Connection, number: int, column: ColumnElement[Any], descends: bool
) -> ColumnElement[bool]:
    """What comes after the asset with this number."""
    is_later = assets.c.number < number if descends else assets.c.number > number
    if column is assets.c.number:
        return is_later
    if (last := db.execute(select(column).where(assets.c.number == number)).first()) is None:
        raise StudioError("invalid_input", "The last asset of that page is gone. Start from the first page.")
    [value] = last
    if value is None:
        return column.is_(None) & is_later
    is_beyond: ColumnElement[bool] = column < value if descends else column > value
    return or_(is_beyond, and_(column == value, is_later), column.is_(None))


def _conditions(query: Query) -> Iterator[ColumnElement[bool]]:
    # A sum keeps SQLite from choosing an index for that column, and then having to sort all that it finds.
    number = assets.c.number if query.sort in ("newest", "oldest") else assets.c.number + 0
    trashed_at = (
        assets.c.trashed_at + 0 if query.sort == "name" and not query.trashed else assets.c.trashed_at
    )
    yield assets.c.parent_id.is_(None)
    yield trashed_at > 0 if query.trashed else trashed_at.is_(None)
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
        yield number < query.before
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
