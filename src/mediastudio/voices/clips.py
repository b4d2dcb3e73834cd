"""Judging a recording as a reference clip, and finding the best part of a long one. These functions block."""

import bisect
import difflib
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mediastudio.media.audio import Samples, in_blocks, sound_between, sound_delay
from mediastudio.media.progress import Report, unreported
from mediastudio.media.sound_writer import writing_sound
from mediastudio.media.speech import require_sound
from mediastudio.voices.pauses import silences

SHORTEST, USUAL_SHORTEST, LONGEST = 3, 10, 30  # Seconds.
HIGHEST_RATE = 48_000  # With one channel of 16 bits, the longest clip has 2.9 MB of the 10 allowed.

_STEPS = 50  # In a second.
_PAUSE_STEPS, _MARGIN_STEPS = 8, 6
_FULL_SCALE = 0.985
_ALIKE = 0.75  # The share of letters on which a recogniser and a careful typist agree, at the least.


class Finding(NamedTuple):
    words: str
    refuses: bool = False


class Levels(NamedTuple):
    """For each fiftieth of a second."""

    decibels: NDArray[np.float64]
    clipped: NDArray[np.float64]  # The share of its samples that are at full scale.


def findings(path: Path, start: float, end: float) -> list[Finding]:
    if end - start > LONGEST + 0.05:
        return [Finding(f"It lasts {end - start:.1f} s, and cloning takes {LONGEST} s at most.", True)]
    levels = _levels(path, start, end)
    if (seconds := len(levels.decibels) / _STEPS) < SHORTEST:
        return [Finding(f"It lasts {seconds:.1f} s, too little to clone. Aim at 10 to 30 s.", True)]
    noise, speech = np.percentile(levels.decibels, [5, 95])
    if speech < -60:
        return [Finding("It is silent, or nearly so. Check the microphone.", True)]
    if speech - noise < 6:
        return [
            Finding("No speech stands out: it is a steady sound, or the noise is as loud as the voice.", True)
        ]
    clipped, margin = levels.clipped.mean(), speech - noise
    imperfections = [
        (seconds < USUAL_SHORTEST - 0.05, f"It lasts {seconds:.1f} s. A clone is better from 10 to 30 s."),
        (
            clipped > 5e-4,
            f"It clips in {clipped:.1%} of its samples, and a clone copies that. Record more quietly.",
        ),
        (margin < 22, f"The noise is only {margin:.0f} dB below the voice. Try a quieter room."),
        (speech < -38, "It is very quiet. Move nearer to the microphone."),
        ((levels.decibels > (noise + speech) / 2).mean() < 0.3, "Most of it is silence."),
    ]
    return [Finding(words) for applies, words in imperfections if applies]


def check_words(words: str, seconds: float, heard: str = "") -> Finding | None:
    """By their number, which catches a whole recording's words given for a part, and by what was `heard`."""
    if not any(letter.isalnum() for letter in words):
        return Finding("Type the exact words that are said inside the cut.", True)
    pace = sum(2.5 if letter >= "\u2e80" else 1 for letter in words.strip()) / max(seconds, 0.1)
    if not 4 <= pace <= 28:
        amount = "few" if pace < 4 else "many"
        return Finding(
            f"These seem too {amount} words for {seconds:.0f} s. Give exactly those inside the cut."
        )
    typed, said = ("".join(filter(str.isalnum, text.casefold())) for text in (words, heard))
    if heard and difflib.SequenceMatcher(None, typed, said, autojunk=False).ratio() < _ALIKE:
        return Finding(f"These are not the words that were heard: “{heard}”")
    return None


def best_part(path: Path, report: Report = unreported) -> tuple[float, float]:
    """The cleanest and fullest 10 to 30 s from one pause to another. `report` gets the seconds read."""
    levels = _levels(path, 0, math.inf, report)
    if (length := len(levels.decibels)) <= LONGEST * _STEPS:
        return 0, length / _STEPS
    noise, speech = np.percentile(levels.decibels, [5, 97])
    is_speech = levels.decibels > noise + 0.4 * (speech - max(noise, speech - 55)) + max(
        0, speech - 55 - noise
    )
    floor = np.where(is_speech, 0, np.maximum(levels.decibels, speech - 50) - speech)
    spoken, clipped, quiet = (np.append(0, np.cumsum(each)) for each in (is_speech, levels.clipped, floor))

    def merit(part: tuple[int, int, float]) -> float:
        start, end, pauses = part
        steps, said = end - start, spoken[end] - spoken[start]
        calm = -(quiet[end] - quiet[start]) / max(steps - said, 1) / 50
        spoiled = min(1, 500 * (clipped[end] - clipped[start]) / steps)
        return float(min(said / steps, 0.8) + min(said / _STEPS, 18) / 40 + calm + pauses / 5 - spoiled)

    first = min(int(is_speech.argmax()), length - LONGEST * _STEPS)
    start, end, _ = max(_parts(is_speech), key=merit, default=(first, first + LONGEST * _STEPS, 0))
    return start / _STEPS, end / _STEPS


def cut(path: Path, start: float, end: float, target: Path) -> None:
    rate = min(require_sound(path)[0], HIGHEST_RATE)
    with writing_sound(target, rate, 1) as file:
        for block in _between(path, rate, 1, start, end, rate):
            file.write(np.clip(block, -1, 1))


def _parts(is_speech: NDArray[np.bool_]) -> Iterator[tuple[int, int, float]]:
    """Each stretch of a fit length from one pause to another, with the shorter pause's seconds, up to one."""
    pauses = silences(is_speech, _PAUSE_STEPS)
    ends = [min(begin + _MARGIN_STEPS, end) for begin, end in pauses]
    for begin, end in pauses:
        start = max(end - _MARGIN_STEPS, begin)
        nearest, furthest = (bisect.bisect(ends, start + s * _STEPS) for s in (USUAL_SHORTEST, LONGEST))
        for at in range(nearest, furthest):
            yield start, ends[at], min(end - begin, pauses[at][1] - pauses[at][0], _STEPS) / _STEPS


def _levels(path: Path, start: float, end: float, report: Report = unreported) -> Levels:
    """From the file's own samples, since mixing or resampling them would hide clipping."""
    rate, channels = require_sound(path)
    rate += -rate % _STEPS
    powers, clipped = [np.zeros(0)], [np.zeros(0)]
    for seconds, block in enumerate(_between(path, rate, channels, start, end, rate)):
        report(seconds)
        steps = block[: len(block) - len(block) % (rate // _STEPS)].reshape(-1, rate // _STEPS, channels)
        powers.append(steps.mean(axis=2).var(axis=1, dtype=np.float64))
        clipped.append((np.abs(steps) >= _FULL_SCALE).mean(axis=(1, 2)))
    return Levels(10 * np.log10(np.concatenate(powers) + 1e-10), np.concatenate(clipped))


def _between(path: Path, rate: int, channels: int, start: float, end: float, block: int) -> Iterator[Samples]:
    """On a video's own clock, in whole blocks."""
    delay = sound_delay(path)
    return in_blocks(sound_between(path, rate, channels, start - delay, end - delay), block)
