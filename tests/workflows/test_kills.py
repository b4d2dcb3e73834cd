"""Killing `workflow run` and running it again, judged by the stand-in's ledger."""

import json
import os
import random
import re
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.support.workflows import CLIP, STILL, written

ROOT = Path(__file__).parents[2]
SMALL = {"id": "small", "task": "convert", "input": {"file": "{still}", "format": "jpg"}}
CLIP_OF_SMALL = CLIP | {"input": CLIP["input"] | {"image_url": "{small}"}}
OTHER_MOMENTS = [("blocked", 1), ("running", 2), ("collecting", 1), ("queued", 4)]
CHARGES = {"A mug": 1, "A lamp": 1, "Turning mug": 1, "Turning lamp": 1}


@pytest.fixture
def rows(run):
    Path("rows.csv").write_text("name\nmug\nlamp\n")
    return "--rows", "rows.csv"


def attempt(arguments, fatal_state="never", count=1):
    """The command's JSON, or None if it was killed."""
    command = [sys.executable, "-m", "tests.support.doomed_command", fatal_state, str(count)]
    search_path = os.pathsep.join([str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])])
    ended = subprocess.run(
        [*command, "workflow", "run", *arguments, "--yes", "--json"],
        env=os.environ | {"PYTHONPATH": search_path},
        capture_output=True,
        input="",
        text=True,
        timeout=120,
    )
    return None if ended.returncode == -signal.SIGKILL else json.loads(ended.stdout)


def settle_doubts(run):
    """Does as the command advises, about a call that was on its way at the kill."""
    for job in run("jobs")["jobs"]:
        if job.get("detail") == "recovered":
            run("jobs", "confirm", job["job_id"])
        elif job.get("detail") == "unknown":
            run("jobs", "retry", job["job_id"], "--yes")


def finish(run, arguments):
    for _ in range(4):
        if (result := attempt(arguments))["status"] != "waiting":
            break
        assert result["error"]["code"] in ("outcome_unknown", "unconfirmed_result")
        settle_doubts(run)
    return result


def charges(service):
    return Counter(charge.input["prompt"] for charge in service.tools.ledger)


def assert_done(run, result):
    assert result["status"] == "succeeded", result.get("error")
    # Each job that was ever made serves a cell, so none is left for the window to start later.
    serving = {job_id for cell in result["cells"] for job_id in cell.get("takes", [cell["job_id"]])}
    assert {job["job_id"]: job["status"] for job in run("jobs")["jobs"]} == dict.fromkeys(
        serving, "succeeded"
    )


@pytest.mark.parametrize(
    ("state", "count"),
    [
        ("submitting", 1),
        ("succeeded", 1),
        *(pytest.param(*each, marks=pytest.mark.slow) for each in OTHER_MOMENTS),
    ],
)
def test_after_a_kill_it_carries_on_and_pays_for_nothing_twice(service, run, rows, state, count):
    """The first `succeeded` falls between a step's end and the unblocking of the next."""
    arguments = [written(STILL, SMALL, CLIP_OF_SMALL), *rows]
    assert attempt(arguments, state, count) is None

    assert_done(run, finish(run, arguments))
    assert charges(service) == CHARGES


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_so_it_does_after_many_kills_at_random(service, run, rows, seed):
    chance = random.Random(seed)
    arguments = [written(STILL | {"takes": 2}, SMALL, CLIP_OF_SMALL), *rows, "-o", "out"]
    kills = 0
    while kills < 12 and attempt(arguments, "any", chance.randint(1, 9)) is None:
        kills += 1

    assert_done(run, finish(run, arguments))
    assert kills and charges(service) == CHARGES | {"A mug": 2, "A lamp": 2}
    assert sorted(path.name for path in Path("out").iterdir()) == ["lamp.mp4", "mug.mp4", "results.csv"]


@pytest.mark.slow
def test_a_kill_while_a_step_waits_for_a_pick_loses_nothing(service, run, rows):
    arguments = [written(STILL | {"takes": 2, "pick": True}, CLIP), *rows]
    assert attempt(arguments, "awaiting_pick") is None
    assert finish(run, arguments)["status"] == "awaiting_pick"
    picked = run("workflow", "takes", *arguments)["takes"][::2]
    run("workflow", "pick", *(take["job_id"] for take in picked))
    assert attempt(arguments, "queued") is None

    result = finish(run, arguments)

    assert_done(run, result)
    assert charges(service) == CHARGES | {"A mug": 2, "A lamp": 2}
    inputs = [run("jobs", "result", cell["job_id"])["input"]["image_url"] for cell in result["cells"][1::2]]
    assert inputs == [take["assets"][0]["asset_id"] for take in picked]


@pytest.mark.slow
def test_a_run_that_was_backed_up_half_done_is_finished_from_the_backup(service, run, rows, monkeypatch):
    run("workflow", "save", written(STILL, CLIP, name="Clips"), *rows)
    assert attempt(["Clips"], "collecting", 2) is None
    run("backup", "all.zip")
    monkeypatch.setenv("MEDIASTUDIO_HOME", str(Path("second").absolute()))
    run("restore", "all.zip")

    held = attempt(["Clips"])
    assert held["error"]["code"] == "restored"  # The first library may have paid for these steps since.
    run("jobs", "cancel", re.search(r"`jobs cancel (grp_\w+)`", held["error"]["message"])[1])
    result = finish(run, ["Clips"])

    assert result["status"] == "succeeded", result["error"]
    assert charges(service) == CHARGES
