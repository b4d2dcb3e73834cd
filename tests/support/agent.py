"""An agent that calls the endpoint with plain HTTP, as the hosted service's own example does."""

import base64
import json
import subprocess
from contextlib import asynccontextmanager, contextmanager

import httpx
import jsonschema

from mediastudio.endpoint.listener import serving
from mediastudio.endpoint.replies import MOST_TOKENS
from mediastudio.endpoint.schemas import record, text, typed
from mediastudio.endpoint.tokens import most_tokens
from mediastudio.endpoint.tools import TOOLS
from mediastudio.studio.studio import open_studio
from tests.support.driving import COMMAND

ERROR = record({"code": text(), "message": text(), "retryable": typed("boolean")}, {"cause": text()})

LONGEST_REPLY = 60_000  # Characters.
ACCEPT = {"Accept": "application/json, text/event-stream"}


def message(tool, arguments, **params):
    return {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": tool, "arguments": arguments, **params},
    }


def checked(tool, response):
    """Every reply in the tests must be small, plain JSON, and true to its tool's schema."""
    assert response.headers["content-type"] == "application/json", response.text
    assert len(json.dumps(response.json())) < LONGEST_REPLY
    result = response.json()["result"]
    data = result["structuredContent"]
    assert most_tokens(data) < MOST_TOKENS
    jsonschema.validate(data, TOOLS[tool].listed.output_schema)
    jsonschema.validate(data, {"properties": TOOLS[tool].result["properties"] | {"error": ERROR}})
    assert result["isError"] == ("error" in result["structuredContent"])
    return result


class Agent:
    def __init__(self, http, url, token):
        self.http = http
        self.url = url
        self.token = token
        self.headers = ACCEPT | {"Authorization": f"Bearer {token}"}

    async def post(self, body, **headers):
        return await self.http.post(self.url, json=body, headers=self.headers | headers)

    async def rpc(self, method, **params):
        return (await self.post({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})).json()

    async def result(self, tool, **arguments):
        return checked(tool, await self.post(message(tool, arguments)))

    async def call(self, tool, **arguments):
        data = (await self.result(tool, **arguments))["structuredContent"]
        assert "error" not in data, data
        return data

    async def error(self, tool, **arguments):
        return (await self.result(tool, **arguments))["structuredContent"]["error"]

    async def add(self, filename, content):
        return await self.call(
            "library__create_media", filename=filename, base64=base64.b64encode(content).decode()
        )

    async def upload(self, content, mime_type, **more):
        ticket = await self.call("drive__create_upload", mime_type=mime_type, size_bytes=len(content), **more)
        response = await self.http.put(ticket["upload_url"], content=content, headers=ticket["headers"])
        assert response.status_code == 200, response.text
        return ticket

    async def every(self, tool, name, **arguments):
        """The rows of all pages."""
        page = await self.call(tool, **arguments)
        rest = page["next_cursor"] and await self.every(
            tool, name, **arguments | {"cursor": page["next_cursor"]}
        )
        return [*([page[name]] if name == "text" else page[name]), *(rest or ())]


class Served:
    def __init__(self, studio, endpoint, http):
        self.studio = studio
        self.url = endpoint.url
        self.notice = endpoint.notice
        self.http = http
        self.agent = Agent(http, self.url, json.loads(studio.folder.endpoint.read_text())["token"])

    async def another(self, name, allowance=None):
        return Agent(self.http, self.url, (await self.studio.agents.add(name, allowance)).token)


@asynccontextmanager
async def served(folder, has_window=False, port=0, task_kinds=None):
    async with (
        open_studio(folder, has_window=has_window, task_kinds=task_kinds) as studio,
        httpx.AsyncClient(timeout=120, trust_env=False, limits=httpx.Limits(max_connections=None)) as http,
        serving(studio, port) as endpoint,
    ):
        await studio.account.load_key()
        await studio.jobs.carry_on()
        yield Served(studio, endpoint, http)


@contextmanager
def serve_command(*arguments):
    """`mediastudio serve` as a process, once it has printed its URL."""
    command = [*COMMAND, "serve", *(arguments or ("--port", "0"))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout.readline().startswith("http://127.0.0.1:"), server.stderr.read()
            yield server
        finally:
            server.terminate()


def call_at(folder, tool, token=None, **arguments):
    """For tests that are not coroutines."""
    address = json.loads(folder.endpoint.read_text())
    headers = ACCEPT | {"Authorization": f"Bearer {token or address['token']}"}
    response = httpx.post(
        address["url"], json=message(tool, arguments), headers=headers, timeout=120, trust_env=False
    )
    return checked(tool, response)["structuredContent"]
