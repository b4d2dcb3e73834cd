"""Operations that say how much room everything takes, and free some. Each removal is planned first."""

import asyncio
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.jobs.job import FOLLOWED
from mediastudio.jobs.records import JobRecords
from mediastudio.library.asset import Asset
from mediastudio.library.library import Library
from mediastudio.library.query import Query
from mediastudio.library.trash import RemovedAssets
from mediastudio.library.usage import Amount, Removable, RemovalPlan, Usage
from mediastudio.store.database import Database
from mediastudio.studio.events import Events, LibraryChanged

MOST_LARGEST = 10
KIND_NAMES = {
    "image": "Pictures",
    "video": "Video",
    "audio": "Sound",
    "document": "Documents",
    "unknown": "Other files",
}
CACHE_NAMES = {
    "segments": "Rendered parts of videos",
    "cards": "Title cards of films",
    "previews": "Thumbnails and waveforms",
    "copies": "Copies for other programs",
}
CACHE_CONSEQUENCE = "All of it is made again when it is needed, so the next render of a film takes longer."


class SpaceUsed(NamedTuple):
    """Sizes are in bytes. Downloaded models are not here, since they lie outside the data folder."""

    kinds: dict[str, Amount]  # The largest first. These include the trash and temporary assets.
    trash: RemovalPlan
    temporary: RemovalPlan
    caches: dict[str, int]
    records: int  # The rest of the data folder: the database without its assets, its snapshot and the logs.
    largest: list[Asset]
    free: int  # On the data folder's disk.

    @property
    def total(self) -> int:
        return sum(amount.size for amount in self.kinds.values()) + sum(self.caches.values()) + self.records


class Storage:
    def __init__(
        self, library: Library, database: Database, folder: DataFolder, jobs: JobRecords, events: Events
    ) -> None:
        self._library = library
        self._usage = Usage(database)
        self._folder = folder
        self._jobs = jobs
        self._events = events
        self._caches = {
            "segments": [folder.segments],
            "cards": [folder.cards],
            "previews": library.files.preview_folders,
            "copies": [library.files.copies_folder],
        }

    async def used(self) -> SpaceUsed:
        return await asyncio.to_thread(self._measure)

    async def plan(self, group: Removable, asset_ids: Collection[str] | None = None) -> RemovalPlan:
        """What removing the whole group would take, or those of its assets that are given."""
        return await asyncio.to_thread(self._usage.plan, group, asset_ids)

    async def remove(self, plan: RemovalPlan, with_valued: bool = False) -> RemovedAssets:
        """Removes for good what the plan names and nothing else, leaving any that has been kept since."""

        def work() -> RemovedAssets:
            # One may have been put to use while the person was reading the plan.
            now = self._usage.plan(plan.group, plan.plain_ids)
            asset_ids = now.plain_ids + (plan.valued_ids if with_valued else [])
            trash = self._library.trash
            return trash.empty(asset_ids) if plan.group == "trash" else trash.remove_temporary(asset_ids)

        try:
            return await asyncio.to_thread(work)
        finally:
            self._events.send(LibraryChanged(affects_jobs=True))

    async def clear_caches(self) -> int:
        """Returns the bytes that it freed. A copy that is in use, or that someone has changed, stays."""
        if any(job.is_local for job in self._jobs.in_states(FOLLOWED)):
            raise StudioError("busy", "A job is using the cache. Clear it once that job has finished.")
        try:
            return await asyncio.to_thread(self._clear_caches)
        finally:
            self._events.send(LibraryChanged(affects_jobs=True))  # An open film then draws its cards again.

    def _measure(self) -> SpaceUsed:
        folder = self._folder
        kinds = self._usage.by_kind()
        others = [
            path
            for path in folder.root.iterdir()
            if path not in (folder.assets, folder.cache, folder.scratch)
        ]
        return SpaceUsed(
            kinds=dict(sorted(kinds.items(), key=lambda pair: -pair[1].size)),
            trash=self._usage.plan("trash"),
            temporary=self._usage.plan("temporary"),
            caches={name: _size_of(folders) for name, folders in self._caches.items()},
            records=max(0, _size_of(others) - self._usage.bytes_in_database()),
            largest=self._library.search.find(Query(sort="size"), MOST_LARGEST),
            free=shutil.disk_usage(folder.root).free,
        )

    def _clear_caches(self) -> int:
        every_folder = [folder for folders in self._caches.values() for folder in folders]
        before = _size_of(every_folder)
        self._library.files.clear_copies()
        # The folders stay, since a thumbnail may be on its way into one.
        for path in _files_in(self._caches["segments"] + self._caches["cards"] + self._caches["previews"]):
            with suppress(OSError):  # Windows does not delete a file that is open.
                Path(path).unlink()
        return max(0, before - _size_of(every_folder))


def _files_in(places: Iterable[Path]) -> Iterator[str]:
    """Texts and not paths, which for 100,000 thumbnails would take longer to build than to look up."""
    for place in places:
        if place.is_file():
            yield str(place)
        for folder, _inner, names in os.walk(place):
            yield from (f"{folder}{os.sep}{name}" for name in names)


def _size_of(places: Iterable[Path]) -> int:
    size = 0
    for path in _files_in(places):
        with suppress(OSError):  # It has been removed meanwhile.
            size += os.lstat(path).st_size
    return size
