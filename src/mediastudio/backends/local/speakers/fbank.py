"""Kaldi's log mel filter bank, as WeSpeaker's encoders were trained on it."""

import functools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mediastudio.media.audio import Samples
from mediastudio.media.speech import RATE

# 25 ms every 10 ms.
_LENGTH = 400
_SHIFT = 160
_FFT = 512
_EMPHASIS = 0.97
_LOWEST = 20  # Hertz.
_FULL_SCALE = 1 << 15  # Kaldi reads samples as 16-bit numbers.


def fbank(sound: Samples, bands: int) -> Samples:
    """Frames by bands, with each band's mean taken off."""
    levels = log_mel(sound, bands)
    return np.asarray(levels - levels.mean(axis=0), np.float32)


def log_mel(sound: Samples, bands: int) -> NDArray[np.float64]:
    """Frames by bands."""
    frames = sliding_window_view(sound.astype(np.float64) * _FULL_SCALE, _LENGTH)[::_SHIFT]
    frames = frames - frames.mean(axis=1, keepdims=True)
    frames -= _EMPHASIS * np.concatenate([frames[:, :1], frames[:, :-1]], axis=1)
    power = np.abs(np.fft.rfft(frames * np.hamming(_LENGTH), _FFT)) ** 2
    return np.asarray(np.log(np.maximum(power @ mel_filters(bands), np.finfo(np.float32).eps)))


@functools.cache
def mel_filters(bands: int) -> Samples:
    """Triangles that are straight on the mel scale, where most libraries' are straight in hertz."""
    mels = np.log1p(np.fft.rfftfreq(_FFT, 1 / RATE) / 700)
    edges, width = np.linspace(np.log1p(_LOWEST / 700), mels[-1], bands + 2, retstep=True)
    return np.asarray(np.maximum(0, 1 - np.abs(mels[:, None] - edges[1:-1]) / width), np.float32)
