"""Operations that carry assets out of the library, and a whole library back in."""

import asyncio
import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.jobs.restored import WAITING, settled_row
from mediastudio.library.asset import Asset
from mediastudio.library.exporting import RecipePlace
from mediastudio.library.library import Library
from mediastudio.media.progress import Report, in_thread, unreported
from mediastudio.store.database import Database
from mediastudio.studio.events import Events, LibraryChanged
from mediastudio.studio.working import Outcome, Progress, for_each, unwatched

if TYPE_CHECKING:
    from mediastudio.library.backup import BackedUp
    from mediastudio.library.restore import Restored


class Exports:
    def __init__(self, library: Library, database: Database, scratch: Path, events: Events) -> None:
        self._library, self._database, self._scratch, self._events = library, database, scratch, events

    async def save(
        self, asset: Asset, target: Path, recipe: RecipePlace = "none", report: Report = unreported
    ) -> Path:
        """Replaces `target`, converting if its extension does not fit the bytes."""
        return await in_thread(functools.partial(self._library.exporter.save, asset, target, recipe), report)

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
        free: dict[str, Iterator[Path]] = {}

        async def save(asset_id: str, report: Report) -> Path:
            asset = self._library.records.get(asset_id)
            paths = free.setdefault(
                asset.filename, self._library.exporter.free_paths(asset, folder, format, stem)
            )
            return await self.save(asset, next(paths), recipe, report)

        return await for_each(
            await asyncio.to_thread(self._library.records.names_of, asset_ids), save, progress
        )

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
            self._database,
            library.stores,
            library.integrity,
            library.index,
            self._scratch,
            settled_row,
            WAITING,
        )
        try:
            return await in_thread(functools.partial(restorer.restore, archive), report)
        finally:
            self._events.send(LibraryChanged(affects_jobs=True))
