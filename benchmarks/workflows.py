"""Pricing a large sheet, and running a sheet of hosted steps on the stand-in."""

import asyncio
import math
import os
import time
from dataclasses import replace
from unittest import mock

from benchmarks import workflow_sheet
from benchmarks.harness import Result
from mediastudio.folders import DataFolder
from mediastudio.settings import Settings
from mediastudio.studio.studio import open_studio
from mediastudio.workflows.workflow import Row
from tests.support.driving import PAN_ZOOM, PIPER, TITLE
from tests.support.standin import KEY, StandIn
from tests.support.standin_models import PICTURES
from tests.support.workflows import CLIP, STILL, VOICE, counts, run_sheet, sheet_of

JOB_SECONDS = 2
FIVE_STEPS = (
    {"id": "card", "model": TITLE, "input": {"text": "{name}", "subtitle": "{tagline}"}},
    {"id": "speech", "model": PIPER, "input": {"text": "{name}. {tagline}.", "voice_id": "{speaker}"}},
    VOICE,
    {"id": "shot", "model": PAN_ZOOM, "input": {"image_url": "{card}", "audio_url": "{speech}"}},
    CLIP | {"input": {"prompt": "Turning {name}", "image_url": "{card}"}},
)


def products(count):
    return [
        {"name": f"Product {n}", "tagline": f"Lasts {n * 37 % 1009} years{'!' * (n % 40)}"}
        for n in range(count)
    ]


def large_sheet(rows):
    return sheet_of(*FIVE_STEPS, rows=products(rows), inputs={"speaker": "john"})


async def milliseconds(work):
    began = time.perf_counter()
    await work
    return (time.perf_counter() - began) * 1000


async def total_of(opened, sheet):
    return (await opened.show(sheet)).price


async def pricing(studio):
    async def first_price(sheet):
        opened = await studio.workflows.open("", on_stale=lambda: None)
        taken = await milliseconds(total_of(opened, sheet))
        await opened.close()
        return taken

    await first_price(large_sheet(1))  # It loads the models' schemas and the voices.
    small, large = [min([await first_price(large_sheet(rows)) for _ in range(3)]) for rows in (1000, 10_000)]
    sheet = large_sheet(10_000)
    opened = await studio.workflows.open("", on_stale=lambda: None)
    assert (await opened.show(sheet)).price.to_make == 50_000
    edits = []
    for number in range(9):
        rows = list(sheet.table.rows)
        rows[5000] = Row(rows[5000].id, (f"Edited {number}", "Anew"))
        edits.append(
            await milliseconds(total_of(opened, replace(sheet, table=replace(sheet.table, rows=tuple(rows)))))
        )
    await opened.close()
    return [
        Result("pricing 10,000 rows", large, small, "ms", 3000),
        Result("the same, by 1,000 rows", large / small, 10, "×", 12),
        Result("repricing after an edit", sorted(edits)[4], large, "ms", 100),
    ]


async def running(studio):
    second_still = {"id": "other", "model": PICTURES, "input": {"prompt": "Another {name}"}}
    sheet = sheet_of(STILL, second_still, CLIP, rows=products(100))
    ideal = math.ceil(300 / Settings().hosted_parallel_jobs) * JOB_SECONDS
    first = await milliseconds(run_sheet(studio, sheet))
    assert counts(await studio.workflows.preview(sheet)) == (0, 300)
    second = await milliseconds(run_sheet(studio, sheet))
    return [
        Result("100 rows of 3 hosted steps", first / 1000, ideal, "s", 1.15 * ideal),
        Result("again, with nothing to make", second, first, "ms", 2000),
    ]


def run(scratch):
    async def measure():
        async with open_studio(DataFolder(scratch)) as studio:
            return await pricing(studio) + await running(studio)

    with (
        StandIn() as service,
        mock.patch.dict(os.environ, MEDIASTUDIO_SERVICE_URL=service.url, CORESPEED_API_KEY=KEY),
    ):
        in_the_window = workflow_sheet.run(DataFolder(scratch / "window"), large_sheet(10_000))
        service.tools.job_seconds = JOB_SECONDS
        return asyncio.run(measure()) + in_the_window
