import dataclasses
import time
from decimal import Decimal

import pytest

from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.studio.studio import open_studio
from mediastudio.voices.script import Delivery, Line, Script
from tests.support import samples
from tests.support.driving import AUDIOGRAM, PIPER, make
from tests.support.standin_models import FISH


def sent(service):
    return [call.arguments["input"] for call in service.calls("media__generate")]


@pytest.mark.slow
async def test_the_community_mark_follows_everything_made_from_the_voice(hosted, tmp_path):
    [speech] = (await make(hosted, FISH, text="Hello", voice_id="Narrator 6")).assets
    assert "“Narrator 6”" in speech.caution and "not cleared for commercial work" in speech.caution
    trimmed = await hosted.conversions.edit(speech, "trim", {"start": 0, "end": 0.3})
    [video] = (await make(hosted, AUDIOGRAM, audio_url=trimmed.id, resolution="480p")).assets
    sound = await hosted.conversions.convert(video.id, "wav")
    renamed = await hosted.assets.import_file(await hosted.exports.save(speech, tmp_path / "other name.mp3"))
    converted = await hosted.assets.import_file(
        await hosted.exports.save(speech, tmp_path / "a.flac", "inside")
    )
    assert {asset.caution for asset in (trimmed, video, sound, renamed, converted)} == {speech.caution}
    [licensed] = (await make(hosted, FISH, text="Hello", voice_id="v01")).assets
    assert (
        licensed.caution is None
        and await hosted.exports.caution_on([licensed.id, video.id]) == speech.caution
    )
    assert "unseen" in (await hosted.jobs.quote(FISH, {"text": "Hello", "voice_id": "unseen"})).caution


async def test_the_estimate_counts_bytes_and_mentions_the_surcharge(hosted):
    plan = await hosted.speech_jobs.plan(
        [("v00", "[hm] 你好"), ("v06", "é"), ("en_US-john-medium", "Free.")], Delivery()
    )
    bill = plan.unspoken()
    assert bill.estimates == [Decimal("22.5") * 11 / 1000, Decimal("22.5") * 2 / 1000, 0]
    assert "for 13 bytes" in bill.sentence and "surcharge" in bill.sentence and "surcharge" in bill.short
    assert (
        "surcharge" not in plan.unspoken([1]).sentence
        and "not listed for this language" in plan.sayings[0].remark
    )
    assert "surcharge" in (await hosted.jobs.quote(FISH, {"text": "Hi", "voice_id": "v00"})).cost_sentence


async def test_a_clip_is_uploaded_when_needed_and_again_after_it_expires(
    hosted, speech_service, record, monkeypatch
):
    voice = await record(hosted, "Ann")
    assert speech_service.calls("upload") == []
    for text in ("One", "Two"):
        await make(hosted, FISH, text=text, voice_id="ann")
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 7 * 86_400)
    await make(hosted, FISH, text="Three", voice_id=voice.id)
    assert [each["reference_audio_url"] for each in sent(speech_service)] == [
        f"tmp/uploads/{n}" for n in (1, 1, 2)
    ]
    assert sent(speech_service)[0] == {
        "text": "One",
        "reference_audio_url": "tmp/uploads/1",
        "reference_text": "Ann says this.",
    }
    with pytest.raises(StudioError, match=r"Piper cannot clone a voice\. Ann needs a hosted model"):
        await hosted.jobs.quote(PIPER, {"text": "Hi", "voice_id": "Ann"})


async def test_a_voice_needs_permission_words_a_fit_cut_and_a_name_of_its_own(studio, record):
    await record(studio, "Ann")
    video = await studio.assets.import_bytes(samples.clip(with_sound=False), "mute.mp4")
    sound = await studio.assets.import_bytes(samples.babble(40), "long.wav")
    for arguments, words in [
        (("Bo", sound, (0, 20), "Words", " "), "permission"),
        (("Bo", sound, (0, 20), "", "Agreed"), "exact words"),
        (("Bo", sound, (0, 40), "Words", "Agreed"), "30 s at most"),
        (("Bo", video, (0, 2), "Words", "Agreed"), "no sound track"),
        ((" ANN", sound, (0, 20), "Words", "Agreed"), "already"),
    ]:
        with pytest.raises(StudioError, match=words):
            await studio.own_voices.add_recorded(*arguments)
    assert [voice.name for voice in await studio.voices.listing(False) if voice.is_own] == ["Ann"]


