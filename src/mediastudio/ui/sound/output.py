"""The program's one way to the speaker, which starts the speaker's process again when that has failed."""

import atexit
import itertools
import threading
import time
from collections.abc import Callable

from mediastudio.ui.sound.child import Child
from mediastudio.ui.sound.messages import Message, Played, PlaySamples, SpeakerReady, StartStream, StopStream

# Each try starts a process, so the wait between tries doubles from the first figure to the second.
_FIRST_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 6


class SpeakerConnection:
    """One process of the speaker. It plays one stream at a time, and any thread may call it."""

    def __init__(self) -> None:
        self.is_ready = False
        self.has_played = False
        self._lock = threading.Lock()
        self._numbers = itertools.count(1)
        self._stream = 0
        self._on_played: Callable[[Played], None] | None = None
        self._child = Child("sound.speaker", self._on_message)

    @property
    def has_failed(self) -> bool:
        """A process that is ready says nothing while it is idle. Its streams notice if it hangs."""
        return not self._child.is_alive if self.is_ready else self._child.has_failed

    def start_stream(self, on_played: Callable[[Played], None]) -> int:
        """Returns the stream's number. `on_played` is called on another thread."""
        with self._lock:
            self._stream = next(self._numbers)
            self._on_played = on_played
            self._child.send(StartStream(self._stream))
            return self._stream

    def play(self, stream: int, samples: bytes) -> None:
        with self._lock:
            if stream == self._stream:
                self._child.send(PlaySamples(samples))

    def stop_stream(self, stream: int) -> None:
        with self._lock:
            if stream == self._stream:
                self._on_played = None
                self._child.send(StopStream())

    def close(self) -> None:
        self._child.kill()

    def _on_message(self, message: Message) -> None:
        if isinstance(message, SpeakerReady):
            self.is_ready = True
        elif isinstance(message, Played):
            self.has_played = True
            if on_played := self._on_played:
                on_played(message)


class SoundOutput:
    """It has no thread or timer. It tries to connect only for as long as someone keeps calling `connect`."""

    def __init__(self) -> None:
        self.is_lost = False  # Whether the sound has failed, and has not come back since.
        self._lock = threading.Lock()
        self._connection: SpeakerConnection | None = None
        self._is_second_try = False
        self._retry_seconds = _FIRST_RETRY_SECONDS
        self._retry_at = 0.0

    def connect(self) -> SpeakerConnection | None:
        """The connection, or None until there is one that works. This never waits."""
        with self._lock:
            if self._connection and self._connection.has_failed:
                # The server may have been replaced, so a process that did work gets a successor unremarked.
                may_be_stale = self._connection.has_played or not self._is_second_try
                self._drop_connection(is_lost=not (self._connection.is_ready and may_be_stale))
            if self._connection is None and time.monotonic() >= self._retry_at:
                self._connection = SpeakerConnection()
            if self._connection is None or not self._connection.is_ready:
                return None
            self.is_lost = False
            if self._connection.has_played:
                self._retry_seconds = _FIRST_RETRY_SECONDS
            return self._connection

    def retry_now(self) -> None:
        """The person has pressed Play, perhaps because they have just mended the sound."""
        with self._lock:
            self._retry_at = 0
            self._retry_seconds = _FIRST_RETRY_SECONDS

    def report_hang(self, connection: SpeakerConnection) -> None:
        with self._lock:
            if connection is self._connection:
                self._drop_connection(is_lost=True)

    def close(self) -> None:
        """Ends the process and forgets its troubles. The next `connect` starts afresh."""
        with self._lock:
            self._drop_connection(is_lost=False)
            self._is_second_try = False
        self.retry_now()

    def _drop_connection(self, is_lost: bool) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
        self._is_second_try = True
        self.is_lost = is_lost
        if is_lost:
            self._retry_at = time.monotonic() + self._retry_seconds
            self._retry_seconds = min(2 * self._retry_seconds, _LONGEST_RETRY_SECONDS)


sound_output = SoundOutput()
atexit.register(sound_output.close)  # A process that a hung server holds cannot leave by itself.
