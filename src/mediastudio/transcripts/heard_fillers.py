"""Adding the fillers that a second, verbatim listening heard to a transcript that left them out."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from mediastudio.transcripts.cutting import place_at
from mediastudio.transcripts.fillers import filler_places
from mediastudio.transcripts.splitting import letters_of
from mediastudio.transcripts.transcript import Transcript, Word

_FARTHEST = 2.0  # Seconds. Two listenings never time one word further apart.
_SAME_FILLER = 0.3
_APART = 0.01  # Between two words' starts, so that a cut can strike one without the other.


class HeardFiller(NamedTuple):
    filler: Word
    before: Word  # The real words around it. Their text is empty at either end of the recording.
    after: Word


def heard_fillers(verbatim: Transcript) -> list[HeardFiller]:
    words = verbatim.words
    places = filler_places(verbatim)
    is_filler = set(places)

    def neighbour(place: int, step: int) -> Word:
        while place in is_filler:
            place += step
        return words[place] if 0 <= place < len(words) else Word("", 0, 0)

    return [HeardFiller(words[place], neighbour(place, -1), neighbour(place, 1)) for place in places]


def with_heard_fillers(transcript: Transcript, heard: Sequence[HeardFiller]) -> Transcript:
    """No word is removed or retyped. Where the transcript has a real word instead, that is believed."""
    words = list(transcript.words)
    known = [words[place] for place in filler_places(transcript)]
    filler_texts = {_bare(word) for word in known} | {_bare(each.filler) for each in heard}
    for each in heard:
        near = known[place_at(known, each.filler.start - _FARTHEST) : place_at(known, each.filler.end + 0.3)]
        if any(word.end + _SAME_FILLER > each.filler.start for word in near):
            continue
        if (place := _place_for(each, words, filler_texts)) is not None:
            _insert(each, words, place)
    return dataclasses.replace(transcript, words=tuple(words), is_verbatim=True)


def _place_for(heard: HeardFiller, words: Sequence[Word], filler_texts: set[str]) -> int | None:
    filler = heard.filler
    candidates = []
    for place in range(
        place_at(words, filler.start - _FARTHEST), place_at(words, filler.end + _FARTHEST) + 1
    ):
        before = words[place - 1] if place else Word("", 0, 0)
        after = words[place] if place < len(words) else Word("", filler.end, filler.end)
        follows_filler = _bare(before) in filler_texts and before.start < filler.start
        matching = (follows_filler or _bare(before) == _bare(heard.before)) + (
            _bare(after) == _bare(heard.after)
        )
        is_in_order = before.middle <= filler.start and filler.end <= after.middle
        if (matching == 2 or is_in_order) and not after.is_joined:
            candidates.append((not is_in_order, -matching, abs(after.start - filler.end), place))
    return min(candidates)[-1] if candidates else None


def _insert(heard: HeardFiller, words: list[Word], place: int) -> None:
    """The first listening often stretched a neighbour over the filler, and that word gives the time back."""
    filler = heard.filler
    before = words[place - 1] if place else None
    after = words[place] if place < len(words) else None
    latest = words[place + 1].start if place + 1 < len(words) else float("inf")
    if (before and filler.start < before.start + _APART) or latest < filler.start + 2 * _APART:
        return
    if before:
        words[place - 1] = before._replace(end=min(before.end, filler.start))
    if after and after.start < max(filler.end, filler.start + _APART):
        own = heard.after if _bare(after) == _bare(heard.after) else after
        start = min(max(own.start, filler.end, filler.start + _APART), latest - _APART)
        words[place] = after._replace(start=start, end=max(start, after.end, min(own.end, latest)))
    nearest = min(
        filter(None, [before, after]), key=lambda word: abs(word.middle - filler.middle), default=filler
    )
    words.insert(place, filler._replace(speaker=nearest.speaker, is_joined=False))


def _bare(word: Word) -> str:
    return letters_of(word.text)
