"""Text as words, and words spread over a span of time."""

import itertools
import re
from collections.abc import Sequence

from mediastudio.transcripts.transcript import Word

# For character classes. Chinese characters and kana, without the marks that combine with them.
UNSPACED = (
    "\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff\u3400-\u9fff"
    "\uf900-\ufaff\uff66-\uff9d\U00020000-\U0003ffff"
)
# Thai, Lao, Myanmar and Khmer put spaces between phrases, and only a dictionary finds their words.
PHRASED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
OPENING = "(（［｛「『【〈《〔〖｢“‘«¿¡"
EVENT = r"\[[^\[\]]{1,80}\]"

_WORD = re.compile(
    rf"{EVENT}"
    rf"|[{OPENING}\"']{{0,4}}[{UNSPACED}](?:(?!{EVENT})[^\w\s{OPENING}]|[\uff9e\uff9f])*+"
    rf"|\S(?:(?!{EVENT}|[{OPENING}]{{0,4}}[{UNSPACED}])\S)*+"
)
_WIDE = re.compile(f"[{UNSPACED}\u3001-\u303f\uff01-\uff65]")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def words_between(text: str, start: float, end: float, speaker: int = 0) -> list[Word]:
    """The words of a text, each with a share of the span by its length."""
    return spread(words_in(text, speaker), start, end)


def words_in(text: str, speaker: int = 0, after: str = "") -> list[Word]:
    """The words of a text, with no times yet. `after` is the line from which it carries on."""
    text = one_line(text)
    words = []
    ended = 0 if runs_on(after, text) else -1
    for found in _WORD.finditer(text):
        words.append(Word(found[0], 0, 0, speaker, is_joined=found.start() == ended))
        ended = found.end()
    return words


def spread(words: Sequence[Word], start: float, end: float) -> list[Word]:
    spans = shares([len(word.text) for word in words], start, end)
    return [word._replace(start=start, end=end) for word, (start, end) in zip(words, spans, strict=True)]


def shares(sizes: Sequence[int], start: float, end: float) -> list[tuple[float, float]]:
    """A span cut in proportion to `sizes`."""
    end = max(start, end)
    whole = sum(sizes) or 1
    inner = (min(end, start + (end - start) * done / whole) for done in itertools.accumulate(sizes[:-1]))
    return list(itertools.pairwise([start, *inner, end])) if sizes else []


def runs_on(line: str, following: str) -> bool:
    """Whether no space belongs between two lines, as in Chinese. A line of translation is set apart."""
    return bool(_WIDE.search(line[-1:] + following[:1]) and _WIDE.search(line) and _WIDE.search(following))


def letters_of(text: str) -> str:
    """The text without case or punctuation, for comparing. One with no letter or digit stays as it is."""
    return "".join(filter(str.isalnum, text.casefold())) or text


def one_line(text: str) -> str:
    """The text with single spaces, and no control characters."""
    return " ".join((text if text.isprintable() else _CONTROLS.sub("", text)).split())
