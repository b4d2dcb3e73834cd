"""The notice that there is no sound, which leaves by itself when the sound is back."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from mediastudio.ui.sound.output import sound_output

NO_SOUND = "There is no sound device, so this plays silently. The sound returns as soon as there is one."

_LOOK_MILLISECONDS = 200
# Looking for a device starts a process now and then, so it ends this long after the last sound was wanted.
_PATIENCE_SECONDS = 120


class SoundNotice(QObject):
    changed = Signal(str)  # The notice, or nothing when it leaves.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.text = ""
        self._wanted_at = 0.0
        self._timer = QTimer(self, interval=_LOOK_MILLISECONDS)
        self._timer.timeout.connect(self._look_for_device)

    def sound_is_wanted(self) -> None:
        """A player calls this again and again while it has sound to play."""
        self._wanted_at = time.monotonic()
        self._say(NO_SOUND if sound_output.is_lost else "")

    def clear(self) -> None:
        self._say("")

    def _look_for_device(self) -> None:
        if time.monotonic() - self._wanted_at > _PATIENCE_SECONDS or sound_output.connect():
            self.clear()

    def _say(self, text: str) -> None:
        if text == self.text:
            return
        self.text = text
        if text:
            self._timer.start()
        else:
            self._timer.stop()
        self.changed.emit(text)
