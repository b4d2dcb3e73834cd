"""Plays speech cue after cue without a gap, each at its own gain, while later cues are still being made."""

import bisect
import collections
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from mediastudio.ui.players.player import Player
from mediastudio.ui.sound.messages import RATE, SPEAKER_CHANNELS
from mediastudio.ui.sound.output import sound_output
from mediastudio.ui.sound.stream import Blocks
from mediastudio.voices.sound_cue import SoundCue


class _CueStart(NamedTuple):
    stream_seconds: float
    place: int
    line_seconds: float


class CueStream:
    """Cues can be put in from any thread."""

    def __init__(self, name: Hashable, player: Player) -> None:
        self.name = name
        self.place = -1  # The line that is being heard.
        self.last_place = -1  # The line of the latest cue.
        self.seconds = 0.0  # How far into that line it is.
        self._cues: collections.deque[SoundCue | None] = collections.deque()
        self._starts = [_CueStart(stream_seconds=0, place=-1, line_seconds=0)]
        self._sound = player.play_live(self._blocks())

    def put(self, cue: SoundCue) -> bool:
        """Returns False once nobody is listening."""
        self._cues.append(cue)
        self.last_place = cue.place
        self._sound.wake()
        return not self._sound.is_over

    def close(self) -> None:
        """The stream ends after the cues that it has."""
        self._cues.append(None)

    def follow(self, heard: float) -> None:
        start = self._starts[bisect.bisect(self._starts, heard, key=lambda start: start.stream_seconds) - 1]
        self.place = start.place
        self.seconds = start.line_seconds + heard - start.stream_seconds

    def _blocks(self) -> Blocks:
        frames = 0
        while True:
            while not self._cues:
                yield b""
            if (cue := self._cues.popleft()) is None:
                return
            self._starts.append(
                _CueStart(stream_seconds=frames / RATE, place=cue.place, line_seconds=cue.start)
            )
            for block in cue.blocks(RATE):
                frames += len(block)
                if len(block):
                    yield np.clip(block, -1, 1, dtype=np.float32).repeat(SPEAKER_CHANNELS).tobytes()


class Speaker(QObject):
    """The player of the Voices workspace, which all of its lists share."""

    moved = Signal()  # It has started, gone on or stopped.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.playing: CueStream | None = None
        self.player = Player(self)
        self.player.position_changed.connect(self._follow)
        self.player.playing_changed.connect(self._on_playing)
        sound_output.connect()  # The speaker's process is then ready before anyone waits for it.

    def play(self, name: Hashable, cue: SoundCue) -> None:
        stream = self.start(name)
        stream.put(cue)
        stream.close()

    def start(self, name: Hashable) -> CueStream:
        """`name` lets a widget tell whether the sound is its own."""
        self.playing = stream = CueStream(name, self.player)
        self.moved.emit()
        return stream

    def seconds_into(self, name: Hashable) -> float | None:
        return self.playing.seconds if self.playing and self.playing.name == name else None

    def hold(self) -> None:
        self.player.pause()

    def _follow(self, heard: float) -> None:
        if self.playing:
            self.playing.follow(heard)
            self.moved.emit()

    def _on_playing(self, is_playing: bool) -> None:
        if not is_playing:
            self.playing = None
            self.moved.emit()
