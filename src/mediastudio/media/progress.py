"""How blocking work tells how far it has come, and is stopped."""

import asyncio
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# It raises once the work has been canceled, which is how work in a thread is stopped.
Report = Callable[[float], None]


def unreported(_done: float) -> None:
    """For work that nobody watches."""


def part_of(report: Report, whole: float, before: float = 0) -> Report:
    """Takes amounts such as bytes or seconds, and reports them as a fraction of `whole`."""
    return lambda done: report(min(1, (before + done) / whole) if whole else 0)


class _Stopped(BaseException):
    """Not an Exception, so that no producer takes it for a failure."""


async def in_thread(work: Callable[[Report], T], report: Report = unreported) -> T:
    """Canceling this stops `work` at its next report, and waits until it has cleaned up."""
    stop = threading.Event()

    def checked(done: float) -> None:
        if stop.is_set():
            raise _Stopped
        report(done)

    running = asyncio.get_running_loop().run_in_executor(None, work, checked)
    try:
        await asyncio.wait([running])
    except asyncio.CancelledError:
        stop.set()
        await asyncio.gather(running, return_exceptions=True)
        raise
    return running.result()
