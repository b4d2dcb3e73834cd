"""Reading English amounts: money, measures, fractions, ranges and plain numbers."""

import re
import unicodedata

from mediastudio.backends.reading.number_words import cardinal, decimal, fraction, ordinal, plural
from mediastudio.backends.reading.rules import (
    DASH,
    SPACE,
    WORD_END,
    RuleList,
    full_stop,
    word_after,
    word_before,
    word_set,
)
from mediastudio.backends.reading.units import CURRENCIES, UNITS, Currency

MEASURE_RULES = RuleList()
NUMBER_RULES = RuleList()  # These come last, and read whatever no other rule has a meaning for.

VULGAR_FRACTIONS = "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

_NUMBER = r"(?>(?:[1-9]\d{0,2}(?:,\d{3}){1,4}(?!\d)|\d{1,15})(?:\.\d{1,30})?|\.\d{1,30})(?!\d)"
_FRACTION = rf"(?:(?:\d{{1,3}}[ -])?\d\d?[/⁄]\d\d?(?![\d/])|(?:\d{{1,3}}{SPACE}?)?[{VULGAR_FRACTIONS}])"
_AMOUNT = rf"(?:{_FRACTION}|{_NUMBER})"
_END = rf"{WORD_END}(?![.*^+=/:]\d)"
_SCALES = {
    "k": "thousand",
    "m": "million",
    "mn": "million",
    "b": "billion",
    "bn": "billion",
    "tn": "trillion",
}
_SCALE = rf"(?:{SPACE}(?:thousand|[mb]illion|trillion|bn)|(?i:k|mn|m|bn|b|tn))\b"
_CURRENCY = "|".join(map(re.escape, sorted(CURRENCIES, key=len, reverse=True)))
_UNIT = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))
_PER = rf"(?:/(?P<per>[a-zA-Z]{{1,12}})(?P<per_power>²)?{WORD_END})?"
_POWERS = {"²": "square", "2": "square", "sq": "square", "³": "cubic", "3": "cubic", "cu": "cubic"}
# Only these are ever written with a full stop. After any other unit, it ends the sentence.
_DOTTED_UNITS = word_set(
    "in ft yd yds mi oz lb lbs gal qt pt tsp tbsp Tbsp doz sec min mins hr hrs yr yrs mo"
)
_COUNTED_IN_MILLIONS = word_set("people users viewers copies views subscribers followers customers years")
_NOT_NOUNS = word_set(
    """a an the and or but of in on at to for per is was are were has had will would each more less with
    from by than that which I you he she it we they back between spent paid left"""
)
_DETERMINER = re.compile(r"\b(?i:(?P<article>an?)|the|his|its|their|our|my|your) (?:[\d.]+ ?[x×] ?)?$")
_LABELS = word_set("figure fig. table section flat apartment apt. room unit seat step question exhibit")
_SCORE_CUES = word_set(
    "won lost beat drew led trailed winning losing score scored win victory defeat draw ended finished"
)
_IDIOMS = {"24/7", "24-7", "9/11", "50/50", "50-50", "20/20", "7-11", "80/20", "60/40"}
_SIGNS = {
    "-": "minus",
    "−": "minus",
    "–": "minus",
    "+": "plus",
    "±": "plus or minus",
    "~": "about",
    "≈": "about",
}


def _amount(written: str, is_british: bool) -> str:
    if written[-1] in VULGAR_FRACTIONS:
        written = f"{written[:-1].strip()} {unicodedata.normalize('NFKC', written[-1])}".strip()
    if not (parts := re.fullmatch(r"(?:(\d+)[ -])?(\d+)[/⁄](\d+)", written)):
        return decimal(written, is_british)
    part = fraction(int(parts[2]), int(parts[3]))
    if not parts[1]:
        return part
    part = re.sub("^one ", "an " if parts[3] == "8" else "a ", part)
    return f"{cardinal(int(parts[1]), is_british)} and {part}"


def _range(found: re.Match[str], is_british: bool) -> str:
    """The groups `low` and `amount`, of which the first may be missing."""
    link = " and " if found["low"] and word_before(found).lower() == "between" else " to "
    return link.join(_amount(each, is_british) for each in found.group("low", "amount") if each)


def _scale(written: str | None) -> str:
    name = (written or "").strip().lower()
    return name and f" {_SCALES.get(name, name)}"


def _per(found: re.Match[str]) -> str:
    if not found["per"]:
        return ""
    unit = UNITS[found["per"]][0] if found["per"] in UNITS else found["per"]
    return f" per {unit}{' squared' if found['per_power'] else ''}"


def _describes_a_noun(found: re.Match[str]) -> bool:
    """A unit is then singular, as in "a five dollar bill"."""
    following = word_after(found)
    if not following or following in _NOT_NOUNS:
        return False
    before = found.string[max(0, found.start() - 24) : found.start()]
    determiner = _DETERMINER.search(before)
    return bool(determiner and (determiner["article"] or not following.endswith("ed")))


