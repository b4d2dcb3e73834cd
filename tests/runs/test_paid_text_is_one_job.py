"""The same paid transcription or question is one job, whoever asks and whenever."""

import asyncio
from decimal import Decimal

import pytest

from mediastudio.jobs.job import State
from mediastudio.runs.run import FULL_CONSENT, Requester, RunPlan
from mediastudio.studio.transcripts.transcription import TranscribeOptions
from mediastudio.transcripts import parts
from tests.support import samples
from tests.support.agent import served
from tests.support.driving import command_json
from tests.support.faults import drop

HOSTED = TranscribeOptions("hosted")


@pytest.fixture
def talk(tmp_path):
    return samples.saved(tmp_path / "talk.wav", samples.babble(4))


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_fresh_transcription_has_to_be_asked_for(service, talk):
    for more in ([], [], ["--fresh"]):
        command_json("transcribe", talk, "--backend", "hosted", "--yes", *more)
    assert len(service.reader.ledger) == 2


@pytest.mark.slow
def test_only_another_question_or_a_fresh_one_is_paid_for(service, talk):
    for more in (["Who?"], ["Who?"], ["Where?"], ["Who?", "--fresh"]):
        command_json("ask", talk, *more, "--backend", "hosted", "--yes")
    assert len(service.reader.ledger) == 3


async def transcribed(studio, asset, options=HOSTED):
    jobs = await studio.jobs.submit_group(await studio.transcription.quote(asset, options))
    return [await studio.jobs.wait(job.id) for job in jobs]


@pytest.fixture
def three_parts(monkeypatch, tmp_path):
    monkeypatch.setattr(parts, "LONGEST_PART", 20)
    monkeypatch.setattr(parts, "_REACH", 3)
    return samples.saved(tmp_path / "long.wav", samples.babble(36))


@pytest.mark.parametrize("recording", ["talk", "three_parts"])
async def test_a_copied_transcript_serves_again_and_outlives_its_original(
    connected, service, request, recording
):
    path = request.getfixturevalue(recording)
    original = await connected.assets.import_file(path)
    twin = await connected.assets.import_file(path, "another name.wav")
    paid = await transcribed(connected, original)
    copies = [job.id for job in await transcribed(connected, twin)]
    assert [job.id for job in await transcribed(connected, twin)] == copies

    await connected.curation.delete([original.id])
    await connected.curation.empty_trash()
    assert [job.id for job in await transcribed(connected, twin)] == copies
    assert len(service.reader.ledger) == len(paid)


async def test_a_doubtful_part_still_counts_when_an_agent_asks_for_it_again(connected, service, three_parts):
    asset = await connected.assets.import_file(three_parts)
    service.fail("media__transcribe", drop)
    lost, *_ = await transcribed(connected, asset)
    await connected.jobs.cancel(lost.id)
    plan = RunPlan.of(await connected.transcription.quote(asset, HOSTED))
    started = connected._gate.start([plan], Requester("scout", allowance=Decimal(0)), FULL_CONSENT)
    assert started.jobs[0].state is State.AWAITING_APPROVAL
    assert (await connected.money.today()).unsettled_jobs == 1


async def test_a_group_of_questions_pays_only_for_the_new_ones(connected, service, talk):
    asset = await connected.assets.import_file(talk)
    for questions in (["Who?"], ["Who?", "Where?"]):
        quotes = [await connected.questions.quote(asset, question, "hosted") for question in questions]
        for job in await connected.jobs.submit_group(quotes):
            await connected.jobs.wait(job.id)
    assert len(service.reader.ledger) == 2
