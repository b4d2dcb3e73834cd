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
POLL_SECONDS = 0.25
REPLY_SECONDS = 0.3  # Kept back for making the reply.


async def wait_for(
    call: ToolCall,
    subject: T,
    seconds: float,
    *,
    is_over: Callable[[T], bool],
    describe: Callable[[T], str],
    or_until: Callable[[str], Awaitable[object]] | None = None,
) -> T:
    """Returns the job or the pick as it last stood.

    The caller must not await between reading `subject` and this call, or an event could be missed.
    `describe` gives the message for progress. `or_until` is given the subject's id, and ends the wait by
    returning.
    """
    deadline = _deadline(call, seconds)
    latest = subject
    if is_over(subject) or time.monotonic() >= deadline:
        return subject
    over = asyncio.Event()

    def on_event(event: Event) -> None:
        nonlocal latest
        news = _subject_of(event)
        if isinstance(news, type(subject)) and news.id == subject.id:
            latest = news
            if is_over(news):
                over.set()

    endings: list[asyncio.Future[Any]] = [
        asyncio.create_task(ending.wait()) for ending in (over, call.closing, call.hung_up)
    ]
    if or_until:
        endings.append(asyncio.ensure_future(or_until(subject.id)))
    try:
        with call.studio.events.listening(on_event), sending_progress(call, lambda: describe(latest)):
            await asyncio.wait(
                endings, timeout=deadline - time.monotonic(), return_when=asyncio.FIRST_COMPLETED
            )
    finally:
        for task in endings:
            task.cancel()
    return latest


async def wait_until_done(
    call: ToolCall, work: Awaitable[object], seconds: float, *, describe: Callable[[], str]
) -> None:
    """Gives up on `work` when the time is up, the client hangs up or the studio stops."""
    endings: list[asyncio.Future[Any]] = [
        asyncio.ensure_future(each) for each in (work, call.closing.wait(), call.hung_up.wait())
    ]
    try:
        with sending_progress(call, describe):
            timeout = max(0, _deadline(call, seconds) - time.monotonic())
            await asyncio.wait(endings, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in endings:
            task.cancel()


@contextmanager
def sending_progress(call: ToolCall, describe: Callable[[], str]) -> Iterator[None]:
    """Sends progress meanwhile, if the client has asked for it."""
    task = asyncio.create_task(_send_progress(call, describe))
    try:
        yield
    finally:
        task.cancel()


def _deadline(call: ToolCall, seconds: float) -> float:
    return call.began + seconds - min(REPLY_SECONDS, seconds / 4)


def _subject_of(event: Event) -> Job | Pick | None:
    if isinstance(event, JobChanged):
        return event.job
    return event.pick if isinstance(event, PickChanged) else None


async def _send_progress(call: ToolCall, describe: Callable[[], str]) -> None:
    """Progress is the seconds so far, with no total: it must only rise, and a hosted job reports none."""
    last_message = ""
    heartbeat_at = 0.0
    while not call.hung_up.is_set():
        message = describe()
        if message != last_message or time.monotonic() >= heartbeat_at:
            last_message = message
            heartbeat_at = time.monotonic() + HEARTBEAT_SECONDS
            await call.progress(round(time.monotonic() - call.began, 3), None, message)
        await asyncio.sleep(POLL_SECONDS)
