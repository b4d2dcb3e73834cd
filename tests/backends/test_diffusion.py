import shutil

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import save_file

from mediastudio.backends.local import torch_extra
from mediastudio.backends.local.extending import Caller
from mediastudio.backends.local.models import diffusion
from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from tests.support import samples
from tests.support.driving import reaches, submit
from tests.support.hub import cache_repo, use_cache
from tests.support.pipeline import build_pipeline

DIFFUSION = diffusion.MODEL.id


def draw(folder, reports=None, **values):
    report = (reports if reports is not None else []).append
    values = {"prompt": "a boat", "seed": 1, "diffusion_model": ""} | values
    files = diffusion.run(diffusion.MODEL.with_defaults(values), folder, report)
    return [np.asarray(Image.open(file), int) for file in files]


# One test, since each process that runs any of it spends ten seconds importing torch.
@pytest.mark.torch
@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")  # The libraries' own.
def test_a_real_pipeline_draws_from_a_folder_and_from_the_hubs_cache(tmp_path, monkeypatch):
    model = str(build_pipeline(tmp_path / "tiny model"))
    reports = []
    first, second = draw(tmp_path, reports, model=model, num_images=2, steps=3)
    assert first.shape == (32, 32, 3) and (first != second).any()
    assert [(r.text, round(r.fraction * 6)) for r in reports[-2:]] == [
        ("Picture 2 of 2, step 2 of 3", 5),
        ("Picture 2 of 2, step 3 of 3", 6),
    ]
    assert (draw(tmp_path, model=model, steps=3, seed=2)[0] == second).all()
    assert (draw(tmp_path, model=model, steps=3, prompt="the tide")[0] != first).any()
    assert draw(tmp_path, model=model, aspect_ratio="16:9", size=96)[0].shape == (64, 128, 3)

    starts = [
        samples.saved(tmp_path / f"{c}.jpg", samples.picture((100, 400), c, "JPEG")) for c in ("red", "blue")
    ]
    red, blue = (draw(tmp_path, model=model, image_url=start, strength=0.05, size=64)[0] for start in starts)
    assert red.shape == (96, 32, 3) and (red != blue).any()

    with pytest.raises(StudioError, match="tiny model takes at most 50 steps"):
        draw(tmp_path, model=model, steps=51)
    shutil.copytree(model, tmp_path / "wordless", ignore=shutil.ignore_patterns("tokenizer"))
    with pytest.raises(StudioError, match="tokenizer folder is missing"):
        draw(tmp_path, model=str(tmp_path / "wordless"))

    cache_repo(use_cache(monkeypatch, tmp_path / "hub"), diffusion.DEFAULT_PIPELINE, tmp_path / "tiny model")
    assert (draw(tmp_path, steps=3)[0] == first).all()
    cache_repo(
        tmp_path / "hub",
        "some/half",
        {"model_index.json": (tmp_path / model / "model_index.json").read_bytes()},
    )
    for name, cause in [
        (str(tmp_path), "not a diffusers pipeline"),
        ("./no such folder", "neither a folder nor a hub name"),
        ("a" * 300 + "/model", "neither a folder nor a hub name"),
        ("some/other", "does not have"),
        ("some/half", "Cannot download some/half"),
    ]:
        with pytest.raises(StudioError, match=cause):
            draw(tmp_path, model=name)


@pytest.mark.parametrize(
    ("parameters", "bytes_each", "gigabytes", "has_fast_bfloat16", "expected"),
    [
        (1.37e9, 4, 8, False, "float32"),  # The default picture model, with AVX2 alone.
        (1.37e9, 4, 16, False, "float32"),
        (1.37e9, 4, 6, False, "float32"),
        (1.37e9, 4, 16, True, "float32"),
        (1.37e9, 4, 8, True, "bfloat16"),
        (1.37e9, 2, 8, False, "float32"),
        (2.13e9, 2, 8, False, "bfloat16"),  # The default model for answers, which would not fit.
        (2.13e9, 2, 16, False, "float32"),
    ],
)
def test_precision_goes_by_the_processor_and_the_stored_type(
    parameters, bytes_each, gigabytes, has_fast_bfloat16, expected
):
    weights = torch_extra.StoredWeights(parameters, size=parameters * bytes_each)
    assert torch_extra.cpu_precision(weights, gigabytes * 10**9, has_fast_bfloat16) == expected


def test_weights_that_are_stored_in_several_forms_count_once(tmp_path):
    (tmp_path / "model_index.json").write_text("{}")
    for name, dtype in {
        "whole.safetensors": np.float32,
        "unet/model.safetensors": np.float32,
        "unet/model.fp16.safetensors": np.float16,
        "vae/model.safetensors": np.float32,
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        save_file({"weight": np.zeros((100, 100), dtype)}, tmp_path / name)
    weights = torch_extra.stored_weights(tmp_path)
    assert weights.parameters == 20_000
    assert weights.size == pytest.approx(60_000, abs=500)


async def test_a_quote_says_what_the_default_model_leaves_out(studio, monkeypatch):
    monkeypatch.setattr(torch_extra, "is_installed", lambda: True)
    values = {"prompt": "a boat, " * 30, "negative_prompt": "fog"}
    assert (await studio.jobs.quote(DIFFUSION, values)).remark == (
        "The default picture model ignores Avoid (negative_prompt) "
        "and reads only about the first 55 words of a prompt."
    )
    assert (await studio.jobs.quote(DIFFUSION, {"prompt": "a boat"})).remark == ""
    assert (await studio.jobs.quote(DIFFUSION, values | {"model": "my/painter"})).remark == ""


async def test_without_the_extra_nothing_is_queued(studio, monkeypatch):
    monkeypatch.setattr(torch_extra, "is_installed", lambda: False)
    with pytest.raises(StudioError, match=r"torch extra.*hosted model"):
        await studio.jobs.quote(DIFFUSION, {"prompt": "a boat"})


async def test_a_folder_is_found_from_the_commands_own(studio, tmp_path, monkeypatch):
    monkeypatch.setattr(torch_extra, "is_installed", lambda: True)
    (tmp_path / "mine").mkdir()
    quote = await studio.jobs.quote(DIFFUSION, {"prompt": "a boat", "model": "mine"}, paths_from=tmp_path)
    assert quote.values["model"] == str(tmp_path / "mine")


@pytest.mark.torch
async def test_a_job_can_be_canceled_while_its_model_loads(studio, tmp_path):
    job = await submit(studio, DIFFUSION, prompt="a boat", model=str(tmp_path))
    await reaches(studio, job, lambda now: now.progress)
    await studio.jobs.cancel(job.id)
    assert (await studio.jobs.wait(job.id)).state is State.CANCELED


def test_an_agent_uses_only_what_the_person_has(tmp_path, monkeypatch):
    monkeypatch.setattr(torch_extra, "is_installed", lambda: True)
    cache_repo(use_cache(monkeypatch, tmp_path / "hub"), "their/model", {"model_index.json": b"{}"})
    for name in ("", diffusion.DEFAULT_PIPELINE, "their/model"):
        assert diffusion.check({"model": name}, Caller(is_agent=True)) is None
    for name in ("another/model", str(tmp_path)):
        with pytest.raises(StudioError, match="An agent cannot"):
            diffusion.check({"model": name}, Caller(is_agent=True))
