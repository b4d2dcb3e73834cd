"""Shorthand for driving a studio, in this process or as a command."""

import asyncio
import json
import subprocess
import sys
import time

from mediastudio.runs.run import FULL_CONSENT

TITLE = "local/image/title-card"
PIPER = "local/speech/piper"
PAN_ZOOM = "local/video/pan-zoom"
NARRATE = "local/video/narrate"
AUDIOGRAM = "local/video/audiogram"
LOCAL_SPEECH = ["local/speech/kokoro", PIPER, "local/voice-blend"]
COMMAND = [sys.executable, "-m", "mediastudio"]


async def submit(studio, model_id, front=False, **values):
    return await studio.jobs.submit(await studio.jobs.quote(model_id, values), front=front)


async def make(studio, model, **values):
    return await studio.jobs.wait((await submit(studio, model, **values)).id)


async def start_run(studio, steps):
    [run] = (await studio.runs.start([await studio.runs.plan(steps)], FULL_CONSENT)).runs
    return run


async def title(studio, text="Hello", front=False):
    return await submit(studio, TITLE, front, text=text, resolution="480p")


async def reaches(studio, job, condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not condition(job := await studio.jobs.get(job.id)):
            await asyncio.sleep(0.01)
    return job


async def until(condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.01)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.005)


def command(*arguments, **options):
    options.setdefault("input", "")
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=240, **options
    )


def command_json(*arguments, code=0):
    result = command(*arguments, "--json")
    assert result.returncode == code, result.stderr
    return json.loads(result.stdout)
