"""Some of a transcript on another clock, as a clip or an edit has it, with its set cues and translations."""

import bisect
import dataclasses
import itertools
from collections.abc import Callable, Sequence

from mediastudio.transcripts.cue_editing import SHORTEST_CUE, with_cues_set
from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.cue_places import PlacedCue, placed_cues, with_placed_cues
from mediastudio.transcripts.transcript import Transcript

NewTime = Callable[[float], float]


def with_only(transcript: Transcript, kept: Sequence[int], new_time: NewTime) -> Transcript:
    """Keeps the words at these places, which are in order. A cue that loses all of its words is gone.

    Nothing says which translated word stands for which, so a translated cue is kept whole or not at all.
    """
    words = (transcript.words[place] for place in kept)
    retimed = dataclasses.replace(
        transcript,
        words=tuple(word._replace(start=new_time(word.start), end=new_time(word.end)) for word in words),
        translations=tuple(
            _kept_translation(each, transcript, kept, new_time) for each in transcript.translations
        ),
        agent_changes=(),
    )
    placed = []
    for cue, places in placed_cues(transcript):
        start = round(new_time(cue.start), 3)
        end = round(new_time(cue.end), 3)
        # If its words are left but its time on show is not, they are timed automatically.
        if end - start >= min(SHORTEST_CUE, (cue.end - cue.start) / 2):
            left = range(bisect.bisect_left(kept, places.start), bisect.bisect_left(kept, places.stop))
            placed.append(PlacedCue(cue._replace(start=start, end=end), left))
    return with_placed_cues(retimed, placed)


def _kept_translation(
    translation: Transcript, original: Transcript, kept: Sequence[int], new_time: NewTime
) -> Transcript:
    translation = with_cues_set(translation, cue_list(translation))
    middles = list(itertools.accumulate(((word.start + word.end) / 2 for word in original.words), max))
    staying: list[int] = []
    for cue, places in placed_cues(translation):
        first = bisect.bisect_left(middles, cue.start)
        stop = bisect.bisect_left(middles, cue.end)
        if first < stop:
            is_kept = bisect.bisect_left(kept, first) < bisect.bisect_left(kept, stop)
        else:
            is_kept = new_time(cue.end) - new_time(cue.start) > (cue.end - cue.start) / 2
        if is_kept:
            staying += places
    return with_only(translation, staying, new_time)
