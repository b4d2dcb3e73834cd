import dataclasses
import json
from decimal import Decimal

import numpy as np
import pytest
import soundfile

from mediastudio.backends.hosted import text_backend
from mediastudio.backends.hosted.rates import priced_model
from mediastudio.backends.hosted.text_replies import read_answer, read_transcript
from mediastudio.backends.text_models import HOSTED_TRANSCRIBE, HOSTED_UNDERSTAND
from mediastudio.errors import StudioError
from mediastudio.jobs import follower, lane
from mediastudio.jobs.job import Charged, State
from mediastudio.jobs.records import JobRecords
from mediastudio.studio.studio import open_studio
from mediastudio.studio.transcripts.questions import VideoRange
from mediastudio.studio.transcripts.transcription import TranscribeOptions
from mediastudio.transcripts import edits, parts
from tests.support import faults, samples
from tests.support.driving import make, reaches, until
from tests.support.standin_models import PICTURES

HOSTED = TranscribeOptions("hosted")
SAID = "Where did you begin? With 25 tapes. [laughter] In Stornoway, mostly."
YOUTUBE = "https://www.youtube.com/watch?v=standin"  # Only the stand-in is told of it.


async def recording(studio, seconds=6):
    return await studio.assets.import_bytes(samples.babble(seconds), "talk.wav")


async def send(studio, asset):
    return await studio.jobs.submit_group(await studio.transcription.quote(asset, HOSTED))


async def transcribe(studio):
    [job] = await send(studio, await recording(studio))
    return await studio.jobs.wait(job.id)


async def ask(studio, subject, *window):
    quote = await studio.questions.quote(subject, "What happens?", "hosted", VideoRange(*window))
    job = await studio.jobs.wait((await studio.jobs.submit(quote)).id)
    return job, await studio.questions.get(job.id)


async def test_only_the_sound_of_a_video_is_sent_and_the_reply_is_joined(connected, service):
    video = await connected.assets.import_bytes(samples.clip(4), "talk.mp4")
    [quote] = await connected.transcription.quote(video, HOSTED)
    assert Decimal("0.6") <= quote.estimate <= Decimal("0.75") and not service.calls("upload")
    job = await connected.jobs.wait((await connected.jobs.submit(quote)).id)
    [charge] = service.reader.ledger
    assert (job.state, job.charged, charge.has_picture) == (State.SUCCEEDED, Charged.YES, False)
    assert charge.seconds == pytest.approx(4, abs=0.1)
    assert service.calls("media__transcribe")[0].arguments.keys() == {
        "media",
        "timestamps",
        "tag_audio_events",
    }
    transcript = (await connected.transcripts.open(job.id)).transcript
    assert transcript.text == SAID and [turn.first for turn in transcript.turns] == [0, 4]
    assert {word.text: (word.start, word.end) for word in transcript.words}["25"] == (1.25, 1.7)
    assert (await connected.money.today()).credits == quote.estimate


async def test_the_rate_is_read_from_the_tools_description_again_before_sending(
    connected, service, monkeypatch
):
    service.descriptions["media__transcribe"] = "Speech to text. Costs 20 credits per minute ($0.02)."
    [quote] = await connected.transcription.quote(await recording(connected), HOSTED)
    assert quote.estimate == Decimal(20) * 7 / 60  # Six seconds are a shade longer once compressed.
    monkeypatch.setattr(text_backend, "RATE_SECONDS", -1)
    service.descriptions["media__transcribe"] = "30 credits a minute."
    job = await connected.jobs.wait((await connected.jobs.submit(quote)).id)
    assert job.error_code == "price_changed" and not service.reader.ledger


LISTED_RATES = "Billed at 0.7 credits per image, 15 a minute of video and 5 per audio minute. Asking is free."


