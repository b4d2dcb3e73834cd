"""Handing freed memory back to the system, which glibc does not do by itself.

It keeps a heap for each of many threads, and shrinks one only from its end. The frames of each render and
preview leave holes in another heap, so the window would grow by hundreds of megabytes that nothing uses.
"""

import platform
import threading

from PySide6.QtCore import QObject, QTimer

from mediastudio.ui.players.audio_focus import is_anything_playing

_TICK_MILLISECONDS = 10_000


def keep_returning_free_memory(parent: QObject | None) -> None:
    if platform.libc_ver()[0] == "glibc":
        timer = QTimer(parent, interval=_TICK_MILLISECONDS)
        timer.timeout.connect(return_free_memory_unless_playing)
        timer.start()


def return_free_memory_unless_playing() -> None:
    """It holds each heap's lock in turn, so it keeps off the window's thread, and would stall a video."""
    if not is_anything_playing():
        threading.Thread(target=return_free_memory, name="trim").start()


def return_free_memory() -> None:
    import ctypes  # Start-up does not need it.

    ctypes.CDLL(None).malloc_trim(0)
