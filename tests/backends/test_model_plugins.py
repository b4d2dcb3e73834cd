"""Local models from other packages: the example, really built and installed, and ones that are broken."""

import os
import re
import subprocess
import sys

import pytest
from PIL import Image

from mediastudio.backends.local.registry import ModelRegistry
from mediastudio.errors import InvalidInput, StudioError
from mediastudio.jobs.job import State
from mediastudio.runs.step import Step
from mediastudio.studio.studio import open_studio
from tests.support import samples
from tests.support.agent import served
from tests.support.driving import TITLE, command, command_json, make, start_run, title
from tests.support.plugins import install_example
from tests.support.shared import ROOT

GRADIENT = "local/image/gradient"
CARELESS_MODELS = """
import os
from dataclasses import replace

from mediastudio_gradient import MODEL


def fail(*arguments):
    raise ZeroDivisionError("oops")


def variant(name, **changes):
    return replace(MODEL, id=f"local/test/{name}", **changes)


raises = variant("raises", run=fail)
dies = variant("dies", run=lambda values, folder, report: os._exit(3))
returns_nothing = variant("returns_nothing", run=lambda values, folder, report: None)
returns_its_input = variant("returns_its_input", run=lambda values, folder, report: [values["image_url"]])
bad_check = variant("bad_check", check=fail)
bad_remark = variant("bad_remark", remark=fail)
with_setting = variant("with_setting", settings=["diffusion_model"])

built_in_id = replace(MODEL, id="local/image/title-card")
hosted_id = replace(MODEL, id="vendor/painter")
task_id = replace(MODEL, id="local/convert")
twin = MODEL
no_json = variant("no_json", fields={"dark": {"default": object()}})
no_such_field = variant("no_such_field", required=["colour"])
no_such_kind = variant("no_such_kind", kind="smell")
no_such_setting = variant("no_such_setting", settings=["service_url"])
"""


@pytest.fixture(scope="module")
def example_site(tmp_path_factory):
    return install_example("gradient-model", tmp_path_factory.mktemp("site"))


def add_to_path(monkeypatch, site):
    """For this process, and for the workers and commands that it starts."""
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)


@pytest.fixture
def example(example_site, monkeypatch):
    add_to_path(monkeypatch, example_site)


@pytest.fixture
def careless(example, tmp_path, monkeypatch):
    """Installs a package whose entry points name these objects of `CARELESS_MODELS`, or others."""

    def install(*names, **others):
        site = tmp_path / "site"
        info = site / "careless-1.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Name: careless\nVersion: 1\n")
        entries = {name: f"careless_models:{name}" for name in names} | others
        lines = ["[mediastudio.models]", *(f"{name} = {target}" for name, target in entries.items())]
        (info / "entry_points.txt").write_text("\n".join(lines))
        (site / "careless_models.py").write_text(CARELESS_MODELS)
        (site / "exits_at_once.py").write_text("raise SystemExit('needs a licence')")
        add_to_path(monkeypatch, site)

    return install


async def test_the_example_is_listed_checked_and_run(example, studio):
    assert (await studio.models.index()).search("gradient")[0].id == GRADIENT
    with pytest.raises(InvalidInput, match="dark: Write a colour as #rrggbb"):
        await studio.jobs.quote(GRADIENT, {"dark": "navy"})
    plain = await studio.jobs.quote(GRADIENT, {"dark": "#ffffff"})
    assert plain.estimate == 0
    assert plain.remark == "The two colours are the same, so the picture is plain."

    black = await studio.assets.import_bytes(samples.picture((200, 100), "black"), "black.png")
    job = await make(studio, GRADIENT, dark="#102030", image_url=black.id, size=64)
    with Image.open(await studio.assets.path(job.assets[0])) as tinted:
        assert tinted.size == (64, 32)
        assert tinted.getpixel((0, 0)) == (0x10, 0x20, 0x30)
    assert (await studio.browsing.lineage(job.assets[0])).generations[-1] == [black]


def test_the_example_runs_from_the_command_line(example, tmp_path):
    command_json("generate", GRADIENT, "dark=#000000", "-o", tmp_path / "made.png")
    with Image.open(tmp_path / "made.png") as made:
        assert made.size == (512, 512)
        assert made.getpixel((0, 511)) == (255, 255, 255)


async def test_an_agent_finds_and_runs_the_example(example, folder):
    async with served(folder) as here:
        model = await here.agent.call("media__get_model", model=GRADIENT)
        assert model["input_schema"]["required"] == ["dark"]
        started = await here.agent.call("media__generate", model=GRADIENT, input={"dark": "#000000"})
        result = await here.agent.call("media__get_result", job_id=started["job_id"], wait_seconds=30)
        assert result["status"] == "succeeded"


async def test_the_model_in_the_manual_works(careless, tmp_path, studio):
    careless(swatch="my_swatch:MODEL")
    manual = (ROOT / "docs/plugins.md").read_text("utf-8")
    (tmp_path / "site/my_swatch.py").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    job = await make(studio, "local/image/swatch", colour="teal")
    with Image.open(await studio.assets.path(job.assets[0])) as swatch:
        assert swatch.getpixel((0, 0)) == (0, 128, 128)


