"""Operations that make one asset from another: derivatives and quick edits."""

import asyncio
import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.derivatives import Offer
from mediastudio.library.library import Library
from mediastudio.library.producers import BUILT_IN_NAME
from mediastudio.media.progress import Report, in_thread, unreported
from mediastudio.studio.events import Events, LibraryChanged
from mediastudio.studio.working import Outcome, Progress, for_each, unwatched


class Conversions:
    def __init__(self, library: Library, events: Events) -> None:
        self._records, self._derivatives, self._edits = library.records, library.derivatives, library.edits
        self._plugins, self._events = library.plugins, events

    async def derivatives(self, asset: Asset) -> list[Asset]:
        return self._records.derivatives_of(asset.id)

    async def offers(self, asset: Asset) -> list[Offer]:
        return await asyncio.to_thread(self._derivatives.offers, asset)

    async def offers_for_any(self, assets: Sequence[Asset]) -> list[Offer]:
        """For a menu: whatever any of them converts to, but the format that it has."""
        found: dict[tuple[str, str], Offer] = {}
        for asset in {
            (each.info.mime_type, PurePath(each.filename).suffix): each for each in assets
        }.values():
            for offer in await self.offers(asset):
                if (
                    not asset.filename.lower().endswith(f".{offer.key.format}")
                    or offer.key.plugin != BUILT_IN_NAME
                ):
                    found.setdefault((offer.key.plugin, offer.name), offer)
        return list(found.values())

    async def plugin_failures(self) -> list[str]:
        return await asyncio.to_thread(self._plugins.failures)

    async def convert(
        self,
        asset_id: str,
        format: str,
        options: Mapping[str, Any] | None = None,
        *,
        plugin: str = "",
        operation: str = "",
        report: Report = unreported,
        maker: str = PERSON,
    ) -> Asset:
        """Makes a derivative. `plugin` and `operation` choose among several producers of one format."""

        def make(checked: Report) -> Asset:
            offer = self._derivatives.offer_for(
                parent := self._records.get(asset_id), format, plugin, operation
            )
            return self._derivatives.create(parent, offer, options or {}, checked, maker)

        return await self._make(make, report)

    async def convert_all(
        self,
        asset_ids: Sequence[str],
        format: str,
        progress: Progress = unwatched,
        *,
        plugin: str = "",
        operation: str = "",
    ) -> Outcome[Asset]:
        async def convert(asset_id: str, report: Report) -> Asset:
            return await self.convert(asset_id, format, plugin=plugin, operation=operation, report=report)

        return await for_each(await asyncio.to_thread(self._records.names_of, asset_ids), convert, progress)

    async def edit(
        self, asset: Asset, name: str, options: Mapping[str, Any], report: Report = unreported
    ) -> Asset:
        """`name` is `crop`, `trim`, `frame` or `sound`."""
        return await self._make(functools.partial(self._edits.make, asset, name, options), report)

    async def add_mask(self, asset: Asset, png: bytes) -> Asset:
        return await self._make(lambda _report: self._edits.add_mask(asset, png), unreported)

    async def _make(self, work: Callable[[Report], Asset], report: Report) -> Asset:
        try:
            return await in_thread(work, report)
        finally:
            self._events.send(LibraryChanged())
