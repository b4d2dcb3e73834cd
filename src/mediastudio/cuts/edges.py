"""Where in the sound the cut of some words begins and ends. These functions block.

A recogniser's times are about an eighth of a second off, which is a short word. So the words around each
edge are timed again by their phones, and the edge then moves to the quietest moment nearby.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.backends.local.alignment.heard_words import realigned
from mediastudio.cuts.sound_levels import FRAMES_A_SECOND, Levels, frame_decibels, levels_of
from mediastudio.media.audio import sound_shape, track_in_language
from mediastudio.media.progress import Report, unreported
from mediastudio.media.speech import SpeechReader
from mediastudio.media.true_runs import runs_of
from mediastudio.transcripts.cutting import SHORTEST_CUT, cut_of
from mediastudio.transcripts.edit import Cut, CutKind
from mediastudio.transcripts.transcript import Transcript, Word

_CONTEXT_WORDS = 5  # On each side of an edge.
_MOST_CONTEXT = 6.0  # This and the next five are in seconds.
_CONTEXT_MARGIN = 0.3
_ALIGNED_REACH = 0.015  # How far an edge may move to find a quieter moment.
_GUESSED_REACH = 0.12  # The same, where the words could not be timed again.
_FADING = 0.08  # A word dies away for about this long after it counts as quiet.
_SHORTEST_PAUSE = 0.1  # A shorter silence may be the closed lips of a "p".
_DECIBELS_A_SECOND = 150  # How much quieter a moment must be to be worth its distance from the edge.


class _Gap(NamedTuple):
    """The quiet between two words. In fluent speech it has no length."""

    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


def word_cuts(
    recording: Path,
    transcript: Transcript,
    passages: Sequence[range],
    kind: CutKind = "words",
    report: Report = unreported,
) -> list[Cut]:
    """A cut for each range of words. It is quickest if they are in order."""
    words = transcript.words
    track = track_in_language(recording, transcript.language)
    if sound_shape(recording, track) is None:  # A silent film with subtitles.
        return [cut_of(words, each, words[each.start].start, words[each[-1]].end, kind) for each in passages]
    reader = SpeechReader(recording, track)
    cuts = []
    for done, places in enumerate(passages):
        report(done / len(passages))
        before = _gap_at(reader, transcript, places.start, cut_follows=True)
        after = _gap_at(reader, transcript, places.stop, cut_follows=False)
        start, end = _edges_in(before, after)
        cuts.append(cut_of(words, places, start, max(end, start + SHORTEST_CUT), kind))
    return cuts


def _edges_in(before: _Gap, after: _Gap) -> tuple[float, float]:
    """The two pauses become one, as long as the longer of them, so that the rhythm stays the speaker's."""
    share = max(before.length, after.length) / max(before.length + after.length, 1e-6)
    kept_before, kept_after = (
        max(gap.length / 2, min(gap.length * share, gap.length - _FADING)) for gap in (before, after)
    )
    return before.start + kept_before, after.end - kept_after


def _gap_at(reader: SpeechReader, transcript: Transcript, place: int, cut_follows: bool) -> _Gap:
    """The gap before `words[place]`. `cut_follows` says which side of it is to be cut."""
    words = transcript.words
    moment = words[place].start if cut_follows else words[place - 1].end
    nearby = [
        number
        for number in range(max(0, place - _CONTEXT_WORDS), min(len(words), place + _CONTEXT_WORDS))
        if words[number].start < moment + _MOST_CONTEXT and words[number].end > moment - _MOST_CONTEXT
    ]
    context = words[nearby[0] : nearby[-1] + 1]
    place -= nearby[0]
    margins = [_CONTEXT_MARGIN if place > 0 else 2.0, _CONTEXT_MARGIN if place < len(context) else 2.0]
    origin = round(max(0, context[0].start - margins[0], moment - 2 * _MOST_CONTEXT), 2)
    samples = reader.read(origin, min(context[-1].end + margins[1], moment + 2 * _MOST_CONTEXT))
    levels = levels_of(frame_decibels(samples))
    if not len(levels.decibels):  # Subtitles may go on after their recording has ended.
        return _Gap(moment, moment)
    shifted = [word._replace(start=word.start - origin, end=word.end - origin) for word in context]
    timed = realigned(samples, shifted, transcript.language)
    neighbours = slice(max(0, place - 1), place + 1)
    is_aligned = timed is not None and all(map(_agrees, timed[neighbours], shifted[neighbours]))
    gap = _quiet_between(
        levels,
        timed if timed and is_aligned else shifted,
        place,
        is_aligned=is_aligned,
        cut_follows=cut_follows,
    )
    return _Gap(origin + gap.start, origin + gap.end)


def _agrees(timed: Word, recognised: Word) -> bool:
    """Phones that are found far from where the word was heard belong to another word."""
    return timed.start < recognised.end + 0.2 and recognised.start - 0.2 < timed.end


def _quiet_between(
    levels: Levels, words: Sequence[Word], place: int, is_aligned: bool, cut_follows: bool
) -> _Gap:
    """A pause between the two words if there is one, or else the quietest moment near their border."""
    reach = _ALIGNED_REACH if is_aligned else _GUESSED_REACH
    duration = len(levels.decibels) / FRAMES_A_SECOND
    earlier = words[place - 1] if place else Word("", 0, 0)
    later = words[place] if place < len(words) else Word("", duration, duration)
    low = max(min(earlier.end, later.start) - reach, earlier.middle)
    high = min(max(earlier.end, later.start) + reach, later.middle)
    # A soft word or a faint "f" is as quiet as a pause, so a pause does not reach into timed words.
    earliest, latest = (low, high) if is_aligned else (0, duration)
    quiet = (
        _Gap(max(earliest, first / FRAMES_A_SECOND), min(latest, stop / FRAMES_A_SECOND))
        for first, stop in runs_of(levels.decibels < levels.quiet_below)
    )
    pauses = [gap for gap in quiet if gap.length >= _SHORTEST_PAUSE and gap.start < high and gap.end > low]
    if pauses:
        # What lies between two pauses, such as a laugh, was not chosen, so it stays.
        return pauses[-1] if cut_follows else pauses[0]
    times = (np.arange(len(levels.decibels)) + 0.5) / FRAMES_A_SECOND
    border = later.start if cut_follows else earlier.end
    costs = levels.decibels + _DECIBELS_A_SECOND * np.abs(times - border)
    costs += 1000 * ((times < low) | (times > high))
    quietest = float(times[costs.argmin()])
    return _Gap(quietest, quietest)
