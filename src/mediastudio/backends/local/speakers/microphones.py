"""Telling whether people have a microphone each, on tracks or channels, and whose turn it is on which."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt, maximum_filter1d, uniform_filter1d

from mediastudio.backends.local.speakers.segmentation import Mask, frame_powers, frames_in
from mediastudio.media.audio import Samples, heard_tracks, sound_between, sound_delay
from mediastudio.media.speech import RATE, require_sound

# Levels are in decibels.
_SILENCE = -90
_LEAST_RANGE = 10  # A channel whose level varies less than this holds only hum or hiss.
_AUDIBLE = -25  # Against a microphone's own loud moments.
_CLEAR_LEAD = 6  # Stereo microphones and panning put less than this between two channels.
_BETWEEN_WORDS = 10  # Below the loudest moment nearby.

_NEARBY = frames_in(1.5)
_SMOOTHING = frames_in(0.2)
_LEAST_LEAD = frames_in(1)  # For how long a microphone must lead, to have a person of its own.
_LEAST_SHARE = 0.005  # The same, as a share of all the speech in a long recording.
_LEAST_UNLIKE = 0.3  # The share of the time in which two channels must differ, not to be the same sound.
_LAGS = range(-frames_in(0.5), frames_in(0.5) + 1, 3)  # Two recordings of one sound can be this far apart.
_SPEECH_MARGIN = frames_in(1)  # The segmentation gives speech and its bleed slightly different edges.


class Microphone(NamedTuple):
    track: int
    channel: int  # From 0.
    levels: Samples  # For each frame, against its own loud moments, so that its gain does not matter.

    def blocks(self, path: Path) -> Iterator[Samples]:
        return (block[:, self.channel] for block in _track_blocks(path, self.track))


def distinct_microphones(path: Path, track: int | None) -> list[Microphone]:
    """The channels that have a sound of their own. It need not be speech. A mono file is not even read."""
    tracks = heard_tracks(path, track)
    if sum(require_sound(path, track=number)[1] for number in tracks) == 1:
        return []
    powers = {
        (number, channel): column
        for number in tracks
        for channel, column in enumerate(frame_powers(_track_blocks(path, number)).T)
    }
    frames = max(map(len, powers.values()), default=0)
    if frames < 2 * _LEAST_LEAD:
        return []
    distinct: list[Microphone] = []
    for (number, channel), power in powers.items():
        smooth = uniform_filter1d(np.pad(power, (0, frames - len(power))).astype(np.float64), _SMOOTHING)
        levels = 10 * np.log10(np.maximum(smooth, 10 ** (_SILENCE / 10)), dtype=np.float32)
        levels -= _loud_level(levels)
        is_live = np.percentile(levels, 5) < -_LEAST_RANGE
        if is_live and not any(_are_one_sound(levels, other.levels) for other in distinct):
            distinct.append(Microphone(number, channel, levels))
    return distinct


def has_speech(speech: Mask) -> bool:
    """A moment of what sounds like speech, in a game or in music, is not a person."""
    return bool(speech.sum() >= max(_LEAST_LEAD, len(speech) * _LEAST_SHARE))


def own_speech(microphones: Sequence[Microphone], speech: Sequence[Mask]) -> list[Mask] | None:
    """Of the `speech` that each microphone holds, the part that is not bleed from another.

    None if one of them has nobody of its own, as a room's microphone or a mix of the others has not.
    """
    levels = np.array([microphone.levels for microphone in microphones])
    speaks = np.array(speech)
    # Music or typing on one track must not silence a person on another.
    may_bleed = maximum_filter1d(speaks, _SPEECH_MARGIN, axis=1)
    for _ in range(2):
        # A laugh or a knock can be far louder than a voice, so each gain is set again by the speech itself.
        for row, is_own in enumerate(speaks & (_leads(levels, may_bleed) > 0)):
            if is_own.any():
                levels[row] -= np.percentile(levels[row, is_own], 90)
    leads = _leads(levels, may_bleed)
    clear_frames = (speaks & (leads > _CLEAR_LEAD) & (levels > _AUDIBLE)).sum(axis=1)
    if clear_frames.min() < max(_LEAST_LEAD, speaks.any(axis=0).sum() * _LEAST_SHARE):
        return None
    is_own = leads > -_CLEAR_LEAD / 2  # Where people talk at once, neither need lead.
    return list(speaks & is_own[:, _nearest_loud_frames(levels, may_bleed)])


def _nearest_loud_frames(levels: Samples, may_bleed: Mask) -> NDArray[np.intp]:
    """Between words there is only noise and echo, so the nearest word says whose turn it is."""
    loudest = np.where(may_bleed, levels, -np.inf).max(axis=0)
    is_quiet = loudest < maximum_filter1d(loudest, _NEARBY) - _BETWEEN_WORDS
    return np.asarray(distance_transform_edt(is_quiet, return_distances=False, return_indices=True)[0])


def _leads(levels: Samples, may_bleed: Mask) -> Samples:
    """For each microphone and frame, how much louder it is than the loudest of the others with speech."""
    rivals = np.where(may_bleed, levels, -np.inf)
    loudest_rivals = [np.delete(rivals, row, axis=0).max(axis=0) for row in range(len(levels))]
    return np.asarray(levels - loudest_rivals, np.float32)


def _track_blocks(path: Path, track: int) -> Iterator[Samples]:
    """With a column for each channel, on the file's own clock."""
    _, channels = require_sound(path, track=track)
    return sound_between(path, RATE, channels, -sound_delay(path, track), block=RATE, track=track)


def _loud_level(levels: Samples) -> float:
    """The level that is passed for half a second, or for a five-hundredth of a long recording."""
    return float(np.sort(levels)[-max(frames_in(0.5), len(levels) // 500)])


def _are_one_sound(first: Samples, second: Samples) -> bool:
    """Whether two channels rise and fall together, as those of ordinary stereo do."""
    for lag in _LAGS:
        shifted = np.roll(second, lag)
        differences = (first - shifted)[np.maximum(first, shifted) > _AUDIBLE]
        if np.mean(np.abs(differences) > _CLEAR_LEAD) < _LEAST_UNLIKE:
            return True
    return False
