"""Whisper's tokens, grouped into words."""

import unicodedata
from typing import NamedTuple

from faster_whisper.tokenizer import Tokenizer

_UNSPACED = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "THAI", "LAO", "MYANMAR", "KHMER", "TIBETAN")


class SpelledWord(NamedTuple):
    text: str  # With the space before it, if there is one.
    tokens: list[int]
    sounded: int  # How many of the tokens come before its closing punctuation.

    @property
    def letters(self) -> str:
        return letters_of(self.text)


def letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def is_unspaced(letters: str) -> bool:
    """Whether any is of a script that puts no space between words."""
    return any(unicodedata.name(letter, "").startswith(_UNSPACED) for letter in letters)


def spell(tokenizer: Tokenizer, tokens: list[int]) -> list[SpelledWord]:
    """It goes by script and not by language, so an English word in a Chinese sentence stays whole."""
    words: list[SpelledWord] = []
    for piece, own in zip(*tokenizer.split_tokens_on_unicode(tokens), strict=True):
        text = piece.replace("\ufffd", "")
        if words and not _begins_a_word(words[-1], text):
            last = words.pop()
            sounded = len(last.tokens) + len(own) if letters_of(text) else last.sounded
            words.append(SpelledWord(last.text + text, last.tokens + own, sounded))
        else:
            words.append(SpelledWord(text, own, len(own)))
    return words


def _begins_a_word(last: SpelledWord, text: str) -> bool:
    if not last.text.strip():
        return False
    if text[:1].isspace():
        return text.strip() not in ("?", "!", ":", ";", "»", "...", "…")  # As French sets them.
    letters = letters_of(text)
    return bool(letters and last.letters) and is_unspaced(last.letters[-1] + letters[0])
