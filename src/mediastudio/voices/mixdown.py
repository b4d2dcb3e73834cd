"""Joining a script's takes into a levelled recording, with one take in memory at a time. It blocks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.media.audio import Samples, decode_sound
from mediastudio.media.loudness import SILENCE, Powers, amplitude, limited, loudness, powers
from mediastudio.media.progress import Report, part_of
from mediastudio.media.sound_writer import writing_sound

RATE = 48_000
CEILING = -1.5  # dB. It leaves room for the peaks between samples, and for those that a lossy format adds.
NEAR_ENOUGH = 0.2
MOST_TRIES = 4


class MixLine(NamedTuple):
    speaker: str
    text: str
    path: Path
    pause: float  # After it.


class Mixdown:
    """Each speaker is levelled as a whole, so that a whisper stays a whisper."""

    def __init__(self, parts: Sequence[MixLine], target: float, report: Report) -> None:
        self.parts = parts
        self.spans: list[tuple[int, int]] = []  # Each part's first sample, and its length.
        self._gains = self._measure(target, part_of(report, 2 * len(parts)))
        # The limiter takes some loudness away, and the pauses a little more.
        for tries in range(1, MOST_TRIES + 1):
            sounds = self._sounds(None, part_of(report, 2 * len(parts), len(parts)))
            self.loudness = loudness(powers(sound, RATE) for sound in sounds)
            if abs(target - self.loudness) < NEAR_ENOUGH or self.loudness == SILENCE or tries == MOST_TRIES:
                break
            self._gains = {who: gain + 1.2 * (target - self.loudness) for who, gain in self._gains.items()}

    def write(self, target: Path, speaker: str | None, comment: str, report: Report) -> None:
        """With a `speaker`, the others are silent, so that the tracks line up and add up to the mix."""
        with writing_sound(target, RATE, 1) as file:
            if comment:
                file.comment = comment
            for sound in self._sounds(speaker, part_of(report, len(self.parts))):
                for start in range(0, len(sound), RATE):  # The Ogg encoders crash on a long block.
                    file.write(sound[start : start + RATE])

    def _measure(self, target: float, report: Report) -> dict[str, float]:
        heard: dict[str, list[Powers]] = defaultdict(list)
        at = 0
        for done, part in enumerate(self.parts):
            report(done)
            heard[part.speaker].append(powers(sound := _read(part.path), RATE))
            self.spans.append((at, len(sound)))
            at += len(sound) + round(part.pause * RATE)
        levels = {speaker: loudness(each) for speaker, each in heard.items()}
        return {speaker: target - level if level > SILENCE else 0 for speaker, level in levels.items()}

    def _sounds(self, speaker: str | None, report: Report) -> Iterator[Samples]:
        for done, (part, (_, length)) in enumerate(zip(self.parts, self.spans, strict=True)):
            report(done)
            sound = np.zeros(length, np.float32)
            if speaker in (None, part.speaker):
                louder = _read(part.path) * np.float32(amplitude(self._gains[part.speaker]))
                sound = limited(louder, RATE, amplitude(CEILING))
            yield np.pad(sound, (0, round(part.pause * RATE) if done < len(self.parts) - 1 else 0))


def _read(path: Path) -> Samples:
    return np.concatenate([np.zeros(0, np.float32), *(b.ravel() for b in decode_sound(path, RATE, 1, RATE))])
