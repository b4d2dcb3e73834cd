"""Waiting for a job or a pick, for no longer than the call allows."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from mediastudio.agents.pick import Pick
from mediastudio.endpoint.tool import ToolCall
from mediastudio.jobs.job import Job
from mediastudio.studio.events import Event, JobChanged, PickChanged

T = TypeVar("T", Job, Pick)

HEARTBEAT_SECONDS = 5  # Progress keeps some clients from giving up.
LEAST_GAP = 0.25
REPLY_SECONDS = 0.3  # Kept back for making the reply.


async def wait_for(
    call: ToolCall,
    subject: T,
    seconds: float,
    is_over: Callable[[T], bool],
    words: Callable[[T], str],
    or_until: Callable[[str], Awaitable[object]] | None = None,
) -> T:
    """The subject as it last stood. It must have been read with no await since.

    `or_until` is given its id, and ends the wait by returning.
    """
    deadline = call.began + seconds - min(REPLY_SECONDS, seconds / 4)
    latest = [subject]
    if is_over(subject) or time.monotonic() >= deadline:
        return subject
    over = asyncio.Event()

    def on_event(event: Event) -> None:
        news = _subject_of(event)
        if isinstance(news, type(subject)) and news.id == subject.id:
            latest[0] = news
            if is_over(news):
                over.set()

    endings: list[asyncio.Future[Any]] = [
        asyncio.create_task(ending.wait()) for ending in (over, call.closing, call.hung_up)
    ]
    if or_until:
        endings.append(asyncio.ensure_future(or_until(subject.id)))
    try:
        with call.studio.events.listening(on_event), reporting(call, lambda: words(latest[0])):
            await asyncio.wait(
                endings, timeout=deadline - time.monotonic(), return_when=asyncio.FIRST_COMPLETED
            )
    finally:
        for task in endings:
            task.cancel()
    return latest[0]


@contextmanager
def reporting(call: ToolCall, words: Callable[[], str]) -> Iterator[None]:
    """Sends progress meanwhile, if the client has asked for it."""
    task = asyncio.create_task(_report(call, words))
    try:
        yield
    finally:
        task.cancel()


def _subject_of(event: Event) -> Job | Pick | None:
    if isinstance(event, JobChanged):
        return event.job
    return event.pick if isinstance(event, PickChanged) else None


async def _report(call: ToolCall, words: Callable[[], str]) -> None:
    """Progress is the seconds so far, with no total: it must only rise, and a hosted job reports none."""
    said = ""
    due = 0.0
    while not call.hung_up.is_set():
        if (saying := words()) != said or time.monotonic() >= due:
            said = saying
            due = time.monotonic() + HEARTBEAT_SECONDS
            await call.progress(round(time.monotonic() - call.began, 3), None, saying)
        await asyncio.sleep(LEAST_GAP)
