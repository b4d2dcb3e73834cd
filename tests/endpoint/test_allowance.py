import asyncio
from decimal import Decimal

import pytest

from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from tests.support import samples
from tests.support.agent import served
from tests.support.driving import TITLE
from tests.support.standin_models import ANIMATE, BY_COMPUTE, PICTURES

PICTURE = {"model": PICTURES, "input": {"prompt": "A fox"}}  # Four credits.


async def test_beyond_the_allowance_a_job_waits_for_allow_or_decline(paid, service):
    agent = paid.agent
    jobs = paid.studio.jobs
    allowed, declined = [await agent.call("media__generate", **PICTURE, wait_seconds=300) for _ in range(2)]
    assert (allowed["status"], allowed["detail"]) == ("running", "awaiting_approval")
    assert "4 credits" in allowed["message"] and "Allow or Decline" in allowed["message"]
    assert not service.tools.jobs
    assert [call.outcome for call in await paid.studio.agents.calls("default")] == ["asked you"] * 2
    waiting = asyncio.create_task(agent.call("media__get_result", job_id=allowed["job_id"], wait_seconds=60))
    await jobs.retry(allowed["job_id"])
    await jobs.cancel_all([declined["job_id"]])
    assert (await waiting)["status"] == "succeeded"
    refusal = await agent.error("media__get_result", job_id=declined["job_id"])
    assert refusal["code"] == "generation_canceled" and "declined" in refusal["message"]
    assert len(service.tools.ledger) == 1


@pytest.mark.slow
async def test_parallel_calls_cannot_overspend_and_a_restart_forgets_nothing(service, folder, monkeypatch):
    monkeypatch.setenv("MEDIASTUDIO_AGENT_ALLOWANCE", "14")
    async with served(folder) as here:
        results = await asyncio.gather(*(here.agent.result("media__generate", **PICTURE) for _ in range(20)))
        errors = [result["structuredContent"]["error"] for result in results if result["isError"]]
        assert [error["code"] for error in errors] == ["key_spend_limit_exceeded"] * 17
        assert "MEDIASTUDIO_AGENT_ALLOWANCE" in errors[0]["message"] and "agents set" in errors[0]["message"]
        assert len(service.tools.ledger) == len(await here.studio.jobs.listing()) == 3
    async with served(folder) as here:
        assert (await here.agent.error("media__generate", **PICTURE))["code"] == "key_spend_limit_exceeded"
        assert (await (await here.another("scout")).call("media__generate", **PICTURE))["assets"]
        assert (
            await here.agent.call(
                "media__generate", model=TITLE, input={"text": "Free", "resolution": "480p"}
            )
        )["assets"]


async def test_an_unknown_cost_always_asks_and_a_failure_frees_its_share(paid, service):
    rich = await paid.another("rich", Decimal(10**6))
    exact = await paid.another("exact", Decimal(4))
    assert (await rich.call("media__generate", model=BY_COMPUTE, input={"prompt": "a"}))[
        "detail"
    ] == "awaiting_approval"
    service.tools.next_ending = "failed"
    assert (await exact.error("media__generate", **PICTURE))["code"] == "generation_failed"
    assert (await exact.call("media__generate", **PICTURE))["status"] == "succeeded"
    assert (await exact.call("media__generate", **PICTURE))["detail"] == "awaiting_approval"
    assert [standing.used for standing in await paid.studio.agents.standings()] == [0, 0, 4]


async def test_the_daily_budget_binds_agents_too(paid):
    await paid.studio.money.set_limits(Decimal(500), Decimal(3))
    error = await (await paid.another("rich", Decimal(100))).error("media__generate", **PICTURE)
    assert (error["code"], error["cause"]) == ("key_spend_limit_exceeded", "daily_budget_exceeded")


async def test_revoking_cancels_what_has_cost_nothing(paid, service):
    scout = await paid.another("scout", Decimal(4))
    await paid.studio.jobs.set_paused(True)
    for _ in range(2):
        await scout.call("media__generate", **PICTURE, wait_seconds=0)
    assert await paid.studio.agents.revoke("scout") == 2
    assert {job.state for job in await paid.studio.jobs.listing()} == {State.CANCELED}


async def test_a_hosted_model_takes_a_library_file_and_not_the_persons_drive(paid, service):
    rich = await paid.another("rich", Decimal(1000))
    still = await rich.add("a.png", samples.picture())
    for value, code in (("drive://everyone/plans.png", "invalid_input"), (still["path"], None)):
        result = await rich.result(
            "media__generate", model=ANIMATE, input={"prompt": "a", "image_url": value}
        )
        assert result["structuredContent"].get("error", {}).get("code") == code
    assert samples.picture() in service.tools.drive.values()


@pytest.mark.parametrize("name", ["", " ", "person", "You", " DEFAULT ", "a\x1b", "x" * 41])
async def test_an_agent_cannot_pass_for_someone_else(studio, name):
    with pytest.raises(StudioError):
        await studio.agents.add(name)


async def test_a_raised_allowance_lets_waiting_jobs_go_in_order(service, folder, monkeypatch):
    async def details(here):
        return [(await here.agent.call("media__get_result", job_id=job_id))["detail"] for job_id in job_ids]

    async with served(folder, has_window=True) as here:
        await here.studio.jobs.set_paused(True)
        job_ids = [(await here.agent.call("media__generate", **PICTURE))["job_id"] for _ in range(3)]
    monkeypatch.setenv("MEDIASTUDIO_AGENT_ALLOWANCE", "4")
    async with served(folder) as here:
        assert await details(here) == ["queued", "awaiting_approval", "awaiting_approval"]
        await here.studio.agents.change("default", allowance=Decimal(11))
        assert await details(here) == ["queued", "queued", "awaiting_approval"]
        said = (await here.agent.call("media__get_result", job_id=job_ids[2]))["message"]
        assert "3 credits left" in said and "window is closed" in said and f"jobs retry {job_ids[2]}" in said
        await here.studio.jobs.set_paused(False)
        await here.studio.agents.change("default", allowance=Decimal(12))
        for job_id in job_ids:
            assert (await here.agent.call("media__get_result", job_id=job_id, wait_seconds=60))["assets"]


async def test_a_name_added_again_has_its_files_and_its_spending(paid):
    [made] = (await (await paid.another("bob", Decimal(4))).call("media__generate", **PICTURE))["assets"]
    await paid.studio.agents.revoke("bob")
    renewed = await paid.another("bob", Decimal(4))
    await renewed.call("drive__get", file_id=made["asset_id"])
    assert (await renewed.call("media__generate", **PICTURE))["detail"] == "awaiting_approval"
