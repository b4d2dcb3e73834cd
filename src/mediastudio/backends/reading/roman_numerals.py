"""Reading Roman numerals in English, where the words around show that they are no word or initial."""

import re

from mediastudio.backends.reading.number_words import cardinal, ordinal, year
from mediastudio.backends.reading.rules import (
    SENTENCE_OPENERS,
    WORD_END,
    RuleList,
    is_sentence_start,
    word_after,
    word_set,
    words_before,
)

ROMAN_RULES = RuleList()

_NUMERAL = r"(?=[MDCLXVI])M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})(?<=[MDCLXVI])"
_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_NUMBERED = word_set(
    """chapter chapters chap ch part parts book books volume volumes vol act scene canto section article title
    appendix psalm sonnet stanza episode phase stage type class grade level tier table figure fig plate page
    pages p pp schedule annex division bowl vatican"""
)
_RULERS = word_set(
    """Henry Edward George William Charles James Richard John Elizabeth Mary Anne Louis Philip Philippe Felipe
    Francis Frederick Friedrich Wilhelm Ferdinand Leopold Otto Peter Paul Alexander Nicholas Ivan Catherine
    Napoleon Pius Leo Gregory Benedict Clement Innocent Urban Boniface Sixtus Julius Alfonso Carlos Gustav
    Gustavus Christian Olaf Harald Harold Haakon Robert David Ramesses Ramses Thutmose Amenhotep Ptolemy
    Cleopatra Darius Xerxes Cyrus Constantine Justinian Mehmed Suleiman Selim Isabella Victor Emmanuel Joseph
    Maximilian Rudolf Ludwig Albert Margrethe Michael Stephen Thomas Martin"""
)
_CROWNS = word_set("king queen pope emperor empress tsar czar kaiser sultan pharaoh prince duke")
_BEFORE_A_RULER = word_set("of under by when after before and")
_NEVER_AFTER_PRONOUN = word_set(
    "is has of and or in to we you the begins ends covers describes deals reigned"
)
_ONLY_AFTER_PRONOUN = word_set("am have think know love want need see feel said thought")


def _value(numeral: str) -> int:
    values = [_VALUES[letter] for letter in numeral.upper()]
    return sum(-each if each < after else each for each, after in zip(values, [*values[1:], 0], strict=True))


@ROMAN_RULES.add(rf"WW ?(II|I|1|2){WORD_END}")
def _world_war(found: re.Match[str], is_british: bool) -> str:
    return "World War One" if found[1] in ("I", "1") else "World War Two"


@ROMAN_RULES.add(rf"({_NUMERAL})(?:[-–]({_NUMERAL}))?{WORD_END}(?!['’](?!s\b)\w|[-.&][^\W\d])")
def _numeral(found: re.Match[str], is_british: bool) -> str | None:
    earlier, previous = words_before(found, 2)
    numeral = found[1]
    value = _value(numeral)
    if _is_numbered(found, earlier, previous):
        said = " to ".join(cardinal(_value(each), is_british) for each in found.groups() if each)
        return said.capitalize() if previous[0].isupper() else said
    if found[2]:
        return None
    if value < 40 and _is_ruler(found, earlier, previous):
        return f"the {ordinal(value).capitalize()}"
    if len(numeral) > 3 and value > 1400 and numeral.startswith(("MD", "MC", "MM")):
        return year(value, is_british)
    is_plain = len(numeral) > 1 and not numeral.startswith(("M", "D", "C")) and numeral not in ("XL", "XXX")
    is_heading = _is_heading(found) and (is_plain or (numeral in ("V", "X") and not word_after(found)))
    follows_name = previous.istitle() and previous.isalpha() and previous not in SENTENCE_OPENERS
    if is_heading or (is_plain and follows_name and value < 40 and numeral != "XX"):
        return cardinal(value, is_british).capitalize()
    return None


def _is_numbered(found: re.Match[str], earlier: str, previous: str) -> bool:
    noun = previous.lower()
    if noun == "war":
        return earlier.lower() == "world" and found[0] in ("I", "II", "III")
    is_abbreviation = noun in ("vol.", "ch.", "chap.", "fig.", "p.", "pp.")
    if not (noun in _NUMBERED or is_abbreviation) or found[1] in ("MIX", "DC", "CD", "MD", "CV", "DIV"):
        return False
    if found[0] != "I":
        # Appendix C and Type D are letters.
        return len(found[0]) > 1 or (found[0] in "VX" and previous[0].isupper())
    following = word_after(found)
    if not following or following in _NEVER_AFTER_PRONOUN:
        return previous[0].isupper() or earlier.lower() not in ("the", "a", "this", "that")
    has_article = earlier.lower() in ("the", "a", "this", "that", "every", "each")
    return previous[0].isupper() and not has_article and following not in _ONLY_AFTER_PRONOUN


def _is_ruler(found: re.Match[str], earlier: str, previous: str) -> bool:
    """An heir, such as John Smith III, is read in the same way."""
    is_crowned = earlier.lower() in _CROWNS and previous[:1].isupper() and previous.isalpha()
    if not is_crowned and previous.title() not in _RULERS:
        return earlier in _RULERS and previous.rstrip(",").istitle() and found[0] in ("II", "III", "IV")
    following = word_after(found)
    if len(found[0]) > 1:
        return True
    if found.string.startswith(".", found.end()) and _is_initial(found):
        return False
    if found[0] != "I" or not following or following in _NEVER_AFTER_PRONOUN:
        return True
    # "I told Henry I was late" has the pronoun.
    is_subject = is_crowned or is_sentence_start(earlier) or earlier.lower() in _BEFORE_A_RULER
    return is_subject and following not in _ONLY_AFTER_PRONOUN


def _is_initial(found: re.Match[str]) -> bool:
    surname = re.match(r"\. ([A-Z][a-z]+)", found.string[found.end() : found.end() + 20])
    return bool(surname and surname[1] not in SENTENCE_OPENERS)


def _is_heading(found: re.Match[str]) -> bool:
    starts_line = not found.start() or found.string[found.start() - 1] == "\n"
    return starts_line and found.string[found.end() : found.end() + 1] in ("", ".", ":", ")", "\n", "\r")


@ROMAN_RULES.add(rf"(?=[ivx])x{{0,3}}(?:i[xv]|v?i{{0,3}})(?<=[ivx]){WORD_END}")
def _small_numeral(found: re.Match[str], is_british: bool) -> str | None:
    is_in_brackets = found.string[found.start() - 1 : found.end() + 1] == f"({found[0]})" and found[0] != "x"
    previous = words_before(found, 1)[0].lower()
    is_numbered = previous in ("p.", "pp.", "scene") or (previous in _NUMBERED and len(found[0]) > 1)
    return cardinal(_value(found[0])) if is_in_brackets or is_numbered else None
