"""The `film__render` tool."""

import asyncio
import json
from decimal import Decimal

import pytest

from tests.support import samples
from tests.support.agent import served
from tests.support.films import MOON, document_of, film_of, render_film, times_of
from tests.support.standin_models import PICTURES

RENDER = "film__render"
TITLE = {"title": "Tides", "duration": 0.5}
PAID = document_of(TITLE, MOON | {"duration": 1})


@pytest.fixture
async def here(folder):
    async with served(folder) as opened:
        yield opened


@pytest.mark.slow
async def test_an_agents_film_is_priced_rendered_and_left_for_the_person(here):
    agent = here.agent
    picture = await agent.add("red.png", samples.picture(colour="red"))
    film = document_of(TITLE, {"file": picture["asset_id"], "narration": "The sea climbs."})

    plan = await agent.call(RENDER, film=json.dumps(film), dry_run=True)
    assert (plan["status"], await here.studio.film_store.listing()) == ("planned", [])
    started = await agent.call(RENDER, film=film, wait_seconds=0)
    made = await agent.call("media__get_result", job_id=started["job_id"], wait_seconds=120)
    again = await agent.call(RENDER, film="tides")

    assert (started["status"], made["assets"][0]["mimeType"]) == ("running", "video/mp4")
    assert (again["job_id"], again["shots"], again["duration"]) == (
        made["job_id"],
        made["shots"],
        pytest.approx(made["assets"][0]["duration"], abs=0.05),
    )
    [listed] = await here.studio.film_store.listing()
    asset = await here.studio.assets.get(made["assets"][0]["asset_id"])
    assert (listed.author, (await here.studio.film_store.of_asset(asset)).id) == ("default", listed.id)


async def test_the_person_renders_an_agents_film_by_its_name(here):
    await here.agent.call(RENDER, film=document_of(TITLE))
    job = await render_film(here.studio, await here.studio.film_store.get("Tides"))
    assert (times_of(job), job.assets[0].temporary) == ([(0, 0.5)], False)


async def test_it_never_replaces_the_persons_film_and_keeps_only_one_of_its_own(here):
    await here.studio.film_store.put(film_of(TITLE, TITLE, name="Tides"))

    jobs = [(await here.agent.call(RENDER, film=document_of(TITLE)))["job_id"] for _ in range(2)]

    listed = {each.name: each.shots for each in await here.studio.film_store.listing()}
    assert (listed, jobs[0]) == ({"Tides": 2, "Tides 2": 1}, jobs[1])


async def test_it_reads_no_path_and_stores_none(here, files):
    path = str(files / "red.png")
    (files / "film.json").write_text(json.dumps(document_of(TITLE)))
    await here.studio.film_store.put(film_of({"file": "red.png"}, name="Mine", folder=files))
    for film in (
        str(files / "film.json"),
        "Mine",
        document_of({"file": path}),
        document_of(TITLE, logo=path),
        document_of(TITLE | {"recording": str(files / "voice.wav"), "duration": 3}),
        document_of(MOON | {"input": {"prompt": "A", "image_url": path}}),
    ):
        assert await here.agent.error(RENDER, film=film, draft=True)

    assert [each.name for each in await here.studio.film_store.listing()] == ["Mine"]
    assert await here.studio.assets.newest() == []


async def test_the_allowance_must_cover_the_total_and_a_draft_needs_none(service, folder):
    film = document_of(MOON | {"duration": 1}, {"model": PICTURES, "input": {"prompt": "A"}, "duration": 1})
    async with served(folder) as here:
        scout = await here.another("scout", Decimal(353))
        error = await scout.error(RENDER, film=film)
        draft = await here.agent.call(RENDER, film=film, draft=True)
        assert service.tools.jobs == {}
        made = await (await here.another("director", Decimal(354))).call(RENDER, film=film)

    assert error["code"] == "key_spend_limit_exceeded" and "354" in error["message"]
    assert (draft["estimated_credits"], draft["shots"][0]["stand_ins"]) == (0, ["picture"])
    assert (made["status"], made["estimated_credits"], len(service.tools.ledger)) == ("succeeded", 354, 2)


async def test_one_allow_covers_the_film_and_one_cancel_stops_it(service, folder):
    async with served(folder, has_window=True) as here:
        first = await here.agent.call(RENDER, film=PAID)
        await here.agent.call("media__cancel", job_id=first["job_id"])
        assert {job.state for job in await here.studio.jobs.listing()} == {"canceled"}
        asked = await here.agent.call(RENDER, film=PAID)
        assert (asked["detail"], service.tools.jobs) == ("awaiting_approval", {})

        waiting = here.agent.call("media__get_result", job_id=asked["job_id"], wait_seconds=120)
        made, _ = await asyncio.gather(waiting, here.studio.jobs.retry(asked["job_id"]))

    assert (made["status"], made["duration"], len(service.tools.ledger)) == ("succeeded", 1.5, 1)


async def test_a_failure_names_its_shot(service, folder):
    service.tools.next_ending = "failed"
    async with served(folder) as here:
        error = await (await here.another("director", Decimal(1000))).error(RENDER, film=PAID)
    assert error["code"] == "generation_failed" and error["message"].startswith("Shot 2, picture: ")


async def test_the_longest_film_fits_in_a_reply(here):
    plan = await here.agent.call(RENDER, film=document_of(*[MOON] * 1000), draft=True, dry_run=True)
    assert (plan["duration"], len(plan["shots"]) + plan["shots_left_out"]) == (4000, 1000)
