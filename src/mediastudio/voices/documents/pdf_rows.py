"""The rows of text on a PDF's page, with their places and sizes."""

import ctypes
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pypdfium2 import raw

# PDFium gives a hyphen at a row's end as a character of its own, with no line break after it.
_ROW = re.compile("[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_LIGATURES = dict(zip(range(0xFB00, 0xFB05), ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
_SPELLED_OUT = dict.fromkeys(range(32), "") | {9: " ", 2: "-", 0xFFFE: "-"} | _LIGATURES
_WORD = re.compile(r"\S+")
_POSSIBLE_MARK = re.compile(r"(?:\d{1,3}|[†‡]|(?<![\s*])\*)(?![\w*])")
_POWER_BASE = re.compile(r"(?:\d|\b[^\W\d_]{1,2})$")
_RAISED_SIZE = 0.85


class PrintedRow(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float  # From the foot of the page.
    size: float


def rows_on(letters: Any) -> list[PrintedRow]:
    """Only a few letters of each row are measured, since a call for every letter takes seconds a book."""
    page = _PageText(letters)
    rows: list[PrintedRow] = []
    for row in page.rows():
        above = rows[-1] if rows else None
        if above and _is_beside(above, row):
            rows[-1] = _as_one(above, row)
        else:
            rows.append(row)
    return rows


def _is_beside(first: PrintedRow, second: PrintedRow) -> bool:
    """PDFium ends a row at a raised mark, and at a large first letter."""
    size = max(first.size, second.size)
    is_initial = len(first.text) == 1 and first.size > 1.5 * second.size
    is_level = abs(first.baseline - second.baseline) < size * (1 if is_initial else 0.6)
    return is_level and second.left > first.right - second.size


def _as_one(first: PrintedRow, second: PrintedRow) -> PrintedRow:
    if second.size < _RAISED_SIZE * first.size and _POSSIBLE_MARK.fullmatch(second.text):
        return first._replace(right=second.right)
    main = first if len(first.text) > len(second.text) else second
    is_initial = len(first.text) == 1 and first.size > 1.5 * second.size
    space = "" if is_initial or second.text[0] in ".,;:!?”’" else " "
    return main._replace(text=first.text + space + second.text, left=first.left, right=second.right)


class _PageText:
    def __init__(self, letters: Any) -> None:
        self._letters = letters
        self._handle = letters.raw
        count = letters.count_chars()
        self._text: str = letters.get_text_range() if count > 0 else ""
        if len(self._text) != count:  # PDFium has skipped some letters, so the places no longer match.
            codes = (raw.FPDFText_GetUnicode(self._handle, place) for place in range(count))
            self._text = "".join(chr(code) if code <= 0x10FFFF else "\0" for code in codes)

    def rows(self) -> Iterator[PrintedRow]:
        for found in _ROW.finditer(self._text):
            if not (written := found[0].strip()):
                continue
            first = found.start() + found[0].index(written[0])
            stop = first + len(written)
            middle = _WORD.search(self._text, (first + stop) // 2, stop)
            size, baseline = self._size_and_baseline(middle.start() if middle else first)
            text = self._without_marks(first, stop, size, baseline).translate(_SPELLED_OUT)
            # An emoji comes as the two halves that UTF-16 gives it.
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            if words := text.split():
                yield PrintedRow(
                    text=" ".join(words),
                    left=self._letters.get_charbox(first, loose=True)[0],
                    right=self._letters.get_charbox(stop - 1, loose=True)[2],
                    baseline=baseline,
                    size=size,
                )

    def _without_marks(self, first: int, stop: int, size: float, baseline: float) -> str:
        """A mark that opens a row stays, since a footnote is known by it."""
        kept = []
        for mark in _POSSIBLE_MARK.finditer(self._text, first + 1, stop):
            # Its ink is measured, since a font may have raised figures of its own, at the row's size.
            is_raised = self._letters.get_charbox(mark.start())[1] > baseline + 0.2 * size
            if is_raised and not _POWER_BASE.search(self._text[max(0, mark.start() - 3) : mark.start()]):
                kept.append(self._text[first : mark.start()])
                first = mark.end()
        return "".join([*kept, self._text[first:stop]])

    def _size_and_baseline(self, place: int) -> tuple[float, float]:
        matrix = raw.FS_MATRIX()
        across = ctypes.c_double()
        up = ctypes.c_double()
        raw.FPDFText_GetMatrix(self._handle, place, matrix)
        raw.FPDFText_GetCharOrigin(self._handle, place, across, up)
        # Many writers set every font at size 1, and scale it.
        size = raw.FPDFText_GetFontSize(self._handle, place) * math.hypot(matrix.c, matrix.d)
        return round(size, 1), up.value
