"""Drawing one paragraph of a transcript, with its speaker, its highlights and the marks of the edit."""

import bisect
import itertools
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPen, QTextLayout

from mediastudio.transcripts.search import Hit
from mediastudio.transcripts.times import clock
from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.transcripts.text_layout import HEADING, TranscriptLayout
from mediastudio.ui.widgets.painting import draw_text, set_font_size, speaker_token

GUTTER = 104


class WordHighlights(NamedTuple):
    current: int = -1
    selected: range = range(0)
    hits: Sequence[Hit] = ()


def draw_paragraph(
    painter: QPainter, text_layout: TranscriptLayout, number: int, name: str, highlights: WordHighlights
) -> None:
    """The painter's origin is the top left of its words."""
    speaker, first, stop = text_layout.paragraphs[number]
    block = text_layout.block(number)
    words = text_layout.words[first:stop]
    marks = text_layout.marks
    _draw_gutter(painter, name, speaker, words[0].start)
    if first in marks.headings:
        _draw_heading(painter, marks.headings[first], text_layout.width)

    def fill(begin: int, end: int, token: str, spill: float = 1) -> None:
        painter.setBrush(colour(token))
        begin = max(begin, first)
        end = min(end, stop)
        if begin < end:
            for box in block.boxes(begin - first, end - first):
                painter.drawRoundedRect(box.adjusted(-spill, 0, spill, 0), 4, 4)

    painter.setPen(Qt.PenStyle.NoPen)
    for hit in _hits_in(highlights.hits, first, stop):
        fill(hit.first, hit.stop, "found")
    fill(highlights.selected.start, highlights.selected.stop, "marked")
    fill(highlights.current, highlights.current + 1, "accent", 2.5)
    painter.setBrush(colour("hover"))
    for _word, box in block.chip_boxes():
        painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
    inks = {
        place: "muted" for place, word in enumerate(words) if word.is_event or first + place in marks.struck
    }
    inks |= {highlights.current - first: "on_accent"} if first <= highlights.current < stop else {}
    inked = [_inked(block.starts[place], block.ends[place], token) for place, token in inks.items()]
    inked += [_inked(start, end, "muted") for start, end in block.chip_spans.values()]
    painter.setPen(colour("text"))
    block.layout.draw(painter, QPointF(), inked)

    _draw_lines(painter, text_layout, number)


def _draw_lines(painter: QPainter, text_layout: TranscriptLayout, number: int) -> None:
    """Underlines doubtful words and proposed cuts, and strikes cut words through."""
    _, first, stop = text_layout.paragraphs[number]
    block = text_layout.block(number)
    marks = text_layout.marks

    def boxes_of(places: Set[int]) -> Iterator[QRectF]:
        """Neighbouring words share a box, so that a line runs on through the spaces between them."""
        for is_marked, run in itertools.groupby(range(first, stop), places.__contains__):
            if is_marked:
                own = list(run)
                yield from block.boxes(own[0] - first, own[-1] + 1 - first)

    painter.setPen(QPen(colour("warning"), 1.2, Qt.PenStyle.DotLine))
    for place, word in enumerate(text_layout.words[first:stop]):
        if word.is_doubtful and first + place not in marks.struck and first + place not in marks.proposed:
            for box in block.boxes(place, place + 1):
                painter.drawLine(_line_across(box, box.bottom() - 1.5))
    painter.setPen(QPen(colour("warning"), 2, Qt.PenStyle.DashLine, Qt.PenCapStyle.FlatCap))
    for box in boxes_of(marks.proposed):
        painter.drawLine(_line_across(box, box.bottom() - 1))
    painter.setPen(QPen(colour("error"), 1))
    for box in boxes_of(marks.struck):
        painter.drawLine(_line_across(box, box.center().y() + 1.5))


def _draw_heading(painter: QPainter, title: str, width: int) -> None:
    painter.save()
    draw_icon(painter, QRect(-GUTTER, 2 - HEADING, 16, 22), "bookmark-simple", "accent_text")
    set_font_size(painter, 13)
    font = painter.font()
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    draw_text(painter, QRect(24 - GUTTER, 2 - HEADING, width + GUTTER - 24, 22), title, "accent_text")
    painter.restore()


def _draw_gutter(painter: QPainter, name: str, speaker: int, start: float) -> None:
    painter.save()
    set_font_size(painter, 12)
    name, _, rest = name.partition(", ")  # "Speaker 1, part 2" would lose the end that tells it apart.
    draw_text(
        painter,
        QRect(-GUTTER, 20, GUTTER - 8, 16),
        f"{clock(start)} · {rest}" if rest else clock(start),
        "muted",
    )
    font = painter.font()
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    draw_text(painter, QRect(-GUTTER, 2, GUTTER - 12, 18), name, speaker_token(speaker))
    painter.restore()


def _hits_in(hits: Sequence[Hit], first: int, stop: int) -> Iterator[Hit]:
    place = bisect.bisect_right(hits, first, key=lambda hit: hit.stop)
    while place < len(hits) and hits[place].first < stop:
        yield hits[place]
        place += 1


def _inked(start: int, end: int, token: str) -> QTextLayout.FormatRange:
    inked = QTextLayout.FormatRange()
    inked.start = start
    inked.length = end - start
    inked.format.setForeground(colour(token))
    return inked


def _line_across(box: QRectF, y: float) -> QLineF:
    return QLineF(box.left(), y, box.right(), y)
