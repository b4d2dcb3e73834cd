"""A script's takes as a levelled timeline. It blocks."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.media.loudness import amplitude, loudness
from mediastudio.media.progress import Report, part_of
from mediastudio.timeline.mixer import levelled
from mediastudio.timeline.model import SOUND_RATE, Chapter, SoundClip, Timeline
from mediastudio.timeline.renderer import Encoding, render
from mediastudio.voices.export_report import BIT_RATE, MOST_PEAK, MOST_RMS, SAMPLE_RATE
from mediastudio.voices.take_levels import HeardTake, hear_take, speaker_gains

# Shops and podcast hosts refuse an MP3 whose bit rate varies, and ask for the sample rate of a CD.
_BIT_RATES = {".mp3": BIT_RATE, ".m4b": 64_000}
_BOOK_CEILING = amplitude(MOST_PEAK - 1.5)  # A lossy format raises some peaks.
_TRIAL_SECONDS = 120


class MixLine(NamedTuple):
    speaker: str
    text: str
    path: Path
    pause: float  # After it.
    respelled: str = ""  # What the voice was given, if that is not `text`.


class Mixdown:
    """Each speaker is levelled as a whole. However long the script, a take is decoded once before writing."""

    def __init__(self, lines: Sequence[MixLine], target: float, report: Report, extension: str = "") -> None:
        """`extension` is that of the files to be written."""
        self.lines = lines
        self._bit_rate = _BIT_RATES.get(extension.lower())
        self._rate = SAMPLE_RATE if self._bit_rate else SOUND_RATE
        takes = []
        for done, line in enumerate(lines):
            report(0.8 * done / len(lines))
            takes.append(hear_take(line.path, self._rate)._replace(spans=()))  # A mix has no use for those.
        gains = speaker_gains([line.speaker for line in lines], takes, target)
        everything = range(len(lines))
        self.clips = self._clips(everything, takes, gains)

        # What the limiter takes away is found by trial, on lines from all through a long script.
        tried = everything[:: math.ceil(self.clips[-1].end / _TRIAL_SECONDS) or 1]
        offset = self._unlimited_loudness(tried, takes, gains) - self._unlimited_loudness(
            everything, takes, gains
        )
        trial = Timeline(
            sounds=tuple(self._clips(tried, takes, gains)),
            sound_rate=self._rate,
            channels=1,
            loudness=target + offset,
            ceiling=_BOOK_CEILING if target <= MOST_RMS else 1,
        )
        trial, trial_loudness = levelled(trial, part_of(report, 5, 4))
        self.loudness = trial_loudness - offset
        self._timeline = replace(trial, sounds=tuple(self.clips))

    def write(
        self,
        target: Path,
        speaker: str | None,
        comment: str,
        report: Report,
        headings: Sequence[tuple[int, str]] = (),
    ) -> None:
        """With a `speaker`, the others are silent, so that the tracks line up and add up to the mix.

        `headings` has the first line and the title of each chapter.
        """
        clips = (
            clip if speaker in (None, line.speaker) else replace(clip, gain=0)
            for line, clip in zip(self.lines, self.clips, strict=True)
        )
        chapters = tuple(Chapter(self.clips[place].at, title) for place, title in headings)
        timeline = replace(self._timeline, sounds=tuple(clips), chapters=chapters)
        render(timeline, target, report, Encoding(comment=comment, bit_rate=self._bit_rate))

    def _clips(self, places: range, takes: Sequence[HeardTake], gains: Sequence[float]) -> list[SoundClip]:
        clips = []
        first_sample = 0
        for place in places:
            line = self.lines[place]
            take = takes[place]
            clips.append(
                SoundClip(
                    line.path,
                    at=first_sample / self._rate,
                    duration=take.length / self._rate,
                    start=take.delay,
                    gain=gains[place],
                )
            )
            first_sample += take.length + round(line.pause * self._rate)
        return clips

    def _unlimited_loudness(self, places: range, takes: Sequence[HeardTake], gains: Sequence[float]) -> float:
        """Of those lines with their pauses, from what was heard of each take."""
        return loudness(
            np.pad(takes[place].powers * gains[place] ** 2, (0, round(self.lines[place].pause * 10)))
            for place in places
        )
