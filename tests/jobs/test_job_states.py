"""Seeded runs of random actions and faults, held against the stand-in's own ledger."""

import asyncio
import itertools
import random
from collections import Counter, defaultdict
from contextlib import suppress

import pytest

from mediastudio.errors import StudioError
from mediastudio.jobs.job import NEXT_STATES, Charged, State
from mediastudio.studio.events import JobChanged
from mediastudio.studio.studio import open_studio
from tests.support.driving import reaches, submit
from tests.support.faults import drop, half_download, http_error, run_then
from tests.support.standin_models import PICTURES

FAULTS = {
    "media__generate": [drop, run_then(drop), run_then(http_error(502)), http_error(429)],
    "media__get_result": [drop, http_error(503)],
    "media__cancel": [drop, run_then(drop)],
    "download": [drop, half_download],
}


async def act(studio, service, chance, numbers):
    jobs = await studio.jobs.listing(1000)
    job, other = (chance.choice(jobs), chance.choice(jobs)) if jobs else (None, None)
    action = (
        chance.choice(["add", "add", "add", "cancel", "retry", "move", "pause", "fault", "fail"])
        if job
        else "add"
    )
    if action == "add":
        await submit(studio, PICTURES, chance.random() < 0.3, prompt=str(next(numbers)))
    elif action == "cancel":
        await studio.jobs.cancel(job.id, even_if_not_ours=True)
    elif action == "retry" and job.charged is not Charged.MAYBE:  # That one would be the person's own risk.
        await studio.jobs.retry(job.id)
    elif action == "move":
        await studio.jobs.reorder_all([job.id], other.id)
    elif action == "pause":
        await studio.jobs.set_paused(chance.random() < 0.3)
    elif action == "fault":
        name = chance.choice(list(FAULTS))
        service.fail(name, chance.choice(FAULTS[name]))
    elif action == "fail":
        service.tools.next_ending = "failed"


@pytest.mark.parametrize("seed", range(4))
async def test_no_job_is_charged_twice_and_no_charge_is_hidden(service, folder, seed):
    chance = random.Random(seed)
    numbers = itertools.count()
    trails = defaultdict(list)
    service.tools.job_seconds = 0.05
    for is_last in (False, False, True):
        async with open_studio(folder) as studio:
            studio.events.subscribe(
                lambda e: isinstance(e, JobChanged) and trails[e.job.id].append(e.job.state)
            )
            await studio.account.load_key()
            await studio.jobs.carry_on()
            for _ in range(30):
                with suppress(StudioError):
                    await act(studio, service, chance, numbers)
                await asyncio.sleep(chance.uniform(0, 0.03))
            if is_last:
                await studio.jobs.set_paused(False)
                settled = lambda job: job.is_finished or (job.state is State.UNKNOWN and job.searched)  # noqa: E731
                jobs = [await reaches(studio, job, settled) for job in await studio.jobs.listing(1000)]
    service.tools.finish_all()

    charges = Counter(charge.input["prompt"] for charge in service.tools.ledger)
    assert charges and max(charges.values()) == 1
    for job in jobs:
        assert bool(job.assets) == (job.state is State.SUCCEEDED) == (job.charged is Charged.YES)
        assert job.charged is Charged.MAYBE or charges[job.prompt] == (job.charged is Charged.YES)
    steps = {pair for trail in trails.values() for pair in itertools.pairwise(trail) if pair[0] != pair[1]}
    assert {(first, second) for first, second in steps if second not in NEXT_STATES[first]} == set()
