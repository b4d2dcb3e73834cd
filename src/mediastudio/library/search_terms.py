"""Text as the words that search compares, in any script, whatever their case and accents."""

import re
import unicodedata

from mediastudio.errors import StudioError

LONGEST_QUERY = 1000

# These scripts put no space between words, so each letter is a word, and a phrase finds any run of them.
# Korean has spaces, but joins its particles to the word.
_SPACELESS = (
    "[\u0e00-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]"
)
# Accents, the vowel points of Hebrew and Arabic, and characters that only shape their neighbours.
_IGNORED = "[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670\u200c\u200d\ufe0f]"
_PLAIN_LETTERS = {"ı": "i", "ł": "l", "ø": "o", "đ": "d"}  # Their marks are not separate characters.
_JOINTS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])")
_TERMS = re.compile(r'["“”]([^"“”]*)["“”]|(\S+)')


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = chr(code)
        category = unicodedata.category(chr(code))
        plain = _PLAIN_LETTERS.get(letter) or re.sub(_IGNORED, "", unicodedata.normalize("NFD", letter))
        if category == "So" or (category[0] in "LMN" and re.match(_SPACELESS, letter)):
            plain = f" {plain} "
        elif category[0] not in "LMN" and plain:
            plain = " "
        self[code] = plain
        return plain


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Words with spaces between them, and no other ASCII but letters and digits."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_FOLDING)


def fold_name(filename: str) -> str:
    """`BeachDay2` is also found by `day` and by `2`."""
    return fold(" ".join(dict.fromkeys([filename, _JOINTS.sub(" ", filename)])))


def terms_of(query: str) -> list[str]:
    """A query's terms, each to be found at the start of a word. Quotes make one term of several words."""
    if len(query) > LONGEST_QUERY:
        raise StudioError("too_large", f"A search can have at most {LONGEST_QUERY:,} characters.")
    if re.search("[\ud800-\udfff]", query):  # A command line's bytes that were not UTF-8.
        raise StudioError("invalid_input", "That search is not valid UTF-8 text.")
    terms = (" ".join(fold(quoted or word).split()) for quoted, word in _TERMS.findall(query))
    return list(dict.fromkeys(filter(None, terms)))


def has_term(folded: str, term: str) -> bool:
    return f" {term}" in f" {' '.join(folded.split())}"


def searchable(text: str) -> str:
    """Folded text with one space before each word, in which a term can be looked for as it stands."""
    return "".join(f" {word}" for word in fold(text).split())
