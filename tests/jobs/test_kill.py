"""Kills a real process, and looks at what the next one finds."""

import random
import sqlite3
import subprocess
import threading
import time
from contextlib import closing

import pytest

from mediastudio.jobs.job import State
from mediastudio.studio.studio import open_studio
from tests.support import samples
from tests.support.driving import COMMAND, PAN_ZOOM, command_json, submit, title, wait_until
from tests.support.processes import is_alive, workers_of
from tests.support.standin_models import PICTURES


def start(*arguments):
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


@pytest.mark.parametrize("step", ["media__generate", "media__get_result", "download"])
def test_a_kill_during_any_hosted_call_pays_once_and_loses_nothing(service, step):
    reached = threading.Event()
    killed = threading.Event()

    def hang(handler):
        if step != "download":
            handler.run_tool()
        reached.set()
        killed.wait(60)

    service.fail(step, hang)
    with start("generate", PICTURES, "prompt=Hills") as process:
        assert reached.wait(60)
        process.kill()
    killed.set()
    [job] = command_json("jobs", "--wait")["jobs"]
    assert (job["status"], job.get("recovered", False)) == ("succeeded", step == "media__generate")
    assert len(service.calls("media__generate")) == 1


def test_a_kill_takes_the_worker_along_and_the_job_runs_again(tmp_path):
    picture = samples.saved(tmp_path / "still.png", samples.picture())
    with start("generate", PAN_ZOOM, f"image_url={picture}", "duration=8", "resolution=480p") as process:
        wait_until(lambda: workers_of(process.pid))
        [worker] = workers_of(process.pid)
        process.kill()
    wait_until(lambda: not is_alive(worker))
    picture.unlink()  # The input is in the library, not merely named.
    assert [job["status"] for job in command_json("jobs", "--wait")["jobs"]] == ["succeeded"]


@pytest.mark.slow
async def test_repeated_kills_at_random_moments_lose_nothing(service, folder):
    service.tools.job_seconds = 0.15
    async with open_studio(folder) as studio:
        await studio.jobs.set_paused(True)
        jobs = [await submit(studio, PICTURES, prompt=f"hosted {n}", num_images=2) for n in range(40)]
        cards = [await title(studio, f"local {n}") for n in range(6)]
        await studio.jobs.reorder_all([cards[5].id], cards[0].id)
    assert command_json("jobs", "--wait", code=1)["error"]["code"] == "queue_paused"
    command_json("jobs", "resume")

    chance = random.Random(7)
    for _ in range(8):
        seen = len(service.requests)
        with start("jobs", "--wait") as process:
            wait_until(
                lambda seen=seen, process=process: len(service.requests) > seen or process.poll() is not None
            )
            time.sleep(chance.uniform(0, 0.35))
            process.kill()

    async with open_studio(folder) as studio:
        await studio.account.load_key()
        await studio.jobs.carry_on()
        hosted = [await studio.jobs.wait(job.id) for job in jobs]
        local = [await studio.jobs.wait(job.id) for job in cards]
        sent = [call.arguments["input"]["prompt"] for call in service.calls("media__generate")]
        assert len(sent) == len(set(sent))
        assert [job.input for job in hosted] == [job.input for job in jobs]
        assert {job.state for job in hosted} <= {State.SUCCEEDED, State.UNKNOWN}
        for job in (job for job in hosted if job.state is State.SUCCEEDED):
            stored = [(await studio.assets.path(asset)).read_bytes() for asset in job.assets]
            assert stored == [content for _, content in service.tools.jobs[job.handle].files]
    assert [job.prompt[-1] for job in sorted(local, key=lambda job: job.finished_at)] == list("501234")
    assert {len(job.assets) for job in local} == {1}


def test_a_conversion_that_is_killed_is_finished_by_the_next_start(folder, tmp_path):
    [clip] = command_json("import", samples.saved(tmp_path / "clip.mp4", samples.clip(8)))["assets"]

    def is_running():
        with closing(sqlite3.connect(folder.database)) as database:
            return database.execute("SELECT 1 FROM jobs WHERE state = 'running'").fetchone()

    with start("convert", clip["asset_id"], "webm") as process:
        wait_until(is_running)
        process.kill()
    [job] = command_json("jobs", "--wait")["jobs"]
    assert job["status"] == "succeeded"
    shown = command_json("jobs", "result", job["job_id"])
    assert [asset["filename"] for asset in shown["assets"]] == ["clip.webm"]
