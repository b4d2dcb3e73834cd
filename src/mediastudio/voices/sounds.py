"""A take or a sample, measured once for drawing and levelling."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.library.disk import write_whole
from mediastudio.media.audio import decode_sound, sound_shape
from mediastudio.media.loudness import SILENCE, amplitude, decibels, loudness, powers

PLAYED_LOUDNESS = -20.0  # LUFS. Speech seldom has peaks that would clip at this level.
BARS_A_SECOND = 50


class Sound(NamedTuple):
    path: Path
    seconds: float
    loudness: float  # LUFS.
    peak: float  # dB below full scale.
    bars: bytes

    def gain_to(self, target: float = PLAYED_LOUDNESS) -> float:
        """The gain that takes it as near to `target` as it gets without clipping."""
        return amplitude(min(target - self.loudness, -self.peak)) if self.loudness > SILENCE else 1


def common_loudness(sounds: list[Sound]) -> float:
    """A level that they all reach without clipping."""
    return min([PLAYED_LOUDNESS, *(s.loudness - s.peak for s in sounds if s.loudness > SILENCE)])


def measured(path: Path, record: Path) -> Sound:
    """Measures a sound file, or reads its measures from `record`, where they are kept. It blocks."""
    if not record.exists():
        text = json.dumps(_measures(path))
        write_whole(record, lambda new: new.write_text(text, encoding="utf-8"))
    seconds, level, peak, bars = json.loads(record.read_bytes())
    return Sound(path, seconds, level, peak, bytes.fromhex(bars))


def _measures(path: Path) -> tuple[float, float, float, str]:
    own_rate = (sound_shape(path) or (0,))[0]
    rate = own_rate if own_rate and not own_rate % BARS_A_SECOND else 48_000
    parts = []
    peaks = [np.zeros(0, np.float32)]
    count = 0
    for block in decode_sound(path, rate, 1, block=5 * rate):
        parts.append(powers(block, rate))
        peaks.append(np.maximum.reduceat(np.abs(block.ravel()), range(0, len(block), rate // BARS_A_SECOND)))
        count += len(block)
    top = max(float((levels := np.concatenate(peaks)).max(initial=0)), 1e-9)
    return count / rate, loudness(parts), decibels(top), (levels / top * 255).astype(np.uint8).tobytes().hex()
