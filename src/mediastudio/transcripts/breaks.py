"""How much it troubles a reader when a line or a subtitle ends between two words."""

import functools
import re
import unicodedata

from mediastudio.transcripts.splitting import OPENING, PHRASED, UNSPACED

SENTENCE = 0
CLAUSE = 12
PHRASE = 24
PLAIN = 40
AWKWARD = 80
INSIDE_WORD = 400
BEFORE_CLOSING = 2000
INSIDE_LETTER = 10_000

_QUOTES = "\"'”’»)]）］」』】〉》〕"
_NEVER_FIRST = frozenset(
    "、。，．！？：；）］｝」』】〉》〕〗｣｡､・ー〜～々ゝゞヽヾ％"
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶｧｨｩｪｫｬｭｮｯｰ"
)
# These may also open a word, as in ".5" or "…and", and then a space comes before them.
_CLOSING = frozenset(".,!?:;)]}%…”’»-–—")
_TITLE = re.compile(r"(?:Mr|Mrs|Ms|Mx|Dr|Prof|St|Mt|Sr|Sra|Mme|Mlle|Hr|Fr|vs|e\.g|i\.e|[A-HJ-Z])\.")
_DOTTED = re.compile(r"(?:\w\.){2,}")
# Articles, prepositions and the like, which lean on the next word. English, then its neighbours.
_LEANING = frozenset(
    re.findall(
        r"\S+",
        "a an the my your our their its his of to in on at by for from with into and or but nor if i very "
        "el la los las un una del y le les une des du de et der die das ein eine einen dem den und "
        "por para con en al su sus à au aux pour avec dans sur von für "
        "il gli uma um os het een в на и с к",
    )
)
_LEADING = frozenset(
    re.findall(
        r"\S+",
        "and but or so because that which who when where while if although unless until with without "
        "about after before for from in on at to into y pero que porque et mais qui und aber dass weil "
        "e mas ma che но что и",
    )
)
_BREAKABLE = re.compile(f"[{UNSPACED}{PHRASED}\u3001-\u303f\uff01-\uff65]")
_HIRAGANA = re.compile("[\u3041-\u309f]")
_KATAKANA = re.compile("[\u30a1-\u30ff]{2}")
_PARTICLES = "的了吗呢吧啊着过们嗎著過們"
_CONTINUES_LETTER = re.compile("[\u200d\u0e33\u0eb3\uff9e\uff9f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_WRITTEN_BEFORE = re.compile("[\u200d\u0e40-\u0e44\u0ec0-\u0ec4]")  # The joiner, and Thai and Lao vowels.
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_VIRAMA = 9  # The combining class of the marks that tie two consonants together.


def break_cost(before: str, after: str, is_joined: bool) -> int:
    if is_joined and (cost := _tie(before[-1], after[0])):
        return cost
    if _is_closing(after) or before[-1] in OPENING:
        return BEFORE_CLOSING
    cost = _cost_after(before)
    if cost == SENTENCE and after[0].islower():
        return CLAUSE if before[-1] in "!?" else PHRASE
    if cost != PLAIN:
        return cost
    if is_joined:
        return _between_characters(before[-1], after[0])
    # In a script without spaces between words, a space marks a phrase.
    return PHRASE if after.lower() in _LEADING or _BREAKABLE.match(before[-1]) else PLAIN


def ends_sentence(word: str) -> bool:
    return _cost_after(word) == SENTENCE


def leans_on_next(word: str) -> bool:
    return word.lower() in _LEANING


@functools.lru_cache(maxsize=4096)
def _cost_after(word: str) -> int:
    if _TITLE.fullmatch(bare := word.lstrip(OPENING + "\"'")):
        return AWKWARD * 2
    last = word.rstrip(_QUOTES)[-1:]
    if _DOTTED.fullmatch(bare):
        return PLAIN
    if last and last in ".!?…。！？｡।؟":
        return SENTENCE
    if word[-1] == "]" or (last and last in ",;:—–，、；：､،؛"):
        return CLAUSE
    return AWKWARD if bare.lower() in _LEANING else PLAIN


@functools.lru_cache(maxsize=4096)
def _is_closing(word: str) -> bool:
    return word[0] in _NEVER_FIRST or _CLOSING.issuperset(word)


def _tie(last: str, first: str) -> int:
    """What holds two characters together when no space is between them, or 0."""
    if (
        unicodedata.category(first)[0] == "M"
        or unicodedata.combining(last) == _VIRAMA
        or _CONTINUES_LETTER.match(first)
        or _WRITTEN_BEFORE.match(last)
        or _FLAG.match(last + first)
    ):
        return INSIDE_LETTER
    if first in _CLOSING or first in _NEVER_FIRST or last in OPENING:
        return BEFORE_CLOSING
    # Whoever reads the file back puts a space at the end of each line, so "well-known" is kept whole.
    return 0 if _BREAKABLE.search(last + first) else INSIDE_WORD


def _between_characters(last: str, first: str) -> int:
    """Japanese endings and particles are hiragana, so a phrase tends to end where they do."""
    if _HIRAGANA.match(first):
        return PHRASE if last == "を" else AWKWARD
    if first in _PARTICLES or _KATAKANA.match(last + first):
        return AWKWARD
    return PHRASE if _HIRAGANA.match(last) or last in _PARTICLES or first in OPENING else PLAIN + 10
