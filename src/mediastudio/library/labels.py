"""The person's labels on assets: stars, tags, collections and names."""

import unicodedata
from collections.abc import Sequence
from typing import Literal

from sqlalchemy import Connection, func, literal, select

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.family import heads_of, inherit_labels, keep, keep_results
from mediastudio.library.index import SearchIndex
from mediastudio.library.names import clean_name
from mediastudio.library.records import batches
from mediastudio.store.database import Database, among
from mediastudio.store.name_order import sort_name
from mediastudio.store.tables import assets, labels

LabelKind = Literal["tag", "collection"]

LONGEST_LABEL = 100


class AssetLabels:
    def __init__(self, database: Database, index: SearchIndex) -> None:
        self._database = database
        self._index = index

    def set_starred(self, asset_ids: Sequence[str], starred: bool) -> None:
        for batch in batches(asset_ids):
            with self._database.write() as db:
                db.execute(assets.update().where(among(assets.c.id, batch)).values(starred=starred))
                keep(db, batch if starred else ())

    def keep(self, asset_ids: Sequence[str]) -> None:
        with self._database.write() as db:
            keep(db, asset_ids)

    def keep_results_of(self, job_id: str) -> None:
        """Keeps what an agent's job has made so far, and whatever it goes on to make."""
        with self._database.write() as db:
            keep_results(db, job_id)

    def rename(self, asset: Asset, name: str) -> None:
        """Renames an asset. Its extension is mended if it would not suit the content."""
        if not name.strip():
            raise StudioError("invalid_input", "A name cannot be empty.")
        filename = clean_name(name.strip().replace("/", "-").replace("\\", "-"), asset.info.mime_type)
        with self._database.write() as db:
            row = assets.update().where(assets.c.id == asset.id)
            db.execute(row.values(filename=filename, sort_name=sort_name(filename)))
            self._index.refresh(db, [asset.id])

    def label(self, asset_ids: Sequence[str], kind: LabelKind, name: str) -> None:
        """A derivative's label goes on its parent, where the grid can find it. What is labelled is kept."""
        name = self.spelling(kind, name)
        for batch in batches(asset_ids):
            with self._database.write() as db:
                heads = heads_of(db, batch)
                rows = select(literal(kind), literal(name), assets.c.id).where(among(assets.c.id, heads))
                db.execute(labels.insert().prefix_with("OR IGNORE").from_select([*labels.c], rows))
                keep(db, heads)
                self._relabelled(db, kind, heads)

    def inherit(self, made: Asset, source_ids: Sequence[str]) -> None:
        """Gives a job's result the tags and collections that all of its sources have."""
        with self._database.write() as db:
            inherit_labels(db, made, source_ids)
            self._index.refresh_tags(db, [made.id])

    def unlabel(self, asset_ids: Sequence[str], kind: LabelKind, name: str) -> None:
        named = (labels.c.kind == kind, labels.c.name == self.spelling(kind, name))
        for batch in batches(asset_ids):
            with self._database.write() as db:
                heads = heads_of(db, batch)
                db.execute(labels.delete().where(*named, among(labels.c.asset_id, heads)))
                self._relabelled(db, kind, heads)

    def rename_collection(self, old: str, new: str) -> str:
        """Renames a collection, or merges it into one that has the new name. Returns the name as spelled."""
        old = self.spelling("collection", old)
        known = self.spelling("collection", new)
        new = _cleaned("collection", new) if known == old else known  # It may change its own case.
        if new != old:
            members = (labels.c.kind == "collection", labels.c.name == old)
            with self._database.write() as db:
                db.execute(labels.update().prefix_with("OR REPLACE").where(*members).values(name=new))
        return new

    def labels_of(self, asset_ids: Sequence[str]) -> list[tuple[LabelKind, str]]:
        """The labels that any of these assets has."""
        with self._database.read() as db:
            is_theirs = among(labels.c.asset_id, heads_of(db, asset_ids))
            query = select(labels.c.kind, labels.c.name).where(is_theirs).distinct()
            return [(kind, name) for kind, name in db.execute(query.order_by(func.lower(labels.c.name)))]

    def spelling(self, kind: LabelKind, name: str) -> str:
        """`Sunset` and `#sunset` are one label, spelled as it first was."""
        name = _cleaned(kind, name)
        with self._database.read() as db:
            known = db.scalars(select(labels.c.name).where(labels.c.kind == kind).distinct()).all()
        return next((other for other in known if other.casefold() == name.casefold()), name)

    def _relabelled(self, db: Connection, kind: LabelKind, asset_ids: set[str]) -> None:
        if kind == "tag":
            self._index.refresh_tags(db, asset_ids)


def _cleaned(kind: LabelKind, name: str) -> str:
    kept = (c for c in name if c.isspace() or unicodedata.category(c) not in ("Cc", "Cs"))
    visible = " ".join("".join(kept).split())
    name = unicodedata.normalize("NFC", visible.lstrip("# ") if kind == "tag" else visible)
    if not 0 < len(name) <= LONGEST_LABEL:
        raise StudioError("invalid_input", f"A {kind} needs a name of 1 to {LONGEST_LABEL} characters.")
    return name
