"""The speaker's process. It plays the samples that it is sent, and reports how far it has come.

At any trouble with the device it exits, since only a new process can connect to the sound server again.
"""

import os
import time
from typing import NoReturn

from PySide6.QtCore import QCoreApplication
from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices

from mediastudio.ui.sound.audio_format import audio_format
from mediastudio.ui.sound.child import Parent
from mediastudio.ui.sound.messages import (
    RATE,
    SPEAKER_CHANNELS,
    SPEAKER_FRAME_BYTES,
    Loaded,
    Played,
    PlaySamples,
    SpeakerReady,
    StartStream,
    StopStream,
)

_BUFFER_BYTES = RATE // 2 * SPEAKER_FRAME_BYTES
_TRIAL_BYTES = RATE // 100 * SPEAKER_FRAME_BYTES
_STEP_SECONDS = 0.02


class Sink:
    """An open stream to the default device."""

    def __init__(self) -> None:
        device = QMediaDevices.defaultAudioOutput()
        if device.isNull():
            _leave()
        self.waiting = bytearray()
        self._written_bytes = 0
        self._sink = QAudioSink(device, audio_format(QAudioFormat.SampleFormat.Float, SPEAKER_CHANNELS))
        self._sink.setBufferSize(_BUFFER_BYTES)
        self._line = self._sink.start()

    def feed(self) -> int:
        """Hands over as much of `waiting` as fits. Returns the number of frames played so far."""
        QCoreApplication.processEvents()
        if self._line is None or self._sink.error().value:
            _leave()
        if block := bytes(self.waiting[: self._sink.bytesFree()]):
            taken = max(0, self._line.write(block))
            del self.waiting[:taken]
            self._written_bytes += taken
        unplayed_bytes = self._sink.bufferSize() - self._sink.bytesFree()
        return (self._written_bytes - unplayed_bytes) // SPEAKER_FRAME_BYTES

    def close(self) -> None:
        self._sink.reset()


def main() -> None:
    parent = Parent()
    _application = QCoreApplication([])
    parent.send(Loaded())
    _play_trial()
    parent.send(SpeakerReady())
    sink: Sink | None = None
    stream = 0
    reported_frames = 0
    while True:
        for message in parent.messages(_STEP_SECONDS if sink else None):
            if isinstance(message, PlaySamples) and sink:
                sink.waiting += message.samples
            elif isinstance(message, StartStream | StopStream) and sink:
                sink.close()
                sink = None
            if isinstance(message, StartStream):
                QCoreApplication.processEvents()  # The default device may have changed.
                sink = Sink()
                stream = message.stream
                reported_frames = 0
        if sink and (frames := sink.feed()) > reported_frames:
            parent.send(Played(stream=stream, frames=frames, at=time.monotonic()))
            reported_frames = frames


def _play_trial() -> None:
    """Plays a moment of silence, because a server may list a device that takes nothing."""
    sink = Sink()
    sink.waiting += bytes(_TRIAL_BYTES)
    while sink.feed() <= 0:
        time.sleep(_STEP_SECONDS / 4)
    sink.close()


def _leave() -> NoReturn:
    os._exit(1)  # Qt's own tidying would call the sound server, which may be gone.
