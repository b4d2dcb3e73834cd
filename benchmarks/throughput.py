"""50 queued jobs on a service that takes 2 s for each, against the ideal for the set parallelism."""

import asyncio
import math
import os
import time
from unittest import mock

from benchmarks.harness import Result
from mediastudio.folders import DataFolder
from mediastudio.jobs.job import State
from mediastudio.settings import Settings
from mediastudio.studio.jobs.quotes import Variations
from mediastudio.studio.studio import open_studio
from tests.support.standin import KEY, StandIn
from tests.support.standin_models import PICTURES

JOBS = 50
SECONDS = 2


async def measure(folder):
    async with open_studio(folder) as studio:
        group = await studio.jobs.quote_group(PICTURES, {"prompt": "Hills"}, Variations(seeds=JOBS))
        began = time.perf_counter()
        jobs = [await studio.jobs.wait(job.id) for job in await studio.jobs.submit_group(group.quotes)]
        assert {job.state for job in jobs} == {State.SUCCEEDED}
        return time.perf_counter() - began


def run(scratch):
    with (
        StandIn() as service,
        mock.patch.dict(os.environ, MEDIASTUDIO_SERVICE_URL=service.url, CORESPEED_API_KEY=KEY),
    ):
        service.tools.job_seconds = SECONDS
        seconds = asyncio.run(measure(DataFolder(scratch)))
    ideal = math.ceil(JOBS / Settings().hosted_parallel_jobs) * SECONDS
    return [Result("fifty_jobs", seconds, ideal, "s", 1.3 * ideal)]
