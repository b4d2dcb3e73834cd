"""Agents' recent conversions, so that the same call again joins its work or finds the result."""

import asyncio
import json
from typing import Any

from mediastudio.library.asset import Asset
from mediastudio.studio.conversions import Conversions

MOST_REMEMBERED = 500


class Conversion:
    def __init__(self, maker: str, parent: Asset, format: str, options: dict[str, Any], plugin: str) -> None:
        self._maker, self._parent, self._format = maker, parent, format
        self._options, self._plugin = options, plugin
        self._turn, self._done = asyncio.Lock(), 0.0
        self._made: Asset | None = None

    @property
    def key(self) -> str:
        about = (self._maker, self._parent.id, self._parent.sha256, self._format, self._options, self._plugin)
        return json.dumps(about, sort_keys=True)

    def words(self) -> str:
        return f"Converting {self._parent.filename}: {self._done:.0%}"

    async def result(self, conversions: Conversions) -> Asset:
        async with self._turn:
            for asset in await conversions.derivatives(self._parent):
                if self._made and (asset.id, asset.sha256) == (self._made.id, self._made.sha256):
                    return asset
            self._report(0)
            wanted = (self._parent.id, self._format, self._options)
            self._made = await conversions.convert(
                *wanted, plugin=self._plugin, report=self._report, maker=self._maker
            )
            return self._made

    def _report(self, done: float) -> None:
        self._done = done


class RecentConversions:
    def __init__(self) -> None:
        self._known: dict[str, Conversion] = {}  # The least lately asked for first.

    def like(self, wanted: Conversion) -> Conversion:
        """An earlier one that is the same, or else this one."""
        found = self._known[wanted.key] = self._known.pop(wanted.key, wanted)
        if len(self._known) > MOST_REMEMBERED:
            del self._known[next(iter(self._known))]
        return found
