"""Taking words that were heard on a second listening into a transcript that has been changed meanwhile."""

import dataclasses
from collections.abc import Iterator, Sequence

from mediastudio.transcripts.cutting import place_at
from mediastudio.transcripts.transcript import Transcript, Word


def with_added_words(now: Transcript, before: Transcript, after: Transcript) -> Transcript:
    """`after` is `before` with more words. Gives `now` with those words too, and all of its own changes."""
    if now is before:
        return after
    if now.words is before.words:
        return dataclasses.replace(now, words=after.words, is_verbatim=after.is_verbatim)
    words = list(now.words)
    for word in _added(before.words, after.words):
        place = place_at(words, word.start)
        neighbours = words[max(0, place - 1) : place + 1]
        # The person may have typed it in themselves, or given the passage to another speaker.
        if neighbours and _bare(word) not in map(_bare, neighbours):
            speakers = [each.speaker for each in neighbours]
            words.insert(place, word if word.speaker in speakers else word._replace(speaker=speakers[-1]))
    return dataclasses.replace(now, words=tuple(words), is_verbatim=after.is_verbatim)


def _added(before: Sequence[Word], after: Sequence[Word]) -> Iterator[Word]:
    place = 0
    for word in after:
        if place < len(before) and word.text == before[place].text:
            place += 1
        else:
            yield word


def _bare(word: Word) -> str:
    return "".join(filter(str.isalnum, word.text)).casefold()
