"""Plays cues one after another without a gap, each at its own gain, and while later ones are being made."""

import collections
import functools
import queue
import threading
import time
from collections.abc import Callable, Hashable, Iterator

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtMultimedia import QAudioDevice, QAudioSink, QMediaDevices

from mediastudio.errors import StudioError, explain
from mediastudio.ui.players.devices import RATE, STALL_SECONDS, in_sound_thread, sample_format
from mediastudio.ui.players.floor import take_floor
from mediastudio.voices.cue import Cue

BUFFER_BYTES = RATE  # Half a second, which outlasts any wait for the interpreter.
NO_DEVICE = "There is no sound device, so nothing can be played."
_GONE = "The sound device has gone away."
_TAIL = bytes(RATE // 4)  # The device still holds this much when our own buffer is empty.


class Playback:
    """Cues can be put in from any thread."""

    def __init__(self, name: Hashable) -> None:
        self.name, self.place, self.seconds = name, -1, 0.0
        self.is_over, self.trouble = False, ""
        self._cues: queue.SimpleQueue[Cue | None] = queue.SimpleQueue()
        self._written = 0  # Bytes.
        self._starts: collections.deque[tuple[int, int, float]] = collections.deque()

    def put(self, cue: Cue) -> None:
        self._cues.put(cue)

    def close(self) -> None:
        """It ends after the cues that it has."""
        self._cues.put(None)

    def run(self, device: QAudioDevice, turn: threading.Lock, wait: Callable[[float], None]) -> None:
        # The turn keeps this from overlapping the last sound, and skips those that were stopped meanwhile.
        has_turn = turn.acquire(timeout=STALL_SECONDS)
        try:
            if not self.is_over:
                self._play(QAudioSink(device, sample_format()), wait)
        except (StudioError, OSError) as error:
            self.trouble = explain(error).message
        finally:
            self.is_over = True
            if has_turn:
                turn.release()

    def _play(self, sink: QAudioSink, wait: Callable[[float], None]) -> None:
        sink.setBufferSize(BUFFER_BYTES)
        sound, line = self._sound(), sink.start()
        pending: bytes | None = b""
        moved_at, unplayed = time.monotonic(), 0
        try:
            while not self.is_over and (pending is not None or unplayed):
                if line is None or sink.error().value or time.monotonic() - moved_at > STALL_SECONDS:
                    raise StudioError("no_sound_device", _GONE)
                pending = pending or next(sound, None)
                taken = max(0, line.write(pending)) if pending else 0
                pending, self._written = pending and pending[taken:], self._written + taken
                before, unplayed = unplayed, sink.bufferSize() - sink.bytesFree()
                moved_at = time.monotonic() if taken or unplayed != before or not unplayed else moved_at
                self._locate(self._written - unplayed)
                wait(0 if taken and not pending else 6 if unplayed > BUFFER_BYTES // 2 else 0.6)
        finally:
            sink.reset()

    def _sound(self) -> Iterator[bytes]:
        """Empty while it waits for a cue."""
        while True:
            if self._cues.empty():
                yield b""
            elif cue := self._cues.get():
                self._starts.append((self._written, cue.place, cue.start))
                for block in cue.blocks(RATE):
                    yield (np.clip(block, -1, 1) * 32767).astype(np.int16).tobytes()
            else:
                yield _TAIL
                return

    def _locate(self, played: int) -> None:
        while len(self._starts) > 1 and self._starts[1][0] <= played:
            self._starts.popleft()
        if self._starts:
            written, self.place, start = self._starts[0]
            self.seconds = start + max(0, played - written) / 2 / RATE


class Speaker(QObject):
    moved = Signal()  # It has started, gone on or stopped.
    troubled = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.playing: Playback | None = None
        self._turn, self._devices = threading.Lock(), QMediaDevices(self)
        self._thread: threading.Thread | None = None
        self._clock = QTimer(self, interval=50)
        self._clock.timeout.connect(self._look)
        self._devices.defaultAudioOutput()  # The first call connects to the sound server, which is slow.

    def play(self, name: Hashable, cue: Cue) -> None:
        (playback := self.start(name)).put(cue)
        playback.close()

    def start(self, name: Hashable) -> Playback:
        """`name` lets a widget tell whether the sound is its own."""
        self.hold()
        playback = Playback(name)
        if (device := self._devices.defaultAudioOutput()).isNull():
            self.troubled.emit(NO_DEVICE)
            return playback
        self.playing = playback
        self._thread = in_sound_thread(functools.partial(playback.run, device, self._turn))
        take_floor(self)
        self._clock.start()
        self.moved.emit()
        return playback

    def seconds_into(self, name: Hashable) -> float | None:
        return self.playing.seconds if self.playing and self.playing.name == name else None

    def hold(self) -> None:
        if self.playing:
            self.playing.is_over = True
            self._look()

    def close(self) -> None:
        """Before the program ends, since Qt must outlive the device."""
        self.hold()
        if self._thread:
            self._thread.join(1)

    def _look(self) -> None:
        if (playback := self.playing) and playback.is_over:
            self.playing = None
            self._clock.stop()
            if playback.trouble:
                self.troubled.emit(playback.trouble)
        self.moved.emit()
