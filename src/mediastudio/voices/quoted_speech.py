"""Giving the quoted speech in prose to its speakers, as lines inside their paragraphs."""

import functools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from mediastudio.voices.chapters import paragraphs_of
from mediastudio.voices.dialogue import in_parts
from mediastudio.voices.documents.wrapping import joined
from mediastudio.voices.quotations import Quotation, QuotationFinder
from mediastudio.voices.script import MOST_LINES, MOST_SPEAKERS, NARRATOR, Attribution, Line
from mediastudio.voices.speech_tags import SpeechTag, tag_after, tag_before

_TAG_REACH = 120  # Characters.
_PLAIN_TAG = re.compile(r"[^.]{1,40} (?:said|asked|replied|answered)\.")
_TITLES = {
    "Old",
    "Young",
    "Little",
    "Aunt",
    "Uncle",
    "Captain",
    "Doctor",
    "Father",
    "Mother",
    "King",
    "Queen",
}


class _Speaker(NamedTuple):
    name: str
    attribution: Attribution


_UNKNOWN = _Speaker("", "unknown")


class _Paragraph(NamedTuple):
    lines: Sequence[Line]
    text: str
    speech: list[tuple[Quotation, _Speaker]]


def with_quoted_speech(lines: Sequence[Line], paid_texts: Collection[str] = ()) -> list[Line]:
    """Prose with each quotation as a line. Dialogue, whose lines already have speakers, is unchanged.

    If cutting would lose a take of one of `paid_texts`, every paragraph that has one is left whole.
    """
    speech = QuotedSpeech(lines)
    cut = speech.as_lines()
    lost = {line.text for line in lines} - {line.text for line in cut}
    return cut if lost.isdisjoint(paid_texts) else speech.as_lines(whole=paid_texts)


