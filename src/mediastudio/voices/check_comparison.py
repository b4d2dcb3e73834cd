"""Comparing a line with what Whisper heard in its take, by the sound of the words and not their spelling."""

import bisect
import difflib
import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mediastudio.backends.directions import DIRECTION
from mediastudio.backends.reading.changes import SpokenForm, TextChange
from mediastudio.backends.reading.spoken_form import spoken_form
from mediastudio.voices.check_marks import Difference, Hearing, wrong_letters
from mediastudio.voices.check_sounds import sound_alike

_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff"
# Indic scripts, Hebrew and Arabic write their vowels with marks, which `\w` leaves out.
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3])"
_WORD = re.compile(rf"[{_UNSPACED}]|{_LETTER}+(?:(?:['’]|(?<=\d)[.,:](?=\d)){_LETTER}+)*|[&%$£€¥]")
_DOTTED_TIME = re.compile(r"(?<=\d)\.(?=[0-5]\d\b)")
_NEAR = 8  # Characters. Two hearings may put one fault a word apart.


class _SpokenWord(NamedTuple):
    """A word as it is said, and the characters of the text that it stands for."""

    word: str
    start: int
    end: int


class _Mismatch(NamedTuple):
    expected: slice
    heard: slice


@functools.lru_cache(maxsize=20_000)
def compare(
    written: str, changes: tuple[TextChange, ...], hearings: tuple[Hearing, ...]
) -> tuple[str, tuple[Difference, ...]]:
    """The text of the closest hearing, and those of its differences that every hearing bears out.

    `changes` are where the voice was given something else than is written, such as a respelling.
    """
    found = [(hearing.text, _differences(written, changes, hearing)) for hearing in hearings]
    heard, closest = min(found, key=lambda each: wrong_letters(each[1]))
    return heard, tuple(
        difference
        for difference in closest
        if all(any(_are_near(difference, other) for other in others) for _, others in found)
    )


def _are_near(first: Difference, second: Difference) -> bool:
    return first.start <= second.end + _NEAR and second.start <= first.end + _NEAR


def _differences(written: str, changes: Sequence[TextChange], hearing: Hearing) -> list[Difference]:
    """Figures can be read in several ways, and Whisper's do not show which it heard. The kindest stands."""
    if _plain(written) == _plain(hearing.text):  # Most takes end here, which spares a book seconds.
        return []
    given = SpokenForm.of(written, changes)
    locales = ("en-US", "en-GB") if hearing.language == "en" else (hearing.language,)
    spellings = dict.fromkeys([hearing.text, _DOTTED_TIME.sub(":", hearing.text)])
    attempts = []
    for locale, spelling in itertools.product(locales, spellings):
        expected = _spoken_words(given.then(spoken_form(given.text, locale)))
        heard = _spoken_words(spoken_form(spelling, locale))
        heard = _read_as_written(heard, hearing.text, expected, written)
        if not (found := list(_differences_between(expected, written, heard, hearing))):
            return []
        attempts.append(found)
    return min(attempts, key=wrong_letters)


def _differences_between(
    expected: Sequence[_SpokenWord], written: str, heard: Sequence[_SpokenWord], hearing: Hearing
) -> Iterator[Difference]:
    for mismatch in _mismatches(expected, heard):
        missing = expected[mismatch.expected]
        instead = heard[mismatch.heard]
        as_written = _source_of(missing, written)
        as_heard = _source_of(instead, hearing.text)
        if missing and instead:
            is_unsure = any(
                start < instead[-1].end and instead[0].start < end for start, end in hearing.unsure
            )
            has_figures = any(map(str.isdigit, as_written + as_heard))
            if _plain(as_written) == _plain(as_heard) or sound_alike(
                [each.word for each in missing],
                [each.word for each in instead],
                hearing.language,
                strictness="exact" if has_figures else "loose" if is_unsure else "usual",
            ):
                continue
        # Added words have no place of their own, so the words on each side of them are marked.
        at = mismatch.expected.start
        marked = missing or expected[max(0, at - 1) : at + 1]
        yield Difference(
            kind="different" if missing and instead else "skipped" if missing else "added",
            start=marked[0].start if marked else 0,
            end=marked[-1].end if marked else len(written),
            written=as_written,
            heard=as_heard,
        )


def _spoken_words(form: SpokenForm) -> list[_SpokenWord]:
    """A word within a change stands for all that was changed, as "nine" does for "$49.95"."""
    said_starts = []
    shift = 0
    for change in form.changes:
        said_starts.append(change.start + shift)
        shift += len(change.said) - (change.end - change.start)

    def source_of(at: int) -> tuple[int, int]:
        """The written characters for the spoken one at `at`."""
        if (number := bisect.bisect(said_starts, at) - 1) < 0:
            return at, at + 1
        change = form.changes[number]
        beyond = at - said_starts[number] - len(change.said)
        return (change.start, change.end) if beyond < 0 else (change.end + beyond, change.end + beyond + 1)

    words: list[_SpokenWord] = []
    for found in _WORD.finditer(DIRECTION.sub(lambda direction: " " * len(direction[0]), form.text)):
        word = _folded(found[0])
        # "A hundred and five" and "a hundred five" are one number.
        if word != "and" or not words or words[-1].word not in ("hundred", "thousand"):
            words.append(_SpokenWord(word, source_of(found.start())[0], source_of(found.end() - 1)[1]))
    return words


def _read_as_written(
    heard: Sequence[_SpokenWord], heard_text: str, expected: Sequence[_SpokenWord], written: str
) -> list[_SpokenWord]:
    """Where Whisper wrote just what the author did, such as "SQL" for "sequel", it heard what was meant."""
    readings: dict[str, set[tuple[str, ...]]] = {}
    for (start, end), words in _by_source(expected):
        readings.setdefault(_plain(written[start:end]), set()).add(words)
    result = []
    for (start, end), words in _by_source(heard):
        known = readings.get(_plain(heard_text[start:end]), set())
        result += [_SpokenWord(word, start, end) for word in (min(known) if len(known) == 1 else words)]
    return result


def _by_source(words: Sequence[_SpokenWord]) -> Iterator[tuple[tuple[int, int], tuple[str, ...]]]:
    for span, group in itertools.groupby(words, lambda each: (each.start, each.end)):
        yield span, tuple(each.word for each in group)


def _mismatches(expected: Sequence[_SpokenWord], heard: Sequence[_SpokenWord]) -> Iterator[_Mismatch]:
    """Two words that have changed places are one mismatch, and not a word added and a word skipped."""
    expected_words = [each.word for each in expected]
    heard_words = [each.word for each in heard]
    if expected_words == heard_words:
        return
    held = None
    matcher = difflib.SequenceMatcher(None, expected_words, heard_words, autojunk=False)
    for tag, first, stop, heard_first, heard_stop in matcher.get_opcodes():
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


def _source_of(words: Sequence[_SpokenWord], text: str) -> str:
    return text[words[0].start : words[-1].end] if words else ""


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().replace("’", "'")


def _plain(text: str) -> str:
    """Without case, spaces or punctuation, but for what divides figures: 7.45 is 7:45, and is not 745."""
    return re.sub(r"(?!(?<=\d)\.\d)[^\w&%$£€¥]", "", re.sub(r"(?<=\d):(?=\d)", ".", _folded(text)))
