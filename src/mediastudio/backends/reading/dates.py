"""Reading English dates, years and times of day."""

import re

from mediastudio.backends.reading.number_words import cardinal, in_pairs, ordinal, plural, two_digits, year
from mediastudio.backends.reading.rules import (
    DASH,
    SPACE,
    WORD_END,
    RuleList,
    full_stop,
    spelled,
    word_after,
    word_before,
    word_set,
    words_before,
)

DATE_RULES = RuleList()
YEAR_RULES = RuleList()  # These come after amounts, so that 1908 kg is no year.

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
MONTH_NAMES = {short: month for month in MONTHS for short in (month, month[:3])} | {"Sept": "September"}

_MONTH = "|".join(sorted(MONTH_NAMES, key=len, reverse=True))
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_TH = r"(?:st|nd|rd|th)?"
_NO_MORE_DIGITS = rf"{WORD_END}(?![.,:/]\d|%)"
_HALF_OF_DAY = rf"{SPACE}?(?:[aApP]\.{SPACE}?[mM]\b\.?|[ap]m\b|[AP]M\b)"
_CLOCK = r"(?:2[0-4]|[01]?\d)"
_TIME = re.compile(r"(\d+)(?:[:.](\d\d))?\s?([aApP])?")
_YEAR = r"(?:1\d|20)\d\d"
_ERA = r"(?:B\.C\.E\.|B\.C\.|A\.D\.|C\.E\.|(?:BCE|BC|AD|CE)\b)"
_YEAR_CUES = word_set("in since by until till from of the year circa c. ca. early late before after during")
_COUNTED = word_set("people men women children feet sheep fish cattle staff more other different")
_NOT_PLURALS = word_set("was is has as his its thus this does says seems marks brings remains comes begins")
_BIBLE_BOOKS = word_set(
    """Genesis Exodus Leviticus Numbers Deuteronomy Joshua Judges Samuel Kings Chronicles Job Psalm Psalms
    Proverbs Ecclesiastes Isaiah Jeremiah Ezekiel Daniel Matthew Mark Luke John Acts Romans Corinthians
    Galatians Ephesians Philippians Colossians Thessalonians Timothy Hebrews James Peter Revelation"""
)


def _date(day: int, month: int, written_year: str, is_british: bool) -> str | None:
    if not (1 <= day <= 31 and 1 <= month <= 12):
        return None
    number = int(written_year)
    said_year = year(number, is_british) if len(written_year) == 4 else two_digits(number)
    return f"{_day_of_month(day, month, is_british)}, {said_year}"


def _day_of_month(day: int, month: int, is_british: bool) -> str:
    name = MONTHS[month - 1]
    return f"the {ordinal(day)} of {name}" if is_british else f"{name} {ordinal(day)}"


def _after_article(found: re.Match[str], said: str | None) -> str | None:
    """The text may have its own "the" already."""
    return said.removeprefix("the ") if said and word_before(found).lower() == "the" else said


@DATE_RULES.add(rf"({_YEAR})([-/])(\d\d)\2(\d\d){_NO_MORE_DIGITS}(?!-\d)")
def _year_first_date(found: re.Match[str], is_british: bool) -> str | None:
    return _after_article(found, _date(int(found[4]), int(found[3]), found[1], is_british))


@DATE_RULES.add(rf"(\d\d?)([-/.])(\d\d?)\2({_YEAR}|(?<=/)\d\d){_NO_MORE_DIGITS}(?!-\d)")
def _numeric_date(found: re.Match[str], is_british: bool) -> str | None:
    first, second = int(found[1]), int(found[3])
    is_day_first = first > 12 or (second <= 12 and (is_british or found[2] == "."))
    day, month = (first, second) if is_day_first else (second, first)
    return _after_article(found, _date(day, month, found[4], is_british))


