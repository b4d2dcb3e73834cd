"""The two ends of the pipes to a sound process. The window's end never waits."""

import logging
import os
import queue
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO

from mediastudio.processes import UNSEEN, child_command, take_pipes
from mediastudio.ui.sound.messages import Message, read_messages, write_message

log = logging.getLogger(__name__)

LOADING_SECONDS = 20
STALL_SECONDS = 2.5  # A sound server that takes or gives nothing for this long has hung.


class Child:
    def __init__(self, name: str, on_message: Callable[[Message], None]) -> None:
        """`name` is one of `processes.CHILDREN`. `on_message` is called on another thread."""
        self.is_alive = True
        self._on_message = on_message
        self._outbox: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._process: subprocess.Popen[bytes] | None = None
        self._due_at = time.monotonic() + LOADING_SECONDS
        threading.Thread(target=self._run, args=[name], name=name, daemon=True).start()

    @property
    def has_failed(self) -> bool:
        """Whether it has ended or fallen silent. Ask this only while a message from it is expected."""
        return not self.is_alive or time.monotonic() > self._due_at

    def send(self, message: Message) -> None:
        self._outbox.put(message)

    def kill(self) -> None:
        self.is_alive = False
        if self._process:
            self._process.kill()

    def _run(self, name: str) -> None:
        command = child_command(name)
        pipe = subprocess.PIPE
        # Qt Multimedia would print a line for each optional library that is absent, as it is imported.
        environment = {"QT_LOGGING_RULES": "qt.multimedia.*=false", **os.environ}
        try:
            with subprocess.Popen(
                command, stdin=pipe, stdout=pipe, env=environment, **UNSEEN
            ) as self._process:
                try:
                    self._exchange_messages(self._process)
                finally:
                    self.kill()
        except OSError as error:
            log.info("The process %s has failed: %s", name, error)
        finally:
            self.is_alive = False
            self._outbox.put(None)

    def _exchange_messages(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        threading.Thread(target=self._write, args=[process.stdin], daemon=True).start()
        for message in read_messages(process.stdout):
            if not self.is_alive:  # It was killed before it had a process.
                return
            self._due_at = time.monotonic() + STALL_SECONDS
            self._on_message(message)

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError, ValueError):  # The child has gone, which the reading thread notices too.
            while (message := self._outbox.get()) is not None:
                write_message(pipe, message)


class Parent:
    """The child's end. The child leaves when its parent does."""

    def __init__(self) -> None:
        self._incoming, self._outgoing = take_pipes()
        self._inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, message: Message) -> None:
        try:
            write_message(self._outgoing, message)
        except OSError:
            os._exit(0)

    def messages(self, seconds: float | None) -> Iterator[Message]:
        """Those that are waiting, or else the first that comes within `seconds`. None waits for good."""
        with suppress(queue.Empty):
            yield self._inbox.get(timeout=seconds)
            while True:
                yield self._inbox.get_nowait()

    def _read(self) -> None:
        for message in read_messages(self._incoming):
            self._inbox.put(message)
        os._exit(0)
