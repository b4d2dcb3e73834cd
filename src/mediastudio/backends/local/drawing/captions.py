"""Captions for a recording, from subtitle text or plain text."""

import re

import numpy as np

from mediastudio.backends.local.speech.sentences import split_script, split_sentences
from mediastudio.media.audio import Samples
from mediastudio.timeline.model import Caption
from mediastudio.transcripts.subtitle_reader import read_cues

LONGEST_CAPTION = 84  # Two lines of 42.

_CUE_TIMES = re.compile(r"\d:\d\d[.,]\d+\s*-->\s*\d")


def read_captions(text: str, levels: Samples, per_second: int) -> list[Caption]:
    """Captions in order. `levels` is the recording's loudness, which places text that has no times."""
    text = "\n".join(text.removeprefix("\ufeff").splitlines())
    if _CUE_TIMES.search(text):
        return [
            Caption(cue.start, cue.end, "\n".join(row.text for row in cue.rows)) for cue in read_cues(text)
        ]
    return _spread(text, levels, per_second)


def _spread(text: str, levels: Samples, per_second: int) -> list[Caption]:
    """Gives each caption a share of the audible time, by its length."""
    lines = [line for piece in split_script(text) for line in split_sentences(piece.text, LONGEST_CAPTION)]
    if not lines:
        return []
    heard = np.cumsum(levels >= levels.max() * 0.05)
    shares = np.cumsum([0, *map(len, lines)]) / sum(map(len, lines))
    starts = np.searchsorted(heard, shares[:-1] * heard[-1], side="right") / per_second
    ends = [*starts[1:], len(levels) / per_second]
    return [Caption(float(a), float(b), line) for a, b, line in zip(starts, ends, lines, strict=True)]
