"""Corrections. Each gives a new transcript, so the one before it is the undo."""

import dataclasses
import difflib
import itertools
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.transcripts.cue_places import Replacement, with_replacements
from mediastudio.transcripts.search import Hit
from mediastudio.transcripts.splitting import letters_of, spread, words_between, words_in
from mediastudio.transcripts.transcript import Transcript, Word, text_of

LONGEST_NAME = 80
LONGEST_CORRECTION = 20_000  # Characters.


class _Difference(NamedTuple):
    """A run of old words, and the typed words that stand for it."""

    kind: str  # As difflib names it: equal, replace, insert or delete.
    old_first: int
    old_stop: int
    typed_first: int
    typed_stop: int

    @property
    def length(self) -> int:
        return max(self.old_stop - self.old_first, self.typed_stop - self.typed_first)


def corrected(transcript: Transcript, first: int, stop: int, text: str) -> Transcript:
    """Puts `text` for `words[first:stop]`. Words that stay keep their times, and new ones take the old's."""
    new = _retyped(transcript.words, first, stop, text)
    return with_replacements(transcript, [Replacement(first, stop, new)])


def replaced(transcript: Transcript, hits: Sequence[Hit], text: str) -> Transcript:
    old = transcript.words
    replacements = []
    for run in _sharing_words(hits):
        first = run[0].first
        stop = run[-1].stop
        passage = text_of(old[first:stop])
        for hit in reversed(run):
            origin = len(text_of(old[first : hit.first + 1])) - len(old[hit.first].text)
            passage = passage[: origin + hit.begin] + text + passage[origin + hit.end :]
        replacements.append(Replacement(first, stop, _retyped(old, first, stop, passage)))
    return with_replacements(transcript, replacements)


def confirmed(transcript: Transcript, first: int, stop: int) -> Transcript:
    """Marks `words[first:stop]` as checked by the person, so that they are no longer doubtful."""
    return _with_words(transcript, first, stop, confidence=1.0)


def reassigned(transcript: Transcript, first: int, stop: int, speaker: int) -> Transcript:
    return _with_words(transcript, first, stop, speaker=speaker)


def with_speaker(transcript: Transcript, name: str) -> Transcript:
    """Adds a speaker, who becomes the last in `speakers`."""
    return dataclasses.replace(transcript, speakers=(*transcript.speakers, _free_name(transcript, name)))


def renamed(transcript: Transcript, speaker: int, name: str) -> Transcript:
    names = list(transcript.speakers)
    names[speaker] = _free_name(transcript, name, speaker)
    return dataclasses.replace(transcript, speakers=tuple(names))


def merged(transcript: Transcript, speaker: int, into: int) -> Transcript:
    words = (word._replace(speaker=into) if word.speaker == speaker else word for word in transcript.words)
    return dataclasses.replace(transcript, words=tuple(words))


def _with_words(transcript: Transcript, first: int, stop: int, **changes: float) -> Transcript:
    words = transcript.words
    changed = (word._replace(**changes) for word in words[first:stop])  # type: ignore[arg-type]
    return dataclasses.replace(transcript, words=(*words[:first], *changed, *words[stop:]))


def _free_name(transcript: Transcript, name: str, own: int | None = None) -> str:
    name = clean_text(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise StudioError("invalid_input", f"A speaker needs a name of 1 to {LONGEST_NAME} characters.")
    others = {turn.speaker for turn in transcript.turns} - {own}
    if any(transcript.speakers[other].casefold() == name.casefold() for other in others):
        raise StudioError("name_taken", f"There is a speaker {name} already. Merge the two if they are one.")
    return name


def clean_text(text: str) -> str:
    visible = (c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cs"))
    return " ".join(unicodedata.normalize("NFC", "".join(visible)).split())


def _sharing_words(hits: Sequence[Hit]) -> Iterator[list[Hit]]:
    run: list[Hit] = []
    for hit in hits:
        if run and hit.first >= run[-1].stop:
            yield run
            run = []
        run.append(hit)
    if run:
        yield run


def _retyped(words: Sequence[Word], first: int, stop: int, text: str) -> list[Word]:
    if len(text) > LONGEST_CORRECTION:
        raise StudioError("too_large", f"A correction can have at most {LONGEST_CORRECTION:,} characters.")
    if not (typed := words_in(clean_text(text))):
        return []
    old = [piece for word in words[first:stop] for piece in _as_typed(word)]
    if len(old) == len(typed) == 1:  # As in most of the thousands that Replace all may make.
        return [_in_place_of(old[0], typed[0]._replace(is_joined=old[0].is_joined))]
    new = list(_aligned(old, typed))
    new[0] = new[0]._replace(is_joined=words[first].is_joined)
    latest = words[stop].start if stop < len(words) else float("inf")
    starts = itertools.accumulate((min(word.start, latest) for word in new), max)
    return [w._replace(start=start, end=max(start, w.end)) for w, start in zip(new, starts, strict=True)]


def _aligned(old: Sequence[Word], typed: Sequence[Word]) -> Iterator[Word]:
    """The typed words, with the times and the speakers of the old."""
    for _, a, b, c, d in _differences(old, typed):
        if b - a == d - c:
            yield from map(_in_place_of, old[a:b], typed[c:d])
        else:
            start, end, speaker = _room(old, a, b)
            yield from (word._replace(speaker=speaker) for word in spread(typed[c:d], start, end))


def _differences(old: Sequence[Word], typed: Sequence[Word]) -> list[_Difference]:
    matcher = difflib.SequenceMatcher(None, [*map(_bare, old)], [*map(_bare, typed)], autojunk=False)
    differences: list[_Difference] = []
    for opcode in matcher.get_opcodes():
        differences.append(_Difference(*opcode))
        if len(differences) >= 3 and _is_chance_match(*differences[-3:]):
            before, _, after = differences[-3:]
            differences[-3:] = [
                before._replace(kind="replace", old_stop=after.old_stop, typed_stop=after.typed_stop)
            ]
    return differences


def _is_chance_match(before: _Difference, kept: _Difference, after: _Difference) -> bool:
    """Whether one word ends a phrase and begins its replacement, or the other way round.

    "I need to go" may be retyped as "Neither did I". If "I" kept its time, the new words would get none.
    """
    has_changed_sides = {before.kind, after.kind} == {"insert", "delete"}
    return has_changed_sides and kept.length == 1 and min(before.length, after.length) > 1


def _as_typed(word: Word) -> list[Word]:
    """Splits a model's word as typing it would: each character of Chinese becomes a word."""
    if len(words_in(word.text)) < 2:
        return [word]
    pieces = words_between(word.text, word.start, word.end, word.speaker)
    return [piece._replace(confidence=word.confidence) for piece in pieces]


def _bare(word: Word) -> str:
    return letters_of(word.text)


def _in_place_of(old: Word, typed: Word) -> Word:
    confidence = old.confidence if old.text == typed.text else 1.0
    return old._replace(text=typed.text, is_joined=typed.is_joined, confidence=confidence)


def _room(old: Sequence[Word], first: int, stop: int) -> tuple[float, float, int]:
    """The span and the speaker for words that replace `old[first:stop]`, which may be none."""
    if first < stop:
        return old[first].start, max(old[first].start, old[stop - 1].end), old[first].speaker
    before = old[max(first - 1, 0)]
    after = old[min(first, len(old) - 1)]
    start = before.end if first else after.start
    return start, max(start, after.start), before.speaker
