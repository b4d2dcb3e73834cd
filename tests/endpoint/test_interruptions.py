import asyncio
import json
import threading
import time
from contextlib import asynccontextmanager

import httpx
import httpx2
import pytest

from mediastudio.cli import bridge
from mediastudio.endpoint import inflight_calls, listener, routes
from mediastudio.endpoint.tools import TOOLS
from mediastudio.library import plugins
from mediastudio.library.extending import Produced
from mediastudio.studio.agents.drive import AgentDrive
from tests.library.helpers import Maker
from tests.support import samples
from tests.support.agent import message, served
from tests.support.driving import TITLE, until

LIST = message("media__list_jobs", {})


@pytest.fixture
def slow(monkeypatch):
    """A producer of `md` that stays half done until `may_end` is set."""

    def make(source, _options):
        maker.runs += 1
        while not maker.may_end.is_set():
            source.report(0.5)
            time.sleep(0.01)
        return Produced(b"Made", "text/markdown")

    maker = Maker(make=make)
    maker.runs = 0
    maker.may_end = threading.Event()
    monkeypatch.setattr(plugins.Plugins, "producers", [maker])
    yield maker
    maker.may_end.set()


async def conversion(agent):
    return {"asset_id": (await agent.add("a.txt", b"Words"))["asset_id"], "format": "md"}


def streamed(agent, tool, arguments):
    body = message(tool, arguments, _meta={"progressToken": 1})
    return agent.http.stream("POST", agent.url, json=body, headers=agent.headers)


async def hung_up(here):
    while "hung up" not in [call.outcome for call in await here.studio.agents.calls("default")]:
        await asyncio.sleep(0.01)


async def test_a_conversion_reports_outlives_its_call_and_is_made_once(slow, here, agent):
    given = await conversion(agent)
    async with streamed(agent, "library__create_derivative", given) as response:
        heard = b""
        async for chunk in (chunks := response.aiter_raw()):
            if b"Converting a.txt: 50%" in (heard := heard + chunk):
                break
        await chunks.aclose()
    await hung_up(here)
    joining = asyncio.create_task(agent.call("library__create_derivative", **given))
    await asyncio.sleep(0.1)
    slow.may_end.set()
    made = await joining
    found = await agent.call("library__create_derivative", **given)
    assert made["asset_id"] == found["asset_id"] and slow.runs == 1
    await here.studio.curation.delete([made["asset_id"]])
    assert (await agent.call("library__create_derivative", **given))["asset_id"] != made["asset_id"]


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("library__create_media", {"filename": "a.png", "url": "https://files.example/a"}),
        ("media__generate", {"model": TITLE, "input": {"text": "a", "image_url": "https://files.example/a"}}),
    ],
)
async def test_hanging_up_during_a_fetch_cancels_nothing(here, agent, monkeypatch, tool, given):
    began = asyncio.Event()
    may_end = asyncio.Event()
    fetched = []

    async def fetch(*_):
        began.set()
        await may_end.wait()
        fetched.append(await here.studio.assets.import_bytes(samples.picture(), "a.png"))
        return fetched[0]

    monkeypatch.setattr(AgentDrive, "fetch", fetch)
    await here.studio.jobs.set_paused(True)
    async with streamed(agent, tool, given):
        await began.wait()
    await hung_up(here)
    may_end.set()
    await until(lambda: fetched, 10)


