"""Threads that decode for the window, and that are ended before the interpreter is."""

import atexit
import threading
from collections.abc import Callable

_LEAVING_SECONDS = 2

_running: dict[threading.Thread, Callable[[], None]] = {}


def start_worker(name: str, work: Callable[[], None], stop: Callable[[], None]) -> None:
    """Runs `work` on a new thread. `stop` asks it to end, and is called if the program leaves first."""

    def run() -> None:
        try:
            work()
        finally:
            del _running[thread]

    thread = threading.Thread(target=run, name=name, daemon=True)
    _running[thread] = stop
    thread.start()


@atexit.register
def _end_workers() -> None:
    """A thread that the exit caught inside a decoder could abort the process."""
    workers = _running.copy()
    for stop in workers.values():
        stop()
    for thread in workers:
        thread.join(_LEAVING_SECONDS)
