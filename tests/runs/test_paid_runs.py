"""Runs whose paid steps depend on one another, held against the stand-in's ledger."""

import asyncio
from dataclasses import replace
from decimal import Decimal

import pytest

from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from mediastudio.runs.run import FULL_CONSENT, ConfirmationRequired, Consent
from mediastudio.runs.step import MOST_JOBS, Step, result_of
from tests.support import samples
from tests.support.driving import reaches, start_run
from tests.support.faults import drop, run_then
from tests.support.standin_models import ANIMATE, PICTURES, SPEECH

STILL = Step("still", {"prompt": "A harbour"}, model=PICTURES)
CLIP = Step("clip", {"prompt": "Waves", "image_url": result_of("still")}, model=ANIMATE)

pytestmark = pytest.mark.fast


def paid_for(service):
    return [charge.input.get("prompt") or charge.input["text"] for charge in service.tools.ledger]


async def finish_run(studio, steps):
    return await studio.runs.wait((await start_run(studio, steps)).id)


async def test_the_total_is_known_and_approved_once_before_anything_is_sent(connected, service):
    await connected.money.set_limits(confirm_above=Decimal(352), daily_budget=None)
    plan = await connected.runs.plan([CLIP, STILL])
    assert (await connected.runs.price([plan])).credits == 4 + 5 * 70
    with pytest.raises(ConfirmationRequired, match="354") as asked:
        await connected.runs.start([plan])
    assert await connected.jobs.listing() == []
    [run] = (await connected.runs.start([plan], Consent(to_question=asked.value.message))).runs
    run = await connected.runs.wait(run.id)
    assert run.has_succeeded
    assert paid_for(service) == ["A harbour", "Waves"]
    assert (await connected.browsing.lineage(run.jobs[-1].assets[0])).credits == 354


async def test_a_run_that_was_made_or_is_under_way_costs_nothing_more(connected, service):
    plan = await connected.runs.plan([STILL, CLIP])
    both = await asyncio.gather(*(connected.runs.start([plan], FULL_CONSENT) for _ in range(2)))
    for started in both:
        await connected.runs.wait(started.runs[0].id)
    assert (await connected.runs.price([await connected.runs.plan([STILL, CLIP])])).is_free
    assert (await finish_run(connected, [STILL, CLIP])).has_succeeded
    assert paid_for(service) == ["A harbour", "Waves"]


async def test_later_steps_build_on_the_chosen_take(connected, service):
    older, newer = (await finish_run(connected, [replace(STILL, takes=2)])).jobs
    assert older.input["seed"] != newer.input["seed"]
    await connected.runs.choose_take(older.id)
    run = await finish_run(connected, [STILL, CLIP])
    assert run.jobs_of("clip")[0].input["image_url"] == older.assets[0].id
    assert paid_for(service).count("A harbour") == 2


async def test_a_fresh_step_makes_a_new_take_and_so_do_those_after_it(connected, service):
    await finish_run(connected, [STILL, CLIP])
    await finish_run(connected, [replace(STILL, fresh=True), CLIP])
    assert paid_for(service) == ["A harbour", "Waves"] * 2


async def test_retrying_a_failed_step_resumes_the_steps_after_it(connected, service):
    service.tools.next_ending = "failed"
    run = await finish_run(connected, [STILL, CLIP])
    assert [job.state for job in run.jobs] == [State.FAILED, State.FAILED]
    await connected.jobs.retry(run.jobs[0].id)
    assert (await connected.runs.wait(run.id)).has_succeeded
    assert paid_for(service) == ["A harbour", "Waves"]


async def test_a_recovered_result_is_not_built_on_until_it_is_confirmed(connected, service):
    service.fail("media__generate", run_then(drop))
    run = await start_run(connected, [STILL, CLIP])
    still = await reaches(connected, run.jobs[0], lambda job: job.state is State.SUCCEEDED)
    assert still.is_unconfirmed
    assert (await connected.runs.wait(run.id)).jobs[1].state is State.BLOCKED
    await connected.organization.confirm(still.id)
    await reaches(connected, run.jobs[1], lambda job: job.state is State.SUCCEEDED)
    assert paid_for(service) == ["A harbour", "Waves"]


async def test_a_price_that_passes_what_was_approved_waits_and_asks(connected, service):
    recording = await connected.assets.import_bytes(samples.babble(4), "talk.wav")
    steps = [
        Step("words", {"media": recording.id, "backend": "hosted"}, task="transcribe"),
        Step("speech", {"text": result_of("words")}, model=SPEECH, most_credits=Decimal("0.1")),
    ]
    speech = (await finish_run(connected, steps)).jobs[1]
    assert (speech.state, speech.error_code) == (State.AWAITING_APPROVAL, "price_changed")
    assert paid_for(service) == []
    await connected.jobs.retry(speech.id)
    assert (await connected.jobs.wait(speech.id)).assets
    assert "Where did you begin?" in paid_for(service)[0]


async def test_the_daily_budget_refuses_a_whole_run(connected):
    await connected.money.set_limits(confirm_above=Decimal(500), daily_budget=Decimal(100))
    with pytest.raises(StudioError, match="budget"):
        await start_run(connected, [STILL, CLIP])
    assert await connected.jobs.listing() == []


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([], "at least one step"),
        ([STILL, STILL], "Two steps are named still"),
        ([CLIP], "needs still, and there is no such step"),
        ([replace(CLIP, name="still")], "wait for one another"),
        ([replace(STILL, takes=MOST_JOBS + 1)], "at most 5,000 jobs"),
        ([replace(STILL, task="paint")], "still: There is no task paint"),
        ([STILL, replace(CLIP, input=CLIP.input | {"duration": "7"})], "clip: .*uration"),
    ],
)
async def test_a_wrong_run_is_refused_by_its_step(connected, steps, message):
    with pytest.raises(StudioError, match=message):
        await connected.runs.plan(steps)
