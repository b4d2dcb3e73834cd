"""The shape of the samples, in Qt's terms. Only the sound processes import this."""

from PySide6.QtMultimedia import QAudioFormat

from mediastudio.ui.sound.messages import RATE


def audio_format(sample: QAudioFormat.SampleFormat, channels: int) -> QAudioFormat:
    wanted = QAudioFormat()
    wanted.setSampleRate(RATE)
    wanted.setChannelCount(channels)
    wanted.setSampleFormat(sample)
    return wanted