@pytest.mark.parametrize(
    ("kind", "description", "rate"),
    [
        ("speech", "Up to 60 minutes. Priced at 10.5 credits/min of audio, by the second.", "10.5"),
        ("speech", "0.2 credits per second", "12"),
        ("speech", "600 credits an hour (10 credits a minute)", "10"),
        ("speech", "1,200 credits per minute", "1200"),
        ("speech", "Rate: 60 per minute.", "9"),
        ("speech", "USD 0.009 per minute, or €0.01/min.", "9"),
        ("speech", "Timestamps add 2 credits per minute.", "9"),
        ("speech", "6-14 credits a minute. 4,5 credits a minute. 1 credit a minimum.", "9"),
        ("speech", "Mono is 5 credits a minute. Stereo is 7 credits a minute.", "9"),
        ("speech", "0 credits a minute", "9"),
        ("image", LISTED_RATES, "0.7"),
        ("video", LISTED_RATES, "15"),
        ("audio", LISTED_RATES, "5"),
        ("image", "Takes 1 image, at most 4 per image set.", "0.5"),
    ],
)
def test_only_a_plainly_stated_rate_replaces_the_published_one(kind, description, rate):
    model = HOSTED_TRANSCRIBE if kind == "speech" else HOSTED_UNDERSTAND
    assert priced_model(model, kind, description).price.rate == Decimal(rate)


async def test_a_file_with_no_sound_is_refused_before_anything_is_sent(connected, service):
    video = await connected.assets.import_bytes(samples.clip(with_sound=False), "mute.mp4")
    with pytest.raises(StudioError, match=r"mute\.mp4 has no sound track"):
        await connected.transcription.quote(video, HOSTED)
    assert not service.requests


@pytest.mark.parametrize(
    "fault", [faults.drop, faults.http_error(502), faults.http_error(503, "platform_db_unavailable")]
)
async def test_a_lost_reply_is_sent_again_only_when_the_person_says(service, folder, fault):
    service.fail("media__transcribe", faults.run_then(fault))
    async with open_studio(folder) as studio:
        job = await transcribe(studio)
        assert (job.state, job.charged) == (State.UNKNOWN, Charged.MAYBE)
        service.colleague(PICTURES)
        assert not await studio.organization.candidates(job.id)
    async with open_studio(folder) as studio:
        await studio.jobs.carry_on()
        assert (await studio.jobs.wait(job.id)).state is State.UNKNOWN and len(service.reader.ledger) == 1
        await studio.jobs.retry(job.id)
        assert (await studio.jobs.wait(job.id)).state is State.SUCCEEDED and len(service.reader.ledger) == 2


async def test_a_call_that_did_not_run_is_repeated_with_the_same_upload(connected, service):
    service.fail("media__transcribe", faults.http_error(429, "rate_limit_exceeded", Retry_After=0))
    assert (await transcribe(connected)).state is State.SUCCEEDED
    assert len(service.reader.ledger) == len(service.calls("upload")) == 1


async def test_a_reply_survives_a_stop_before_its_job_knew_of_it(service, folder, monkeypatch):
    move = JobRecords.move

    def full_disk(records, job_id, state, *arguments, **changes):
        if state is State.RUNNING:
            raise StudioError("database_error", "The disk is full.")
        return move(records, job_id, state, *arguments, **changes)

    with monkeypatch.context() as patch:
        patch.setattr(JobRecords, "move", full_disk)
        patch.setattr(lane, "SHUTDOWN_GRACE", 0)
        async with open_studio(folder) as studio:
            [job] = await send(studio, await recording(studio))
            await until(lambda: studio._hosted_text.has_reply(job.id))
    async with open_studio(folder) as studio:
        assert (await studio.jobs.wait(job.id)).state is State.SUCCEEDED
        assert (await studio.transcripts.open(job.id)).transcript.text == SAID
        assert len(service.reader.ledger) == 1 and not studio._hosted_text.has_reply(job.id)


def among_prose(receipt):
    return {"content": [{"type": "text", "text": text} for text in ("Held.", json.dumps(receipt))]}


