"""Recording to a WAV file."""

import time
import wave
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtMultimedia import QAudioDevice, QAudioSource

from mediastudio.errors import explain
from mediastudio.ui.players.devices import RATE, STALL_SECONDS, in_sound_thread, sample_format

LONGEST_SECONDS = 600


class Recording:
    """It starts at once. Whatever ends it, the file has what was heard until then."""

    def __init__(self, device: QAudioDevice, path: Path) -> None:
        self.path, self.seconds, self.trouble = path, 0.0, ""
        self._peak, self._is_stopped = 0.0, False
        self._thread = in_sound_thread(lambda wait: self._run(device, wait))

    @property
    def is_over(self) -> bool:
        return not self._thread.is_alive()

    def take_peak(self) -> float:
        """Since the last call, from 0 to 1."""
        peak, self._peak = self._peak, 0
        return peak

    def stop(self) -> None:
        self._is_stopped = True

    def _run(self, device: QAudioDevice, wait: Callable[[float], None]) -> None:
        source = QAudioSource(device, sample_format())
        source.setBufferSize(2 * RATE)
        try:
            with self.path.open("wb") as file, wave.open(file, "wb") as sound:
                sound.setparams((1, 2, RATE, 0, "NONE", ""))
                self._listen(source, sound, wait)
        except OSError as error:
            self.trouble = explain(error).message
        finally:
            source.reset()

    def _listen(self, source: QAudioSource, sound: wave.Wave_write, wait: Callable[[float], None]) -> None:
        line, heard_at = source.start(), time.monotonic()
        while not self._is_stopped and self.seconds < LONGEST_SECONDS:
            wait(4)
            if line is None or source.error().value or time.monotonic() - heard_at > STALL_SECONDS:
                self.trouble = "The microphone has stopped, or another program holds it."
                return
            if block := bytes(line.readAll().data()):
                sound.writeframes(block)
                self._peak = max(self._peak, np.abs(np.frombuffer(block, np.int16) / 32767).max())
                self.seconds, heard_at = sound.tell() / RATE, time.monotonic()