@pytest.mark.slow
async def test_closing_gives_unfinished_calls_and_uploads_an_error_to_retry(slow, folder, monkeypatch):
    monkeypatch.setattr(inflight_calls, "LAST_SECONDS", 0)
    monkeypatch.setattr(listener, "GRACE_SECONDS", 1)
    async with served(folder) as here:
        ticket = await here.agent.call("drive__create_upload", mime_type="text/plain", size_bytes=9)
        url = httpx.URL(ticket["upload_url"])
        reader, writer = await asyncio.open_connection(url.host, url.port)
        headers = ticket["headers"] | {"Host": url.host, "Content-Length": 9}
        lines = [f"PUT {url.path} HTTP/1.1", *(f"{name}: {text}" for name, text in headers.items())]
        writer.write("\r\n".join([*lines, "", "Half"]).encode())
        given = await conversion(here.agent)
        here.agent.http = httpx.AsyncClient(timeout=60, trust_env=False)
        converting = asyncio.create_task(here.agent.error("library__create_derivative", **given))
        await until(lambda: slow.runs)
    uploading = json.loads((await reader.read()).partition(b"\r\n\r\n")[2])["error"]
    for error in (await converting, uploading):
        assert (error["code"], error["retryable"]) == ("studio_stopping", True)
    writer.close()
    await here.agent.http.aclose()


@pytest.mark.parametrize(("failures", "statuses"), [(1, [200, 200]), (2, [503, 200])])
async def test_a_failed_load_is_tried_again(here, agent, monkeypatch, failures, statuses):
    faults = [ImportError("half loaded")] * failures
    opened = routes.open_router

    @asynccontextmanager
    async def opening(*parts):
        if faults:
            raise faults.pop()
        async with opened(*parts) as app:
            yield app

    monkeypatch.setattr(routes, "open_router", opening)
    assert [(await agent.post(LIST)).status_code for _ in statuses] == statuses
    assert "half loaded" in here.studio.folder.log.read_text()


async def test_any_fault_is_logged_and_answered_as_json(here, agent, monkeypatch):
    monkeypatch.setattr(routes, "_check_origin", lambda _headers: {}["surprise"])
    error = (await agent.post(LIST)).json()["error"]
    assert (error["code"], error["retryable"]) == ("internal_error", True)
    assert "surprise" in here.studio.folder.log.read_text()


STOPPING = {
    "error": {"type": "api_error", "code": "studio_stopping", "message": "Stopped.", "retryable": True}
}
CUT_OFF = {
    "text": lambda: httpx2.Response(500, text="Internal Server Error"),
    "refusal": lambda: httpx2.Response(503, json=STOPPING),
    "tool": lambda: httpx2.Response(200, json={"jsonrpc": "2.0", "result": {"structuredContent": STOPPING}}),
}


@pytest.mark.parametrize("how", CUT_OFF)
@pytest.mark.parametrize(("tool", "sent"), [("library__create_derivative", 2), ("drive__move", 1)])
async def test_the_bridge_repeats_only_what_is_safe_to(
    folder, monkeypatch, capsys, dead_origin, how, tool, sent
):
    replies = [CUT_OFF[how](), httpx2.Response(200, json={"jsonrpc": "2.0", "result": {}})]

    async def lines():
        yield json.dumps(message(tool, {})).encode()

    async def locate(_self):
        return {"url": f"{dead_origin}/mcp", "token": "t"}

    async def answer(_self, _request):
        return replies.pop(0)

    monkeypatch.setattr(bridge, "_stdin_lines", lines)
    monkeypatch.setattr(bridge.CallerSettings, "from_environment", lambda _folder: None)
    monkeypatch.setattr(bridge.Bridge, "_locate", locate)
    monkeypatch.setattr(httpx2.AsyncHTTPTransport, "handle_async_request", answer)
    await bridge.Bridge(folder).run()
    said = capsys.readouterr().out
    assert 2 - len(replies) == sent and ("error" in said) == (sent == 1) and "Decode" not in said


def test_the_bridge_knows_each_tool_that_cannot_be_repeated():
    # A call that makes a job gets a request_id, and an unused ticket lapses.
    harmless = {*bridge.JOB_MAKING_TOOLS, "drive__create_upload"}
    unrepeatable = {name for name, tool in TOOLS.items() if not tool.is_repeatable}
    assert unrepeatable - harmless == bridge.UNREPEATABLE_TOOLS
