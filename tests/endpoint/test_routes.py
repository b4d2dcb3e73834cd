import asyncio
import json
import socket
import stat
import time

import httpx
import pytest

from mediastudio.endpoint import limits
from mediastudio.library import links
from tests.support import samples
from tests.support.agent import ACCEPT, Agent, message, served

LIST = message("media__list_jobs", {})
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"><script>1</script></svg>'

pytestmark = pytest.mark.fast


def code(response):
    return response.status_code, response.json()["error"]["code"]


async def test_only_a_known_token_gets_in(here, agent):
    http = here.http
    url = here.url
    assert code(await http.post(url, json=LIST)) == (401, "missing_authorization")
    assert code(await agent.post(LIST, Authorization="Bearer sk-ms-wrong")) == (401, "invalid_api_key")
    assert code(await http.get(url.replace("/mcp", "/health"))) == (401, "missing_authorization")
    assert code(await http.get(url.replace("/mcp", "/other"), headers=agent.headers)) == (
        404,
        "endpoint_not_found",
    )
    assert (await http.get(url, headers=agent.headers)).status_code == 405
    # As curl sends it, with the hosted service's other header.
    plain = {"x-api-key": agent.token, "Content-Type": "application/x-www-form-urlencoded"}
    assert (await http.post(url, content=json.dumps(LIST), headers=plain)).json()["result"][
        "structuredContent"
    ]


async def test_a_revoked_token_and_its_tickets_stop_at_once(here, folder):
    scout = await here.another("scout")
    ticket = await scout.call("drive__create_upload", mime_type="text/plain", size_bytes=2)
    await here.studio.agents.revoke("Scout")
    assert code(await scout.post(LIST)) == (401, "invalid_api_key")
    assert (
        await here.http.put(ticket["upload_url"], content=b"hi", headers=ticket["headers"])
    ).status_code == 401
    await here.studio.agents.revoke("default")
    assert code(await here.agent.post(LIST)) == (401, "invalid_api_key")
    assert await Agent(here.http, **json.loads(folder.endpoint.read_text())).call("media__list_jobs")


@pytest.mark.parametrize(
    ("header", "status"),
    [
        ({"Host": "studio.example"}, 421),
        ({"Host": "127.0.0.1.example"}, 421),
        ({"Origin": "https://studio.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
async def test_every_route_refuses_a_foreign_host_or_origin(here, agent, header, status):
    link = (await agent.add("a.png", samples.picture()))["uri"]
    ticket = await agent.call("drive__create_upload", mime_type="text/plain", size_bytes=2)
    responses = [
        await agent.post(LIST, **header),
        await here.http.get(link, headers=header),
        await here.http.put(ticket["upload_url"], content=b"hi", headers=ticket["headers"] | header),
    ]
    assert [response.status_code for response in responses] == [status] * 3


async def test_port_and_tokens_outlast_a_restart_and_a_taken_port_moves(folder):
    async with served(folder) as first:
        url = first.url
        token = (await first.another("scout")).token
        port = httpx.URL(first.url).port
        assert json.loads(folder.endpoint.read_text()) == {"url": url, "token": first.agent.token}
        assert {stat.S_IMODE(path.stat().st_mode) for path in (folder.endpoint, folder.agents)} == {0o600}
        await first.agent.call("media__list_jobs")
    assert not folder.endpoint.exists()
    async with served(folder, port=None) as second:
        assert (second.url, second.notice, second.agent.token) == (url, "", first.agent.token)
        await Agent(second.http, url, token).call("media__list_jobs")
    with socket.create_server(("127.0.0.1", port)):
        async with served(folder, port=None) as third:
            assert third.url != url and f"Port {port} is taken" in third.notice
            await third.agent.call("media__list_jobs")
    assert token.encode() not in folder.database.read_bytes() + folder.log.read_bytes()


async def test_size_and_nesting_are_limited(here, agent):
    async def post(content):
        return await here.http.post(here.url, content=content, headers=agent.headers)

    async def endless():
        for _ in range(limits.LARGEST_BODY // 2**20 + 1):
            yield b" " * 2**20

    assert code(await post(b" " * (limits.LARGEST_BODY + 1))) == (413, "too_large")
    assert code(await post(endless())) == (413, "too_large")
    assert code(await post(b"[" + b"0," * limits.MOST_VALUES + b"0]")) == (413, "too_large")
    for depth in (limits.DEEPEST + 1, 100_000):
        assert code(await post(b"[" * depth + b"]" * depth)) == (400, "too_deep")
    for broken in (b"", b"{", b"[]", b"\xff", json.dumps([LIST]).encode()):
        assert (await post(broken)).json()["error"]["code"] in (-32700, -32600)
    assert (await agent.rpc("tools/call", name="media__no_such_tool"))["error"]["code"] == -32602


async def test_the_rate_is_limited_for_each_agent(folder, monkeypatch):
    monkeypatch.setenv("MEDIASTUDIO_AGENT_CALLS_PER_MINUTE", "5")
    async with served(folder) as here:
        responses = await asyncio.gather(*(here.agent.post(LIST) for _ in range(7)))
        refused = [response for response in responses if response.status_code != 200]
        assert [*map(code, refused)] == [(429, "rate_limit_exceeded")] * 2
        assert 0 < int(refused[0].headers["retry-after"]) <= 60
        await (await here.another("scout")).call("media__list_jobs")


async def test_a_link_honours_range_and_needs_its_whole_signature(here, agent, monkeypatch):
    content = samples.noise()
    link = (await agent.add("море #1 100%.png", content))["uri"]
    whole = await here.http.get(link)
    part = await here.http.get(link, headers={"Range": "bytes=10-19"})
    assert whole.content == content and whole.headers["content-type"] == "image/png"
    assert whole.headers["content-disposition"].startswith("inline; filename*=utf-8''%D0%BC")
    assert (part.status_code, part.content) == (206, content[10:20])
    assert (await here.http.get(link, headers={"Range": "bytes=999999999-"})).status_code == 416
    assert (await here.http.head(link)).headers["content-length"] == str(len(content))
    *start, expiry, signature, name = link.split("/")
    altered = [
        (str(int(expiry) + 1), signature, name),
        (expiry, signature[::-1], name),
        (expiry, signature, "a.png"),
    ]
    for parts in altered:
        assert (await here.http.get("/".join([*start, *parts]), headers=ACCEPT)).status_code == 404
    later = time.time() + links.LINK_SECONDS + 2
    monkeypatch.setattr(links.time, "time", lambda: later)
    assert (await here.http.get(link)).status_code == 404
    assert (await here.http.get((await agent.call("drive__get", path=start[-1]))["url"])).content == content


@pytest.mark.parametrize(
    ("name", "content"), [("a.svg", SVG), ("a.html", b"<html><script>1</script>"), ("a.txt", b"Hi")]
)
async def test_what_a_browser_could_run_is_an_attachment(here, agent, name, content):
    headers = (await here.http.get((await agent.add(name, content))["uri"])).headers
    assert headers["content-disposition"] == f'attachment; filename="{name}"'
    assert headers["x-content-type-options"] == "nosniff"
