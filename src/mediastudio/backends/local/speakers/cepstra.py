"""A voice described by its mean mel cepstrum, which needs no model.

It hears the shape of the spectrum, and so also the microphone and the seat, which encoders learn to ignore.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct
from scipy.special import logsumexp

from mediastudio.backends.local.speakers.fbank import log_mel
from mediastudio.media.audio import Samples

_BANDS = 48
_COEFFICIENTS = 19
# Both are natural logarithms of power, below a piece's loud frames.
_PAUSE_DEPTH = 4.6  # Frames that are 20 dB down are left out.
_FLOOR_DEPTH = 10  # No band counts as more than 43 dB down, where the room's noise would decide its level.


class MeanCepstra:
    """Gathers a vector for each piece of speech of one recording."""

    def __init__(self) -> None:
        self._means: list[NDArray[np.float64]] = []
        self._scatter = np.eye(_COEFFICIENTS)  # It starts above zero, so that it can always be inverted.

    def add(self, speech: Samples) -> None:
        levels = log_mel(speech, _BANDS)
        loudness = logsumexp(levels, axis=1)
        loud = np.percentile(loudness, 90)
        spoken = np.logaddexp(levels[loudness >= loud - _PAUSE_DEPTH], loud - _FLOOR_DEPTH)
        cepstra = dct(spoken, norm="ortho")[:, 1 : _COEFFICIENTS + 1]  # The first is only the loudness.
        mean = cepstra.mean(axis=0)
        self._means.append(mean)
        self._scatter += (cepstra - mean).T @ (cepstra - mean)

    def vectors(self) -> NDArray[np.float64]:
        """A row for each piece. They are whitened, so that what changes from vowel to vowel counts least."""
        return np.asarray(np.array(self._means) @ np.linalg.cholesky(np.linalg.inv(self._scatter)))
