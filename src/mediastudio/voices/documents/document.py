"""What every reader gives: blocks of text in reading order, and what the file says about itself."""

import re
from dataclasses import dataclass
from typing import NamedTuple

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_ORDINALS = "(?:the )?(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|last)"
ROMAN = "(?=[clxvi])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[clxvi])"
_NUMBER = rf"\d{{1,3}}|{ROMAN}|{_TENS}(?:[- ](?:{_UNITS}))?|{_TEENS}|{_UNITS}|{_ORDINALS}"
_DIVISIONS = "chapter|part|book|volume|chapitre|kapitel|cap[ií]tulo|capitolo|hoofdstuk|rozdział|глава"
_SECTIONS = "prologue|epilogue|preface|foreword|afterword|introduction"
_CHAPTER = re.compile(
    rf"(?:(?:{_DIVISIONS}) (?:{_NUMBER})|{_SECTIONS})\b(?P<sign>\.|:| ?[-–—]+)? ?(?P<name>\S.*)?"
    r"|第[\d一二三四五六七八九十百]{1,5}[章回](?:\s.*)?",
    re.IGNORECASE,
)
_LONGEST_CHAPTER_ROW = 80
# Programs fill these in when the writer has not.
_PLACEHOLDER = re.compile(
    r"\(?(?:untitled|unknown|anonymous|unspecified|author|title|user|admin(?:istrator)?|python-docx"
    r"|word document|microsoft (?:office user|word - .*)|.*\.(?:docx?|pdf|odt|tex|dvi|indd|rtf|txt))\)?",
    re.IGNORECASE,
)


class Block(NamedTuple):
    """A heading, or the rows of text between two blank lines."""

    rows: list[str]
    level: int | None = None  # A heading's: 0 for the title, 1 for the largest after it, and so on.
    is_one_paragraph: bool = False  # The reader knows that its rows end only because the page is narrow.
    follows_rule: bool = False  # A line is drawn across the page above it, as between two scenes.

    @property
    def text(self) -> str:
        return " ".join(self.rows)


class Cover(NamedTuple):
    content: bytes
    suffix: str


@dataclass(frozen=True)
class Document:
    blocks: list[Block]
    title: str = ""
    author: str = ""
    cover: Cover | None = None


def block_of(text: str, level: int | None = None, *, follows_rule: bool = False) -> list[Block]:
    """The text as one block, or as none if it is blank."""
    rows = [row for written in text.splitlines() if (row := " ".join(written.split()))]
    return [Block(rows, level, follows_rule=follows_rule)] if rows else []


def is_chapter_row(row: str) -> bool:
    """Whether it reads like "Chapter 3" or "PART II. The Sea", and not like "Chapter 3 was the best."."""
    found = _CHAPTER.fullmatch(row) if len(row) <= _LONGEST_CHAPTER_ROW else None
    if not found or row[0].islower():
        return False
    name = found["name"]
    if not name:
        return True
    if name[0].islower() or name.endswith((",", ";")):
        return False
    is_numbered = not re.match(_SECTIONS, row, re.IGNORECASE)
    return bool(found["sign"]) or (is_numbered and (name.isupper() or not name.endswith((".", "?", "!"))))


def stated(value: str | None) -> str:
    """A title or an author from a file's properties, unless it is a program's placeholder."""
    words = " ".join((value or "").split())[:300]
    return "" if _PLACEHOLDER.fullmatch(words) else words


def letters_of(text: str) -> str:
    """What two spellings of one heading have in common."""
    return re.sub(r"[\W_]+", "", text).casefold()
