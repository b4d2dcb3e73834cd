"""How much one agent may send."""

import asyncio
import json
import math
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from starlette.requests import Request

from mediastudio.endpoint.refusals import Refusal

LARGEST_BODY = 34 * 1024 * 1024  # 16 MiB as hex, and the rest of its call.
DEEPEST = 64
MOST_VALUES = 100_000
MOST_AT_ONCE = 200

_MINUTE = 60
_LARGEST_PARSED_IN_PLACE = 64 * 1024


class RateLimit:
    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._times: dict[str, deque[float]] = defaultdict(deque)
        self._open: Counter[str] = Counter()

    @contextmanager
    def admitting(self, agent: str) -> Iterator[None]:
        times = self._times[agent]
        now = time.monotonic()
        while times and times[0] <= now - _MINUTE:
            times.popleft()
        if len(times) >= self._per_minute:
            raise _too_many(f"{self._per_minute:,} requests a minute", times[0] + _MINUTE - now)
        if self._open[agent] >= MOST_AT_ONCE:
            raise _too_many(f"{MOST_AT_ONCE} requests at once", 1)
        times.append(now)
        self._open[agent] += 1
        try:
            yield
        finally:
            self._open[agent] -= 1


async def read_message(request: Request) -> tuple[bytes, Any]:
    """The body, and what it says. That is None if it is not JSON, which the SDK reports."""
    _check_size(int(request.headers.get("content-length", 0)))
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        _check_size(len(body))
    message = (
        _parsed(body) if len(body) < _LARGEST_PARSED_IN_PLACE else await asyncio.to_thread(_parsed, body)
    )
    return bytes(body), message


def _check_size(size: int) -> None:
    if size > LARGEST_BODY:
        advice = "Send a large file with drive__create_upload."
        raise Refusal(413, "too_large", f"A request can have at most {LARGEST_BODY >> 20} MiB. {advice}")


def _parsed(body: bytearray) -> Any:
    too_deep = Refusal(400, "too_deep", f"A request can be nested at most {DEEPEST} deep.")
    try:
        message = json.loads(body)
    except RecursionError:
        raise too_deep from None
    except ValueError:
        return None
    level = [message]
    count = 0
    for _ in range(DEEPEST + 1):
        containers = [part for part in level if isinstance(part, dict | list)]
        if not containers:
            return message
        count += sum(map(len, containers))
        if count > MOST_VALUES:
            raise Refusal(413, "too_large", f"A request can hold at most {MOST_VALUES:,} values.")
        level = [
            part
            for container in containers
            for part in (container.values() if isinstance(container, dict) else container)
        ]
    raise too_deep


def _too_many(limit: str, seconds: float) -> Refusal:
    message = f"An agent can make {limit}."
    return Refusal(429, "rate_limit_exceeded", message, retry_after=str(max(1, math.ceil(seconds))))
