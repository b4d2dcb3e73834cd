"""Numbers in English words, with British or American habits."""

import re

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_LAST_WORD = re.compile(r"[a-z]+$")


def cardinal(number: int, is_british: bool = False) -> str:
    """The British say "one hundred and five", and Americans leave out the "and"."""
    if number < 20:
        return _SMALL[number]
    if number < 100:
        return _TENS[number // 10 - 2] + (f"-{_SMALL[number % 10]}" if number % 10 else "")
    size, name = next(scale for scale in _SCALES if number >= scale[0])
    count, rest = divmod(number, size)
    head = f"{cardinal(count, is_british)} {name}"
    if not rest:
        return head
    return f"{head}{' and' if is_british and rest < 100 else ''} {cardinal(rest, is_british)}"


def ordinal(number: int, is_british: bool = False) -> str:
    def last_word(found: re.Match[str]) -> str:
        return _IRREGULAR_ORDINALS.get(found[0]) or re.sub("y$", "ie", found[0]) + "th"

    return _LAST_WORD.sub(last_word, cardinal(number, is_british))


def digit_by_digit(digits: str, zero: str = "zero") -> str:
    return " ".join(_SMALL[int(digit)] if int(digit) else zero for digit in digits if digit.isdecimal())


def in_pairs(number: int) -> str:
    """As a room or a house is called: "one oh five", "twelve thirty", "sixteen hundred"."""
    head, tail = divmod(number, 100)
    if not head or number % 1000 == 0:
        return cardinal(number)
    return f"{cardinal(head)} {two_digits(tail) if tail else 'hundred'}"


def two_digits(number: int) -> str:
    return f"oh {cardinal(number)}" if number < 10 else cardinal(number)


def year(number: int, is_british: bool = False) -> str:
    return cardinal(number, is_british) if 2000 <= number < 2010 else in_pairs(number)


def decimal(written: str, is_british: bool = False) -> str:
    """`written` may have commas between its thousands, and a point."""
    whole, _, places = written.replace(",", "").partition(".")
    if not places:
        return cardinal(int(whole), is_british)
    head = "nought" if is_british and whole == "0" else whole and cardinal(int(whole), is_british)
    return f"{head} point {digit_by_digit(places, 'oh' if is_british else 'zero')}".lstrip()


def fraction(numerator: int, denominator: int) -> str:
    if denominator == 2:
        return f"{cardinal(numerator)} {'half' if numerator == 1 else 'halves'}"
    part = "quarter" if denominator == 4 else ordinal(denominator).removeprefix("one ")
    return f"{cardinal(numerator)} {part}{'' if numerator == 1 else 's'}"


def plural(words: str) -> str:
    """Of a number, as in "the nineties" and "at sixes and sevens"."""
    return re.sub("y$", "ie", words).replace("six", "sixe" if words.endswith("six") else "six") + "s"
