"""Running blocking work in a thread, with progress and cancel, for one file or for many."""

import asyncio
import functools
import logging
import threading
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from mediastudio.errors import StudioError, explain
from mediastudio.media.progress import Report, part_of, unreported

T = TypeVar("T")
R = TypeVar("R")

log = logging.getLogger(__name__)

Progress = Callable[[str, float], None]  # Words and a fraction. It may be called from any thread.


def unwatched(_text: str, _fraction: float) -> None:
    """For work that nobody watches."""


class Failure(NamedTuple):
    name: str
    error: StudioError


class Outcome(NamedTuple, Generic[R]):
    done: list[R]
    failures: list[Failure]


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


async def for_each(
    items: Sequence[tuple[str, T]], work: Callable[[T, Report], Awaitable[R]], progress: Progress
) -> Outcome[R]:
    """Each item comes with its name. One that fails is recorded, and the rest go on."""
    outcome: Outcome[R] = Outcome([], [])
    for number, (name, item) in enumerate(items):
        words = f"{number + 1:,} of {len(items):,}: {name}" if len(items) > 1 else name
        (report := part_of(functools.partial(progress, words), len(items), number))(0)
        try:
            outcome.done.append(await work(item, report))
        except Exception as error:
            log.info("%s failed: %s", name, error, exc_info=not isinstance(error, StudioError | OSError))
            outcome.failures.append(Failure(name, explain(error)))
    return outcome
