import asyncio
import base64
import io
import json
from pathlib import Path

import httpx
import pytest
from PIL import Image

from mediastudio.endpoint.tools import TOOLS
from mediastudio.studio.agents import agent_jobs
from tests.support import samples
from tests.support.agent import message, served
from tests.support.driving import PAN_ZOOM, PIPER, TITLE, title, until
from tests.support.shared import needs_schemas
from tests.support.standin import StandIn
from tests.support.standin_models import PICTURES, real_models

CARD = {"model": TITLE, "input": {"text": "Hello", "resolution": "480p"}}


async def test_a_result_has_a_link_a_file_and_a_small_picture(here, agent):
    result = await agent.result("media__generate", **CARD)
    job = result["structuredContent"]
    [text, picture] = result["content"]
    [asset] = job["assets"]
    assert (job["status"], job["kind"], json.loads(text["text"])) == ("succeeded", "image", job)
    assert asset["path"].startswith(f"tmp/media/{job['job_id']}/") and asset["height"] == 480
    assert (await here.http.get(asset["uri"])).content == Path(asset["local_path"]).read_bytes()
    assert max(Image.open(io.BytesIO(base64.b64decode(picture["data"]))).size) <= 384
    stored = await here.studio.assets.get(asset["asset_id"])
    assert (stored.owner, stored.temporary) == ("default", True)


@pytest.mark.slow
async def test_a_job_outlives_its_call_its_connection_and_the_process(folder):
    async with served(folder) as first:
        await first.studio.jobs.set_paused(True)
        early = await first.agent.call("media__generate", **CARD, wait_seconds=0.2, request_id="a")
        assert (early["status"], early["detail"]) == ("running", "queued") and "paused" in early["message"]
        with pytest.raises(httpx.ReadTimeout):
            await first.http.post(
                first.url, json=message("media__generate", CARD), headers=first.agent.headers, timeout=0.5
            )
    async with served(folder) as second:
        listed = (await second.agent.call("media__list_jobs"))["jobs"]
        assert [job["status"] for job in listed] == ["running", "running"]
        await second.studio.jobs.set_paused(False)
        for job in listed:
            assert (await second.agent.call("media__get_result", job_id=job["job_id"], wait_seconds=60))[
                "assets"
            ]
        assert (await second.agent.call("media__generate", **CARD, request_id="a"))["job_id"] == early[
            "job_id"
        ]
        for tool in ("media__get_result", "media__cancel"):
            assert (await second.agent.error(tool, job_id="job_0123456789abcdef"))["code"] == "job_not_found"


async def test_a_waiting_call_gets_its_job_id_when_the_studio_closes(folder):
    async with httpx.AsyncClient(trust_env=False) as http:
        async with served(folder) as here:
            await here.studio.jobs.set_paused(True)
            here.agent.http = http
            queued = []
            here.studio.events.subscribe(queued.append)
            waiting = asyncio.create_task(here.agent.call("media__generate", **CARD, wait_seconds=300))
            await until(lambda: any(hasattr(event, "job") for event in queued))
        assert (await waiting)["status"] == "running"


async def test_one_request_id_is_one_job_for_each_agent(here, agent):
    await here.studio.jobs.set_paused(True)
    callers = [agent] * 8 + [await here.another("scout")]
    jobs = await asyncio.gather(
        *(a.call("media__generate", **CARD, wait_seconds=0, request_id="x") for a in callers)
    )
    assert len({job["job_id"] for job in jobs[:8]}) == 1 and len(await here.studio.jobs.listing()) == 2
    assert not any("note" in job for job in jobs)
    for other in ({"input": {"text": "Another"}}, {"model": PIPER}):
        again = await agent.call("media__generate", **CARD | other, wait_seconds=0, request_id="x")
        assert again["job_id"] == jobs[0]["job_id"] and "needs a new request_id" in again["note"]


async def test_bad_endings_are_errors_and_only_ones_own_jobs_are_canceled(here, agent):
    failed = await agent.error(
        "media__generate", model=PIPER, input={"text": "Hi", "voice_id": "../../voice"}
    )
    assert (failed["code"], failed["cause"]) == ("generation_failed", "voice_not_found")
    await here.studio.jobs.set_paused(True)
    job_id = (await agent.call("media__generate", **CARD, wait_seconds=0))["job_id"]
    assert (await agent.error("media__cancel", job_id=(await title(here.studio)).id))[
        "code"
    ] == "access_denied"
    assert (await agent.call("media__cancel", job_id=job_id))["status"] == "canceled"
    assert (await agent.error("media__get_result", job_id=job_id))["code"] == "generation_canceled"


@pytest.mark.slow
async def test_progress_goes_only_to_a_client_that_asks(agent):
    still = await agent.add("a.png", samples.noise())
    arguments = {"model": PAN_ZOOM, "input": {"image_url": still["uri"], "duration": 2, "resolution": "480p"}}
    response = await agent.post(message("media__generate", arguments, _meta={"progressToken": "p"}))
    assert response.headers["content-type"].startswith("text/event-stream")
    *notes, last = (json.loads(line[5:]) for line in response.text.splitlines() if line.startswith("data:"))
    steps = [note["params"]["progress"] for note in notes]
    assert len(steps) > 1 and steps == sorted(set(steps)) and notes[0]["params"]["progressToken"] == "p"
    assert last["result"]["structuredContent"]["kind"] == "video"


