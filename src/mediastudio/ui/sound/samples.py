"""The shape of the samples that go to the speaker and come from the microphone."""

from PySide6.QtCore import QLoggingCategory
from PySide6.QtMultimedia import QAudioFormat

RATE = 48_000

QLoggingCategory.setFilterRules("qt.multimedia.*=false")  # The window's own rule does not reach its children.


def sample_format(sample: QAudioFormat.SampleFormat) -> QAudioFormat:
    wanted = QAudioFormat()
    wanted.setSampleRate(RATE)
    wanted.setChannelCount(1)
    wanted.setSampleFormat(sample)
    return wanted
