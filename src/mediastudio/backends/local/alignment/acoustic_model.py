"""How well each hundredth of a second of speech fits each class of phone.

The model is a small neural network. `scripts/train_acoustic_model.py` makes its weights.
"""

import functools
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mediastudio.backends.local.speakers.fbank import mel_filters
from mediastudio.media.audio import Samples
from mediastudio.media.speech import RATE

FRAMES_A_SECOND = 100
BANDS = 32
CONTEXT = np.array([-9, -6, -4, -2, -1, 0, 1, 2, 4, 6, 9])  # The frames around one that the model is shown.
WEIGHTS = Path(__file__).with_suffix(".npz")

_SHIFT = RATE // FRAMES_A_SECOND
_WINDOW = np.hanning(2 * _SHIFT).astype(np.float32)
_FFT = 512
_RANGE = 1e-4  # A band's power below this share of its usual power counts as silence.
_LOUD = 1e-3  # A frame with this share of the loudest frames' power counts as sound.
_LEAST_CHANCE = 1e-3  # So that one odd frame cannot rule out a word.


def band_powers(blocks: Iterable[Samples]) -> Samples:
    """Frames by bands, from the blocks of a recording at `RATE`. Frame `n` is centred on its hundredth."""
    powers = [np.zeros((0, BANDS), np.float32)]
    held = np.zeros(_SHIFT // 2, np.float32)
    for block in blocks:
        held = np.concatenate([held, np.nan_to_num(block, posinf=0, neginf=0)])
        if len(held) >= len(_WINDOW):
            frames = sliding_window_view(held, len(_WINDOW))[::_SHIFT]
            spectra = np.abs(np.fft.rfft(frames * _WINDOW, _FFT)) ** 2
            powers.append((spectra @ mel_filters(BANDS)).astype(np.float32))
            held = held[len(frames) * _SHIFT :]
    return np.concatenate(powers)


def audible(powers: Samples) -> Samples:
    """1 for each frame with sound in it, and otherwise 0. If there is no sound at all, every frame has 1."""
    total = powers.sum(axis=1)
    loudest = np.percentile(total[total >= total.max() * _LOUD], 90)
    return np.asarray(total >= loudest * _LOUD, np.float32)


def features(powers: Samples) -> Samples:
    """Each band's level against its usual one, so that neither the volume nor the microphone matters."""
    usual = powers[audible(powers) > 0].mean(axis=0)
    usual += usual.max() * 1e-5 + 1e-20  # A band that the recording lacks stays silent.
    return np.asarray(np.log(powers / usual + _RANGE) / 3 + 1.5, np.float32)


def with_context(frames: Samples, numbers: Samples | range) -> Samples:
    """The network's input for the frames with these numbers."""
    places = np.clip(np.asarray(numbers)[:, None] + CONTEXT, 0, len(frames) - 1)
    return np.asarray(frames[places]).reshape(len(places), -1)


def phone_scores(frames: Samples, numbers: range) -> Samples:
    """Frames by classes. A score is the log of a chance, and the best class of each frame has 0."""
    *hidden, (weights, biases) = _layers()
    values = with_context(frames, numbers)
    for hidden_weights, hidden_biases in hidden:
        values = np.maximum(0, values @ hidden_weights + hidden_biases)
    values = values @ weights + biases
    return np.asarray(np.log(np.exp(values - values.max(axis=1, keepdims=True)) + _LEAST_CHANCE), np.float32)


@functools.cache
def _layers() -> list[tuple[Samples, Samples]]:
    with np.load(WEIGHTS) as file:
        arrays = [file[name].astype(np.float32) for name in file.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))
