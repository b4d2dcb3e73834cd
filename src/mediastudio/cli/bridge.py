"""Passing MCP messages between stdio and the endpoint, whichever process is serving it at the time."""

import asyncio
import functools
import json
import os
import secrets
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from typing import Any
from weakref import WeakValueDictionary

import httpx2

from mediastudio.agents.configs import TOKEN_VARIABLE
from mediastudio.cli.output import tell
from mediastudio.endpoint.refusals import NO_PAID_WORK_HEADER
from mediastudio.errors import StudioError, explain
from mediastudio.folders import DataFolder
from mediastudio.ipc.caller_settings import CallerSettings, Mismatch
from mediastudio.ipc.calls import Notice, OperationCall, Unanswered
from mediastudio.ipc.guest import call_owner, owner_role
from mediastudio.ipc.owner import Role
from mediastudio.processes import DETACHED, own_command
from mediastudio.studio.jobs.results import error_json

Json = dict[str, Any]

START_SECONDS = 90
TRIES = 4
LONGEST_WAIT = 45  # Desktop clients cut a call off at 60 s, and would then not learn the job's id.
ENDPOINTS_LONGEST_WAIT = 300  # A longer one is passed on as it is, for the endpoint to refuse.
LEAVING_SECONDS = 30  # For an owner that has stopped listening to give up the folder.
TOOLS_WITH_REQUEST_ID = {"media__generate", "media__transcribe", "media__understand"}
# A workflow, a film or a script needs no such id, since sending it again finds the jobs that it has made.
JOB_MAKING_TOOLS = {
    *TOOLS_WITH_REQUEST_ID,
    "workflow__run",
    "film__render",
    "transcript__export",
    "voice__speak_script",
    "library__edit",
}
UNREPEATABLE_TOOLS = {"drive__move", "transcript__edit"}  # A second call could change something else.
SERVER_ERROR = -32000
PARSE_ERROR = -32700
INVALID_REQUEST = -32600

_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_UNANSWERED = "Media Studio stopped before it answered. See what it did before you try again."


