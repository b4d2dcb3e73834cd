"""A timeline's sound as the speaker takes it: at any speed with its own pitch, and at its loudness.

The decoders are imported inside the functions that run on a worker's thread.
"""

import math
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from mediastudio.errors import StudioError
from mediastudio.timeline.model import Timeline
from mediastudio.ui.sound.messages import RATE, SPEAKER_CHANNELS
from mediastudio.ui.sound.stream import Blocks
from mediastudio.ui.workers import start_worker

if TYPE_CHECKING:
    from mediastudio.media.audio import Samples

_SETTLING_SECONDS = 0.5  # The loudness is not measured while edits follow each other faster than this.


class TimelineSound:
    """Measuring loudness decodes the whole mix, so until that is done it plays at the last gain found."""

    def __init__(self, timeline: Timeline, earlier: "TimelineSound | None") -> None:
        self._wanted = timeline
        self._playable = replace(timeline, loudness=None)
        self._closed = threading.Event()
        self._levelling_gain = 1.0
        if timeline.loudness is None:
            return
        if earlier:
            self._levelling_gain = earlier._levelling_gain
            self._playable = replace(self._playable, gain=timeline.gain * self._levelling_gain)
        start_worker("loudness", self._level, self.close)

    def is_of(self, timeline: Timeline) -> bool:
        """Whether that timeline sounds the same as this one's."""
        ours = self._wanted
        return (
            ours.sounds == timeline.sounds
            and ours.duration == timeline.duration
            and ours.channels == timeline.channels
            and (ours.loudness, ours.gain, ours.ceiling)
            == (timeline.loudness, timeline.gain, timeline.ceiling)
        )

    def blocks(self, start: float, end: float, speed: float) -> Blocks:
        from mediastudio.media.tempo import at_speed

        samples = self._samples_between(start, end)
        for block in samples if speed == 1 else at_speed(samples, RATE, speed):
            yield block.tobytes()

    def close(self) -> None:
        self._closed.set()

    def _samples_between(self, start: float, end: float) -> Iterator["Samples"]:
        from mediastudio.timeline.mixer import mixed_sound

        done = round(start * RATE)
        stop = end if end == math.inf else round(end * RATE)
        playing = None
        while done < stop:
            if playing is not self._playable:
                playing = self._playable
                channels = min(playing.channels, SPEAKER_CHANNELS)
                mix = mixed_sound(replace(playing, sound_rate=RATE, channels=channels), done / RATE)
            if (block := next(mix, None)) is None:
                return
            yield block[: int(min(len(block), stop - done))].repeat(SPEAKER_CHANNELS // channels, axis=1)
            done += len(block)

    def _level(self) -> None:
        from mediastudio.timeline.mixer import levelled

        def stop_if_closed(_done: float) -> None:
            if self._closed.is_set():
                raise InterruptedError

        if self._closed.wait(_SETTLING_SECONDS):
            return
        with suppress(StudioError, OSError):  # Playing reports a source that cannot be read.
            self._playable = levelled(self._wanted, stop_if_closed).timeline
            self._levelling_gain = self._playable.gain / self._wanted.gain if self._wanted.gain else 1
