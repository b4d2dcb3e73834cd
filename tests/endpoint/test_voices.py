from decimal import Decimal

import pytest

from tests.support import samples
from tests.support.agent import served
from tests.support.driving import PAN_ZOOM, PIPER
from tests.support.speakers import CROWD, use_hub
from tests.support.standin_models import FISH


@pytest.mark.slow
async def test_an_agent_reaches_every_kind_of_voice_and_is_told_of_marks_and_tags(speech_service, folder):
    async with served(folder) as here:
        studio = here.studio
        agent = await here.another("writer", Decimal(10))
        recording = await studio.assets.import_bytes(samples.babble(12), "me.wav")
        mine = await studio.own_voices.add_recorded("Me", recording, (0, 12), "My words.", "My own voice.")
        rows = (await agent.call("media__list_voices", language="en", limit=20))["voices"]
        assert (rows[0]["voice_id"], rows[0]["own"]) == (mine.id, True)
        assert {row.get("model") for row in rows} >= {PIPER, None} and all(row["licence"] for row in rows)

        async def speak(model, text, voice_id):
            return await agent.call(
                "media__generate", model=model, input={"text": text, "voice_id": voice_id}
            )

        assert "caution" not in (await speak(FISH, "Hi", mine.id))["assets"][0]
        assert speech_service.tools.ledger[0].input["reference_text"] == "My words."
        scene = await speak(FISH, "<|speaker:0|>Hi <|speaker:1|>Bye", ["v00", "v06"])
        assert "Narrator 6" in scene["assets"][0]["caution"]
        assert (await speak(PIPER, "[sighs] Hi", "john"))["note"] == "Piper ignores [sighs]."
        card = (await agent.add("card.png", samples.picture()))["path"]
        shot = {"image_url": card, "duration": 0.2, "resolution": "480p"}
        for model, values in ((PIPER, {"text": "Hi", "voice_id": "john"}), (PAN_ZOOM, shot)):
            asked = {"model": model, "input": values, "request_id": model, "wait_seconds": 0}
            first, retry = [await agent.call("media__generate", **asked) for _ in range(2)]
            assert retry["job_id"] == first["job_id"] and "note" not in retry
        asked["input"] = shot | {"image_url": (await agent.add("other.png", samples.noise()))["path"]}
        assert "needs a new request_id" in (await agent.call("media__generate", **asked))["note"]
        refusal = await agent.error("media__generate", model=PIPER, input={"text": "Hi", "voice_id": mine.id})
        assert refusal["code"] == "invalid_input" and "cannot clone" in refusal["message"]


async def test_an_agent_filters_voices_and_lists_speakers(folder, monkeypatch, tmp_path):
    use_hub(monkeypatch, tmp_path / "hub")
    async with served(folder) as here:
        agent = await here.another("writer", Decimal(10))
        women = (await agent.call("media__list_voices", accent="GB", gender="female"))["voices"]
        assert {row["voice_id"] for row in women} == {"bf_alice", "bf_emma", "bf_isabella", "bf_lily"}
        [crowd] = (await agent.call("media__list_voices", query="crowd"))["voices"]
        [last] = (await agent.call("media__list_voices", speakers_of=CROWD, query="1899"))["voices"]
        assert (crowd["speakers"], last["voice_id"]) == (900, f"{CROWD}#p1899")
