"""What captions show at each moment, for the preview and the export alike. `caption_drawing` draws it."""

import bisect
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mediastudio.media.typeset import TextLine, is_right_to_left, tidied
from mediastudio.timeline.caption_geometry import line_ems
from mediastudio.timeline.caption_lines import Page, Span, pages_of
from mediastudio.timeline.model import Caption, CaptionStyle, Size, Typeface

_LINES = 2
_UNTIMED_LINES = 4  # Without word times, the moment to turn a page is a guess, so more is shown at once.
_HOLD = 0.3  # Seconds. A mark stays for this long after its word, so that it does not blink between words.
# Chinese and Japanese have no space where a line ended.
_UNSPACED_BREAK = re.compile("(?<=[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef])\n")


class CaptionCard(NamedTuple):
    """What the captions show for a while. Two cards that are equal are drawn alike."""

    lines: tuple[TextLine, ...]  # In the highlight look, each timed word is a run of its own.
    marked: tuple[int, ...] = ()  # The runs being spoken, counted through all the lines.

    @property
    def text(self) -> str:
        return "\n".join("".join(line.runs) for line in self.lines)

    @property
    def runs(self) -> list[str]:
        return [run for line in self.lines for run in line.runs]


class TimedCard(NamedTuple):
    start: float
    end: float
    card: CaptionCard


class _PlacedWord(NamedTuple):
    span: Span
    start: float
    end: float


def caption_cards(captions: Sequence[Caption], style: CaptionStyle, frame: Size) -> list[TimedCard]:
    """In order, and one at a time. A caption that is too long for the frame is shown a page at a time."""
    room = line_ems(style, frame)
    ordered = sorted(captions, key=lambda caption: caption.start)
    cards = [_cards_of(each, room, style.font, is_marking=style.look == "highlight") for each in ordered]
    return _merged(cards)


# Someone who is editing gives a new timeline at every keystroke, in which few captions have changed.
@functools.lru_cache(maxsize=8192)
def _cards_of(caption: Caption, room: float, font: Typeface, is_marking: bool) -> tuple[TimedCard, ...]:
    text = re.sub(r"\n+", "\n", tidied(caption.text))
    if not text:
        return ()
    words = _placed_words(caption, text)
    most_lines = max(_LINES if words else _UNTIMED_LINES, min(_UNTIMED_LINES, text.count("\n") + 1))
    pages = pages_of(text, room=room, font=font, most_lines=most_lines)
    turns = [caption.start]
    for page in pages[1:]:
        turns.append(min(caption.end, max(turns[-1], _time_at(page[0][0], caption, text, words))))
    cards: list[TimedCard] = []
    for page, (start, end) in zip(pages, itertools.pairwise([*turns, caption.end]), strict=True):
        cards += _cards_of_page(text, page, words if is_marking else [], start, end)
    return tuple(each for each in cards if each.start < each.end)


def _placed_words(caption: Caption, text: str) -> list[_PlacedWord]:
    """A word that is not in the text is passed over."""
    placed = []
    ended = 0
    for word in caption.words:
        written = tidied(word.text)
        if written and (first := text.find(written, ended)) >= 0:
            ended = first + len(written)
            placed.append(_PlacedWord((first, ended), word.start, word.end))
    return placed


def _time_at(place: int, caption: Caption, text: str, words: Sequence[_PlacedWord]) -> float:
    """When the letter at `place` is spoken."""
    if not words:
        return caption.start + (caption.end - caption.start) * place / len(text)
    number = bisect.bisect(words, place, key=lambda word: word.span[1])
    if number == len(words):
        return words[-1].end
    (first, stop), start, end = words[number]
    return start + (end - start) * max(0, place - first) / (stop - first)


def _cards_of_page(
    text: str, page: Page, words: Sequence[_PlacedWord], start: float, end: float
) -> Iterator[TimedCard]:
    """They all have the same lines, and differ only in their mark."""
    lines = []
    runs_of_words: dict[_PlacedWord, list[int]] = {}
    run_numbers = itertools.count()
    for line in page:
        runs = list(_runs_in(line, words))
        for (_, word), number in zip(runs, run_numbers, strict=False):
            if word and word.start < word.end:
                runs_of_words.setdefault(word, []).append(number)
        texts = (_in_one_line(text, span) for span, _ in runs)
        lines.append(TextLine(tuple(texts), is_right_to_left=_runs_right_to_left(text, line)))
    unmarked = CaptionCard(tuple(lines))
    shown_until = start
    spoken = list(runs_of_words)
    for word, following in itertools.zip_longest(spoken, spoken[1:]):
        marked_from = min(end, max(shown_until, word.start))
        yield TimedCard(shown_until, marked_from, unmarked)
        shown_until = max(marked_from, min(end, word.end + _HOLD, following.start if following else end))
        yield TimedCard(marked_from, shown_until, unmarked._replace(marked=tuple(runs_of_words[word])))
    yield TimedCard(shown_until, end, unmarked)


def _runs_in(line: Span, words: Sequence[_PlacedWord]) -> Iterator[tuple[Span, _PlacedWord | None]]:
    """The line's words, and what lies between them."""
    place, line_stop = line
    for word in words[bisect.bisect(words, place, key=lambda word: word.span[1]) :]:
        first = max(place, word.span[0])
        if first >= line_stop:
            break
        if first > place:
            yield (place, first), None
        place = min(line_stop, word.span[1])
        yield (first, place), word
    if place < line_stop:
        yield (place, line_stop), None


def _in_one_line(text: str, span: Span) -> str:
    letters = range(*span)
    return "".join(text[at] for at in letters if not _UNSPACED_BREAK.match(text, at)).replace("\n", " ")


def _runs_right_to_left(text: str, line: Span) -> bool:
    """A line of Hebrew or Arabic keeps its direction, although it opens with a name in Latin letters."""
    first, stop = line
    # The lines as they were written, of which this may be a part.
    written = text[:first].rpartition("\n")[2] + text[first:stop] + text[stop:].partition("\n")[0]
    if not any(map(str.isalpha, written)):
        return is_right_to_left(text)
    return is_right_to_left(written) or (is_right_to_left(text) and any(map(is_right_to_left, written)))


def _merged(cards_of_captions: Sequence[Sequence[TimedCard]]) -> list[TimedCard]:
    """Where captions overlap, the one that began first is above the other."""
    numbered = [(number, each) for number, cards in enumerate(cards_of_captions) for each in cards]
    numbered.sort(key=lambda pair: pair[1].start)
    times = sorted({time for _, each in numbered for time in (each.start, each.end)})
    merged = []
    showing: list[tuple[int, TimedCard]] = []
    upcoming = 0
    for start, end in itertools.pairwise(times):
        while upcoming < len(numbered) and numbered[upcoming][1].start <= start:
            bisect.insort(showing, numbered[upcoming])
            upcoming += 1
        if showing := [(number, each) for number, each in showing if each.end > start]:
            card = functools.reduce(_stacked, (each.card for _, each in showing))
            merged.append(TimedCard(start, end, card))
    return merged


def _stacked(upper: CaptionCard, lower: CaptionCard) -> CaptionCard:
    moved = (len(upper.runs) + number for number in lower.marked)
    return CaptionCard(upper.lines + lower.lines, (*upper.marked, *moved))