@pytest.mark.slow
@pytest.mark.parametrize(("verdict", "state"), [("approved", State.SUCCEEDED), ("denied", State.FAILED)])
async def test_a_held_call_waits_for_its_approval(connected, service, verdict, state):
    service.fail("media__transcribe", faults.hold(verdict, among_prose))
    job = await transcribe(connected)
    assert job.state is state and len(service.calls("media__transcribe")) == 1
    assert len(await connected.transcripts.listing()) == len(service.reader.ledger) == (verdict == "approved")


def says(**data):
    return lambda handler: handler.reply(result={"content": [], "structuredContent": data})


async def test_what_a_wait_for_approval_says_is_not_taken_for_the_transcript(connected, service, monkeypatch):
    monkeypatch.setattr(follower, "SHORTEST_POLL", 0)
    service.fail("media__transcribe", faults.hold())
    awaited = []

    def still_waiting(handler):
        awaited.append(connected.jobs.awaits_reply)
        says(status="waiting")(handler)

    result = says(status="approved", result={"text": "Hello there.", "segments": []})
    service.fail("manage__approval_wait", still_waiting, says(status="approved"), result)
    job = await transcribe(connected)
    assert (await connected.transcripts.open(job.id)).transcript.text == "Hello there." and awaited == [True]


def test_parts_end_with_the_sound_and_stay_under_the_limit(tmp_path):
    path = samples.saved(tmp_path / "a.wav", samples.babble(2))
    assert parts.spans_of(path, 4000) == [(0, pytest.approx(2, abs=0.1))]
    assert 3599.9 < parts.spans_of(path, 3600)[0][1] < 3599.99


async def test_a_long_call_holds_up_no_other_work_and_a_cancel_keeps_what_was_paid_for(connected, service):
    service.reader.gate.clear()
    [job] = await send(connected, await recording(connected))
    await reaches(connected, job, lambda now: now.state is State.SUBMITTING)
    assert (await make(connected, PICTURES, prompt="a boat")).state is State.SUCCEEDED
    assert connected.jobs.awaits_reply
    await connected.jobs.cancel(job.id)
    service.reader.gate.set()
    assert (await connected.jobs.wait(job.id)).state is State.SUCCEEDED


async def test_a_long_recording_is_cut_at_pauses_and_its_parts_join(
    connected, service, monkeypatch, tmp_path
):
    monkeypatch.setattr(parts, "LONGEST_PART", 20)
    monkeypatch.setattr(parts, "_REACH", 3)
    sound = np.random.default_rng(0).uniform(-0.3, 0.3, 36 * 8000)
    for second in (10, 25):
        sound[second * 8000 : (second + 1) * 8000] = 0
    soundfile.write(tmp_path / "long.wav", sound, 8000)
    service.fail("media__transcribe", lambda handler: handler.answer(), faults.drop)
    sent = await send(connected, await connected.assets.import_file(tmp_path / "long.wav"))
    jobs = [await connected.jobs.wait(job.id) for job in sent]
    assert [job.state for job in jobs] == [State.SUCCEEDED, State.UNKNOWN, State.SUCCEEDED]
    assert [int(job.input["start"]) for job in jobs] == [0, 10, 25]

    listed, transcript = await connected.transcripts.open(jobs[0].group_id)
    assert listed.missing_parts == (2,) and transcript.notes == (parts.MATCH_SPEAKERS,)
    await connected.transcripts.save(listed, edits.renamed(transcript, 0, "Ann"))
    await connected.jobs.wait((await connected.jobs.retry(jobs[1].id)).id)
    whole = (await connected.transcripts.open(listed.id)).transcript
    assert whole.text == " ".join([SAID] * 3) and len(service.reader.ledger) == 3
    assert [whole.speakers[turn.speaker] for turn in whole.turns[::2]] == [
        "Ann",
        "Speaker 1, part 2",
        "Speaker 1, part 3",
    ]
    assert sum(charge.seconds for charge in service.reader.ledger) == pytest.approx(36, abs=0.1)
    with pytest.raises(StudioError, match="changed meanwhile"):
        await connected.transcripts.save(listed, transcript)


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ({"text": "[music]", "data": {"segments": []}}, ""),
        ({"text": "", "data": {}}, ""),
        ({"text": '{"result": {"transcript": "Hi."}}', "data": {"status": "ok"}}, "Hi."),
        ({"text": "Hi there.", "data": {"segments": [{"text": "Hi", "start": "x"}, 3]}}, "Hi there."),
        ({"text": '{"text": "Hi.", "segments": [{"text": "Hi", "start": 1, "end": 2}]}', "data": {}}, "Hi."),
        ({"text": "", "data": {"segments": [{"text": "Hi\ud83d", "start": 1, "end": None}]}}, "Hi"),
    ],
)
def test_whatever_can_be_read_of_a_reply_is_kept(reply, text):
    transcript = read_transcript(reply, 0, 1.5)
    assert transcript.text == text and all(word.start <= word.end <= 1.5 for word in transcript.words)