@DATE_RULES.add(
    rf"({_DAY}){_TH}(?:{DASH}({_DAY}){_TH})?{SPACE}(?:of )?({_MONTH})\b(?:(?<=\b\w\w\w)\.(?= \d))?"
)
def _day_and_month(found: re.Match[str], is_british: bool) -> str | None:
    if found[3] == "May" and word_after(found) in ("I", "we"):
        return None
    days = " to the ".join(ordinal(int(day)) for day in found.groups()[:2] if day)
    return _after_article(found, f"the {days} of {MONTH_NAMES[found[3]]}")


@DATE_RULES.add(rf"({_DAY}){_TH}(?:{DASH}({_DAY}){_TH})?{_NO_MORE_DIGITS}(?!{_HALF_OF_DAY})")
def _day_after_month(found: re.Match[str], is_british: bool) -> str | None:
    earlier, month = words_before(found, 2)
    is_month = month in MONTHS or (month.removesuffix(".") in MONTH_NAMES.keys() - MONTHS)
    if not is_month or (earlier.lower() == "in" and _counts_something(found)):
        return None
    article = "the " if is_british else ""
    return " to ".join(article + ordinal(int(day)) for day in found.groups() if day)


@DATE_RULES.add(rf"(\d{{1,3}}):(\d{{1,3}})(?:{DASH}(\d{{1,3}}))?{_NO_MORE_DIGITS}(?!{_HALF_OF_DAY})")
def _verse(found: re.Match[str], is_british: bool) -> str | None:
    if word_before(found) not in _BIBLE_BOOKS or found[2].startswith("0"):
        return None
    verses = " to ".join(cardinal(int(verse), is_british) for verse in found.groups()[1:] if verse)
    return f"{cardinal(int(found[1]), is_british)}, {verses}"


@DATE_RULES.add(rf"(\d\d?):([0-5]\d):([0-5]\d){_NO_MORE_DIGITS}(?P<half>{_HALF_OF_DAY})?")
def _time_with_seconds(found: re.Match[str], is_british: bool) -> str:
    hours, minutes, seconds = (
        f"{cardinal(int(count))} {unit}{'' if int(count) == 1 else 's'}"
        for count, unit in zip(found.groups(), ("hour", "minute", "second"), strict=False)
    )
    if found["half"] or word_before(found).lower() == "at":
        return f"{_clock(found[1] + ':' + found[2] + (found['half'] or ''))} and {seconds}{full_stop(found)}"
    return f"{hours}, {minutes} and {seconds}" if int(found[1]) else f"{minutes} and {seconds}"


@DATE_RULES.add(
    rf"(?:({_CLOCK}(?:[:.][0-5]\d)?(?:{_HALF_OF_DAY})?)(?:{DASH}| - ))?"
    rf"({_CLOCK}(?:[:.][0-5]\d)?{_HALF_OF_DAY}|{_CLOCK}:[0-5]\d{_NO_MORE_DIGITS})"
)
def _time(found: re.Match[str], is_british: bool) -> str | None:
    if word_after(found) in ("ratio", "scale", "odds"):
        return None
    said = " to ".join(_clock(time) for time in found.groups() if time)
    if word_after(found) in ("o'clock", "noon", "midnight"):
        said = said.removesuffix(" o'clock")
    return said + full_stop(found)


@DATE_RULES.add(rf"([01]\d|2[0-3])([0-5]\d)(?= (?:hours|hrs)\b)|({_CLOCK})\.([0-5]\d){_NO_MORE_DIGITS}")
def _time_with_no_colon(found: re.Match[str], is_british: bool) -> str | None:
    """Soldiers write 0600 hours, and the British write 17.45."""
    if found[1]:
        is_time = found[1].startswith("0") or word_before(found).lower() == "at"
        minutes = two_digits(int(found[2])) if int(found[2]) else "hundred"
        return f"{two_digits(int(found[1]))} {minutes}" if is_time else None
    following = word_after(found)
    is_at = word_before(found).lower() in ("at", "until") and following in (
        "",
        "on",
        "and",
        "in",
        "that",
        "the",
    )
    is_time = following in ("train", "bus", "flight", "service") or (is_at and int(found[4]) % 5 == 0)
    return _clock(found[0]) if is_british and is_time else None


