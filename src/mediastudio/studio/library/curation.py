"""Operations that mark, delete and clear out assets."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from mediastudio.library.asset import Asset
from mediastudio.library.labels import LabelKind
from mediastudio.library.library import Library
from mediastudio.library.trash import RemovedAssets
from mediastudio.studio.events import AssetChanged, Events, LibraryChanged

T = TypeVar("T")


class Curation:
    def __init__(self, library: Library, events: Events) -> None:
        self._records = library.records
        self._labels = library.labels
        self._trash = library.trash
        self._events = events

    async def set_starred(self, asset_ids: Sequence[str], starred: bool) -> None:
        await self._change(lambda: self._labels.set_starred(asset_ids, starred))

    async def keep(self, asset_ids: Sequence[str]) -> None:
        """Makes temporary assets permanent, with their derivatives and whatever went into them."""
        await self._change(lambda: self._labels.keep(asset_ids))

    async def rename(self, asset_id: str, name: str) -> Asset:
        await self._change(lambda: self._labels.rename(self._records.get(asset_id), name))
        self._events.send(AssetChanged(asset := self._records.get(asset_id)))
        return asset

    async def label(self, asset_ids: Sequence[str], kind: LabelKind, name: str) -> None:
        await self._change(lambda: self._labels.label(asset_ids, kind, name))

    async def unlabel(self, asset_ids: Sequence[str], kind: LabelKind, name: str) -> None:
        await self._change(lambda: self._labels.unlabel(asset_ids, kind, name))

    async def rename_collection(self, old: str, new: str) -> str:
        return await self._change(lambda: self._labels.rename_collection(old, new))

    async def labels_of(self, asset_ids: Sequence[str]) -> list[tuple[LabelKind, str]]:
        return await asyncio.to_thread(self._labels.labels_of, asset_ids)

    async def spelling(self, kind: LabelKind, name: str) -> str:
        return await asyncio.to_thread(self._labels.spelling, kind, name)

    async def delete(self, asset_ids: Sequence[str]) -> None:
        """Moves assets to the trash."""
        await self._change(lambda: self._trash.delete(asset_ids), affects_jobs=True)

    async def undelete(self, asset_ids: Sequence[str]) -> None:
        await self._change(lambda: self._trash.restore(asset_ids), affects_jobs=True)

    async def empty_trash(self, asset_ids: Collection[str] | None = None) -> RemovedAssets:
        return await self._change(lambda: self._trash.empty(asset_ids), affects_jobs=True)

    async def collect_garbage(self, max_age_days: float, dry_run: bool = False) -> RemovedAssets:
        return await self._change(
            lambda: self._trash.collect_garbage(max_age_days, dry_run), affects_jobs=True
        )

    async def _change(self, work: Callable[[], T], affects_jobs: bool = False) -> T:
        try:
            return await asyncio.to_thread(work)
        finally:
            self._events.send(LibraryChanged(affects_jobs))