async def test_jobs_outlive_their_plugin(example_site, folder):
    with pytest.MonkeyPatch.context() as installed:
        add_to_path(installed, example_site)
        async with open_studio(folder) as studio:
            done = await make(studio, GRADIENT, dark="#ffffff")
            quote = await studio.jobs.quote(GRADIENT, {"dark": "#000000"})
    async with open_studio(folder) as studio:
        assert (await studio.assets.path((await studio.jobs.get(done.id)).assets[0])).exists()
        assert await studio.models.at_hand(GRADIENT) is None
        orphan = await studio.jobs.wait((await studio.jobs.submit(quote)).id)
        assert orphan.state is State.FAILED
        assert orphan.error_message.startswith(f"There is no model {GRADIENT}.")


def test_a_plugin_that_does_not_load_is_skipped_with_its_reason(careless):
    careless(
        *("built_in_id", "hosted_id", "task_id", "twin"),
        *("no_json", "no_such_field", "no_such_kind", "no_such_setting"),
        abrupt="exits_at_once:MODEL",
        absent="no_such_module:MODEL",
        shapeless="builtins:object",
    )
    registry = ModelRegistry()
    assert [model.id for model in registry.plugins()] == [GRADIENT]
    assert registry.get(TITLE).name == "Title card"
    reasons = {
        "abrupt": "SystemExit: needs a licence",
        "absent": "ModuleNotFoundError: No module named 'no_such_module'",
        "built_in_id": f"ValueError: another model has the id {TITLE}",
        "hosted_id": "ValueError: its id should be like local/image/my-model, not vendor/painter",
        "no_json": "TypeError: Object of type object is not JSON serializable",
        "no_such_field": "ValueError: it requires colour and has no such field",
        "no_such_kind": "ValueError: its kind should be one of image, video, audio",
        "no_such_setting": "ValueError: Media Studio gives models no setting service_url",
        "shapeless": "TypeError: it should be a LocalModel",
        "task_id": "ValueError: its id should be like local/image/my-model, not local/convert",
        "twin": f"ValueError: another model has the id {GRADIENT}",
    }
    expected = [f"The plugin {name} was skipped ({reason})." for name, reason in reasons.items()]
    assert registry.plugin_failures() == expected


@pytest.mark.slow
def test_the_program_works_beside_a_broken_plugin_and_names_it(careless, tmp_path):
    careless(abrupt="exits_at_once:MODEL")
    failure = "The plugin abrupt was skipped (SystemExit: needs a licence)."
    command_json("generate", GRADIENT, "dark=#000000", "-o", tmp_path / "made.png")
    assert failure in command("generate", "local/image/abrupt").stderr
    [check] = [check for check in command_json("doctor")["checks"] if check["name"] == "plugins"]
    assert check["status"] == "warning"
    assert check["detail"] == failure


async def test_a_model_that_misbehaves_fails_only_its_own_job(careless, studio):
    causes = {
        "raises": "ZeroDivisionError: oops",
        "returns_nothing": "returned no list of files",
        "returns_its_input": "returned a file that is not in its folder",
        "dies": "exit 3",
    }
    careless(*causes, "bad_check", "bad_remark")
    picture = await studio.assets.import_bytes(samples.picture(), "mine.png")
    for name, cause in causes.items():
        job = await make(studio, f"local/test/{name}", dark="#000000", image_url=picture.id)
        assert job.state is State.FAILED
        assert cause in job.error_message
    assert (await studio.assets.path(picture)).read_bytes() == samples.picture()
    with pytest.raises(StudioError, match=r"could not check its input \(ZeroDivisionError: oops\)"):
        await studio.jobs.quote("local/test/bad_check", {"dark": "#000000"})
    assert (await make(studio, "local/test/bad_remark", dark="#000000")).state is State.SUCCEEDED
    assert (await studio.jobs.wait((await title(studio)).id)).state is State.SUCCEEDED


def test_describing_the_built_in_models_imports_nothing_heavy_and_no_plugin(example):
    code = (
        "import sys; from mediastudio.backends.local.registry import ModelRegistry;"
        f"ModelRegistry().get('{TITLE}').catalog_entry(); print(*sys.modules)"
    )
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    heavy = {"numpy", "av", "PIL", "huggingface_hub", "onnxruntime", "piper", "torch", "typst"}
    assert imported.isdisjoint(heavy | {"mediastudio_gradient"})


async def test_a_step_is_made_again_once_a_setting_of_its_model_has_changed(careless, studio):
    careless("with_setting")
    steps = [
        Step("plain", {"dark": "#000000"}, model=GRADIENT),
        Step("chosen", {"dark": "#000000"}, model="local/test/with_setting"),
    ]
    await studio.runs.wait((await start_run(studio, steps)).id)
    await studio.preferences.choose("diffusion_model", "my/painter")
    again = await studio.runs.wait((await start_run(studio, steps)).id)
    assert [take.is_reused for take in again.takes] == [True, False]
