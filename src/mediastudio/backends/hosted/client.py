"""One MCP request to the service, through the official SDK."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from typing import Any

import httpx2
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from mcp.types import INVALID_PARAMS, PaginatedRequestParams

from mediastudio import USER_AGENT
from mediastudio.backends.hosted import assumptions
from mediastudio.backends.hosted.clock import ServiceClock
from mediastudio.backends.hosted.credentials import Credential
from mediastudio.backends.hosted.failures import failure
from mediastudio.backends.hosted.replies import Json, as_object, parse_object, retry_seconds, rows, text_of
from mediastudio.backends.protocol import BackendError, NotRun

CONNECT_SECONDS = 10
REPLY_SECONDS = 60

Send = Callable[[ClientSession], Awaitable[Any]]


class _HttpRefusal(httpx2.RequestError):
    """Carries an HTTP error through the SDK, which would flatten every status into one code."""

    def __init__(self, response: httpx2.Response) -> None:
        super().__init__(str(response.status_code))
        self.response = response


class ServiceClient:
    def __init__(self, url: str, credential: Credential, clock: ServiceClock | None = None) -> None:
        self._clock = clock or ServiceClock()
        self._url = url
        self._credential = credential
        self._tls = httpx2.create_ssl_context()

    async def call_tool(self, name: str, arguments: Json, wait_seconds: float) -> Json:
        return await self._authorized(lambda session: session.call_tool(name, arguments), wait_seconds)

    async def list_tools(self, cursor: str | None) -> Json:
        params = PaginatedRequestParams(cursor=cursor) if cursor else None
        return await self._authorized(lambda session: session.list_tools(params=params), 0)

    async def _authorized(self, send: Send, wait_seconds: float) -> Json:
        """The only repeat made here is with a renewed token, after a 401 has proved that nothing ran."""
        token = await self._credential.token()
        try:
            return await self._request(send, token, wait_seconds)
        except NotRun as error:
            is_stale = error.code in ("invalid_jwt", "invalid_api_key")
            if not is_stale or (renewed := await self._credential.token(rejected=token)) == token:
                raise
        return await self._request(send, renewed, wait_seconds)

    async def _request(self, send: Send, token: str, wait_seconds: float) -> Json:
        try:
            return await self._exchange(send, token, wait_seconds)
        except ExceptionGroup:
            # Canceled just as its reply comes, the SDK raises the fault of a closed stream instead.
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError from None
            raise

    async def _exchange(self, send: Send, token: str, wait_seconds: float) -> Json:
        # The service keeps no state, so there is no handshake. Each request has a connection of its own:
        # a pooled one that had gone stale would fail in a way that looks like a lost reply.
        timeout = REPLY_SECONDS + 2 * wait_seconds
        asked_at = time.monotonic()

        async def note_date(response: httpx2.Response) -> None:
            self._clock.note(response.headers.get("date"), asked_at)

        async with (
            httpx2.AsyncClient(
                headers={"Authorization": f"Bearer {token}", "User-Agent": USER_AGENT},
                verify=self._tls,
                timeout=httpx2.Timeout(timeout, connect=CONNECT_SECONDS),
                event_hooks={"response": [note_date, _raise_refusal]},
            ) as http,
            streamable_http_client(self._url, http_client=http, keep_open_on_network_error=True) as streams,
            ClientSession(
                *streams,
                read_timeout_seconds=timeout + CONNECT_SECONDS,
                validate_tool_results=False,
                middleware=[_drop_unknown_parts],
            ) as session,
        ):
            # Raised below, since the SDK's task groups would wrap it on the way out.
            try:
                result: Json = (await send(session)).model_dump(by_alias=True)
            except (MCPError, ValueError) as error:
                reason = _failure_from(error, token)
            else:
                # An error's text is stored and logged, and may quote the request.
                return parse_object(_redacted(token, json.dumps(result))) if result.get("isError") else result
        raise reason


async def _raise_refusal(response: httpx2.Response) -> None:
    """A redirect counts as a refusal, so that the credential goes to the MCP URL and nowhere else."""
    if not response.is_success:
        await response.aread()
        raise _HttpRefusal(response)


async def _drop_unknown_parts(message: Any, call_next: Any) -> Any:
    """The SDK would reject a whole result, paid for or not, over one part of a kind that it does not know."""
    result = await call_next(message)
    if message.method == "tools/call":
        return as_object(result) | {
            "content": [b for b in rows(as_object(result), "content") if b.get("type") == "text"]
        }
    tools = [
        {
            "name": tool["name"],
            "description": text_of(tool, "description"),
            "inputSchema": as_object(tool.get("inputSchema")) | {"type": "object"},
        }
        for tool in rows(as_object(result), "tools")
        if assumptions.is_of_interest(text_of(tool, "name"))
    ]
    return as_object(result) | {"tools": tools}


def _failure_from(error: Exception, token: str) -> BackendError:
    if isinstance(error.__cause__, _HttpRefusal):
        response = error.__cause__.response
        if response.status_code in (301, 307, 308):  # Each says that the call belongs elsewhere.
            return failure("endpoint_not_found")
        if not response.is_error:
            return failure("no_reply")
        stated = as_object(parse_object(_redacted(token, response.text)).get("error"))
        wait = retry_seconds(response.headers.get("retry-after"))
        return failure(
            text_of(stated, "code") or None,
            text_of(stated, "message"),
            status=response.status_code,
            wait=wait,
        )
    if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return failure("offline")
    if isinstance(error, MCPError) and error.code == INVALID_PARAMS:
        return failure("tool_not_found")
    return failure("no_reply")


def _redacted(token: str, text: str) -> str:
    return text.replace(token, "(the key)") if len(token) >= 8 else text
