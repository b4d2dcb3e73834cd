"""The worker process. Requests come on stdin and replies go to stdout, one JSON object a line."""

import importlib
import json
import os
import queue
import signal
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any, TextIO

from mediastudio.backends.local.specs import module_of
from mediastudio.backends.protocol import Progress
from mediastudio.errors import StudioError, explain

PROGRESS_INTERVAL = 0.1


class Replies:
    def __init__(self, pipe: TextIO) -> None:
        self._pipe = pipe
        self._last_progress = 0.0

    def send(self, **message: Any) -> None:
        print(json.dumps(message), file=self._pipe, flush=True)

    def report(self, progress: Progress) -> None:
        now = time.monotonic()
        if not progress.fraction or progress.audible or now - self._last_progress >= PROGRESS_INTERVAL:
            self._last_progress = now
            self.send(progress=progress.text, fraction=progress.fraction, audible=progress.audible)


def run_request(request: dict[str, Any], replies: Replies) -> None:
    try:
        module, defaults = module_of(request["model"])
        folder, values = Path(request["folder"]), defaults | request["input"]
        files = importlib.import_module(module).run(values, folder, replies.report)
        replies.send(files=[str(file) for file in files])
    except Exception as error:
        if not isinstance(error, StudioError):
            traceback.print_exc()
        failure = explain(error)
        replies.send(error=failure.code, message=failure.message[:2000])


def read_requests(requests: queue.Queue[dict[str, Any]]) -> None:
    try:
        for line in sys.stdin:
            requests.put(json.loads(line))
    finally:
        os._exit(0)  # The studio has gone, perhaps killed, and nobody would collect the job under way.


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches us too, but it is the studio's to handle.
    if hasattr(os, "nice"):
        os.nice(5)  # A model may take every core, and the window should stay quick.
    replies = Replies(os.fdopen(os.dup(sys.stdout.fileno()), "w"))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Whatever a library prints goes to the log.
    requests: queue.Queue[dict[str, Any]] = queue.Queue()
    threading.Thread(target=read_requests, args=[requests], daemon=True).start()
    while True:
        run_request(requests.get(), replies)


if __name__ == "__main__":
    main()
