"""A kind of work that is added from outside gets runs, reuse, lineage and the agents' replies for nothing."""

import pytest

from mediastudio.jobs.job import State
from mediastudio.runs.run import Consent, Requester
from mediastudio.studio.studio import open_studio
from tests.support.agent import served
from tests.support.driving import reaches, start_run
from tests.support.word_tasks import EXTRA_KINDS, AppendTask, three_steps

pytestmark = pytest.mark.fast


@pytest.fixture(autouse=True)
def unhindered():
    AppendTask.may_finish.set()


@pytest.fixture
async def studio(folder):
    async with open_studio(folder, task_kinds=EXTRA_KINDS) as opened:
        yield opened


async def first_word(studio):
    return await studio.assets.import_bytes(b"one", "one.txt")


async def text_of(studio, job):
    return (await studio.assets.path(job.assets[0])).read_text()


async def test_each_step_is_given_the_result_of_the_one_before(studio):
    source = await first_word(studio)
    run = await studio.runs.wait((await start_run(studio, three_steps(source))).id)
    assert await text_of(studio, run.jobs[-1]) == "one two three four"
    lineage = await studio.browsing.lineage(run.jobs[-1].assets[0])
    assert lineage.generations[-3] == [source]


async def test_only_a_changed_step_and_those_after_it_are_made_again(studio):
    source = await first_word(studio)
    await studio.runs.wait((await start_run(studio, three_steps(source))).id)
    changed = three_steps(source, words=("two", "3", "four"))
    price = await studio.runs.price([await studio.runs.plan(changed)])
    assert (price.reused, price.to_make) == (1, 2)
    run = await studio.runs.wait((await start_run(studio, changed)).id)
    assert [take.is_reused for take in run.takes] == [True, False, False]
    assert await text_of(studio, run.jobs[-1]) == "one two 3 four"


async def test_a_failed_step_stops_what_needs_it(studio):
    steps = three_steps(await first_word(studio), words=("two", "", "four"))
    run = await studio.runs.wait((await start_run(studio, steps)).id)
    assert [job.state for job in run.jobs] == [State.SUCCEEDED, State.FAILED, State.FAILED]
    assert run.jobs[-1].error_message == "It needs second, which did not succeed."


async def test_canceling_a_run_stops_its_running_and_waiting_steps(studio):
    AppendTask.may_finish.clear()
    run = await start_run(studio, three_steps(await first_word(studio)))
    await reaches(studio, run.jobs[0], lambda job: job.progress and job.progress.fraction == 0.5)
    await studio.runs.cancel(run.id)
    assert {job.state for job in (await studio.runs.wait(run.id)).jobs} == {State.CANCELED}


async def test_a_run_carries_on_after_a_restart(folder):
    AppendTask.may_finish.clear()
    async with open_studio(folder, task_kinds=EXTRA_KINDS) as studio:
        run = await start_run(studio, three_steps(await first_word(studio)))
        await reaches(studio, run.jobs[0], lambda job: job.state is State.RUNNING)
    AppendTask.may_finish.set()
    async with open_studio(folder, task_kinds=EXTRA_KINDS) as studio:
        await studio.jobs.carry_on()
        run = await studio.runs.wait(run.id)
        assert await text_of(studio, run.jobs[-1]) == "one two three four"


async def test_a_studio_without_the_kind_still_lists_its_jobs(folder):
    AppendTask.may_finish.clear()
    async with open_studio(folder, task_kinds=EXTRA_KINDS) as studio:
        await start_run(studio, three_steps(await first_word(studio)))
    async with open_studio(folder) as studio:
        await studio.jobs.carry_on()
        assert [job.task for job in await studio.jobs.listing()] == ["append"] * 3


async def test_an_agent_reads_such_a_job_like_any_other(folder):
    async with served(folder, task_kinds=EXTRA_KINDS) as here:
        source = await here.agent.add("one.txt", b"one")
        plan = await here.studio.runs.plan(three_steps(await here.studio.assets.get(source["asset_id"])))
        # No tool starts a run, so the test asks the gate in the agent's name.
        agent = here.studio.agents.with_token(here.agent.token)
        [run] = here.studio._gate.start([plan], Requester(agent.name), Consent()).runs
        reply = await here.agent.call("media__get_result", job_id=run.jobs[-1].id, wait_seconds=30)
        assert reply["status"] == "succeeded"
        assert [asset["filename"] for asset in reply["assets"]] == ["words-3.txt"]  # Each step has a name.
