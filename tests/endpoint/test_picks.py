import asyncio

import pytest

from tests.support import samples
from tests.support.agent import served
from tests.support.driving import title

pytestmark = pytest.mark.fast


async def question(agent):
    candidates = [
        await agent.add(f"{colour}.png", samples.picture(colour=colour)) for colour in ("red", "blue")
    ]
    return {"question": "Which?", "asset_ids": [each["asset_id"] for each in candidates]}


async def test_a_question_outlives_a_restart_and_its_answer_ends_the_wait(folder):
    async with served(folder, has_window=True) as here:
        asked = await question(here.agent)
        pending, again = [
            await here.agent.call("studio__ask_to_pick", **asked, wait_seconds=0) for _ in range(2)
        ]
        assert pending["status"] == "running" and again == pending
    async with served(folder, has_window=True) as here:
        named = {"job_id": pending["job_id"]}
        assert (await (await here.another("scout")).error("media__get_result", **named))[
            "code"
        ] == "job_not_found"
        waiting = asyncio.create_task(here.agent.call("media__get_result", **named, wait_seconds=300))
        [pick] = await here.studio.picks.open()
        await asyncio.sleep(0.1)
        await here.studio.picks.answer(pick.id, asked["asset_ids"][1], " Bluer ")
        answer = await waiting
    assert (answer["status"], answer["choice"], answer["comment"]) == (
        "succeeded",
        asked["asset_ids"][1],
        "Bluer",
    )


async def test_a_question_can_be_withdrawn(paid):
    pending = await paid.agent.call("studio__ask_to_pick", **await question(paid.agent), wait_seconds=0)
    assert (await paid.agent.call("media__cancel", job_id=pending["job_id"]))["status"] == "canceled"
    assert (await paid.agent.error("media__get_result", job_id=pending["job_id"]))[
        "code"
    ] == "generation_canceled"
    assert await paid.studio.picks.open() == []


async def test_with_no_window_nobody_can_be_asked(agent):
    assert (await agent.error("studio__ask_to_pick", **await question(agent)))["code"] == "no_window"


async def test_an_agent_finds_its_own_questions_among_the_jobs(paid):
    await paid.studio.jobs.set_paused(True)
    first = await title(paid.studio)
    asked = await paid.agent.call("studio__ask_to_pick", **await question(paid.agent), wait_seconds=0)
    last = await title(paid.studio)
    listed = await paid.agent.every("media__list_jobs", "jobs", limit=1)
    assert [row["job_id"] for row in listed] == [last.id, asked["job_id"], first.id]
    assert (listed[1]["question"], listed[1]["detail"]) == ("Which?", "awaiting_person")
    assert len((await (await paid.another("scout")).call("media__list_jobs"))["jobs"]) == 2
