"""The microphone's process. Given a device's id and a path, it sends `(seconds, peak)` until stopped."""

import array
import os
import wave

from PySide6.QtCore import QCoreApplication
from PySide6.QtMultimedia import QAudioFormat, QAudioSource, QMediaDevices

from mediastudio.ui.sound.child import Parent
from mediastudio.ui.sound.samples import RATE, sample_format

LONGEST_SECONDS = 600


def main() -> None:
    parent = Parent()
    _application = QCoreApplication([])
    device_id, path = parent.inbox.get()
    [device] = [each for each in QMediaDevices.audioInputs() if each.id().data() == device_id]
    source = QAudioSource(device, sample_format(QAudioFormat.SampleFormat.Int16))
    source.setBufferSize(2 * RATE)
    line = source.start()
    with path.open("wb") as file, wave.open(file, "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        while not [*parent.messages(0.03)] and sound.tell() < LONGEST_SECONDS * RATE:
            QCoreApplication.processEvents()
            if block := bytes(line.readAll().data()):
                sound.writeframes(block)
                file.flush()  # So that the file is whole however this process ends.
                parent.send(sound.tell() / RATE, max(map(abs, array.array("h", block))) / 32767)
    parent.send()
    os._exit(0)
