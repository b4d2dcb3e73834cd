"""Cheap calls beside a bare SDK server's, and the window's frames while 50 clients keep it busy."""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager

from benchmarks.callers import TITLE, Caller
from benchmarks.harness import FRAME, Result, in_window
from mediastudio.folders import DataFolder
from tests.support.stock import stock

ROUNDS = 1000
BUSY_SECONDS = 15


def run(scratch):
    return [
        *cheap_calls(DataFolder(scratch / "serve")),
        *in_window(stock(DataFolder(scratch / "window"), 1000), busy),
    ]


@contextmanager
def server(*arguments, **variables):
    command = [sys.executable, "-m", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | variables, text=True, **pipes) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def cheap_calls(folder):
    """The servers take turns, call by call, so that the machine's moods fall on both."""
    serving = server("mediastudio", "serve", "--port", "0", MEDIASTUDIO_HOME=str(folder.root))
    with server("benchmarks.echo_server") as url, serving:
        echo = Caller(url)
        known_voices = Caller(**json.loads(folder.endpoint.read_text()))
        job = known_voices.call("media__generate", model=TITLE, input={"text": "Hello", "resolution": "480p"})
        calls = {
            "list_models": lambda: known_voices.call("media__list_models"),
            "get_model": lambda: known_voices.call("media__get_model", model=TITLE),
            "list_jobs": lambda: known_voices.call("media__list_jobs"),
            "get_finished_job": lambda: known_voices.call("media__get_result", job_id=job["job_id"]),
            "search": lambda: known_voices.call("library__search"),
        }
        for name, call in calls.items():
            times = [(timed(call), timed(lambda: echo.call("echo", text="Hello"))) for _ in range(ROUNDS)]
            value, baseline = map(statistics.median, zip(*times, strict=True))
            yield Result(f"call_{name}", value, baseline, "µs", 1.3 * baseline)


def timed(call):
    began = time.perf_counter()
    call()
    return (time.perf_counter() - began) * 1e6


async def frames(grid, goes_on):
    """The 99th percentile of the gaps between frames, while the Library scrolls."""
    bar = grid.verticalScrollBar()
    gaps = []
    last = time.perf_counter()
    while goes_on():
        await asyncio.sleep(max(0.001, last + FRAME / 1000 - time.perf_counter()))
        gaps.append(((now := time.perf_counter()) - last) * 1000)
        bar.setValue((bar.value() + 8) % bar.maximum())
        last = now
    return statistics.quantiles(gaps, n=100)[98]


async def busy(bench):
    grid = bench.workspaces.show_library().grid
    endpoint = bench.window.folder.endpoint
    bench.window.show_pane("queue", True)
    await asyncio.to_thread(Caller(**json.loads(endpoint.read_text())).call, "media__list_jobs")
    await asyncio.sleep(1)
    until = time.monotonic() + 5
    idle = await frames(grid, lambda: time.monotonic() < until)
    command = [sys.executable, "-m", "benchmarks.callers", endpoint, str(BUSY_SECONDS)]
    results = []
    for name in ("making", "reading"):
        with subprocess.Popen(command, stdout=subprocess.PIPE) as clients:
            loaded = await frames(grid, lambda: clients.poll() is None)
            made, failed = json.loads(clients.stdout.read())
        results += [
            Result(f"{name}_frames_p99", loaded, idle, "ms", 50),
            Result(f"{name}_calls_failed", failed, made, "", 0),
        ]
        while await bench.link.run(bench.link.studio.jobs.listing(finished=0)):
            await asyncio.sleep(0.5)
    return results
