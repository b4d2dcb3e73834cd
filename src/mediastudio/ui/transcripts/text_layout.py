"""Where each word of a transcript lies. Paragraphs near the view are laid out, and the rest estimated."""

import bisect
import itertools
import math
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QTextLayout, QTextLine, QTextOption

from mediastudio.transcripts.paragraphs import paragraphs_of
from mediastudio.transcripts.transcript import Transcript, Turn, Word, text_of

LINE = 26
GAP = 14
LEAST_HEIGHT = 36
_MOST_KEPT = 200


class ParagraphGap(NamedTuple):
    """Space that is left free below a paragraph."""

    paragraph: int
    height: int


class ParagraphLayout:
    """One paragraph, laid out. Its methods number words from the paragraph's first."""

    def __init__(self, words: Sequence[Word], font: QFont, width: int) -> None:
        # Qt counts UTF-16 units, of which an emoji has two.
        sizes = [len(word.text.encode("utf-16-le", "replace")) // 2 for word in words]
        spaces = [0, *(not word.is_joined for word in words[1:])]
        self.ends = list(itertools.accumulate(map(int.__add__, sizes, spaces)))
        self.starts = list(map(int.__sub__, self.ends, sizes))
        text = text_of(words)
        self.layout = QTextLayout(text, font)
        self.runs_leftwards = _runs_leftwards(text)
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
        begin = self.starts[first]
        end = self.ends[stop - 1]
        top, foot = (
            self.layout.lineForTextPosition(place).lineNumber() for place in (begin, max(begin, end - 1))
        )
        return (_box(self.layout.lineAt(number), begin, end) for number in range(top, foot + 1))


class TranscriptLayout:
    def __init__(self, font: QFont) -> None:
        self.font = font
        self.width = 400
        self.words: Sequence[Word] = ()
        self.paragraphs: list[Turn] = []
        self.tops = [0]  # The top of each paragraph, and then the bottom of the last.
        self._heights: list[int] = []
        self._blocks: dict[int, ParagraphLayout] = {}
        self.gaps: dict[object, ParagraphGap] = {}  # The keys are the widgets that asked for the gaps.

    def set_transcript(self, transcript: Transcript) -> None:
        self.words = transcript.words
        self.paragraphs = list(paragraphs_of(transcript))
        self.set_width(self.width)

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
            block = self._blocks[number] = ParagraphLayout(self.words[first:stop], self.font, self.width)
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

    def word_at(self, x: float, y: float) -> int:
        number = self.paragraph_at(y)
        return self.paragraphs[number].first + self.block(number).word_at(x, y - self.tops[number])

    def box_of(self, word: int) -> QRectF:
        number = self.paragraph_of(word)
        place = word - self.paragraphs[number].first
        return next(self.block(number).boxes(place, place + 1)).translated(0, self.tops[number])

    def _add_up(self) -> None:
        heights = self._heights.copy()
        for number, height in self.gaps.values():
            if number < len(heights):
                heights[number] += height
        self.tops = [0, *itertools.accumulate(heights)]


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
