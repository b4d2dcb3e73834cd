"""What playing and recording share. Each runs in a thread, so a sound server that hangs stops no paint."""

import threading
import time
from collections.abc import Callable

from PySide6.QtCore import QEventLoop
from PySide6.QtMultimedia import QAudioFormat

RATE = 48_000
STALL_SECONDS = 3  # A device that takes or gives nothing for this long has gone.

_TICK = 0.005


def sample_format() -> QAudioFormat:
    wanted = QAudioFormat()
    wanted.setSampleRate(RATE)
    wanted.setChannelCount(1)
    wanted.setSampleFormat(QAudioFormat.SampleFormat.Int16)
    return wanted


def in_sound_thread(work: Callable[[Callable[[float], None]], None]) -> threading.Thread:
    """`work` is given a way to wait some ticks, during which its device's events are delivered."""

    def run() -> None:
        loop = QEventLoop()

        def wait(ticks: float) -> None:
            time.sleep(ticks * _TICK)
            loop.processEvents()

        work(wait)

    (thread := threading.Thread(target=run, name="sound", daemon=True)).start()
    return thread
