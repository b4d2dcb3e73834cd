"""The text that a spreadsheet shows for a cell's value and its number format, in English."""

import datetime
import functools
import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any, NamedTuple

_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?")
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)  # It has room for the largest and the smallest float.
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_ACCOUNTING = ('_("$"* #,##0.00_)', r'_("$"* \(#,##0.00\)', '_("$"* "-"??_)', "_(@_)")
_CORRECTED_FORMATS = {
    # These two differ from computer to computer, so they get the order that nobody misreads.
    "mm-dd-yy": "yyyy-mm-dd",
    "m/d/yy h:mm": "yyyy-mm-dd h:mm",
    "".join(_ACCOUNTING): ";".join(_ACCOUNTING),  # openpyxl's list of built-in formats lacks its semicolons.
}


class _Token(NamedTuple):
    code: str  # In lower case. It is empty for text that is shown as it is.
    text: str  # What is shown wherever the code means nothing.


def shown(value: Any, number_format: str | None, epoch: datetime.datetime) -> str:
    """`epoch` is the workbook's day zero."""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, str):
        return re.sub(r"(\r|_x000D_)+\n?", "\n", value)
    sections = _sections(_CORRECTED_FORMATS.get(number_format or "", number_format or "General"))
    if isinstance(value, int | float):
        return _number_text(Decimal(f"{value:.15g}"), sections).strip()  # A cell shows at most 15 digits.
    return _moment_text(_since(epoch, value), epoch, sections[0]).strip()


@functools.lru_cache(maxsize=256)
def _sections(number_format: str) -> list[list[_Token]]:
    sections: list[list[_Token]] = [[]]
    for written in _TOKEN.findall(number_format):
        if written == ";":
            sections.append([])
        else:
            sections[-1].append(_token(written))
    return sections


def _token(written: str) -> _Token:
    match written[0]:
        case '"':
            return _Token("", written.strip('"'))
        case "\\":
            return _Token("", written[1:])
        case "_" | "*":  # Padding.
            return _Token("", "")
        case "[" if written.startswith("[$"):  # A currency's sign, and then a language.
            return _Token("", written[2:-1].partition("-")[0])
        case "[":  # A colour, a condition or a length of time.
            return _Token(written.lower(), "")
    return _Token(written.lower(), written)


def _number_text(number: Decimal, sections: list[list[_Token]]) -> str:
    tokens, needs_sign = _section_for(number, sections)
    codes = [token.code for token in tokens]
    number = abs(number).scaleb(2 * codes.count("%"))
    if not number.is_finite() or "general" in codes or "@" in codes:
        plain = f"{number.normalize():f}"
        text = "".join(plain if token.code in ("general", "@") else token.text for token in tokens)
    elif not any(code in _DIGITS for code in codes):
        text = "".join(token.text for token in tokens)
    elif "e+" in codes or "e-" in codes:
        text = _scientific(number, tokens)
    elif "/" in codes and codes[codes.index("/") - 1] in _DIGITS:
        text = _fraction(number, tokens)
    else:
        text = _fixed(number, tokens)
    return f"-{text.strip()}" if needs_sign and re.search("[1-9]", text) else text


def _section_for(number: Decimal, sections: list[list[_Token]]) -> tuple[list[_Token], bool]:
    """Also whether a minus sign must be added. A section for negative numbers has its own way to show it."""
    sections = [each for each in sections[:3] if _Token("@", "@") not in each] or sections
    conditions = [_CONDITION.search("".join(token.code for token in section)) for section in sections]
    if any(conditions):
        for section, condition in zip(sections, conditions, strict=True):
            if condition is None or _COMPARISONS[condition[1]](number, Decimal(condition[2])):
                return section, number < 0 and _Token("-", "-") not in section[:3]
        return _sections("General")[0], number < 0
    if number < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if number == 0 and len(sections) > 2 else 0], number < 0


