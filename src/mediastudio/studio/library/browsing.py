"""Operations that find assets and say where they came from."""

import asyncio
import functools
from collections.abc import Callable, Collection, Hashable
from typing import TYPE_CHECKING, TypeVar

from mediastudio.library.asset import Asset
from mediastudio.library.library import Library
from mediastudio.library.query import Facets, Match, Query
from mediastudio.store.database import Database

if TYPE_CHECKING:
    from mediastudio.library.lineage import Lineage
    from mediastudio.library.listing import Listing


T = TypeVar("T")


class Browsing:
    def __init__(self, library: Library, database: Database) -> None:
        self._search = library.search
        self._records = library.records
        self._database = database

    async def find(self, query: Query, limit: int = 50) -> list[Asset]:
        """The matching assets in the query's order. For the next page, give the last number as `after`."""
        return [*await self._recall(self._search.find, query, limit)]

    async def listing(self, query: Query, grouped: bool, limit: int | None = None) -> "Listing":
        def read() -> "Listing":
            from mediastudio.library.listing import Listing

            return Listing(*self._search.listing(query, limit), grouped)

        return await asyncio.to_thread(read)

    async def numbered(self, numbers: Collection[int]) -> list[Asset]:
        return await asyncio.to_thread(self._records.with_numbers, numbers)

    async def ids_of(self, numbers: Collection[int]) -> list[str]:
        return await asyncio.to_thread(self._records.ids_of, numbers)

    async def matches(self, found: Collection[Asset], text: str, excerpts: bool = True) -> dict[str, Match]:
        return dict(await self._recall(self._search.matches, tuple(found), text, excerpts))

    async def facets(self) -> Facets:
        return await asyncio.to_thread(self._search.facets)

    async def lineage(self, asset: Asset) -> "Lineage":
        from mediastudio.library.lineage import lineage_of

        return await asyncio.to_thread(lineage_of, self._database, asset)

    async def _recall(self, read: Callable[..., T], *arguments: Hashable) -> T:
        """Calls `read` in a thread, unless its answer is remembered, when the hop would be the main cost."""
        recall = functools.partial(
            self._database.remembered, key := (read, *arguments), lambda: read(*arguments)
        )
        return recall() if self._database.remembers(key) else await asyncio.to_thread(recall)
