"""Finding the part of a long recording that makes the best reference clip. It blocks."""

import bisect
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mediastudio.media.progress import Report, unreported
from mediastudio.voices.clip_sound import STEPS, levels_of
from mediastudio.voices.clips import LONGEST, USUAL_SHORTEST
from mediastudio.voices.pauses import silences

_PAUSE_STEPS = 8
_MARGIN_STEPS = 6


def best_part(path: Path, report: Report = unreported) -> tuple[float, float]:
    """The cleanest and fullest 10 to 30 s from one pause to another. `report` gets the seconds read."""
    levels = levels_of(path, 0, math.inf, report)
    if (length := len(levels.decibels)) <= LONGEST * STEPS:
        return 0, length / STEPS
    noise, speech = np.percentile(levels.decibels, [5, 97])
    background = max(noise, speech - 55)  # Digital silence would drag the threshold down.
    is_speech = levels.decibels > background + 0.4 * (speech - background)
    floor = np.where(is_speech, 0, np.maximum(levels.decibels, speech - 50) - speech)
    spoken, clipped, quiet = (np.append(0, np.cumsum(each)) for each in (is_speech, levels.clipped, floor))

    def merit(part: tuple[int, int, float]) -> float:
        start, end, pauses = part
        steps = end - start
        said = spoken[end] - spoken[start]
        calm = -(quiet[end] - quiet[start]) / max(steps - said, 1) / 50
        spoiled = min(1, 500 * (clipped[end] - clipped[start]) / steps)
        return float(min(said / steps, 0.8) + min(said / STEPS, 18) / 40 + calm + pauses / 5 - spoiled)

    first = min(int(is_speech.argmax()), length - LONGEST * STEPS)
    start, end, _ = max(_parts(is_speech), key=merit, default=(first, first + LONGEST * STEPS, 0))
    return start / STEPS, end / STEPS


def _parts(is_speech: NDArray[np.bool_]) -> Iterator[tuple[int, int, float]]:
    """Each stretch of a fit length from one pause to another, with the shorter pause's seconds, up to one."""
    pauses = silences(is_speech, _PAUSE_STEPS)
    ends = [min(begin + _MARGIN_STEPS, end) for begin, end in pauses]
    for begin, end in pauses:
        start = max(end - _MARGIN_STEPS, begin)
        nearest, furthest = (bisect.bisect(ends, start + s * STEPS) for s in (USUAL_SHORTEST, LONGEST))
        for at in range(nearest, furthest):
            yield start, ends[at], min(end - begin, pauses[at][1] - pauses[at][0], STEPS) / STEPS
