"""Finding long pauses by the sound, since recognisers stretch words over silence. These functions block."""

import functools
import itertools
from pathlib import Path

import numpy as np

from mediastudio.cuts.sound_levels import FRAMES_A_SECOND, Flags, Levels, recording_levels
from mediastudio.media.audio import track_in_language
from mediastudio.media.true_runs import runs_of
from mediastudio.transcripts.cutting import struck_places
from mediastudio.transcripts.edit import Cut
from mediastudio.transcripts.transcript import Transcript

_LONGEST_BLIP = 12  # Frames. A click or a creak this short does not end a pause.
_LEAST_SAVING = 10  # Frames. A pause is not cut to save less.
_SOFT_SPEECH = 10  # Decibels over the noise at which a word is taken to be there, however quiet it is.


def pause_cuts(recording: Path, transcript: Transcript, longest: float) -> list[Cut]:
    """The cuts that leave no pause longer than `longest` seconds, once the cut words are gone too."""
    levels = recording_levels(recording, track_in_language(recording, transcript.language))
    remaining = np.flatnonzero(~_cut_frames(transcript, len(levels.decibels)))
    is_quiet = _quiet_frames(levels, transcript)[remaining]
    allowed = round(longest * FRAMES_A_SECOND)
    cuts = []
    for first, stop in runs_of(is_quiet):
        if stop - first >= allowed + _LEAST_SAVING:
            middle = remaining[first + (allowed + 1) // 2 : stop - allowed // 2]
            seconds = functools.partial(_seconds, limit=transcript.duration)
            silence = seconds(remaining[first]), seconds(remaining[stop - 1] + 1)
            # A pause may run across a cut word, which must come back whole when it is restored.
            for part in np.split(middle, 1 + np.flatnonzero(np.diff(middle) > 1)):
                cuts.append(Cut(seconds(part[0]), seconds(part[-1] + 1), "pause", *silence))
    return [cut for cut in cuts if cut.start < cut.end]


def _seconds(frame: int, limit: float) -> float:
    return min(limit, int(frame) / FRAMES_A_SECOND)


def _frames(start: float, end: float) -> slice:
    return slice(round(start * FRAMES_A_SECOND), round(end * FRAMES_A_SECOND))


def _cut_frames(transcript: Transcript, count: int) -> Flags:
    is_cut = np.zeros(count, bool)
    for cut in transcript.edit.cuts:
        if cut.kind != "pause":
            is_cut[_frames(cut.start, cut.end)] = True
    return is_cut


def _quiet_frames(levels: Levels, transcript: Transcript) -> Flags:
    is_quiet = levels.decibels < levels.quiet_below
    is_spoken = np.zeros(len(is_quiet), bool)
    struck = struck_places(transcript)
    for place, word in enumerate(transcript.words):
        frames = _frames(word.start, word.end)
        if place in struck:
            continue
        is_spoken[frames] = True
        if is_quiet[frames].all():  # Someone far from the microphone is no louder than a pause.
            is_quiet[frames] = levels.decibels[frames] < levels.noise + _SOFT_SPEECH
    for (_, first), (stop, _) in itertools.pairwise(runs_of(is_quiet)):
        if stop - first <= _LONGEST_BLIP and not is_spoken[first:stop].any():
            is_quiet[first:stop] = True
    return is_quiet
