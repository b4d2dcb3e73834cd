"""Reading English numbers that name something: telephones, versions, rooms, houses and serial numbers."""

import re

from mediastudio.backends.reading.number_words import cardinal, digit_by_digit, in_pairs
from mediastudio.backends.reading.rules import WORD_END, RuleList, word_before, word_set, words_before

CODE_RULES = RuleList()

_END = rf"{WORD_END}(?![-.,/:]\d)"
_DIGIT_CUES = word_set(
    "call called calling dial dialed dialled ring rang phone tel fax ext extension pin code zip isbn postcode"
)
_PAIR_CUES = word_set("room flight route suite apartment apt flat highway gate boeing platform")
_VERSION_CUES = word_set(
    "version ver release python ios macos android ubuntu section clause figure fig table"
)
_STREET = r"(?:Street|St|Avenue|Ave|Road|Rd|Lane|Ln|Drive|Dr|Boulevard|Blvd|Way|Court|Place|Terrace|Square)"


def _digits(written: str, is_british: bool) -> str:
    groups = re.findall(r"\d+", written)
    zero = "oh" if is_british else "zero"
    said = ("eight hundred" if group == "800" else digit_by_digit(group, zero) for group in groups)
    return ("plus " if written.startswith("+") else "") + ", ".join(said)


def _cue(found: re.Match[str]) -> str:
    return word_before(found).lower().rstrip(".:")


@CODE_RULES.add(
    r"(?:\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d{2,4}|[ .-]\d(?= \d\d)){3,6}"
    r"|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}"
    r"|(?:0\d{2,4}|\(0\d{2,4}\))[ -]\d{3,6}(?:[ -]\d{3,4})?"
    r"|\d{1,6}(?:-\d{1,9}){2,8}"
    rf"|0\d{{2,40}}|\d{{10,200}}){_END}"
)
def _telephone_or_serial(found: re.Match[str], is_british: bool) -> str:
    groups = found[0].split("-")
    if len(groups) > 2 and all(re.fullmatch(r"[1-9]\d?", group) for group in groups):
        return ", ".join(cardinal(int(group)) for group in groups)
    return "double oh seven" if found[0] == "007" else _digits(found[0], is_british)


@CODE_RULES.add(rf"(\d{{3}})-(\d{{4}}){_END}")
def _local_telephone(found: re.Match[str], is_british: bool) -> str | None:
    """A range, such as 500-1000, has round ends."""
    is_range = found[1].endswith("0") and found[2].endswith("0") and _cue(found) not in _DIGIT_CUES
    return None if is_range else _digits(found[0], is_british)


@CODE_RULES.add(
    rf"(?P<v>[vV](?=\d+\.\d|\d\b))?(?P<parts>\d{{1,4}}(?:\.\d{{1,5}}){{0,5}})(?P<x>\.x)?{WORD_END}(?![.,]\d)"
)
def _version(found: re.Match[str], is_british: bool) -> str | None:
    parts = found["parts"].split(".")
    if len(parts) < 3 and not (
        found["v"] or found["x"] or (len(parts) == 2 and _cue(found) in _VERSION_CUES)
    ):
        return None
    if len(parts) == 4 and not found["v"] and len(parts[0]) > 1:  # It is a network address.
        return " dot ".join(map(digit_by_digit, parts))
    said = (digit_by_digit(part, "oh") if re.match(r"0\d", part) else cardinal(int(part)) for part in parts)
    name = "version " if found["v"] and _cue(found) != "version" else ""
    return name + " point ".join(said) + (" point X" if found["x"] else "")


@CODE_RULES.add(
    rf"(\d{{3,4}})([A-Da-d]?)(?= (?:[NSEW]\.? )?(?:(?:[A-Z][a-z]+|\d+[a-z]{{2}}) ){{1,2}}{_STREET}\b)"
)
def _house_number(found: re.Match[str], is_british: bool) -> str | None:
    if _cue(found) in ("in", "since", "by"):
        return None
    return f"{in_pairs(int(found[1]))} {found[2].upper()}".rstrip()


@CODE_RULES.add(rf"(?:240|360|480|720|1080|1440|2160)[pi]{WORD_END}")
def _picture_height(found: re.Match[str], is_british: bool) -> str:
    return f"{in_pairs(int(found[0][:-1]))} {found[0][-1].upper()}"


@CODE_RULES.add(rf"\d{{3,9}}{_END}")
def _named_by_the_word_before(found: re.Match[str], is_british: bool) -> str | None:
    earlier, previous = words_before(found, 2)
    cue = (earlier if previous == "is" else previous).lower().rstrip(".:")
    is_zip_code = len(found[0]) == 5 and earlier.endswith(",") and re.fullmatch("[A-Z]{2}", previous)
    is_call = cue.startswith(("call", "r")) and found[0].endswith("0")  # He may have called 200 people.
    if is_zip_code or (cue in _DIGIT_CUES and not is_call):
        return _digits(found[0], is_british)
    return in_pairs(int(found[0])) if cue in _PAIR_CUES and len(found[0]) < 5 else None