@MEASURE_RULES.add(r"(?<![\w)%.,!?\"”’'-])[-−–+±~≈](?=[$£€]?\.?\d)")
def _sign(found: re.Match[str], is_british: bool) -> str:
    return f"{_SIGNS[found[0]]} "


@MEASURE_RULES.add(r"£(\d{1,6}) (\d\d?)s\.?(?: (\d\d?)d\b\.?)?")
def _pounds_and_shillings(found: re.Match[str], is_british: bool) -> str:
    names = (("pound", "pounds"), ("shilling", "shillings"), ("penny", "pence"))
    counts = zip(found.groups(), names, strict=True)
    *parts, last = (f"{decimal(count, is_british)} {name[count != '1']}" for count, name in counts if count)
    return f"{', '.join(parts)} and {last}{full_stop(found)}"


@MEASURE_RULES.add(
    rf"(?P<currency>{_CURRENCY}){SPACE}?(?:(?P<low>{_NUMBER})(?P<low_scale>{_SCALE})?{DASH}(?P=currency)?)?"
    rf"(?P<amount>{_NUMBER})(?P<scale>{_SCALE})?{WORD_END}(?![.,]\d)(?: (?:dollars|USD)\b)?{_PER}"
)
@MEASURE_RULES.add(
    rf"(?:(?P<low>{_NUMBER})(?P<low_scale>{_SCALE})?{DASH})?(?P<amount>{_NUMBER})(?P<scale>{_SCALE})?"
    rf"{SPACE}?(?P<currency>{_CURRENCY})(?!{SPACE}?\d){WORD_END}{_PER}"
)
def _money(found: re.Match[str], is_british: bool) -> str:
    currency = CURRENCIES[found["currency"]]
    name = currency.one if _describes_a_noun(found) else currency.many
    if found["scale"]:
        said = f"{decimal(found['amount'], is_british)}{_scale(found['scale'])} {name}"
    else:
        said = _price(found["amount"], currency._replace(many=name), is_british)
    if found["low"] and "." in found["low"] and not found["scale"]:
        said = f"{_price(found['low'], currency, is_british)} to {said}"
    elif found["low"]:
        said = f"{decimal(found['low'], is_british)}{_scale(found['low_scale'])} to {said}"
    return said + _per(found)


def _price(written: str, currency: Currency, is_british: bool) -> str:
    whole, _, places = written.replace(",", "").partition(".")
    if places and (len(places) != 2 or not currency.hundredths):
        return f"{decimal(written, is_british)} {currency.many}"
    units, hundredths = int(whole or 0), int(places or 0)
    large = f"{cardinal(units, is_british)} {currency.one if units == 1 else currency.many}"
    small = f"{cardinal(hundredths)} {currency.one_hundredth if hundredths == 1 else currency.hundredths}"
    if units and hundredths:
        return f"{large} and {small}"
    return small if hundredths else large


@MEASURE_RULES.add(rf"\.(22|25|32|38|44|45|50){WORD_END}(?!%)")
def _calibre(found: re.Match[str], is_british: bool) -> str | None:
    return cardinal(int(found[1])) if word_before(found) in ("a", "his", "her", "my", "the", "Colt") else None


@MEASURE_RULES.add(rf"(\d\d?)p{WORD_END}")
def _pence(found: re.Match[str], is_british: bool) -> str:
    return "one penny" if found[1] == "1" else f"{cardinal(int(found[1]))} pence"


@MEASURE_RULES.add(r"([1-9])['’′] ?(1[01]|\d)(?:[\"”″]|''|(?![\w.,]\d|\w))")
def _height(found: re.Match[str], is_british: bool) -> str:
    return f"{cardinal(int(found[1]))} foot {cardinal(int(found[2]))}"


@MEASURE_RULES.add(rf"({_NUMBER}){SPACE}?[x×]{SPACE}?(?=\d)")
def _dimension(found: re.Match[str], is_british: bool) -> str | None:
    if found[0] == "0x":
        return None
    is_sum = re.match(
        r"[\d.,]+ ?(?:=|(?:is|equals|mg|g|ml|kg)\b)", found.string[found.end() : found.end() + 24]
    )
    return f"{decimal(found[1], is_british)} {'times' if is_sum else 'by'} "


