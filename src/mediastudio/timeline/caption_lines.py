"""Breaking a caption's text into lines that fit, and those into pages that are shown in turn.

Widths are estimated from the letters, with no font. That is quick enough for hours of captions, and gives
the same breaks on every computer. A line that turns out too wide is drawn a little smaller.
"""

import functools
import itertools
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mediastudio.media.typeset import PHRASED
from mediastudio.timeline.model import Typeface

Span = tuple[int, int]  # A part of the text: the place of its first letter, and the place after its last.
Page = list[Span]  # Its lines.

_IDEOGRAPHS = "\u3005-\u3007\u3041-\u3096\u309d-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_OPENING = "(（［「『【〈《“‘"
_NEVER_FIRST = "ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮー々"
# A word, or one Chinese or Japanese character with the punctuation that must stay beside it.
_PIECE = re.compile(
    rf"[{_OPENING}]*+[{_IDEOGRAPHS}](?:[{_NEVER_FIRST}]|[^\w \n{_OPENING}])*+"
    rf"|[^ \n](?:(?![{_OPENING}]{{0,4}}[{_IDEOGRAPHS}])[^ \n])*+"
)
_PHRASE = re.compile(f"[{PHRASED}]")
_SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”’»)」』]*$")
_CLAUSE_END = re.compile(r"[,;:—、，；：،][\"'”’»)」』]*$")
_TITLE = re.compile(r"[A-Z](?:[a-z]|rs|rof)?\.")  # Such as Dr., or an initial.
_HIRAGANA = re.compile("[\u3041-\u3096]")
_DASHES = "-–—"
_JOINER = "\u200d"
_SQUEEZE = 1.3  # A word up to this many lines long is drawn smaller, and a longer one is cut.
_LONGEST_PHRASE = 4  # In lines. The typesetter has a dictionary to break Thai, so it gets phrases whole.
# The costs of breaks, beside that of an empty line, which is 1.
_EACH_LINE = 1.0
_AFTER_SENTENCE = 0.0
_AFTER_CLAUSE = 0.03
_AFTER_WORD = 0.14
_AFTER_SHORT_WORD = 0.22  # In many languages it is an article or a preposition, and leads into the next.
_INSIDE_WORD = 0.4
_STRAY_SENTENCE = 0.8  # Of a page that ends one sentence and stops in the middle of another.


class _TextPiece(NamedTuple):
    """The most text that no break may divide. `left` and `right` place it on one endless line, in ems."""

    span: Span
    left: float
    right: float
    break_cost: float  # Of a break after it. Minus infinity stands for one that must be made.


def pages_of(text: str, *, room: float, font: Typeface, most_lines: int) -> list[Page]:
    """`room` is in ems. The text's own lines are kept if all of them fit."""
    own_lines = [found.span() for found in re.finditer(r"[^\n]+", text)]
    if all(width_of(text[first:stop], font) <= room for first, stop in own_lines):
        return [own_lines]
    pieces = _pieces(text, room, font)
    if len(lines := _wrapped(pieces, room)) <= most_lines:
        return [[_span_of(line) for line in lines]]
    return [[_span_of(line) for line in _wrapped(page, room)] for page in _paged(pieces, room, most_lines)]


def width_of(text: str, font: Typeface) -> float:
    """In ems, for bold type, and rather too much than too little."""
    widths = map(_letter_width, text)
    return sum(max(0.61, width) for width in widths if width) if font == "mono" else sum(widths)


