"""Reading plain text as the lines of a script."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from mediastudio.backends.directions import SPEAKER, marked_turns
from mediastudio.backends.local.speech.sentences import split_sentences
from mediastudio.voices.script import NARRATOR, Line, check_size

USUAL_LINE = 600  # Characters. A longer paragraph is cut at sentences, so that an edit costs little.

_NAMED = re.compile(
    r"((?:\d{1,2})?[^\W\d_][\w.'’&# -]{0,39}?) ?(?:\(([^()]{1,60})\) ?)?(?::(?!//|\d)|：) ?(.*)"
)
_ENDED = re.compile(r"[.!?…。！？।؟:\]][\"'”’»)」』]*$")
_WRAPPED = 55  # An unfinished line of this length was broken by an editor, and a shorter one is a heading.
_UNSPACED = re.compile("[\u2e80-\u9fff\uff00-\uffef]")

Turn = tuple[str, str]  # A speaker, or none for the one before, and the words.


def lines_in(text: str, speaker: str = NARRATOR) -> list[Line]:
    """The lines in a text. `speaker` says the words before the first name."""
    if SPEAKER.search(text):
        return lines_of(
            (f"Speaker {n + 1}", part) for n, turn in marked_turns(text) for part in _paragraphs(turn, False)
        )
    is_dialogue = has_names(text.splitlines())
    paragraphs = _paragraphs(text, is_dialogue)
    return lines_of(map(turn_of, paragraphs) if is_dialogue else (("", part) for part in paragraphs), speaker)


def lines_of(turns: Iterable[Turn], speaker: str = NARRATOR) -> list[Line]:
    """Turns as lines. Names that differ only in case, width or a final period are one speaker."""
    lines = []
    spellings = {speaker.casefold(): speaker}
    for written, text in turns:
        if name := " ".join(written.split()):
            speaker = spellings.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        lines += [Line(speaker, part) for part in in_parts(" ".join(text.split()))]
    check_size(lines)
    return lines


def in_parts(text: str) -> list[str]:
    """Cuts a long text into parts of whole sentences, each with as many as fit in a line."""
    if len(text) <= USUAL_LINE:
        return [text] if text else []
    parts: list[str] = []
    for sentence in split_sentences(text, USUAL_LINE):
        if parts and len(parts[-1]) + len(sentence) < USUAL_LINE:
            parts[-1] = joined(parts[-1], sentence)
        else:
            parts.append(sentence)
    return parts


def has_names(rows: Sequence[str]) -> bool:
    """Whether the rows are a dialogue. Prose has a "Note:" here and there, which is no speaker."""
    starts = [turn_of(part)[0].casefold() for part in _paragraphs("\n".join(rows), True)]
    names = [name for name in starts if name]
    if returns := len(names) - len(set(names)):
        return len(names) * (5 if returns > 1 else 2) >= len(starts)
    return len(names) >= 2 and all(starts[1:])  # The first may be a title.


def turn_of(row: str) -> Turn:
    """Splits a row into a speaker and words. A screenplay's (aside) after the name becomes a direction."""
    named = _NAMED.fullmatch(row.strip())
    if not named or len(named[1].split()) > 3:
        return "", row
    return named[1], f"[{named[2]}] {named[3]}" if named[2] else named[3]


def is_unfinished(text: str) -> bool:
    return not _ENDED.search(text[-8:])


def joined(first: str, second: str) -> str:
    return first + second if _UNSPACED.match(first[-1:]) and _UNSPACED.match(second) else f"{first} {second}"


def _paragraphs(text: str, with_names: bool) -> Iterator[str]:
    """Each row is a paragraph, unless it carries on the sentence of the row above."""
    held: list[str] = []
    for row in (" ".join(row.split()) for row in [*text.splitlines(), ""]):
        is_broken = bool(held and row) and is_unfinished(held[-1])
        goes_on = is_broken and (len(held[-1]) >= _WRAPPED or row[0].islower())
        if held and (not goes_on or (with_names and turn_of(row)[0])):
            yield "".join(held)
            held = []
        if row:
            held.append(joined(held[-1][-1], row)[1:] if held else row)
