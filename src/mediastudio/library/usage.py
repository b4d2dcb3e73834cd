"""How much room the assets take, and what removing some would free and lose. These methods block."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Literal, NamedTuple

from sqlalchemy import Connection, Text, cast, func, select

from mediastudio.library.amounts import counted, first_few, size_text
from mediastudio.library.family import heads_of, with_derivatives
from mediastudio.library.records import WAS_PAID_FOR
from mediastudio.library.trash import needed_assets, unshared_sizes
from mediastudio.store.database import Database, among
from mediastudio.store.tables import asset_bytes, assets, documents, jobs

Removable = Literal["trash", "temporary"]

_ASSET_IDS = re.compile(r"ast_[0-9a-f]{16}")
_DOCUMENT_KINDS = ("film", "workflow", "script")  # Those that name assets, and yet do not hold them back.


class Amount(NamedTuple):
    files: int
    size: int


class RemovalPlan(NamedTuple):
    """What removing would take. A *valued* asset was paid for, or is used by a film, workflow or script."""

    group: Removable
    plain_ids: list[str]
    valued_ids: list[str]
    plain_size: int  # What the plain ones free by themselves.
    whole_size: int  # What all free together.
    paid: int
    used: int
    users: list[str]  # Such as `the film “Harbour”`.
    held: int  # These never go.

    def ids(self, with_valued: bool) -> list[str]:
        return self.plain_ids + self.valued_ids if with_valued else self.plain_ids

    def size(self, with_valued: bool) -> int:
        return self.whole_size if with_valued else self.plain_size

    @property
    def valued_words(self) -> str:
        parts = [counted(self.paid, "paid result")] if self.paid else []
        if self.used:
            parts.append(f"{counted(self.used, 'asset')} used by {first_few(self.users, 3)}")
        return ", and ".join(parts)

    def sentence(self, with_valued: bool) -> str:
        """What will go and what will stay, to be shown before anything is removed."""
        sentences = ["Nothing will be removed."]
        if count := len(self.ids(with_valued)):
            freed = size_text(self.size(with_valued))
            sentences = [f"This removes {counted(count, 'asset')} for good, and frees {freed}."]
        if self.valued_ids:
            sentences.append(f"{'That includes' if with_valued else 'It keeps'} {self.valued_words}.")
        if self.held:
            link = ", a live link" if self.group == "temporary" else ""
            needs = f"an unfinished job, a voice{link} or your saved logo needs"
            sentences.append(f"It always keeps {counted(self.held, 'asset')} that {needs}.")
        return " ".join(sentences)


class Usage:
    def __init__(self, database: Database) -> None:
        self._database = database

    def by_kind(self) -> dict[str, Amount]:
        """With derivatives and the trash. Equal bytes are stored once, and so count once."""
        contents = select(assets.c.kind, assets.c.size, func.count().label("files"))
        each = contents.group_by(assets.c.sha256).subquery()
        sums = select(each.c.kind, func.sum(each.c.files), func.sum(each.c.size)).group_by(each.c.kind)
        with self._database.read() as db:
            return {kind: Amount(files, size) for kind, files, size in db.execute(sums)}

    def bytes_in_database(self) -> int:
        with self._database.read() as db:
            return db.scalar(select(func.sum(func.length(asset_bytes.c.content)))) or 0

    def plan(self, group: Removable, asset_ids: Collection[str] | None = None) -> RemovalPlan:
        """For the whole group, or for those of its assets that are given."""
        is_temporary = assets.c.temporary & assets.c.trashed_at.is_(None)
        members = select(assets.c.id).where(
            assets.c.parent_id.is_(None), assets.c.trashed_at > 0 if group == "trash" else is_temporary
        )
        if asset_ids is not None:
            members = members.where(among(assets.c.id, asset_ids))
        with self._database.read() as db:
            chosen = set(db.scalars(members))
            held = chosen & needed_assets(db, for_links=group == "temporary")
            chosen -= held
            results = select(assets.c.id).join_from(assets, jobs).where(among(assets.c.id, chosen))
            paid = set(db.scalars(results.where(WAS_PAID_FOR)))
            uses = _uses_of(db, chosen) if chosen else {}
            used = set[str]().union(*uses.values())
            plain = chosen - paid - used
            return RemovalPlan(
                group=group,
                plain_ids=sorted(plain),
                valued_ids=sorted(paid | used),
                plain_size=_freed_by(db, plain),
                whole_size=_freed_by(db, chosen),
                paid=len(paid),
                used=len(used),
                users=sorted(uses),
                held=len(held),
            )


def _freed_by(db: Connection, asset_ids: set[str]) -> int:
    return sum(unshared_sizes(db, with_derivatives(db, asset_ids)).values())


def _uses_of(db: Connection, asset_ids: set[str]) -> dict[str, set[str]]:
    """For each film, workflow or script, in words: those of the assets that it uses."""
    uses: dict[str, set[str]] = defaultdict(set)
    title = func.coalesce(
        *(func.json_extract(documents.c.body, path) for path in ("$.film.name", "$.workflow.name", "$.title"))
    )
    stored = select(documents.c.kind, title, cast(documents.c.body, Text))
    for kind, name, text in db.execute(stored.where(documents.c.kind.in_(_DOCUMENT_KINDS))):
        if named := heads_of(db, _ASSET_IDS.findall(text)) & asset_ids:
            uses[f"the {kind} “{name}”" if name else f"a {kind}"] |= named
    # A shot, a cell or a line finds its take by the job, and no longer uses one that is in the trash.
    takes = select(assets.c.id, jobs.c.run_name, jobs.c.task).join_from(assets, jobs)
    is_take = (jobs.c.step.is_not(None) | (jobs.c.task == "speak")) & assets.c.trashed_at.is_(None)
    for asset_id, run_name, task in db.execute(takes.where(among(assets.c.id, asset_ids), is_take)):
        unnamed = "a script" if task == "speak" else "a run of steps"
        uses[f"“{run_name}”" if run_name else unnamed].add(asset_id)
    return uses
