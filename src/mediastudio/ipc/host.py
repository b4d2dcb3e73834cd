"""Carrying out calls, as the person, in the studio that owns the folder."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import Any

from mediastudio.errors import StudioError, explain
from mediastudio.ipc.caller_settings import mismatch_of
from mediastudio.ipc.calls import OperationCall, SendReply, Unanswered, reply_of
from mediastudio.ipc.channel import GREETING_SECONDS, LOOPBACK, Channel
from mediastudio.ipc.json_codec import MISFITS
from mediastudio.ipc.owner import OwnerAddress, OwnerOperations, Role
from mediastudio.jobs.spend import paid_work_refusal
from mediastudio.studio.events import Event, JobChanged, QueueChanged
from mediastudio.studio.studio import Studio

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 0.1
_LAST_REPLY_SECONDS = 2


class Host:
    def __init__(self, studio: Studio, role: Role) -> None:
        self.studio = studio
        self.role = role
        self.asked_to_leave = asyncio.Event()
        self._owner_operations = OwnerOperations(role, studio.events, self.may_leave)
        self._key = secrets.token_hex(32)
        self._is_leaving = False
        self._server: asyncio.Server | None = None
        self._calls: dict[asyncio.Task[Any], OperationCall] = {}
        self._connections: set[asyncio.Task[Any]] = set()

    async def listen(self) -> None:
        with suppress(OSError):  # In a sandbox with no loopback, the studio works on by itself.
            self._server = await asyncio.start_server(self._accept, LOOPBACK)
            port = self._server.sockets[0].getsockname()[1]
            OwnerAddress(port=port, key=self._key).save(self.studio.folder.owner_card)

    async def may_leave(self) -> bool:
        """If so, it is asked to at once, before another paid call can start."""
        if not self.studio.jobs.awaits_reply:
            self.asked_to_leave.set()
        return self.asked_to_leave.is_set()

    async def leave(self) -> None:
        """Finishes what cannot be repeated, and leaves the rest to the next owner."""
        self._is_leaving = True
        self.studio.begin_closing()
        if self._server:
            self._server.close()
        for task, call in self._calls.items():
            if call.is_repeatable:
                task.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)
        if self._connections:
            await asyncio.wait(self._connections, timeout=_LAST_REPLY_SECONDS)

    async def answer(self, request: bytes, send: SendReply) -> None:
        """Sends the replies to one request. Whatever goes wrong is the last of them."""
        try:
            call = OperationCall.from_request(request)
            send(call.result_reply(await self._perform(call, send)))
        except Unanswered:
            send(reply_of("left"))
        except Exception as error:
            if not isinstance(error, StudioError):
                log.exception("A result could not be sent")
            send(_error_reply(explain(error)))

    async def _perform(self, call: OperationCall, send: SendReply) -> Any:
        """In a task of its own, which `leave` can cancel or wait for."""
        # An owner that has been asked to leave must not be taken for one that serves the folder.
        if self._is_leaving or (call.operation.group == "owner" and self.asked_to_leave.is_set()):
            raise Unanswered
        task = asyncio.create_task(self._run(call, send))
        self._calls[task] = call
        task.add_done_callback(self._calls.pop)
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
        if task.cancelled():
            raise Unanswered
        return task.result()

    async def _run(self, call: OperationCall, send: SendReply) -> Any:
        def pass_on(event: Event) -> None:
            is_named_job = isinstance(event, JobChanged) and event.job.id in call.arguments.values()
            if is_named_job or isinstance(event, QueueChanged):
                send(reply_of("event", event))

        operation = call.operation
        mismatch = await mismatch_of(call.caller, self.studio, self.role) if call.caller else None
        if mismatch:
            send(reply_of("mismatch", mismatch))
            paid_work_refusal.set(mismatch.refusal)  # For this call's task alone.
        arguments = {
            name: _progress_function(call, name, send) if operation.progress_type(name) else value
            for name, value in call.arguments.items()
        }
        try:
            group = (
                self._owner_operations
                if operation.group == "owner"
                else getattr(self.studio, operation.group)
            )
            with (
                self.studio.events.listening(pass_on) if operation.declaration.sends_events else nullcontext()
            ):
                return await getattr(group, operation.method_name)(**arguments)
        except Exception as error:
            log.info("%s failed: %s", operation.name, error, exc_info=not isinstance(error, StudioError))
            failure = explain(error)
            if failure.code == "not_connected" and mismatch and mismatch.keyless:
                raise mismatch.keyless from None
            raise failure from None

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(self._serve(Channel(reader, writer)))
        self._connections.add(task)
        task.add_done_callback(self._connections.discard)

    async def _serve(self, channel: Channel) -> None:
        """A caller that hangs up cancels its call."""
        try:
            with suppress(OSError, EOFError):
                await asyncio.wait_for(channel.greet_guest(self._key), GREETING_SECONDS)
                answering = asyncio.create_task(self.answer(await channel.receive(), channel.send))
                hanging_up = asyncio.create_task(channel.wait_for_hang_up())
                await asyncio.wait([answering, hanging_up], return_when=asyncio.FIRST_COMPLETED)
                answering.cancel()
                hanging_up.cancel()
        finally:
            await channel.close()


def _error_reply(error: StudioError) -> bytes:
    """A field that cannot cross must not leave the caller with no answer."""
    try:
        return reply_of("error", error)
    except MISFITS:
        return reply_of("error", StudioError(error.code, error.message, retryable=error.retryable))


def _progress_function(call: OperationCall, argument: str, send: SendReply) -> Callable[..., None]:
    """Stands in for the caller's own function. It may be called from any thread."""
    loop = asyncio.get_running_loop()
    next_report_at = 0.0

    def report(*values: Any) -> None:
        nonlocal next_report_at
        now = time.monotonic()
        if now >= next_report_at:
            next_report_at = now + PROGRESS_SECONDS
            loop.call_soon_threadsafe(send, call.progress_reply(argument, values))

    return report
