"""Work that several runs or callers ask for is paid for once, and none of them loses it."""

import asyncio
from dataclasses import replace
from decimal import Decimal

import pytest

from mediastudio.jobs import records
from mediastudio.jobs.job import State
from mediastudio.runs.run import FULL_CONSENT, Requester
from mediastudio.runs.step import Step, result_of
from mediastudio.studio.studio import open_studio
from tests.runs.test_paid_runs import CLIP, STILL, finish_run, paid_for
from tests.support.driving import reaches, start_run
from tests.support.faults import drop, run_then
from tests.support.standin_models import ANIMATE, PICTURES
from tests.support.word_tasks import EXTRA_KINDS, AppendTask


async def start(studio, plan):
    [run] = (await studio.runs.start([plan], FULL_CONSENT)).runs
    return run


async def start_as_agent(studio, steps, allowance):
    """No tool starts a run, so this asks the gate in an agent's name."""
    agent = Requester("scout", allowance=Decimal(allowance))
    [run] = studio._gate.start([await studio.runs.plan(steps)], agent, FULL_CONSENT).runs
    return run


async def two_runs_that_share_a_clip(studio, service):
    """The queue is left paused, with the first run's clip queued and the second's waiting to copy it."""
    plan = await studio.runs.plan([STILL, CLIP])
    service.tools.job_seconds = 60
    first = await start(studio, plan)
    await reaches(studio, first.jobs[0], lambda job: job.state is State.RUNNING)
    await studio.jobs.set_paused(True)
    service.tools.finish_all()
    await reaches(studio, first.jobs[1], lambda job: job.state is State.QUEUED)
    second = await start(studio, plan)
    await reaches(studio, second.jobs[1], lambda job: job.is_copy)
    return first, second


async def test_an_approved_run_makes_a_step_itself_if_the_run_that_it_shared_is_canceled(connected, service):
    first, second = await two_runs_that_share_a_clip(connected, service)
    await connected.runs.cancel(first.id)
    await connected.jobs.set_paused(False)
    assert (await connected.runs.wait(second.id)).has_succeeded
    assert paid_for(service) == ["A harbour", "Waves"]


async def test_a_shared_step_that_may_have_been_charged_is_not_sent_again_unasked(connected, service):
    first, second = await two_runs_that_share_a_clip(connected, service)
    service.fail("media__generate", drop)
    await connected.jobs.set_paused(False)
    await reaches(connected, first.jobs[1], lambda job: job.state is State.UNKNOWN)
    await connected.runs.cancel(first.id)
    assert (await connected.runs.wait(second.id)).jobs[1].state is State.AWAITING_APPROVAL
    assert len(service.calls("media__generate")) == 2


async def test_two_runs_that_lose_a_shared_step_make_it_once(connected, service):
    plan = await connected.runs.plan([STILL, CLIP])
    first, second = await two_runs_that_share_a_clip(connected, service)
    third = await start(connected, plan)
    await reaches(connected, third.jobs[1], lambda job: job.is_copy)
    await connected.runs.cancel(first.id)
    await connected.jobs.set_paused(False)
    for run in (second, third):
        assert (await connected.runs.wait(run.id)).has_succeeded
    assert paid_for(service) == ["A harbour", "Waves"]


async def test_choosing_a_shared_take_chooses_its_original(connected, service):
    first, second = await two_runs_that_share_a_clip(connected, service)
    await connected.jobs.set_paused(False)
    shared = (await connected.runs.wait(second.id)).jobs[1]
    await finish_run(connected, [STILL, replace(CLIP, fresh=True)])
    await connected.runs.choose_take(shared.id)
    assert (await finish_run(connected, [STILL, CLIP])).jobs[1].id == first.jobs[1].id


async def test_a_retried_take_is_a_take_of_its_own(connected):
    await connected.jobs.set_paused(True)
    run = await start_run(connected, [STILL, replace(CLIP, takes=2)])
    await connected.jobs.cancel(run.jobs[1].id)
    await connected.jobs.set_paused(False)
    await connected.runs.wait(run.id)
    await connected.jobs.retry(run.jobs[1].id)
    clips = (await connected.runs.wait(run.id)).jobs_of("clip")
    assert len({job.assets[0].id for job in clips}) == 2


async def test_a_recovered_step_that_fails_ends_its_run(connected, service):
    service.tools.next_ending = "failed"
    service.tools.job_seconds = 0.3
    service.fail("media__generate", run_then(drop))
    run = await start_run(connected, [STILL, CLIP])
    still = await reaches(connected, run.jobs[0], lambda job: job.is_finished)
    assert still.is_unconfirmed
    assert [job.state for job in (await connected.runs.wait(run.id)).jobs] == [State.FAILED, State.FAILED]


@pytest.mark.parametrize("allowance", [0, 1000], ids=["awaiting approval", "queued"])
async def test_an_agents_unfinished_job_is_kept_once_the_person_asks_for_it_too(
    connected, service, allowance
):
    await connected.jobs.set_paused(True)
    await start_as_agent(connected, [STILL], allowance)
    run = await start_run(connected, [STILL, replace(STILL, name="the same")])
    await connected.jobs.set_paused(False)
    await connected.runs.wait(run.id)
    await connected.curation.collect_garbage(max_age_days=0)
    assert all(job.assets for job in (await connected.runs.get(run.id)).jobs)
    assert paid_for(service) == ["A harbour"]


async def test_a_caller_that_gives_up_leaves_free_work_to_another_that_waits_for_it(folder):
    AppendTask.may_finish.clear()
    async with open_studio(folder, task_kinds=EXTRA_KINDS) as studio:
        source = await studio.assets.import_bytes(b"one", "one.txt")
        quote = await studio._free_work.quote("append", {"asset": source.id, "word": "two"})
        leaving, staying = (asyncio.create_task(studio._free_work.do(quote)) for _ in range(2))
        await asyncio.sleep(0)
        [job] = await studio.jobs.listing()
        await reaches(studio, job, lambda job: job.progress)
        leaving.cancel()
        await asyncio.wait([leaving])
        AppendTask.may_finish.set()
        assert (await staying).state is State.SUCCEEDED


@pytest.mark.slow
async def test_a_step_that_needs_many_others_reads_each_only_a_few_times(connected, monkeypatch):
    jobs_read = []
    job_from_row = records._job_from_row

    def counting(row, **details):
        jobs_read.append(row.id)
        return job_from_row(row, **details)

    monkeypatch.setattr(records, "_job_from_row", counting)

    async def reads_for(count):
        stills = [Step(f"still {n}", {"prompt": f"{n} of {count}"}, model=PICTURES) for n in range(count)]
        frames = [{"image_url": result_of(still.name)} for still in stills]
        film = Step("film", {"prompt": "All", "frames": frames}, model=ANIMATE)
        jobs_read.clear()
        run = await start_run(connected, [*stills, film])
        assert (await connected.jobs.wait(run.jobs[-1].id)).state is State.SUCCEEDED
        return len(jobs_read)

    assert await reads_for(32) < 5 * await reads_for(8)
