"""A command's studio: its own if the folder is free, or else the running one. Either may change meanwhile."""

import asyncio
import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.ipc.caller_settings import CallerSettings, Mismatch
from mediastudio.ipc.channel import OperationCall, Role, Unanswered
from mediastudio.ipc.claim import AlreadyHosted, hosting
from mediastudio.ipc.guest import ask
from mediastudio.ipc.host import Host
from mediastudio.studio.events import Event, Events

# Each change of owner costs a call one attempt. An owner that drops every call must not hold it for good.
MOST_ATTEMPTS = 50
_NO_ANSWER = (
    "The running Media Studio keeps dropping this command, as can happen after an update. "
    "Close its window, or run `mediastudio serve --stop`, and try again."
)


class StudioClient:
    """Has the operations of a `Studio`."""

    def __init__(self, folder: DataFolder, warn: Callable[[str], None]) -> None:
        self.folder = folder
        self.events = Events()
        self._terms = CallerSettings.from_environment(folder)
        self._warn_once = functools.cache(warn)
        self._own: _OwnStudio | None = None
        self._is_seated = False

    def __getattr__(self, group: str) -> "_Operations":
        return _Operations(self, group)

    async def call(self, call: OperationCall) -> Any:
        loop = asyncio.get_running_loop()
        for _attempt in range(MOST_ATTEMPTS):
            if not self._is_seated:
                await self._sit()
            try:
                if self._own:
                    return await self._own.perform(
                        call, lambda e: loop.call_soon_threadsafe(self.events.send, e)
                    )
                return await ask(self.folder, call._replace(terms=self._terms), self._hear)
            except Unanswered:
                await self.close()
        raise StudioError("owner_stopped", _NO_ANSWER)

    async def may_leave(self) -> bool:
        """Asks our own studio, if we have one, as a window would."""
        try:
            if self._own and self._own.is_open:
                await self._own.perform(OperationCall("owner.leave"), lambda _event: None)
        except StudioError as error:
            return error.code != "folder_in_use"
        except Unanswered:
            pass  # It is leaving already.
        return True

    async def close(self) -> None:
        own = self._own
        self._own = None
        self._is_seated = False
        if own:
            await own.close()

    def _hear(self, news: Event | Mismatch) -> None:
        self._warn_once(news.warning) if isinstance(news, Mismatch) else self.events.send(news)

    async def _sit(self) -> None:
        self._own = own = _OwnStudio(self.folder)
        try:
            await asyncio.shield(asyncio.wrap_future(own.opened))
        except AlreadyHosted:
            await self.close()
        self._is_seated = True


class _Operations:
    def __init__(self, seat: StudioClient, group: str) -> None:
        self._seat = seat
        self._group = group

    def __getattr__(self, name: str) -> "_Operation":
        return _Operation(self._seat, f"{self._group}.{name}")


class _Operation:
    def __init__(self, seat: StudioClient, name: str) -> None:
        self._seat = seat
        self._name = name

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._seat.call(OperationCall(self._name, arguments, options))

    def __bool__(self) -> bool:
        """A property such as `account.has_key` lives in the owner's process, and would pass for true here."""
        raise TypeError(f"{self._name} cannot be read from a command. Await an operation that returns it.")


class _OwnStudio:
    """On a thread of its own, so that it still answers others while the command waits at a prompt."""

    def __init__(self, folder: DataFolder) -> None:
        self.opened: Future[Host] = Future()
        self._loop = asyncio.new_event_loop()
        self._living = self._loop.create_task(self._live(folder))
        self._thread = threading.Thread(target=self._run, name="engine", daemon=True)
        self._thread.start()

    async def perform(self, call: OperationCall, on_event: Any) -> Any:
        work = self.opened.result().perform(call, on_event)
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))

    async def close(self) -> None:
        self._loop.call_soon_threadsafe(self._end)
        await asyncio.to_thread(self._thread.join)

    def _end(self) -> None:
        self.opened.result().asked_to_leave.set() if self.is_open else self._living.cancel()
        self._living.add_done_callback(lambda _task: self._loop.stop())

    @property
    def is_open(self) -> bool:
        return self.opened.done() and not self.opened.exception()

    def _run(self) -> None:
        # The loop outlives the studio, so that a late call is still told that it has gone.
        with asyncio.Runner(loop_factory=lambda: self._loop):
            self._loop.run_forever()

    async def _live(self, folder: DataFolder) -> None:
        try:
            async with hosting(folder, Role.COMMAND) as host:
                self.opened.set_result(host)
                await host.asked_to_leave.wait()
        except Exception as error:
            if self.opened.done():
                raise
            self.opened.set_exception(error)
