"""Listening on loopback for as long as a studio is open."""

import asyncio
import errno
import gc
import importlib
import logging
import os
import socket
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager, nullcontext
from typing import Any

import uvicorn

from mediastudio.endpoint.refusals import Refusal, stopping
from mediastudio.endpoint.throttle import Post, Throttle
from mediastudio.errors import StudioError, explain
from mediastudio.studio.agents.operations import USUAL_PORT
from mediastudio.studio.studio import Studio

log = logging.getLogger(__name__)

NEARBY_PORTS = 20
GRACE_SECONDS = 5
RELOAD_SECONDS = 0.5
KEEP_ALIVE_SECONDS = 75  # Longer than clients keep theirs, so that none sends into a closing connection.


class Endpoint:
    """The SDK takes over a second to load, so a window that no agent calls never loads it."""

    def __init__(self, studio: Studio, notice: str, throttle: Throttle | None) -> None:
        self.url = studio.agents.url
        self.notice = notice
        self._throttle = throttle
        self._studio = studio
        self._closing = asyncio.Event()
        self._closed = asyncio.Event()
        self._app: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._app_task: asyncio.Task[None] | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Whatever goes wrong, the client gets JSON, where uvicorn would send it bare text."""
        has_begun = False

        async def sending(message: Any) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            await self._serve(scope, receive, sending)
            return
        except asyncio.CancelledError:  # uvicorn has stopped waiting. This request's task ends here anyway.
            refusal = stopping()
        except Exception as fault:
            log.exception("A request failed")
            error = explain(fault)
            refusal = Refusal(503, error.code, error.message, retry_after="1")
        if not has_begun:
            await refusal.answer(send)

    async def _serve(self, scope: Any, receive: Any, send: Any) -> None:
        app = self._app.result() if self._app.done() else await self.load()
        async with self._throttle.turn() if self._throttle else nullcontext():
            await app(scope, receive, send)

    async def load(self) -> Any:
        self._app_task = self._app_task or asyncio.create_task(self._keep_app_open())
        return await asyncio.shield(self._app)

    async def _keep_app_open(self) -> None:
        try:
            async with AsyncExitStack() as stack:
                self._app.set_result(await self._open_with_retry(stack))
                await self._closed.wait()
        except Exception as error:
            if self._app.done():
                raise
            self._app.set_exception(error)
            # The next request tries to load it again.
            self._app = asyncio.get_running_loop().create_future()
            self._app_task = None

    async def _open_with_retry(self, stack: AsyncExitStack) -> Any:
        """An import can fail for meeting a module that another thread has only half loaded."""
        try:
            return await self._open(stack)
        except Exception:
            log.warning("The endpoint did not load, and is tried again", exc_info=True)
        await asyncio.sleep(RELOAD_SECONDS)
        return await self._open(stack)

    async def _open(self, stack: AsyncExitStack) -> Any:
        routes = await asyncio.to_thread(importlib.import_module, "mediastudio.endpoint.routes")
        gc.freeze()  # Or each full collection would stop every thread to look through the SDK's models.
        return await stack.enter_async_context(routes.open_router(self._studio, self._closing))

    async def close(self, server: uvicorn.Server, serving: asyncio.Task[None]) -> None:
        """Calls that are waiting answer at once, with their job ids."""
        self._studio.begin_closing()
        self._closing.set()
        server.should_exit = True
        await serving
        if cut_off := server.server_state.tasks:  # uvicorn cancels them, and does not wait for their replies.
            await asyncio.wait(cut_off, timeout=GRACE_SECONDS)
        self._closed.set()
        if self._app_task:
            await self._app_task


class _UvicornServer(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()  # They belong to the window or the command.


@asynccontextmanager
async def serving(
    studio: Studio, port: int | None = None, on_window_thread: Post | None = None
) -> AsyncIterator[Endpoint]:
    """With no `port`, the last one used. Port 0 is any free one."""
    wanted = studio.agents.port if port is None else port
    with _bind(USUAL_PORT if wanted is None else wanted) as listener:
        found = listener.getsockname()[1]
        studio.agents.announce(found)
        notice = (
            f"Port {wanted} is taken, so the endpoint moved to {found}." if wanted and found != wanted else ""
        )
        log.info("Serving agents on port %s. %s", found, notice)
        endpoint = Endpoint(studio, notice, Throttle(on_window_thread) if on_window_thread else None)
        server = _UvicornServer(_config(endpoint))
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield endpoint
        finally:
            await endpoint.close(server, running)


def _config(app: Endpoint) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        interface="asgi3",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,  # A link's path is a secret.
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )


def _bind(wanted: int) -> socket.socket:
    """Ports near the usual one come before any other, since the system lends those out to connections."""
    for port in (wanted, *range(USUAL_PORT, USUAL_PORT + NEARBY_PORTS), 0):
        # Without IPPROTO_TCP, asyncio leaves Nagle's algorithm on and each reply is 40 ms late.
        listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        try:
            if os.name == "posix":  # On Windows this would let two programs share the port.
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind(("127.0.0.1", port))
            listener.listen(2048)
            return listener
        except OSError as error:
            listener.close()
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise StudioError(
                    "endpoint_unavailable", f"Cannot listen on loopback: {error.strerror}."
                ) from error
    raise StudioError("endpoint_unavailable", "No port on loopback is free.")
