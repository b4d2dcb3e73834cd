"""The worker process. Requests come on stdin and replies go to stdout, one JSON object a line."""

import importlib
import json
import os
import queue
import threading
import time
import traceback
from pathlib import Path
from typing import Any, BinaryIO

from mediastudio.backends.local.specs import module_of
from mediastudio.backends.protocol import Progress
from mediastudio.errors import StudioError, explain
from mediastudio.processes import lower_priority, take_pipes

PROGRESS_INTERVAL = 0.1


class Replies:
    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe
        self._last_progress = 0.0

    def send(self, **message: Any) -> None:
        self._pipe.write(json.dumps(message).encode() + b"\n")
        self._pipe.flush()

    def report(self, progress: Progress) -> None:
        now = time.monotonic()
        if not progress.fraction or progress.audible or now - self._last_progress >= PROGRESS_INTERVAL:
            self._last_progress = now
            self.send(progress=progress.text, fraction=progress.fraction, audible=progress.audible)


def run_request(request: dict[str, Any], replies: Replies) -> None:
    try:
        module, defaults = module_of(request["model"])
        folder = Path(request["folder"])
        values = defaults | request["input"]
        files = importlib.import_module(module).run(values, folder, replies.report)
        replies.send(files=[str(file) for file in files])
    except Exception as error:
        if not isinstance(error, StudioError):
            traceback.print_exc()
        failure = explain(error)
        replies.send(error=failure.code, message=failure.message[:2000])


def read_requests(pipe: BinaryIO, requests: queue.Queue[dict[str, Any]]) -> None:
    try:
        for line in pipe:
            requests.put(json.loads(line))
    finally:
        os._exit(0)  # The studio has gone, perhaps killed, and nobody would collect the job under way.


def main() -> None:
    incoming, outgoing = take_pipes()
    lower_priority()  # A model may take every core, and the window should stay quick.
    replies = Replies(outgoing)
    requests: queue.Queue[dict[str, Any]] = queue.Queue()
    threading.Thread(target=read_requests, args=[incoming, requests], daemon=True).start()
    while True:
        run_request(requests.get(), replies)
