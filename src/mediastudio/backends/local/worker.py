"""The worker process. Requests come on stdin and replies go to stdout, one JSON object a line."""

import json
import os
import queue
import threading
import time
import traceback
from pathlib import Path
from typing import Any, BinaryIO

from mediastudio.backends.local.extending import LocalModel
from mediastudio.backends.local.registry import ModelRegistry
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


def run_request(request: dict[str, Any], models: ModelRegistry, replies: Replies) -> None:
    try:
        model = models.get(request["model"])
        folder = Path(request["folder"])
        files = model.run(model.with_defaults(request["input"]), folder, replies.report)
        replies.send(files=_checked_results(model, files, folder))
    except Exception as error:
        if not isinstance(error, StudioError):
            traceback.print_exc()
        failure = explain(error)
        replies.send(error=failure.code, message=failure.message[:2000])


def _checked_results(model: LocalModel, files: Any, folder: Path) -> list[str]:
    """Results are moved into the library, so any file but the model's own would be taken from its place."""
    if not isinstance(files, list | tuple) or not files:
        raise StudioError("model_unusable", f"{model.name} returned no list of files.")
    paths = [(folder / file).resolve() for file in files]
    if not all(path.is_file() and path.is_relative_to(folder.resolve()) for path in paths):
        raise StudioError("model_unusable", f"{model.name} returned a file that is not in its folder.")
    return [str(path) for path in dict.fromkeys(paths)]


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
    models = ModelRegistry()
    requests: queue.Queue[dict[str, Any]] = queue.Queue()
    threading.Thread(target=read_requests, args=[incoming, requests], daemon=True).start()
    while True:
        run_request(requests.get(), models, replies)
