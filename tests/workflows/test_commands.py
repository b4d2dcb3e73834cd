"""The `workflow` commands, alone and beside a running studio."""

import json
import signal
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import click
import jsonschema
import pytest
from PIL import Image

from mediastudio.runs.gate import SpendingGate
from mediastudio.workflows.document import WORKFLOW_SCHEMA
from tests.support import samples
from tests.support.agent import serve_command
from tests.support.driving import COMMAND, TITLE, wait_until
from tests.support.standin_models import ANIMATE
from tests.support.workflows import CLIP, STILL, written

CARD = {"id": "card", "model": TITLE, "input": {"text": "{name}", "resolution": "480p"}}
NO_FONT = "\U00018b00"


@pytest.fixture(params=[nullcontext, serve_command], ids=["alone", "beside serve"])
def either_owner(request, service):
    with request.param():
        yield


def rows(*names):
    Path("rows.csv").write_text("\n".join(["Name", *names]), encoding="utf-8")
    return "--rows", "rows.csv"


def cells_of(result, *fields):
    return [tuple(cell[field] for field in fields) for cell in result["cells"]]


def test_the_published_schema_is_current_and_fits_the_examples(run):
    published = json.loads((Path(__file__).parents[2] / "docs/workflow.schema.json").read_text())
    assert published == WORKFLOW_SCHEMA, "Run: mediastudio workflow schema > docs/workflow.schema.json"
    assert run("workflow", "schema") == published
    for example in run("workflow", "list")["examples"]:
        jsonschema.validate(run("workflow", "show", example["name"]), published)


@pytest.mark.slow
def test_a_run_is_priced_confirmed_saved_and_then_free(either_owner, service, run):
    command = ("workflow", "run", written(STILL, CLIP), *rows("mug", "lamp"), "-o", "out")

    plan = run(*command, "--dry-run")
    assert run(*command, code=1)["error"]["code"] == "confirmation_required"
    assert (plan["run_id"], plan["status"], plan["estimated_credits"]) == (None, "planned", 708)
    assert not service.tools.jobs and not Path("out").exists()
    tried = run(*command, "--only", "2")
    whole = run(*command)
    again = run(*command)

    assert cells_of(tried, "row", "step") == [(2, "still"), (2, "clip")]
    assert (whole["status"], whole["estimated_credits"], whole["to_make"], whole["reused"]) == (
        "succeeded",
        354,
        2,
        2,
    )
    assert cells_of(whole, "reused") == [(False,), (False,), (True,), (True,)]
    assert (again["to_make"], again["saved"]) == (0, whole["saved"])
    assert sorted(path.name for path in Path("out").iterdir()) == ["lamp.mp4", "mug.mp4", "results.csv"]
    assert Path(whole["cells"][1]["assets"][0]["local_path"]).read_bytes() == Path("out/mug.mp4").read_bytes()
    assert len(service.tools.ledger) == 4


def test_a_failed_cell_exits_1_and_the_rest_is_saved(run):
    result = run("workflow", "run", written(CARD), *rows(NO_FONT, "Fine"), "-o", "out", code=1)

    assert (result["status"], result["counts"]) == ("failed", {"failed": 1, "succeeded": 1})
    assert result["error"]["message"].startswith("1 of 2 cells is not done. Row 1, step card: No font")
    assert "No font" in result["cells"][0]["error"]["message"]
    assert [Path(path).name for path in result["saved"]] == ["Fine.png"]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (("-o", "rows.csv"), 1, "Cannot write in"),
        (("-o", "out"), 1, "Cannot write in"),
        (("--set", "nmae=x"), 1, "has no input nmae. It has: name."),
        (("--set", "name"), 2, "KEY=VALUE"),
        (("--only", "2-1"), 2, "Write rows as"),
        (("--only", "1,3"), 1, "There is no row 3"),
        (("--fresh", "stil"), 1, "There is no step stil"),
        (("--rows", "gone.csv"), 1, "There is no file or folder"),
    ],
)
def test_a_wrong_argument_is_refused_before_anything_is_spent(service, run, arguments, code, words):
    Path("out").mkdir()
    Path("out/stills").write_text("A file, where a folder is wanted")
    flow = written(STILL, save={"still": "stills/{name}"})

    refusal = run("workflow", "run", flow, *rows("mug", "lamp"), *arguments, code=code)

    assert words in refusal["error"]["message"]
    assert not service.tools.jobs


@pytest.mark.slow
def test_takes_are_listed_and_picked_and_the_run_then_goes_on(either_owner, service, run):
    sheet = (written(STILL | {"takes": 2, "pick": True}, CLIP), *rows("mug"))
    waiting = run("workflow", "run", *sheet, code=1)
    assert (waiting["status"], waiting["error"]["code"]) == ("awaiting_pick", "awaiting_pick")
    older, newer = run("workflow", "takes", *sheet)["takes"]
    assert not older["is_used"] and not newer["is_used"]

    run("workflow", "pick", older["job_id"])
    done = run("workflow", "run", *sheet)

    clip = run("jobs", "result", done["cells"][1]["job_id"])
    assert clip["input"]["image_url"] == older["assets"][0]["asset_id"]
    assert [take["is_used"] for take in run("workflow", "takes", *sheet)["takes"]] == [True, False]
    assert len(service.tools.ledger) == 3


