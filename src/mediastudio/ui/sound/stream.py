"""Sound on its way to the speaker, with the clock that says how much of it has been heard."""

import itertools
import threading
import time
from collections.abc import Generator
from contextlib import closing

from mediastudio.errors import explain
from mediastudio.ui.sound.child import STALL_SECONDS
from mediastudio.ui.sound.clock import Clock
from mediastudio.ui.sound.messages import RATE, SPEAKER_FRAME_BYTES, Played
from mediastudio.ui.sound.output import SpeakerConnection, sound_output
from mediastudio.ui.workers import start_worker

Blocks = Generator[bytes, None, None]  # Samples as the speaker takes them. An empty block means "not yet".

_AHEAD_SECONDS = 1.5  # How much is decoded before it is due.
_COAST_SECONDS = 0.25  # How far the clock goes on without word from the speaker.
_REST_SECONDS = 0.03
# The device still holds this much when it has taken the last sample, and closing it would cut that off.
_TAIL_SECONDS = 0.125


class SoundStream:
    """Decodes its blocks on a thread of its own, and plays them once it is started.

    Without a speaker, or muted, it keeps time in silence. When a speaker is back, it is heard again from the
    place that it has reached.
    """

    def __init__(self, blocks: Blocks, is_muted: bool, least_seconds: float = 0) -> None:
        """Silence follows blocks that end or fail before `least_seconds`."""
        self._least_seconds = least_seconds
        self.clock = Clock()
        self.is_muted = is_muted
        self.is_over = False
        self.problem = ""  # Why the blocks ended early.
        self._lock = threading.Lock()
        self._wake = threading.Event()
        self.is_started = False
        self._unheard = bytearray()  # Kept until it is heard, since another process may have to play it.
        self._decoded_frames = 0
        self._connection: SpeakerConnection | None = None
        self._number = 0  # What the connection calls this stream.
        self._joined_frame = 0  # The frame at which the connection took over.
        self._played_frame = 0
        self._moved_at = 0.0
        start_worker("sound", lambda: self._run(blocks), self.stop)

    def start(self) -> None:
        self.is_started = True
        self.wake()

    def pause(self) -> None:
        """`start` goes on from the same sample."""
        with self._lock:
            self.is_started = False
            self._leave_speaker()
            self.clock.hold()

    def wake(self) -> None:
        """Says that a block which was awaited is ready."""
        self._wake.set()

    def stop(self) -> None:
        with self._lock:
            self.is_over = True
            self._leave_speaker()
            self.clock.hold()
        self.wake()

    @property
    def _decoded_seconds(self) -> float:
        return self._decoded_frames / RATE

    def _run(self, blocks: Blocks) -> None:
        with closing(blocks):
            remaining = itertools.chain(self._until_trouble(blocks), self._closing_silence())
            while not self.is_over:
                self._wake.clear()
                with self._lock:
                    self._steer()
                is_full = self._decoded_seconds - self.clock.seconds > _AHEAD_SECONDS
                block = b"" if is_full else next(remaining, None)
                if block is None and self.clock.seconds >= self._decoded_seconds:
                    self.stop()
                with self._lock:
                    self._add(block or b"")
                if not block and not self.is_over:
                    self._wake.wait(_REST_SECONDS if self.is_started else None)

    def _until_trouble(self, blocks: Blocks) -> Blocks:
        try:
            yield from blocks
        except Exception as error:
            self.problem = explain(error).message

    def _closing_silence(self) -> Blocks:
        end = max(self._decoded_seconds, self._least_seconds) + _TAIL_SECONDS
        while (missing := min(end - self._decoded_seconds, _AHEAD_SECONDS / 4)) * RATE >= 1:
            yield bytes(int(missing * RATE) * SPEAKER_FRAME_BYTES)

    def _add(self, block: bytes) -> None:
        if self._played_frame >= self._decoded_frames:  # The speaker had nothing to play, so it is not late.
            self._moved_at = time.monotonic()
        self._unheard += block
        self._decoded_frames += len(block) // SPEAKER_FRAME_BYTES
        if block and self._connection:
            self._connection.play(self._number, block)
        unheard_frames = max(0, self._decoded_frames - round(self.clock.seconds * RATE))
        del self._unheard[: max(0, len(self._unheard) - unheard_frames * SPEAKER_FRAME_BYTES)]

    def _steer(self) -> None:
        """Keeps the stream on the speaker if there is one, and on its own clock if there is none."""
        if self.is_over or not self.is_started:
            return
        if self._connection and time.monotonic() - self._moved_at > STALL_SECONDS:
            sound_output.report_hang(self._connection)
        connection = None if self.is_muted else sound_output.connect()
        if connection is not self._connection:
            self._leave_speaker()
            if connection:
                self._join_speaker(connection)
        if connection is None and (self.is_muted or sound_output.is_lost):
            self.clock.run(limit=self._decoded_seconds)
        elif connection is None:
            self.clock.hold()  # A speaker is about to be ready, and no word should be missed.

    def _join_speaker(self, connection: SpeakerConnection) -> None:
        self.clock.hold()
        self._connection = connection
        self._joined_frame = self._decoded_frames - len(self._unheard) // SPEAKER_FRAME_BYTES
        self._played_frame = self._joined_frame
        self._moved_at = time.monotonic()
        self._number = connection.start_stream(self._on_played)
        connection.play(self._number, bytes(self._unheard))

    def _leave_speaker(self) -> None:
        if self._connection:
            self._connection.stop_stream(self._number)
        self._connection = None

    def _on_played(self, report: Played) -> None:
        with self._lock:
            if self._connection and report.stream == self._number:
                self._played_frame = self._joined_frame + report.frames
                self._moved_at = time.monotonic()
                heard = self._played_frame / RATE
                self.clock.follow(heard, report.at, limit=min(heard + _COAST_SECONDS, self._decoded_seconds))
