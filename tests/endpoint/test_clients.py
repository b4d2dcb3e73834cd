import json
import os
import shlex
import signal
import subprocess
import sys
import tomllib
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from mediastudio.backends.hosted import survey
from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.hosted.credentials import ApiKey
from mediastudio.backends.protocol import BackendError, InputFile
from mediastudio.endpoint.reference import reference
from mediastudio.endpoint.tools import TOOLS
from mediastudio.media.probe import probe
from tests.support import samples
from tests.support.agent import message, serve_command
from tests.support.driving import COMMAND, PAN_ZOOM, PIPER, TITLE, command, command_json
from tests.support.shared import ROOT


@asynccontextmanager
async def official(agent, mode):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {agent.token}"}, timeout=120) as http,
        Client(streamable_http_client(agent.url, http_client=http), mode=mode) as client,
    ):
        yield client


async def make_a_film(here, call, tmp_path):
    picture = samples.noise()
    ticket = await call("drive__create_upload", mime_type="image/png", size_bytes=len(picture))
    await here.http.put(ticket["upload_url"], content=picture, headers=ticket["headers"])
    [speech] = (await call("media__generate", model=PIPER, input={"text": "Hello there."}, wait_seconds=200))[
        "assets"
    ]
    values = {"image_url": ticket["lands_at"], "audio_url": speech["asset_id"], "resolution": "480p"}
    [film] = (await call("media__generate", model=PAN_ZOOM, input=values))["assets"]
    info = probe(samples.saved(tmp_path / "film", (await here.http.get(film["uri"])).content))
    assert info.kind == "video" and info.duration >= speech["duration"] - 0.1


@pytest.mark.slow
async def test_plain_http_makes_a_film(here, agent, tmp_path):
    await make_a_film(here, agent.call, tmp_path)
    calls = await here.studio.agents.calls("default")
    assert [(call.tool, call.about, call.outcome) for call in calls[:2]] == [
        ("media__generate", model, "ok") for model in (PAN_ZOOM, PIPER)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_the_official_client_makes_a_film(here, agent, tmp_path, mode):
    heard = []

    async def on_progress(*news):
        heard.append(news)

    async with official(agent, mode) as client:

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments, progress_callback=on_progress)).structured_content

        tools = (await client.list_tools()).tools
        assert len(tools) == len(TOOLS) and all(
            t.output_schema and t.annotations and len(t.description) > 80 for t in tools
        )
        await make_a_film(here, call, tmp_path)
        assert heard and len((await client.list_resources()).resources) == 3
        assert (await client.call_tool("media__get_result", {"job_id": "job_x"})).is_error


async def test_our_hosted_backend_runs_a_job_on_another_studio(here, agent, tmp_path):
    hosted = HostedBackend(here.url, credential=ApiKey(agent.token))
    assert await survey.differences(hosted) == ["manage__approval_wait is not listed."]
    assert (await hosted.get_model(TITLE)).price.rate == 0
    cover = InputFile(samples.saved(tmp_path / "cover.png", samples.noise()), "image/png", None)
    staged = await hosted.stage(cover, print)
    handle = await hosted.submit(TITLE, {"text": "Hello", "image_url": staged.value, "resolution": "480p"})
    while (outputs := await hosted.poll(handle, print)) is None:
        pass
    await hosted.fetch(outputs[0], tmp_path / "card", print)
    assert probe(tmp_path / "card").height == 480
    assert [(job.handle, job.status) for job in await hosted.list_jobs()] == [(handle, "succeeded")]
    assert (await hosted.drive.keep(outputs[0].drive, "Cards/one.png")).is_kept
    assert (await hosted.list_voices("john", "en", False, 5, 1))[0].name == "John"
    with pytest.raises(BackendError) as refused:
        await hosted.poll("job_invented", print)
    assert refused.value.code == "job_not_found"


def test_the_tool_reference_is_what_the_code_says():
    assert (ROOT / "docs/tools.md").read_text() == reference(), (
        "Run: python -m mediastudio.endpoint.reference"
    )


async def test_each_configuration_parses_and_holds_the_way_in(here):
    agent = await here.another("scout & co")
    readers = {"claude-code": shlex.split, "codex": tomllib.loads}
    for client in ("claude-code", "claude-desktop", "cursor", "vscode", "codex"):
        for bridged in (False, True):
            read = str(
                readers.get(client, json.loads)(
                    await here.studio.agents.config("scout & co", client, bridged)
                )
            )
            way = str(here.studio.folder.root) if bridged or client == "claude-desktop" else here.url
            assert agent.token in read and way in read


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_claude_desktops_configuration_reaches_the_studio_through_the_bridge(folder, mode):
    with serve_command():
        command_json("agents", "add", "desk")
        server = json.loads(command_json("agents", "config", "desk", "claude-desktop")["config"])
        [server] = server["mcpServers"].values()
        server["env"] = os.environ | server["env"]
        async with Client(stdio_client(StdioServerParameters(**server), sys.__stderr__), mode=mode) as client:
            made = await client.call_tool("library__create_media", {"filename": "a.txt", "text": "é\u2028灯"})
            [text] = (
                await client.read_resource(f"mediastudio://assets/{made.structured_content['id']}")
            ).contents
        assert text.text == "é\u2028灯"
        assert command_json("agents", "calls", "desk")["calls"][0]["tool"] == "library__create_media"


@pytest.mark.slow
def test_the_bridge_starts_a_studio_and_another_if_that_is_killed(folder):
    def ask(line):
        print(line if isinstance(line, str) else json.dumps(line), file=bridge.stdin, flush=True)

    def server():
        [started] = subprocess.check_output(["pgrep", "-P", str(bridge.pid)]).split()
        return int(started)

    def next_reply():
        return next(m for m in map(json.loads, bridge.stdout) if "method" not in m)

    command_json("jobs", "pause")
    with subprocess.Popen(
        [*COMMAND, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as bridge:
        try:
            ask("not json")
            assert next_reply()["error"]["code"] == -32700
            card = {"model": TITLE, "input": {"text": "Hi", "resolution": "480p"}, "wait_seconds": 100}
            ask(message("media__generate", card, _meta={"progressToken": 7}))
            before = json.loads(bridge.stdout.readline())["params"]["progress"]
            os.kill(server(), signal.SIGKILL)
            assert json.loads(bridge.stdout.readline())["params"]["progress"] > before
            command_json("jobs", "resume")
            assert next_reply()["result"]["structuredContent"]["status"] == "succeeded"
            assert len(command_json("jobs")["jobs"]) == 1
        finally:
            bridge.stdin.close()
            bridge.wait()
            stopped = command_json("serve", "--stop")
    assert stopped == {"stopped": True} and not folder.endpoint.exists()


@pytest.mark.slow
def test_the_bridge_says_why_it_cannot_work(monkeypatch):
    line = json.dumps(message("media__list_jobs", {}))
    with serve_command():
        refused = command("mcp", input=line, env=os.environ | {"MEDIASTUDIO_AGENT_TOKEN": "sk-ms-old"})
    assert json.loads(refused.stdout)["error"]["data"]["code"] == "invalid_api_key"
    monkeypatch.setenv("MEDIASTUDIO_ASSET_STORE_MODE", "s3")
    assert "MEDIASTUDIO_ASSET_STORE_MODE" in json.loads(command("mcp", input=line).stdout)["error"]["message"]
