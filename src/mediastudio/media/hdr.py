"""Showing high-dynamic-range video, which phones record by default, in ordinary colours."""

import functools

import numpy as np
from av.video.reformatter import ColorTrc
from numpy.typing import NDArray
from PIL import Image, ImageFilter

_Levels = NDArray[np.float64]

_WHITE_NITS = 203  # Where ITU-R BT.2408 puts a sheet of paper.
_KNEE = 0.7  # Light above this share of white is squeezed into the room that is left.
_HALD_LEVEL = 7
_STEPS = _HALD_LEVEL**2  # Points of the table along each of red, green and blue.
_BT2020_LUMA = (0.2627, 0.6780, 0.0593)
_BT2020_TO_SRGB = ((1.6605, -0.5876, -0.0728), (-0.1246, 1.1329, -0.0083), (-0.0182, -0.1006, 1.1187))


def is_high_range(curve: int) -> bool:
    return curve in (ColorTrc.ARIB_STD_B67, ColorTrc.SMPTE2084)


def in_ordinary_range(picture: Image.Image, curve: int) -> Image.Image:
    """Taken as they are, its levels would look grey and washed out. Any other picture is left alone."""
    if not is_high_range(curve):
        return picture
    return picture.filter(ImageFilter.Color3DLUT(_STEPS, _table(curve)))


def hald_table(curve: int) -> NDArray[np.uint16]:
    """The same change of colours as a square picture, which is how FFmpeg's `haldclut` filter takes it."""
    levels = np.round(_table(curve).clip(0, 1) * 0xFFFF).astype(np.uint16)
    return np.asarray(levels.reshape(_HALD_LEVEL**3, _HALD_LEVEL**3, 3))


@functools.cache
def _table(curve: int) -> NDArray[np.float32]:
    signal = np.indices((_STEPS,) * 3).reshape(3, -1).T[:, ::-1] / (_STEPS - 1)  # Red changes fastest.
    nits = _hlg_nits(signal) if curve == ColorTrc.ARIB_STD_B67 else _pq_nits(signal)
    light = np.maximum(nits / _WHITE_NITS @ np.transpose(_BT2020_TO_SRGB), 1e-9)
    # All three channels shrink alike, so that bright colours keep their hue.
    peak = light.max(axis=1, keepdims=True)
    over = np.maximum(peak - _KNEE, 0)
    light *= (np.minimum(peak, _KNEE) + over / (1 + over / (1 - _KNEE))) / peak
    levels = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.ascontiguousarray(levels, np.float32)


def _hlg_nits(signal: _Levels) -> _Levels:
    """By ITU-R BT.2100, on its reference screen of 1,000 nits."""
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    scene = np.where(signal <= 0.5, signal**2 / 3, bright)
    return np.asarray(1000 * scene * (scene @ _BT2020_LUMA)[:, None] ** 0.2)


def _pq_nits(signal: _Levels) -> _Levels:
    """By SMPTE ST 2084."""
    root = signal ** (1 / 78.84375)
    return np.asarray(10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** 6.277395)
