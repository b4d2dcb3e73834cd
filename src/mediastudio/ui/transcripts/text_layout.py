"""Where each word of a transcript lies. Paragraphs near the view are laid out, and the rest estimated."""

import bisect
import itertools
import math
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QTextLayout, QTextLine, QTextOption

from mediastudio.transcripts.paragraphs import paragraphs_of
from mediastudio.transcripts.transcript import Transcript, Turn, Word, text_of
from mediastudio.ui.transcripts.text_marks import BEFORE_FIRST_WORD, TextMarks

LINE = 26
GAP = 14
LEAST_HEIGHT = 36
HEADING = 34
_MOST_KEPT = 200
_CHIP_FONT_PIXELS = 12


class ParagraphGap(NamedTuple):
    """Space that is left free below a paragraph."""

    paragraph: int
    height: int


class ParagraphLayout:
    """One paragraph, laid out. Its methods number words from the paragraph's first."""

    def __init__(self, words: Sequence[Word], chips: Mapping[int, str], font: QFont, width: int) -> None:
        """`chips` has the text of each chip, by the word that it follows."""
        self.chips = chips
        self._known_boxes: dict[tuple[int, int], list[QRectF]] = {}
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.chip_spans: dict[int, tuple[int, int]] = {}
        self.layout = QTextLayout(self._compose(words, chips), font)
        self.layout.setFormats([_chip_format(font, *span) for span in self.chip_spans.values()])
        self.runs_leftwards = _runs_leftwards(text_of(words))
        option = QTextOption(
            Qt.AlignmentFlag.AlignRight if self.runs_leftwards else Qt.AlignmentFlag.AlignLeft
        )
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setTextDirection(Qt.LayoutDirection.LayoutDirectionAuto)
        self.layout.setTextOption(option)
        self.layout.setCacheEnabled(True)
        self.layout.beginLayout()
        while (line := self.layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, line.lineNumber() * LINE + (LINE - line.height()) / 2))
        self.layout.endLayout()

    @property
    def height(self) -> int:
        return _height(self.layout.lineCount())

    def word_at(self, x: float, y: float) -> int:
        """The word that is nearest to the point."""
        line = self.layout.lineAt(max(0, min(self.layout.lineCount() - 1, int(y // LINE))))
        first = min(bisect.bisect_right(self.ends, line.textStart()), len(self.ends) - 1)
        stop = bisect.bisect_left(self.starts, line.textStart() + line.textLength())

        def distance(word: int) -> float:
            box = _box(line, self.starts[word], self.ends[word])
            return max(box.left() - x, x - box.right())

        return min(range(first, stop), key=distance, default=first)

    def boxes(self, first: int, stop: int) -> Iterator[QRectF]:
        """One rectangle for each line that those words are on."""
        return self._boxes(self.starts[first], self.ends[stop - 1])

    def chip_boxes(self) -> Iterator[tuple[int, QRectF]]:
        """Each chip's rectangle, with the word that it follows."""
        return ((word, box) for word, span in self.chip_spans.items() for box in self._boxes(*span))

    def _compose(self, words: Sequence[Word], chips: Mapping[int, str]) -> str:
        """Returns the paragraph's text, and notes where each word and chip lies in it."""
        pieces: list[str] = []
        length = 0

        def append(text: str, is_joined: bool = False) -> tuple[int, int]:
            nonlocal length
            if pieces and not is_joined:
                pieces.append(" ")
                length += 1
            pieces.append(text)
            start = length
            length += len(text.encode("utf-16-le", "replace")) // 2  # To Qt, an emoji is two characters.
            return start, length

        if BEFORE_FIRST_WORD in chips:
            self.chip_spans[BEFORE_FIRST_WORD] = append(_unbroken(chips[BEFORE_FIRST_WORD]))
        for place, word in enumerate(words):
            start, end = append(word.text, word.is_joined and place - 1 not in chips)
            self.starts.append(start)
            self.ends.append(end)
            if place in chips:
                self.chip_spans[place] = append(_unbroken(chips[place]))
        return "".join(pieces)

    def _boxes(self, begin: int, end: int) -> Iterator[QRectF]:
        """They are remembered, since every paint asks for those of each mark."""
        if (begin, end) not in self._known_boxes:
            if len(self._known_boxes) >= _MOST_KEPT:
                self._known_boxes.clear()
            ends = (begin, max(begin, end - 1))
            top, foot = (self.layout.lineForTextPosition(place).lineNumber() for place in ends)
            lines = map(self.layout.lineAt, range(top, foot + 1))
            self._known_boxes[begin, end] = [_box(line, begin, end) for line in lines]
        return iter(self._known_boxes[begin, end])


class TranscriptLayout:
    def __init__(self, font: QFont) -> None:
        self.font = font
        self.width = 400
        self.words: Sequence[Word] = ()
        self.marks = TextMarks()
        self.paragraphs: list[Turn] = []
        self._plain_paragraphs: list[Turn] = []  # As they are with no headings.
        self.tops = [0]  # The top of each paragraph, and then the bottom of the last.
        self._heights: list[int] = []
        self._blocks: dict[int, ParagraphLayout] = {}
        self.gaps: dict[object, ParagraphGap] = {}  # The keys are the widgets that asked for the gaps.

    def set_transcript(self, transcript: Transcript, marks: TextMarks) -> None:
        """A cut moves no words, so it keeps the heights that have been measured."""
        has_new_words = transcript.words is not self.words
        before = self.marks
        self.words = transcript.words
        self.marks = marks
        if has_new_words:
            self._plain_paragraphs = list(paragraphs_of(transcript))
        if has_new_words or marks.headings.keys() != before.headings.keys():
            self.paragraphs = list(_split_at(sorted(marks.headings), self._plain_paragraphs))
            self.set_width(self.width)
        else:
            blocks = self._blocks.items()
            self._blocks = {
                number: block for number, block in blocks if block.chips == self._chips_in(number)
            }

    def set_width(self, width: int) -> None:
        sample = self.words[:100]
        word_width = QFontMetricsF(self.font).horizontalAdvance(text_of(sample)) / max(len(sample), 1)
        self.width = width
        self._blocks = {}
        self._heights = [
            _height(math.ceil((stop - first) * word_width / width)) for _, first, stop in self.paragraphs
        ]
        self._add_up()

    def set_gap(self, owner: object, gap: ParagraphGap | None) -> None:
        self.gaps.pop(owner, None)
        if gap:
            self.gaps[owner] = gap
        self._add_up()

    def block(self, number: int) -> ParagraphLayout:
        """A paragraph's layout, made if need be. Making it may move the paragraphs below."""
        if (block := self._blocks.get(number)) is None:
            if len(self._blocks) >= _MOST_KEPT:
                del self._blocks[next(iter(self._blocks))]
            _, first, stop = self.paragraphs[number]
            block = ParagraphLayout(self.words[first:stop], self._chips_in(number), self.font, self.width)
            self._blocks[number] = block
            if block.height != self._heights[number]:
                self._heights[number] = block.height
                self._add_up()
        return block

    def between(self, top: float, bottom: float) -> Iterator[int]:
        """The paragraphs that reach into that band, each laid out as its turn comes."""
        number = self.paragraph_at(top)
        while number < len(self.paragraphs) and self.tops[number] < bottom:
            self.block(number)
            yield number
            number += 1

    def paragraph_at(self, y: float) -> int:
        return max(0, min(len(self.paragraphs) - 1, bisect.bisect_right(self.tops, y) - 1))

    def paragraph_of(self, word: int) -> int:
        return max(0, bisect.bisect_right(self.paragraphs, word, key=lambda turn: turn.first) - 1)

    def words_top(self, number: int) -> int:
        """Where a paragraph's words begin, which is below its heading if it has one."""
        return self.tops[number] + HEADING * (self.paragraphs[number].first in self.marks.headings)

    def chip_at(self, x: float, y: float) -> int | None:
        """The word that the chip at this point follows."""
        number = self.paragraph_at(y)
        point = QPointF(x, y - self.words_top(number))
        first = self.paragraphs[number].first
        return next(
            (first + word for word, box in self.block(number).chip_boxes() if box.contains(point)), None
        )

    def heading_at(self, y: float) -> int | None:
        """The first word of the chapter whose heading is at this height."""
        number = self.paragraph_at(y)
        return self.paragraphs[number].first if self.tops[number] <= y < self.words_top(number) else None

    def word_at(self, x: float, y: float) -> int:
        number = self.paragraph_at(y)
        return self.paragraphs[number].first + self.block(number).word_at(x, y - self.words_top(number))

    def box_of(self, word: int) -> QRectF:
        number = self.paragraph_of(word)
        place = word - self.paragraphs[number].first
        return next(self.block(number).boxes(place, place + 1)).translated(0, self.words_top(number))

    def _chips_in(self, number: int) -> dict[int, str]:
        _, first, stop = self.paragraphs[number]
        chips = self.marks.chips
        places = chips.keys() & range(first or BEFORE_FIRST_WORD, stop)
        return {place - first: chips[place].text for place in places}

    def _add_up(self) -> None:
        heights = self._heights.copy()
        for number, height in self.gaps.values():
            if number < len(heights):
                heights[number] += height
        for word in self.marks.headings:
            heights[self.paragraph_of(word)] += HEADING
        self.tops = [0, *itertools.accumulate(heights)]


def _split_at(places: Sequence[int], paragraphs: Iterable[Turn]) -> Iterator[Turn]:
    for speaker, first, stop in paragraphs:
        inner = places[bisect.bisect_right(places, first) : bisect.bisect_left(places, stop)]
        for begin, end in itertools.pairwise([first, *inner, stop]):
            yield Turn(speaker, begin, end)


def _unbroken(text: str) -> str:
    """A chip's text with its padding. It stays on one line, and reads from the left in any paragraph."""
    padded = f"   {text}   ".replace(" ", "\N{NO-BREAK SPACE}")
    return f"\N{LEFT-TO-RIGHT ISOLATE}{padded}\N{POP DIRECTIONAL ISOLATE}"


def _chip_format(font: QFont, start: int, end: int) -> QTextLayout.FormatRange:
    smaller = QFont(font)
    smaller.setPixelSize(_CHIP_FONT_PIXELS)
    styled = QTextLayout.FormatRange()
    styled.start = start
    styled.length = end - start
    styled.format.setFont(smaller)
    return styled


def _runs_leftwards(text: str) -> bool:
    """Whether the text reads from right to left. Its first letter decides, as in a text box."""
    return next((way for way in map(unicodedata.bidirectional, text) if way in ("L", "R", "AL")), "L") != "L"


def _height(lines: int) -> int:
    return max(LEAST_HEIGHT, lines * LINE) + GAP


def _box(line: QTextLine, begin: int, end: int) -> QRectF:
    """The box of some text, from its glyphs: a cursor has two positions where the direction changes."""
    begin = max(begin, line.textStart())
    end = min(end, line.textStart() + line.textLength())
    runs = [run.boundingRect() for run in line.glyphRuns(begin, end - begin)]
    left = min((run.left() for run in runs), default=0)
    right = max((run.right() for run in runs), default=0)
    return QRectF(left, line.lineNumber() * LINE + 2, right - left, LINE - 4)
