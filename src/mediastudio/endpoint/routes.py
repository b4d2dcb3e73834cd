"""The routes, and what each request must show: our own host and origin, and a token, ticket or signature."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mediastudio.agents.roster import Agent
from mediastudio.endpoint.downloads import download
from mediastudio.endpoint.limits import RateLimit, read_message
from mediastudio.endpoint.mcp_server import McpServer
from mediastudio.endpoint.refusals import Refusal
from mediastudio.endpoint.uploads import Uploads
from mediastudio.errors import StudioError, explain
from mediastudio.studio.studio import Studio

log = logging.getLogger(__name__)

# Any port is allowed, so that the endpoint can be forwarded. A web page that has pointed its own host name at
# loopback still sends that name, and is refused.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE | re.ASCII)


@asynccontextmanager
async def open_router(studio: Studio, closing: asyncio.Event) -> AsyncIterator[ASGIApp]:
    uploads = Uploads(studio)
    mcp_server = McpServer(studio, uploads, closing)
    async with mcp_server.running():
        yield Router(studio, mcp_server, uploads)


class Router:
    def __init__(self, studio: Studio, mcp_server: McpServer, uploads: Uploads) -> None:
        self._studio = studio
        self._mcp_server = mcp_server
        self._uploads = uploads
        self._rate_limit = RateLimit(studio.agents.calls_per_minute)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            _check_origin(request.headers)
            if scope["path"].rstrip("/") == "/mcp":
                await self._serve_mcp(request, send)
            else:
                await (await self._route(request))(scope, receive, send)
        except ClientDisconnect:
            pass
        except Refusal as refusal:
            await refusal.answer(send)
        except (StudioError, OSError) as fault:
            log.warning("A request failed", exc_info=True)
            error = explain(fault)
            await Refusal(500, error.code, error.message).answer(send)

    async def _serve_mcp(self, request: Request, send: Send) -> None:
        agent = self._agent(request.headers)
        _check_method(request, "POST")
        with self._rate_limit.admitting(agent.name):
            body, message = await read_message(request)
            await self._mcp_server.answer(request, agent, body, message, send)

    async def _route(self, request: Request) -> ASGIApp:
        path = request.scope["path"]
        if path.startswith("/assets/"):
            _check_method(request, "GET", "HEAD")
            return await download(self._studio, path)
        if path.startswith("/uploads/"):
            _check_method(request, "PUT")
            return await self._uploads.receive(request, _bearer(request.headers))
        if path == "/health":
            self._agent(request.headers)
            return JSONResponse({"status": "ok"})
        raise Refusal(404, "endpoint_not_found", "There is nothing here. The MCP endpoint is /mcp.")

    def _agent(self, headers: Headers) -> Agent:
        token = _bearer(headers) or headers.get("x-api-key", "").strip()
        if agent := self._studio.agents.with_token(token):
            return agent
        if token:
            code = "invalid_api_key"
            cause = "This token is not known, or has been revoked."
        else:
            code = "missing_authorization"
            cause = "Send the header `Authorization: Bearer <token>`."
        advice = "The person gives out tokens in Media Studio's Activity."
        raise Refusal(401, code, f"{cause} {advice}", www_authenticate='Bearer realm="Media Studio"')


def _check_origin(headers: Headers) -> None:
    if not _OWN_HOST.fullmatch(host := headers.get("host", "")):
        raise Refusal(421, "foreign_host", "This endpoint answers only to 127.0.0.1 and localhost.")
    if any(origin.lower() != f"http://{host.lower()}" for origin in headers.getlist("origin")):
        raise Refusal(403, "foreign_origin", "Web pages cannot call this endpoint.")


def _bearer(headers: Headers) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _check_method(request: Request, *methods: str) -> None:
    if request.method not in methods:
        raise Refusal(405, "method_not_allowed", f"Use {methods[0]} here.", allow=", ".join(methods))
