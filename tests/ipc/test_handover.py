import json
import os
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.support import samples
from tests.support.agent import call_at, serve_command
from tests.support.driving import COMMAND, TITLE, command, command_json, wait_until
from tests.support.standin_models import PICTURES


@contextmanager
def started(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    with subprocess.Popen([*COMMAND, *arguments], text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def ending(process):
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    return out


@pytest.mark.slow
def test_commands_hand_their_work_to_the_server_as_the_person(folder, service, tmp_path):
    samples.saved(tmp_path / "cover.png", samples.picture())
    with serve_command() as server:
        job = command(
            "generate",
            TITLE,
            "text=Hi",
            "image_url=cover.png",
            "resolution=480p",
            "-o",
            "card.jpg",
            cwd=tmp_path,
        )
        assert job.returncode == 0 and (tmp_path / "card.jpg").exists(), job.stderr
        assert command_json("generate", PICTURES, "prompt=No allowance binds this")["status"] == "succeeded"
        assert {job["requester"] for job in call_at(folder, "media__list_jobs")["jobs"]} == {"person"}
        imported = command("import", "cover.png", "missing.png", "--json", cwd=tmp_path)
        assert [len(json.loads(imported.stdout)[name]) for name in ("assets", "failures")] == [1, 1]
        assert command_json("generate", TITLE, "size=1", code=1)["error"]["code"] == "invalid_input"
        assert command_json("models", "title")["models"][0]["id"] == TITLE
        assert "already serving" in command("serve").stderr
        # A stranger on the commands' port is turned away before anything is read.
        with socket.create_connection(
            ("127.0.0.1", json.loads(folder.owner_card.read_text())["port"])
        ) as stranger:
            stranger.recv(16)
            stranger.sendall(b"\0" * 48)
            assert stranger.recv(100) == b""
        server.terminate()
        ending(server)
    assert not folder.endpoint.exists() and not folder.owner_card.exists()


@pytest.mark.slow
def test_a_window_takes_the_folder_and_port_and_a_waiting_command_follows(folder, service):
    service.tools.job_seconds = 600
    with serve_command() as server, started("generate", PICTURES, "prompt=A fox", "--json") as waiting:
        address = folder.endpoint.read_text()
        wait_until(lambda: service.tools.jobs)
        with started() as window:
            ending(server)
            wait_until(folder.endpoint.exists)
            assert folder.endpoint.read_text() == address
            assert command().returncode == 0  # A second window only raises the first.
            assert "Close it" in command("serve", "--stop").stderr
            service.tools.finish_all()
            job = json.loads(ending(waiting))
            assert call_at(folder, "media__get_result", job_id=job["job_id"])["assets"]
            window.terminate()
            ending(window)
    assert len(service.tools.jobs) == 1


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_waiting_command_carries_on_by_itself_when_the_server_goes(service, number):
    service.tools.job_seconds = 600
    with serve_command() as server, started("generate", PICTURES, "prompt=A fox", "--json") as waiting:
        wait_until(lambda: any(request.name == "media__get_result" for request in service.requests))
        server.send_signal(number)
        server.wait()
        service.tools.finish_all()
        assert json.loads(ending(waiting))["status"] == "succeeded"
    assert len(service.tools.jobs) == 1


@pytest.mark.slow
def test_a_command_gives_way_to_a_server_and_commands_run_side_by_side(folder, service):
    service.tools.job_seconds = 600
    with (
        started("generate", PICTURES, "prompt=One") as first,
        started("generate", PICTURES, "prompt=Two") as second,
    ):
        wait_until(lambda: len(service.tools.jobs) == 2)
        blind = {
            k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
        }
        with started(env=blind) as server:
            assert "no display" in server.stderr.readline()
            wait_until(folder.endpoint.exists)
            service.tools.finish_all()
            assert ending(first) != ending(second)
    assert len(service.tools.jobs) == 2


@pytest.mark.slow
def test_agents_are_managed_from_the_command_line(folder):
    token = command_json("agents", "add", "Claude Code", "--allowance", "1,500.5")["token"]
    assert command_json("agents", "add", "claude code", code=1)["error"]["code"] == "name_taken"
    for wrong in (["--allowance", "lots"], ["--allowance", "5", "--usual-allowance"], []):
        assert command("agents", "set", "default", *wrong).returncode == 2
    assert "Nothing is serving" in command("agents", "config", "default", "cursor").stderr
    with serve_command():
        assert "Nothing is serving" not in command("agents", "config", "default", "cursor").stderr
        call_at(folder, "media__list_jobs", token)
        [agent] = command_json("agents", "set", "claude code", "--sees-others")["agents"]
        assert (agent["allowance"], agent["sees_others"], bool(agent["last_call"])) == (1500.5, True, True)
        command_json("agents", "revoke", "Claude Code")
        assert [agent["name"] for agent in command_json("agents")["agents"]] == ["default"]
