"""Seeded runs of random actions and faults, held against the stand-in's own ledger."""

import asyncio
import itertools
import random
from collections import Counter, defaultdict
from contextlib import suppress

import pytest

from mediastudio.errors import StudioError
from mediastudio.jobs.job import DEPENDENCY_FAILED, NEXT_STATES, Charged, State
from mediastudio.runs.step import Step, result_of
from mediastudio.studio.events import JobChanged
from mediastudio.studio.studio import open_studio
from tests.support.driving import reaches, start_run, submit
from tests.support.faults import drop, half_download, http_error, run_then
from tests.support.standin_models import ANIMATE, PICTURES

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
    assert forbidden_moves(trails) == set()


def forbidden_moves(trails):
    moves = {pair for trail in trails.values() for pair in itertools.pairwise(trail) if pair[0] != pair[1]}
    return {(first, second) for first, second in moves if second not in NEXT_STATES[first]}


def film(number):
    """Two stills, and a clip that needs both."""
    frames = [{"image_url": result_of("still")}]
    return [
        Step("still", {"prompt": f"still {number}"}, model=PICTURES),
        Step("other", {"prompt": f"other {number}"}, model=PICTURES),
        Step(
            "clip", {"prompt": f"clip {number}", "image_url": result_of("other"), "frames": frames}, ANIMATE
        ),
    ]


async def act_on_runs(studio, service, chance, run_ids):
    """Few different films are asked for, so that runs often share their steps."""
    actions = ["start", "start", "cancel run", "cancel", "retry", "confirm", "fault", "fail"]
    action = chance.choice(actions) if run_ids else "start"
    if action == "start":
        run_ids.append((await start_run(studio, film(chance.randrange(6)))).id)
        return
    run = await studio.runs.get(chance.choice(run_ids[-3:]))
    job = chance.choice(run.jobs)
    # Dismissing a job of unknown outcome, or retrying what was asked for again since, is a choice to pay.
    has_doubt = any(each.state is State.UNKNOWN for each in run.jobs)
    if action == "cancel run" and not has_doubt:
        await studio.runs.cancel(run.id)
    elif action == "cancel" and not has_doubt:
        await studio.jobs.cancel(job.id)
    elif action == "retry" and not has_doubt and await is_only_run_of_its_film(studio, run, run_ids):
        await studio.jobs.retry(job.id)
    elif action == "confirm":
        await confirm_recovered(studio)
    elif action == "fault":
        name = chance.choice(list(FAULTS))
        service.fail(name, chance.choice(FAULTS[name]))
    elif action == "fail":
        service.tools.next_ending = "failed"


async def is_only_run_of_its_film(studio, run, run_ids):
    others = [await studio.runs.get(run_id) for run_id in run_ids if run_id != run.id]
    return all(other.jobs[0].prompt != run.jobs[0].prompt for other in others)


async def confirm_recovered(studio):
    for job in await studio.jobs.listing(1000):
        if job.awaits_confirmation:
            await studio.organization.confirm(job.id)


async def settle(studio):
    """Returns every job, once each has finished or waits for a decision that would cost money."""
    async with asyncio.timeout(60):
        while True:
            await confirm_recovered(studio)
            jobs = await studio.jobs.listing(1000)
            obstacles = [await studio.jobs.obstacle(job) for job in jobs if not job.is_finished]
            if all(error and error.code in ("outcome_unknown", "price_changed") for error in obstacles):
                return jobs
            await asyncio.sleep(0.05)


@pytest.mark.parametrize("seed", range(4))
async def test_runs_pay_for_each_step_once_and_leave_no_step_blocked_for_nothing(service, folder, seed):
    chance = random.Random(seed)
    run_ids = []
    trails = defaultdict(list)
    service.tools.job_seconds = 0.05
    for is_last in (False, False, True):
        async with open_studio(folder) as studio:
            studio.events.subscribe(
                lambda e: isinstance(e, JobChanged) and trails[e.job.id].append(e.job.state)
            )
            await studio.account.load_key()
            await studio.jobs.carry_on()
            for _ in range(20):
                with suppress(StudioError):
                    await act_on_runs(studio, service, chance, run_ids)
                await asyncio.sleep(chance.uniform(0, 0.08))
            if is_last:
                jobs = {job.id: job for job in await settle(studio)}
    service.tools.finish_all()

    charges = Counter(charge.input["prompt"] for charge in service.tools.ledger)
    assert charges and max(charges.values()) == 1
    for prompt in charges:
        paid = [job for job in jobs.values() if job.charged is not Charged.NO]
        assert any(job.assets or job.charged is Charged.MAYBE for job in paid if job.prompt == prompt)
    for job in jobs.values():
        assert bool(job.assets) == (job.state is State.SUCCEEDED)
        if job.state is State.BLOCKED:
            assert not all(jobs[needed_id].is_settled for needed_id in job.needed_ids)
        if job.error_code == DEPENDENCY_FAILED:
            assert job.charged is Charged.NO and job.handle is None
    assert any(State.BLOCKED in trail for trail in trails.values())
    assert forbidden_moves(trails) == set()
