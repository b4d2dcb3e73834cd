"""The shared recordings with who speaks when, and the diarization error against that."""

import itertools
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from scipy.optimize import linear_sum_assignment

from mediastudio.media.speech import RATE, speech_blocks
from tests.support.shared import SPEECH

TICK = 0.01


class Recording(NamedTuple):
    path: Path
    truth: list  # Of start, end and speaker.


def annotated(path):
    rows = map(str.split, path.with_suffix(".rttm").read_text(encoding="utf-8").splitlines())
    return Recording(path, [(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in rows])


def call():
    return annotated(SPEECH / "conversation" / "sample.wav")


def meetings():
    return [annotated(path) for path in sorted(SPEECH.glob("meetings/*.flac"))]


def readings(reader="*"):
    """The readers take turns. With no times given, each speaks from the first loud moment to the last."""
    paths = sorted(SPEECH.glob(f"speakers/{reader}/*.flac"), key=lambda path: (path.stem[-4:], path.stem))
    return [Recording(path, [(*_loud_part(path), path.parent.name)]) for path in paths]


def _loud_part(path):
    sound = np.abs(soundfile.read(path)[0])
    return np.flatnonzero(sound > sound.max() / 10)[[0, -1]] / RATE


def joined(recordings, target, pause=0.0):
    truth = []
    with soundfile.SoundFile(target, "w", RATE, 1) as file:
        for path, spans in recordings:
            at = file.frames / RATE
            truth += [(at + start, at + end, speaker) for start, end, speaker in spans]
            for block in itertools.chain(speech_blocks(path), [np.zeros(round(pause * RATE))]):
                file.write(block)
    return Recording(target, truth)


def errors(truth, found):
    """Seconds that are missed, false, confused, and spoken. There is no collar, and overlap is scored."""
    ticks = 1 + round(max(end for _, end, _ in [*truth, *found]) / TICK)
    real = _grid(truth, ticks)
    ours = _grid(found, ticks)
    shared = np.array([(ours & row).sum(axis=1) for row in real])
    right = shared[linear_sum_assignment(shared, maximize=True)].sum()
    spoken = real.sum(axis=0)
    heard = ours.sum(axis=0)
    both = np.minimum(spoken, heard).sum()
    counts = {"missed": spoken.sum() - both, "false": heard.sum() - both, "confused": both - right}
    return Counter({name: float(count * TICK) for name, count in (counts | {"spoken": spoken.sum()}).items()})


def error_rate(seconds):
    return (seconds["missed"] + seconds["false"] + seconds["confused"]) / seconds["spoken"]


def confusion(truth, found):
    """The share of the speech that is given to the wrong person."""
    seconds = errors(truth, found)
    return seconds["confused"] / seconds["spoken"]


def speaker_count(spans):
    return len({speaker for _, _, speaker in spans})


def _grid(spans, ticks):
    speakers = list({speaker: None for _, _, speaker in spans})
    grid = np.zeros((len(speakers), ticks), bool)
    for start, end, speaker in spans:
        grid[speakers.index(speaker), round(start / TICK) : round(end / TICK)] = True
    return grid