@pytest.mark.slow
def test_a_saved_workflow_has_its_files_and_rows_after_a_restore(either_owner, run, tmp_path, monkeypatch):
    Path("kit").mkdir()
    files = [samples.saved(tmp_path / "kit" / f"{n}.png", samples.noise(seed=n)) for n in range(3)]
    Path("kit/rows.csv").write_text("name,photo\nA,2.png\nB,\n")
    over = CARD | {"id": "over", "input": CARD["input"] | {"image_url": "{photo}"}}
    fixed = {"id": "logo", "task": "convert", "input": {"file": "0.png", "format": "jpg"}}
    flow = written(fixed, over, path="kit/flow.json", name="Cards", inputs={"photo": "1.png"})

    saved = run("workflow", "save", flow, "--rows", "kit/rows.csv")
    assert saved["imported"] == [str(file) for file in files]
    run("workflow", "run", "cards", "--only", "1")
    run("backup", "all.zip")
    for file in files:
        file.unlink()
    monkeypatch.setenv("MEDIASTUDIO_HOME", str(tmp_path / "second"))
    run("restore", "all.zip")
    result = run("workflow", "run", "cards", "-o", "out")

    assert (result["to_make"], result["reused"], result["reads"]) == (1, 3, [])
    assert [Path(path).name for path in result["saved"]] == ["A.png", "B.png"]
    assert [(each["name"], each["rows"]) for each in run("workflow", "list")["workflows"]] == [("Cards", 2)]
    run("workflow", "delete", "CARDS")
    assert "Product clips" in run("workflow", "show", "Cards", code=1)["error"]["message"]


@pytest.mark.slow
def test_a_results_workflow_is_written_and_reuses_it(either_owner, run):
    card = run("generate", TITLE, "text={Hi}", "resolution=480p")["assets"][0]["asset_id"]

    run("workflow", "from-asset", card, "-o", "again.json")

    assert json.loads(Path("again.json").read_text())["inputs"] == {"text": "{Hi}"}
    assert run("workflow", "run", "again.json")["cells"][0]["assets"][0]["asset_id"] == card
    assert run("workflow", "run", "again.json", "--set", "text=Other", "--dry-run")["to_make"] == 1


def test_one_file_converted_in_two_sizes_keeps_both(run, tmp_path):
    samples.saved(tmp_path / "photo.png", samples.noise())
    options = {"width": "{name}"}
    flow = written(
        {"id": "a", "task": "convert", "input": {"file": "photo.png", "format": "jpg", "options": options}}
    )

    result = run("workflow", "run", flow, *rows("100", "200"), "-o", "out")

    for path, width in zip(result["saved"], (100, 200), strict=True):
        with Image.open(path) as picture:
            assert picture.width == width
    assert run("workflow", "run", flow, "--rows", "rows.csv")["to_make"] == 0


@pytest.mark.parametrize("name", ["../private.png", "link.png"])
def test_a_terminal_is_asked_before_a_file_from_elsewhere_is_uploaded(
    service, run, tmp_path, monkeypatch, name
):
    private = samples.saved(tmp_path / "private.png", samples.picture())
    Path("kit").mkdir()
    Path("kit/link.png").symlink_to(private)
    samples.saved(tmp_path / "kit/own.png", samples.noise())
    local = {"id": "small", "task": "convert", "input": {"file": "{photo}", "format": "jpg"}}
    hosted = {"id": "clip", "model": ANIMATE, "input": {"prompt": "Go", "image_url": "{small}"}}
    flow = written(local, hosted, path="kit/flow.json", inputs={"photo": name})
    questions = []
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(click, "confirm", lambda question, **_: questions.append(question))

    assert run("workflow", "run", flow, code=1)["error"]["code"] == "declined"
    assert run("workflow", "save", flow, code=1)["error"]["code"] == "declined"

    assert len(questions) == 2 and all(str(private) in question for question in questions)
    assert not service.tools.drive and run("search")["assets"] == []
    for harmless in ("photo=kit/own.png", "photo=private.png"):
        assert run("workflow", "run", flow, "--set", harmless, "--dry-run")["sent_from_outside"] == []
    local_only = written(local, path="kit/local.json", inputs={"photo": name})
    assert run("workflow", "run", local_only)["status"] == "succeeded"


def test_ctrl_c_while_a_run_is_being_queued_leaves_no_job_for_the_window_to_start(service, run, monkeypatch):
    run("jobs", "pause")
    start = SpendingGate.start

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        return start(*arguments)

    monkeypatch.setattr(SpendingGate, "start", interrupted)

    stopped = run("workflow", "run", written(STILL, CLIP), *rows("mug"), code=1)

    assert stopped["error"]["code"] == "interrupted"
    assert [job["status"] for job in run("jobs")["jobs"]] == ["canceled"] * 2


@pytest.mark.slow
def test_ctrl_c_cancels_what_has_cost_nothing_and_the_next_run_collects_the_rest(either_owner, service, run):
    service.tools.job_seconds = 600
    arguments = ["workflow", "run", written(STILL, CLIP), *rows("mug")]
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True) as command:
        wait_until(lambda: service.calls("media__get_result"))
        command.send_signal(signal.SIGINT)
        told = command.communicate(timeout=60)[1]

    assert command.returncode == 1 and "Already sent: job_" in told and "Traceback" not in told
    states = {job["step"]: job["status"] for job in run("jobs")["jobs"]}
    assert states == {"still": "running", "clip": "canceled"}
    service.tools.finish_all()
    assert run(*arguments)["estimated_credits"] == 350
    assert len(service.tools.ledger) == 2