@functools.cache
def _letter_width(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.25 if unicodedata.category(letter) == "So" else 1
    base = unicodedata.normalize("NFD", letter)[0]
    if base in " \nijlI.,:;!|'’":
        return 0.3
    if base in "frt()[]-":
        return 0.43
    if base in "mwMW@%—мшщжюыфМШЩЖЮ":
        return 0.95
    if unicodedata.bidirectional(letter) in ("R", "AL"):
        return 0.55
    return 0.72 if letter.isupper() else 0.61


def _pieces(text: str, room: float, font: Typeface) -> list[_TextPiece]:
    pieces = []
    right = 0.0
    ended = 0
    for found in _PIECE.finditer(text):
        for first, stop in _fitted(text, found.span(), room, font):
            left = right + width_of(text[ended:first], font)
            right = left + width_of(text[first:stop], font)
            pieces.append(_TextPiece((first, stop), left, right, _break_cost(text, first, stop)))
            ended = stop
    return pieces


def _break_cost(text: str, first: int, stop: int) -> float:
    following = text[stop : stop + 2]
    if following[:1] == "\n" and following[1:] in _DASHES:  # A dash opens another speaker's line.
        return -math.inf
    if _TITLE.fullmatch(text, first, stop):
        return _INSIDE_WORD
    if not following or _SENTENCE_END.search(text, first, stop):
        return _AFTER_SENTENCE
    if _CLAUSE_END.search(text, first, stop):
        return _AFTER_CLAUSE
    if following[0] in " \n":
        return _AFTER_SHORT_WORD if stop - first <= 3 else _AFTER_WORD
    # A Japanese word ends with its hiragana.
    ends_word = _HIRAGANA.match(text, stop - 1) and not _HIRAGANA.match(following)
    return _AFTER_WORD if ends_word else _INSIDE_WORD


def _fitted(text: str, span: Span, room: float, font: Typeface) -> Iterator[Span]:
    """Cuts a very long word into equal parts, but never between a letter and its marks, or in an emoji."""
    first, stop = span
    width = width_of(text[first:stop], font)
    if width <= room * (_LONGEST_PHRASE if _PHRASE.search(text, first, stop) else _SQUEEZE):
        yield span
        return
    part = width / math.ceil(width / max(1, room - 1))
    done = 0.0
    parts_done = 0
    flags = 0
    for place in range(first, stop):
        letter = text[place]
        flags = flags + 1 if "\U0001f1e6" <= letter <= "\U0001f1ff" else 0
        is_attached = (
            unicodedata.category(letter) in ("Mn", "Mc", "Me", "Cf", "Sk")
            or text[place - 1] == _JOINER
            or (flags > 0 and flags % 2 == 0)  # A flag is a pair of these letters.
        )
        if done >= part * (parts_done + 1) and not is_attached:
            yield first, place
            first = place
            parts_done += 1
        done += width_of(letter, font)
    yield first, stop


def _wrapped(pieces: Sequence[_TextPiece], room: float) -> list[Sequence[_TextPiece]]:
    """As few lines as will do, of about one length, which end at punctuation where they can."""
    costs = [0.0]
    line_starts = [0]
    for stop in range(1, len(pieces) + 1):
        last = pieces[stop - 1]
        choices = []
        for first in range(stop - 1, -1, -1):
            slack = 1 - (last.right - pieces[first].left) / room
            if first < stop - 1 and (slack < 0 or pieces[first].break_cost < 0):
                break
            choices.append((costs[first] + max(0, slack) ** 2, first))
        cost, first = min(choices)
        costs.append(cost + _EACH_LINE + max(0, last.break_cost))
        line_starts.append(first)
    return _divided(pieces, line_starts)


def _paged(pieces: Sequence[_TextPiece], room: float, most_lines: int) -> list[Sequence[_TextPiece]]:
    """Pages are chosen as lines are. A break between pages is felt more, so punctuation counts for more."""
    costs = [0.0]
    page_starts = [0]
    for stop in range(1, len(pieces) + 1):
        last = pieces[stop - 1]
        choices = []
        lines = 1
        line_end = last.right
        straying = 0.0
        for first in range(stop - 1, -1, -1):
            piece = pieces[first]
            if first < stop - 1 and (line_end - piece.left > room or piece.break_cost < 0):
                lines += 1
                line_end = piece.right
            if lines > most_lines:
                break
            if piece.break_cost <= _AFTER_SENTENCE < last.break_cost:
                straying = _STRAY_SENTENCE
            slack = 1 - (last.right - piece.left) / (room * most_lines)
            choices.append((costs[first] + max(0, slack) ** 2 + straying, first))
        cost, first = min(choices)
        costs.append(cost + _EACH_LINE / 4 + 2 * max(0, last.break_cost))
        page_starts.append(first)
    return _divided(pieces, page_starts)


def _divided(pieces: Sequence[_TextPiece], starts: Sequence[int]) -> list[Sequence[_TextPiece]]:
    """`starts[stop]` is where the best part that ends before piece `stop` begins."""
    cuts = [len(pieces)]
    while cuts[-1]:
        cuts.append(starts[cuts[-1]])
    return [pieces[first:stop] for first, stop in itertools.pairwise(reversed(cuts))]


def _span_of(line: Sequence[_TextPiece]) -> Span:
    return line[0].span[0], line[-1].span[1]
