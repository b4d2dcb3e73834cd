"""One MCP request to the service, through the official SDK. Nothing here ever sends a request twice."""

import ssl
from collections.abc import Awaitable, Callable
from typing import Any

import httpx2
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from mcp.types import INVALID_PARAMS

from mediastudio import USER_AGENT
from mediastudio.backends.hosted import failures
from mediastudio.backends.hosted.replies import (
    Json,
    as_object,
    parse_object,
    read_result,
    rows,
    seconds,
    text_of,
)
from mediastudio.errors import StudioError

CONNECT_SECONDS = 10
REPLY_SECONDS = 60


class _HttpRefusal(httpx2.RequestError):
    """Carries an HTTP error through the SDK, which would flatten every status into one code."""

    def __init__(self, reason: StudioError) -> None:
        super().__init__(reason.code)
        self.reason = reason


class ServiceClient:
    def __init__(self, url: str, key: str, tls: ssl.SSLContext) -> None:
        self._url = url
        self._headers = {"Authorization": f"Bearer {key}", "User-Agent": USER_AGENT}
        self._tls = tls

    async def call(self, tool: str, arguments: Json, wait_seconds: float = 0) -> Json:
        result = await self._request(lambda session: session.call_tool(tool, arguments), wait_seconds)
        return read_result(result)

    async def _request(self, send: Callable[[ClientSession], Awaitable[Any]], wait_seconds: float) -> Json:
        # The service keeps no state, so there is no handshake. Each request has a connection of its own:
        # a pooled one that had gone stale would fail in a way that looks like a lost reply.
        timeout = REPLY_SECONDS + 2 * wait_seconds
        async with (
            httpx2.AsyncClient(
                headers=self._headers,
                verify=self._tls,
                timeout=httpx2.Timeout(timeout, connect=CONNECT_SECONDS),
                event_hooks={"response": [_raise_refusal]},
            ) as http,
            streamable_http_client(self._url, http_client=http, keep_open_on_network_error=True) as streams,
            ClientSession(
                *streams,
                read_timeout_seconds=timeout + CONNECT_SECONDS,
                validate_tool_results=False,
                middleware=[_keep_text_blocks],
            ) as session,
        ):
            # Raised below, since the SDK's task groups would wrap it on the way out.
            try:
                result: Json = (await send(session)).model_dump(by_alias=True)
            except (MCPError, ValueError) as error:
                reason = _reason(error)
            else:
                return result
        raise reason


async def _raise_refusal(response: httpx2.Response) -> None:
    if response.is_error:
        error = as_object(parse_object(await response.aread()).get("error"))
        wait = seconds(response.headers.get("retry-after"))
        code, text = text_of(error, "code") or None, text_of(error, "message")
        raise _HttpRefusal(failures.failure(code, text, status=response.status_code, wait=wait))


async def _keep_text_blocks(message: Any, call_next: Any) -> Any:
    """The SDK would reject a whole result, paid for or not, over one block of a type it does not know."""
    result = await call_next(message)
    if message.method != "tools/call" or not isinstance(result, dict):
        return result
    return result | {
        "content": [block for block in rows(result.get("content")) if block.get("type") == "text"]
    }


def _reason(error: Exception) -> StudioError:
    if isinstance(error.__cause__, _HttpRefusal):
        return error.__cause__.reason
    if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return failures.offline()
    if isinstance(error, MCPError) and error.code == INVALID_PARAMS:
        return failures.failure("tool_not_found", "")
    return failures.no_reply()
