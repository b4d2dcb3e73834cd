"""Joining two sets of changes that were made to one transcript at the same time."""

import bisect
import dataclasses
import heapq
import itertools
import operator
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from mediastudio.transcripts.cue_places import Replacement
from mediastudio.transcripts.edit import Edit
from mediastudio.transcripts.set_cue import SetCue
from mediastudio.transcripts.transcript import Transcript, Word

T = TypeVar("T")


def merged_changes(base: Transcript, mine: Transcript, theirs: Transcript) -> Transcript:
    """`base` with the changes of both. Where both changed the very same thing, `mine` wins."""
    if mine is base:
        return theirs
    translations = merged_items(
        base.translations, mine.translations, theirs.translations, lambda each: each.language, merged_changes
    )
    changes = merged_items(base.agent_changes, mine.agent_changes, theirs.agent_changes, lambda each: each.id)
    return dataclasses.replace(
        _merged_fields(base, mine, theirs),
        words=_merged_words(base.words, mine.words, theirs.words),
        speakers=merged_names(base.speakers, mine.speakers, theirs.speakers),
        edit=_merged_edit(base.edit, mine.edit, theirs.edit),
        set_cues=merged_cues(base.set_cues, mine.set_cues, theirs.set_cues),
        translations=tuple(sorted(translations, key=lambda each: each.language)),
        agent_changes=tuple(sorted(changes, key=lambda each: each.made_at)),
    )


def chosen(base: T, mine: T, theirs: T) -> T:
    return theirs if mine == base else mine


def merged_items(
    base: Iterable[T],
    mine: Iterable[T],
    theirs: Iterable[T],
    key: Callable[[T], Hashable],
    merge: Callable[[T, T, T], T] = chosen,
) -> list[T]:
    """Merges collections in which an item is known by its key."""
    old, own, other = ({key(item): item for item in items} for items in (base, mine, theirs))
    items = (
        merge(old[each], own[each], other[each])
        if each in old and each in own and each in other
        else chosen(old.get(each), own.get(each), other.get(each))
        for each in own | other
    )
    return [item for item in items if item is not None]


def merged_names(base: Sequence[str], mine: Sequence[str], theirs: Sequence[str]) -> tuple[str, ...]:
    names = itertools.starmap(chosen, itertools.zip_longest(base, mine, theirs))
    return tuple(name for name in names if name is not None)


def merged_cues(
    base: Iterable[SetCue], mine: Iterable[SetCue], theirs: Iterable[SetCue]
) -> tuple[SetCue, ...]:
    return tuple(sorted(merged_items(base, mine, theirs, lambda cue: cue.first, _merged_cue)))


def word_changes(old: Sequence[Word], new: Sequence[Word]) -> Iterator[Replacement]:
    """The replacements that make the text and the times of `old` those of `new`, in order."""
    if old is new:
        return
    new_places = {identity: place for place, identity in enumerate(_identities(new))}
    first = new_first = 0
    same = ((place, new_places.get(identity, -1)) for place, identity in enumerate(_identities(old)))
    for place, new_place in itertools.chain(same, [(len(old), len(new))]):
        if new_place >= new_first:
            if place > first or new_place > new_first:
                yield Replacement(first, place, new[new_first:new_place])
            first = place + 1
            new_first = new_place + 1


def in_order(words: Iterable[Word]) -> tuple[Word, ...]:
    """The words, with a start moved up wherever it would go back."""
    ordered: list[Word] = []
    latest = 0.0
    for word in words:
        latest = max(latest, word.start)
        ordered.append(
            word if word.start == latest else word._replace(start=latest, end=max(latest, word.end))
        )
    return tuple(ordered)


def _identities(words: Iterable[Word]) -> Iterator[Hashable]:
    """What tells a word from every other, and is the same after it has been stored."""
    seen: Counter[Hashable] = Counter()
    for word in words:
        identity = (word.text, round(word.start * 1000), round(word.end * 1000), word.is_joined)
        seen[identity] += 1
        yield identity, seen[identity]


class _Side(NamedTuple):
    """What one side made of the words of the base."""

    paired: dict[int, Word]  # By their places in the base: those that still have one word in their place.
    rewritten: list[Replacement]  # Wherever the number of words has changed.


