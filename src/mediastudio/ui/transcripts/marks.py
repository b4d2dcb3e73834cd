"""Drawing a paragraph: its speaker and time, its words, and what marks them."""

import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPen, QTextLayout

from mediastudio.transcripts.search import Hit
from mediastudio.transcripts.times import clock
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.transcripts.text_layout import Block, TranscriptLayout
from mediastudio.ui.widgets.painting import speaker_token, use_size, write

GUTTER = 104


class WordHighlights(NamedTuple):
    current: int = -1
    selected: range = range(0)
    hits: Sequence[Hit] = ()


def draw_paragraph(
    painter: QPainter, page: TranscriptLayout, number: int, name: str, marks: WordHighlights
) -> None:
    """The painter's origin is the top left of its words."""
    speaker, first, stop = page.paragraphs[number]
    block = page.block(number)
    words = page.words[first:stop]
    _draw_gutter(painter, name, speaker, words[0].start)

    def fill(begin: int, end: int, token: str, spill: float = 1) -> None:
        painter.setBrush(colour(token))
        if (begin := max(begin, first)) < (end := min(end, stop)):
            for box in block.boxes(begin - first, end - first):
                painter.drawRoundedRect(box.adjusted(-spill, 0, spill, 0), 4, 4)

    painter.setPen(Qt.PenStyle.NoPen)
    for hit in _hits_in(marks.hits, first, stop):
        fill(hit.first, hit.stop, "found")
    fill(marks.selected.start, marks.selected.stop, "marked")
    fill(marks.current, marks.current + 1, "accent", 2.5)
    inks = {place: "muted" for place, word in enumerate(words) if word.is_event}
    inks |= {marks.current - first: "on_accent"} if first <= marks.current < stop else {}
    painter.setPen(colour("text"))
    block.layout.draw(painter, QPointF(), [_inked(block, place, token) for place, token in inks.items()])
    doubtful = (place for place, word in enumerate(words) if word.is_doubtful)
    _underline(painter, [box for place in doubtful for box in block.boxes(place, place + 1)])


def _draw_gutter(painter: QPainter, name: str, speaker: int, start: float) -> None:
    painter.save()
    use_size(painter, 12)
    name, _, rest = name.partition(", ")  # "Speaker 1, part 2" would lose the end that tells it apart.
    write(
        painter,
        QRect(-GUTTER, 20, GUTTER - 8, 16),
        f"{clock(start)} · {rest}" if rest else clock(start),
        "muted",
    )
    font = painter.font()
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    write(painter, QRect(-GUTTER, 2, GUTTER - 12, 18), name, speaker_token(speaker))
    painter.restore()


def _hits_in(hits: Sequence[Hit], first: int, stop: int) -> Iterator[Hit]:
    place = bisect.bisect_right(hits, first, key=lambda hit: hit.stop)
    while place < len(hits) and hits[place].first < stop:
        yield hits[place]
        place += 1


def _inked(block: Block, place: int, token: str) -> QTextLayout.FormatRange:
    inked = QTextLayout.FormatRange()
    inked.start = block.starts[place]
    inked.length = block.ends[place] - block.starts[place]
    inked.format.setForeground(colour(token))
    return inked


def _underline(painter: QPainter, boxes: Sequence[QRectF]) -> None:
    painter.setPen(QPen(colour("warning"), 1.2, Qt.PenStyle.DotLine))
    for box in boxes:
        painter.drawLine(QLineF(box.bottomLeft(), box.bottomRight()).translated(0, -1.5))
