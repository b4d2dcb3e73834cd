"""How the program starts itself: from a checkout, an installed package or a bundle, on any platform."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any, BinaryIO

from mediastudio.installation import is_bundle

CHILD_OPTION = "--child"
# Each has a `main`. A bundle has no `python -m`, so they are started through the program's own command.
CHILDREN = {
    "local.worker": "mediastudio.backends.local.worker",
    "sound.speaker": "mediastudio.ui.sound.speaker_process",
    "sound.microphone": "mediastudio.ui.sound.microphone_process",
    "snapshot": "mediastudio.store.snapshots",
    "diagnose": "mediastudio.ui.diagnose",
}

# Options for `Popen`. On Windows, a window's child would otherwise open a console of its own.
if sys.platform == "win32":
    UNSEEN: dict[str, Any] = {"creationflags": subprocess.CREATE_NO_WINDOW}
    DETACHED: dict[str, Any] = {
        "creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    }
else:
    UNSEEN: dict[str, Any] = {}
    DETACHED: dict[str, Any] = {"start_new_session": True}


def own_command(*arguments: str) -> list[str]:
    """The command line that runs `mediastudio ARGUMENTS` from this very installation."""
    # Windows has each program twice, and the one that opens no console may have no standard streams.
    program = Path(sys.executable)
    with_console = {"pythonw.exe": "python.exe", "media studio.exe": "mediastudio.exe"}
    program = program.with_name(with_console.get(program.name.lower(), program.name))
    # -P keeps modules in the caller's folder from shadowing ours.
    return [str(program), *([] if is_bundle() else ["-P", "-m", "mediastudio"]), *arguments]


def child_command(name: str, *arguments: str) -> list[str]:
    """`name` is one of `CHILDREN`."""
    return own_command(CHILD_OPTION, name, *arguments)


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """In a child, the pipes from and to its parent, moved out of any library's reach.

    What a library prints then goes to stderr. And on Windows, loading one looks at stdin, which would hang
    for as long as a thread is waiting to read it.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches us too, but it is the parent's to handle.
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(sys.stderr.fileno(), 1)
    return pipes


def lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, subprocess.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(5)
