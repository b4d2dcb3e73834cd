"""One chapter's takes as an MP3 within ACX's limits. It blocks.

A chapter is levelled by itself, so an edit in one changes no other.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.media.loudness import amplitude, decibels
from mediastudio.media.progress import Report, part_of
from mediastudio.timeline.model import SoundClip, Timeline
from mediastudio.timeline.renderer import Encoding, render
from mediastudio.voices.export_report import BIT_RATE, LEAST_RMS, MOST_PEAK, MOST_RMS, SAMPLE_RATE
from mediastudio.voices.file_measuring import measure_file
from mediastudio.voices.mixdown import MixLine
from mediastudio.voices.take_levels import HeardTake, hear_take, speaker_gains

MASTERING_VERSION = 1  # Raise it when the same takes would give another file, since chapters are cached.

# Levels are in decibels below full scale.
_USUAL_RMS = -20.0
_LOWEST_AIM = LEAST_RMS + 0.8
_LOUDEST_SPEECH = -17.0  # RMS without the pauses. Louder speech gives the limiter too much to do.
_RMS_MARGIN = 0.3
_CEILING = MOST_PEAK - 0.9  # MP3 coding raises some peaks.
_PEAK_MARGIN = 0.3
_MOST_TRIES = 10
_LARGEST_STEP = 6.0
_LIMITER_SPENT = 6.0  # With this much extra gain, more only raises the breaths.
_OVERDRIVE_STEP = 1.4

# ACX takes the RMS of a whole file, which no gain can bring up if too little of it is speech.
_LEAST_SPEECH = 0.25
_LONGEST_PAUSES = (5.0, 3.0, 2.0, 1.0, 0.5)
_USUAL_ENDS = (0.7, 2.0)  # The seconds before and after.
_SHORTEST_ENDS = (0.56, 1.08)
_FADE = 0.01


class _PlacedPhrase(NamedTuple):
    """A stretch of a take with no pause in it. Times are in samples."""

    take: int
    start: int
    length: int
    pause: int  # Until the next phrase.


def master_chapter(lines: Sequence[MixLine], target: Path, comment: str, report: Report) -> float | None:
    """Returns the seconds to which its pauses had to be shortened, if they had to be."""
    takes = []
    for done, line in enumerate(lines):
        report(0.1 * done / len(lines))
        takes.append(hear_take(line.path, SAMPLE_RATE))
    gains = speaker_gains([line.speaker for line in lines], takes, _USUAL_RMS)
    phrases = _phrases_of(lines, takes)
    ends, longest_pause = _spacing(phrases)
    clips = _clips(lines, takes, gains, phrases, ends, longest_pause)

    samples = clips[-1].end * SAMPLE_RATE
    speech_share = sum(phrase.length for phrase in phrases) / samples
    aim = min(_USUAL_RMS, max(_LOWEST_AIM, _LOUDEST_SPEECH + 10 * math.log10(speech_share)))
    energy = sum(take.energy * gain**2 for take, gain in zip(takes, gains, strict=True))
    timeline = Timeline(
        sounds=tuple(clips),
        sound_rate=SAMPLE_RATE,
        channels=1,
        gain=amplitude(aim - decibels(math.sqrt(energy / samples))) if energy else 1,
        ceiling=amplitude(_CEILING),
    )
    _write_within_limits(timeline, target, aim, comment, lambda done: report(0.1 + 0.9 * done))
    return longest_pause


def _write_within_limits(timeline: Timeline, target: Path, aim: float, comment: str, report: Report) -> None:
    """What the limiter and the coding do is known only afterwards. An ordinary chapter takes one try."""
    extra_gain = 0.0
    for tries in range(_MOST_TRIES):
        trying = part_of(report, 1, before=min(1, tries))
        render(timeline, target, part_of(trying, 1.2), Encoding(comment=comment, bit_rate=BIT_RATE))
        file = measure_file(target, part_of(trying, 6, 5))
        is_level = LEAST_RMS + _RMS_MARGIN <= file.rms <= MOST_RMS - _RMS_MARGIN
        excess = file.peak - (MOST_PEAK - _PEAK_MARGIN)
        is_silent = file.quiet_before >= file.duration
        if (is_level and excess <= 0) or is_silent:
            return
        if excess > 0:
            timeline = replace(timeline, ceiling=timeline.ceiling * amplitude(-excess - 0.1))
        if not is_level and extra_gain >= _LIMITER_SPENT:
            # One short word among the quiet that ACX asks for gets loud enough only with its peaks rounded.
            timeline = replace(
                timeline, overdrive=timeline.overdrive * _OVERDRIVE_STEP, gain=timeline.gain * _OVERDRIVE_STEP
            )
        elif not is_level:
            step = min(_LARGEST_STEP, 2 * (aim - file.rms)) if file.rms < aim else aim - file.rms
            extra_gain += step
            timeline = replace(timeline, gain=timeline.gain * amplitude(step))


def _phrases_of(lines: Sequence[MixLine], takes: Sequence[HeardTake]) -> list[_PlacedPhrase]:
    placed = []  # Each phrase with where it would begin if no pause were changed.
    take_start = 0
    for number, (line, take) in enumerate(zip(lines, takes, strict=True)):
        placed += [
            (take_start + start, _PlacedPhrase(number, start, stop - start, 0)) for start, stop in take.spans
        ]
        take_start += take.length + round(line.pause * SAMPLE_RATE)
    if not placed:  # Every take is silent, which the report will say.
        return [_PlacedPhrase(take=0, start=0, length=max(1, takes[0].length), pause=0)]
    starts = np.array([at for at, _ in placed])
    return [
        phrase._replace(pause=max(0, int(distance) - phrase.length))
        for (_, phrase), distance in zip(placed, np.diff(starts, append=starts[-1]), strict=True)
    ]


def _spacing(phrases: Sequence[_PlacedPhrase]) -> tuple[tuple[float, float], float | None]:
    """The quiet at the ends and the longest pause, changed as little as leaves enough speech."""
    speech = sum(phrase.length for phrase in phrases) / SAMPLE_RATE
    pauses = np.array([phrase.pause for phrase in phrases]) / SAMPLE_RATE

    def has_enough_speech(ends: tuple[float, float], longest: float) -> bool:
        return bool(speech >= _LEAST_SPEECH * (speech + sum(ends) + np.minimum(pauses, longest).sum()))

    if has_enough_speech(_USUAL_ENDS, math.inf):
        return _USUAL_ENDS, None
    enough = (each for each in (math.inf, *_LONGEST_PAUSES) if has_enough_speech(_SHORTEST_ENDS, each))
    longest = next(enough, _LONGEST_PAUSES[-1])
    return _SHORTEST_ENDS, longest if pauses.max() > longest else None


def _clips(
    lines: Sequence[MixLine],
    takes: Sequence[HeardTake],
    gains: Sequence[float],
    phrases: Sequence[_PlacedPhrase],
    ends: tuple[float, float],
    longest_pause: float | None,
) -> list[SoundClip]:
    """The last clip is the quiet at the end. A pause inside a take keeps its sound unless it is shortened."""
    clips: list[SoundClip] = []
    at = round(ends[0] * SAMPLE_RATE)
    is_joined = False
    for phrase, following in zip(phrases, [*phrases[1:], None], strict=True):
        if is_joined:
            clips[-1] = replace(clips[-1], duration=(at + phrase.length) / SAMPLE_RATE - clips[-1].at)
        else:
            clips.append(
                SoundClip(
                    lines[phrase.take].path,
                    at=at / SAMPLE_RATE,
                    duration=phrase.length / SAMPLE_RATE,
                    start=takes[phrase.take].delay + phrase.start / SAMPLE_RATE,
                    gain=gains[phrase.take],
                    fade_in=_FADE if phrase.start else 0,
                    fade_out=_FADE,
                )
            )
        pause = min(phrase.pause, round(longest_pause * SAMPLE_RATE)) if longest_pause else phrase.pause
        is_joined = following is not None and following.take == phrase.take and pause == phrase.pause
        at += phrase.length + pause
    return [*clips, replace(clips[-1], at=at / SAMPLE_RATE, duration=ends[1], gain=0)]