async def test_a_voice_outlives_the_trash_and_travels_in_a_backup(studio, record, tmp_path):
    voice = await record(studio, "Ann")
    await studio.scripts.save(
        script := Script("s", "Mine", (Line("A", "Hi", "job_1", 2.0),), {"A": voice.id})
    )
    await studio.curation.delete([(await studio.own_voices.get(voice.id)).asset_id])
    assert (await studio.curation.empty_trash()).spared == 1
    await studio.exports.back_up(archive := tmp_path / "all.zip")
    async with open_studio(DataFolder(tmp_path / "other")) as other:
        await other.exports.restore(archive)
        assert (await other.voices.sample(voice)).seconds == 11 and await other.scripts.all() == [script]


async def test_a_scene_is_one_call_with_its_voices_in_speaker_order(hosted, speech_service, record):
    ann = await record(hosted, "Ann")
    bo = await record(hosted, "Bo", 13)
    lines = (Line("B", "Who <|speaker:7|> is it?"), Line("A", "Me."), Line("C", " "), Line("B", "Oh."))
    script = Script("s", "Scene", lines, {"A": ann.id, "B": bo.id, "C": "af_heart"}, Delivery(speed=1.5))
    [job] = await hosted.speech_jobs.speak((await hosted.speech_jobs.plan_scene(script)).unspoken())
    assert len((await hosted.jobs.wait(job.id)).assets) == 1
    assert sent(speech_service) == [
        {
            "text": "<|speaker:0|>Who is it?\n<|speaker:1|>Me.\n<|speaker:0|>Oh.",
            "prosody": {"speed": 1.5},
            "reference_audio_url": ["tmp/uploads/1", "tmp/uploads/2"],
            "reference_text": ["Bo says this.", "Ann says this."],
        }
    ]
    assert (await hosted.speech_jobs.plan_scene(script)).unspoken().requests == []
    for other, words in [("v00", "cannot mix"), ("af_heart", "a hosted voice for every speaker")]:
        mixed = dataclasses.replace(script, cast=script.cast | {"A": other})
        assert words in (await hosted.speech_jobs.plan_scene(mixed)).trouble(0)


async def test_a_designed_sample_becomes_a_voice_with_its_words(hosted, speech_service):
    quote = await hosted.voice_design.quote("Low and slow", "These are the words.")
    job = await hosted.jobs.wait((await hosted.voice_design.submit(quote)).id)
    assert quote.estimate == 15 and len(job.assets) == 4 and await hosted.voice_design.last() == job
    await hosted.own_voices.add_designed("Slow", job, job.assets[2])
    await make(hosted, FISH, text="Hi", voice_id="Slow")
    assert sent(speech_service)[1] == {
        "text": "Hi",
        "reference_audio_url": f"tmp/media/{job.handle}/2",
        "reference_text": "These are the words.",
    }


async def test_a_hosted_sample_is_fetched_once_and_never_from_a_private_address(hosted, speech_service):
    voice, silent = await hosted.voices.find(["v03", "v09"])
    assert await hosted.voices.sample(voice) == await hosted.voices.sample(voice)
    with pytest.raises(StudioError, match="has no sample"):
        await hosted.voices.sample(silent)
    with pytest.raises(StudioError) as refusal:
        await hosted.voices.sample(
            dataclasses.replace(silent, sample_url=voice.sample_url.replace("127.0.0.1", "localhost"))
        )
    assert refusal.value.code == "url_refused" and len(speech_service.calls("sample")) == 1


async def test_directions_are_those_of_the_voices_model(hosted):
    assert await hosted.speech_jobs.directions("john", FISH) == ("Piper", ["[pause]", "[long pause]"])
    assert (await hosted.speech_jobs.directions("v00", FISH))[1][:2] == ["[laughs]", "[whispers]"]