def test_json_in_an_answers_text_is_unpacked_only_if_it_is_the_whole_result():
    whole = read_answer({"text": json.dumps({"text": "A boat", "truncated": True}), "data": {}})
    assert (whole["text"], whole["truncated"]) == ("A boat", True)
    assert read_answer({"text": '{"answer": "Yes"}', "data": {}})["text"] == '{"answer": "Yes"}'


async def test_a_video_is_asked_about_a_window_at_a_time(connected, service):
    video = await connected.assets.import_bytes(samples.clip(4), "boat.mp4")
    service.reader.truncated = True
    job, answer = await ask(connected, video, None, None, Decimal("0.4"))
    assert job.estimate == Decimal("11.4") and (answer.truncated, answer.next_start) == (True, 2)
    _, following = await ask(connected, video, answer.next_start)
    assert following.next_start is None and len(service.calls("upload")) == 1
    assert await connected.questions.about(video.id) == [answer, following]
    assert service.calls("media__understand")[1].arguments.keys() == {"media", "prompt", "start_seconds"}


async def test_a_link_goes_as_it_is_and_has_a_price_only_with_a_window(connected, service):
    assert (await connected.questions.quote(YOUTUBE, "Why?", "hosted")).needs_confirmation
    service.reader.answer = '{"approval_id": "only words", "status": "denied"}'
    job, answer = await ask(connected, YOUTUBE, 30, 90)
    assert job.estimate == Decimal("23") and (answer.text, answer.next_start) == (service.reader.answer, 90)
    assert await connected.questions.links("words") == [(YOUTUBE, 1)] and not service.calls("upload")


async def test_a_window_that_the_service_cannot_take_is_not_dropped(connected, service):
    del service.offered["media__understand"]["end_seconds"]
    quote = await connected.questions.quote(YOUTUBE, "Why?", "hosted", VideoRange(0, 10))
    job = await connected.jobs.wait((await connected.jobs.submit(quote)).id)
    assert (job.error_code, job.charged, service.reader.ledger) == ("service_changed", Charged.NO, [])


async def test_bad_questions_are_refused_for_free(connected, service):
    sound = await recording(connected)
    video = await connected.assets.import_bytes(samples.clip(), "boat.mp4")
    for subject, question, window, cause in [
        (sound, "Why?", VideoRange(1), "video only"),
        ("https://files.test/a.png", "Why?", VideoRange(credits=Decimal(1)), "video only"),
        (video, "Why?", VideoRange(9), "inside the video"),
        (video, "Why?", VideoRange(1, 1), "end after"),
        (video, " ", VideoRange(), "empty"),
        ("http://files.test/a.png", "Why?", VideoRange(), "https"),
        (dataclasses.replace(sound, info=type(sound.info)("text/plain")), "Why?", VideoRange(), "no picture"),
    ]:
        with pytest.raises(StudioError, match=cause):
            await connected.questions.quote(subject, question, "hosted", window)
    assert not service.requests
