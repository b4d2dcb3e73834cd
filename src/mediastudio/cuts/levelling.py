"""Making speakers equally loud, and keeping an intro or an outro from being far louder than they are."""

import bisect
import functools
import itertools
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.media.audio import sound_between, sound_delay, track_in_language
from mediastudio.media.loudness import SILENCE, Powers, loudness, powers
from mediastudio.media.speech import RATE, require_sound
from mediastudio.timeline.model import GainCurve, GainPoint, SoundClip
from mediastudio.transcripts.transcript import Transcript

MOST_GAIN = 20  # Decibels, up or down. More would bring up the room rather than the voice.
_STEPS_A_SECOND = 10  # As `powers` gives them.
_LEAST_SPEECH = 5  # Steps. Half a second is too little to judge a voice by.
_SHORTEST_CHANGE = 0.08  # Seconds.
_LONGEST_CHANGE = 0.6
_BUMPER_ABOVE_SPEECH = 3  # The decibels by which an intro or an outro may be louder than the recording.
_EXCERPTS = 12
_EXCERPT_SECONDS = 5


class SpeakerLevels(NamedTuple):
    gains: tuple[float, ...]  # Decibels for each speaker, for `Edit.speaker_gains`.
    spread: float  # Decibels between the loudest speaker and the quietest, as they were recorded.


def speaker_levels(recording: Path, transcript: Transcript) -> SpeakerLevels:
    """The gains bring everyone to the average level of the speech, so the whole stays as loud. It blocks."""
    heard = _recording_powers(recording, track_in_language(recording, transcript.language))
    speaking = np.full(len(heard), -1)
    for word in transcript.words:
        if not word.is_event:
            speaking[round(word.start * _STEPS_A_SECOND) : round(word.end * _STEPS_A_SECOND)] = word.speaker
    speeches = [heard[speaking == speaker] for speaker in range(len(transcript.speakers))]
    levels = {
        speaker: level
        for speaker, speech in enumerate(speeches)
        if len(speech) >= _LEAST_SPEECH and (level := loudness([speech])) > SILENCE
    }
    if not levels:
        return SpeakerLevels(gains=(0.0,) * len(speeches), spread=0.0)
    target = float(np.average([*levels.values()], weights=[len(speeches[speaker]) for speaker in levels]))
    gains = (target - levels.get(speaker, target) for speaker in range(len(speeches)))
    return SpeakerLevels(
        gains=tuple(round(max(-MOST_GAIN, min(MOST_GAIN, gain)), 1) or 0.0 for gain in gains),
        spread=round(max(levels.values()) - min(levels.values()), 1),
    )


@functools.lru_cache(maxsize=4)  # A library's path names its content, and each new label asks again.
def _recording_powers(recording: Path, track: int | None) -> Powers:
    """Every channel counts, since someone on one side only is louder than a mix-down says."""
    _, channels = require_sound(recording, track=track)
    start = -sound_delay(recording, track)
    blocks = sound_between(recording, RATE, channels, start, block=10 * RATE, track=track)
    return np.concatenate([np.zeros(0), *(powers(block, RATE) for block in blocks)])


def bumper_gain(bumper: SoundClip, speech: SoundClip) -> float:
    """The factor that turns finished music down to about the level of a raw recording. It blocks."""
    speech_level = _rough_loudness(speech.source, speech.track, speech.duration)
    if speech_level <= SILENCE:
        return 1
    excess = _rough_loudness(bumper.source, bumper.track, bumper.duration) - speech_level
    decibels = max(0, min(MOST_GAIN, excess - _BUMPER_ABOVE_SPEECH))
    return math.pow(10, -decibels / 20)


@functools.lru_cache(maxsize=8)  # Every cut assembles the edit again.
def _rough_loudness(path: Path, track: int | None, duration: float) -> float:
    """Measures a minute in all, from all over the file, so that a long recording starts to play as soon."""
    count = max(1, min(_EXCERPTS, math.ceil(duration / _EXCERPT_SECONDS)))
    starts = (duration * number / count for number in range(count))
    excerpts = (
        sound_between(path, RATE, 2, start, start + _EXCERPT_SECONDS, block=RATE, track=track)
        for start in starts
    )
    return loudness(powers(block, RATE) for excerpt in excerpts for block in excerpt)


def speaker_curve(transcript: Transcript) -> GainCurve:
    """The edit's gains on the recording's clock. Each change slides through the pause between two turns."""
    gains = dict(enumerate(transcript.edit.speaker_gains))
    if not any(gains.values()) or not transcript.words:
        return ()
    points = [GainPoint(0, gains.get(transcript.words[0].speaker, 0))]
    for before, after in itertools.pairwise(transcript.turns):
        begins = transcript.words[after.first].start
        ended = min(begins, transcript.words[before.stop - 1].end)
        length = max(_SHORTEST_CHANGE, min(_LONGEST_CHANGE, begins - ended))
        start = max(points[-1].time, (ended + begins - length) / 2)
        points.append(GainPoint(start, points[-1].decibels))
        points.append(GainPoint(start + length, gains.get(after.speaker, 0)))
    return tuple(points)


def curve_between(curve: GainCurve, start: float, end: float) -> GainCurve:
    """Only the points that decide this stretch, so that a thousand clips do not each hold them all."""
    first = bisect.bisect_right(curve, (start, math.inf)) - 1
    last = bisect.bisect_left(curve, (end, -math.inf))
    return curve[max(0, first) : last + 1]
