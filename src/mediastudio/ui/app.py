"""Opening the window. It paints first, and everything else is imported after that."""

import gc
import sys

from mediastudio.folders import DataFolder
from mediastudio.ui.diagnose import has_display


def run_window() -> int:
    gc.disable()  # Start-up makes many objects and little garbage. It is on again once the form is up.
    if not has_display():
        return _refuse("There is no display, so the window cannot open. `mediastudio --help` lists commands.")
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        return _refuse(
            f"Qt does not load: {error}. On Debian and Ubuntu, scripts/run installs its libraries."
        )
    from mediastudio.ui.shell.window import MainWindow

    app = QApplication(["mediastudio"])
    app.setApplicationDisplayName("Media Studio")
    app.setDesktopFileName("mediastudio")
    window = MainWindow(DataFolder.from_environment())
    window.show_and_paint()

    from mediastudio.ui.shell.lifetime import run_until_closed

    return run_until_closed(app, window)


def _refuse(message: str) -> int:
    print(message, file=sys.stderr)
    return 1
