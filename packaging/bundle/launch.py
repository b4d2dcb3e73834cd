"""Where the bundle starts."""

import multiprocessing
import os

from mediastudio.__main__ import main


def restore_environment() -> None:
    """A browser or a file manager that we open must load the system's libraries, and not ours."""
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # So our own children find ours afresh.
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original


multiprocessing.freeze_support()  # A library's lock can start a helper process, which is this program.
restore_environment()
main()
