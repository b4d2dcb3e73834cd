"""How long a call's work lasts: beyond its caller's hanging up, but not beyond the endpoint's closing."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from mediastudio.endpoint.limits import MOST_AT_ONCE
from mediastudio.endpoint.refusals import stopping
from mediastudio.errors import StudioError

T = TypeVar("T")

LAST_SECONDS = 2  # Less than the listener's grace, so that each call still gets a reply of its own.


class InflightCalls:
    def __init__(self, closing: asyncio.Event) -> None:
        self._closing = closing
        self._agents: dict[asyncio.Task[Any], str] = {}
        self._timeouts: set[asyncio.Timeout] = set()
        self._deadline: float | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        watching = asyncio.create_task(self._set_deadline_on_closing())
        try:
            yield
        finally:
            tasks = [watching, *self._agents]
            for task in tasks:
                _stop(task)
            await asyncio.gather(*tasks, return_exceptions=True)

    @asynccontextmanager
    async def until_closed(self) -> AsyncIterator[None]:
        timeout = asyncio.timeout_at(self._deadline)
        try:
            async with timeout:
                self._timeouts.add(timeout)
                yield
        except TimeoutError:
            if timeout.expired():
                raise stopping() from None
            raise
        finally:
            self._timeouts.discard(timeout)

    async def run_to_end(self, agent: str, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Canceling this leaves the work running, unless the endpoint is closing."""
        if [*self._agents.values()].count(agent) >= MOST_AT_ONCE:
            message = f"An agent can have {MOST_AT_ONCE} calls under way, with those that it hung up on."
            raise StudioError("rate_limited", message, retryable=True)
        task = asyncio.create_task(work())
        self._agents[task] = agent
        task.add_done_callback(self._agents.pop)
        try:
            return await asyncio.shield(task)
        finally:
            if self._closing.is_set():  # Its caller is told to call again, so it must not also go on.
                _stop(task)

    async def _set_deadline_on_closing(self) -> None:
        await self._closing.wait()
        self._deadline = asyncio.get_running_loop().time() + LAST_SECONDS
        for timeout in self._timeouts:
            timeout.reschedule(self._deadline)


def _stop(task: asyncio.Task[Any]) -> None:
    if not task.cancelling():  # A second cancel would cut its cleaning up short.
        task.cancel()