class Bridge:
    """The endpoint keeps no session, so each message can go by itself, and to a new server if need be."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._locating = asyncio.Lock()
        self._version: str | None = None
        self._warn_once = functools.cache(tell)
        self._has_compared = False
        self._relays: WeakValueDictionary[str, asyncio.Task[None]] = WeakValueDictionary()
        # No connection is kept, so none is ever to a server that has since left.
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        self._http = httpx2.AsyncClient(
            trust_env=False, limits=limits, timeout=httpx2.Timeout(None, connect=10)
        )

    async def run(self) -> None:
        async with self._http, asyncio.TaskGroup() as group:
            async for line in _stdin_lines():
                message = _read(line) or {}
                if message.get("method") == "notifications/cancelled":
                    self._hang_up(message)
                elif "id" in message and "method" in message:
                    self._relays[repr(message["id"])] = group.create_task(self._relay(message))

    def _hang_up(self, message: Json) -> None:
        """Stops waiting for the reply to a call. Any job that the call made goes on."""
        match message:
            case {"params": {"requestId": request_id}} if task := self._relays.get(repr(request_id)):
                task.cancel()

    async def _relay(self, message: Json) -> None:
        match message:
            case {"params": {"name": str(name), "arguments": dict(arguments)}} if (
                name in TOOLS_WITH_REQUEST_ID
            ):
                # So that sending it again, to a studio that was killed and restarted, finds the same job.
                arguments["request_id"] = arguments.get("request_id") or f"bridge-{secrets.token_hex(12)}"
        try:
            self._answer(message, await self._reply_to(message))
        except Exception as error:
            _write(_failure(message["id"], SERVER_ERROR, explain(error).message))

    async def _reply_to(self, message: Json) -> Json:
        progress = _CallProgress()
        for _ in range(TRIES if _may_repeat(message) else 1):
            if (reply := await self._deliver(message, progress)) and not _was_cut_off(reply):
                break
            await asyncio.sleep(0.2)
        if not reply:
            raise StudioError("endpoint_unavailable", _UNANSWERED)
        return reply

    async def _deliver(self, message: Json, progress: "_CallProgress") -> Json | None:
        """Sends it once. None if no reply came that can be read."""
        progress.begin_try()
        deadline = time.monotonic() + LEAVING_SECONDS
        while True:
            try:
                return await self._post(message, progress)
            except (httpx2.ConnectError, Unanswered):
                if time.monotonic() > deadline:
                    return None
            except (httpx2.TransportError, json.JSONDecodeError):
                return None
            await asyncio.sleep(0.2)

    async def _post(self, message: Json, progress: "_CallProgress") -> Json | None:
        address = await self._locate()
        message = _with_wait_of_at_most(message, LONGEST_WAIT - (time.monotonic() - progress.began))
        mismatch = await self._compare_settings(message)
        token = os.environ.get(TOKEN_VARIABLE, "").strip() or address["token"]
        headers = {"Authorization": f"Bearer {token}".encode(), **self._protocol_headers(message)}
        if mismatch and mismatch.refusal:
            headers[NO_PAID_WORK_HEADER] = mismatch.refusal.message.encode()
        posting = self._http.stream("POST", address["url"], content=json.dumps(message), headers=headers)
        async with posting as response, aclosing(_messages(response)) as replies:
            async for reply in replies:
                if "method" in reply:
                    progress.pass_on(reply)
                elif mismatch and mismatch.keyless and _is_refused_for_no_account(reply):
                    return _tool_failure(mismatch.keyless)
                else:
                    return reply
        return None

    async def _compare_settings(self, message: Json) -> Mismatch | None:
        """Compares our environment with the owner's at first, and again before each call that makes a job."""
        is_due = not self._has_compared or _tool_of(message) in JOB_MAKING_TOOLS
        notices: list[Notice] = []
        if is_due and (caller := CallerSettings.from_environment(self._folder)):
            await call_owner(self._folder, OperationCall.of("owner.role", caller=caller), notices.append)
        self._has_compared = True
        mismatch = next((notice for notice in notices if isinstance(notice, Mismatch)), None)
        if mismatch:
            self._warn_once(mismatch.warning)
        return mismatch

    def _answer(self, message: Json, reply: Json) -> None:
        if "jsonrpc" not in reply:  # It was refused before it reached the MCP server.
            reply = _failure(None, SERVER_ERROR, reply["error"]["message"], data=reply["error"])
        elif message["method"] == "initialize" and "result" in reply:
            self._version = reply["result"]["protocolVersion"]
        _write(reply | {"id": message["id"]})

    def _protocol_headers(self, message: Json) -> dict[str, Any]:
        """Newer versions of the protocol repeat parts of the message in headers."""
        headers = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": self._version}
        match message:
            case {"params": {"_meta": dict(meta)} as params} if _VERSION_KEY in meta:
                name = params.get("name") or params.get("uri")
                headers |= {
                    "MCP-Protocol-Version": meta[_VERSION_KEY],
                    "Mcp-Method": message["method"],
                    "Mcp-Name": name,
                }
        return {name: str(value).encode() for name, value in headers.items() if value}

    async def _locate(self) -> Json:
        """Asking the owner first means that no token goes to a port that some other program has by now."""
        async with self._locating:
            started: _StartedServer | None = None
            with suppress(TimeoutError):
                async with asyncio.timeout(START_SECONDS):
                    while True:
                        if (await owner_role(self._folder) or Role.COMMAND) >= Role.SERVER:
                            with suppress(FileNotFoundError):
                                return dict(json.loads(self._folder.endpoint.read_bytes()))
                        elif started is None or started.has_left():
                            started = _StartedServer()
                        await asyncio.sleep(0.05)
        raise StudioError(
            "endpoint_unavailable", "Media Studio does not serve its endpoint. Run `mediastudio doctor`."
        )


