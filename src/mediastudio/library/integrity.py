"""Finding that an asset's stored bytes are damaged or missing, and recording it. These methods block."""

import hashlib
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from sqlalchemy import select

from mediastudio.errors import DatabaseDamaged, DiskFull, StudioError
from mediastudio.library.asset import Asset, Damage
from mediastudio.library.disk import CHUNK
from mediastudio.library.stores import Stores
from mediastudio.media.progress import Report, part_of, unreported
from mediastudio.store.database import Database
from mediastudio.store.tables import assets

# Hashing this much takes a moment, so a file of this size is checked whenever it is read.
SMALL_BYTES = 16 * 2**20
# For this long, a larger file that was found whole is trusted unless the file system shows a change.
TRUSTED_SECONDS = 3600

HOW_TO_MEND = "Import the original file again, or restore a backup that has it."
_WHAT_IS_WRONG = {
    "damaged": "is damaged: its stored bytes have been changed, cut short or cannot be read",
    "missing": "is missing: its stored bytes are gone",
}


class AssetDamaged(StudioError):
    def __init__(self, filename: str, damage: Damage) -> None:
        super().__init__(f"asset_{damage}", damage_sentence(filename, damage))
        self.damage = damage


def damage_sentence(filename: str, damage: Damage) -> str:
    return f"{filename} {_WHAT_IS_WRONG[damage]}. {HOW_TO_MEND}"


class _FoundWhole(NamedTuple):
    version: Hashable
    at: float


class Integrity:
    def __init__(self, database: Database, stores: Stores) -> None:
        self._database = database
        self._stores = stores
        self._found_whole: dict[str, _FoundWhole] = {}
        # The parts of one long recording ask at the same moment, and only the first should hash it.
        self._hashing: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        # Each is given an asset whose recorded damage has changed, and may be called in any thread.
        self.listeners: list[Callable[[Asset], None]] = []

    def require_whole(self, asset: Asset, report: Report = unreported) -> None:
        """Raises `AssetDamaged` unless the stored bytes match their hash."""
        if asset.size <= SMALL_BYTES:
            damage = self.examine(asset, report)
        else:
            with self._hashing[asset.sha256]:
                damage = None if self._is_trusted(asset) else self.examine(asset, report)
        if damage:
            raise AssetDamaged(asset.filename, damage)

    def require_playable(self, asset: Asset) -> None:
        """Like `require_whole`, but a large file only has its size checked, so that it opens at once."""
        is_suspect = asset.damage or self._stores[asset.mode].size(asset.sha256) != asset.size
        if is_suspect or asset.size <= SMALL_BYTES:
            self.require_whole(asset)

    def examine(
        self, asset: Asset, report: Report = unreported, copy_to: Callable[[bytes], object] | None = None
    ) -> Damage | None:
        """Reads all of the stored bytes and records what it finds. `copy_to` is given them in chunks."""
        store = self._stores[asset.mode]
        version = store.version(asset.sha256)
        damage = self._read(asset, part_of(report, asset.size), copy_to)
        if store.version(asset.sha256) != version:
            return damage  # An import or a restore has replaced the file, so this verdict is out of date.
        if damage:
            self._found_whole.pop(asset.sha256, None)
        elif asset.size > SMALL_BYTES:
            self._found_whole[asset.sha256] = _FoundWhole(version, time.monotonic())
        self._record(asset, damage)
        return damage

    def _is_trusted(self, asset: Asset) -> bool:
        found = self._found_whole.get(asset.sha256)
        if found is None or time.monotonic() - found.at > TRUSTED_SECONDS:
            return False
        return found.version == self._stores[asset.mode].version(asset.sha256)

    def _read(self, asset: Asset, report: Report, copy_to: Callable[[bytes], object] | None) -> Damage | None:
        try:
            source = self._stores[asset.mode].open(asset.sha256)
        except (DatabaseDamaged, PermissionError, IsADirectoryError):
            return "damaged"  # One bad page or file must not stop a backup of all the rest.
        except StudioError as error:
            if error.code != "asset_missing":
                raise
            return "missing"
        digest = hashlib.sha256()
        with source:
            while True:
                try:
                    chunk = source.read(CHUNK)
                except OSError:  # A failing disk. An error in writing the copy is not damage, and is raised.
                    return "damaged"
                if not chunk:
                    return None if digest.hexdigest() == asset.sha256 else "damaged"
                digest.update(chunk)
                if copy_to:
                    copy_to(chunk)
                report(source.tell())

    def _record(self, asset: Asset, damage: Damage | None) -> None:
        """Records the verdict on every asset that has these bytes."""
        outdated = (
            assets.c.sha256 == asset.sha256,
            assets.c.mode == asset.mode,
            assets.c.damage.is_distinct_from(damage),
        )
        with self._database.read() as db:
            if db.scalar(select(assets.c.id).where(*outdated).limit(1)) is None:
                return
        try:
            with self._database.write() as db:
                db.execute(assets.update().where(*outdated).values(damage=damage))
        except (DiskFull, DatabaseDamaged):
            return  # Neither must stop a backup to another disk. The caller still hears of the damage.
        for listener in self.listeners:
            listener(asset)