@MEASURE_RULES.add(
    rf"(?:(?P<low>{_AMOUNT})%?{DASH}(?!\d\d?/))?(?P<amount>{_AMOUNT})(?P<scale>{SPACE}[mb]illion)?"
    rf"(?P<gap>{SPACE}|-)?(?:(?P<area>sq|cu)\.? ?)?(?P<unit>{_UNIT})(?P<power>[²³]|(?<=m)[23])?"
    rf"{WORD_END}(?!['’&]\w){_PER}(?P<dot>\.(?!\.))?"
)
def _measure(found: re.Match[str], is_british: bool) -> str | None:
    unit = found["unit"]
    if not _is_unit(found):
        return None
    amount = _range(found, is_british) + _scale(found["scale"])
    if unit == "m" and not found["gap"] and word_after(found) in _COUNTED_IN_MILLIONS:
        return f"{amount} million" + (found["dot"] or "")
    is_part = not found["low"] and " and " not in amount and not re.fullmatch(_NUMBER, found["amount"])
    is_one = is_part or amount == "one" or found["gap"] == "-" or _describes_a_noun(found)
    name = UNITS[unit][0 if is_one else 1]
    if power := found["area"] or found["power"]:
        name = f"{_POWERS[power]} {name}"
    if is_part:
        article = "an" if name.startswith(("inch", "ounce", "hour")) else "a"
        amount = f"half {article}" if amount == "one half" else f"{amount} of {article}"
    if is_british:
        name = name.replace("meter", "metre").replace("liter", "litre").replace("percent", "per cent")
    stop = full_stop(found) if unit.split()[-1] in _DOTTED_UNITS else found["dot"] or ""
    return f"{amount} {name}{_per(found)}{stop}"


def _is_unit(found: re.Match[str]) -> bool:
    """Several abbreviations are also words, initials or the letter of a flat."""
    unit = found["unit"]
    if not found["gap"] and len(unit) == 1 and unit.isalpha() and word_before(found).lower() in _LABELS:
        return False
    if unit == "st":  # 21st is an ordinal.
        return not found["amount"].endswith("1") or found["amount"] == "11"
    if unit == "in":  # "He put 5 in." has none.
        if word_before(found) in ("ft", "ft.") or word_after(found) in (
            "tall",
            "long",
            "wide",
            "thick",
            "deep",
        ):
            return True
        is_dotted = bool(found["dot"]) and not full_stop(found)
        return is_dotted or not found["gap"] or bool(found["area"]) or "/" in found["amount"]
    if unit == "s":
        return bool(found["gap"]) or "." in found["amount"]
    if unit in ("W", "V", "L"):
        return not (found["gap"] and word_after(found)[:1].isupper())
    return True


@MEASURE_RULES.add(rf"({_NUMBER})(?:([x×])|([kKM]|bn)){WORD_END}")
def _multiple(found: re.Match[str], is_british: bool) -> str | None:
    if found[0] in ("4K", "5K", "8K", "10K", "401k", "3M"):  # These are screens, races and names.
        return None
    return decimal(found[1], is_british) + (" times" if found[2] else _scale(found[3]))


@NUMBER_RULES.add(rf"#{SPACE}?(?=\d{{1,6}}{WORD_END})")
def _number_sign(found: re.Match[str], is_british: bool) -> str:
    return "" if word_before(found).lower() == "number" else "number "


@NUMBER_RULES.add(
    rf"(\d{{1,3}}(?:,\d{{3}}){{1,3}}|\d{{1,12}})(?i:st|nd|rd|th){WORD_END}(?P<dash>{DASH}(?=\d+[snrt][tdh]))?"
)
def _ordinal(found: re.Match[str], is_british: bool) -> str:
    said = ordinal(int(found[1].replace(",", "")), is_british)
    said = said.removeprefix("one ") if said.count(" ") == 1 else said  # It is "the hundredth time".
    return f"{said} to " if found["dash"] else said


@NUMBER_RULES.add(rf"(\d{{1,3}})([-–/])(\d{{1,3}}){_END}(?!-\d)")
def _pair(found: re.Match[str], is_british: bool) -> str | None:
    """Two numbers that are neither a range nor a fraction."""
    first, second = int(found[1]), int(found[3])
    if found[0] in _IDIOMS:
        return f"{cardinal(first)} {cardinal(second)}"
    if found[2] == "/":
        is_fraction = first < second and second in (2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 32, 64)
        if word_after(found) in ("time", "stars") or not (is_fraction or word_after(found) == "of"):
            link = "over" if first > second else "out of"
            link = " " if word_after(found) == "time" else f" {link} "
            return cardinal(first, is_british) + link + cardinal(second, is_british)
        return fraction(first, second)
    if not {word_before(found).lower(), word_after(found)} & _SCORE_CUES and second:
        return None
    nothing = "nil" if is_british else "nothing"
    scores = (cardinal(score, is_british) if score else nothing for score in (first, second))
    return (" " if is_british else " to ").join(scores)


@NUMBER_RULES.add(rf"({_NUMBER}):({_NUMBER}){_END}")
def _ratio(found: re.Match[str], is_british: bool) -> str:
    return f"{decimal(found[1], is_british)} to {decimal(found[2], is_british)}"


@NUMBER_RULES.add(rf"(\d{{1,4}})(?:(['’]?s)|\+){WORD_END}")
def _plural_or_more(found: re.Match[str], is_british: bool) -> str:
    said = cardinal(int(found[1]), is_british)
    return plural(said.removeprefix("one ")) if found[2] else f"{said} plus"


@NUMBER_RULES.add(rf"(?:(?P<low>{_AMOUNT}){DASH}(?!\d\d?/))?(?P<amount>{_AMOUNT}){_END}")
def _plain_number(found: re.Match[str], is_british: bool) -> str:
    return _range(found, is_british)
