"""The lines and italics of a cue, and how they carry over when its words change."""

import difflib
import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mediastudio.transcripts.set_cue import TextSpan
from mediastudio.transcripts.splitting import OPENING, PHRASED, UNSPACED, letters_of, runs_on

# A hyphen before a digit is a minus.
SPEAKER_DASH = re.compile(r"(?:[-‐–—](?![-\d])|>>+) ?(?=\S)")

_UNSPACED_LETTER = rf"[{OPENING}]{{0,4}}[{UNSPACED}{PHRASED}]"
_TOKEN = re.compile(rf"{_UNSPACED_LETTER}[^\w\s\[{OPENING}]*+|(?:(?!{_UNSPACED_LETTER})\S)++")
_PUNCTUATION = tuple(".,;:!?…。、，！？؟،।")
_LONGEST_WHOLE_WORD = 20  # Letters. A longer word may have been broken because it fitted no line.


class CueText(NamedTuple):
    text: str  # Its lines, with line feeds between them.
    italics: tuple[TextSpan, ...] = ()
    dashes: tuple[str, ...] = ()  # For each line, what stands before its words. Empty if nothing does.


def tokens_in(text: str) -> list[str]:
    """The pieces between which a line can break: words, or characters where a script has no spaces."""
    return _TOKEN.findall(text)


def break_offsets(text: str) -> list[int]:
    """Where a line of this text could begin."""
    return [token.start() for token in _TOKEN.finditer(text)]


def letter_count(text: str) -> int:
    return len(text) - text.count(" ") - text.count("\n")


def unbroken(text: str) -> str:
    """Lines as one, with a space between them unless the script has none."""
    lines = text.split("\n")
    joined = (line if runs_on(above, line) else f" {line}" for above, line in itertools.pairwise(lines))
    return lines[0] + "".join(joined)


def italic_letters(text: str, italics: Sequence[TextSpan]) -> list[bool]:
    """Whether each character that is not a space is in italics."""
    marks = [False] * len(text)
    for begin, end in italics:
        marks[begin:end] = [True] * (end - begin)
    return [mark for mark, character in zip(marks, text, strict=False) if character not in " \n"]


def italic_spans(text: str, letters: Iterable[bool]) -> tuple[TextSpan, ...]:
    """The reverse of `italic_letters`. A span takes in the spaces and breaks between its letters."""
    offsets = (offset for offset, character in enumerate(text) if character not in " \n")
    runs = itertools.groupby(zip(offsets, letters, strict=False), key=lambda pair: pair[1])
    slanted = ([offset for offset, _ in run] for is_italic, run in runs if is_italic)
    return tuple((run[0], run[-1] + 1) for run in slanted)


def with_openers(bare: CueText, openers: Sequence[str]) -> tuple[tuple[str, ...], tuple[TextSpan, ...]]:
    """The lines with a dash or a name before each, and where the italics then are."""
    lines = bare.text.split("\n")
    if not any(openers):
        return tuple(lines), bare.italics
    letters = iter(italic_letters(bare.text, bare.italics))
    marks: list[bool] = []
    for opener, line in zip(openers, lines, strict=True):
        marks += [False] * letter_count(opener)
        marks += itertools.islice(letters, letter_count(line))
    opened = tuple(opener + line for opener, line in zip(openers, lines, strict=True))
    return opened, italic_spans("\n".join(opened), marks)


def without_openers(lines: Sequence[str], italics: Sequence[TextSpan], openers: Sequence[str]) -> CueText:
    """The reverse of `with_openers`. It keeps the openers that are dashes."""
    if not any(openers):
        return CueText("\n".join(lines), tuple(italics))
    letters = iter(italic_letters("\n".join(lines), italics))
    marks: list[bool] = []
    for opener, line in zip(openers, lines, strict=True):
        marks += itertools.islice(letters, letter_count(opener), letter_count(line))
    text = "\n".join(line.removeprefix(opener) for opener, line in zip(openers, lines, strict=True))
    dashes = tuple(dash_of(f"{opener}a") for opener in openers)
    return CueText(text, italic_spans(text, marks), dashes if any(dashes) else ())


def dash_of(line: str) -> str:
    return found[0] if (found := SPEAKER_DASH.match(line)) else ""


def reflowed(old: CueText, said: str) -> CueText:
    """The one line `said`, with the breaks and italics that `old` has at the same words."""
    if _says(old.text, said):
        return old
    tokens = list(_TOKEN.finditer(said))
    moved = moved_places(tokens_in(old.text), [token[0] for token in tokens])
    counts = itertools.accumulate((len(tokens_in(line)) for line in old.text.split("\n")), initial=0)
    offsets = [*(token.start() for token in tokens), len(said)]
    lines = [said[begin:end].strip() for begin, end in itertools.pairwise(offsets[moved[n]] for n in counts)]
    text = "\n".join(filter(None, lines))
    dashes = tuple(itertools.compress(old.dashes, lines))
    return CueText(text, carried_italics(old, text), dashes if any(dashes) else ())


def carried_italics(old: CueText, text: str) -> tuple[TextSpan, ...]:
    """Words that stay keep their italics. New ones follow those they replace, or both their neighbours."""
    if not old.italics:
        return ()
    letters = iter(italic_letters(old.text, old.italics))
    before = tokens_in(old.text)
    after = tokens_in(text)
    marks = [list(itertools.islice(letters, len(token))) for token in before]
    carried: list[bool] = []
    for _, a, b, c, d in _differences(before, after):
        if b - a == d - c:
            for was, token, own in zip(before[a:b], after[c:d], marks[a:b], strict=True):
                carried += own if was == token else [any(own)] * len(token)
        else:
            around = marks[a:b] or marks[max(0, a - 1) : a + 1]
            carried += [all(map(any, around))] * sum(map(len, after[c:d]))
    return italic_spans(text, carried)


def moved_places(old: Sequence[str], new: Sequence[str]) -> list[int]:
    """For each place before, between and after the old tokens, the same place among the new ones."""
    moved = [0] * (len(old) + 1)
    opening: dict[int, int] = {}
    for _, a, b, c, d in _differences(old, new):
        moved[a:b] = (c + round((d - c) * step / (b - a)) for step in range(b - a))
        # Added words go with the word before them, unless they open the next sentence or clause.
        if a == b and c and new[c - 1].endswith(_PUNCTUATION) and not new[d - 1].endswith(_PUNCTUATION):
            opening[a] = c
    for place, begins in opening.items():
        moved[place] = begins
    moved[0] = 0
    moved[-1] = len(new)
    return moved


def _differences(old: Sequence[str], new: Sequence[str]) -> Sequence[tuple[str, int, int, int, int]]:
    return difflib.SequenceMatcher(
        None, [*map(letters_of, old)], [*map(letters_of, new)], autojunk=False
    ).get_opcodes()


def _says(text: str, said: str) -> bool:
    """Whether these lines are `said`, with a break in place of a space or inside a very long word."""
    offset = 0
    for line in text.split("\n"):
        if offset and said.startswith(" ", offset):
            offset += 1
        elif offset and len(said[:offset].split()[-1] + line.partition(" ")[0]) <= _LONGEST_WHOLE_WORD:
            return False
        if not said.startswith(line, offset):
            return False
        offset += len(line)
    return offset == len(said)
