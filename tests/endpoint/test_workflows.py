"""The `workflow__run` tool."""

import asyncio
import json
import os
import sys
from decimal import Decimal

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.support import samples
from tests.support.agent import serve_command, served
from tests.support.driving import COMMAND, TITLE
from tests.support.workflows import CLIP, STILL, run_sheet, sheet_of

RUN = "workflow__run"
ROWS = [{"name": "mug"}, {"name": "lamp"}]
CARD = {"id": "card", "model": TITLE, "input": {"text": "{name}", "resolution": "480p"}}
SMALL = {"id": "small", "task": "convert", "input": {"file": "{file}", "format": "jpg"}}


def steps(*given):
    return {"steps": list(given)}


async def test_a_workflow_is_priced_run_and_then_reused(agent):
    plan = await agent.call(RUN, workflow=steps(CARD), rows=ROWS, dry_run=True)
    result = await agent.result(RUN, workflow=steps(CARD), rows=ROWS)
    again = await agent.call(RUN, workflow=json.dumps(steps(CARD)), inputs=ROWS[1])

    made = result["structuredContent"]
    assert (plan["status"], plan["to_make"], plan["cells"][0]["assets"]) == ("planned", 2, [])
    assert (made["status"], made["estimated_credits"], made["next_cursor"]) == ("succeeded", 0, None)
    assert [block["type"] for block in result["content"]] == ["text", "image", "image"]
    assert (await agent.http.get(made["cells"][0]["assets"][0]["uri"])).content.startswith(b"\x89PNG")
    assert (again["reused"], again["cells"][0]["job_id"]) == (1, made["cells"][1]["job_id"])
    assert (await agent.call(RUN, workflow="event posters", dry_run=True))["to_make"] == 12


@pytest.mark.slow
async def test_the_bridge_passes_a_workflow_on(folder):
    server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=dict(os.environ))
    with serve_command():
        async with Client(stdio_client(server, sys.__stderr__)) as client:
            result = await client.call_tool(RUN, {"workflow": steps(CARD), "rows": ROWS, "dry_run": True})
    assert result.structured_content["to_make"] == 2


async def test_the_allowance_must_cover_the_total(service, folder):
    async with served(folder) as here:
        agent = await here.another("scout", Decimal(700))
        error = await agent.error(RUN, workflow=steps(STILL, CLIP), rows=ROWS)
        assert error["code"] == "key_spend_limit_exceeded" and "708" in error["message"]
        assert await here.studio.jobs.listing() == []
        assert (await agent.call(RUN, workflow=steps(STILL, CLIP), rows=ROWS[:1]))["status"] == "succeeded"


async def test_one_allow_covers_the_run_and_its_id_waits_for_that(paid, service):
    asked = await paid.agent.call(RUN, workflow=steps(STILL, CLIP), rows=ROWS, wait_seconds=300)
    assert (asked["status"], asked["detail"], service.tools.jobs) == ("running", "awaiting_approval", {})
    assert asked["message"].startswith("It will cost about 708 credits")
    assert not any("error" in cell for cell in asked["cells"])

    waiting = asyncio.create_task(paid.agent.call(RUN, run_id=asked["run_id"], wait_seconds=120))
    await paid.studio.jobs.retry(asked["cells"][0]["job_id"])

    done = await waiting
    assert (done["status"], done["estimated_credits"], len(service.tools.ledger)) == ("succeeded", 708, 4)
    other = await paid.another("other")
    assert (await other.error(RUN, run_id=asked["run_id"]))["code"] == "run_not_found"


async def test_the_person_sees_the_price_of_what_an_agent_waits_to_have_allowed(paid, service):
    await paid.agent.call(RUN, workflow=steps(STILL, CLIP), rows=ROWS)
    sheet = sheet_of(STILL, CLIP)

    assert (await paid.studio.workflows.preview(sheet)).price.credits == 708
    assert (await run_sheet(paid.studio, sheet)).status == "succeeded"
    assert len(service.tools.ledger) == len(await paid.studio.jobs.listing()) == 4


