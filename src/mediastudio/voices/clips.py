"""Judging a recording as a reference clip. These functions block."""

import difflib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.voices.clip_sound import STEPS, levels_of

# Seconds.
SHORTEST = 3
USUAL_SHORTEST = 10
LONGEST = 30

_ALIKE = 0.75  # The share of letters on which a recogniser and a careful typist agree, at the least.


class ClipProblem(NamedTuple):
    words: str
    refuses: bool = False


def findings(path: Path, start: float, end: float) -> list[ClipProblem]:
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
    """By their number, which catches a whole recording's words given for a part, and by what was `heard`."""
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
