"""Opening the window. It paints first, and everything else is imported after that."""

import builtins
import gc
import sys

from mediastudio.folders import DataFolder
from mediastudio.installation import qt_advice


def run_window() -> int:
    # Start-up makes many objects and little garbage. `tune_interpreter` turns collection on again.
    gc.disable()
    folder = DataFolder.from_environment()
    try:
        from PySide6.QtCore import QLockFile
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        return _refuse(f"Qt does not load: {error}. {qt_advice()}")
    _drop_qt_import_hook()
    # The lock only hints that another window is open. Asking that window every time would delay the first
    # paint.
    window_lock = QLockFile(str(folder.window_lock))
    window_lock.setStaleLockTime(0)
    if not window_lock.tryLock(0) and folder.owner_card.exists() and _raise_running_window(folder):
        return 0
    from mediastudio.ui.shell.window import MainWindow

    app = QApplication(["mediastudio"])
    app.setApplicationDisplayName("Media Studio")
    app.setDesktopFileName("mediastudio")
    window = MainWindow(folder)
    window.show_and_paint()

    from mediastudio.ui.shell.lifetime import run_until_closed

    return run_until_closed(app, window)


def _drop_qt_import_hook() -> None:
    """PySide reads the source of every module imported after it, for a `__feature__` that we never use."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def _raise_running_window(folder: DataFolder) -> bool:
    import asyncio

    from mediastudio.ipc.guest import raise_window

    return asyncio.run(raise_window(folder))


def _refuse(message: str) -> int:
    print(message, file=sys.stderr)
    return 1