def _side(base: Sequence[Word], words: Sequence[Word]) -> _Side:
    rewritten = [each for each in word_changes(base, words) if len(each.words) != each.stop - each.first]
    paired: dict[int, Word] = {}
    done = shift = 0
    for first, stop, new in [*rewritten, Replacement(len(base), len(base), ())]:
        paired |= zip(range(done, first), words[done + shift : first + shift], strict=True)
        shift += len(new) - (stop - first)
        done = stop
    return _Side(paired, rewritten)


def _merged_words(base: Sequence[Word], mine: tuple[Word, ...], theirs: tuple[Word, ...]) -> tuple[Word, ...]:
    if mine is base or theirs is base:
        return theirs if mine is base else mine
    own = _side(base, mine)
    other = _side(base, theirs)
    retyped = {place for place, word in enumerate(base) if own.paired.get(place, word).text != word.text}
    rewritten = {(each.first, each.stop): _said_by(each, base, other) for each in own.rewritten}
    retyped.update(place for first, stop in rewritten for place in range(first, stop))
    for each in other.rewritten:
        span = (each.first, each.stop)
        overlaps = any(first < each.stop and each.first < stop for first, stop, _ in own.rewritten)
        if not overlaps and retyped.isdisjoint(range(*span)):
            rewritten[span] = _interleaved(rewritten.get(span, []), _said_by(each, base, own))
    rewritten.setdefault((len(base), len(base)), [])
    words: list[Word] = []
    done = 0
    for (first, stop), new in sorted(rewritten.items()):
        for place in range(done, first):
            old = base[place]
            words.append(_merged_word(old, own.paired.get(place, old), other.paired.get(place, old)))
        words += new
        done = stop
    return in_order(words)


def _interleaved(mine: Sequence[Word], theirs: Sequence[Word]) -> Sequence[Word]:
    """Of words that both sides added at one place, theirs are kept where mine leave the time free."""

    def is_free(word: Word) -> bool:
        earlier = bisect.bisect_left(mine, max(word.end, word.start + 0.001), key=lambda own: own.start)
        return not earlier or mine[earlier - 1].start < word.start >= mine[earlier - 1].end

    return list(heapq.merge(mine, filter(is_free, theirs), key=lambda word: word.start))


def _said_by(replacement: Replacement, base: Sequence[Word], side: _Side) -> Sequence[Word]:
    """New words go to the speaker to whom the other side has given the passage."""
    place = replacement.first if replacement.first < replacement.stop else max(0, replacement.first - 1)
    if place not in side.paired or (speaker := side.paired[place].speaker) == base[place].speaker:
        return replacement.words
    was = base[place].speaker
    return [word._replace(speaker=speaker) if word.speaker == was else word for word in replacement.words]


def _merged_word(base: Word, mine: Word, theirs: Word) -> Word:
    if mine == base or theirs == base:
        return chosen(base, mine, theirs)
    return Word._make(map(chosen, base, mine, theirs))


def _merged_cue(base: SetCue, mine: SetCue, theirs: SetCue) -> SetCue:
    """Its times go together, and so do its text, italics and dashes."""
    times, look = (
        chosen(*map(operator.attrgetter(*names), (base, mine, theirs)))
        for names in (("start", "end"), ("text", "italics", "dashes"))
    )
    return SetCue(mine.first, chosen(base.stop, mine.stop, theirs.stop), *times, *look)


def _merged_edit(base: Edit, mine: Edit, theirs: Edit) -> Edit:
    proposals = merged_items(base.proposals, mine.proposals, theirs.proposals, lambda each: each.cut)
    return dataclasses.replace(
        _merged_fields(base, mine, theirs),
        cuts=tuple(sorted(merged_items(base.cuts, mine.cuts, theirs.cuts, lambda cut: cut))),
        proposals=tuple(sorted(proposals, key=lambda each: each.cut)),
        chapters=tuple(
            sorted(merged_items(base.chapters, mine.chapters, theirs.chapters, lambda each: each.start))
        ),
    )


_Record = TypeVar("_Record", Transcript, Edit)


def _merged_fields(base: _Record, mine: _Record, theirs: _Record) -> _Record:
    """Each field as a whole, from the side that changed it."""
    values: dict[str, Any] = {
        field.name: chosen(*(getattr(side, field.name) for side in (base, mine, theirs)))
        for field in dataclasses.fields(base)
    }
    return dataclasses.replace(base, **values)
