"""Letting requests in one at a time, and the window first.

The window and the endpoint share one interpreter. With fifty requests under way together, each of the many
small steps of a repaint would wait behind them.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

TURN_SECONDS = 0.04  # A request that takes longer is waiting for something, and gives up its place.
# With these two, a busy window delays a request by 100 ms at most.
WINDOW_CHECKS = 50
WINDOW_CHECK_SECONDS = 0.002

Post = Callable[[Callable[[], None]], None]


class Throttle:
    def __init__(self, on_window_thread: Post) -> None:
        self._post = on_window_thread
        self._lock = asyncio.Lock()
        self._window_answered = threading.Event()
        self._window_answered.set()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        await self._lock.acquire()
        is_held = True

        def give_up() -> None:
            nonlocal is_held
            if is_held:
                is_held = False
                self._lock.release()

        try:
            await self._let_window_finish()
            asyncio.get_running_loop().call_later(TURN_SECONDS, give_up)
            yield
        finally:
            give_up()

    async def _let_window_finish(self) -> None:
        """Each turn posts a message to the window, which is busy until it has handled that."""
        for _ in range(WINDOW_CHECKS):
            if self._window_answered.is_set():
                self._window_answered.clear()
                self._post(self._window_answered.set)
                return
            await asyncio.sleep(WINDOW_CHECK_SECONDS)
