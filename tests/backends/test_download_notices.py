"""What local work says that it will download. Each test has a cache of its own, and no network."""

import json

import pytest

from mediastudio.backends.local.models.diffusion import DEFAULT_PIPELINE
from mediastudio.backends.local.speech import kokoro_voices, piper_voices
from mediastudio.backends.local.speech.inputs import KOKORO, PIPER
from mediastudio.backends.models import ModelUse
from mediastudio.backends.text_models import USUAL_WHISPER
from mediastudio.films.film import Film, Shot
from mediastudio.studio.events import CatalogChanged
from mediastudio.studio.requests.workflows import sheet_for
from mediastudio.workflows.workflow import Scope
from tests.support.hub import cache_repo, use_cache

DIFFUSION = "local/image/diffusion"
LJSPEECH = {"en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx": b"weights"}


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    return use_cache(monkeypatch, tmp_path / "hub")


async def sizes(studio):
    return {name: model.to_download for name, model in (await studio.models.index()).by_id.items()}


async def test_the_list_of_models_has_each_ones_size(studio):
    listed = await sizes(studio)
    assert listed[PIPER] == 63_000_000
    assert listed[KOKORO] == kokoro_voices.MODEL_BYTES + kokoro_voices.VOICE_BYTES
    assert listed[DIFFUSION] == 5_000_000_000
    assert listed["local/image/title-card"] == 0
    assert (await studio.models.get(DIFFUSION)).to_download == 5_000_000_000


async def test_the_list_follows_a_removal_and_another_chosen_model(cache, studio, tmp_path):
    cache_repo(cache, piper_voices.REPO, LJSPEECH)
    assert (await sizes(studio))[PIPER] == 0
    events = []
    studio.events.subscribe(events.append)
    [voice] = await studio.voices.find(["ljspeech"])
    await studio.voices.remove_download(voice)
    assert (await sizes(studio))[PIPER] == 63_000_000
    assert any(isinstance(event, CatalogChanged) for event in events)
    await studio.preferences.choose("diffusion_model", str(tmp_path))
    assert (await sizes(studio))[DIFFUSION] == 0


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (ModelUse(PIPER, {}), "the voice LJSpeech (about 63 MB)"),
        (ModelUse(PIPER, {"voice_id": " CORI "}), "the voice Cori (about 114 MB)"),
        (
            ModelUse(PIPER, {"voice_id": ["john", "en_US-john-medium", "en_GB-vctk-medium#p239", 3]}),
            "the voice John (about 63 MB) and the voice Vctk (about 63 MB)",
        ),
        (ModelUse(PIPER, {"voice_id": "alan"}), "the voice Alan (its size is not known beforehand)"),
        (
            ModelUse(KOKORO, {"voice_id": "heart*2+am_adam"}),
            "Kokoro (about 326 MB), the voice Heart (about 522 kB) and the voice Adam (about 522 kB)",
        ),
        (
            ModelUse("local/voice-blend", {"voice_ids": ["af_heart", "am_adam", "bf_emma"]}),
            "4 voices and models: about 327 MB",
        ),
        (ModelUse(DIFFUSION, {}), "the picture model (about 5 GB)"),
        (ModelUse(DIFFUSION, {"model": "a/b"}), "the picture model a/b (its size is not known beforehand)"),
        (USUAL_WHISPER, "Whisper base (about 290 MB)"),
        (ModelUse("local/check", {"size": "tiny"}), "Whisper tiny (about 151 MB)"),
        (ModelUse("local/transcribe", {"size": "small", "speakers": 1}), "Whisper small (about 967 MB)"),
        (
            ModelUse("local/transcribe", {"size": "medium"}),
            "Whisper medium (about 3.1 GB) and the speaker models (about 33 MB)",
        ),
        (ModelUse("local/understand", {"kind": "image"}), "the answering model (about 4 GB)"),
        (
            ModelUse("local/understand", {"kind": "audio", "diarize": False}),
            "the answering model (about 4 GB) and Whisper base (about 290 MB)",
        ),
    ],
)
async def test_a_notice_names_what_these_values_would_download(studio, use, words):
    assert await studio.downloads.notice([use, use]) == f"The first use downloads {words}."


async def test_there_is_no_notice_for_what_is_here_or_needs_nothing(cache, studio):
    cache_repo(cache, piper_voices.REPO, LJSPEECH)
    cache_repo(cache, "openai/whisper-base", {"model.safetensors": b"weights"})
    uses = [
        ModelUse(PIPER, {"voice_id": "LJSpeech"}),
        USUAL_WHISPER,
        ModelUse("local/transcribe", {"typed": [{"text": "Hello"}]}),
        ModelUse("local/video/pan-zoom", {}),
        ModelUse("fal-ai/flux/schnell", {"prompt": "A boat"}),
        ModelUse("local/no/such-model", {}),
    ]
    assert await studio.downloads.notice(uses) == ""


async def test_a_picture_model_that_was_cut_short_still_has_to_download(cache, studio):
    index = {
        "_class_name": "P",
        "unet": ["diffusers", "U"],
        "vae": ["diffusers", "V"],
        "tokenizer": ["t", "T"],
    }
    files = {
        "model_index.json": json.dumps(index).encode(),
        "unet/weights.safetensors": b"w",
        "vae/c.json": b"",
    }
    [snapshot] = (cache_repo(cache, DEFAULT_PIPELINE, files) / "snapshots").iterdir()
    assert "5 GB" in await studio.downloads.notice([ModelUse(DIFFUSION, {})])
    (snapshot / "vae/weights.safetensors").write_bytes(b"w")
    assert await studio.downloads.notice([ModelUse(DIFFUSION, {})]) == ""


async def test_a_film_counts_each_shots_voice_and_model(studio):
    shots = (
        Shot(title="One", narration="Hello."),
        Shot(title="Two", narration="Again.", voice="cori"),
        Shot(title="Three", voice="norman"),
        Shot(model=DIFFUSION, input={"prompt": "A boat"}),
    )
    assert await studio.downloads.film_notice(Film(shots=shots, voice="john")) == (
        "The first use downloads the voice John (about 63 MB), the voice Cori (about 114 MB) "
        "and the picture model (about 5 GB)."
    )


async def test_a_workflow_counts_its_voices_and_no_whisper_for_speech_that_it_makes(studio, tmp_path):
    steps = [
        {"id": "line", "model": PIPER, "input": {"text": "Hello", "voice_id": "john"}},
        {"id": "words", "task": "transcribe", "input": {"media": "{line}"}},
        {
            "id": "film",
            "task": "film",
            "input": {"voice": "cori", "shots": [{"title": "A", "narration": "Hi"}]},
        },
    ]
    (tmp_path / "flow.json").write_text(json.dumps({"name": "Flow", "steps": steps}))
    sheet = await sheet_for(studio, str(tmp_path / "flow.json"), None, {}, folder=tmp_path)
    assert (await studio.workflows.preview(sheet)).download_notice == (
        "The first use downloads the voice John (about 63 MB) and the voice Cori (about 114 MB)."
    )
    assert "Cori" not in (await studio.workflows.preview(sheet, Scope(steps=("line",)))).download_notice
