import asyncio
import json
import shutil

import numpy as np
import pytest
import soundfile

from mediastudio.backends.local import hub
from mediastudio.backends.local.speech import piper_voices
from mediastudio.backends.protocol import unreported
from mediastudio.errors import StudioError
from mediastudio.voices.licences import caution_of, kind_of
from tests.support.driving import PIPER, make
from tests.support.hub import COMMIT, cache_repo, use_cache
from tests.support.kokoro import kokoro_folder

KOKORO = "local/speech/kokoro"
JOHN = "en_US-john-medium"


async def pitch_of(studio, asset):
    """The median over its loud frames, by autocorrelation."""
    sound, rate = soundfile.read(await studio.assets.path(asset))
    frames = sound[: len(sound) // 1024 * 1024].reshape(-1, 1024)
    frames = frames[frames.std(axis=1) > sound.std()]
    echoes = np.fft.irfft(np.abs(np.fft.rfft(frames, 2048)) ** 2)[:, rate // 350 : rate // 70]
    return np.median(rate / (echoes.argmax(axis=1) + rate // 350))


@pytest.mark.slow
async def test_kokoro_speaks_and_a_blend_lies_between_its_voices(studio):
    assert len(await studio.voices.add_folder(kokoro_folder())) == 41
    text = "We were all alone."
    job = await make(
        studio, "local/voice-blend", voice_ids=["af_heart", "am_onyx"], weights=[1, 0], text=text, n=3
    )
    high, middle, low = [await pitch_of(studio, asset) for asset in job.assets]
    assert high > middle > low and high > 170 and low < 140
    blend = await studio.own_voices.add_blend("Dusk", {"am_onyx": 0.7, "af_heart": 0.3})
    assert blend.licence == "That of its parts: Onyx 70%, Heart 30%"
    spoken = await make(studio, KOKORO, text=text, voice_id="dusk")
    assert spoken.input["voice_id"] == "am_onyx*0.7+af_heart*0.3"
    assert await pitch_of(studio, spoken.assets[0]) == pytest.approx(low, rel=0.1)
    with pytest.raises(StudioError, match="Dusk is a voice of local/speech/kokoro"):
        await studio.jobs.quote(PIPER, {"text": text, "voice_id": blend.id})
    wrong = await make(studio, KOKORO, text="Привет", voice_id="emma")
    assert wrong.error_code == "unreadable_script" and "Emma cannot read Cyrillic" in wrong.error_message


@pytest.mark.slow
async def test_a_tag_takes_no_time_and_a_pause_does(studio):
    tags = "[whispers very softly and slowly] <emphasis>" * 6
    quote = await studio.jobs.quote(PIPER, {"text": f"{tags} Go."})
    assert quote.remark == "Piper ignores [whispers very softly and slowly], <emphasis>."
    tagged = await studio.jobs.wait((await studio.jobs.submit(quote)).id)
    paused = await make(studio, PIPER, text="Go. [long pause] [long pause]")
    assert tagged.assets[0].info.duration < 1.5 and paused.assets[0].info.duration > 3


@pytest.mark.slow
async def test_a_folders_voice_speaks_and_its_licence_marks_the_result(studio, tmp_path):
    model, config = piper_voices.files(piper_voices.find(JOHN, [], unreported), unreported)
    (folder := tmp_path / "my voices" / "old").mkdir(parents=True)
    with pytest.raises(StudioError, match="has no voices"):
        await studio.voices.add_folder(folder.parent)
    (folder / "sailor.onnx").symlink_to(model)
    shutil.copy(config, folder / "sailor.onnx.json")
    (folder / "other.onnx").write_text("Not a voice")
    (folder / "MODEL_CARD").write_text("# Card\n* License: CC BY-NC-SA 4.0\n")
    [voice] = await studio.voices.add_folder(folder.parent)
    assert (voice.name, voice.licence, kind_of(voice)) == ("Sailor", "CC BY-NC-SA 4.0", "Non-commercial")
    assert (await make(studio, PIPER, text="Ahoy.", voice_id="sailor")).assets[0].caution == caution_of(voice)
    with pytest.raises(StudioError, match="not a downloaded voice"):
        await studio.voices.remove_download(voice)
    await studio.voices.forget_folder(folder.parent)
    assert await studio.voices.find(["sailor"]) == [None] and (folder / "sailor.onnx").exists()


@pytest.mark.slow
@pytest.mark.parametrize("is_listed", [True, False])
async def test_a_voice_that_its_first_job_downloads_is_marked_and_then_known_to_be_here(
    studio, tmp_path, monkeypatch, is_listed
):
    model, config = piper_voices.files(piper_voices.find(JOHN, [], unreported), unreported)
    sailor = "en_US-sailor-medium"
    cache = use_cache(monkeypatch, tmp_path / "hub")
    here = cache_repo(cache, piper_voices.REPO, {}) / "snapshots" / COMMIT
    (home := here / "en/en_US/sailor/medium").mkdir(parents=True)
    on_hub = {
        "voices.json": json.dumps({sailor: {"name": "sailor", "quality": "medium"}}),
        "en/en_US/sailor/medium/MODEL_CARD": "* License: CC BY-NC-SA 4.0",
    }

    def download(_repo, name, *_):
        (here / name).write_text(on_hub[name])
        return here / name

    monkeypatch.setattr(piper_voices, "model_file", download)
    await studio.voices.listing(online=is_listed)
    quote = await studio.jobs.quote(PIPER, {"text": "Ahoy.", "voice_id": sailor})
    assert "“Sailor”, whose licence is not for commercial work" in (quote.caution or "")
    for name, source in {f"{sailor}.onnx": model, f"{sailor}.onnx.json": config}.items():
        (home / name).symlink_to(source)  # As the worker's download would leave them.
    job = await studio.jobs.wait((await studio.jobs.submit(quote)).id)
    [voice] = await studio.voices.find([sailor])
    assert not voice.to_download and job.assets[0].caution == quote.caution == caution_of(voice)


async def test_a_download_is_removed_and_then_fetched_only_when_asked(studio, tmp_path, monkeypatch):
    (content := tmp_path / "blob").write_text("weights")
    (link := tmp_path / "en" / "en_US" / "john" / "medium" / f"{JOHN}.onnx").parent.mkdir(parents=True)
    link.symlink_to(content)

    def offline(_voice):
        raise StudioError("model_unavailable", "Offline.")

    monkeypatch.setattr(hub, "cached_folder", lambda _repo: tmp_path)
    monkeypatch.setattr(piper_voices, "sample_clip", offline)
    await studio.voices.remove_download((await studio.voices.find([JOHN]))[0])
    [voice] = await studio.voices.find([JOHN])
    assert voice.to_download and not content.exists() and not link.is_symlink()
    with pytest.raises(StudioError, match="That downloads 6"):
        await studio.voices.sample(voice, may_download=False)


@pytest.mark.slow
async def test_a_sample_is_spoken_once_and_stays_out_of_the_library(studio):
    john, other = await studio.voices.find([JOHN, "ljspeech"])
    passed = asyncio.create_task(studio.voices.sample(other))
    await asyncio.sleep(0.2)
    passed.cancel()
    first, again = await asyncio.gather(studio.voices.sample(john), studio.voices.sample(john))
    assert first == again == (await studio.voices.cached_samples([john]))[JOHN] and first.seconds > 2
    assert await studio.assets.newest() == [] == await studio.jobs.listing()


@pytest.mark.slow
async def test_only_the_latest_typed_samples_are_kept(studio, monkeypatch):
    monkeypatch.setattr("mediastudio.voices.samples.MOST_TYPED", 2)
    [john] = await studio.voices.find([JOHN])
    sounds = [
        await studio.voices.sample(john, sentence=typed) for typed in ("", "Scal", "Scallo", "Scalloway")
    ]
    assert [sound.path.exists() for sound in sounds] == [True, False, True, True]


async def test_stars_and_notes_are_searched_and_come_first(studio):
    await studio.voices.mark("bm_george", True, "For the lighthouse keeper")
    assert (await studio.voices.listing())[0].id == "bm_george"
    assert [v.id for v in (await studio.voices.search("LIGHTHOUSE", "en_gb", False, 9, 1)).voices] == [
        "bm_george"
    ]
    assert (await studio.voices.search("", "", True, 9, 1)).voices == []
