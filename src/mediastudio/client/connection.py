"""Running the studio's coroutines for a caller that is synchronous."""

import asyncio
import concurrent.futures
import itertools
import logging
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Coroutine, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

from mediastudio.backends.models import ModelUse
from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.ipc.client import StudioClient
from mediastudio.ipc.owner import stay_for_replies
from mediastudio.runs.run import ConfirmationRequired, Consent

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

T = TypeVar("T")

log = logging.getLogger(__name__)

# True pays whatever it costs. A function is given the question, and False raises `ConfirmationRequired`.
Confirm = bool | Callable[[str], bool]

_STAYING = "Waiting for a paid transcript or answer, of which CoreSpeed keeps no copy."


class StudioWarning(UserWarning):
    """What a command would say on stderr although the work went ahead."""


class Connection:
    """Its loop has a thread of its own, so it works in a notebook and from several threads at once."""

    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self._remarks: list[str] = []
        self._client = StudioClient(folder, warn=self.warn_later)
        self.studio = cast("Studio", self._client)
        self._is_closed = False
        self._state = threading.Lock()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run_loop, name="mediastudio client", daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, T], timeout: float | None = None) -> T:
        """Ctrl+C or the timeout stops the call. A job that it was waiting for goes on."""
        with self._state:
            if self._is_closed:
                work.close()
                raise _closed()
            future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result(timeout)
        except concurrent.futures.CancelledError:  # Another thread has closed the connection.
            raise _closed() from None
        finally:
            future.cancel()
            self._warn_of_remarks()

    def run_paid(self, start: Callable[[Consent], Coroutine[Any, Any, T]], confirm: Confirm) -> T:
        """The spending gate decides whether to ask. This only takes its question to the caller."""
        consent = Consent(to_anything=confirm is True)
        while True:
            try:
                return self.run(start(consent))
            except ConfirmationRequired as required:
                if not callable(confirm):
                    raise
                question = required.message
            if not confirm(question):
                raise StudioError("declined", "Nothing was sent.")
            consent = Consent(to_question=question)

    def ask_about_files(self, remark: str, confirm: Confirm) -> None:
        """As a command asks only at a terminal, this asks only a function."""
        if callable(confirm) and not confirm(remark):
            raise StudioError("declined", "Nothing was sent.")
        if confirm is False:
            self.warn(remark)

    def announce_downloads(self, uses: Sequence[ModelUse]) -> None:
        self.announce(self.run(self.studio.downloads.notice(uses)))

    def announce(self, download_notice: str) -> None:
        """It is logged and not warned of, since a program that stops at a warning could never download."""
        if download_notice:
            log.warning("%s", download_notice)

    def warn(self, message: str) -> None:
        warnings.warn(message, StudioWarning, stacklevel=_callers_stack_level())

    def warn_later(self, message: str) -> None:
        """For the loop's thread. The caller is warned on its own, when its call returns."""
        self._remarks.append(message)

    def close(self) -> None:
        with self._state:
            if self._is_closed:
                return
            self._is_closed = True
        leaving = asyncio.run_coroutine_threadsafe(self._stop_calls_and_stay(), self._loop)
        try:
            leaving.result()
        finally:
            leaving.cancel()
            asyncio.run_coroutine_threadsafe(self._client.close(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
        self._warn_of_remarks()

    async def _stop_calls_and_stay(self) -> None:
        """The calls of other threads end first, or they would open the studio again."""
        calls = asyncio.all_tasks() - {asyncio.current_task()}
        for call in calls:
            call.cancel()
        await asyncio.gather(*calls, return_exceptions=True)
        await stay_for_replies(self._client.may_leave, lambda: log.warning(_STAYING))

    def _warn_of_remarks(self) -> None:
        with self._state:
            remarks = [self._remarks.pop(0) for _ in range(len(self._remarks))]
        for remark in remarks:
            self.warn(remark)

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop):
            self._loop.run_forever()


class Feature:
    """The methods of one subject."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._studio = connection.studio


def _closed() -> StudioError:
    return StudioError(
        "closed", "This connection is closed. Use its jobs and assets inside the `with` block."
    )


def _callers_stack_level() -> int:
    """So that a warning names the caller's line. Python 3.12 has `skip_file_prefixes` for this."""
    frames = [frame for frame, _line in traceback.walk_stack(sys._getframe(1))]
    inside = itertools.takewhile(lambda frame: frame.f_globals.get("__package__") == __package__, frames)
    return len(list(inside)) + 1
