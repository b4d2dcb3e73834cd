"""The microphone's process. It lists the microphones until it is told to record from one."""

import array
import os
import wave
from pathlib import Path

from PySide6.QtCore import QCoreApplication
from PySide6.QtMultimedia import QAudioDevice, QAudioFormat, QAudioSource, QMediaDevices

from mediastudio.ui.sound.audio_format import audio_format
from mediastudio.ui.sound.child import Parent
from mediastudio.ui.sound.messages import (
    RATE,
    Loaded,
    Microphones,
    Recorded,
    RecordingSaved,
    StartRecording,
    StopRecording,
)

LONGEST_SECONDS = 600
_LISTING_SECONDS = 0.5
_BLOCK_SECONDS = 0.03
_SAMPLE_BYTES = 2
_LOUDEST_SAMPLE = 32767


def main() -> None:
    parent = Parent()
    _application = QCoreApplication([])
    parent.send(Loaded())
    while True:
        QCoreApplication.processEvents()
        default_first = sorted(QMediaDevices.audioInputs(), key=lambda device: not device.isDefault())
        devices = {bytes(device.id().data()).hex(): device for device in default_first}
        parent.send(Microphones({device_id: device.description() for device_id, device in devices.items()}))
        request = next(parent.messages(_LISTING_SECONDS), None)
        if isinstance(request, StartRecording):
            if request.device_id in devices:
                _record(parent, devices[request.device_id], Path(request.path))
            os._exit(0)  # Qt's own tidying would call the sound server, which may be gone.


def _record(parent: Parent, device: QAudioDevice, path: Path) -> None:
    source = QAudioSource(device, audio_format(QAudioFormat.SampleFormat.Int16, channels=1))
    source.setBufferSize(_SAMPLE_BYTES * RATE)
    line = source.start()
    if line is None:
        return
    with path.open("wb") as file, wave.open(file, "wb") as sound:
        sound.setparams((1, _SAMPLE_BYTES, RATE, 0, "NONE", ""))
        while (
            StopRecording() not in parent.messages(_BLOCK_SECONDS) and sound.tell() < LONGEST_SECONDS * RATE
        ):
            QCoreApplication.processEvents()
            if block := bytes(line.readAll().data()):
                sound.writeframes(block)
                file.flush()  # So that the file is whole however this process ends.
                peak = max(map(abs, array.array("h", block))) / _LOUDEST_SAMPLE
                parent.send(Recorded(seconds=sound.tell() / RATE, peak=peak))
    parent.send(RecordingSaved())
