"""What a reading rule is, and how it looks at the words around its match."""

import re
from collections.abc import Callable
from typing import NamedTuple

# Given a match and whether the voice is British, it returns the words to say, or None to pass.
Wording = Callable[[re.Match[str], bool], str | None]

WORD_END = r"(?![^\W_])"
SPACE = r"[ \u00a0\u202f\u2009]"
DASH = rf"(?:[-–‑]|{SPACE}–{SPACE})"

_CONTEXT = 48  # Characters. Looking no further keeps the time in proportion to the text.
_WORD_AFTER = re.compile(r"\s{1,4}([^\W_][\w'’]{0,30})")
_SENTENCE_GOES_ON = re.compile(r"[\"'”’)\]]{0,3}(?:[,;:?!—–/-]|\s{1,4}[(\"'“‘]?[a-z0-9$£€&(—–]|['’]s\b)")


class ReadingRule(NamedTuple):
    pattern: re.Pattern[str]
    wording: Wording


class RuleList(list[ReadingRule]):
    """Rules in the order in which they are tried."""

    def add(self, pattern: str) -> Callable[[Wording], Wording]:
        def register(wording: Wording) -> Wording:
            self.append(ReadingRule(re.compile(pattern), wording))
            return wording

        return register


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


SENTENCE_OPENERS = word_set(
    """A An The He She It We They You I His Her Its Our Their Your My This That These Those There Here Then
    But And So Or Yet If When While As At In On By For From With After Before What Who Why How Where Which No
    Not Now Yes Nobody Everyone Some Most All Both Each One Please Do Did Is Was Are Were Can Will Let However
    Later Still Soon Meanwhile He's She's It's We're They're I'm I'll I'd Don't That's"""
)
# These carry on a sentence after an abbreviation, although they have a capital.
_NAME_ENDINGS = word_set(
    """Monday Tuesday Wednesday Thursday Friday Saturday Sunday Eastern Central Pacific Mountain GMT UTC BST
    EST EDT CST CDT MST PST PDT CET ET PT Day Boulevard Blvd Street Avenue Drive High Memorial Inc Ltd"""
)


def words_before(found: re.Match[str], count: int) -> list[str]:
    """The last is the nearest, and each keeps the punctuation after it. Missing ones are empty."""
    before = found.string[max(0, found.start() - _CONTEXT) : found.start()]
    words = before.rpartition("\n\n")[2].split()[-count:] if before[-1:].isspace() else []
    return [""] * (count - len(words)) + [word.lstrip("\"'“‘([").rpartition("]")[2] for word in words]


def word_before(found: re.Match[str]) -> str:
    return words_before(found, 1)[0]


def word_after(found: re.Match[str]) -> str:
    """Empty if punctuation or the end of a paragraph comes first."""
    after = _WORD_AFTER.match(found.string, found.end())
    return after[1].replace("’", "'") if after and after[0].count("\n") < 2 else ""


def is_sentence_start(previous_word: str) -> bool:
    return not previous_word or previous_word.rstrip("\"'”’)").endswith((".", "!", "?", ":", "…"))


def full_stop(found: re.Match[str]) -> str:
    """A full stop, if the one that ends the match also ends the sentence."""
    if not found[0].endswith(".") or _SENTENCE_GOES_ON.match(found.string, found.end()):
        return ""
    return "" if word_after(found) in _NAME_ENDINGS else "."


def certain_full_stop(found: re.Match[str]) -> str:
    """For an abbreviation that a name often follows, as in "U.S. Army"."""
    following = word_after(found)
    return full_stop(found) if not following or following in SENTENCE_OPENERS else ""


def spelled(letters: str) -> str:
    return " ".join(letter for letter in letters.upper() if letter.isalpha())
