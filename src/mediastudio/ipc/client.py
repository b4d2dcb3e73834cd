"""A caller's studio: its own if the data folder is free, or else whichever process owns it at the time."""

import asyncio
import functools
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.ipc.caller_settings import CallerSettings, Mismatch
from mediastudio.ipc.calls import HOW_TO_RESTART, Notice, OperationCall, Unanswered
from mediastudio.ipc.claim import AlreadyHosted, hosting
from mediastudio.ipc.guest import call_owner
from mediastudio.ipc.host import Host
from mediastudio.ipc.owner import Role
from mediastudio.studio.events import Events

# Each change of owner costs a call one attempt. An owner that drops every call must not hold it for good.
MOST_ATTEMPTS = 50
_NO_ANSWER = (
    f"The running Media Studio keeps dropping this command, as can happen after an update. {HOW_TO_RESTART}"
)


class StudioClient:
    """Has the declared operations of a `Studio`, such as `await client.jobs.wait(job_id)`."""

    def __init__(self, folder: DataFolder, warn: Callable[[str], None]) -> None:
        self.folder = folder
        self.events = Events()
        self._settings = CallerSettings.from_environment(folder)
        self._warn_once = functools.cache(warn)
        self._own_studio: _OwnStudio | None = None
        self._knows_owner = False
        self._finding_owner = asyncio.Lock()

    def __getattr__(self, group: str) -> "_RemoteGroup":
        return _RemoteGroup(self, group)

    async def call(self, call: OperationCall) -> Any:
        for _attempt in range(MOST_ATTEMPTS):
            own_studio = await self.find_owner()
            try:
                if own_studio:
                    return await own_studio.perform(call, self._take_notice)
                return await call_owner(self.folder, call._replace(caller=self._settings), self._take_notice)
            except Unanswered:
                async with self._finding_owner:
                    if self._own_studio is own_studio:  # Or another call has found the next owner already.
                        await self.close()
        raise StudioError("owner_stopped", _NO_ANSWER)

    async def find_owner(self) -> "_OwnStudio | None":
        """Opens the studio here if the folder is free. None if another process has it."""
        async with self._finding_owner:
            if not self._knows_owner:
                # An opening that was interrupted is taken up again.
                self._own_studio = self._own_studio or _OwnStudio(self.folder)
                try:
                    await asyncio.shield(asyncio.wrap_future(self._own_studio.opened))
                except Exception as error:
                    await self.close()
                    if not isinstance(error, AlreadyHosted):
                        raise
                self._knows_owner = True
            return self._own_studio

    async def may_leave(self) -> bool:
        """Asks our own studio, if we have one, as a window would."""
        try:
            if self._own_studio and self._own_studio.is_open:
                await self._own_studio.perform(OperationCall.of("owner.leave"), self._take_notice)
        except StudioError as error:
            return error.code != "folder_in_use"
        except Unanswered:
            pass  # It is leaving already.
        return True

    async def close(self) -> None:
        own_studio = self._own_studio
        self._own_studio = None
        self._knows_owner = False
        if own_studio:
            await own_studio.close()

    def _take_notice(self, notice: Notice) -> None:
        if isinstance(notice, Mismatch):
            self._warn_once(notice.warning)
        else:
            self.events.send(notice)


class _RemoteGroup:
    def __init__(self, client: StudioClient, name: str) -> None:
        self._client = client
        self._name = name

    def __getattr__(self, method: str) -> "_RemoteOperation":
        return _RemoteOperation(self._client, f"{self._name}.{method}")


class _RemoteOperation:
    def __init__(self, client: StudioClient, name: str) -> None:
        self._client = client
        self._name = name

    def __call__(self, *positional: Any, **named: Any) -> Coroutine[Any, Any, Any]:
        return self._client.call(OperationCall.of(self._name, positional, named))

    def __bool__(self) -> bool:
        """A property such as `account.has_key` lives in the owner's process, and would pass for true here."""
        raise TypeError(f"{self._name} cannot be read from a command. Await an operation that returns it.")


class _OwnStudio:
    """On a thread of its own, so that it still answers others while the command waits at a prompt."""

    def __init__(self, folder: DataFolder) -> None:
        self.opened: Future[Host] = Future()
        self._loop = asyncio.new_event_loop()
        self._hosting = self._loop.create_task(self._host(folder))
        self._thread = threading.Thread(target=self._run_loop, name="engine", daemon=True)
        self._thread.start()

    @property
    def is_open(self) -> bool:
        return self.opened.done() and not self.opened.exception()

    async def perform(self, call: OperationCall, on_notice: Callable[[Notice], None]) -> Any:
        """The call crosses as JSON here too, so that it behaves the same whoever owns the folder."""
        loop = asyncio.get_running_loop()
        replies = asyncio.Queue[bytes]()

        def send(reply: bytes) -> None:
            with suppress(RuntimeError):  # Late progress may find the caller's loop closed.
                loop.call_soon_threadsafe(replies.put_nowait, reply)

        request = call.request(is_remote=False)
        answering = asyncio.run_coroutine_threadsafe(self.opened.result().answer(request, send), self._loop)
        try:
            while True:
                if result := call.take_reply(await replies.get(), on_notice):
                    return result.value
        finally:
            with suppress(RuntimeError):  # Another call may have closed the studio's loop.
                answering.cancel()

    async def close(self) -> None:
        self._loop.call_soon_threadsafe(self._stop)
        await asyncio.to_thread(self._thread.join)

    def _stop(self) -> None:
        if self.is_open:
            self.opened.result().asked_to_leave.set()
        else:
            self._hosting.cancel()
        self._hosting.add_done_callback(lambda _task: self._loop.stop())

    def _run_loop(self) -> None:
        # The loop outlives the studio, so that a late call is still told that it has gone.
        with asyncio.Runner(loop_factory=lambda: self._loop):
            self._loop.run_forever()

    async def _host(self, folder: DataFolder) -> None:
        try:
            async with hosting(folder, Role.COMMAND) as host:
                self.opened.set_result(host)
                await host.asked_to_leave.wait()
        except Exception as error:
            if self.opened.done():
                raise
            self.opened.set_exception(error)
