"""The studio's side of the worker: starting it, talking to it and ending it."""

import asyncio
import json
import logging
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from pathlib import Path
from typing import Any

from mediastudio.backends.protocol import Crashed, Progress, Refused, Report
from mediastudio.processes import UNSEEN, child_command

log = logging.getLogger(__name__)


class WorkerProcess:
    """Runs one job at a time. It starts on demand, stays warm, and leaves after `idle_seconds`."""

    def __init__(self, idle_seconds: float) -> None:
        self._idle_seconds = idle_seconds
        self._process: Process | None = None
        self._idle_timer: asyncio.TimerHandle | None = None
        self._watchers: set[asyncio.Task[None]] = set()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process and self._process.returncode is None else None

    async def run(self, model_id: str, values: dict[str, Any], folder: Path, report: Report) -> list[Path]:
        """Cancelling this kills the worker: a model in native code would not hear a polite request."""
        if self._idle_timer:
            self._idle_timer.cancel()
        try:
            if self._process is None or self.pid is None:
                report(Progress("Starting"))
                self._process = await self._start()
            request = {"model": model_id, "input": values, "folder": str(folder)}
            reply = await _converse(self._process, request, report)
        except BaseException:
            self._kill()
            raise
        self._idle_timer = asyncio.get_running_loop().call_later(self._idle_seconds, self._kill)
        if "error" in reply:
            raise Refused(reply["error"], reply["message"])
        return [Path(name) for name in reply["files"]]

    async def stop(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._kill()
        await asyncio.gather(*self._watchers)

    async def _start(self) -> Process:
        process = await asyncio.create_subprocess_exec(
            *child_command("local.worker"), stdin=PIPE, stdout=PIPE, stderr=PIPE, **UNSEEN
        )
        watcher = asyncio.create_task(_log_until_exit(process))
        self._watchers.add(watcher)
        watcher.add_done_callback(self._watchers.discard)
        return process

    def _kill(self) -> None:
        process = self._process
        self._process = None
        if process:
            with suppress(ProcessLookupError):
                process.kill()


async def _converse(process: Process, request: dict[str, Any], report: Report) -> dict[str, Any]:
    assert process.stdin and process.stdout
    process.stdin.write(json.dumps(request).encode() + b"\n")
    while (line := await process.stdout.readline()).endswith(b"\n"):
        message: dict[str, Any] = json.loads(line)
        if "progress" not in message:
            return message
        audible = message["audible"] and tuple(message["audible"])
        report(Progress(message["progress"], message["fraction"], audible))
    code = await process.wait()
    raise Crashed(
        "worker_crashed", f"The model's process ended (exit {code}). It may have run out of memory."
    )


async def _log_until_exit(process: Process) -> None:
    assert process.stdin and process.stderr
    while text := await process.stderr.read(65536):
        log.info("worker: %s", text.decode(errors="replace").rstrip())
    process.stdin.close()
    await process.wait()
