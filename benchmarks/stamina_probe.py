"""Runs rounds of mixed jobs in a real window, and prints what the process holds early and late."""

import asyncio
import json
import statistics
import sys
import time
from pathlib import Path

import psutil
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from benchmarks.harness import end_application, in_window
from benchmarks.stamina_documents import work_on_a_film, work_on_a_workflow
from mediastudio.backends.local.speech.inputs import PIPER
from mediastudio.folders import DataFolder
from mediastudio.jobs.job import State
from mediastudio.studio.transcripts.transcription import TranscribeOptions
from tests.support import samples
from tests.support.standin_models import ANIMATE, PICTURES, SPEECH

ROUNDS = 100  # Each has 20 single jobs, and then a film or a workflow.
# The first rounds load code and fill the caches.
EARLY = slice(20, 30)
LATE = slice(-10, None)
IDLE_SECONDS = 60


async def quotes_for(studio, number, picture, recording):
    text = f"Round {number} has begun."
    small = {"resolution": "480p"}
    asked = [
        *((PICTURES, {"prompt": text, "seed": 20 * number + n}) for n in range(9)),
        *(("local/image/title-card", {"text": text, "subtitle": str(n)} | small) for n in range(4)),
        *((ANIMATE, {"prompt": text, "image_url": picture.id}) for _ in range(2)),
        (SPEECH, {"text": text}),
        (PIPER, {"text": text}),
        ("local/video/pan-zoom", {"image_url": picture.id, "duration": 0.5} | small),
    ]
    readings = await studio.transcription.quote(recording, TranscribeOptions("hosted"))
    return [await studio.jobs.quote(*request) for request in asked] + readings


async def work_a_round(bench, number, *inputs):
    """Each result is shown, one job is cancelled, and the next workspace comes forward."""
    run = bench.link.run
    jobs = bench.link.studio.jobs
    quotes = await run(quotes_for(bench.link.studio, number, *inputs))
    queued = [await run(jobs.submit(quote)) for quote in quotes]
    await run(jobs.cancel((await run(jobs.submit(quotes[0]))).id))
    for job in queued[:-1]:
        bench.workspaces.create.await_job(job)
    for job in queued:
        assert (ended := await run(jobs.wait(job.id))).state == State.SUCCEEDED, ended
    if number % 2:
        await work_on_a_workflow(bench, number)
    else:
        await work_on_a_film(bench, number, *inputs)
    shows = (
        bench.workspaces.show_library,
        bench.workspaces.show_voices,
        bench.workspaces.show_transcripts,
        bench.workspaces.show_activity,
        bench.workspaces.show_start,
    )
    shows[number // 2 % len(shows)]() if number % 2 else bench.workspaces.show_form()
    await asyncio.sleep(1)


def holdings():
    process = psutil.Process()
    return {
        "memory": process.memory_info().rss / 1e6,
        "worker": sum(child.memory_info().rss for child in process.children()) / 1e6,
        "threads": process.num_threads(),
        "files": process.num_fds(),
        "objects": sum(1 + len(window.findChildren(QObject)) for window in _parentless_widgets()),
    }


def _parentless_widgets():
    """A dialog or a menu that was never given a parent would escape a count of the window's children."""
    return [widget for widget in QApplication.topLevelWidgets() if widget.parent() is None]


async def idle_percent():
    def used():
        return time.process_time() + sum(sum(c.cpu_times()[:2]) for c in psutil.Process().children())

    await asyncio.sleep(10)
    before = used()
    await asyncio.sleep(IDLE_SECONDS)
    return (used() - before) / IDLE_SECONDS * 100


def medians(rounds):
    return {name: statistics.median(held[name] for held in rounds) for name in rounds[0]}


async def measure(bench):
    run = bench.link.run
    assets = bench.link.studio.assets
    picture = await run(assets.import_bytes(samples.picture(), "still.png"))
    recording = await run(assets.import_bytes(samples.babble(3, 0.5, 16_000, "WAV"), "talk.wav"))
    idle_before = await idle_percent()
    held = []
    for number in range(ROUNDS):
        await work_a_round(bench, number, picture, recording)
        held.append(holdings())
    idle = {"idle_before": idle_before, "idle_after": await idle_percent()}
    await bench.stop()
    return {"early": medians(held[EARLY]), "late": medians(held[LATE]), **idle}


if __name__ == "__main__":
    print(json.dumps(in_window(DataFolder(Path(sys.argv[1])), measure)))
    end_application()
