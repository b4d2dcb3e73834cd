"""Recording to a WAV file."""

from pathlib import Path

from mediastudio.ui.sound.child import Child


class Recording:
    """It starts at once. Whatever ends it, the file has what was heard until then."""

    def __init__(self, device_id: bytes, path: Path) -> None:
        self.path = path
        self.seconds = 0.0
        self.is_whole = False
        self._peak = 0.0
        self._child = Child("recording", self._on_message)
        self._child.send((device_id, path))

    @property
    def is_over(self) -> bool:
        return self.is_whole or self._child.has_failed

    def take_peak(self) -> float:
        """Since the last call, from 0 to 1."""
        peak = self._peak
        self._peak = 0
        return peak

    def stop(self) -> None:
        self._child.send("stop")

    def close(self) -> None:
        self._child.kill()

    def _on_message(self, message: tuple[float, ...]) -> None:
        if message:
            self.seconds = message[0]
            self._peak = max(self._peak, message[1])
        else:
            self.is_whole = True
