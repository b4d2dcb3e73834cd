"""The MCP server: the SDK's, with our tools and resources."""

import asyncio
import functools
import logging
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError
from starlette.requests import Request
from starlette.types import Message, Send

from mediastudio import __version__
from mediastudio.agents.calls import AgentCall
from mediastudio.agents.roster import Agent
from mediastudio.endpoint import resources
from mediastudio.endpoint.call_summary import call_summary
from mediastudio.endpoint.inflight_calls import InflightCalls
from mediastudio.endpoint.limits import LARGEST_BODY
from mediastudio.endpoint.refusals import NO_PAID_WORK_HEADER
from mediastudio.endpoint.replies import Reply, failed
from mediastudio.endpoint.tool import Effect, Tool, ToolCall
from mediastudio.endpoint.tools import INSTRUCTIONS, TOOLS
from mediastudio.endpoint.uploads import Uploads
from mediastudio.errors import StudioError, explain
from mediastudio.jobs.spend import paid_work_refusal
from mediastudio.studio.studio import Studio

log = logging.getLogger(__name__)

Context = ServerRequestContext[Any]

_PLAIN_HEADERS = [(b"accept", b"application/json, text/event-stream"), (b"content-type", b"application/json")]


class McpServer:
    def __init__(self, studio: Studio, uploads: Uploads, closing: asyncio.Event) -> None:
        self._studio = studio
        self._uploads = uploads
        self._closing = closing
        self._inflight_calls = InflightCalls(closing)
        server = Server(
            "media-studio",
            title="Media Studio",
            version=__version__,
            instructions=INSTRUCTIONS,
            get_tool_input_schema=lambda name: TOOLS[name].input_schema if name in TOOLS else None,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=lambda context, params: resources.listing(studio, _agent(context), params),
            on_list_resource_templates=lambda _context, _params: resources.templates(),
            on_read_resource=lambda context, params: resources.read(studio, _agent(context), params),
        )
        server.middleware.clear()  # The SDK's tracing, which nothing here collects.
        manager = functools.partial(
            StreamableHTTPSessionManager, server, stateless=True, max_request_body_size=LARGEST_BODY
        )
        self._plain = manager(json_response=True)
        self._streamed = manager(json_response=False)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self._plain.run(), self._streamed.run(), self._inflight_calls.running():
            yield

    async def answer(self, request: Request, agent: Agent, body: bytes, message: Any, send: Send) -> None:
        """Only a stream can carry progress, and only a client that asks for progress gets a stream."""
        unread = [{"type": "http.request", "body": body, "more_body": False}]

        async def receive() -> Message:
            return unread.pop() if unread else await request.receive()

        is_streamed = _asks_for_progress(message) and "text/event-stream" in request.headers.get("accept", "")
        # The SDK insists on these two headers, to keep web forms out. The token has done that already, so
        # they are replaced, and a bare `curl -d` works.
        headers = [pair for pair in request.scope["headers"] if pair[0] not in (b"accept", b"content-type")]
        scope = {**request.scope, "headers": headers + _PLAIN_HEADERS, "agent": agent}
        await (self._streamed if is_streamed else self._plain).handle_request(scope, receive, send)

    async def _list_tools(self, _context: Context, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[tool.listed for tool in TOOLS.values()])

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        if (tool := TOOLS.get(params.name)) is None:
            raise MCPError(
                types.INVALID_PARAMS, f"There is no tool {params.name[:80]}. tools/list names them."
            )
        call = ToolCall(
            studio=self._studio,
            agent=_agent(context),
            uploads=self._uploads,
            closing=self._closing,
            hung_up=asyncio.Event(),
            progress=context.session.report_progress,
            began=time.monotonic(),
        )
        arguments = params.arguments or {}
        outcome = "hung up"
        try:
            with _keeping_to_callers_settings(context):
                reply = await self._run_in_time(tool, call, arguments)
            outcome = reply.outcome
            return reply.result()
        finally:
            call.hung_up.set()
            self._studio.agents.log.add(
                AgentCall(
                    agent=call.agent.name,
                    at=time.time(),
                    tool=tool.name,
                    about=call_summary(arguments),
                    outcome=outcome,
                    seconds=time.monotonic() - call.began,
                )
            )

    async def _run_in_time(self, tool: Tool, call: ToolCall, arguments: dict[str, Any]) -> Reply:
        """The SDK cancels a call whose client hangs up. Only a call that changes nothing may stop then."""
        work = functools.partial(_run, tool, call, arguments)
        try:
            async with self._inflight_calls.until_closed():
                if tool.effect is Effect.READS:
                    return await work()
                return await self._inflight_calls.run_to_end(call.agent.name, work)
        except StudioError as error:
            return failed(error)


async def _run(tool: Tool, call: ToolCall, arguments: dict[str, Any]) -> Reply:
    try:
        return await tool.run(call, tool.read(arguments))
    except Exception as error:
        if not isinstance(error, StudioError):
            log.exception("%s failed", tool.name)
        return failed(explain(error))


@contextmanager
def _keeping_to_callers_settings(context: Context) -> Iterator[None]:
    """Tells the spending gate if this call came through a bridge whose settings forbid paid work here."""
    assert context.request is not None
    reason = context.request.headers.get(NO_PAID_WORK_HEADER)
    previous = paid_work_refusal.set(StudioError("settings_differ", reason) if reason else None)
    try:
        yield
    finally:
        paid_work_refusal.reset(previous)


def _agent(context: Context) -> Agent:
    assert context.request is not None
    agent: Agent = context.request.scope["agent"]
    return agent


def _asks_for_progress(message: Any) -> bool:
    match message:
        case {"params": {"_meta": {"progressToken": str() | int()}}}:
            return True
    return False
