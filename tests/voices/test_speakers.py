import pytest

from mediastudio.backends.local.speech import piper_voices
from mediastudio.backends.protocol import unreported
from mediastudio.errors import StudioError
from mediastudio.voices.licences import kind_of
from tests.support import samples
from tests.support.driving import PIPER, make
from tests.support.speakers import CROWD, CROWD_HOME, LABELS, use_hub, write_voice


@pytest.mark.slow
async def test_each_speaker_of_a_voice_speaks_as_itself(studio, tmp_path):
    write_voice(tmp_path / "voices" / "trio.onnx", ["quick", "easy", "Slow one"])
    (tmp_path / "voices" / "MODEL_CARD").write_text("* License: CC BY-NC 4.0")
    [trio] = await studio.voices.add_folder(tmp_path / "voices")
    assert trio.speakers == ("quick", "easy", "Slow one")
    text = "The tide had turned before anyone came."
    jobs = [await make(studio, PIPER, text=text, voice_id=n) for n in ("trio", "trio#quick", "trio slow ONE")]
    whole, quick, slow = [job.assets[0].info.duration for job in jobs]
    assert whole == pytest.approx(quick, rel=0.25) and slow > 1.8 * quick
    assert jobs[2].input["voice_id"] == "trio#Slow one"
    assert "“Trio Slow one”, whose licence is not for commercial work" in jobs[2].assets[0].caution
    wrong = await make(studio, PIPER, text=text, voice_id="trio#quack")
    assert wrong.error_code == "voice_not_found" and "Did you mean quick?" in wrong.error_message


async def test_speakers_share_a_download_and_a_licence_but_no_sample_or_star(studio, tmp_path, monkeypatch):
    files = {f"{CROWD_HOME}/samples/speaker_{n}.mp3": samples.babble(n, 0.5, 44_100, "MP3") for n in (1, 3)}
    root = use_hub(monkeypatch, tmp_path / "hub", files)
    one, three, absent = await studio.voices.find([f"{CROWD}#p1001", "crowd#P1003", "crowd#p1"])
    assert (three.id, three.name, kind_of(three)) == (f"{CROWD}#p1003", "Crowd p1003", "Non-commercial")
    assert absent is None and three.to_download
    heard = [(await studio.voices.sample(voice, may_download=False)).seconds for voice in (one, three)]
    assert heard == pytest.approx([1, 3], abs=0.2)

    await studio.voices.mark(three.id, True, "The keeper")
    listed = await studio.voices.listing()
    assert [voice.id for voice in listed if voice.starred or voice.speaker] == [three.id]
    assert (await studio.voices.search("keeper", "", False, 9, 1)).voices == listed[:1]
    pages = [await studio.voices.search("", "", False, 500, page, speakers_of="crowd") for page in (1, 2)]
    assert [voice.speaker for page in pages for voice in page.voices] == LABELS
    assert [page.has_more for page in pages] == [True, False] and pages[0].voices[3].starred

    [home] = root.glob(f"snapshots/*/{CROWD_HOME}")
    for name in (f"{CROWD}.onnx", f"{CROWD}.onnx.json"):
        (home / name).write_text("{}")
    assert piper_voices.files(one, unreported) == piper_voices.files(three, unreported)
    await studio.voices.listing()
    [three] = await studio.voices.find([three.id])
    await studio.voices.remove_download(three)
    assert all(voice.to_download for voice in await studio.voices.find([one.id, CROWD]))
    with pytest.raises(StudioError, match="has one speaker"):
        piper_voices.find("john#2", [], unreported)


@pytest.mark.fast
def test_a_speaker_with_no_label_goes_by_its_number():
    numbers = piper_voices.speaker_numbers({"num_speakers": 3, "speaker_id_map": {"b": 2, "a": 0, "x": 7}})
    assert [*numbers.items()] == [("a", 0), ("1", 1), ("b", 2)]
