"""Reference clips for cloning a voice: judging one, and finding the best in a recording. These block."""

import bisect
import difflib
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mediastudio.media.progress import Report, unreported
from mediastudio.voices.clip_sound import STEPS, levels_of
from mediastudio.voices.pauses import silences

# Seconds.
SHORTEST = 3
USUAL_SHORTEST = 10
LONGEST = 30

_ALIKE = 0.75  # The share of letters on which a recogniser and a careful typist agree, at the least.
# These two are in the steps of `clip_sound`: the shortest pause, and how much of it a clip keeps.
_PAUSE_STEPS = 8
_MARGIN_STEPS = 6


class ClipProblem(NamedTuple):
    words: str
    refuses: bool = False


def clip_problems(path: Path, start: float, end: float) -> list[ClipProblem]:
    if end - start > LONGEST + 0.05:
        return [ClipProblem(f"It lasts {end - start:.1f} s, and cloning takes {LONGEST} s at most.", True)]
    levels = levels_of(path, start, end)
    if (seconds := len(levels.decibels) / STEPS) < SHORTEST:
        return [ClipProblem(f"It lasts {seconds:.1f} s, too little to clone. Aim at 10 to 30 s.", True)]
    noise, speech = np.percentile(levels.decibels, [5, 95])
    if speech < -60:
        return [ClipProblem("It is silent, or nearly so. Check the microphone.", True)]
    if speech - noise < 6:
        return [
            ClipProblem(
                "No speech stands out: it is a steady sound, or the noise is as loud as the voice.", True
            )
        ]
    clipped = levels.clipped.mean()
    margin = speech - noise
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
    return [ClipProblem(words) for applies, words in imperfections if applies]


def check_words(words: str, seconds: float, heard: str = "") -> ClipProblem | None:
    """Checks the words typed for a clip against its length, and against what a recogniser has `heard`."""
    if not any(letter.isalnum() for letter in words):
        return ClipProblem("Type the exact words that are said inside the cut.", True)
    pace = sum(2.5 if letter >= "\u2e80" else 1 for letter in words.strip()) / max(seconds, 0.1)
    if not 4 <= pace <= 28:
        amount = "few" if pace < 4 else "many"
        return ClipProblem(
            f"These seem too {amount} words for {seconds:.0f} s. Give exactly those inside the cut."
        )
    typed, said = ("".join(filter(str.isalnum, text.casefold())) for text in (words, heard))
    if heard and difflib.SequenceMatcher(None, typed, said, autojunk=False).ratio() < _ALIKE:
        return ClipProblem(f"These are not the words that were heard: “{heard}”")
    return None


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