class _CallProgress:
    """Passes on one call's notifications. Progress must only rise, although each server counts from 0."""

    def __init__(self) -> None:
        self._start = 0.0
        self._latest = -1.0
        self.began = time.monotonic()

    def begin_try(self) -> None:
        self._start = self._latest + 1

    def pass_on(self, notification: Json) -> None:
        if notification["method"] == "notifications/progress":
            self._latest = round(self._start + notification["params"]["progress"], 3)
            notification["params"]["progress"] = self._latest
        _write(notification)


class _StartedServer:
    """A `serve` that outlives the bridge, so that a client's exit stops no job."""

    def __init__(self) -> None:
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the server)
        command = own_command("serve")
        quiet = subprocess.DEVNULL
        self._process = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=self._stderr, **DETACHED)
        threading.Thread(target=self._process.wait, daemon=True).start()

    def has_left(self) -> bool:
        """Raises the reason for which it failed, unless another server had got there first."""
        if self._process.returncode:
            self._stderr.seek(0)
            if "is already serving" not in (reason := self._stderr.read().decode(errors="replace").strip()):
                raise StudioError("endpoint_unavailable", f"Media Studio cannot start. {reason}")
        return self._process.returncode is not None


async def _stdin_lines() -> AsyncIterator[bytes]:
    """Read by a daemon thread, which does not hold up the exit after Ctrl+C."""
    loop = asyncio.get_running_loop()
    lines = asyncio.Queue[bytes]()

    def read() -> None:
        with open(sys.stdin.fileno(), "rb", closefd=False) as stdin, suppress(RuntimeError):
            for line in stdin:
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    while line := await lines.get():
        if line.strip():
            yield line


def _read(line: bytes) -> Json | None:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        _write(_failure(None, PARSE_ERROR, "That line is not JSON."))
        return None
    if isinstance(message, dict):
        return message
    _write(_failure(None, INVALID_REQUEST, "Send one JSON-RPC message on each line."))
    return None


def _tool_of(message: Json) -> str | None:
    match message:
        case {"method": "tools/call", "params": {"name": str(name)}}:
            return name
    return None


def _may_repeat(message: Json) -> bool:
    """A call for `fresh` takes would pay for more of them, unless it has a `request_id`."""
    match message:
        case {"params": {"arguments": {"fresh": [_, *_]}}}:
            return False
    return _tool_of(message) not in UNREPEATABLE_TOOLS


def _with_wait_of_at_most(message: Json, seconds: float) -> Json:
    """For a call that makes a job. A wait that is no number is left for the endpoint to refuse."""
    match message:
        case {"params": {"name": str(name), "arguments": dict(arguments)} as params} if (
            name in JOB_MAKING_TOOLS
        ):
            wanted = arguments.get("wait_seconds")
            if wanted is None or (
                isinstance(wanted, int | float) and seconds < wanted <= ENDPOINTS_LONGEST_WAIT
            ):
                capped = arguments | {"wait_seconds": max(0, round(seconds))}
                return message | {"params": params | {"arguments": capped}}
    return message


def _is_refused_for_no_account(reply: Json) -> bool:
    match reply:
        case {"result": {"structuredContent": {"error": {"code": "not_connected"}} as data}}:
            return "job_id" not in data
    return False


def _was_cut_off(reply: Json) -> bool:
    match reply:
        case {"error": {"type": "api_error", "retryable": True}}:
            return True
        case {"result": {"structuredContent": {"error": {"code": "studio_stopping"}}}}:
            return True
    return False


async def _messages(response: httpx2.Response) -> AsyncGenerator[Json, None]:
    if not response.headers.get("content-type", "").startswith("text/event-stream"):
        yield json.loads(await response.aread())
        return
    async for event in httpx2.EventSource(response, max_event_size=None):
        if event.data.strip():
            yield json.loads(event.data)


def _failure(request_id: Any, code: int, message: str, **more: Any) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message, **more}}


def _tool_failure(error: StudioError) -> Json:
    data = {"error": error_json(error)}
    content = [{"type": "text", "text": json.dumps(data)}]
    result = {"resultType": "complete", "content": content, "structuredContent": data, "isError": True}
    return {"jsonrpc": "2.0", "result": result}


def _write(message: Json) -> None:
    print(json.dumps(message, separators=(",", ":")), flush=True)