async def test_a_runs_id_outlasts_a_restart_and_retries_nothing(service, folder, monkeypatch):
    monkeypatch.setenv("MEDIASTUDIO_AGENT_ALLOWANCE", "100")
    service.tools.next_ending = "failed"
    async with served(folder) as here:
        started = await here.agent.call(RUN, workflow=steps(STILL), rows=ROWS, wait_seconds=0)
        first = (await here.agent.result(RUN, run_id=started["run_id"]))["structuredContent"]
    async with served(folder) as here:
        later = (await here.agent.result(RUN, run_id=started["run_id"]))["structuredContent"]
        assert len(service.tools.jobs) == 2
        retried = await here.agent.call(RUN, workflow=steps(STILL), rows=ROWS)

    assert (started["status"], retried["status"], retried["to_make"]) == ("running", "succeeded", 1)
    assert first["counts"] == later["counts"] == {"failed": 1, "succeeded": 1}
    assert later["error"]["code"] == "generation_failed" and "Row 1, step still" in later["error"]["message"]


@pytest.mark.slow
async def test_no_path_and_no_other_agents_file_or_result_is_reached(here, agent, tmp_path):
    photo = samples.saved(tmp_path / "photo.png", samples.picture())
    other = await here.another("other")
    theirs = await other.add("theirs.png", samples.noise())
    their_card = (await other.call(RUN, workflow=steps(CARD), rows=ROWS[:1]))["cells"][0]
    saved = sheet_of(SMALL, rows=[{"file": "photo.png"}], folder=tmp_path, name="Saved")
    await here.studio.sheets.put(saved)
    await here.studio.sheets.write_file(saved.workflow, flow := tmp_path / "flow.json")
    assert (await here.studio.workflows.preview(saved)).reads == (str(photo),)

    for name in (str(photo), f"file://{photo}", "~/photo.png", theirs["asset_id"], theirs["path"]):
        for given in ({"rows": [{"file": name}]}, {"inputs": {"file": name}}):
            assert (await agent.error(RUN, workflow=steps(SMALL), **given))["code"] == "invalid_input"
    assert "The library has no photo.png" in (await agent.error(RUN, workflow="Saved"))["message"]
    assert (await agent.error(RUN, workflow=str(flow)))["code"] == "workflow_not_found"
    own_card = (await agent.call(RUN, workflow=steps(CARD), rows=ROWS[:1]))["cells"][0]
    assert not own_card["reused"] and own_card["job_id"] != their_card["job_id"]
    own_photo = await agent.add("own.png", samples.picture())
    converted = await agent.call(RUN, workflow="saved", rows=[{"file": own_photo["asset_id"]}])
    assert converted["cells"][0]["assets"][0]["mimeType"] == "image/jpeg"


@pytest.mark.slow
async def test_many_cells_come_in_small_pages(agent):
    rows = [{"name": "Same"}] * 150
    first = await agent.result(RUN, workflow=steps(CARD), rows=rows)
    planned = await agent.result(
        RUN, workflow=steps(CARD), rows=[{"name": n} for n in range(5000)], dry_run=True
    )

    cells = await agent.every(RUN, "cells", run_id=first["structuredContent"]["run_id"])

    assert [cell["row"] for cell in cells] == list(range(1, 151))
    assert all(cell["assets"] for cell in cells)
    assert planned["structuredContent"]["counts"] == {"not_made": 5000}
    assert max(len(json.dumps(result)) for result in (first, planned)) < 42_000


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "workflow is required"),
        ({"workflow": "{"}, "Not valid JSON"),
        ({"workflow": {"steps": [CARD | {"modle": 1}]}}, "modle"),
        ({"workflow": steps(CARD), "rows": []}, "has no rows"),
        (
            {"workflow": steps(CARD), "rows": [{"title": "A"}]},
            "There is no column, input or step called name",
        ),
        ({"workflow": steps(CARD), "run_id": "grp_1"}, "With run_id, give only"),
    ],
)
async def test_wrong_arguments_are_named(agent, arguments, words):
    assert words in (await agent.error(RUN, **arguments))["message"]
