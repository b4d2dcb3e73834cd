"""Turning down steady noise, such as hiss, hum and a fan.

FFmpeg's `afftdn` carries its state from the start of a file, so it would sound different after each seek.
Here a sample depends only on the tenth of a second around it and on the noise's spectrum, and is not delayed.
Frames have the same length in seconds at every sample rate, so the player and the export agree.
"""

import functools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mediastudio.media.audio import Samples
from mediastudio.media.loudness import amplitude

# A column for each band of 25 Hz, and a row for each frame if there are several.
Spectrum = NDArray[np.float32]
Flags = NDArray[np.bool_]

HOPS_A_SECOND = 50  # A frame is two hops long.
CONTEXT_HOPS = 4  # `denoised` needs this many on each side of those that it returns.
MEASURING_SLACK = 1.6  # Two measurements of the same noise differ by up to this factor in a band.

_FLOOR = amplitude(-12)  # What is left of the noise. With less, soft sounds go too and words are misheard.
# How far a neighbourhood stands above the noise where sound begins to be let through, and where all of it is.
_DOUBTFUL = 1.4
_CERTAIN = 2.1
_SILENT = 1e-12
_VOICE_BANDS = slice(4, 144)  # From 100 to 3,600 Hz, which every sample rate has.
_LEAST_FRAMES = 20
_PAUSE_REACH = 2  # Frames on each side, which make a fifth of a second as these frames do not overlap.
_FAR_QUIETER = 0.03  # In power.
_PAUSE_MARGIN = 2.0  # Decibels above the quietest moments.
_LOW_SHARE = 0.25


def hop_at(rate: int) -> int:
    return rate // HOPS_A_SECOND


def noise_spectrum(samples: Samples, rate: int) -> Spectrum | None:
    """The noise in the pauses of some seconds of sound. None if there is nothing to measure it by."""
    length = 2 * hop_at(rate)
    if len(samples) < _LEAST_FRAMES * length:
        return None
    frames = samples[: len(samples) // length * length].T.reshape(samples.shape[1], -1, length)
    power = _power_of(np.fft.rfft(frames * _window(length)))
    is_heard = power[:, _VOICE_BANDS].mean(axis=1) > 100 * _SILENT
    is_pause = _pause_frames(power, is_heard)
    if not is_pause.any():
        return None
    # Music and quick talk have no pauses, but each band still falls back to the noise now and then.
    # The divisor is how far that quantile of random noise lies below its mean.
    place = int(is_heard.sum() * _LOW_SHARE)
    between_sounds = np.partition(power[is_heard].T, place)[:, place] / -np.log(1 - _LOW_SHARE)
    return np.asarray(np.minimum(power[is_pause].mean(axis=0), MEASURING_SLACK * between_sounds), np.float32)


def _pause_frames(power: Spectrum, is_heard: Flags) -> Flags:
    """The quietest moments, apart from digital silence, which says nothing about the noise."""
    levels = 10 * np.log10(power[:, _VOICE_BANDS]).mean(axis=1)
    around = sliding_window_view(np.pad(levels, _PAUSE_REACH, mode="edge"), 2 * _PAUSE_REACH + 1)
    heard_around = sliding_window_view(np.pad(is_heard, _PAUSE_REACH), around.shape[1])
    is_candidate = np.asarray(heard_around.all(axis=1))
    if not is_heard.all():
        # A gate or a synthetic voice may have left no noise at all. The quietest sound is then speech.
        totals = power.sum(axis=1)
        is_candidate &= (np.ptp(around, axis=1) < _PAUSE_MARGIN) & (totals < totals.max() * _FAR_QUIETER)
    if not is_candidate.any():
        return is_candidate
    loudest = around.max(axis=1)
    return np.asarray(is_candidate & (loudest <= np.percentile(loudest[is_candidate], 3) + _PAUSE_MARGIN))


def denoised(samples: Samples, noise: Spectrum, rate: int) -> Samples:
    """Takes a whole number of hops, and returns all but the context at each end.

    `noise` has a row for each frame, and a frame begins at each hop but the last.
    """
    hop = hop_at(rate)
    window = _window(2 * hop)
    spectra = np.fft.rfft(sliding_window_view(samples.T, 2 * hop, axis=1)[:, ::hop] * window)
    # All channels get the same gain, or a voice would wander between left and right.
    gains = _gains(_power_of(spectra) / (noise + _SILENT))
    inner = slice(CONTEXT_HOPS - 1, 1 - CONTEXT_HOPS)
    frames = np.fft.irfft(spectra[:, inner] * gains[inner]) * window
    hops = frames[:, :-1, hop:] + frames[:, 1:, :hop]
    return np.ascontiguousarray(hops.reshape(len(hops), -1).T, np.float32)


def _gains(over_noise: Spectrum) -> Spectrum:
    """A lone band of noise often peaks by chance, and would warble if it were let through.

    So a wide neighbourhood decides whether there is a voice, and a narrow one how much of the band is voice.
    """
    near = _averaged(_averaged(over_noise, 1, axis=0), 1, axis=1)
    wide = _averaged(_averaged(near, 2, axis=0), 5, axis=1)
    presence = ((wide - _DOUBTFUL) / (_CERTAIN - _DOUBTFUL)).clip(0, 1)
    voice = np.sqrt(np.maximum(1 - 1 / (near + _SILENT), _FLOOR**2))
    return np.asarray(_FLOOR + presence * (voice - _FLOOR), np.float32)


def _averaged(values: Spectrum, reach: int, axis: int) -> Spectrum:
    """The mean of each value and its `reach` neighbours on each side."""
    values = values.swapaxes(0, axis)
    total = values.copy(order="K")
    for distance in range(1, reach + 1):
        total[distance:] += values[:-distance]
        total[:-distance] += values[distance:]
    return total.swapaxes(0, axis) / np.float32(2 * reach + 1)


def _power_of(spectra: NDArray[np.complexfloating]) -> Spectrum:
    """Over all channels."""
    return np.asarray((np.abs(spectra) ** 2).mean(axis=0) + _SILENT, np.float32)


@functools.cache
def _window(length: int) -> Samples:
    """Its squares add up to 1 where frames overlap by half, so a gain of 1 gives the sound back exactly."""
    return np.sin(np.pi * (np.arange(length) + 0.5) / length).astype(np.float32)
