"""Carrying out other processes' calls, as the person, in the studio that owns the folder."""

import asyncio
import logging
import operator
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from typing import Any

from mediastudio.errors import StudioError, explain
from mediastudio.ipc.caller_settings import Mismatch
from mediastudio.ipc.channel import (
    GREETING_SECONDS,
    LOOPBACK,
    Channel,
    OperationCall,
    OwnerAddress,
    ProgressPlaceholder,
    Role,
    Unanswered,
)
from mediastudio.ipc.mismatches import mismatch_of
from mediastudio.jobs.spend import paid_work_refusal
from mediastudio.studio.events import Event, JobChanged, QueueChanged, WindowWanted
from mediastudio.studio.studio import Studio

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 0.1
STAYING_SECONDS = 0.2
_AWAITING = (
    "Another Media Studio is waiting for a paid transcript or answer, which would be lost if it gave way. "
    "Try again when that has come."
)

OnEvent = Callable[[Event | Mismatch], None]


class Host:
    def __init__(self, studio: Studio, role: Role) -> None:
        self.studio = studio
        self.role = role
        self.asked_to_leave = asyncio.Event()
        self._key = secrets.token_hex(32)
        self._is_leaving = False
        self._server: asyncio.Server | None = None
        self._working: dict[asyncio.Task[Any], OperationCall] = {}
        self._guests: set[asyncio.Task[Any]] = set()

    async def listen(self) -> None:
        with suppress(OSError):  # In a sandbox with no loopback, the studio works on by itself.
            self._server = await asyncio.start_server(self._admit, LOOPBACK)
            OwnerAddress(self._server.sockets[0].getsockname()[1], self._key).save(
                self.studio.folder.owner_card
            )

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
        for task, call in self._working.items():
            if call.is_repeatable:
                task.cancel()
        await asyncio.gather(*self._working, return_exceptions=True)
        if self._guests:
            await asyncio.wait(self._guests, timeout=2)

    async def perform(self, call: OperationCall, on_event: OnEvent) -> Any:
        if self._is_leaving:
            raise Unanswered
        self._working[task := asyncio.create_task(self._run(call, on_event))] = call
        task.add_done_callback(self._working.pop)
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
        if task.cancelled():
            raise Unanswered
        return task.result()

    async def _run(self, call: OperationCall, on_event: OnEvent) -> Any:
        def pass_on(event: Event) -> None:
            if isinstance(event, QueueChanged) or (
                isinstance(event, JobChanged) and event.job.id in call.arguments
            ):
                on_event(event)

        if mismatch := call.terms and await mismatch_of(call.terms, self.studio, self.role):
            on_event(mismatch)
            paid_work_refusal.set(mismatch.refusal)  # For this call's task alone.
        if call.operation.startswith("owner."):
            return await self._answer_as_owner(call.operation)
        try:
            with self.studio.events.listening(pass_on) if call.operation == "jobs.wait" else nullcontext():
                return await operator.attrgetter(call.operation)(self.studio)(*call.arguments, **call.options)
        except Exception as error:
            log.info("%s failed: %s", call.operation, error, exc_info=not isinstance(error, StudioError))
            is_unconnected = explain(error).code == "not_connected"
            raise (is_unconnected and mismatch and mismatch.keyless) or explain(error) from None

    async def _answer_as_owner(self, operation: str) -> Role | bool:
        if self.asked_to_leave.is_set():
            raise Unanswered
        has_window = self.role is Role.WINDOW
        if operation == "owner.raise_window" and has_window:
            self.studio.events.send(WindowWanted())
        elif operation == "owner.leave" and not has_window and not await self.may_leave():
            raise StudioError("folder_in_use", _AWAITING)
        return has_window if operation == "owner.raise_window" else self.role

    def _admit(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._guests.add(task := asyncio.create_task(self._serve(Channel(reader, writer))))
        task.add_done_callback(self._guests.discard)

    async def _serve(self, line: Channel) -> None:
        try:
            with suppress(OSError, EOFError):
                await asyncio.wait_for(line.greet_guest(self._key), GREETING_SECONDS)
                try:
                    [call] = await line.receive()
                except StudioError as error:
                    line.send("error", error)
                    return
                tasks = asyncio.create_task(self._answer(line, call)), asyncio.create_task(line.hung_up())
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                for task in tasks:
                    task.cancel()
        finally:
            await line.close()

    async def _answer(self, line: Channel, call: OperationCall) -> None:
        def restored(value: Any) -> Any:
            return _progress_to(line) if isinstance(value, ProgressPlaceholder) else value

        options = {name: restored(value) for name, value in call.options.items()}
        call = call._replace(arguments=tuple(map(restored, call.arguments)), options=options)
        try:
            line.send("result", await self.perform(call, lambda event: line.send("event", event)))
        except Exception as error:
            line.send("error", error if isinstance(error, Unanswered) else explain(error))


async def stay_for_replies(may_leave: Callable[[], Awaitable[bool]], on_staying: Callable[[], None]) -> None:
    """A paid reply comes only to the folder's owner, which must stay for it, whoever asked."""
    if not await may_leave():
        on_staying()
        while not await may_leave():
            await asyncio.sleep(STAYING_SECONDS)


def _progress_to(line: Channel) -> Callable[..., None]:
    """It may be called from any thread."""
    loop = asyncio.get_running_loop()
    due = 0.0

    def report(*news: Any) -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            due = now + PROGRESS_SECONDS
            loop.call_soon_threadsafe(line.send, "progress", news)

    return report
