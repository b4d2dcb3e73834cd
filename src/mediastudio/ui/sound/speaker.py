"""Plays cues one after another without a gap, each at its own gain, and while later ones are being made."""

import itertools
from collections.abc import Hashable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from mediastudio.ui.players.audio_focus import take_floor
from mediastudio.ui.sound.child import Child
from mediastudio.voices.sound_cue import SoundCue

_numbers = itertools.count()


class CueStream:
    """Cues can be put in from any thread."""

    def __init__(self, name: Hashable, child: Child) -> None:
        self.name = name
        self.number = next(_numbers)
        self._child = child
        self.place = -1
        self.seconds = 0.0
        self.is_over = False
        self.trouble = ""
        child.send((self.number, "start"), is_new_work=True)

    def put(self, cue: SoundCue) -> bool:
        """False once nobody is listening."""
        if not self.is_over:
            self._child.send((self.number, cue))
        return not self.is_over

    def close(self) -> None:
        """It ends after the cues that it has."""
        self._child.send((self.number, "close"))

    def stop(self) -> None:
        self.is_over = True
        self._child.send((self.number, "stop"))


class Speaker(QObject):
    moved = Signal()  # It has started, gone on or stopped.
    troubled = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.playing: CueStream | None = None
        self._child = Child("playing", self._on_message)
        self._clock = QTimer(self, interval=60)
        self._clock.timeout.connect(self._look)

    def play(self, name: Hashable, cue: SoundCue) -> None:
        (playback := self.start(name)).put(cue)
        playback.close()

    def start(self, name: Hashable) -> CueStream:
        """`name` lets a widget tell whether the sound is its own."""
        self.hold()
        if not self._child.is_alive:
            self._child = Child("playing", self._on_message)
        self.playing = playback = CueStream(name, self._child)
        take_floor(self)
        self._clock.start()
        self.moved.emit()
        return playback

    def seconds_into(self, name: Hashable) -> float | None:
        return self.playing.seconds if self.playing and self.playing.name == name else None

    def hold(self) -> None:
        if self.playing:
            self.playing.stop()
            self._look()

    def close(self) -> None:
        self.hold()
        self._child.kill()

    def _on_message(self, message: tuple[Any, ...]) -> None:
        playback = self.playing
        if playback is None or message[0] != playback.number:
            return
        if len(message) == 2:
            playback.trouble = message[1]
            playback.is_over = True
        else:
            _, playback.place, playback.seconds = message

    def _look(self) -> None:
        if (playback := self.playing) is None:
            return
        if self._child.has_failed and not playback.is_over:
            playback.trouble = "The sound device has gone away."
            playback.is_over = True
        if playback.trouble:
            self._child.kill()  # The next one connects afresh.
        if playback.is_over:
            self.playing = None
            self._clock.stop()
        self.moved.emit()
        if playback.trouble:
            self.troubled.emit(playback.trouble)
