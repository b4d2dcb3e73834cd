"""Checking the whole library, and listing stored files that no asset names. These methods block."""

import dataclasses
import datetime
import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import select

from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset, new_asset_id
from mediastudio.library.index import SearchIndex
from mediastudio.library.integrity import HOW_TO_MEND, Integrity
from mediastudio.library.names import clean_name
from mediastudio.library.recipes import caution_in, read_recipe
from mediastudio.library.records import AssetRecords, batches, insert_asset
from mediastudio.library.released_content import released_hashes
from mediastudio.library.sniffing import Sniffer
from mediastudio.library.stores import Stores
from mediastudio.media.info import MediaInfo
from mediastudio.media.progress import Report, part_of, unreported
from mediastudio.store.database import Database
from mediastudio.store.tables import assets, labels

log = logging.getLogger(__name__)

RECOVERED_COLLECTION = "Recovered"

_UNKNOWN_TYPE = MediaInfo("application/octet-stream")
_RECOVERED_AT_ONCE = 100


class UnlistedFile(NamedTuple):
    """Stored bytes that no asset names, and that the library did not give up on purpose."""

    sha256: str
    size: int
    mode: str
    stored_at: float


class Verification(NamedTuple):
    checked: int  # Assets, with derivatives and the trash.
    damaged: list[Asset]
    missing: list[Asset]
    unlisted: list[UnlistedFile]  # As found, before any repair.
    recovered: list[Asset]

    @property
    def is_whole(self) -> bool:
        return not self.damaged and not self.missing

    @property
    def sentence(self) -> str:
        checked = f"Checked {counted(self.checked, 'asset')}"
        if self.is_whole:
            return f"{checked}: nothing is damaged or missing."
        found = {"damaged": self.damaged, "missing": self.missing}
        counts = " and ".join(f"{len(listed):,} {word}" for word, listed in found.items() if listed)
        first = [*self.damaged, *self.missing][0]
        return f"{checked} and found {counts}, such as {first.filename}. {HOW_TO_MEND}"


def recovered_sentence(count: int) -> str:
    return f"Recovered {counted(count, 'unlisted file')} into the collection {RECOVERED_COLLECTION}."


class Verifier:
    def __init__(
        self,
        database: Database,
        stores: Stores,
        integrity: Integrity,
        index: SearchIndex,
        sniffer: Sniffer,
        scratch: Path,
    ) -> None:
        self._database = database
        self._records = AssetRecords(database)
        self._stores = stores
        self._integrity = integrity
        self._index = index
        self._sniffer = sniffer
        self._scratch = scratch

    def verify(self, repair: bool = False, report: Report = unreported) -> Verification:
        """Hashes each content once. Work may go on meanwhile."""
        listed = self._records.where()
        unlisted = self.unlisted()
        contents = {(asset.mode, asset.sha256): asset for asset in listed}
        listed_bytes = sum(asset.size for asset in contents.values())
        unlisted_bytes = sum(file.size for file in unlisted) if repair else 0
        overall = part_of(report, listed_bytes + unlisted_bytes)

        done = 0
        verdicts = {}
        for key, asset in contents.items():
            overall(done)
            verdicts[key] = self._integrity.examine(asset, _share(overall, done, asset.size))
            done += asset.size
        recovered = self._recover(unlisted, _share(overall, done, unlisted_bytes)) if repair else []

        # The rows are read again, so that an asset which was removed meanwhile is not called missing.
        suspects = self._records.with_ids([a.id for a in listed if verdicts[a.mode, a.sha256]])
        faulty = [dataclasses.replace(a, damage=verdicts.get((a.mode, a.sha256))) for a in suspects]
        faulty += recovered
        return Verification(
            checked=len(listed) + len(recovered),
            damaged=[asset for asset in faulty if asset.damage == "damaged"],
            missing=[asset for asset in faulty if asset.damage == "missing"],
            unlisted=unlisted,
            recovered=recovered,
        )

    def unlisted(self) -> list[UnlistedFile]:
        """The stored files that no asset names, the oldest first. No file is read."""
        with self._stores.lock:
            with self._database.read() as db:
                known = {*db.scalars(select(assets.c.sha256)), *released_hashes(db)}
            found = {
                stored.sha256: UnlistedFile(stored.sha256, stored.size, mode, stored.stored_at)
                for mode, store in self._stores.by_mode.items()
                for stored in store.contents()
                if stored.sha256 not in known
            }
        return sorted(found.values(), key=lambda file: file.stored_at)

    def recover_unlisted(self, report: Report = unreported) -> list[Asset]:
        """Makes an asset of each unlisted file. It reads only those files, and is safe to stop."""
        return self._recover(self.unlisted(), report)

    def _recover(self, unlisted: Sequence[UnlistedFile], report: Report) -> list[Asset]:
        overall = part_of(report, sum(file.size for file in unlisted))
        done = 0
        recovered = []
        for batch in batches(unlisted, _RECOVERED_AT_ONCE):
            described = []
            for file in batch:
                overall(done)
                described.append(self._describe(file, _share(overall, done, file.size)))
                done += file.size
            recovered += self._insert([asset for asset in described if asset.damage != "missing"])
        return recovered

    def _describe(self, file: UnlistedFile, report: Report) -> Asset:
        """A damaged file is listed too, marked as such, since it may be all that is left."""
        stem = f"recovered-{datetime.date.fromtimestamp(file.stored_at)}-{file.sha256[:8]}"
        asset = Asset(
            id=new_asset_id(),
            filename=stem,
            info=_UNKNOWN_TYPE,
            size=file.size,
            sha256=file.sha256,
            mode=file.mode,
            created_at=file.stored_at,
        )
        asset = dataclasses.replace(asset, damage=self._integrity.examine(asset, report))
        store = self._stores[file.mode]
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            try:
                if (path := store.file(file.sha256)) is None:
                    store.place(file.sha256, path := Path(folder, stem))
                info = self._sniffer.identify(path, stem)
                recipe = read_recipe(path, info)
            except (StudioError, OSError) as error:
                log.info("The type of %s is not known: %s", file.sha256, error)
                return asset
        caution = caution_in(recipe)
        filename = clean_name(stem, info.mime_type)
        return dataclasses.replace(asset, filename=filename, info=info, recipe=recipe, caution=caution)

    def _insert(self, described: Sequence[Asset]) -> list[Asset]:
        inserted = []
        with self._stores.lock, self._database.write() as db:
            for asset in described:
                if db.scalar(select(assets.c.id).where(assets.c.sha256 == asset.sha256).limit(1)):
                    continue  # An import or a restore has listed it meanwhile.
                inserted.append(insert_asset(db, asset))
                db.execute(
                    labels.insert().values(kind="collection", name=RECOVERED_COLLECTION, asset_id=asset.id)
                )
            self._index.refresh(db, [asset.id for asset in inserted])
        return inserted


def _share(overall: Report, before: int, size: int) -> Report:
    """Turns the fraction done of one piece of work into the bytes done of all of it."""
    return lambda fraction: overall(before + fraction * size)
