"""The time that a playing stream has reached."""

import math
import threading
import time

_JUMP_SECONDS = 0.1  # A larger difference from the speaker is a real gap, and a smaller one is mostly jitter.
_EASING = 0.05  # The share of a small difference that each report corrects.


class Clock:
    """Seconds from 0. It runs evenly between the speaker's coarse reports, and never backwards.

    Any thread may call it.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seconds = 0.0
        self._limit = 0.0
        self._origin: float | None = None  # When it would have read 0, or None while it stands still.

    @property
    def seconds(self) -> float:
        with self._lock:
            return self._read()

    def run(self, limit: float = math.inf) -> None:
        """Goes on by itself as far as `limit`, and waits there."""
        with self._lock:
            seconds = self._read()
            if self._origin is None or seconds >= self._limit:
                self._origin = time.monotonic() - seconds
            self._limit = limit

    def hold(self) -> None:
        with self._lock:
            self._read()
            self._origin = None

    def follow(self, heard: float, at: float, limit: float) -> None:
        """The speaker had reached `heard` at the monotonic time `at`. The clock will not pass `limit`."""
        with self._lock:
            origin = at - heard
            if self._origin is None or abs(origin - self._origin) > _JUMP_SECONDS:
                self._origin = origin
            else:
                self._origin += (origin - self._origin) * _EASING
            self._limit = limit

    def _read(self) -> float:
        if self._origin is not None:
            self._seconds = max(self._seconds, min(time.monotonic() - self._origin, self._limit))
        return self._seconds
