"""The `voice__speak_script` tool, and dialogue through `media__generate`."""

import asyncio
import json
from decimal import Decimal

import pytest

from mediastudio.backends.hosted.speech import USUAL_MODEL
from mediastudio.endpoint.tools import TOOLS
from tests.support.agent import served

pytestmark = pytest.mark.fast

SPEAK = "voice__speak_script"
LINES = [
    {"speaker": "Ann", "text": "Who is there?"},
    {"speaker": "Bo", "text": "Only me."},
    {"speaker": "Ann", "text": "Who is there?"},
]
SCENE = {"lines": LINES, "cast": {"ann": "Narrator 6", "Bo": "Narrator 3"}}


async def test_a_script_is_priced_and_mixed_and_no_line_is_paid_for_twice(speech_service, folder):
    ledger = speech_service.tools.ledger
    async with served(folder) as here:
        agent = await here.another("director", Decimal(100))
        plan = await agent.call(SPEAK, **SCENE, dry_run=True)
        assert (plan["status"], plan["cast"], len(ledger)) == ("planned", {"Ann": "v06", "Bo": "v03"}, 0)
        made, twin = await asyncio.gather(*(agent.call(SPEAK, **SCENE, subtitles="srt") for _ in range(2)))
        again = await agent.call(SPEAK, **SCENE, subtitles="srt")
        assert len(ledger) == 2
        edited = await agent.call(SPEAK, **SCENE | {"lines": [*LINES, {"speaker": "Bo", "text": "Me."}]})

    # The first line's take has the name without a number.
    assert [asset["filename"] for asset in made["assets"]] == ["who-is-there-2.mp3", "who-is-there-2.srt"]
    assert max(made["estimated_credits"], twin["estimated_credits"]) == plan["estimated_credits"] > 0
    assert (again["estimated_credits"], again["assets"][0]["asset_id"]) == (0, made["assets"][0]["asset_id"])
    assert len(ledger) == 3 and edited["assets"][0]["duration"] > made["assets"][0]["duration"]


async def test_past_the_allowance_no_line_is_sent(speech_service, folder):
    async with served(folder) as here:
        error = await (await here.another("scout", Decimal(0))).error(SPEAK, **SCENE)
        assert (error["code"], await here.studio.jobs.listing()) == ("key_spend_limit_exceeded", [])


async def test_one_allow_covers_the_script_and_one_cancel_stops_it(speech_service, folder):
    async with served(folder, has_window=True) as here:
        scout = await here.another("scout", Decimal(0))
        first = await scout.call(SPEAK, **SCENE)
        await scout.call("media__cancel", job_id=first["job_id"])
        assert {job.state for job in await here.studio.jobs.listing()} == {"canceled"}
        asked = await scout.call(SPEAK, **SCENE)
        assert (asked["detail"], len(speech_service.tools.ledger)) == ("awaiting_approval", 0)
        await here.studio.jobs.retry(asked["job_id"])
        made = await scout.call("media__get_result", job_id=asked["job_id"], wait_seconds=120)
    assert (made["status"], len(speech_service.tools.ledger)) == ("succeeded", 2)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"lines": LINES, "cast": {"Cy": "john"}}, "no speaker Cy, only Ann, Bo"),
        ({"lines": LINES, "cast": {"Ann": "nobody"}}, "no voice “nobody”"),
        ({"lines": [{"speaker": "Ann"}]}, "lines.0.text is required"),
        ({"lines": [{"speaker": "Ann", "text": "..."}]}, "no words"),
        ({"lines": [{"text": "Go."}, {"text": "Привет"}]}, "Line 2: "),
    ],
)
async def test_a_wrong_script_speaks_nothing(folder, arguments, words):
    async with served(folder) as here:
        assert words in (await here.agent.error(SPEAK, **arguments))["message"]
        assert await here.studio.jobs.listing() == []


def test_its_schema_has_no_references():
    assert '"$' not in json.dumps(TOOLS[SPEAK].input_schema)


@pytest.mark.parametrize("text", ["Ann: Who is it?\nBob: Me.", "Ann: Who is it? Bob: Me."])
async def test_names_before_colons_are_turns_for_two_voices(speech_service, folder, text):
    async with served(folder) as here:
        agent = await here.another("director", Decimal(100))
        values = {"text": text, "voice_id": ["v06", "v03"]}
        made = await agent.call("media__generate", model=USUAL_MODEL, input=values)
        job = await here.studio.jobs.get(made["job_id"])
    assert job.input["text"] == "<|speaker:0|>Who is it?\n<|speaker:1|>Me."
    assert "not read aloud" in made["note"]
