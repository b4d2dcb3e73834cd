"""Comparing a line with what Whisper heard in its take, by the sound of the words and not their spelling."""

import difflib
import functools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mediastudio.backends.directions import DIRECTION, without_directions
from mediastudio.voices.check_marks import Difference
from mediastudio.voices.check_sounds import sound_alike

_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff"
# Indic scripts, Hebrew and Arabic write their vowels with marks, which `\w` leaves out.
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3])"
_WORD = re.compile(rf"[{_UNSPACED}]|[$£€¥]?{_LETTER}+(?:(?:['’]|(?<=\d)[.,:](?=\d)){_LETTER}+)*%?|&")


class _SpokenWord(NamedTuple):
    """A word as it is said, and the characters of the text that it stands for."""

    word: str
    start: int
    end: int


class _Mismatch(NamedTuple):
    expected: slice
    heard: slice


@functools.lru_cache(maxsize=20_000)
def differences(written: str, reads_as: str, heard: str, language: str) -> tuple[Difference, ...]:
    """`reads_as` is what the voice was given for `written`, with its respellings."""
    expected_words = _spoken_words(written, _written_out(reads_as or written, language))
    heard_words = _spoken_words(heard, _written_out(heard, language))
    found = []
    for mismatch in _mismatches(expected_words, heard_words):
        missing = expected_words[mismatch.expected]
        instead = heard_words[mismatch.heard]
        as_written = written[missing[0].start : missing[-1].end] if missing else ""
        as_heard = heard[instead[0].start : instead[-1].end] if instead else ""
        if missing and instead:
            # Whisper writes a respelled name, or a number, in its own way, which may be the author's too.
            is_same = _plain(as_written) == _plain(as_heard)
            if is_same or sound_alike(_joined(missing), _joined(instead), language):
                continue
        # Added words have no place of their own, so the words on each side of them are marked.
        at = mismatch.expected.start
        marked = missing or expected_words[max(0, at - 1) : at + 1]
        found.append(
            Difference(
                kind="different" if missing and instead else "skipped" if missing else "added",
                start=marked[0].start if marked else 0,
                end=marked[-1].end if marked else len(written),
                written=as_written,
                heard=as_heard,
            )
        )
    return tuple(found)


def _written_out(text: str, language: str) -> str:
    return without_directions(text)


def _spoken_words(text: str, spoken: str) -> list[_SpokenWord]:
    """The words of `spoken`, each placed in `text`, of which it is a reading."""
    own = _words_of(DIRECTION.sub(lambda direction: " " * len(direction[0]), text))
    said = [each.word for each in _words_of(spoken)]
    placed = []
    for tag, first, stop, said_first, said_stop in _opcodes([each.word for each in own], said):
        if tag == "equal":
            placed += own[first:stop]
            continue
        source = own[first:stop] or own[max(0, first - 1) : first + 1]
        start, end = (source[0].start, source[-1].end) if source else (0, len(text))
        placed += [_SpokenWord(word, start, end) for word in said[said_first:said_stop]]
    return placed


def _words_of(text: str) -> list[_SpokenWord]:
    return [_SpokenWord(_folded(found[0]), *found.span()) for found in _WORD.finditer(text)]


def _mismatches(expected: Sequence[_SpokenWord], heard: Sequence[_SpokenWord]) -> Iterator[_Mismatch]:
    """Two words that have changed places are one mismatch, and not a word added and a word skipped."""
    expected_words = [each.word for each in expected]
    heard_words = [each.word for each in heard]
    held = None
    for tag, first, stop, heard_first, heard_stop in _opcodes(expected_words, heard_words):
        if tag == "equal":
            continue
        if held and first - held.expected.stop == 1:
            both = _Mismatch(slice(held.expected.start, stop), slice(held.heard.start, heard_stop))
            if sorted(expected_words[both.expected]) == sorted(heard_words[both.heard]):
                held = both
                continue
        if held:
            yield held
        held = _Mismatch(slice(first, stop), slice(heard_first, heard_stop))
    if held:
        yield held


def _opcodes(first: Sequence[str], second: Sequence[str]) -> Sequence[tuple[str, int, int, int, int]]:
    if first == second:
        return [("equal", 0, len(first), 0, len(second))]
    return difflib.SequenceMatcher(None, first, second, autojunk=False).get_opcodes()


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().replace("’", "'")


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, _folded(text)))


def _joined(words: Sequence[_SpokenWord]) -> tuple[str, ...]:
    return tuple(each.word for each in words)