def _fixed(number: Decimal, tokens: list[_Token]) -> str:
    codes = [token.code for token in tokens]
    point = codes.index(".") if "." in codes else len(codes)
    places = [at for at, code in enumerate(codes) if code in _DIGITS] or [0]
    commas = [at for at, code in enumerate(codes) if code == "," and at > places[0]]
    grouping = [at for at in commas if at < min(point, places[-1])]
    # Each comma straight after the digits counts in thousands.
    scaling = [at for at in commas if at > places[-1] and set(codes[places[-1] + 1 : at]) <= {","}]
    texts = ["" if at in (*grouping, *scaling) else token.text for at, token in enumerate(tokens)]
    decimal_places = [at for at in places if at > point]
    rounded = _ROUNDING.quantize(number.scaleb(-3 * len(scaling)), Decimal(1).scaleb(-len(decimal_places)))
    whole, _, decimals = f"{rounded:f}".partition(".")
    for count, at in enumerate(decimal_places):
        texts[at] = decimals[count] if codes[at] == "0" or decimals[count:].strip("0") else ""
    whole_places = [at for at in places if at < point]
    whole = whole.lstrip("0").zfill(sum(codes[at] == "0" for at in whole_places))
    digits = re.findall(r"\d,?", re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", whole) if grouping else whole)
    for at in reversed(whole_places):
        texts[at] = digits.pop() if digits else ""
    first = whole_places[0] if whole_places else point
    return "".join([*texts[:first], *digits, *texts[first:]])


def _scientific(number: Decimal, tokens: list[_Token]) -> str:
    at = next(at for at, token in enumerate(tokens) if token.code in ("e+", "e-"))
    codes = "".join(token.code for token in tokens[:at] if token.code in (*_DIGITS, "."))
    whole, _, decimals = codes.partition(".")
    step = max(1, len(whole))
    rounded = Context(prec=step + len(decimals), rounding=ROUND_HALF_UP).plus(number)
    exponent = rounded.adjusted() // step * step if number else 0
    sign = "-" if exponent < 0 else "+" * (tokens[at].code == "e+")
    mantissa = _fixed(number.scaleb(-exponent), tokens[:at])
    return f"{mantissa}{tokens[at].text[0]}{sign}{_fixed(Decimal(abs(exponent)), tokens[at + 1 :])}"


def _fraction(number: Decimal, tokens: list[_Token]) -> str:
    pattern = "".join(token.text for token in tokens)
    if not (parts := re.fullmatch(r"(.*?)([#0?,]+ +)?[#0?]+/([1-9]\d*|[#0?]+)(.*)", pattern, re.DOTALL)):
        return _fixed(number, tokens)
    before, has_whole, below, after = parts.groups()
    is_given = below[0] in "123456789"
    nearest = Fraction(number).limit_denominator(10 ** len(below) - 1)
    denominator = int(below) if is_given else nearest.denominator
    numerator = int(number * denominator + Decimal("0.5")) if is_given else nearest.numerator
    whole, numerator = divmod(numerator, denominator) if has_whole else (0, numerator)
    fraction = f"{numerator}/{denominator}" if numerator or not has_whole else ""
    return before + (f"{whole or ''} {fraction}".strip() or "0") + after


def _since(epoch: datetime.datetime, value: Any) -> datetime.timedelta:
    if isinstance(value, datetime.timedelta):
        return value
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(epoch, value)
    elif not isinstance(value, datetime.datetime):
        value = datetime.datetime.combine(value, datetime.time())
    since: datetime.timedelta = value.replace(tzinfo=None) - epoch
    return since


def _moment_text(since: datetime.timedelta, epoch: datetime.datetime, tokens: list[_Token]) -> str:
    codes = [token.code for token in tokens]
    if not any(code.lstrip("[")[:1] in tuple("ymdhs") for code in codes):
        return (epoch + since).isoformat(" ").removesuffix(" 00:00:00")
    decimals = min(3, codes.count("0"))
    unit = datetime.timedelta(seconds=10**-decimals)
    since = (since + unit / 2) // unit * unit
    moment = epoch + since
    is_twelve_hour = "am/pm" in codes or "a/p" in codes
    second_decimals = iter(f"{moment.microsecond:06}")
    texts = []
    for at, (code, text) in enumerate(tokens):
        if elapsed := _ELAPSED.fullmatch(code):
            seconds = {"h": 3600, "m": 60, "s": 1}[code[1]]
            text = f"{int(since.total_seconds() // seconds):0{len(elapsed[1])}}"
        elif code in ("am/pm", "a/p"):
            text = (text.upper() if code == "am/pm" else text).split("/")[moment.hour >= 12]
        elif code == "0":
            text = next(second_decimals, "0")
        elif code in ("m", "mm") and _means_minutes(codes, at):
            text = f"{moment.minute:0{len(code)}}"
        elif code[:1] in tuple("ymdhs"):
            text = _moment_part(moment, code, is_twelve_hour)
        texts.append(text)
    return "".join(texts)


def _means_minutes(codes: list[str], at: int) -> bool:
    """An `m` is the month, unless it follows the hours or comes before the seconds."""
    letters = ["" if code[:1] == "[" and not _ELAPSED.match(code) else code.strip("[")[:1] for code in codes]
    before = [letter for letter in letters[:at] if letter in tuple("ymdhs")]
    after = [letter for letter in letters[at + 1 :] if letter in tuple("ymdhs")]
    return before[-1:] == ["h"] or after[:1] == ["s"]


def _moment_part(moment: datetime.datetime, code: str, is_twelve_hour: bool) -> str:
    if code[0] == "y":
        return f"{moment.year}" if len(code) > 2 else f"{moment.year % 100:02}"
    if code[0] in "md" and len(code) > 2:
        name = _MONTHS.split()[moment.month - 1] if code[0] == "m" else _DAYS.split()[moment.weekday()]
        return name[:3] if len(code) == 3 else name[0] if code == "mmmmm" else name
    hour = (moment.hour % 12 or 12) if is_twelve_hour else moment.hour
    number = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}[code[0]]
    return f"{number:0{min(2, len(code))}}"
