"""Stopping `film render` in a process of its own and running it again, judged by the stand-in's ledger."""

import asyncio
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from mediastudio.cli import film_render
from mediastudio.cli.consent import with_consent
from mediastudio.cli.main import run_command
from tests.support.driving import COMMAND
from tests.support.ffmpeg import duration_of
from tests.support.films import MOON, written
from tests.support.standin_models import PICTURES

ROOT = Path(__file__).parents[2]
FOX = {"model": PICTURES, "input": {"prompt": "A fox"}, "animate": MOON, "narration": "A fox."}
CHARGES = {"A fox": 1, "A full moon": 1}


@pytest.fixture
def arguments(run, tmp_path):
    film = tmp_path / written({"title": "Foxes", "duration": 0.5}, FOX)
    return ["film", "render", str(film), "-o", str(tmp_path / "film.mp4"), "--yes"]


def assert_carries_on(run, service, arguments):
    result = run(*arguments)
    assert duration_of(Path("film.mp4")) == pytest.approx(result["duration"], abs=0.05)
    assert Counter(charge.input["prompt"] for charge in service.tools.ledger) == CHARGES


@pytest.mark.slow
@pytest.mark.parametrize(
    ("state", "count"), [("blocked", 2), ("running", 2), ("succeeded", 2), ("running", 4)]
)
def test_after_a_kill_it_carries_on_and_pays_for_nothing_twice(run, service, arguments, state, count):
    """The jobs run in the order of the line, the picture, its animation and the render."""
    doomed = [sys.executable, "-m", "tests.support.doomed_command", state, str(count), *arguments]
    assert subprocess.run(doomed, cwd=ROOT, input="", text=True, timeout=120).returncode == -signal.SIGKILL

    assert_carries_on(run, service, arguments)
    assert {job["status"] for job in run("jobs", "--wait")["jobs"]} <= {"succeeded"}


@pytest.mark.slow
def test_so_it_does_after_ctrl_c(run, service, arguments):
    service.tools.job_seconds = 3
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True) as command:
        while not any(job.get("remote_job_id") for job in jobs_once_sent(run, service)):
            assert command.poll() is None, command.stderr.read()
        command.send_signal(signal.SIGINT)
        assert "Already sent" in command.stderr.read()
    service.tools.job_seconds = 0

    assert_carries_on(run, service, arguments)


def test_ctrl_c_as_the_jobs_are_queued_leaves_none_to_be_paid_for_later(run, service, monkeypatch):
    async def interrupted(start, yes):
        await with_consent(start, yes)
        signal.raise_signal(signal.SIGINT)
        await asyncio.Event().wait()

    monkeypatch.setattr(film_render, "with_consent", interrupted)
    run("jobs", "pause")

    assert run_command(["film", "render", written(MOON), "--yes"]) != 0

    assert [job["status"] for job in run("jobs")["jobs"] if job["model"] == MOON["model"]] == ["canceled"]


def jobs_once_sent(run, service):
    """Until then, asking could take the data folder before the command has."""
    time.sleep(0.05)
    return run("jobs")["jobs"] if service.tools.jobs else []
