"""Operations that carry assets out of the library, and a whole library back in."""

import asyncio
import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.jobs.job import TARGET
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.restored import WAITING, settled_row
from mediastudio.jobs.target_file import target_for
from mediastudio.library.asset import Asset
from mediastudio.library.exporting import RecipePlace
from mediastudio.library.library import Library
from mediastudio.media.progress import Report, in_thread, unreported
from mediastudio.store.database import Database
from mediastudio.studio.batch import Outcome, Progress, for_each, unwatched
from mediastudio.studio.events import Events, LibraryChanged
from mediastudio.studio.free_work import FreeWork

if TYPE_CHECKING:
    from mediastudio.library.backup import BackedUp
    from mediastudio.library.restore import Restored


QUICK_COPY_BYTES = 64 * 2**20  # An unchanged copy of up to this size is over too soon to be worth a job.


class Exports:
    def __init__(
        self, library: Library, database: Database, work: FreeWork, scratch: Path, events: Events
    ) -> None:
        self._work = work
        self._library = library
        self._database = database
        self._scratch = scratch
        self._events = events

    async def save(
        self, asset: Asset, target: Path, recipe: RecipePlace = "none", report: Report = unreported
    ) -> Path:
        """Replaces `target`, converting if its extension does not fit the bytes."""
        if await self._is_quick(asset, target):
            return await in_thread(
                functools.partial(self._library.exporter.save, asset, target, recipe), report
            )
        await self._work.do(await self._quote(asset, target, recipe), report)
        return target

    async def save_into(self, asset: Asset, folder: Path) -> Path:
        """Copies under the asset's own name, numbered if that is taken."""
        return await self.save(asset, next(self._library.exporter.free_paths(asset, folder)))

    async def save_all(
        self,
        asset_ids: Sequence[str],
        folder: Path,
        format: str = "",
        recipe: RecipePlace = "none",
        progress: Progress = unwatched,
        stem: str = "",
    ) -> Outcome[Path]:
        """Like `save_into`. With no `format` or `stem`, each keeps its own."""
        # Each name's count goes on where it stopped, or a thousand namesakes would take a million looks.
        free_paths: dict[str, Iterator[Path]] = {}
        taken: set[Path] = set()  # A job's file is not there until the job has run.
        queued: list[tuple[str, Quote]] = []

        async def save_or_queue(asset_id: str, report: Report) -> Path:
            asset = self._library.records.get(asset_id)
            paths = self._library.exporter.free_paths(asset, folder, format, stem)
            if format:  # What cannot be saved as that must leave no gap in the numbers.
                await asyncio.to_thread(self._library.exporter.check_format, asset, format)
            target = next(path for path in free_paths.setdefault(asset.filename, paths) if path not in taken)
            taken.add(target)
            if await self._is_quick(asset, target):
                return await self.save(asset, target, recipe, report)
            queued.append((asset.filename, await self._quote(asset, target, recipe)))
            return target

        async def as_quoted(quote: Quote) -> Quote:
            return quote

        named = await asyncio.to_thread(self._library.records.names_of, asset_ids)
        planned = await for_each(named, save_or_queue, progress)
        jobs, failures = await self._work.do_each(queued, as_quoted, progress)
        unsaved = {quote.values[TARGET]["path"] for _name, quote in queued} - {
            job.input[TARGET]["path"] for job in jobs
        }
        saved = [path for path in planned.done if str(path.absolute()) not in unsaved]
        return Outcome(saved, planned.failures + failures)

    async def caution_on(self, asset_ids: Sequence[str]) -> str:
        """Why some of these are not cleared for commercial work, or nothing."""
        return await asyncio.to_thread(self._library.records.caution_on, asset_ids) or ""

    async def back_up(self, target: Path, report: Report = unreported) -> "BackedUp":
        """Replaces `target`. What is damaged or missing is named, and all the rest is saved."""
        from mediastudio.library.backup import back_up

        library = self._library
        saving = functools.partial(
            back_up, self._database, library.stores, library.integrity, self._scratch, target
        )
        return await in_thread(saving, report)

    async def restore(self, archive: Path, report: Report = unreported) -> "Restored":
        """Adds what the library lacks and mends what is damaged. Unfinished jobs wait for `jobs.carry_on`."""
        from mediastudio.library.restore import Restorer

        library = self._library
        restorer = Restorer(
            database=self._database,
            stores=library.stores,
            integrity=library.integrity,
            index=library.index,
            scratch=self._scratch,
            settle=settled_row,
            waiting=WAITING,
        )
        try:
            return await in_thread(functools.partial(restorer.restore, archive), report)
        finally:
            self._events.send(LibraryChanged(affects_jobs=True))

    async def _is_quick(self, asset: Asset, target: Path) -> bool:
        is_small = asset.size <= QUICK_COPY_BYTES
        return is_small and await asyncio.to_thread(self._library.exporter.is_plain_copy, asset, target)

    async def _quote(self, asset: Asset, target: Path, recipe: RecipePlace) -> Quote:
        return await self._work.quote(
            "export", {"asset": asset.id, TARGET: target_for(target), "recipe": recipe}
        )
