"""The same paid transcription or question is one job, whoever asks and whenever."""

import asyncio

import pytest

from mediastudio.studio.transcripts.transcription import TranscribeOptions
from tests.support import samples
from tests.support.agent import served
from tests.support.driving import command_json

HOSTED = TranscribeOptions("hosted")


@pytest.fixture
def talk(tmp_path):
    return samples.saved(tmp_path / "talk.wav", samples.babble(4))


async def test_the_window_a_command_and_an_agent_share_one_transcription(service, folder, talk):
    async with served(folder, has_window=True) as here:
        studio = here.studio
        quotes = await studio.transcription.quote(await studio.assets.import_file(talk), HOSTED)
        [[first], [second]] = await asyncio.gather(*(studio.jobs.submit_group(quotes) for _ in range(2)))
        assert first.id == second.id
        await studio.jobs.wait(first.id)

        agent = await here.another("scout")
        copy = await agent.add("another name.wav", talk.read_bytes())
        reply = await agent.call("media__transcribe", media=copy["asset_id"], backend="hosted")
        assert "Where did you begin?" in reply["text"]
    command_json("transcribe", talk, "--backend", "hosted", "--yes")
    assert len(service.reader.ledger) == 1


def test_a_fresh_transcription_has_to_be_asked_for(service, talk):
    for more in ([], [], ["--fresh"]):
        command_json("transcribe", talk, "--backend", "hosted", "--yes", *more)
    assert len(service.reader.ledger) == 2


def test_only_another_question_or_a_fresh_one_is_paid_for(service, talk):
    for more in (["Who?"], ["Who?"], ["Where?"], ["Who?", "--fresh"]):
        command_json("ask", talk, *more, "--backend", "hosted", "--yes")
    assert len(service.reader.ledger) == 3
