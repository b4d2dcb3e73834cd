"""Waiting for a job or a pick, for no longer than the call allows."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

from mediastudio.agents.pick import Pick
from mediastudio.endpoint.tool import Call
from mediastudio.jobs.job import Job
from mediastudio.studio.events import Event, JobChanged, PickChanged

T = TypeVar("T", Job, Pick)

HEARTBEAT_SECONDS = 5  # Progress keeps some clients from giving up.
LEAST_GAP = 0.25
REPLY_SECONDS = 0.3  # Kept back for making the reply.


async def wait_for(
    call: Call, subject: T, seconds: float, is_over: Callable[[T], bool], words: Callable[[T], str]
) -> T:
    """The subject as it last stood. It must have been read with no await since."""
    deadline, latest = call.began + seconds - min(REPLY_SECONDS, seconds / 4), [subject]
    if is_over(subject) or time.monotonic() >= deadline:
        return subject
    over = asyncio.Event()

    def on_event(event: Event) -> None:
        news = (
            event.job
            if isinstance(event, JobChanged)
            else event.pick
            if isinstance(event, PickChanged)
            else None
        )
        if isinstance(news, type(subject)) and news.id == subject.id:
            latest[0] = news
            if is_over(news):
                over.set()

    endings: list[asyncio.Task[bool]] = [
        asyncio.create_task(over.wait()),
        asyncio.create_task(call.closing.wait()),
    ]
    reporting = asyncio.create_task(_report(call, lambda: words(latest[0])))
    try:
        with call.studio.events.listening(on_event):
            await asyncio.wait(
                endings, timeout=deadline - time.monotonic(), return_when=asyncio.FIRST_COMPLETED
            )
    finally:
        for task in (*endings, reporting):
            task.cancel()
    return latest[0]


async def _report(call: Call, words: Callable[[], str]) -> None:
    """Progress is the seconds so far, with no total: it must only rise, and a hosted job reports none."""
    said, due = "", 0.0
    while True:
        if (saying := words()) != said or time.monotonic() >= due:
            said, due = saying, time.monotonic() + HEARTBEAT_SECONDS
            await call.progress(round(time.monotonic() - call.began, 3), None, saying)
        await asyncio.sleep(LEAST_GAP)
