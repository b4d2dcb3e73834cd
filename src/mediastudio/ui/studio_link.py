"""The bridge between the window's thread and the studio's."""

import asyncio
import concurrent.futures
import importlib
import sys
import threading
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from mediastudio.folders import DataFolder

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

T = TypeVar("T")

_tasks: set[asyncio.Task[Any]] = set()  # asyncio holds its tasks only weakly.


class StudioLink(QObject):
    """Runs the studio on a loop in its own thread, so that a busy window never delays a job."""

    announced = Signal(object)  # A studio event, delivered on the window's thread.
    _posted = Signal(object)
    studio: "Studio"

    def __init__(self, folder: DataFolder) -> None:
        super().__init__()
        self._opened: concurrent.futures.Future[None] = concurrent.futures.Future()
        self._closed: concurrent.futures.Future[None] = concurrent.futures.Future()
        self._posted.connect(self._call)
        self._engine = threading.Thread(target=self._thread, args=[folder], name="engine", daemon=True)
        self._engine.start()

    async def opened(self) -> None:
        """Raises whatever kept the studio from opening."""
        await asyncio.wrap_future(self._opened)

    async def run(self, operation: Coroutine[Any, Any, T]) -> T:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(operation, self._loop))

    async def serve_agents(self) -> str:
        """Starts the endpoint. Returns a notice if its port was taken."""
        listener = await asyncio.to_thread(importlib.import_module, "mediastudio.endpoint.listener")
        serving = listener.serving(self.studio, on_window_thread=self._posted.emit)
        endpoint = await self.run(self._extras.enter_async_context(serving))
        return str(endpoint.notice)

    async def close(self) -> None:
        if self._opened.done() and not self._opened.exception():
            with suppress(RuntimeError):  # The studio's loop may have ended by itself.
                self._loop.call_soon_threadsafe(self.studio.begin_closing)
        for task in _tasks - {asyncio.current_task()}:
            task.cancel()
        self.blockSignals(True)
        await asyncio.gather(asyncio.shield(asyncio.wrap_future(self._opened)), return_exceptions=True)
        if not self._opened.exception():
            self._loop.call_soon_threadsafe(self._stop.set)
        await asyncio.wrap_future(self._closed)
        # The thread is about to end. If the exit caught it inside Qt, the process would abort.
        self._engine.join()

    def _call(self, work: Callable[[], None]) -> None:
        QTimer.singleShot(0, self, work)  # The work runs after the layout and painting that are already due.

    def _thread(self, folder: DataFolder) -> None:
        try:
            asyncio.run(self._serve(folder))
        except Exception as error:
            if self._opened.done():
                raise
            self._opened.set_exception(error)
        finally:
            self._closed.set_result(None)

    async def _serve(self, folder: DataFolder) -> None:
        from mediastudio.ipc.claim import hosting
        from mediastudio.ipc.owner import Role

        self._loop = asyncio.get_running_loop()
        async with hosting(folder, Role.WINDOW) as host, AsyncExitStack() as self._extras:
            self.studio = host.studio
            self._stop = host.asked_to_leave
            self.studio.events.subscribe(self.announced.emit)
            self._opened.set_result(None)
            await self._stop.wait()


def spawn(work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
    """Runs `work` on the window's thread without waiting for it."""
    task = asyncio.ensure_future(work)
    _tasks.add(task)
    task.add_done_callback(_finished)
    return task


class LatestTask:
    """Holds one task for a widget. A newer task or the widget's end cancels it, so no stale result shows."""

    def __init__(self, owner: QObject) -> None:
        self._task: asyncio.Task[Any] | None = None
        self._owner = owner

    @property
    def is_busy(self) -> bool:
        return self._task is not None and not self._task.done()

    def start(self, work: Coroutine[Any, Any, Any]) -> None:
        if self._task is None:
            self._owner.destroyed.connect(lambda: self.cancel())
        self.cancel()
        self._task = spawn(work)

    async def wait(self) -> None:
        """Waits for the task, and for any that takes its place."""
        while self._task and not self._task.done():
            await asyncio.wait([self._task])

    def cancel(self) -> None:
        if self._task and self._task is not asyncio.current_task(self._task.get_loop()):
            self._task.cancel()


def _finished(task: asyncio.Task[Any]) -> None:
    _tasks.discard(task)
    if not task.cancelled() and (error := task.exception()):
        sys.excepthook(type(error), error, error.__traceback__)
