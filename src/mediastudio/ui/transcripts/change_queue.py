"""Changes that take a moment to work out, made in the order in which the person asked for them."""

import asyncio
from collections.abc import Awaitable, Callable

from mediastudio.errors import StudioError, explain
from mediastudio.ui.studio_link import spawn
from mediastudio.ui.widgets.status_area import StatusArea


class ChangeQueue:
    def __init__(self, status_area: StatusArea) -> None:
        self._status_area = status_area
        self._last: asyncio.Task[None] | None = None

    @property
    def is_busy(self) -> bool:
        return self._last is not None and not self._last.done()

    def add(self, change: Callable[[], Awaitable[object]]) -> None:
        self._last = spawn(self._run(change, after=self._last))

    def then(self, work: Callable[[], object]) -> None:
        """Does `work` once the changes that wait are made, or at once if none does."""

        async def in_turn() -> None:
            work()

        if self.is_busy:
            self.add(in_turn)
        else:
            work()

    async def emptied(self) -> None:
        while self._last and self.is_busy:
            await asyncio.wait([self._last])

    async def _run(self, change: Callable[[], Awaitable[object]], after: asyncio.Task[None] | None) -> None:
        if after and not after.done():
            await asyncio.wait([after])
        try:
            await change()
        except (StudioError, OSError) as error:
            self._status_area.refuse(explain(error).message)
