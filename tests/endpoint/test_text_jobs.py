from decimal import Decimal

import pytest

from mediastudio.studio.events import JobChanged
from mediastudio.transcripts import parts
from tests.support import faults, samples
from tests.support.agent import served
from tests.support.shared import SPEECH, needs_speech
from tests.support.standin_reader import TEXT

TRANSCRIBE = "media__transcribe"
UNDERSTAND = "media__understand"


@pytest.fixture
async def rich(paid):
    return await paid.another("rich", Decimal(1000))


@pytest.mark.slow
@needs_speech
async def test_an_agent_transcribes_for_free_and_the_library_finds_the_moment(agent):
    asset = await agent.add("jfk.flac", (SPEECH / "transcribed/jfk.flac").read_bytes())
    started = await agent.call(TRANSCRIBE, media=asset["path"], timestamps=True, speakers=1, wait_seconds=0)
    assert started["status"] == "running"
    result = await agent.result("media__get_result", job_id=started["job_id"], wait_seconds=200)
    data = result["structuredContent"]
    assert "ask not what your country" in result["content"][0]["text"].lower().replace(",", "")
    assert data["segments"][-1]["text"] == "country" and data["speaker_turns"][0]["speaker"] == "speaker:0"
    assert (data["language_code"], data["language"], round(data["duration"])) == ("en", "English", 11)
    [hit] = (await agent.call("library__search", query="country"))["assets"]
    assert hit["match"]["in"] == "speech" and 5 < hit["match"]["seconds"] < 7
    assert "fellow" in (await agent.call("library__get_source", asset_id=asset["asset_id"]))["text"]
    assert (await agent.error(TRANSCRIBE, media=asset["path"], size="huge"))["code"] == "model_unavailable"


async def test_a_hosted_transcript_has_the_services_shape_and_is_paid_for_once(paid, rich, service):
    asked = {"media": (await rich.add("a.wav", samples.babble(6)))["asset_id"], "backend": "hosted"}
    results = [await rich.result(TRANSCRIBE, **asked, request_id="one") for _ in range(2)]
    assert [result["content"][0]["text"] for result in results] == [TEXT] * 2 and len(
        service.reader.ledger
    ) == 1
    assert "segments" not in (data := results[0]["structuredContent"])
    assert (await paid.agent.error("media__get_result", job_id=data["job_id"]))["code"] == "access_denied"


async def test_a_long_transcript_comes_in_pages_under_one_id(rich, service, monkeypatch):
    monkeypatch.setattr(parts, "LONGEST_PART", 7)
    monkeypatch.setattr(parts, "_REACH", 1)
    service.reader.text = service.reader.bare = " ".join(f"wörd{n}" for n in range(1200))
    asset = await rich.add("a.wav", samples.babble(9))
    first = await rich.call(TRANSCRIBE, media=asset["asset_id"], backend="hosted", timestamps=True)
    rest = await rich.every(
        "media__get_result", "segments", job_id=first["job_id"], cursor=first["next_cursor"]
    )
    assert [word["text"] for word in first["segments"] + rest] == service.reader.bare.split() * 2
    assert first["notes"] == [parts.MATCH_SPEAKERS]


async def test_a_failed_part_does_not_hide_those_that_were_paid_for(rich, service, monkeypatch):
    monkeypatch.setattr(parts, "LONGEST_PART", 7)
    monkeypatch.setattr(parts, "_REACH", 1)
    service.fail("media__transcribe", faults.error_code("upstream_error"))
    asset = await rich.add("a.wav", samples.babble(9))
    data = (await rich.result(TRANSCRIBE, media=asset["asset_id"], backend="hosted"))["structuredContent"]
    assert (data["status"], data["charged"]) == ("failed", "yes") and data["estimated_credits"] >= 1.35
    assert "do not transcribe it again" in data["error"]["message"]


@pytest.mark.parametrize("fault", [faults.error_code("payment_required"), faults.run_then(faults.drop)])
async def test_a_call_that_needs_the_person_returns_and_is_not_doubled_by_a_repeat(rich, service, fault):
    service.fail(UNDERSTAND, fault)
    asked = {"media": "https://youtu.be/standin", "prompt": "Why?", "end_seconds": 5, "backend": "hosted"}
    first, again = [await rich.call(UNDERSTAND, **asked) for _ in range(2)]
    assert first["status"] == "running" and "person" in first["message"]
    assert again["job_id"] == first["job_id"] and len(service.calls(UNDERSTAND)) == 1


async def test_the_allowance_covers_all_the_parts_or_none(service, folder, monkeypatch):
    monkeypatch.setattr(parts, "LONGEST_PART", 8)
    monkeypatch.setattr(parts, "_REACH", 1)
    async with served(folder) as here:
        poor = await here.another("poor", Decimal(1))
        events = []
        here.studio.events.subscribe(events.append)
        asset = await poor.add("a.wav", samples.babble(10))
        refusal = await poor.error(TRANSCRIBE, media=asset["asset_id"], backend="hosted")
        assert refusal["code"] == "key_spend_limit_exceeded" and not service.calls("upload")
        assert not [event for event in events if isinstance(event, JobChanged)]


async def test_an_answer_is_the_text_and_says_where_to_go_on(paid, rich, service):
    service.reader.truncated = True
    asked = {"media": "https://youtu.be/standin", "prompt": "What happens?", "end_seconds": 60}
    result = await rich.result(UNDERSTAND, **asked, backend="hosted")
    data = result["structuredContent"]
    assert result["content"][0]["text"] == service.reader.answer
    assert (data["truncated"], data["analyzed_seconds"], data["next_start_seconds"]) == (True, 60, 60)
    assert (await paid.agent.error("media__get_result", job_id=data["job_id"]))["code"] == "access_denied"
    assert "hosted" in (await rich.error(UNDERSTAND, **asked))["message"]


async def test_readings_take_no_paths_and_cannot_be_generated(agent, tmp_path):
    path = str(samples.saved(tmp_path / "private.wav", samples.babble(2)))
    assert (await agent.error(TRANSCRIBE, media=path))["code"] == "invalid_path"
    assert (await agent.error(UNDERSTAND, media=path, prompt="What?"))["code"] == "invalid_path"
    generated = await agent.error("media__generate", model="local/transcribe", input={"media": path})
    assert generated["code"] == "model_not_found"
