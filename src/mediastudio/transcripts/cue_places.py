"""Which words each set cue shows, and how it stays on them when the words change."""

import bisect
import dataclasses
import itertools
import operator
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mediastudio.transcripts.cue_text import moved_places, tokens_in
from mediastudio.transcripts.set_cue import Anchor, SetCue
from mediastudio.transcripts.transcript import Transcript, Word

# A cue that has not been given its words yet has this for both of its anchors.
NOWHERE = Anchor(-1)

_START = operator.attrgetter("start")


class PlacedCue(NamedTuple):
    cue: SetCue
    places: range


class Replacement(NamedTuple):
    """What is to stand for `words[first:stop]`."""

    first: int
    stop: int
    words: Sequence[Word]


def placed_cues(transcript: Transcript) -> list[PlacedCue]:
    """The set cues that have any words, in the order of those. No word is in two."""
    words = transcript.words
    placed = []
    done = 0
    for cue in transcript.set_cues:
        first = max(done, _place_of(cue.first, words))
        if first < (stop := _place_of(cue.stop, words)):
            placed.append(PlacedCue(cue, range(first, stop)))
            done = stop
    return placed


def with_placed_cues(transcript: Transcript, placed: Iterable[PlacedCue]) -> Transcript:
    """Puts these for all of its set cues. One with no words is dropped."""
    ordered = sorted((each for each in placed if each.places), key=lambda each: each.places.start)
    cues = tuple(_anchored(cue, places, transcript.words) for cue, places in ordered)
    return dataclasses.replace(transcript, set_cues=cues)


def with_replacements(transcript: Transcript, replacements: Sequence[Replacement]) -> Transcript:
    """Changes words, and keeps each set cue on what stands for its own. They come in order."""
    old = transcript.words
    words = list[Word]()
    new_firsts = []
    done = 0
    for first, stop, new in replacements:
        words += old[done:first]
        new_firsts.append(len(words))
        words += new
        done = stop
    changed = dataclasses.replace(transcript, words=(*words, *old[done:]))
    if not transcript.set_cues:
        return changed
    firsts = [each.first for each in replacements]
    inner: dict[int, list[int]] = {}

    def moved(place: int) -> int:
        if (number := bisect.bisect_left(firsts, place) - 1) < 0:
            return place
        first, stop, new = replacements[number]
        if place >= stop:
            return new_firsts[number] + len(new) + place - stop
        if number not in inner:
            inner[number] = _moved_words(old[first:stop], new)
        return new_firsts[number] + inner[number][place - first]

    placed = placed_cues(transcript)
    return with_placed_cues(
        changed, (PlacedCue(cue, range(moved(places.start), moved(places.stop))) for cue, places in placed)
    )


def _moved_words(old: Sequence[Word], new: Sequence[Word]) -> list[int]:
    """For each old word, the place of the new word that begins there."""
    before = [tokens_in(word.text) for word in old]
    after = [tokens_in(word.text) for word in new]
    moved = moved_places([*itertools.chain(*before)], [*itertools.chain(*after)])
    new_offsets = list(itertools.accumulate(map(len, after), initial=0))
    old_offsets = itertools.accumulate(map(len, before), initial=0)
    return [bisect.bisect_left(new_offsets, moved[offset]) for offset in old_offsets]


def _milliseconds(word: Word) -> int:
    """Its start as it is stored, so that an anchor means the same after saving."""
    return round(word.start * 1000)


def _place_of(anchor: Anchor, words: Sequence[Word]) -> int:
    # Searching by the unrounded time is several times quicker, and leaves at most a step or two.
    place = bisect.bisect_left(words, (anchor.milliseconds - 0.6) / 1000, key=_START)
    while place < len(words) and _milliseconds(words[place]) < anchor.milliseconds:
        place += 1
    if not anchor.tied:
        return place
    return min(place + anchor.tied, bisect.bisect_right(words, anchor.milliseconds, key=_milliseconds))


def _anchor_before(place: int, words: Sequence[Word]) -> Anchor:
    time = _milliseconds(words[place])
    return Anchor(time, place - _place_of(Anchor(time), words))


def _anchored(cue: SetCue, places: range, words: Sequence[Word]) -> SetCue:
    """A cue whose anchors are right already stays as it is, so that only what has changed differs."""
    if (_place_of(cue.first, words), _place_of(cue.stop, words)) == (places.start, places.stop):
        return cue
    last = words[places[-1]]
    # It also takes a word that is found later in the silence for which it stays on show, such as a filler.
    stop = Anchor(max(_milliseconds(last), round(max(last.end, cue.end) * 1000)) + 1)
    if places.stop < len(words):
        stop = min(stop, _anchor_before(places.stop, words))
    return cue._replace(first=_anchor_before(places.start, words), stop=stop)
