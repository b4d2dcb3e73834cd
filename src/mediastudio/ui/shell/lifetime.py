"""Running the window from its first paint to the exit: opening the studio, recovery, signals, closing."""

import asyncio
import contextlib
import importlib
import logging
import signal
import socket
import sys
from collections.abc import Callable
from types import TracebackType

import qasync
from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from mediastudio.errors import DatabaseDamaged, StudioError, explain
from mediastudio.ui.shell.free_memory import keep_returning_free_memory
from mediastudio.ui.shell.garbage import GarbageCollector
from mediastudio.ui.shell.window import MainWindow
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.theme.theme import RESOURCES
from mediastudio.ui.widgets.notice import EmptyState

log = logging.getLogger(__name__)

READING_SECONDS = 8


def run_until_closed(app: QApplication, window: MainWindow) -> int:
    app.setQuitOnLastWindowClosed(False)  # The studio must be closed first, which needs the event loop.
    with qasync.QEventLoop(app) as loop, contextlib.ExitStack() as stack:
        asyncio.set_event_loop(loop)
        _close_on_signals(window, stack)
        return int(loop.run_until_complete(_run_window(window)))


def tune_interpreter() -> None:
    GarbageCollector(QApplication.instance()).start()
    keep_returning_free_memory(QApplication.instance())
    sys.setswitchinterval(0.0005)  # Hands the interpreter back sooner when the engine is busy.


async def _run_window(window: MainWindow) -> int:
    closed = asyncio.Event()
    window.closed.connect(closed.set)
    # Both load on this thread: two threads that import at once lose time handing each other the interpreter.
    importlib.import_module("mediastudio.ipc.claim")
    link = StudioLink(window.folder)
    # This import runs while the engine's thread waits on the disk.
    from mediastudio.ui.shell.workbench import Workbench

    while error := await _failure_to_open(link):
        from mediastudio.ipc.guest import raise_window

        # Two windows were started at once, and the other has the studio.
        if await raise_window(window.folder):
            return 0
        if not isinstance(error, DatabaseDamaged) or QApplication.platformName() == "offscreen":
            await _refuse(window, error, closed)
            return 1
        if not await _offer_recovery(window, error):
            return 1
        link = StudioLink(window.folder)
    workbench = Workbench(window, link)
    _report_faults(workbench.status.say)
    try:
        await workbench.start()
        tune_interpreter()
        QApplication.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        if window.isVisible():
            await closed.wait()
        await workbench.stop()
    finally:
        await link.close()
    return 0


async def _failure_to_open(link: StudioLink) -> StudioError | None:
    try:
        await link.opened()
    except Exception as error:
        await link.close()
        return explain(error)
    return None


async def _offer_recovery(window: MainWindow, error: DatabaseDamaged) -> bool:
    from mediastudio.ui.shell.recovery_dialog import RecoveryDialog
    from mediastudio.ui.widgets.dialogs import accepted

    print(f"{error.message} ({error.code})", file=sys.stderr)
    dialog = RecoveryDialog(window, window.folder, error.problem)
    window.closed.connect(dialog.close_with_window)
    return await accepted(dialog)


async def _refuse(window: MainWindow, error: StudioError, closed: asyncio.Event) -> None:
    print(f"{error.message} ({error.code})", file=sys.stderr)
    # A program started from a desktop menu has no terminal, so the window shows the error too.
    if not sys.stderr.isatty() and QApplication.platformName() != "offscreen":
        notice = EmptyState()
        window.setCentralWidget(notice)
        notice.say("warning-circle", "Media Studio cannot start", error.message, ("Close", window.close))
        QTimer.singleShot(READING_SECONDS * 1000, window, window.close)
        await closed.wait()


def _report_faults(say: Callable[[str], None]) -> None:
    def hook(_type: type[BaseException], error: BaseException, _traceback: TracebackType | None) -> None:
        log.error("Fault in the window", exc_info=error)
        say(explain(error).message)

    sys.excepthook = hook


def _close_on_signals(window: MainWindow, stack: contextlib.ExitStack) -> None:
    """Python handles a signal only when it next runs, so a socket wakes it from Qt's loop."""
    reader, writer = (stack.enter_context(end) for end in socket.socketpair())
    writer.setblocking(False)
    stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writer.fileno()))
    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, window)
    notifier.activated.connect(lambda: reader.recv(64))
    stack.callback(notifier.setEnabled, False)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window, window.close))
