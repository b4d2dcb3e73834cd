"""Handing freed memory back to the system, which glibc does not do by itself.

It keeps a heap for each of many threads, and shrinks one only from its end. The frames of each render and
preview leave holes in another heap, so the window would grow by hundreds of megabytes that nothing uses.
"""

import platform
import threading

from PySide6.QtCore import QObject, QTimer

from mediastudio.ui.players.audio_focus import is_anything_playing

_USUAL_MILLISECONDS = 10_000
_RETRY_MILLISECONDS = 200


def keep_returning_free_memory(parent: QObject | None) -> None:
    if platform.libc_ver()[0] == "glibc":
        timer = QTimer(parent, interval=_USUAL_MILLISECONDS)
        timer.timeout.connect(lambda: timer.setInterval(return_free_memory_unless_playing()))
        timer.start()


def return_free_memory_unless_playing() -> int:
    """Returns the milliseconds until the next try.

    The work holds each heap's lock in turn, so it keeps off the window's thread, and would stall a video.
    """
    if is_anything_playing():
        return _RETRY_MILLISECONDS
    threading.Thread(target=return_free_memory, name="trim").start()
    return _USUAL_MILLISECONDS


def return_free_memory() -> None:
    import ctypes  # Start-up does not need it.

    ctypes.CDLL(None).malloc_trim(0)
