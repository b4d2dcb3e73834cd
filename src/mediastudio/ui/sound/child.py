"""A child process that takes and gives pickled messages, without ever blocking its parent."""

import os
import pickle
import queue
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any

from mediastudio.processes import UNSEEN, child_command, take_pipes

START_SECONDS = 20
STALL_SECONDS = 3  # A device that takes or gives nothing for this long has gone.


class Child:
    def __init__(self, module: str, on_message: Callable[[Any], None]) -> None:
        """`on_message` is called on another thread."""
        self.is_alive = True
        self._on_message = on_message
        self._outbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._process: subprocess.Popen[bytes] | None = None
        self._heard_at: float | None = None
        self._asked_at = time.monotonic()
        threading.Thread(target=self._run_window, args=[module], name="sound", daemon=True).start()

    @property
    def has_failed(self) -> bool:
        """Ask this only while it has work, on which it keeps reporting."""
        patience = START_SECONDS if self._heard_at is None else STALL_SECONDS
        return not self.is_alive or time.monotonic() - max(self._heard_at or 0, self._asked_at) > patience

    def send(self, message: Any, is_new_work: bool = False) -> None:
        if is_new_work and (self._heard_at or 0) > self._asked_at:
            self._asked_at = time.monotonic()
        self._outbox.put(message)

    def kill(self) -> None:
        self.is_alive = False
        if self._process:
            self._process.kill()

    def _run_window(self, module: str) -> None:
        command = child_command(f"sound.{module}")
        pipe = subprocess.PIPE
        with suppress(OSError), subprocess.Popen(command, stdin=pipe, stdout=pipe, **UNSEEN) as self._process:
            assert self._process.stdin and self._process.stdout
            threading.Thread(target=self._write, args=[self._process.stdin], daemon=True).start()
            for message in _messages_in(self._process.stdout):
                self._heard_at = time.monotonic()
                self._on_message(message)
                if not self.is_alive:
                    break
            self.kill()
        self.is_alive = False
        self._outbox.put(None)

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError, ValueError):
            for message in iter(self._outbox.get, None):
                pickle.dump(message, pipe)
                pipe.flush()


class Parent:
    """The child's end. It leaves when its parent does."""

    def __init__(self) -> None:
        self._incoming, self._pipe = take_pipes()
        self.inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, *message: Any) -> None:
        pickle.dump(message, self._pipe)
        self._pipe.flush()

    def messages(self, seconds: float) -> Iterator[Any]:
        """Those that are waiting, or that come first within `seconds`."""
        with suppress(queue.Empty):
            yield self.inbox.get(timeout=seconds)
            while True:
                yield self.inbox.get_nowait()

    def _read(self) -> None:
        for message in _messages_in(self._incoming):
            self.inbox.put(message)
        os._exit(0)


def _messages_in(pipe: IO[bytes]) -> Iterator[Any]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
