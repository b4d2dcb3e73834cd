"""Finding the quotation marks of a paragraph, and telling speech from a quoted word or title."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mediastudio.voices.speech_tags import tag_after, tag_before

_DOUBLE = r"(?<![\w.,!?…])[\"“](?=\S)|“|„|«|(?<![\w.,!?…])»(?=[\w…])|「"
_ELISION = r"(?i:tis|twas|twere|twill|em|til|cause|bout|n)\b|\d\ds"
_SINGLE = rf"(?<![\w.,!?…])(?:‘|'(?!{_ELISION}))(?=[\w…’.\"“])"
# The look-ahead lets the engine skip to the next mark, which makes a book's search several times quicker.
_DOUBLE_OPENING = re.compile(rf"(?=[\"“„«»「])(?:{_DOUBLE})")
_SINGLE_OPENING = re.compile(rf"(?=['‘]){_SINGLE}")
_ANY_OPENING = re.compile(rf"(?=[\"“„«»「'‘])(?:{_DOUBLE}|{_SINGLE})")
_DOUBLE_CLOSING = re.compile(r"”|(?<=\S)\"|\"(?!\w)")
_CLOSINGS = {
    '"': _DOUBLE_CLOSING,
    "“": _DOUBLE_CLOSING,
    "„": re.compile('[“”"]'),
    "«": re.compile("»"),
    "»": re.compile("«"),
    "「": re.compile("」"),
}
_SINGLE_CLOSING = re.compile(r"['’](?!\w)")
_STOPS = (*".,!?;:…—–-。，！？、：",)
_SENTENCE_WORDS = 5
_TRAILING = re.compile(r"(?:[.,;:!?)\]…—–。，]|--)*")


class Quotation(NamedTuple):
    start: int
    stop: int  # After its closing mark, and any punctuation that clings to that.
    is_open: bool = False  # It has no closing mark, as when speech goes on in the next paragraph.


class QuotationFinder:
    """Single marks are looked for only in a text that prefers them, since most are apostrophes."""

    def __init__(self, paragraphs: Sequence[str]) -> None:
        text = "\n".join(paragraphs)
        prefers_single = len(_SINGLE_OPENING.findall(text)) >= len(_DOUBLE_OPENING.findall(text))
        self._opening = _ANY_OPENING if prefers_single else _DOUBLE_OPENING

    def speech_in(self, text: str, following: str = "") -> list[Quotation]:
        """`following` is the next paragraph, which shows whether an open quotation goes on."""
        speech: list[Quotation] = []
        for quotation in self._quotations(text):
            if quotation.is_open and not self._opening.match(following):
                break
            if _is_speech(text, quotation, follows_speech=bool(speech)):
                trailing = _TRAILING.match(text, quotation.stop)
                speech.append(quotation._replace(stop=trailing.end() if trailing else quotation.stop))
        return speech

    def _quotations(self, text: str) -> Iterator[Quotation]:
        at = 0
        while opening := self._opening.search(text, at):
            pattern = _CLOSINGS.get(opening[0])
            closing = pattern.search(text, opening.end()) if pattern else _single_closing(text, opening.end())
            at = closing.end() if closing else len(text)
            yield Quotation(opening.start(), at, is_open=closing is None)


def _single_closing(text: str, start: int) -> re.Match[str] | None:
    """A mark after punctuation closes speech. One after a letter may be the apostrophe of a plural."""
    next_opening = _SINGLE_OPENING.search(text, start + 1)
    bare: re.Match[str] | None = None
    for mark in _SINGLE_CLOSING.finditer(text, start, next_opening.start() if next_opening else len(text)):
        if text.endswith((*_STOPS, '"', "”"), 0, mark.start()) or text.startswith(",", mark.end()):
            return mark
        bare = bare or mark
    return bare


def _is_speech(text: str, quotation: Quotation, follows_speech: bool) -> bool:
    start, stop, is_open = quotation
    words = text[start + 1 : stop if is_open else stop - 1].strip()
    before = text[max(0, start - 120) : start].rstrip(" (")
    first_letter = next((sign for sign in words if sign.isalnum()), "")
    if not first_letter:
        return False
    follows_quotation = before.endswith((*"”\"»«“’'」",))
    is_set_off = not before or before.endswith(_STOPS) or (follows_quotation and follows_speech)
    has_stop = is_open or words.rstrip("'’\"”").endswith(_STOPS)
    # A sentence may have its stop outside the marks, and a title is seldom this long.
    has_stop = has_stop or (text.startswith(_STOPS, stop) and len(words.split()) >= _SENTENCE_WORDS)
    if is_set_off and has_stop and (follows_speech or not before or not first_letter.islower()):
        return True
    if tag_before(before):
        return has_stop or is_set_off or not first_letter.islower()
    is_whole_paragraph = not before and not text[stop:].strip(".")
    return is_whole_paragraph or (is_set_off and bool(tag_after(text[stop : stop + 120])))