class QuotedSpeech:
    """The speech in some prose, which is lines that one narrator reads."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._narrator = lines[0].speaker if lines else NARRATOR
        is_prose = all(line.speaker == self._narrator and not line.attribution for line in lines)
        self._paragraphs = _with_usual_names(list(_attributed(lines))) if is_prose else []

    def named_speakers(self) -> Counter[str]:
        """How many quotations the text gives to each character, in the order in which they first speak."""
        named = (speaker.name for speaker in self._speakers() if speaker.attribution == "named")
        return Counter(name for name in named if name != NARRATOR)

    def count_unnamed(self) -> int:
        return sum(speaker.attribution != "named" for speaker in self._speakers())

    def as_lines(self, only: Collection[str] | None = None, whole: Collection[str] = ()) -> list[Line]:
        """With `only`, just what the text names those characters as saying is cut out of its paragraph.

        A paragraph is not cut if `whole` has the text of one of its lines.
        """
        lines: list[Line] = []
        for paragraph in self._paragraphs:
            speech = [
                (quotation, speaker)
                for quotation, speaker in paragraph.speech
                if only is None or (speaker.attribution == "named" and speaker.name in only)
            ]
            is_cut = speech and not any(line.text in whole for line in paragraph.lines)
            lines += self._cut(paragraph._replace(speech=speech)) if is_cut else paragraph.lines
        return lines if 0 < len(lines) <= MOST_LINES else list(self._lines)

    def _speakers(self) -> Iterator[_Speaker]:
        return (speaker for paragraph in self._paragraphs for _, speaker in paragraph.speech)

    def _cut(self, paragraph: _Paragraph) -> list[Line]:
        """Punctuation with no word beside it stays with the quotation."""
        text = paragraph.text
        pieces = []
        at = 0
        for quotation, speaker in paragraph.speech:
            if _has_words(text[at : quotation.start]):
                pieces.append(Line(self._narrator, text[at : quotation.start]))
                at = quotation.start
            name = self._narrator if speaker.name in ("", NARRATOR) else speaker.name
            pieces.append(Line(name, text[at : quotation.stop], attribution=speaker.attribution))
            at = quotation.stop
        if _has_words(text[at:]):
            pieces.append(Line(self._narrator, text[at:]))
        else:
            pieces[-1] = pieces[-1]._replace(text=pieces[-1].text + text[at:])
        first, *others = (
            piece._replace(text=part, role="run_on")
            for piece in pieces
            for part in in_parts(piece.text.strip())
        )
        return [first._replace(role=paragraph.lines[0].role), *others]


def _has_words(text: str) -> bool:
    return any(sign.isalnum() for sign in text)


def _attributed(lines: Sequence[Line]) -> Iterator[_Paragraph]:
    groups = [lines[places.start : places.stop] for places in paragraphs_of(lines)]
    texts = [functools.reduce(joined, (line.text for line in group)) for group in groups]
    finder = QuotationFinder(texts)
    turns: list[str] = []  # Who spoke in each paragraph of the present conversation.
    going_on: _Speaker | None = None
    for group, text, following in zip(groups, texts, [*texts[1:], ""], strict=False):
        quotations = [] if group[0].role == "heading" else finder.speech_in(text, following)
        speakers = _speakers_in(text, quotations, going_on)
        if not quotations:
            turns = []
        elif not going_on:
            is_reply = len(turns) > 1 and all(turns[-2:]) and turns[-2] != turns[-1]
            if is_reply and all(speaker == _UNKNOWN for speaker in speakers):
                speakers = [_Speaker(turns[-2], "guessed")] * len(speakers)
            turns.append(speakers[-1].name)
        going_on = speakers[-1] if quotations and quotations[-1].is_open else None
        yield _Paragraph(group, text, list(zip(quotations, speakers, strict=True)))


def _speakers_in(text: str, quotations: Sequence[Quotation], going_on: _Speaker | None) -> list[_Speaker]:
    """A quotation with no tag belongs to the one before it, or else to the first that has a tag."""
    speakers: list[_Speaker | None] = []
    last = going_on
    for place in range(len(quotations)):
        tag = _tag_of(text, quotations, place)
        if tag and tag.speaker:
            last = _Speaker(tag.speaker, "named" if tag.is_certain else "guessed")
        elif tag and not (place == 0 and going_on):
            last = _Speaker(last.name, "guessed") if last and last.name and tag.goes_on else _UNKNOWN
        speakers.append(last)
    first = next(filter(None, speakers), _UNKNOWN)
    return [speaker or first for speaker in speakers]


def _tag_of(text: str, quotations: Sequence[Quotation], place: int) -> SpeechTag | None:
    start, stop, _is_open = quotations[place]
    previous_stop = quotations[place - 1].stop if place else 0
    next_start = quotations[place + 1].start if place + 1 < len(quotations) else len(text)
    before = text[max(previous_stop, start - _TAG_REACH) : start]
    after = text[stop : min(next_start, stop + _TAG_REACH)]
    if tag := tag_before(before):
        return tag
    # After a full stop, "Tom laughed." is a sentence of its own, and may be about the listener.
    has_full_stop = text[start:stop].rstrip("\"”’'»«“ ").endswith(".") and not text[start:stop].endswith(",")
    tag = tag_after(after)
    if tag and has_full_stop and not after.lstrip()[:1].islower():
        opens_next = next_start < len(text) and after.rstrip().endswith((",", ":"))
        return None if opens_next or not _PLAIN_TAG.match(after) else tag
    return tag


def _with_usual_names(paragraphs: list[_Paragraph]) -> list[_Paragraph]:
    """Tom Reed is Tom if no other is, and Mr. Reed is Reed. Past a limit, the rarest speakers go unnamed."""
    counts = Counter(
        speaker.name for paragraph in paragraphs for _, speaker in paragraph.speech if speaker.name
    )
    first_names = Counter(name.split()[0] for name in counts if " " in name)
    spellings: dict[str, str] = {NARRATOR.casefold(): NARRATOR}
    usual = {}
    totals: Counter[str] = Counter()
    for name, count in counts.most_common():
        first = name.split()[0]
        short = first if first in counts and first_names[first] == 1 and first not in _TITLES else name
        short = bare if (bare := name.removeprefix("Mr. ")) != name and bare in counts else short
        usual[name] = spellings.setdefault(short.casefold().replace(".", ""), short)
        totals[usual[name]] += count
    kept = {name for name, _count in totals.most_common(MOST_SPEAKERS - 1)}

    def renamed(speaker: _Speaker) -> _Speaker:
        return speaker._replace(name=usual[speaker.name]) if usual.get(speaker.name) in kept else _UNKNOWN

    return [
        paragraph._replace(speech=[(quotation, renamed(speaker)) for quotation, speaker in paragraph.speech])
        for paragraph in paragraphs
    ]
