"""How one line is read: by its own respellings, the pronunciations, and then a local voice's rules."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mediastudio.backends.directions import SPEAKER
from mediastudio.backends.models import Voice
from mediastudio.backends.reading.changes import SpokenForm, TextChange
from mediastudio.backends.reading.spoken_form import locale_of, spoken_form
from mediastudio.errors import StudioError
from mediastudio.voices.pronunciations import LONGEST_PRONUNCIATION, Pronouncer, Pronunciation

_GAP = re.compile(rf"(?:\s|{SPEAKER.pattern})+")
_WORD = re.compile(r"[^\W_]+(?:['’](?!s\b)[^\W_]+)*")
_FIRST_CHAPTER = re.compile(r"I(?:[.:]|$)")


class LineReading(NamedTuple):
    written: str  # With single spaces.
    given: str  # What the model is sent.
    reads_as: str  # What it says. A hosted model reads numbers in its own way, so this is `given` for one.
    changes: tuple[TextChange, ...] = ()  # In the line's own text.


class Phrase(NamedTuple):
    written: str
    said: str


def phrase_at(text: str, changes: Sequence[TextChange], start: int, end: int) -> Phrase:
    """The whole words that a selection or a caret touches, and how they are said now.

    It takes in all of what is read as one, such as "$1.5 million".
    """
    is_caret = start == end
    spans = [*(word.span() for word in _WORD.finditer(text)), *(change[:2] for change in changes)]
    touched = [
        (first, stop)
        for first, stop in spans
        if (first <= start <= stop if is_caret else first < end and start < stop)
    ]
    if not touched:
        raise StudioError("invalid_input", "Put the caret in a word, or select some words, first.")
    start = min(first for first, _ in touched)
    end = max(stop for _, stop in touched)
    if end - start > LONGEST_PRONUNCIATION // 4:
        raise StudioError("too_large", "Select only the few words that are said wrongly.")
    inside = [
        TextChange(first - start, stop - start, said)
        for first, stop, said in changes
        if start <= first and stop <= end
    ]
    return Phrase(written=text[start:end], said=SpokenForm.of(text[start:end], inside).text)


def line_reading(
    text: str,
    respellings: Sequence[Pronunciation],
    pronouncer: Pronouncer,
    *,
    voice: Voice | None = None,
    is_heading: bool = False,
) -> LineReading:
    """With no voice, it is read as for a hosted one."""
    chosen = _preferring(Pronouncer(respellings).changes_in(text), pronouncer.changes_in(text))
    if voice is None or not voice.model_id:
        given = said = _respelled(text, chosen)
    else:
        locale = locale_of(voice.languages)
        if is_heading and locale.startswith("en") and _FIRST_CHAPTER.match(text):
            chosen = _preferring(chosen, [TextChange(0, 1, "One")])  # Anywhere else it is the pronoun.
        given, said = _read_locally(text, chosen, locale)
    return LineReading(
        written=_respelled(text, []).text,
        given=given.text,
        reads_as=said.text,
        changes=tuple(change for change in said.changes if change.said.strip()),
    )


def _preferring(first: list[TextChange], others: list[TextChange]) -> list[TextChange]:
    clear = (
        other
        for other in others
        if not any(other.start < each.end and each.start < other.end for each in first)
    )
    return sorted([*first, *clear])


def _respelled(text: str, changes: list[TextChange]) -> SpokenForm:
    """It has single spaces, and no speaker's marker, which would change the voice."""
    form = SpokenForm.of(text, changes)
    if "<|" not in form.text and " ".join(form.text.split()) == form.text:
        return form
    gaps = [
        TextChange(*gap.span(), " " if gap.start() and gap.end() < len(form.text) else "")
        for gap in _GAP.finditer(form.text)
    ]
    return form.then(
        SpokenForm.of(form.text, [gap for gap in gaps if form.text[gap.start : gap.end] != gap.said])
    )


def _read_locally(text: str, chosen: list[TextChange], locale: str) -> tuple[SpokenForm, SpokenForm]:
    """What the voice is given and what it says.

    A respelling that the rules would change, as "I V" after "Henry", is marked to be left. One with digits is
    still read, so that 1908 can be respelled as 1,908.
    """
    given = _respelled(text, chosen)
    said = given.then(spoken_form(given.text, locale))
    overruled = {
        change for change in set(chosen) - set(said.changes) if not re.search(r"[\d<>\[\]]", change.said)
    }
    if not overruled or not locale.startswith("en"):
        return given, said
    marked = [
        change._replace(said=f"<verbatim>{change.said}</verbatim>") if change in overruled else change
        for change in chosen
    ]
    given = _respelled(text, marked)
    return given, given.then(spoken_form(given.text, locale))
