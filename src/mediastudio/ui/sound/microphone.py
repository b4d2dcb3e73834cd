"""Listing the microphones, and recording from one to a WAV file."""

import asyncio
from collections.abc import AsyncGenerator
from pathlib import Path

from mediastudio.ui.sound.child import Child
from mediastudio.ui.sound.messages import (
    Message,
    Microphones,
    Recorded,
    RecordingSaved,
    StartRecording,
    StopRecording,
)

_PROCESS = "sound.microphone"
_LOOK_SECONDS = 0.05
_RETRY_SECONDS = 3


async def watch_microphones() -> AsyncGenerator[dict[str, str], None]:
    """Yields the microphones' names by their ids, at first and at each change. The default comes first."""
    listed: dict[str, str] | None = None
    yielded: dict[str, str] | None = None

    def on_message(message: Message) -> None:
        nonlocal listed
        if isinstance(message, Microphones):
            listed = message.names

    while True:
        listed = None
        child = Child(_PROCESS, on_message)
        try:
            # With none listed there may be no sound server, and only a new process would find the next.
            while listed != {}:
                await asyncio.sleep(_LOOK_SECONDS)
                if child.has_failed:
                    listed = {}
                if listed is not None and listed != yielded:
                    yielded = listed
                    yield yielded
        finally:
            child.kill()
        await asyncio.sleep(_RETRY_SECONDS)


class Recording:
    """It starts at once. Whatever ends it, the file has what was heard until then."""

    def __init__(self, device_id: str, path: Path) -> None:
        self.path = path
        self.seconds = 0.0
        self.is_whole = False
        self._peak = 0.0
        self._child = Child(_PROCESS, self._on_message)
        self._child.send(StartRecording(device_id=device_id, path=str(path)))

    @property
    def is_over(self) -> bool:
        return self.is_whole or self._child.has_failed

    def take_peak(self) -> float:
        """The peak since the last call, from 0 to 1."""
        peak = self._peak
        self._peak = 0
        return peak

    def stop(self) -> None:
        self._child.send(StopRecording())

    def close(self) -> None:
        self._child.kill()

    def _on_message(self, message: Message) -> None:
        if isinstance(message, Recorded):
            self.seconds = message.seconds
            self._peak = max(self._peak, message.peak)
        elif isinstance(message, RecordingSaved):
            self.is_whole = True
