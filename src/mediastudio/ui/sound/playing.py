"""The speaker's process.

It is sent `(number, what)`: `start`, then cues, then `close` or `stop`. It answers `(number, line, seconds)`
as it plays, and at the end `(number, trouble)`.
"""

import collections
import time
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QCoreApplication
from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices

from mediastudio.errors import StudioError, explain
from mediastudio.ui.sound.child import STALL_SECONDS, Parent
from mediastudio.ui.sound.samples import RATE, sample_format
from mediastudio.voices.sound_cue import SoundCue

BYTES_A_SECOND = 4 * RATE
BUFFER_BYTES = BYTES_A_SECOND // 2
REPORT_SECONDS = 0.06

_TAIL = bytes(BYTES_A_SECOND // 8)  # The device still holds this much when our own buffer is empty.


class Playing:
    def __init__(self, parent: Parent, number: int) -> None:
        self._parent = parent
        self._number = number
        self._cues: collections.deque[SoundCue | str] = collections.deque()
        self._starts: collections.deque[tuple[int, int, float]] = collections.deque([(0, -1, 0)])
        self._written = 0
        self._reported_at = 0.0
        self._is_stopped = False

    def run(self) -> None:
        self._take_messages(0)
        if self._is_stopped:  # It was passed while the last was ending.
            return
        if (device := QMediaDevices.defaultAudioOutput()).isNull():
            raise StudioError("no_sound_device", "There is no sound device, so nothing can be played.")
        sink = QAudioSink(device, sample_format(QAudioFormat.SampleFormat.Float))
        sink.setBufferSize(BUFFER_BYTES)
        try:
            self._play(sink)
        finally:
            sink.reset()

    def _play(self, sink: QAudioSink) -> None:
        sound = self._sound()
        line = sink.start()
        pending: bytes | None = b""
        moved_at = time.monotonic()
        unplayed = 0
        while not self._is_stopped and (pending is not None or unplayed):
            if line is None or sink.error().value or time.monotonic() - moved_at > STALL_SECONDS:
                raise StudioError("no_sound_device", "The sound device has gone away.")
            pending = pending or next(sound, None)
            taken = max(0, line.write(pending)) if pending else 0
            pending = pending and pending[taken:]
            self._written = self._written + taken
            before = unplayed
            unplayed = sink.bufferSize() - sink.bytesFree()
            moved_at = time.monotonic() if taken or unplayed != before or not unplayed else moved_at
            self._report(self._written - unplayed)
            self._take_messages(0 if taken and not pending else REPORT_SECONDS)

    def _take_messages(self, seconds: float) -> None:
        QCoreApplication.processEvents()
        for number, what in self._parent.messages(seconds):
            if number == self._number and what == "stop":
                self._is_stopped = True
                return
            if number == self._number:
                self._cues.append(what)

    def _sound(self) -> Iterator[bytes]:
        """Empty while it waits for a cue."""
        while True:
            if not self._cues:
                yield b""
            elif isinstance(cue := self._cues.popleft(), SoundCue):
                self._starts.append((self._written, cue.place, cue.start))
                for block in filter(len, cue.blocks(RATE)):
                    yield np.clip(block, -1, 1, dtype=np.float32).tobytes()
            else:
                yield _TAIL
                return

    def _report(self, played: int) -> None:
        while len(self._starts) > 1 and self._starts[1][0] <= played:
            self._starts.popleft()
        if time.monotonic() - self._reported_at >= REPORT_SECONDS:
            written, place, start = self._starts[0]
            self._parent.send(self._number, place, start + max(0, played - written) / BYTES_A_SECOND)
            self._reported_at = time.monotonic()


def main() -> None:
    parent = Parent()
    _application = QCoreApplication([])
    QMediaDevices.defaultAudioOutput()  # Which connects to the server, before anyone is waiting.
    parent.send(None, "")  # It is ready, so from now on a silence means trouble.
    while True:
        number, what = parent.inbox.get()
        if what != "start":
            continue
        try:
            Playing(parent, number).run()
        except (StudioError, OSError) as fault:
            parent.send(number, explain(fault).message)
        else:
            parent.send(number, "")
