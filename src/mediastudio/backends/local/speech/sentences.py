"""Cutting a text into pieces that a speech model can say in one breath."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mediastudio.backends.directions import PAUSES, marked_turns, without_directions
from mediastudio.backends.reading.spoken_form import for_speech_model

LONGEST_PIECE = 400

_PAUSE = re.compile(f"({'|'.join(map(re.escape, PAUSES))})", re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"\n[^\S\n]*\n")
# A capital alone is an initial, and these short words are titles: neither ends a sentence.
_SENTENCE_END = re.compile(
    r"(?:(?<=[.!?…।؟])|(?<=[.!?…।؟][\"'”’»)]))"
    r"(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|vs)\.)(?<!\bMrs\.)(?<!\bProf\.) (?![a-z])"
    r"|(?<=[。！？])(?![。！？」』”）])"
)


class Sentence(NamedTuple):
    speaker: int
    text: str
    pause: float = 0  # Seconds of silence, in place of any text.


def split_script(script: str, locales: Sequence[str] = ()) -> list[Sentence]:
    """Sentences with their speakers, and no directions. A speaker who has a locale gets the spoken form."""
    locale_by_speaker = dict(enumerate(locales))
    return [
        piece
        for speaker, turn in marked_turns(script)
        for piece in _pieces(speaker, for_speech_model(turn, locale_by_speaker.get(speaker, "")).text)
    ]


def _pieces(speaker: int, turn: str) -> Iterator[Sentence]:
    for part in _PAUSE.split(turn):
        if seconds := PAUSES.get(part.lower()):
            yield Sentence(speaker, "", seconds)
        else:
            yield from (Sentence(speaker, text) for text in split_sentences(without_directions(part)))


def split_sentences(text: str, longest: int = LONGEST_PIECE) -> list[str]:
    """Sentences in any script, with one that is too long cut at a comma or between words."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in _PARAGRAPH_END.split(text))
    sentences = (sentence.strip() for part in paragraphs for sentence in _SENTENCE_END.split(part))
    return [piece for sentence in sentences for piece in _shorten(sentence, longest)]


def _shorten(sentence: str, longest: int) -> list[str]:
    pieces = []
    start = 0
    while (left := len(sentence) - start) > longest:
        # Aiming at equal parts avoids a stray last word.
        aim = left // math.ceil(left / longest)
        window = sentence[start : start + min(longest, aim + longest // 5)]
        clause = max(window.rfind(mark) for mark in (", ", "; ", ": ", "，", "、", "، ")) + 1
        cut = clause if clause > aim // 2 else (window.rfind(" ") + 1 or aim)
        pieces.append(sentence[start : start + cut].strip())
        start += cut
    return [piece for piece in (*pieces, sentence[start:].strip()) if piece]