@DATE_RULES.add(rf"(\d\d?)/(\d\d?){_NO_MORE_DIGITS}")
def _date_with_no_year(found: re.Match[str], is_british: bool) -> str | None:
    day, month = (int(found[1]), int(found[2])) if is_british else (int(found[2]), int(found[1]))
    is_date = word_before(found).lower() in ("on", "due", "until", "since") and word_after(found) not in (
        "of",
        "a",
    )
    if not is_date or found[0] == "9/11" or not (1 <= day <= 31 and 1 <= month <= 12):
        return None
    return _day_of_month(day, month, is_british)


def _clock(written: str) -> str:
    parts = _TIME.match(written)
    assert parts
    hour, minute = int(parts[1]), int(parts[2] or 0)
    half = f" {spelled(parts[3] + 'm')}" if parts[3] else ""
    if minute:
        return f"{cardinal(hour)} {two_digits(minute)}{half}"
    if half or parts[2] is None:
        return cardinal(hour) + half
    if hour in (0, 24):
        return "midnight"
    return cardinal(hour) + (" hundred" if hour > 12 else " o'clock")


@DATE_RULES.add(rf"(\d{{1,4}})(?:{DASH}(\d{{1,4}}))?{SPACE}?({_ERA})")
def _year_of_era(found: re.Match[str], is_british: bool) -> str:
    years = " to ".join(year(int(each), is_british) for each in found.groups()[:2] if each)
    return f"{years} {spelled(found[3])}{full_stop(found)}"


@DATE_RULES.add(rf"(?:(?<!\w)['’‘])?((?:1\d|20)\d0|[1-9]0)['’]?s{WORD_END}")
def _decade(found: re.Match[str], is_british: bool) -> str:
    return plural(year(int(found[1])))


@DATE_RULES.add(rf"(?<!\w)['’](\d\d){WORD_END}(?!['’]|[.,]\d)")
def _short_year(found: re.Match[str], is_british: bool) -> str | None:
    """An apostrophe may also open a quotation, so the word before must suit a year."""
    return two_digits(int(found[1])) if word_before(found).lower() in _YEAR_CUES | {"summer"} else None


@YEAR_RULES.add(rf"({_YEAR})(?:{DASH}|/| - )({_YEAR}|\d\d){_NO_MORE_DIGITS}(?!-\d)")
def _years(found: re.Match[str], is_british: bool) -> str | None:
    if _counts_something(found) and word_before(found).lower() not in _YEAR_CUES:
        return None
    last = year(int(found[2]), is_british) if len(found[2]) == 4 else two_digits(int(found[2]))
    link = "and" if word_before(found).lower() == "between" else "to"
    return f"{year(int(found[1]), is_british)} {link} {last}"


@YEAR_RULES.add(rf"(?:{_YEAR}|[1-9]\d\d){_NO_MORE_DIGITS}(?![*^+=]|{DASH}\d)")
def _year(found: re.Match[str], is_british: bool) -> str | None:
    previous = word_before(found)
    if len(found[0]) == 3:
        return in_pairs(int(found[0])) if previous in ("AD", "A.D.", "year") else None
    is_date = previous.lower() in _YEAR_CUES - {"of"} or previous.rstrip(".,") in MONTH_NAMES
    if not is_date and not previous[:1].isdigit() and _counts_something(found):
        return None
    return year(int(found[0]), is_british)


def _counts_something(found: re.Match[str]) -> bool:
    """Whether a plural follows, as in "1234 soldiers"."""
    following = word_after(found)
    is_plural = following.islower() and following.endswith("s") and not following.endswith(("ss", "us", "'s"))
    return following in _COUNTED or (is_plural and following not in _NOT_PLURALS)