async def test_jobs_are_limited_and_listed_in_pages(here, agent, monkeypatch):
    monkeypatch.setattr(agent_jobs, "MOST_UNFINISHED", 5)
    await here.studio.jobs.set_paused(True)
    made = [(await agent.call("media__generate", **CARD, wait_seconds=0))["job_id"] for _ in range(5)]
    refusal = await agent.error("media__generate", **CARD)
    assert (refusal["code"], refusal["retryable"]) == ("rate_limited", True)
    assert [job["job_id"] for job in await agent.every("media__list_jobs", "jobs", limit=2)] == made[::-1]


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("media__generate", {"input": {}}, "model is required"),
        (
            "media__generate",
            CARD | {"wait_seconds": 301},
            "wait_seconds: Input should be less than or equal to 300",
        ),
        (
            "media__generate",
            CARD | {"prompt": "x"},
            "prompt is not an argument of media__generate, which takes: model, input",
        ),
        ("media__generate", {"model": TITLE, "input": {"text": "a", "resolution": "9p"}}, "480p"),
        ("media__generate", {"model": TITLE, "input": {"text": "a", "colour": 1}}, "colour"),
        ("media__generate", {"model": "local/none", "input": {}}, "local/none"),
        ("media__generate", {"model": PICTURES, "input": {"prompt": "a"}}, "need a CoreSpeed account"),
        ("media__list_models", {"kind": "speech"}, "kind: Input should be 'image', 'video' or 'audio'"),
        ("library__search", {"cursor": "next"}, "cursor is not in the right form"),
        ("drive__move", {"to": "a"}, "from is required"),
        ("drive__move", {"from": "a", "to": " \u3000"}, "to is blank"),
        ("studio__ask_to_pick", {"question": "\n\u200b", "asset_ids": ["a"]}, "question is blank"),
        ("library__create_media", {"filename": "a.txt", "text": ""}, "text is empty"),
        ("media__generate", {"model": "piper", "input": {}}, f"Did you mean {PIPER}"),
    ],
)
async def test_bad_arguments_name_the_field_and_what_is_allowed(agent, tool, arguments, words):
    assert words in (await agent.error(tool, **arguments))["message"]


@pytest.mark.slow
async def test_no_value_of_any_argument_is_an_internal_error(agent):
    asset = (await agent.add("a.png", samples.picture()))["asset_id"]
    usual = CARD | {
        "asset_id": asset,
        "asset_ids": [asset],
        "job_id": "j",
        "wait_seconds": 0,
        "size_bytes": 1,
    }
    usual |= {
        "mime_type": "image/png",
        "from": asset,
        "to": "b",
        "format": "jpg",
        "filename": "a",
        "question": "?",
    }
    odd = [
        "",
        " ",
        "\0",
        "é" * 900,
        "../..",
        "http://[",
        ".5",
        "9" * 18,
        -1,
        1e30,
        10**30,
        True,
        [],
        {"a": []},
    ]
    for name, tool in TOOLS.items():
        fields = tool.input_schema["properties"]
        base = {field: usual[field] for field in fields if field in usual}
        for field in fields.keys() - {"wait_seconds"} if name != "media__list_voices" else ["limit"]:
            for value in odd:
                reply = await agent.result(name, **base | {field: value})
                assert reply["structuredContent"].get("error", {}).get("code") != "internal_error", (
                    name,
                    field,
                    value,
                )


async def test_with_no_account_the_models_and_voices_are_the_local_ones(agent):
    models = await agent.every("media__list_models", "models", limit=3)
    assert {TITLE, PIPER, PAN_ZOOM} <= {model["id"] for model in models}
    assert {model["price"]["credits_per_unit"] for model in models} == {0}
    assert (await agent.call("media__get_model", model=PIPER))["input_schema"]["required"] == ["text"]
    voices = (await agent.call("media__list_voices", query="john", language="EN_us"))["voices"]
    assert [(voice["voice_id"], voice["model"]) for voice in voices] == [("en_US-john-medium", PIPER)]


async def test_with_an_account_they_are_listed_together(paid):
    listed = {model["id"] for model in (await paid.agent.call("media__list_models"))["models"]}
    assert {TITLE, PICTURES} <= listed
    pages = [
        await paid.agent.call("media__list_voices", language="en", limit=10, page=page) for page in (1, 2)
    ]
    voices = [voice["voice_id"] for page in pages for voice in page["voices"]]
    assert len(set(voices)) == 20 and {"en_US-john-medium", "v00", "v27"} <= set(voices)
    licensed = (await paid.agent.call("media__list_voices", licensed_only=True))["voices"]
    assert [voice["licensed"] for voice in licensed] == [True] * 5


@needs_schemas
async def test_the_longest_real_schemas_fit_a_reply(folder, monkeypatch, service):
    longest = sorted(real_models(), key=lambda model: len(json.dumps(model)))[-6:]
    with StandIn(longest) as standin:
        monkeypatch.setenv("MEDIASTUDIO_SERVICE_URL", standin.url)
        async with served(folder) as here:
            for model in longest:
                result = await here.agent.result("media__get_model", model=model["id"])
                for told in (result["structuredContent"], json.loads(result["content"][0]["text"])):
                    assert (
                        told["input_schema"]["properties"].keys()
                        == model["input_schema"]["properties"].keys()
                    )
